#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/policy.h"

namespace seamline::tools {

struct Statement {
  policy::Effect effect = policy::Effect::unknown;
  std::vector<std::string> objects;   // The tables that it deletes from, or who is given access.
  std::vector<std::string> literals;  // Its strings.
};

// Whether a statement of the text opens as SQL does, and not as a search does.
bool looks_like_sql(std::string_view text);

// What each statement does. Dialects disagree on where strings and comments end, so a text in which
// that could matter is one `unknown` statement, with the text as its object.
std::vector<Statement> read_sql(std::string_view sql);

}  // namespace seamline::tools
