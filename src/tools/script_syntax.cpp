#include "tools/script_syntax.h"

#include <algorithm>
#include <array>

namespace seamline::tools {
namespace {

using ScriptKind = ScriptToken::Kind;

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

bool is_escape_name(std::string_view name) {
  return std::ranges::find(kEscapes, name) != kEscapes.end();
}

}  // namespace

std::optional<ScriptSyntax> ScriptSyntax::of(std::vector<ScriptToken> tokens) {
  constexpr std::size_t kMaxBrackets = 100;
  ScriptSyntax code;
  code.tokens_ = std::move(tokens);
  code.partners_.resize(code.size(), kNone);
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code.is_any(at, {")", "]", "}"})) {
      if (open.empty()) return std::nullopt;
      code.partners_[at] = open.back();
      code.partners_[open.back()] = at;
      open.pop_back();
    }
    code.parents_.push_back(open.empty() ? kNone : open.back());
    if (code.is_any(at, {"(", "[", "{", "${"})) open.push_back(at);
    if (open.size() > kMaxBrackets) return std::nullopt;
  }
  if (!open.empty()) return std::nullopt;
  for (std::size_t at = 0; at < code.size() && !code.has_own_text_; ++at)
    code.has_own_text_ =
        code[at].is("text") && code.is_variable(at) && code.may_be_written(at, at + 1);
  return code;
}

const ScriptToken& ScriptSyntax::operator[](std::size_t at) const {
  static const ScriptToken none;
  return at < size() ? tokens_[at] : none;
}

bool ScriptSyntax::has(std::size_t at, Spellings in_order) const {
  return std::ranges::all_of(in_order,
                             [&](std::string_view each) { return (*this)[at++].is(each); });
}

bool ScriptSyntax::is_any(std::size_t at, Spellings spellings) const {
  return std::ranges::any_of(spellings,
                             [&](std::string_view each) { return (*this)[at].is(each); });
}

std::size_t ScriptSyntax::find(std::size_t at, std::size_t end, Spellings signs) const {
  for (; at < end && !is_any(at, signs); ++at) {
    if (is_any(at, {"(", "[", "{", "${"})) at = partner(at);
  }
  return std::min(at, end);
}

bool ScriptSyntax::is_variable(std::size_t at) const {
  return (*this)[at].kind == ScriptKind::name && !is_any(at - 1, {".", "?."}) &&
         !(has(at + 1, {":"}) && is_any(at - 1, {"{", ","}));
}

bool ScriptSyntax::picks_member(std::size_t open) const {
  const ScriptToken& before = (*this)[open - 1];
  if (open == 0) return false;
  if (has(partner(open) + 1, {":"}) && is_any(open - 1, {"{", ","})) return true;
  if (before.kind != ScriptKind::name)
    return before.kind != ScriptKind::sign || is_any(open - 1, {")", "]", "}", "?."});
  // "of" can be a variable's name too.
  const std::size_t declared = is_any(open - 2, {"]", "}"}) ? partner(open - 2) : open - 2;
  if (before.is("of"))
    return !is_any(declared - 1, {"const", "let", "var"}) || !has(declared - 3, {"for", "("});
  return !is_variable(open - 1) ||
         !is_any(open - 1, {"in", "return", "await", "const", "let", "var"});
}

bool ScriptSyntax::is_assignment(std::size_t at) const {
  if (has(at, {"<", "="}) || has(at, {">", "="})) return false;
  for (int signs = 0; signs < 3 && is_any(at, {"-", "*", "/", "%", "&", "|", "^", "?", "<", ">"});
       ++signs)
    ++at;
  return is_any(at, {"=", "+="});
}

bool ScriptSyntax::may_be_written(std::size_t begin, std::size_t end) const {
  for (bool is_inside = false;; is_inside = true) {
    if (is_assignment(end) || is_any(end, {"=>", "++", "--", "of", "in"}) ||
        is_any(begin - 1,
               {"const", "let", "var", "using", "function", "*", "class", "delete", "++", "--"}) ||
        (is_inside && has(begin, {"("}) && has(end, {"{"}))) {
      return true;
    }
    // As in `let a, b`.
    const std::size_t open = parent(begin);
    const bool may_declare = open == kNone || has(open, {"{"}) || has(open - 1, {"for"});
    if (has(begin - 1, {","}) && may_declare &&
        find(open == kNone ? 0 : open + 1, begin, {"const", "let", "var"}) < begin) {
      return true;
    }
    // It may be part of a pattern, or of a list of parameters.
    if (open == kNone || !is_any(begin - 1, {"(", "[", "{", ",", ":", "..."}) ||
        !is_any(end, {")", "]", "}", ","}))
      return false;
    begin = open;
    end = partner(open) + 1;
  }
}

bool ScriptSyntax::is_printed(std::size_t begin, std::size_t end) const {
  if (has(begin - 1, {"${"})) return partner(begin - 1) == end;
  const std::size_t open = parent(begin);
  if (has(begin - 1, {":"}) && is_any(begin - 3, {"{", ","}) && has(open - 1, {"(", "{"}) &&
      is_any(end, {",", "}"}))
    return is_printed(open, partner(open) + 1);
  return !has_own_text_ && has(begin - 2, {"text", "("}) && is_variable(begin - 2) &&
         open == begin - 1 && partner(open) == end && !has(end + 1, {"{"});
}

std::optional<std::size_t> ScriptSyntax::end_of_body(std::size_t at) const {
  if (has(at, {"{"})) return partner(at) + 1;
  if (has(at, {"await"})) ++at;
  if (!has(at, {"text", "("}) && !has(at, {"tools", "."})) return std::nullopt;
  const std::size_t open = at + (has(at, {"text"}) ? 1 : 3);
  const std::size_t end = partner(open) + 1;
  const bool is_all = end == size() || is_any(end, {";", "}", "const", "for", "text", "await"});
  return has(open, {"("}) && is_all ? std::optional(end) : std::nullopt;
}

bool ScriptSyntax::escapes(std::size_t at) const {
  const ScriptToken& token = (*this)[at];
  if (token.kind == ScriptKind::name && is_escape_name(token.raw))
    return is_variable(at) || !is_any(at, {"self", "global", "with", "arguments"});
  if (token.kind == ScriptKind::string || token.kind == ScriptKind::pattern) {
    const bool is_key = (has(at + 1, {":"}) && is_any(at - 1, {"{", ","})) ||
                        (has(at - 1, {"["}) && picks_member(at - 1));
    return is_key && (token.kind == ScriptKind::pattern || is_escape_name(token.text));
  }
  // A tag gets a template's values as they are.
  if (token.kind == ScriptKind::template_start && at > 0) {
    const bool follows_value =
        (*this)[at - 1].kind != ScriptKind::sign || is_any(at - 1, {")", "]", "}"});
    const bool follows_keyword = is_any(at - 1, {"return", "await"}) && is_variable(at - 1);
    return follows_value && !follows_keyword &&
           !(has(at - 3, {"String", ".", "raw"}) && is_variable(at - 3));
  }
  if (!is_variable(at)) return false;
  if (!token.is("String")) return false;
  return !(has(at + 1, {".", "raw"}) && (*this)[at + 3].kind == ScriptKind::template_start) &&
         !(has(at + 1, {"("}) && !has(partner(at + 1) + 1, {"{"}));
}

}  // namespace seamline::tools
