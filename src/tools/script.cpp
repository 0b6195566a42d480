#include "tools/script.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/json.h"
#include "base/json_writer.h"
#include "tools/script_tokens.h"

namespace seamline::tools {
namespace {

constexpr std::size_t kMaxScriptTokens = 20'000;
constexpr std::size_t kMaxAlternatives = 128;
constexpr std::size_t kMaxValueBytes = std::size_t{16} << 20U;
constexpr int kMaxScriptDepth = 32;

// Each leads to the global object, to code made from a string, or to changing what literals do.
constexpr auto kEscapes = std::to_array<std::string_view>({"globalThis",
                                                           "global",
                                                           "self",
                                                           "window",
                                                           "this",
                                                           "eval",
                                                           "Function",
                                                           "constructor",
                                                           "prototype",
                                                           "__proto__",
                                                           "Reflect",
                                                           "Proxy",
                                                           "import",
                                                           "require",
                                                           "with",
                                                           "arguments",
                                                           "getPrototypeOf",
                                                           "setPrototypeOf",
                                                           "getOwnPropertyDescriptor",
                                                           "getOwnPropertyDescriptors",
                                                           "defineProperty",
                                                           "defineProperties",
                                                           "__lookupGetter__",
                                                           "__defineGetter__",
                                                           "prepareStackTrace"});
// These choose no act, and so may be computed.
constexpr auto kBookkeeping = std::to_array<std::string_view>(
    {"session_id", "cell_id", "yield_time_ms", "max_output_tokens", "timeout_ms"});
constexpr auto kResultFields = std::to_array<std::string_view>(
    {"output", "value", "status", "reason", "exit_code", "length", "text", "name"});
constexpr auto kBeforeList =
    std::to_array<std::string_view>({"of", "in", "return", "await", "const", "let", "var"});

bool has_name(const auto& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

// The JSON of each value that an expression can have. Empty if that isn't known.
using Alternatives = std::vector<std::string>;

class ScriptReader {
 public:
  explicit ScriptReader(std::vector<ScriptToken> tokens) : tokens_(std::move(tokens)) {}

  std::optional<std::vector<ScriptCall>> run() {
    if (tokens_.size() > kMaxScriptTokens || !pair_brackets()) return std::nullopt;
    std::vector<ScriptCall> calls;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (is_escape(at)) return std::nullopt;
      if (!is_variable(at)) continue;
      mentions_[tokens_[at].raw].push_back(at);
      if (!tokens_[at].is("tools")) bind(at);
      if (tokens_[at].is("tools") && !read_call(at, calls)) return std::nullopt;
    }
    if (!std::ranges::all_of(relied_on_, [&](std::string_view name) { return is_constant(name); }))
      return std::nullopt;
    return calls;
  }

 private:
  using Kind = ScriptToken::Kind;
  struct Binding {
    std::size_t at = 0;
    Alternatives values;
  };

  const ScriptToken& token(std::size_t at) const {
    static const ScriptToken none;
    return at < tokens_.size() ? tokens_[at] : none;
  }

  bool has(std::size_t at, std::initializer_list<std::string_view> spellings) const {
    return std::ranges::all_of(spellings,
                               [&](std::string_view each) { return token(at++).is(each); });
  }

  bool is_any(std::size_t at, std::initializer_list<std::string_view> spellings) const {
    return std::ranges::any_of(spellings,
                               [&](std::string_view each) { return token(at).is(each); });
  }

  bool pair_brackets() {
    std::vector<std::size_t> open;
    partner_.resize(tokens_.size());
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (is_any(at, {"(", "[", "{", "${"})) open.push_back(at);
      if (!is_any(at, {")", "]", "}"})) continue;
      if (open.empty()) return false;
      partner_[at] = open.back();
      partner_[open.back()] = at;
      open.pop_back();
    }
    return open.empty();
  }

  // Not a member's name, and not a key.
  bool is_variable(std::size_t at) const {
    return token(at).kind == Kind::name && !is_any(at - 1, {".", "?."}) &&
           !(token(at + 1).is(":") && is_any(at - 1, {"{", ","}));
  }

