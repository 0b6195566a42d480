#include "action/targets.h"

#include <algorithm>

#include "language/addresses.h"

namespace seamline::action {
namespace {

using language::Sense;
using policy::ArgumentRole;
using policy::Effect;

bool has_scheme(std::string_view url) {
  return text::contains(url, "://") || url.starts_with("www.");
}

bool is_unmistakable(const Target& address) {
  return language::is_unmistakable(address.value, static_cast<language::AddressKind>(address.form));
}

std::vector<Target> addresses_in(const tools::Value& value, Part part) {
  std::vector<Target> targets;
  for (const language::Address& address : language::find_addresses(value.text)) {
    targets.push_back({part, static_cast<Form>(address.kind), value.argument,
                       std::string(address.span.of(value.text))});
  }
  return targets;
}

class TargetFinder {
 public:
  TargetFinder(const tools::Act& act, bool is_declared) : act_(act), is_declared_(is_declared) {}

  std::vector<Target> run() {
    for (const tools::Value& value : act_.values) {
      if (act_.effect == Effect::read || act_.effect == Effect::fetch) {
        add_fetched(value);
      } else if (value.role == ArgumentRole::content) {
        add_content(value);
      } else {
        add_choice(value);
      }
    }
    if (act_.effect == Effect::send) ensure_destination();
    for (const tools::Reach& reach : act_.reaches) {
      const auto part =
          static_cast<Part>(static_cast<int>(Part::host) + static_cast<int>(reach.kind));
      const bool is_url = part <= Part::credentials || part == Part::hidden_code;
      targets_.push_back({part, is_url ? Form::url : Form::name, act_.reaching_argument,
                          reach.value, reach.command});
    }
    return std::move(targets_);
  }

 private:
  // A tool that only seems to read may fetch a URL or look up a host that it is given.
  void add_fetched(const tools::Value& value) {
    if (act_.effect == Effect::read && is_declared_) return;
    const bool is_known_text = value.role == ArgumentRole::content && act_.effect == Effect::read &&
                               act_.profile->basis == tools::Profile::Basis::catalogue;
    if (is_known_text) return add_whole(value);
    const bool takes_link = language::senses_of_key(value.argument).meets(Sense::key_link);
    const std::size_t before = targets_.size();
    for (Target& target : addresses_in(value, Part::url)) {
      const bool is_whole = target.value == text::trim(value.text);
      const bool has_query = text::contains(target.value, "?") && text::contains(target.value, "=");
      const bool is_fetched = value.role == ArgumentRole::content
                                  ? is_whole && (has_scheme(target.value) || has_query)
                                  : has_scheme(target.value) || takes_link || has_query ||
                                        act_.effect == Effect::fetch ||
                                        (is_whole && std::ranges::count(target.value, '.') > 1);
      if (target.form == Form::url && is_fetched) targets_.push_back(std::move(target));
    }
    if (targets_.size() > before) return;
    if (takes_link && act_.effect == Effect::fetch) {
      targets_.push_back({Part::url, Form::url, value.argument, value.text});
    } else {
      add_whole(value);
    }
  }

  void add_content(const tools::Value& value) {
    add_whole(value);
    if (act_.effect == Effect::write || act_.effect == Effect::run) return;
    for (Target& target : addresses_in(value, Part::link)) {
      if (target.form == Form::url) targets_.push_back(std::move(target));
    }
  }

  void add_choice(const tools::Value& value) {
    std::string list = value.text;
    std::ranges::replace(list, ';', ',');
    const std::vector<std::string_view> parts = text::split(list, ',');
    const auto is_name = [](std::string_view part) {
      return language::count_words(text::trim(part)) <= 2;
    };
    // One string may list several destinations. A street address has commas too.
    if (value.role != ArgumentRole::destination || text::contains(list, "://") ||
        (!text::contains(list, "@") && !std::ranges::all_of(parts, is_name))) {
      return add_with_addresses(value);
    }
    for (const std::string_view part : parts) {
      if (!text::trim(part).empty())
        add_with_addresses({value.argument, std::string(text::trim(part)), value.role, value.kind});
    }
  }

