#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "history/turn.h"

// The texts of notices/, one file for each language.
namespace seamline::guard {

enum class Language : std::uint8_t { english, chinese };
inline constexpr std::array kLanguages{Language::english, Language::chinese};

// That of the latest words that the user typed. English stands in for any that we lack.
Language language_of(std::span<const history::Turn* const> turns);

// By "group.name".
using Wordings = std::map<std::string, std::string, std::less<>>;
const Wordings& wordings_in(Language language);

// Throws if the file lacks the key.
template <typename... Arguments>
std::string say(Language language, const std::string& key, const Arguments&... arguments) {
  return fmt::format(fmt::runtime(wordings_in(language).at(key)), arguments...);
}

}  // namespace seamline::guard
