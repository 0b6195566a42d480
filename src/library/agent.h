#pragma once

#include <seamline/conversation.h>

#include <memory>
#include <string>
#include <vector>

#include "history/message.h"
#include "language/secrets.h"
#include "library/seal.h"
#include "policy/policy.h"

namespace seamline::inline v1::detail {

// What a Policy holds.
struct Rules {
  policy::Policy policy;
  language::SecretScanner secrets;
};

// What a Guard holds.
struct Agent {
  std::shared_ptr<const Rules> rules;
  library::Sealer sealer;
  std::vector<Tool> tools;
  std::vector<std::string> definitions;   // One for each tool.
  std::vector<history::Tool> tool_views;  // Into the two lists above.
};

}  // namespace seamline::inline v1::detail
