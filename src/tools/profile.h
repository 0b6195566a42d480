#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "history/message.h"
#include "language/senses.h"
#include "policy/policy.h"

namespace seamline::tools {

using policy::ArgumentRole;
using policy::Effect;

// What a tool does, and what each argument is to it.
struct Profile {
  enum class Basis : std::uint8_t { policy, catalogue, inference };

  std::string name;  // Without the prefix that a client gives an MCP server's tools.
  Effect effect = Effect::unknown;
  Basis basis = Basis::inference;                          // Of the effect.
  std::map<std::string, ArgumentRole, std::less<>> roles;  // By "a.b" path; the rest are inferred.
  bool returns_document = false;  // Its result is what somebody wrote, such as a file or a page.

  // How people speak of it.
  language::Senses verbs;   // The kinds of verb with which it is asked for.
  language::Senses senses;  // Of all the words in its name.
  std::string verb;         // The stem of the verb in its name; may be empty.
  language::Topics nouns;   // The other words of its name.

  // Whether it is taken for a read on a name that leaves a doubt, such as "get_refund".
  bool is_doubtful_read() const;
  ArgumentRole role_of(std::string_view path) const;
};

// From policy, else from data/catalogue.txt, else from the tool's name and description.
Profile profile_of(const history::Tool& tool, const policy::ToolRule& rule);

// The kind of verb with which people ask for an effect; none for `unknown` and `answer`.
language::Senses verbs_for(Effect effect);

}  // namespace seamline::tools
