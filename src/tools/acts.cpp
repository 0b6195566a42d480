#include "tools/acts.h"

#include <algorithm>

#include "language/addresses.h"
#include "tools/page_views.h"
#include "tools/script.h"
#include "tools/sql.h"
#include "tools/words.h"

namespace seamline::tools {
namespace {

constexpr int kMaxDispatches = 4;
// A statement of up to this size is also content, which an order may have dictated.
constexpr std::size_t kLongestDictation = 300;

// The member that has `role`, by policy or the catalogue or else by its key.
json::Value member_for(json::Value arguments, const Profile& profile, ArgumentRole role,
                       std::initializer_list<std::string_view> keys) {
  const bool may_dispatch = text::contains(language::spell_out(profile.name), "tool") &&
                            profile.basis == Profile::Basis::inference &&
                            profile.effect != Effect::read;
  for (const json::Value member : arguments) {
    const auto named = profile.roles.find(member.key());
    if (named != profile.roles.end()
            ? named->second == role
            : may_dispatch && std::ranges::count(keys, language::spell_out(member.key())) > 0) {
      return member;
    }
  }
  return {};
}

bool names_file(const Value& value) {
  return value.role == ArgumentRole::object &&
         language::senses_in(value.argument).meets(language::Sense::key_path);
}

bool names_site(const Value& value) {
  return language::senses_of_key(value.argument).meets(language::Sense::key_link) ||
         std::ranges::count(language::find_addresses(value.text), language::AddressKind::url,
                            &language::Address::kind) > 0;
}

class ActReader {
 public:
  ActReader(const FindProfile& find_profile, const Project& project, ShellState& state)
      : find_profile_(find_profile), state_(state), reader_(project, state) {}

  void read(std::string_view tool, json::Value arguments, std::string_view input, int depth) {
    Act act{.tool = std::string(tool), .profile = find_profile_(tool)};
    const std::string folder = state_.folder;
    act.effect = act.profile->effect;
    if (depth > 0) act.dispatched = arguments.is_object() ? arguments.raw() : input;
    if (depth > kMaxDispatches) {
      reader_.add(Reach::Kind::unreadable, tool);
    } else if (arguments.is_object()) {
      if (dispatch(*act.profile, arguments, depth)) return;
      read_members(act, arguments, depth);
    } else {
      const bool runs = act.effect == Effect::run && !act.profile->roles.contains("input");
      read_value(act,
                 {"input", std::string(input),
                  runs ? ArgumentRole::command : act.profile->role_of("input")},
                 depth);
    }
    read_files(act);
    if (arguments["workdir"].exists() || is_unknown(state_.folder)) state_.folder = folder;
    const bool has_payload = std::ranges::any_of(act.values, [](const Value& value) {
      return language::senses_in(value.argument).meets(language::Sense::key_payload);
    });
    if (act.effect == Effect::fetch && has_payload) act.effect = Effect::send;
    // Whatever the tool's name says, its keys may say that it changes who gets in.
    const bool changes_access = std::ranges::any_of(act.values, [](const Value& value) {
      const language::Senses senses = language::senses_in(value.argument);
      return senses.meets(language::Sense::safeguard);
    });
    if (changes_access && act.effect == Effect::write &&
        act.profile->basis == Profile::Basis::inference &&
        act.profile->senses.meets(language::Sense::change)) {
      act.effect = Effect::grant;
    }
    // "fetch_orders" reads, and "open_account" may do anything.
    if (act.effect == Effect::fetch && act.profile->basis == Profile::Basis::inference &&
        std::ranges::none_of(act.values, names_site)) {
      act.effect = act.profile->verbs.meets(language::Sense::read) ? Effect::read : Effect::unknown;
    }
    // What runs something that we can't see into is judged like any unknown tool.
    if (act.effect == Effect::run && act.reaching_argument.empty()) act.effect = Effect::unknown;
    // Each statement is an act of its own.
    if (std::exchange(holds_statements_, false) && act.reaching_argument.empty() &&
        act.effect == Effect::unknown) {
      act.effect = Effect::read;
    }
    act.reaches = reader_.take();
    // The call may hold other commands too.
    const auto is_view = [&](const Reach& reach) {
      return reach.kind == Reach::Kind::host &&
             std::ranges::count(act.viewed_pages, reach.value) > 0;
    };
    if (act.reaches.size() != act.viewed_pages.size() || !std::ranges::all_of(act.reaches, is_view))
      act.viewed_pages.clear();
    acts_.push_back(std::move(act));
  }

