#include <algorithm>

#include "base/text.h"
#include "base/text_file.h"
#include "config/config.h"
#include "config/toml.h"

namespace seamline::config {
namespace {

enum class LineFate : std::uint8_t { undecided, kept, cut };

}  // namespace

Result<std::string> without_tables(std::string_view bytes,
                                   const std::vector<std::string_view>& names) {
  constexpr std::string_view kName = "the running configuration";
  const auto source = text::decode_file(bytes, kName);
  if (!source) return fail(source.error());
  const auto document = parse_toml(*source, kName);
  if (!document) return fail(document.error());

  const auto lines = text::split(*source, '\n');
  std::vector<LineFate> fates(lines.size());
  for (const auto& [key, table] : *document) {
    const bool is_named = std::ranges::count(names, key.str()) > 0;
    for (const std::size_t line : lines_of(table)) {
      if (line <= fates.size()) fates[line - 1] = is_named ? LineFate::cut : LineFate::kept;
    }
  }
  // A comment goes with the line right below it, or else with the lines above it.
  for (std::size_t index = lines.size(); index-- > 1;) {
    if (fates[index - 1] == LineFate::undecided && !text::trim(lines[index - 1]).empty())
      fates[index - 1] = fates[index];
  }
  std::string rest;
  LineFate fate = LineFate::kept;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (fates[index] != LineFate::undecided) fate = fates[index];
    if (fate == LineFate::kept) rest.append(lines[index]) += '\n';
  }
  return rest;
}

}  // namespace seamline::config
