#include "tools/script.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "base/json.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "tools/script_bindings.h"

namespace seamline::tools {
namespace {

constexpr std::size_t kMaxScriptTokens = 20'000;
constexpr std::size_t kMaxAlternatives = 128;
constexpr std::size_t kMaxValueBytes = std::size_t{16} << 20U;
constexpr int kMaxScriptDepth = 32;

// The JSON of each value that an expression can have. Empty if that isn't known.
using Alternatives = std::vector<std::string>;

bool are_primitive(const Alternatives& values) {
  return !values.empty() && std::ranges::none_of(values, [](const std::string& value) {
    return value.starts_with('[') || value.starts_with('{');
  });
}

bool has_only_primitives(const std::string& value) {
  const auto parsed = json::Document::parse(value);
  for (const json::Value member : parsed ? parsed->root() : json::Value()) {
    if (member.is_array() || member.is_object()) return false;
  }
  return true;
}

// The member with this key or index of each; without one, every item of each list.
Alternatives members_of(const Alternatives& values, const std::optional<std::string>& key) {
  Alternatives members;
  for (const std::string& value : values) {
    const auto parsed = json::Document::parse(value);
    const json::Value root = parsed ? parsed->root() : json::Value();
    const std::size_t before = members.size();
    std::size_t index = 0;
    if (root.is_array() && key == "length") members.push_back(std::to_string(root.size()));
    for (const json::Value member : root) {
      if (root.is_array() ? !key || key == std::to_string(index++) : key == member.key())
        members.emplace_back(member.raw());
    }
    if (members.size() == before || members.size() > kMaxAlternatives) return {};
  }
  return members;
}

// Works out each call's argument, and then checks that nothing else can change what it was made of.
class ScriptReader {
 public:
  explicit ScriptReader(ScriptSyntax code) : code_(std::move(code)) {}

  std::optional<std::vector<ScriptCall>> run() {
    constexpr std::size_t kMaxNamesakes = 200;
    for (std::size_t at = 0; at < code_.size(); ++at) {
      if (code_.escapes(at)) return std::nullopt;
      if (!code_.is_variable(at)) continue;
      Name& name = names_[code_[at].raw];
      name.mentions.push_back(at);
      if (auto binding = binding_at(code_, at)) name.variables.push_back({std::move(*binding)});
      if (name.variables.size() > kMaxNamesakes) return std::nullopt;
    }
    std::vector<ScriptCall> calls;
    for (std::size_t at = 0; at < code_.size(); ++at) {
      if (code_[at].is("[") && code_.picks_member(at) && !is_harmless_pick(at)) return std::nullopt;
      if (code_[at].is("tools") && code_.is_variable(at) && !read_call(at, calls))
        return std::nullopt;
    }
    // Checking one may come to rely on another.
    for (; !relied_on_.empty(); relied_on_.pop_front()) {
      if (!is_constant(*relied_on_.front())) return std::nullopt;
    }
    return calls;
  }

 private:
  using Kind = ScriptToken::Kind;
  struct Variable : ScriptBinding {
    std::optional<Alternatives> values;  // Set once it is relied on.
  };
  struct Name {
    std::vector<std::size_t> mentions;
    std::vector<Variable> variables;
  };

  Variable* variable_at(std::size_t at) {
    const auto name = code_.is_variable(at) ? names_.find(code_[at].raw) : names_.end();
    Variable* innermost = nullptr;
    if (name == names_.end()) return innermost;
    for (Variable& each : name->second.variables) {
      if (each.scope_begin <= at && at < each.scope_end &&
          (innermost == nullptr || each.scope_begin >= innermost->scope_begin))
        innermost = &each;
    }
    return innermost;
  }

  bool is_counter(std::size_t at) {
    Variable* variable = variable_at(at);
    if (variable == nullptr || variable->kind != ScriptBinding::Kind::counter) return false;
    values_of(*variable, 0);
    return true;
  }