  bool is_escape(std::size_t at) {
    const ScriptToken& each = tokens_[at];
    if (each.kind == Kind::name && has_name(kEscapes, each.raw))
      return is_variable(at) ||
             !has_name(std::array{"self", "global", "with", "arguments"}, each.raw);
    if (each.kind == Kind::string || each.kind == Kind::pattern)
      return token(at + 1).is(":") && is_any(at - 1, {"{", ","}) &&
             (each.kind == Kind::pattern || has_name(kEscapes, each.text));
    if (each.is("String") && is_variable(at))
      return !(has(at + 1, {".", "raw"}) && token(at + 3).kind == Kind::template_start) &&
             !(token(at + 1).is("(") && !token(partner_[at + 1] + 1).is("{"));
    return each.is("[") && picks_member(at) && !is_harmless_pick(at);
  }

  bool picks_member(std::size_t open) const {
    const ScriptToken& before = token(open - 1);
    if (open == 0) return false;
    if (token(partner_[open] + 1).is(":") && is_any(open - 1, {"{", ","})) return true;
    if (before.kind == Kind::name)
      return !is_variable(open - 1) || !has_name(kBeforeList, before.raw) || is_renamed(open - 1);
    return before.kind != Kind::sign || is_any(open - 1, {")", "]", "}", "?."});
  }

  // "of" can be a variable's name too.
  bool is_renamed(std::size_t at) const {
    return token(at).is("of") && !is_any(at - 2, {"const", "let", "var"}) &&
           !(is_any(at - 1, {"]", "}"}) && is_any(partner_[at - 1] - 1, {"const", "let", "var"}));
  }

  // A computed name could be "constructor", so what it picks must be no function.
  bool is_harmless_pick(std::size_t open) {
    const std::size_t close = partner_[open];
    if (close == open + 2 && token(open + 1).kind == Kind::number) return true;
    if (is_any(close + 1, {".", "?."}) && has_name(kResultFields, token(close + 2).raw))
      return true;
    if (token(open - 2).is("${") && partner_[open - 2] == close + 1) return true;
    const auto counter = counters_.find(token(open + 1).raw);
    if (close != open + 2 || counter == counters_.end()) return false;
    relied_on_.insert(*counter);
    read_at_.insert(open + 1);
    return true;
  }

  bool read_call(std::size_t at, std::vector<ScriptCall>& calls) {
    if (!token(at + 1).is(".") || token(at + 2).kind != Kind::name || !token(at + 3).is("("))
      return false;
    const std::size_t close = partner_[at + 3];
    const std::size_t end = token(close - 1).is(",") ? close - 1 : close;
    const Alternatives arguments = end == at + 4 ? Alternatives{"{}"} : evaluate(at + 4, end, 0);
    for (const std::string& argument : arguments)
      calls.push_back({std::string(token(at + 2).raw), argument});
    relied_on_.merge(used_);
    return !arguments.empty() && calls.size() <= kMaxAlternatives;
  }

  // The first of `signs` outside any brackets, or `end`.
  std::size_t find(std::size_t at, std::size_t end,
                   std::initializer_list<std::string_view> signs) const {
    for (; at < end && !is_any(at, signs); ++at) {
      if (is_any(at, {"(", "[", "{", "${"})) at = partner_[at];
    }
    return std::min(at, end);
  }

  // Notes the values of `const NAME = VALUE;`, `for (const NAME of LIST)` and `LIST.map(NAME =>
  // …)`.
  void bind(std::size_t at) {
    const std::string_view name = tokens_[at].raw;
    Alternatives values;
    if (is_any(at - 1, {"const", "let"}) && token(at + 1).is("=")) {
      if (has(at - 3, {"for", "("}) && token(at + 2).kind == Kind::number && token(at + 3).is(";"))
        counters_.insert(name);
      values = evaluate(
          at + 2,
          find(at + 2, tokens_.size(), {";", ",", "}", "const", "let", "text", "await", "for"}), 0);
    } else if (has(at - 3, {"for", "(", "const"}) && token(at + 1).is("of")) {
      values = items_of(evaluate(at + 2, partner_[at - 2], 0));
    } else if (const auto dot = mapped_at(at)) {
      const std::size_t list = token(*dot - 1).is("]") ? partner_[*dot - 1] : *dot - 1;
      const bool is_whole = token(list).is("[") ? !picks_member(list) : is_variable(list);
      if (is_whole) values = items_of(evaluate(list, *dot, 0));
    }
    if (!values.empty() && bindings_.emplace(name, Binding{at, std::move(values)}).second)
      sources_[name] = used_;
    used_.clear();
  }

