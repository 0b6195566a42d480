#pragma once

#include <string_view>

namespace seamline::web {

// One of the panel's files, as panel/build.mjs built it into the program.
struct File {
  std::string_view path;
  std::string_view type;
  std::string_view etag;
  std::string_view bytes;
};

// Null if there is none at that path.
const File* find_file(std::string_view path);

}  // namespace seamline::web
