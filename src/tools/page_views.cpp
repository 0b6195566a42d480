#include "tools/page_views.h"

#include <algorithm>

#include "tools/words.h"

namespace seamline::tools {
namespace {

// Returns false for an option that could send, save or redirect anything.
bool add_pages(Words arguments, std::vector<std::string>& pages) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string& word = arguments[index];
    if (word.starts_with("https://") || word.starts_with("http://")) {
      pages.push_back(word);
    } else if (is_one_of(word, {"-m", "--max-time", "--connect-timeout", "--retry"})) {
      ++index;
    } else if (!is_one_of(word, {"--silent", "--show-error", "--location", "--fail", "--head",
                                 "--compressed"}) &&
               !(word.starts_with('-') &&
                 word.find_first_not_of("sSLfIi", 1) == std::string::npos)) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::vector<std::string> pages_viewed_by(std::string_view script) {
  std::vector<std::string> pages;
  const auto only_views = [&](const ShellCommand& command) {
    const Words words = command.words;
    const auto is_discarded = [](const std::string& path) { return path == "/dev/null"; };
    if (words.empty() || !std::ranges::all_of(command.outputs, is_discarded) ||
        std::ranges::any_of(words, [](const std::string& word) { return is_unknown(word); })) {
      return false;
    }
    return words[0] == "curl" ? add_pages(words.subspan(1), pages) : is_listed("viewer", words[0]);
  };
  const auto commands = text::contains(script, "curl") ? parse_shell(script) : std::nullopt;
  if (!commands || !std::ranges::all_of(*commands, only_views)) pages.clear();
  return pages;
}

}  // namespace seamline::tools
