#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace seamline {

// An enum opts in by declaring, in its own namespace, `constexpr auto names_of(TheEnum)`, which
// returns an array of names in the enumerators' order. The names are what gets stored and shown.
template <typename Enum>
concept NamedEnum = requires(Enum value) { names_of(value); };

template <NamedEnum Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum Enum>
constexpr std::optional<Enum> parse_enum(std::string_view name) {
  const auto names = names_of(Enum{});
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

// "a, b, c", for error messages.
template <NamedEnum Enum>
std::string list_names() {
  std::string list;
  for (const std::string_view name : names_of(Enum{})) {
    if (!list.empty()) list += ", ";
    list += name;
  }
  return list;
}

}  // namespace seamline
