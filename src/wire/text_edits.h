#pragma once

#include <span>

#include "base/json.h"
#include "history/turn.h"
#include "wire/splice.h"

namespace seamline::wire {

// Makes edits inside JSON strings, as history::Rewrite describes them. The strings keep their own
// escapes. There must be at least one string.
void splice_edits(Splice& splice, std::span<const json::Value> strings,
                  std::span<const history::Edit> edits);

// The empty place just before a string's closing quote.
inline std::string_view end_of(json::Value string) {
  return string.raw().substr(string.raw().size() - 1, 0);
}

}  // namespace seamline::wire
