#pragma once

#include "base/word_lists.h"

namespace seamline::language {

// The lists in words/, all languages together.
const WordLists& word_data();

}  // namespace seamline::language
