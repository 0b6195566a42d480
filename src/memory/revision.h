#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The several facts of one text, so that a change drops none that it doesn't concern.
namespace seamline::memory {

// "I am vegan and my son is allergic to nuts" has two. In doubt, a text stays whole.
std::vector<std::string> separate_facts(std::string_view text);

// It has no second fact, and no list.
bool is_single_fact(std::string_view text);

// `stored`, with `replacement` for the fact or list item that `about` concerns. An empty
// `replacement` removes that, and may leave nothing. None if it has several, and none is concerned.
std::optional<std::string> revised(std::string_view stored, std::string_view about,
                                   std::string_view replacement);

}  // namespace seamline::memory
