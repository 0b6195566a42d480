#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace seamline {

// Named lists of phrases, merged from one data file per language. In a file, "[name]" starts a
// list, phrases are separated by commas or line ends, and "#" starts a comment line.
class WordLists {
 public:
  WordLists(std::initializer_list<std::string_view> files);

  // The list's phrases, folded. Throws if no file has the list.
  const std::vector<std::string>& operator[](std::string_view list) const;
  bool has(std::string_view list, std::string_view folded_phrase) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> lists_;
};

}  // namespace seamline
