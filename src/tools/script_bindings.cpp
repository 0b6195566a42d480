#include "tools/script_bindings.h"

namespace seamline::tools {
namespace {

using BindingKind = ScriptBinding::Kind;
using MaybeBinding = std::optional<ScriptBinding>;

// A name, or the `[a, b]` or `{a, b}` that it is in.
struct Pattern {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::optional<std::string> member;
};

Pattern pattern_at(const ScriptSyntax& code, std::size_t at) {
  constexpr std::size_t kLongest = 16;
  const std::size_t open = code.parent(at);
  const std::size_t close = code.partner(open);
  bool is_flat = code.is_any(open, {"[", "{"}) && close - open <= kLongest;
  for (std::size_t each = open + 1; is_flat && each < close; each += 2)
    is_flat =
        code[each].kind == ScriptToken::Kind::name && (each + 1 == close || code[each + 1].is(","));
  if (!is_flat) return {at, at + 1};
  return {open, close + 1,
          code[open].is("[") ? std::to_string((at - open) / 2) : std::string(code[at].raw)};
}

MaybeBinding declared(const ScriptSyntax& code, const Pattern& name, ScriptBinding binding) {
  // `const a = "…", b = "…"`
  std::size_t keyword = name.begin - 1;
  while (code[keyword].is(",") && code[keyword - 2].is("=") &&
         code[keyword - 1].kind == ScriptToken::Kind::string)
    keyword -= 4;
  if (!code.is_any(keyword, {"const", "let"}) || !code.is_variable(keyword) ||
      (code[keyword].is("let") && code.is_any(keyword - 1, {")", "else", "do", ":"})))
    return std::nullopt;
  const std::size_t open = code.parent(keyword);
  binding.source_begin = name.end + 1;
  if (code.has(keyword - 2, {"for", "("})) {
    const auto end = code.end_of_body(code.partner(open) + 1);
    const bool counts = !name.member && code[name.end].is("=") && code[name.end + 2].is(";") &&
                        code[name.end + 1].kind == ScriptToken::Kind::number;
    if (!end || !(counts || code[name.end].is("of"))) return std::nullopt;
    binding.kind = counts ? BindingKind::counter : BindingKind::item;
    binding.scope_begin = open;
    binding.scope_end = *end;
    binding.source_end = code.partner(open);
    return binding;
  }
  const bool is_outermost = open == ScriptSyntax::kNone;
  if (!code[name.end].is("=") || !(is_outermost || code[open].is("{"))) return std::nullopt;
  binding.scope_begin = is_outermost ? 0 : open;
  binding.scope_end = is_outermost ? code.size() : code.partner(open);
  binding.source_end = code.find(binding.source_begin, binding.scope_end,
                                 {";", ",", "const", "let", "text", "await", "for"});
  return binding;
}

MaybeBinding parameter(const ScriptSyntax& code, const Pattern& name, ScriptBinding binding) {
  const bool is_bare = !name.member && code[name.end].is("=>");
  std::size_t start = is_bare ? name.begin : name.begin - 1;
  const std::size_t after = is_bare ? name.end : code.partner(start) + 1;
  const bool has_index =
      after == name.end + 3 && code[name.end].is(",") && code.is_variable(name.end + 1);
  if (!is_bare && (!code[start].is("(") || (after != name.end + 1 && !has_index)))
    return std::nullopt;
  binding.scope_begin = name.begin;
  const bool is_arrow = code[after].is("=>");
  if (is_arrow && code[start - 1].is("async")) --start;
  if (is_arrow &&
      (code.has(start - 3, {".", "map", "("}) || code.has(start - 3, {".", "forEach", "("}))) {
    binding.kind = BindingKind::item;
    binding.scope_end = code.find(after, code.partner(start - 1), {","});
    binding.source_end = start - 3;
    const std::size_t list = code[start - 4].is("]") ? code.partner(start - 4) : start - 4;
    binding.source_begin = list;
    return (code[list].is("[") ? !code.picks_member(list) : code.is_variable(list))
               ? MaybeBinding(binding)
               : std::nullopt;
  }
  // Only a statement's function has no way to be called but by its name.
  const std::size_t keyword = start - (is_arrow || code[start - 3].is("async") ? 3 : 2);
  const bool is_named = is_arrow ? code[keyword].is("const") && code[start - 1].is("=")
                                 : code[start - 2].is("function") && code[after].is("{");
  const auto end = code.end_of_body(is_arrow ? after + 1 : after);
  if (!is_named || !end || has_index || code.parent(keyword) != ScriptSyntax::kNone ||
      (keyword > 0 && !code.is_any(keyword - 1, {";", "}"})))
    return std::nullopt;
  binding.kind = BindingKind::parameter;
  binding.scope_end = *end;
  binding.source_begin = start - (is_arrow ? 2 : 1);
  return binding;
}

}  // namespace

MaybeBinding binding_at(const ScriptSyntax& code, std::size_t at) {
  const Pattern name = pattern_at(code, at);
  const ScriptBinding binding{.at = at, .member = name.member};
  auto found = declared(code, name, binding);
  return found ? found : parameter(code, name, binding);
}

}  // namespace seamline::tools