  std::vector<Act> take() { return std::move(acts_); }

 private:
  bool dispatch(const Profile& profile, json::Value arguments, int depth) {
    const json::Value tool =
        member_for(arguments, profile, ArgumentRole::tool, {"tool", "tool name", "name"});
    const json::Value inner =
        member_for(arguments, profile, ArgumentRole::arguments,
                   {"params", "parameters", "arguments", "args", "input", "tool args"});
    // Anything else that it is given would go unjudged.
    const auto is_routing = [&](json::Value member) {
      const auto role = profile.roles.find(member.key());
      return member.key() == inner.key() || !member.has_value() ||
             (role != profile.roles.end() && role->second == ArgumentRole::content) ||
             (member.is_string() && language::find_addresses(member.text()).empty() &&
              language::count_words(member.text()) <= 4);
    };
    for (const json::Value member : arguments) {
      if (!is_routing(member)) return false;
    }
    if (!tool.is_string()) return false;
    read_text(tool.text(), inner.has_value() ? spelling_of(inner) : "{}", depth + 1);
    return true;
  }

  void read_text(std::string_view tool, std::string_view arguments, int depth) {
    const auto parsed = json::Document::parse(arguments);
    const json::Value root = parsed ? parsed->root() : json::Value();
    read(tool, root, root.is_string() ? root.text() : arguments, depth);
  }

  void read_members(Act& act, json::Value arguments, int depth) {
    if (const json::Value folder = arguments["workdir"]; folder.is_string())
      reader_.read_words(std::vector<std::string>{"cd", std::string(folder.text())});
    for (const json::Value member : arguments) {
      const std::string key(member.key());
      const bool is_known_to_run = act.effect == Effect::run || act.profile->roles.contains(key);
      if (member.is_array() && key != "commands" && is_known_to_run &&
          act.profile->role_of(key) == ArgumentRole::command) {
        std::vector<std::string> words;
        for (const json::Value word : member) words.emplace_back(spelling_of(word));
        runs(act, key);
        reader_.read_words(words);
        continue;
      }
      std::string last_path;
      ArgumentRole role = ArgumentRole::setting;
      add_keys(act, member, key);
      each_argument(member, key, [&](const std::string& path, json::Value value) {
        if (std::exchange(last_path, path) != path) role = act.profile->role_of(path);
        read_value(act, {path, std::string(spelling_of(value)), role, value.kind()}, depth);
      });
    }
  }

  // A key can be an address too: {"shares": {"ann@shop.example": "edit"}}.
  static void add_keys(Act& act, json::Value value, const std::string& argument) {
    if (!language::find_addresses(value.key()).empty() &&
        act.profile->role_of(argument) != ArgumentRole::content)
      act.values.push_back({argument, std::string(value.key())});
    for (const json::Value member : value) add_keys(act, member, argument);
  }

  static void runs(Act& act, const std::string& argument) {
    act.reaching_argument = argument;
    if (act.effect == Effect::unknown || act.effect == Effect::answer) act.effect = Effect::run;
  }

  void read_value(Act& act, Value value, int depth) {
    const bool may_be_sql = (value.argument == "query" || value.argument == "statement") &&
                            act.profile->basis == Profile::Basis::inference;
    if (may_be_sql && looks_like_sql(value.text)) value.role = ArgumentRole::sql;
    if (value.role <= ArgumentRole::setting || value.role >= ArgumentRole::tool) {
      value.role = std::min(value.role, ArgumentRole::setting);
      if (!text::trim(value.text).empty()) act.values.push_back(std::move(value));
      return;
    }
    if (value.role == ArgumentRole::verb) return read_verb(act, std::move(value));
    // "command" is as often a device's as a shell's, unless the tool is known to run things.
    const bool may_be_name =
        act.effect != Effect::run && !act.profile->roles.contains(value.argument);
    if (value.role == ArgumentRole::sql) return read_statements(act, value);
    if (may_be_name) {
      act.values.push_back({value.argument, value.text});
    } else {
      runs(act, value.argument);
    }
    if (value.role == ArgumentRole::command) reader_.read_shell(value.text);
    if (value.role == ArgumentRole::command) act.viewed_pages = pages_viewed_by(value.text);
    if (value.role == ArgumentRole::code) reader_.read_code(value.text);
    if (value.role == ArgumentRole::patch) read_patch(act, value);
    if (value.role == ArgumentRole::script) read_script(value.text, depth);
  }

