#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seamline::tools {

// A token of JavaScript. A template is `template_start`, then its strings with a `${` … `}` between
// each two, then `template_end`.
struct ScriptToken {
  enum class Kind : std::uint8_t {
    name,
    number,
    string,
    pattern,
    sign,
    template_start,
    template_end
  };

  Kind kind = Kind::sign;
  std::string_view raw;  // A string's is without its quotes.
  std::string text;      // A string's, with its escapes read.

  bool is(std::string_view spelling) const {
    return (kind == Kind::sign || kind == Kind::name) && raw == spelling;
  }
};

// Nothing if only a full parser could tell where the strings are.
std::optional<std::vector<ScriptToken>> tokens_of_script(std::string_view script);

}  // namespace seamline::tools
