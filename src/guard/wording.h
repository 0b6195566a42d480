#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "guard/notices.h"

namespace seamline::guard {

// One message in each language, as a format string.
struct Wording {
  std::string_view english;
  std::string_view chinese;

  std::string_view in(Language language) const {
    return language == Language::chinese ? chinese : english;
  }
};

template <typename... Arguments>
std::string say(Wording wording, Language language, const Arguments&... arguments) {
  return fmt::format(fmt::runtime(wording.in(language)), arguments...);
}

}  // namespace seamline::guard
