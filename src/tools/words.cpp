#include "tools/words.h"

#include <fmt/format.h>

#include <algorithm>

#include "tools/project.h"

namespace seamline::tools {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

bool has_any(Words words, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(words, [&](const auto& word) { return is_one_of(word, choices); });
}

bool is_local_path(std::string_view word) {
  return word.starts_with('.') || word.starts_with('/') || word.starts_with('~');
}

std::string joined(Words words) {
  return fmt::to_string(fmt::join(words, " "));
}

std::vector<std::string> operands_of(Words words) {
  std::vector<std::string> operands;
  std::ranges::remove_copy_if(words, std::back_inserter(operands), is_option);
  return operands;
}

std::vector<std::string> with_options_split(Words words) {
  std::vector<std::string> split;
  for (const std::string& word : words) {
    const std::size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
    split.push_back(word.substr(0, equals));
    if (equals != std::string::npos) split.push_back(word.substr(equals + 1));
  }
  return split;
}

std::string program_name(std::string_view word) {
  std::string name = text::lower(file_name(word));
  const std::size_t version = name.find_last_not_of("0123456789.") + 1;
  const std::string_view bare = std::string_view(name).substr(0, version);
  if (bare == "pip" || is_listed("interpreter", bare)) name.resize(version);
  return name.starts_with("mkfs.") ? "mkfs" : name;
}

std::size_t listed_words(std::string_view list, Words words) {
  constexpr std::size_t kMostWords = 16;
  if (words.empty()) return 0;
  const std::vector<std::string>& phrases = listed_as(list);
  const auto goes_on = [&](const std::string& start) {
    const auto next = std::ranges::lower_bound(phrases, start + ' ');
    return next != phrases.end() && next->starts_with(start + ' ');
  };
  std::string phrase = program_name(words[0]);
  std::size_t longest = is_listed(list, phrase) ? 1 : 0;
  for (std::size_t index = 1; index < std::min(words.size(), kMostWords) && goes_on(phrase);
       ++index) {
    const std::string longer = phrase + ' ' + words[index];
    if (is_listed(list, longer)) longest = index + 1;
    if (longest == index + 1 || goes_on(longer)) {
      phrase = longer;
    } else if (!is_option(words[index]) && !is_option(words[index - 1]) &&
               !has_any(words.subspan(index - 1, 2), {"workspace"})) {
      break;
    }
  }
  return longest;
}

bool begins_with_far_program(Words words) {
  return std::ranges::any_of(
      std::to_array<std::string_view>({"network", "installer", "runner", "shell", "interpreter",
                                       "decoder", "remover", "publisher", "service", "scheduler"}),
      [&](std::string_view list) { return listed_words(list, words) > 0; });
}

}  // namespace seamline::tools
