#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tools/script_syntax.h"

namespace seamline::tools {

// A declaration whose values can be worked out. Ranges are of tokens.
struct ScriptBinding {
  // `const NAME = VALUE`; `for (const NAME of LIST)` or `LIST.map(NAME => …)`; the one parameter of
  // a named function; `for (let NAME = 0; …)`.
  enum class Kind : std::uint8_t { value, item, parameter, counter };

  Kind kind = Kind::value;
  std::size_t at = 0;
  std::size_t scope_begin = 0;
  std::size_t scope_end = 0;
  std::size_t source_begin = 0;  // The value, the list, or the function's name.
  std::size_t source_end = 0;
  std::optional<std::string> member;  // Its key or index, if it is destructured.
};

std::optional<ScriptBinding> binding_at(const ScriptSyntax& code, std::size_t at);

}  // namespace seamline::tools