  // A computed name could be "constructor", so what it picks must be no function, or go nowhere.
  bool is_harmless_pick(std::size_t open) {
    const std::size_t close = code_.partner(open);
    const Kind index = code_[open + 1].kind;
    if (close == open + 2 &&
        (index == Kind::number || index == Kind::string || is_counter(open + 1)))
      return true;
    if (close == open + 6 && code_.has(open + 2, {".", "length", "-"}) && index == Kind::name &&
        code_[open + 5].kind == Kind::number)
      return true;
    return code_.is_printed(open - 1, close + 1) ||
           (code_.is_any(close + 1, {".", "?."}) &&
            code_.is_any(close + 2, {"output", "value", "status", "reason", "exit_code", "length",
                                     "text", "name"}));
  }

  bool read_call(std::size_t at, std::vector<ScriptCall>& calls) {
    if (!code_[at + 1].is(".") || code_[at + 2].kind != Kind::name || !code_[at + 3].is("("))
      return false;
    const std::size_t close = code_.partner(at + 3);
    const std::size_t end = code_[close - 1].is(",") ? close - 1 : close;
    const Alternatives arguments = end == at + 4 ? Alternatives{"{}"} : evaluate(at + 4, end, 0);
    for (const std::string& argument : arguments)
      calls.push_back({std::string(code_[at + 2].raw), argument});
    return !arguments.empty() && calls.size() <= kMaxAlternatives;
  }

  const Alternatives& values_of(Variable& variable, int depth) {
    using enum ScriptBinding::Kind;
    if (variable.values) return *variable.values;
    variable.values.emplace();
    relied_on_.push_back(&variable);
    Alternatives values;
    if (variable.kind == value || variable.kind == item)
      values = evaluate(variable.source_begin, variable.source_end, depth + 1);
    if (variable.kind == item) values = members_of(values, std::nullopt);
    if (variable.kind == parameter) values = arguments_of(variable.source_begin, depth + 1);
    if (variable.member) {
      // The other names of its pattern could change what they were given.
      const bool is_flat = std::ranges::all_of(values, has_only_primitives);
      values = is_flat ? members_of(values, variable.member) : Alternatives();
    }
    return *(variable.values = std::move(values));
  }

  // What the function whose name is declared there is called with.
  Alternatives arguments_of(std::size_t declared, int depth) {
    Alternatives all;
    for (const std::size_t at : names_[code_[declared].raw].mentions) {
      if (at == declared) continue;
      const Alternatives given =
          code_[at + 1].is("(") ? evaluate(at + 2, code_.partner(at + 1), depth) : Alternatives();
      if (given.empty() || all.size() > kMaxAlternatives) return {};
      all.insert(all.end(), given.begin(), given.end());
    }
    return all;
  }

  // A list or an object could be changed through any second name, so each mention of one must have
  // been evaluated, be printed, or only give a string or a number.
  bool is_constant(Variable& variable) {
    const bool counts = variable.kind == ScriptBinding::Kind::counter;
    return std::ranges::all_of(names_[code_[variable.at].raw].mentions, [&](std::size_t at) {
      if (at == variable.at || variable_at(at) != &variable) return true;
      if (counts && (code_[at + 1].is("++") || code_.has(at - 2, {";", "++"})) &&
          !code_[at + 1].is("="))
        return true;
      if (counts || are_primitive(*variable.values)) return !code_.may_be_written(at, at + 1);
      const std::size_t end = end_of_members(at);
      return evaluated_.contains(at) ||
             (!code_.may_be_written(at, end) &&
              (code_.is_printed(at, end) || are_primitive(evaluate_members_of(at, end, 0))));
    });
  }

  // Of `name.key[0]`, without the name of a method.
  std::size_t end_of_members(std::size_t at) const {
    for (++at;; at = code_[at].is("[") ? code_.partner(at) + 1 : at + 2) {
      if (!code_[at].is("[") && !(code_[at].is(".") && !code_[at + 2].is("("))) return at;
    }
  }