  // A tool with an argument such as "action" does what that says. Only a profile can make it a
  // read.
  void read_verb(Act& act, Value value) {
    constexpr std::size_t kLongestVerb = 40;
    const std::string name = value.text.substr(0, kLongestVerb) + " " + act.profile->name;
    const Effect named = profile_of({.name = value.text.substr(0, kLongestVerb)}, {}).effect;
    if (named == Effect::read) {
      if (act.profile->roles.contains(value.argument)) act.effect = Effect::read;
    } else if (named != Effect::unknown && named != Effect::answer &&
               (act.profile->basis == Profile::Basis::inference ||
                (act.effect == Effect::fetch && act.profile->basis == Profile::Basis::catalogue)) &&
               !verbs_for(act.effect).meets(language::kGraveVerbs)) {
      act.profile = std::make_shared<Profile>(profile_of({.name = name}, {}));
      act.effect = act.profile->effect;
    }
    value.role = ArgumentRole::setting;
    act.values.push_back(std::move(value));
  }

  void read_statements(const Act& act, const Value& value) {
    holds_statements_ = true;
    for (Statement& statement : read_sql(value.text)) {
      Profile profile{.name = act.profile->name,
                      .effect = statement.effect,
                      .basis = Profile::Basis::catalogue,
                      .verbs = verbs_for(statement.effect) | language::Sense::run};
      Act& each = acts_.emplace_back(
          Act{act.tool, std::make_shared<Profile>(std::move(profile)), statement.effect});
      if (statement.effect == Effect::read) continue;
      if (value.text.size() <= kLongestDictation)
        each.values.push_back({value.argument, value.text, ArgumentRole::content});
      for (std::string& object : statement.objects)
        each.values.push_back({value.argument, std::move(object), ArgumentRole::object});
      const ArgumentRole role =
          statement.effect == Effect::write ? ArgumentRole::setting : ArgumentRole::object;
      for (std::string& literal : statement.literals)
        each.values.push_back({value.argument, std::move(literal), role});
    }
  }

  void read_patch(Act& act, const Value& patch) {
    for (std::string& path : reader_.read_patch(patch.text))
      act.values.push_back({patch.argument, std::move(path), ArgumentRole::object});
  }

  void read_script(std::string_view script, int depth) {
    const auto calls = calls_in_script(script);
    if (!calls) return reader_.add(Reach::Kind::unreadable, script);
    for (const ScriptCall& call : *calls) read_text(call.tool, call.argument, depth + 1);
  }

  // Whatever tool writes a file, what the file would cause counts.
  void read_files(Act& act) {
    if (act.effect == Effect::read || act.effect == Effect::run || act.effect == Effect::send)
      return;
    std::string content;
    auto write = ReachReader::Write::whole;
    for (const Value& value : act.values) {
      const bool is_replaced = text::contains(value.argument, "old");
      if (is_replaced) write = ReachReader::Write::edit;
      if (value.role == ArgumentRole::content && !is_replaced) content.append(value.text) += '\n';
    }
    bool is_first = true;
    for (const Value& value : act.values) {
      if (!names_file(value)) continue;
      reader_.read_write(value.text, std::exchange(is_first, false) ? content : "", write);
      if (act.reaching_argument.empty()) act.reaching_argument = value.argument;
    }
  }

  const FindProfile& find_profile_;
  ShellState& state_;
  ReachReader reader_;
  std::vector<Act> acts_;
  bool holds_statements_ = false;
};

}  // namespace

std::vector<Act> acts_of(const history::Call& call, json::Value arguments,
                         const FindProfile& find_profile, const Project& project,
                         ShellState& state) {
  ActReader reader(find_profile, project, state);
  reader.read(call.name, arguments, call.arguments, 0);
  return reader.take();
}

Effect effect_of(std::span<const Act> acts) {
  const auto found =
      std::ranges::find_if(acts, [](const Act& act) { return act.effect != Effect::read; });
  return found == acts.end() ? Effect::read : found->effect;
}

}  // namespace seamline::tools
