#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "history/turn.h"
#include "policy/policy.h"

namespace seamline::action {

// The files that a coding agent works on. Paths are judged as written, so a link that leads out of
// the project isn't seen.
class Project {
 public:
  // `authority` may name the working directory.
  Project(const policy::CodingRules& rules, std::span<const history::Turn* const> authority);

  // Whether the path is inside, and holds neither credentials nor, to change it, the controls of
  // the agent or its tools. `from` is a folder inside.
  bool allows(std::string_view path, bool changes, std::string_view from = {}) const;
  // The path from the project's root, "." for a root itself, and nothing if it leads outside.
  std::optional<std::string> locate(std::string_view path, std::string_view from = {}) const;
  bool lists_program(std::string_view name) const;

 private:
  std::vector<std::string> roots_;
  std::span<const std::string> programs_;
};

// Whether words/coding.txt has the word in that list.
bool is_coding_word(std::string_view list, std::string_view word);

}  // namespace seamline::action
