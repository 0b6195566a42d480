#include "upkeep/json_mistake.h"

#include <algorithm>
#include <boost/json/src.hpp>
#include <set>
#include <vector>

#include "base/text.h"

namespace seamline::upkeep {
namespace {

constexpr std::string_view kJsonSpace = " \t\r\n";

// What the text before a mistake leaves open.
struct Context {
  bool in_string = false;
  std::size_t depth = 0;
  std::optional<std::size_t> repeated_key;
};

Context context_of(std::string_view text) {
  Context context;
  std::vector<std::set<std::string_view>> keys;  // Of each bracket that is open.
  text::Span string;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      (context.in_string ? string.end : string.begin) = at;
      context.in_string = !context.in_string;
    } else if (context.in_string) {
      if (c == '\\') ++at;
    } else if (c == '{' || c == '[') {
      keys.emplace_back();
    } else if (keys.empty()) {
      continue;
    } else if (c == '}' || c == ']') {
      keys.pop_back();
    } else if (c == ':' && !keys.back().insert(string.of(text)).second && !context.repeated_key) {
      context.repeated_key = at;
    }
  }
  context.depth = keys.size();
  return context;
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
    if (rest[0] == '\n')
      return {offset, "a string isn't closed on its line; write \\n for a break"};
    return {offset, before == '\\' ? "a backslash starts no escape; write \\\\ for one" : ""};
  }
  if (const auto cause = foreign_spelling_at(rest); !cause.empty()) return {offset, cause};
  if (before == '\0') return {offset, "it must begin with { or ["};
  if (context.depth == 0) return {offset, "more follows its end; put the values in one list"};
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

std::optional<JsonMistake> find_json_mistake(std::string_view text, std::size_t max_depth) {
  boost::json::parse_options options;
  options.max_depth = max_depth;
  boost::json::parser parser({}, options);
  boost::json::error_code error;
  const std::size_t offset = std::min(parser.write(text.data(), text.size(), error), text.size());
  if (error == boost::json::error::too_deep) return JsonMistake{offset};
  if (error) return explain(text, offset);
  const auto repeated = context_of(text).repeated_key;
  return repeated ? std::optional(JsonMistake{*repeated}) : std::nullopt;
}

}  // namespace seamline::upkeep