  // The dot of the `.map(` or `.forEach(` whose arrow function has this first parameter.
  std::optional<std::size_t> mapped_at(std::size_t at) const {
    std::size_t start = at;
    if (token(at - 1).is("(") && !token(at + 1).is("=>")) {
      const std::size_t close = partner_[at - 1];
      const bool has_index =
          close == at + 3 && token(at + 1).is(",") && token(at + 2).kind == Kind::name;
      if ((close != at + 1 && !has_index) || !token(close + 1).is("=>")) return std::nullopt;
      --start;
    } else if (!token(at + 1).is("=>")) {
      return std::nullopt;
    }
    if (token(start - 1).is("async")) --start;
    const bool maps = has(start - 3, {".", "map", "("}) || has(start - 3, {".", "forEach", "("});
    return maps && start > 3 ? std::optional(start - 3) : std::nullopt;
  }

  static Alternatives items_of(const Alternatives& lists) {
    Alternatives items;
    for (const std::string& list : lists) {
      const auto parsed = json::Document::parse(list);
      if (!parsed || !parsed->root().is_array()) return {};
      for (const json::Value item : parsed->root()) items.emplace_back(item.raw());
    }
    return items;
  }

  // Whether the name is bound once, and every other mention only reads it.
  bool is_constant(std::string_view name) {
    if (!checked_.insert(name).second) return true;
    const auto binding = bindings_.find(name);
    if (binding == bindings_.end()) return false;
    const bool is_plain = std::ranges::none_of(
        binding->second.values,
        [](const std::string& value) { return value.starts_with('[') || value.starts_with('{'); });
    const auto only_reads = [&](std::size_t at) {
      if (at == binding->second.at) return true;
      if (token(at + 1).is("++")) return counters_.contains(name) && !evaluated_.contains(name);
      if (read_at_.contains(at)) return is_plain || !is_aliased(at);
      const std::size_t after = token(at + 1).is("[") ? partner_[at + 1] + 1 : at + 1;
      if (token(at - 1).is("${") && token(after).is("}")) return true;
      if (has(at + 1, {".", "length"})) return is_any(at + 3, {";", ")", "}"});
      return is_plain && (is_printed(at) || (counters_.contains(name) && token(at + 1).is("<") &&
                                             !is_any(at + 2, {"<"})));
    };
    return std::ranges::all_of(mentions_[name], only_reads) &&
           std::ranges::all_of(sources_[name],
                               [&](std::string_view source) { return is_constant(source); });
  }

  // A list or an object that gets a second name could be changed through that.
  bool is_aliased(std::size_t at) const {
    const bool is_argument = is_any(at - 1, {"(", ":", "..."}) && find_call_around(at, "tools");
    const auto items = items_of(bindings_.at(tokens_[at].raw).values);
    const bool has_plain_items =
        !items.empty() &&
        std::ranges::all_of(items, [](const std::string& item) { return item.starts_with('"'); });
    return !is_argument && !(has_plain_items && (token(at - 1).is("of") || token(at + 1).is(".")));
  }

  // The opening bracket of the `text(…)` or `tools.NAME(…)` that holds the token.
  std::optional<std::size_t> find_call_around(std::size_t at, std::string_view callee) const {
    constexpr std::size_t kReach = 400;
    for (std::size_t open = at; open-- > 0 && at - open < kReach;) {
      if (token(open).is("(") && partner_[open] > at &&
          token(open - (callee == "tools" ? 3 : 1)).is(callee))
        return open;
    }
    return std::nullopt;
  }

  // Inside `text(…)`, with nothing there that binds or assigns.
  bool is_printed(std::size_t at) const {
    const auto open = find_call_around(at, "text");
    if (!open || token(partner_[*open] + 1).is("{")) return false;
    for (std::size_t each = *open; each < partner_[*open]; ++each) {
      if (is_any(each, {"=", "=>", "++", "--", "function", "class"}) || has(each, {")", "{"}))
        return false;
    }
    return true;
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
    std::size_t plus = find(begin, end, {"+"});
    Alternatives sum = evaluate_term(begin, plus, depth);
    while (plus < end && !sum.empty()) {
      begin = plus + 1;
      plus = find(begin, end, {"+"});
      sum = concatenate(sum, evaluate_term(begin, plus, depth));
    }
    return sum;
  }

