#include "transfer/json_mistake.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"

namespace seamline::transfer {
namespace {

constexpr std::string_view kJsonSpace = " \t\r\n";

// What the text before a mistake leaves open.
struct Context {
  bool in_string = false;
  std::string brackets;
  std::size_t end = 0;  // Before the text's own, if a string has a raw line break there.
};

Context context_of(std::string_view text) {
  Context context;
  for (std::size_t& at = context.end; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      context.in_string = !context.in_string;
    } else if (context.in_string) {
      if (static_cast<unsigned char>(c) < ' ') break;
      if (c == '\\' && at + 1 < text.size()) ++at;
    } else if (c == '{' || c == '[') {
      context.brackets += c;
    } else if ((c == '}' || c == ']') && !context.brackets.empty()) {
      context.brackets.pop_back();
    }
  }
  return context;
}

// The parser doesn't count a comma, a key or a colon as read until the value after it begins.
std::size_t past_separators(std::string_view text, std::size_t offset) {
  static const RE2 in_list(R"(\s*,?\s*)");
  static const RE2 in_object(R"(\s*(?:,\s*(?:"(?:[^"\\]|\\.)*"\s*:?\s*)?)?)");
  static const RE2 first_member(R"(\s*(?:"(?:[^"\\]|\\.)*"\s*:?\s*)?)");
  const std::string brackets = context_of(text.substr(0, offset)).brackets;
  if (brackets.empty()) return std::min(text.find_first_not_of(kJsonSpace, offset), text.size());
  const char before = text[text.find_last_not_of(kJsonSpace, offset - 1)];
  if (before == ',' || before == ':') return offset;
  const bool is_first = before == '{';
  re2::StringPiece rest(text.data() + offset, text.size() - offset);
  RE2::Consume(&rest, brackets.back() == '[' ? in_list : is_first ? first_member : in_object);
  return text.size() - rest.size();
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

// For what other languages and word processors write. Empty if it is none of that.
std::string_view foreign_spelling_at(std::string_view rest) {
  if (starts_with_any(rest, {"//", "/*", "#"})) return "comments aren't allowed";
  if (rest.starts_with('\'')) return "a string is in single quotes; use double ones";
  if (starts_with_any(rest, {"“", "”", "‘", "’", "„"})) return "a quote is curly; use \"";
  if (starts_with_any(rest, {"，", "："})) return "a comma or colon is full-width; use , or :";
  if (starts_with_any(rest, {"\u00a0", "\u3000", "\u200b", text::kByteOrderMark})) {
    return "there is an invisible character or an unusual space; use a plain one";
  }
  if (starts_with_any(rest, {"True", "False", "None", "NaN", "Infinity", "undefined"})) {
    return "the only bare words are true, false and null";
  }
  return rest.starts_with("```") ? "remove the code fence around it" : "";
}

JsonMistake explain(std::string_view text, std::size_t offset) {
  const std::string_view rest = text.substr(offset);
  const Context context = context_of(text.substr(0, offset));
  const std::size_t last = text.substr(0, offset).find_last_not_of(kJsonSpace);
  const char before = last == std::string_view::npos ? '\0' : text[last];
  if (rest.find_first_not_of(kJsonSpace) == std::string_view::npos) {
    return {last, context.in_string ? "a string is never closed, as if the text were cut short"
                                    : "a bracket is never closed, as if the text were cut short"};
  }
  if (context.in_string) {
    return {offset,
            rest[0] == '\n' ? "a string isn't closed on its line; write \\n for a break" : ""};
  }
  if (const auto cause = foreign_spelling_at(rest); !cause.empty()) return {offset, cause};
  if (before == '\0') return {offset, "it must begin with { or ["};
  if (context.brackets.empty()) return {offset, "more follows its end; put the values in one list"};
  const bool closes = rest[0] == ']' || rest[0] == '}';
  if (before == ',' && closes) return {last, "a comma comes after the last item; remove it"};
  if (before == ':' && (closes || rest[0] == ',')) return {offset, "a value is missing"};
  if (closes) return {offset, "a bracket closes the wrong thing"};
  const bool wants_item = text::contains("{[,:", {&before, 1});
  if (text::is_letter(rest[0]) || !text::is_ascii(rest[0])) {
    if (before == '"') return {offset, "a quote inside a string needs a backslash"};
    return {offset, wants_item ? "a name or a text lacks its double quotes" : ""};
  }
  const bool lacks_separator = !wants_item && text::contains("{[\"", rest.substr(0, 1));
  return {offset, lacks_separator ? "a comma or colon is missing before this item" : ""};
}

}  // namespace

JsonMistake find_json_mistake(std::string_view text, std::optional<std::size_t> sound_bytes) {
  return explain(text, sound_bytes ? past_separators(text, *sound_bytes) : context_of(text).end);
}

}  // namespace seamline::transfer
