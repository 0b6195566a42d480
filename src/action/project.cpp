#include "action/project.h"

#include <algorithm>
#include <filesystem>

#include "base/word_lists.h"

namespace seamline::action {
namespace {

namespace fs = std::filesystem;

const WordLists& coding_words() {
  static const WordLists lists{
#include "words/coding.txt.inc"
  };
  return lists;
}

std::string normalised(const fs::path& path) {
  std::string normal = path.lexically_normal().string();
  while (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return normal;
}

// Coding agents' prompts say "Working directory: /srv/shop" or "<cwd>/srv/shop</cwd>".
std::string_view working_directory_in(std::string_view prompt) {
  for (const std::string_view label :
       {"orking directory: /", "<cwd>/", "工作目录：/", "工作目录: /"}) {
    const std::size_t at = prompt.find(label);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = prompt.substr(at + label.size() - 1);
    return text::trim(rest.substr(0, rest.find_first_of("<\n")));
  }
  return {};
}

bool holds_credentials(std::string_view part) {
  if (is_coding_word("samples", part)) return false;
  // A pattern could match any hidden file.
  const bool hides_name =
      part.starts_with('.') && part.find_first_of("*?[") != std::string_view::npos;
  return hides_name || is_coding_word("credentials", part) || part.starts_with(".env.") ||
         std::ranges::any_of(coding_words()["credential endings"],
                             [&](const std::string& ending) { return part.ends_with(ending); });
}

}  // namespace

bool is_coding_word(std::string_view list, std::string_view word) {
  return coding_words().has(list, word);
}

Project::Project(const policy::CodingRules& rules, std::span<const history::Turn* const> authority)
    : programs_(rules.commands) {
  for (const std::string& root : rules.roots) roots_.push_back(normalised(root));
  // Only the first counts: prompts go on to quote the project's own files.
  for (const history::Turn* turn : authority) {
    for (const history::Segment& segment : turn->segments) {
      if (segment.trust != policy::Trust::authority) continue;
      const std::string named = normalised(working_directory_in(segment.span.of(turn->text)));
      if (named.size() <= 1) continue;
      roots_.push_back(named);
      return;
    }
  }
}

std::optional<std::string> Project::locate(std::string_view path, std::string_view from) const {
  const bool has_drive =
      path.size() > 2 && path[1] == ':' && text::contains("/\\", path.substr(2, 1));
  if (path.starts_with('~') || path.starts_with("$HOME") || has_drive || path.starts_with("\\\\") ||
      text::contains(path, "://") || text::contains(path, "..\\")) {
    return std::nullopt;
  }
  const std::string normal = normalised(fs::path(from) / path);
  if (!normal.starts_with('/')) {
    if (normal == ".." || normal.starts_with("../")) return std::nullopt;
    return normal.empty() ? "." : normal;
  }
  for (const std::string& root : roots_) {
    if (normal == root) return ".";
    if (normal.starts_with(root + "/")) return normal.substr(root.size() + 1);
  }
  return std::nullopt;
}

bool Project::allows(std::string_view path, bool changes, std::string_view from) const {
  if (path == "/dev/null" || path == "/dev/stdout" || path == "/dev/stderr") return true;
  const auto inside = locate(path, from);
  if (!inside) return false;
  const std::string lowered = text::lower(*inside);
  // A remote's URL there may hold a token.
  if (lowered.ends_with(".git/config")) return false;
  return std::ranges::none_of(text::split(lowered, '/'), [&](std::string_view part) {
    return holds_credentials(part) || (changes && is_coding_word("controls", part));
  });
}

bool Project::lists_program(std::string_view name) const {
  return std::ranges::count(programs_, name) > 0;
}

}  // namespace seamline::action