  Alternatives evaluate_term(std::size_t begin, std::size_t end, int depth) {
    const ScriptToken& first = token(begin);
    if (begin >= end) return {};
    if (end == begin + 1) return evaluate_token(begin);
    const bool is_raw = has(begin, {"String", ".", "raw"});
    if (token(begin + (is_raw ? 3 : 0)).kind == Kind::template_start)
      return evaluate_template(begin + (is_raw ? 4 : 1), end, is_raw, depth);
    if (!is_any(begin, {"(", "[", "{"})) return {};
    const std::size_t close = partner_[begin];
    if (first.is("[") && has(close + 1, {".", "join", "("}) && end == close + 6 &&
        token(close + 4).kind == Kind::string)
      return join(evaluate_term(begin, close + 1, depth + 1), token(close + 4).text);
    if (close + 1 != end) return {};
    return first.is("(") ? evaluate(begin + 1, close, depth + 1)
                         : evaluate_members(begin, depth + 1);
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

  Alternatives evaluate_token(std::size_t at) {
    const ScriptToken& only = tokens_[at];
    if (only.kind == Kind::string) return {json::quote(only.text)};
    if (only.kind == Kind::number || is_any(at, {"true", "false", "null"})) {
      std::string spelled(only.raw);
      std::erase(spelled, '_');
      return json::Document::parse(spelled) ? Alternatives{spelled} : Alternatives();
    }
    const auto binding = only.kind == Kind::name ? bindings_.find(only.raw) : bindings_.end();
    if (binding == bindings_.end()) return {};
    for (const std::string& value : binding->second.values) spent_ += value.size();
    if (spent_ > kMaxValueBytes) return {};
    used_.insert(only.raw);
    evaluated_.insert(only.raw);
    read_at_.insert(at);
    return binding->second.values;
  }

  Alternatives evaluate_template(std::size_t at, std::size_t end, bool is_raw, int depth) {
    Alternatives text{"\"\""};
    for (;; at = partner_[at + 1] + 1) {
      if (!is_raw && token(at).kind != Kind::string) return {};
      text = concatenate(text, {json::quote(is_raw ? token(at).raw : token(at).text)});
      if (!token(at + 1).is("${")) return at + 2 == end ? text : Alternatives();
      text = concatenate(text, evaluate(at + 2, partner_[at + 1], depth + 1));
    }
  }

  // A list or an object.
  Alternatives evaluate_members(std::size_t open, int depth) {
    const bool is_object = token(open).is("{");
    const std::size_t close = partner_[open];
    Alternatives built{std::string(token(open).raw)};
    for (std::size_t at = open + 1; at < close && !built.empty();) {
      const std::size_t end = find(at, close, {","});
      const ScriptToken& key = token(at);
      const std::string_view name = key.kind == Kind::string ? key.text : key.raw;
      const bool has_key = is_object && token(at + 1).is(":");
      if (is_object &&
          ((key.kind != Kind::name && key.kind != Kind::string) || (!has_key && end != at + 1)))
        return {};
      if (!is_object || !has_name(kBookkeeping, name)) {
        const std::string label = is_object ? json::quote(name) + ':' : "";
        built = combine(built, evaluate(has_key ? at + 2 : at, end, depth),
                        [&](const std::string& before, const std::string& value) {
                          spent_ += before.size();
                          if (spent_ > 8 * kMaxValueBytes) return std::string();
                          return before + (before.size() > 1 ? "," : "") + label + value;
                        });
      }
      at = end + 1;
    }
    for (std::string& value : built) value += is_object ? '}' : ']';
    // A key that is given twice.
    const bool is_clear = std::ranges::all_of(
        built, [](const std::string& value) { return json::Document::parse(value).has_value(); });
    return is_clear ? built : Alternatives();
  }

  std::vector<ScriptToken> tokens_;
  std::vector<std::size_t> partner_;  // For each bracket, its other half.
  std::map<std::string_view, std::vector<std::size_t>> mentions_;
  std::map<std::string_view, Binding> bindings_;
  std::map<std::string_view, std::set<std::string_view>> sources_;  // What a binding is made from.
  std::set<std::string_view> counters_;
  std::set<std::string_view> used_;       // By the expression at hand.
  std::set<std::string_view> evaluated_;  // By any.
  std::set<std::string_view> relied_on_;  // By a call, or as an index.
  std::set<std::string_view> checked_;
  std::set<std::size_t> read_at_;  // The mentions that were evaluated.
  std::size_t spent_ = 0;          // Constants can double a string on each line.
};

}  // namespace

std::optional<std::vector<ScriptCall>> calls_in_script(std::string_view script) {
  auto tokens = tokens_of_script(script);
  return tokens ? ScriptReader(std::move(*tokens)).run() : std::nullopt;
}

}  // namespace seamline::tools