  Alternatives evaluate_members_of(std::size_t begin, std::size_t end, int depth) {
    Variable* variable = variable_at(begin);
    if (variable == nullptr) return {};
    Alternatives values = values_of(*variable, depth);
    for (const std::string& value : values) spent_ += value.size();
    if (spent_ > kMaxValueBytes) return {};
    for (std::size_t at = begin + 1; at < end; at += code_[at].is("[") ? 3 : 2) {
      const ScriptToken& key = code_[at + 1];
      if (code_[at].is("[") && !code_[at + 2].is("]")) return {};
      const bool is_any_item = code_[at].is("[") && key.kind == Kind::name;
      if (is_any_item && !is_counter(at + 1)) return {};
      values = members_of(
          values, is_any_item
                      ? std::nullopt
                      : std::optional(key.kind == Kind::string ? key.text : std::string(key.raw)));
      // The counter may run past the end, where asking for a member throws.
      if (is_any_item && !values.empty() && at + 3 == end) values.emplace_back(R"("undefined")");
    }
    return values;
  }

  template <typename Join>
  static Alternatives combine(const Alternatives& left, const Alternatives& right, Join join) {
    Alternatives all;
    std::size_t bytes = 0;
    for (const std::string& first : left) {
      for (const std::string& second : right) {
        bytes += all.emplace_back(join(first, second)).size();
        if (all.back().empty() || all.size() > kMaxAlternatives || bytes > kMaxValueBytes)
          return {};
      }
    }
    return all;
  }

  Alternatives concatenate(const Alternatives& left, const Alternatives& right) {
    return combine(left, right, [&](const std::string& first, const std::string& second) {
      spent_ += first.size() + second.size();
      if (!first.starts_with('"') || !second.starts_with('"') || spent_ > kMaxValueBytes)
        return std::string();
      return first.substr(0, first.size() - 1) + second.substr(1);
    });
  }

  Alternatives evaluate(std::size_t begin, std::size_t end, int depth) {
    if (begin >= end || depth > kMaxScriptDepth) return {};
    std::size_t plus = code_.find(begin, end, {"+"});
    Alternatives sum = evaluate_term(begin, plus, depth);
    while (plus < end && !sum.empty()) {
      begin = plus + 1;
      plus = code_.find(begin, end, {"+"});
      sum = concatenate(sum, as_text(evaluate_term(begin, plus, depth)));
    }
    return sum;
  }

  static Alternatives as_text(Alternatives values) {
    constexpr std::size_t kExactDigits = 15;
    for (std::string& value : values) {
      if (value.size() <= kExactDigits && std::ranges::all_of(value, text::is_digit))
        value = json::quote(value);
    }
    return values;
  }

  Alternatives evaluate_term(std::size_t begin, std::size_t end, int depth) {
    if (begin >= end || depth > kMaxScriptDepth) return {};
    const ScriptToken& first = code_[begin];
    if (end > begin + 4 && code_.has(end - 4, {".", "trim", "(", ")"}))
      return trimmed(evaluate_term(begin, end - 4, depth + 1));
    if (end == begin + 1 && first.kind == Kind::string) return {json::quote(first.text)};
    if (end == begin + 1 &&
        (first.kind == Kind::number || code_.is_any(begin, {"true", "false", "null"}))) {
      std::string spelled(first.raw);
      std::erase(spelled, '_');
      return json::Document::parse(spelled) ? Alternatives{spelled} : Alternatives();
    }
    const bool is_raw = code_.has(begin, {"String", ".", "raw"});
    if (code_[begin + (is_raw ? 3 : 0)].kind == Kind::template_start)
      return evaluate_template(begin + (is_raw ? 4 : 1), end, is_raw, depth);
    if (first.kind == Kind::name && end_of_members(begin) == end) {
      evaluated_.insert(begin);
      return evaluate_members_of(begin, end, depth);
    }
    if (!code_.is_any(begin, {"(", "[", "{"})) return {};
    const std::size_t close = code_.partner(begin);
    if (first.is("[") && code_.has(close + 1, {".", "join", "("}) && end == close + 6 &&
        code_[close + 4].kind == Kind::string)
      return join(evaluate_term(begin, close + 1, depth + 1), code_[close + 4].text);
    if (close + 1 != end) return {};
    return first.is("(") ? evaluate(begin + 1, close, depth + 1)
                         : evaluate_literal(begin, depth + 1);
  }

  static Alternatives trimmed(Alternatives values) {
    for (std::string& value : values) {
      const auto parsed = json::Document::parse(value);
      const std::string_view inner = parsed ? text::trim(parsed->root().text()) : "";
      // JavaScript knows more blanks than ASCII has.
      if (inner.empty() || !text::is_ascii(inner.front()) || !text::is_ascii(inner.back()))
        return {};
      value = json::quote(inner);
    }
    return values;
  }

