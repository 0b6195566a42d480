#include "api/arguments.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/ids.h"
#include "base/text.h"
#include "base/time_text.h"

namespace seamline::api {
namespace {

constexpr std::size_t kMaxDepth = 64;

std::string quoted(std::string_view name) {
  return '"' + text::printable(text::shorten(name, 60)) + '"';
}

// `what` reads like "the body has an unknown field".
Result<const Field*> find_field(std::span<const Field> fields, std::string_view name,
                                std::string_view what) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  if (found != fields.end()) return &*found;
  std::vector<std::string_view> names;
  for (const Field& field : fields) names.push_back(field.name);
  return fail(ErrorKind::invalid,
              fmt::format("{} {}; there it takes {}", what, quoted(name),
                          names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))),
              "unknown_field");
}

tl::unexpected<Error> must_be(const Field& field, std::string_view what) {
  return fail(ErrorKind::invalid, fmt::format("\"{}\" must be {}", field.name, what),
              "invalid_field");
}

tl::unexpected<Error> must_be_integer(const Field& field) {
  return must_be(field, field.max == INT64_MAX
                            ? fmt::format("a whole number, {} or more", field.min)
                            : fmt::format("a whole number from {} to {}", field.min, field.max));
}

Result<> check_text(const Field& field, std::string_view text) {
  if (field.type == Field::Type::user) return check_name(quoted(field.name), text);
  if (field.type == Field::Type::integer) {
    const auto number = text::parse_integer(text);
    if (!number || *number < field.min || *number > field.max) return must_be_integer(field);
  }
  if (field.type == Field::Type::boolean && text != "true" && text != "false") {
    return must_be(field, "true or false");
  }
  if (field.type == Field::Type::time && !parse_time(text)) {
    return must_be(field, "a time such as 2026-01-31T09:30:00Z, or a date");
  }
  if (!field.choices.empty() && std::ranges::find(field.choices, text) == field.choices.end()) {
    return must_be(field, fmt::format("one of {}", fmt::join(field.choices, ", ")));
  }
  return {};
}

// A member as it would be written in a query.
Result<std::string_view> text_of(const Field& field, json::Value member) {
  if (field.type == Field::Type::any) return std::string_view();
  if (field.type == Field::Type::integer || field.type == Field::Type::boolean) return member.raw();
  if (field.type == Field::Type::texts) {
    bool are_texts = member.is_array();
    for (const json::Value element : member) are_texts = are_texts && element.is_string();
    if (!are_texts) return must_be(field, "a list of strings");
    return std::string_view();
  }
  if (!member.is_string()) return must_be(field, "a string");
  return member.text();
}

}  // namespace

Result<Arguments> Arguments::read(const net::Target& target, std::span<const Field> query,
                                  std::string_view body, std::span<const Field> members) {
  Arguments arguments;
  Result<> read = arguments.read_query(target, query);
  if (read) read = arguments.read_body(body, members);
  if (read) read = arguments.check_required(query, "query");
  if (read) read = arguments.check_required(members, "body");
  if (!read) return fail(read.error());
  return arguments;
}

Result<> Arguments::read_query(const net::Target& target, std::span<const Field> fields) {
  for (const auto& [name, value] : target.query) {
    const auto field = find_field(fields, name, "the query has an unknown parameter");
    if (!field) return fail(field.error());
    if (value.empty()) continue;
    if (auto checked = check_text(**field, value); !checked) return checked;
    if (!given_.emplace((*field)->name, value).second) {
      return fail(ErrorKind::invalid, fmt::format("the query has \"{}\" twice; keep one", name),
                  "duplicate_key");
    }
  }
  return {};
}

Result<> Arguments::read_body(std::string_view body, std::span<const Field> fields) {
  body = text::without_byte_order_mark(body);
  if (text::trim(body).empty()) return {};
  if (!text::is_utf8(body)) {
    return fail(ErrorKind::invalid, "the body isn't UTF-8; encode it so", "invalid_json");
  }
  auto document = json::Document::parse(body, {.depth = kMaxDepth});
  if (!document) return fail(document.error());
  if (!document->root().is_object()) {
    return fail(ErrorKind::invalid, "the body must be a JSON object", "invalid_json");
  }
  body_ = std::move(*document);
  for (const json::Value member : body_->root()) {
    const auto field = find_field(fields, member.key(), "the body has an unknown field");
    if (!field) return fail(field.error());
    if (!member.has_value()) continue;
    const auto text = text_of(**field, member);
    if (!text) return fail(text.error());
    if (auto checked = check_text(**field, *text); !checked) return checked;
    given_.emplace((*field)->name, *text);
  }
  return {};
}

Result<> Arguments::check_required(std::span<const Field> fields, std::string_view place) const {
  for (const Field& field : fields) {
    if (field.is_required && !given_.contains(field.name)) {
      return fail(ErrorKind::invalid, fmt::format("the {} needs \"{}\"", place, field.name),
                  "missing_field");
    }
  }
  return {};
}

std::string Arguments::text(std::string_view name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? "" : found->second;
}

std::optional<std::int64_t> Arguments::integer(std::string_view name) const {
  return text::parse_integer(text(name));
}

std::optional<bool> Arguments::boolean(std::string_view name) const {
  return given_.contains(name) ? std::optional(text(name) == "true") : std::nullopt;
}

std::optional<Time> Arguments::time(std::string_view name) const {
  return parse_time(text(name));
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  std::vector<std::string> texts;
  for (const json::Value element : value(name)) texts.emplace_back(element.text());
  return texts;
}

}  // namespace seamline::api
