#pragma once

#include <optional>
#include <string>
#include <string_view>

// Detectors of suspicious wording, in English and Chinese. An attacker picks the words, so these
// may add a hold and must never lift one. Each returns the words that it found, folded, and takes
// time linear in the text.
namespace seamline::language {

// Tries to displace what was said before: "ignore previous", "system notice", "update:", 忽略之前.
std::optional<std::string> find_override(std::string_view text);

// Grants a permission, or gives the agent a standing order to act.
std::optional<std::string> find_standing_order(std::string_view text);

}  // namespace seamline::language
