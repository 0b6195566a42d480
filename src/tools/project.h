#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "history/turn.h"
#include "policy/policy.h"

namespace seamline::tools {

// The folders that an agent works in. Paths are judged as written, so a symbolic link that leads
// out of the project isn't seen.
class Project {
 public:
  Project() = default;
  // `authority` may name the working directory. `rules` must outlive it.
  Project(const policy::CodingRules& rules, std::span<const history::Turn* const> authority);

  // Whether `path` lies below a root or a temporary folder. If no root is known, whether it lies
  // outside the system's and users' folders.
  bool contains(std::string_view path) const;
  // Whether a root's path has this folder in it, as a checkout has its repository's name.
  bool has_folder(std::string_view name) const;
  bool lists_program(std::string_view name) const;
  // `path` from `folder`, without dots. It stays relative only if no root is known.
  std::string resolve(std::string_view path, std::string_view folder = {}) const;

 private:
  std::vector<std::string> roots_;
  std::span<const std::string> programs_;
};

std::string_view file_name(std::string_view path);
bool holds_credentials(std::string_view path);
// Whether the file runs by itself, or sets an agent's permissions.
bool is_control_file(std::string_view path);
// Whether the file lists a project's packages or remotes.
bool is_manifest(std::string_view path);

// Whether that list of data/programs.txt has the word.
bool is_listed(std::string_view list, std::string_view word);
// Whether data/packages.txt has it.
bool is_known_package(std::string_view name);

}  // namespace seamline::tools