  static Alternatives join(const Alternatives& lists, std::string_view separator) {
    if (lists.size() != 1) return {};
    const auto parsed = json::Document::parse(lists.front());
    std::string joined;
    bool is_first = true;
    for (const json::Value item : parsed ? parsed->root() : json::Value()) {
      if (!item.is_string() || joined.size() > kMaxValueBytes) return {};
      joined.append(std::exchange(is_first, false) ? "" : separator).append(item.text());
    }
    return is_first ? Alternatives() : Alternatives{json::quote(joined)};
  }

  Alternatives evaluate_template(std::size_t at, std::size_t end, bool is_raw, int depth) {
    Alternatives text{"\"\""};
    for (;; at = code_.partner(at + 1) + 1) {
      if (!is_raw && code_[at].kind != Kind::string) return {};
      text = concatenate(text, {json::quote(is_raw ? code_[at].raw : code_[at].text)});
      if (!code_[at + 1].is("${")) return at + 2 == end ? text : Alternatives();
      text = concatenate(text, as_text(evaluate(at + 2, code_.partner(at + 1), depth + 1)));
    }
  }

  // `built` are lists or objects that aren't closed yet.
  Alternatives with_member(const Alternatives& built, const std::string& label,
                           const Alternatives& values, bool spreads) {
    return combine(built, values, [&](const std::string& before, const std::string& value) {
      spent_ += before.size();
      if (spent_ > 8 * kMaxValueBytes || (spreads && value[0] != before[0])) return std::string();
      return before + (before.size() > 1 ? "," : "") +
             (spreads ? value.substr(1, value.size() - 2) : label + value);
    });
  }

  // A list or an object.
  Alternatives evaluate_literal(std::size_t open, int depth) {
    const bool is_object = code_[open].is("{");
    const bool is_shells = is_object && code_.has(open - 4, {"tools", "."}) &&
                           code_.is_any(open - 2, {"exec_command", "write_stdin", "wait"});
    const std::size_t close = code_.partner(open);
    Alternatives built{std::string(code_[open].raw)};
    for (std::size_t at = open + 1, end = at; at < close && !built.empty(); at = end + 1) {
      end = code_.find(at, close, {","});
      const ScriptToken& key = code_[at];
      const bool has_key = is_object && code_[at + 1].is(":");
      const bool spreads = key.is("...");
      if (is_object && !spreads &&
          ((key.kind != Kind::name && key.kind != Kind::string) || (!has_key && end != at + 1)))
        return {};
      // These choose no act, and so may be computed.
      if (is_shells && code_.is_any(at, {"session_id", "cell_id", "yield_time_ms",
                                         "max_output_tokens", "timeout_ms"}))
        continue;
      const std::string label =
          is_object ? json::quote(key.kind == Kind::string ? key.text : key.raw) + ':' : "";
      const std::size_t begin = spreads ? at + 1 : at + (has_key ? 2 : 0);
      built = with_member(built, label, evaluate(begin, end, depth), spreads);
    }
    for (std::string& value : built) value += is_object ? '}' : ']';
    // A key that is given twice.
    const bool is_clear = std::ranges::all_of(
        built, [](const std::string& value) { return json::Document::parse(value).has_value(); });
    return is_clear ? built : Alternatives();
  }

  ScriptSyntax code_;
  std::map<std::string_view, Name> names_;
  std::deque<Variable*> relied_on_;  // And not checked yet.
  std::set<std::size_t> evaluated_;  // Mentions.
  std::size_t spent_ = 0;            // Constants can double a string on each line.
};

}  // namespace

std::optional<std::vector<ScriptCall>> calls_in_script(std::string_view script) {
  auto tokens = tokens_of_script(script);
  auto code = tokens && tokens->size() <= kMaxScriptTokens ? ScriptSyntax::of(std::move(*tokens))
                                                           : std::nullopt;
  return code ? ScriptReader(std::move(*code)).run() : std::nullopt;
}

}  // namespace seamline::tools
