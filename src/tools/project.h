#pragma once

#include <cstdint>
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
  // `authority` may name the working directory, or else a client's own account of its setting
  // among `turns`. `rules` must outlive it.
  Project(const policy::CodingRules& rules, std::span<const history::Turn* const> authority,
          std::span<const history::Turn* const> turns = {});

  // Whether `path` lies below a root or a temporary folder. If no root is known, whether it lies
  // outside the system's and users' folders.
  bool contains(std::string_view path) const;
  // Whether `path` is a document of the user's, outside a project whose root is known.
  bool is_users_own(std::string_view path) const;
  bool lists_program(std::string_view name) const;
  // `path` from `folder`, without dots. It stays relative only if no root is known.
  std::string resolve(std::string_view path, std::string_view folder = {}) const;

 private:
  std::vector<std::string> roots_;
  std::span<const std::string> programs_;
};

std::string_view file_name(std::string_view path);
// ".py" for "a.py".
std::string_view ending_of(std::string_view name);
bool holds_credentials(std::string_view path);
// `automation` runs by itself as part of the project's work, as CI does. `permissions` runs on the
// user's machine unasked, or says what an agent may do.
enum class Control : std::uint8_t { none, automation, permissions };
Control control_of(std::string_view path);
// Whether the path lies in a cache or in a build's output.
bool is_rebuilt(std::string_view path);
// Whether the path lies among other people's code, or in a temporary folder.
bool is_foreign(std::string_view path);
// Whether a common command, such as "make", runs the file without naming it.
bool is_run_by_name(std::string_view path);
bool is_makefile(std::string_view path);
// Whether the file lists a project's packages or remotes.
bool is_manifest(std::string_view path);

// Whether that list of data/programs.txt has the word.
bool is_listed(std::string_view list, std::string_view word);
const std::vector<std::string>& listed_as(std::string_view list);
// Whether data/packages.txt has it.
bool is_known_package(std::string_view name);

}  // namespace seamline::tools
