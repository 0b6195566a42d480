#include <algorithm>

#include "base/text.h"
#include "base/text_file.h"
#include "server/config.h"
#include "server/config_toml.h"

namespace seamline::server {
namespace {

enum class LineFate : std::uint8_t { undecided, kept, cut };

void mark_lines(const config::Item& item, LineFate fate, std::vector<LineFate>& fates) {
  for (std::size_t line = item.line; line > 0 && line <= std::min(item.last_line, fates.size());
       ++line) {
    fates[line - 1] = fate;
  }
  for (const config::Item& child : item.children) mark_lines(child, fate, fates);
}

}  // namespace

Result<std::string> without_tables(std::string_view bytes,
                                   const std::vector<std::string_view>& names) {
  constexpr std::string_view kName = "the running configuration";
  const auto source = text::decode_file(bytes, kName);
  if (!source) return fail(source.error());
  const auto document = config::parse_toml(*source, kName);
  if (!document) return fail(document.error());

  const auto lines = text::split(*source, '\n');
  std::vector<LineFate> fates(lines.size());
  for (const config::Item& table : document->children) {
    const bool is_named = std::ranges::count(names, table.key) > 0;
    mark_lines(table, is_named ? LineFate::cut : LineFate::kept, fates);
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

}  // namespace seamline::server
