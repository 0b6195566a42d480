#pragma once

#include <re2/re2.h>

#include <memory>
#include <string>
#include <vector>

#include "clients/parts.h"
#include "clients/profile.h"

// profiles.yaml, read once. That file describes each key.
namespace seamline::clients {

using Pattern = std::unique_ptr<const RE2>;

struct Recognition {
  Profile profile;
  std::string header;
  Pattern header_value;  // This and the next may be null.
  Pattern prompt;
};

struct PartRule {
  PartKind kind = PartKind::pasted;
  Pattern opens;
  std::string closes;
  bool across_parts = false;
  bool in_prompts = false;
  std::string start;  // What every match of `opens` begins with, which is quicker to look for.
};

struct TextTools {
  std::vector<std::string> names;
  std::vector<std::string> questions;
  std::vector<std::string> whole;
  std::vector<std::string> acting;
};

struct Data {
  std::vector<Recognition> clients;
  std::vector<PartRule> parts;  // In the order of their kinds.
  std::vector<Pattern> chores;
  std::vector<Pattern> toolless_chores;
  std::vector<Pattern> prefaces;
  std::vector<Pattern> resumes;
  TextTools text_tools;
};

const Data& data();

// The first match in `within`, whose start is the pattern's `^`.
std::optional<text::Span> search(const RE2& pattern, std::string_view text, text::Span within);

}  // namespace seamline::clients
