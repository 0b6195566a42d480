#pragma once

#include <string_view>

#include "transfer/import_file.h"

namespace seamline::transfer {

// Whether a text that has no name has a heading or a list, and no JSON before or under its title.
bool looks_like_markdown(std::string_view text);

// A memory for each list item, paragraph and table row, led by what it stands under.
Result<ImportFile> read_markdown(std::string_view text);

}  // namespace seamline::transfer
