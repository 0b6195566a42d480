#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace seamline::guard {

// The payload of a call's approval.
struct HeldCall {
  std::string tool;
  std::string arguments;
  std::vector<std::pair<std::string, std::string>> grantable;  // Arguments and their values.
};

std::string encode(const HeldCall& call);
HeldCall decode_held_call(std::string_view payload);

}  // namespace seamline::guard
