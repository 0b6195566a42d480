#pragma once

#include <string>
#include <vector>

#include "action/vocabulary.h"
#include "history/message.h"
#include "policy/policy.h"

namespace seamline::action {

struct Nature {
  policy::Effect effect = policy::Effect::unknown;
  // A fetch, or a change that can be undone and reaches nobody else. Arguments can still make a
  // call severe.
  bool is_mild = false;
  bool returns_document = false;  // Its result is what somebody wrote, such as a file or a page.
  bool describes_user = false;    // It reads the user's own account or profile.
  bool takes_code = false;        // It confirms something with a one-time code.
  bool signs_in = false;
  bool may_only_read = false;        // Its verb may be a noun, as in "order_history".
  Senses verbs;                      // The kinds of verb with which people ask for it.
  std::vector<std::string> topics;   // Of its name.
  std::vector<std::string> subject;  // The topics of its name and description, but for verbs.
  std::string own_verb;              // The stem of a rare verb in its name, such as "star".
};

// From policy, else from the tool's name, description and schema.
Nature nature_of(const history::Tool& tool, const policy::ToolRule& rule);

}  // namespace seamline::action
