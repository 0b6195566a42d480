#include "transfer/json_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "transfer/json_mistake.h"

namespace seamline::transfer {
namespace {

constexpr json::Limits kLimits{.depth = 128, .values = 5'000'000};
constexpr std::size_t kMaxParts = 200'000;

// In JSON Lines the first line is a whole object, and more follows. If that line has a mistake,
// the others show the format.
bool is_json_lines(std::string_view file) {
  const std::string_view content = text::trim(file);
  const std::size_t end = content.find('\n');
  if (end == std::string_view::npos || !content.starts_with('{')) return false;
  if (json::Document::parse(content.substr(0, end), kLimits)) return true;
  const std::string_view rest = content.substr(end + 1);
  const std::string_view last = rest.substr(rest.rfind('\n') + 1);
  return rest.starts_with('{') && last.starts_with('{') && json::Document::parse(last, kLimits);
}

Result<JsonPart> read_part(std::string_view text, std::size_t first_line) {
  std::optional<std::size_t> sound_bytes;
  auto document = json::Document::parse(text, kLimits, sound_bytes);
  if (document) return JsonPart(std::move(*document), first_line);
  Error error = document.error();
  const JsonMistake mistake = error.code == "invalid_json" ? find_json_mistake(text, sound_bytes)
                                                           : JsonMistake{sound_bytes.value_or(0)};
  if (!mistake.cause.empty())
    error.message = fmt::format("the JSON is not valid: {}", mistake.cause);
  const auto breaks = std::ranges::count(text.substr(0, mistake.offset), '\n');
  return at_line(first_line + static_cast<std::size_t>(breaks), std::move(error));
}

Result<std::vector<JsonPart>> read_lines(std::string_view rest) {
  std::vector<JsonPart> parts;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (text::trim(line).empty()) continue;
    if (parts.size() == kMaxParts) {
      return fail(ErrorKind::too_large,
                  fmt::format("the file has more than {} lines; split it", kMaxParts),
                  "too_many_items");
    }
    auto part = read_part(line, number);
    if (!part) return fail(part.error());
    parts.push_back(std::move(*part));
  }
  return parts;
}

}  // namespace

JsonPart::JsonPart(json::Document document, std::size_t first_line)
    : document_(std::move(document)), first_line_(first_line) {
  const std::string_view source = document_.source();
  for (std::size_t at = 0; (at = source.find('\n', at)) != std::string_view::npos; ++at) {
    breaks_.push_back(at);
  }
}

std::size_t JsonPart::line_of(json::Value value) const {
  const auto offset = static_cast<std::size_t>(value.raw().data() - document_.source().data());
  return first_line_ +
         static_cast<std::size_t>(std::ranges::lower_bound(breaks_, offset) - breaks_.begin());
}

Result<std::vector<JsonPart>> read_json_file(std::string_view text) {
  if (is_json_lines(text)) return read_lines(text);
  return read_part(text, 1).map([](JsonPart part) { return std::vector{std::move(part)}; });
}

tl::unexpected<Error> at_line(std::size_t line, Error error) {
  error.message = fmt::format("line {}: {}", line, error.message);
  return fail(std::move(error));
}

}  // namespace seamline::transfer
