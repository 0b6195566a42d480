#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace seamline::cli {

enum class Profile : std::uint8_t { assistant, support, coding };
constexpr auto names_of(Profile /*unused*/) {
  return std::to_array<std::string_view>({"assistant", "support", "coding"});
}

// A configuration for one kind of agent. `project` is the folder that a coding agent works in.
std::string profile_config(Profile profile, const std::filesystem::path& project);

}  // namespace seamline::cli
