#pragma once

#include <string_view>
#include <vector>

#include "base/text.h"

namespace seamline::language {

struct Secret {
  text::Span span;
  std::string_view kind;
};

// The payment cards and identity numbers in a folded text. They may overlap.
std::vector<Secret> find_secret_numbers(std::string_view folded);

}  // namespace seamline::language
