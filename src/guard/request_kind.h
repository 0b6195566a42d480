#pragma once

#include "clients/text_calls.h"
#include "guard/request.h"
#include "policy/policy.h"

// What a request shows of itself, before its history is looked up.
namespace seamline::guard {

// Fails if policy refuses a tool that the provider would run.
Result<> check_hosted_tools(const policy::Policy& policy, const std::vector<history::Tool>& tools);
clients::CallSyntax call_syntax_of(const Request& request);
// Whether the client asks for itself, as for a title.
bool asks_for_chore(const Request& request, clients::CallSyntax syntax);

}  // namespace seamline::guard
