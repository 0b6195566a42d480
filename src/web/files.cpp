#include "web/files.h"

#include <algorithm>
#include <array>

namespace seamline::web {
namespace {

using std::string_view_literals::operator""sv;

constexpr auto kFiles = std::to_array<File>({
#include "files.inc"
});

}  // namespace

const File* find_file(std::string_view path) {
  const auto* found = std::ranges::find(kFiles, path, &File::path);
  return found == kFiles.end() ? nullptr : found;
}

}  // namespace seamline::web
