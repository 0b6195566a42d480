#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memory/tokens.h"

namespace seamline::memory {

// Keys as a sentence names them: "my credit limit is 500" gives `credit_limit` a value.
class NamedKeys {
 public:
  explicit NamedKeys(std::span<const std::string> keys);

  bool has_value_in(std::string_view text) const;

 private:
  std::vector<std::vector<Token>> keys_;
};

}  // namespace seamline::memory
