#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/principal.h"
#include "base/result.h"
#include "clients/profile.h"
#include "history/plan.h"
#include "wire/neutral.h"

namespace seamline::guard {

// A request to a model, and who makes it.
struct Request : wire::Request {
  access::Principal principal;
  UserName user;
  std::string conversation;                  // The client's name for it; may be empty.
  const clients::Profile* client = nullptr;  // Null if it isn't known.
  bool is_from_sub_agent = false;
};

// A call that was held, or would have been in `observe` mode.
struct Hold {
  std::string tool;  // Empty unless the request offered it or policy lists it.
  std::string_view rule;
  bool is_observed = false;
};

struct Outcome : wire::Delivery {
  std::vector<ApprovalId> approvals;  // One for each held call.
  std::vector<Hold> holds;
  // Set where a call was held and the client could not read a notice. Send it in place of the
  // answer.
  std::optional<Error> refusal;
};

}  // namespace seamline::guard