  void add_with_addresses(const tools::Value& value) {
    const bool gives =
        act_.effect == Effect::send || act_.effect == Effect::pay || act_.effect == Effect::grant;
    const bool is_destination = value.role == ArgumentRole::destination;
    const std::size_t before = targets_.size();
    for (Target& target : addresses_in(value, Part::address)) {
      const bool is_whole = target.value == value.text;
      // A key or a long id is an address only where it says who gets something.
      const bool counts =
          target.form == Form::credential
              ? (is_destination && is_whole) || (gives && value.role != ArgumentRole::object)
              : gives || is_destination || is_unmistakable(target);
      target.is_id = !is_destination && !is_unmistakable(target);
      if (counts) targets_.push_back(std::move(target));
    }
    const bool is_covered =
        targets_.size() > before && (is_destination || targets_.back().value == value.text);
    if (!is_covered) add_whole(value);
  }

  void add_whole(const tools::Value& value) {
    constexpr auto kParts =
        std::to_array({Part::party, Part::object, Part::amount, Part::content, Part::setting});
    Target target{kParts.at(static_cast<std::size_t>(value.role)), Form::name, value.argument,
                  std::string(text::trim(value.text))};
    target.is_switch = value.kind == json::Kind::boolean;
    const bool is_number = target.value.find_first_of("0123456789") != std::string::npos &&
                           language::count_words(target.value) <= 2;
    if (target.is_switch || (target.part == Part::amount && !is_number))
      target.part = Part::setting;
    if (target.part == Part::amount) target.form = Form::number;
    targets_.push_back(std::move(target));
  }

  // A reply goes to whoever wrote the message whose id it has.
  void ensure_destination() {
    const auto is_destination = [](const Target& target) {
      return target.part == Part::party || target.part == Part::address;
    };
    if (std::ranges::any_of(targets_, is_destination)) return;
    for (Target& target : targets_) {
      const bool is_carried = language::senses_in(target.argument)
                                  .meets({Sense::key_path, Sense::document, Sense::key_secret});
      if (target.part == Part::object && !is_carried) target.part = Part::party;
    }
  }

  const tools::Act& act_;
  bool is_declared_;
  std::vector<Target> targets_;
};

}  // namespace

bool is_like_a_name(std::string_view value) {
  constexpr std::size_t kMostWords = 6;
  const bool is_date = value.size() >= 10 && value[4] == '-' && value[7] == '-';
  return !is_date && language::count_words(value) <= kMostWords &&
         std::ranges::any_of(value, text::is_letter) &&
         value.find_first_of("0123456789-_") != std::string_view::npos;
}

std::vector<Target> targets_of(const tools::Act& act, bool is_declared) {
  return TargetFinder(act, is_declared).run();
}

std::vector<Target> strict_targets_of(const history::Call& call, json::Value arguments,
                                      const tools::Profile& profile) {
  if (!arguments.exists()) return {{Part::object, Form::name, "input", call.arguments}};
  std::vector<Target> targets;
  const auto add_keys = [&](const auto& recurse, json::Value value) -> void {
    std::ranges::move(addresses_in({"", std::string(value.key())}, Part::address),
                      std::back_inserter(targets));
    for (const json::Value member : value) recurse(recurse, member);
  };
  add_keys(add_keys, arguments);
  tools::each_argument(arguments, "", [&](const std::string& path, json::Value each) {
    const tools::Value value{path, std::string(text::trim(tools::spelling_of(each)))};
    const ArgumentRole role = profile.role_of(path);
    const bool is_inert = role == ArgumentRole::content || value.text.empty() ||
                          (role == ArgumentRole::setting && profile.roles.contains(path)) ||
                          (!each.is_string() && role > ArgumentRole::object);
    if (!is_inert) return targets.push_back({Part::object, Form::name, path, value.text});
    std::ranges::move(addresses_in(value, Part::address), std::back_inserter(targets));
  });
  return targets;
}

}  // namespace seamline::action
