#include "base/word_lists.h"

#include <algorithm>
#include <stdexcept>

#include "base/text.h"

namespace seamline {

WordLists::WordLists(std::initializer_list<std::string_view> files) {
  for (const std::string_view file : files) {
    std::string list;
    for (std::string_view line : text::split(file, '\n')) {
      line = text::trim(line);
      if (line.starts_with('#')) continue;
      if (line.starts_with('[') && line.ends_with(']')) {
        list = line.substr(1, line.size() - 2);
        continue;
      }
      for (const std::string_view phrase : text::split(line, ',')) {
        if (!text::trim(phrase).empty()) lists_[list].push_back(text::fold(text::trim(phrase)));
      }
    }
  }
  for (auto& [name, phrases] : lists_) std::ranges::sort(phrases);
}

const std::vector<std::string>& WordLists::operator[](std::string_view list) const {
  const auto found = lists_.find(list);
  if (found == lists_.end()) throw std::logic_error("no word list is named " + std::string(list));
  return found->second;
}

bool WordLists::has(std::string_view list, std::string_view folded_phrase) const {
  return std::ranges::binary_search((*this)[list], folded_phrase, std::less<>());
}

}  // namespace seamline
