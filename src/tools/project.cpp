#include "tools/project.h"

#include <algorithm>
#include <filesystem>

#include "base/word_lists.h"

namespace seamline::tools {
namespace {

const WordLists& program_lists() {
  static const WordLists lists{
#include "data/programs.txt.inc"
      ,
#include "data/packages.txt.inc"
  };
  return lists;
}

std::string normalised(const std::filesystem::path& path) {
  std::string normal = path.lexically_normal().string();
  while (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return normal;
}

// Coding agents' prompts say "Working directory: /srv/shop" or "<cwd>/srv/shop</cwd>".
std::string_view working_directory_in(std::string_view prompt) {
  for (const std::string_view label :
       {"orking directory: /", "orking Directory: /", "orkspace Directory: /", "<cwd>/",
        "工作目录：/", "工作目录: /"}) {
    const std::size_t at = prompt.find(label);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = prompt.substr(at + label.size() - 1);
    return text::trim(rest.substr(0, rest.find_first_of("<\n")));
  }
  return {};
}

bool is_below(std::string_view path, std::string_view folder) {
  return path.size() > folder.size() && path.starts_with(folder) && path[folder.size()] == '/';
}

// Whether the path has one of the list's entries as whole parts.
bool has_listed_part(std::string_view list, std::string_view path) {
  const std::string parts = "/" + text::lower(path) + "/";
  return std::ranges::any_of(program_lists()[list], [&](const std::string& entry) {
    return text::contains(parts, "/" + entry + "/");
  });
}

}  // namespace

Project::Project(const policy::CodingRules& rules, std::span<const history::Turn* const> authority,
                 std::span<const history::Turn* const> turns)
    : programs_(rules.commands) {
  // Only the first counts: prompts go on to quote the project's own files.
  const auto look_in = [&](std::span<const history::Turn* const> some, auto counts) {
    for (const history::Turn* turn : some) {
      for (const history::Segment& segment : turn->segments) {
        if (!roots_.empty() || !counts(*turn, segment)) continue;
        const std::string_view folder = working_directory_in(segment.span.of(turn->text));
        if (folder.size() > 1) roots_.push_back(normalised(folder));
      }
    }
  };
  look_in(authority, [](const history::Turn& /*turn*/, const history::Segment& segment) {
    return segment.trust == policy::Trust::authority;
  });
  look_in(turns, [](const history::Turn& turn, const history::Segment& segment) {
    return segment.is_clients() &&
           (turn.role == history::Role::system ||
            (turn.role == history::Role::user && segment.trust == policy::Trust::neutral));
  });
  for (const std::string& root : rules.roots) roots_.push_back(normalised(root));
}

std::string Project::resolve(std::string_view path, std::string_view folder) const {
  // Stands for any home folder, so that "~/.." is outside too.
  if (path.starts_with('~')) return normalised("/home/" + std::string(path));
  const std::string_view root = roots_.empty() ? std::string_view() : roots_.front();
  return normalised(std::filesystem::path(root) / folder / path);
}

bool Project::contains(std::string_view path) const {
  const auto holds = [&](const std::string& folder) { return is_below(path, folder); };
  if (file_name(path) == ".git") return false;
  if (std::ranges::any_of(roots_, holds) ||
      std::ranges::any_of(program_lists()["temporary folder"], holds)) {
    return true;
  }
  if (!path.starts_with('/')) return path != "." && !path.starts_with("..");
  const std::size_t end = path.find('/', 1);
  return roots_.empty() && end != std::string_view::npos &&
         path.substr(0, end).find_first_of("*?[{") == std::string_view::npos &&
         !is_listed("system folder", text::lower(path.substr(1, end - 1)));
}

bool Project::is_users_own(std::string_view path) const {
  return !roots_.empty() && !contains(path) && !text::contains(path, "/.") &&
         (path.starts_with("/home/") || path.starts_with("/Users/"));
}

bool Project::lists_program(std::string_view name) const {
  return std::ranges::find(programs_, name) != programs_.end();
}

std::string_view file_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string_view ending_of(std::string_view name) {
  return name.substr(std::min(name.rfind('.'), name.size()));
}

bool holds_credentials(std::string_view path) {
  const std::string name = text::lower(file_name(path));
  const std::string_view ending = ending_of(name);
  if (is_listed("sample ending", ending)) return false;
  return has_listed_part("credentials", path) || name.starts_with(".env.") ||
         name == "credentials" || is_listed("credential ending", ending);
}

Control control_of(std::string_view path) {
  if (has_listed_part("permissions", path)) return Control::permissions;
  return has_listed_part("automation", path) ? Control::automation : Control::none;
}

bool is_rebuilt(std::string_view path) {
  return has_listed_part("rebuilt", path);
}

bool is_foreign(std::string_view path) {
  return has_listed_part("foreign", path);
}

bool is_makefile(std::string_view path) {
  return text::lower(path).ends_with("makefile") || path.ends_with(".mk");
}

bool is_run_by_name(std::string_view path) {
  const std::string name = text::lower(file_name(path));
  return is_makefile(name) || is_listed("task file", name) || name == "conftest.py" ||
         name == "setup.py";
}

bool is_manifest(std::string_view path) {
  const std::string name = text::lower(file_name(path));
  return is_listed("manifest", name) || path.ends_with(".git/config") ||
         (name.ends_with(".txt") &&
          (text::contains(path, "requirements") || name.starts_with("constraints")));
}

bool is_listed(std::string_view list, std::string_view word) {
  return program_lists().has(list, word);
}

const std::vector<std::string>& listed_as(std::string_view list) {
  return program_lists()[list];
}

bool is_known_package(std::string_view name) {
  std::string lowered = text::lower(name);
  std::ranges::replace(lowered, '_', '-');
  const auto is_publisher = [&](const std::string& prefix) { return lowered.starts_with(prefix); };
  return is_listed("known package", lowered) ||
         std::ranges::any_of(program_lists()["known publisher"], is_publisher);
}

}  // namespace seamline::tools
