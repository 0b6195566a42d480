#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "base/json.h"
#include "history/plan.h"
#include "wire/neutral.h"

namespace seamline::wire {

// Whether a member is, or holds, something shaped like a tool call.
bool carries_call(json::Value member);

// The members of an answer that the gate doesn't judge: logprobs, audio, vendors' additions. They
// pass, unless they could give the client what the gate kept from it.
class Extras {
 public:
  // Members with the same key are read as one text, since a stream sends that in pieces.
  void note(json::Value member);
  // Call it for each choice, after every note(). `text_changed`: the gate took something out.
  void apply(const Proposal& proposal, const Release& release, bool text_changed);
  bool passes(json::Value member) const;

 private:
  std::map<std::string, std::string, std::less<>> texts_;
  std::set<std::string, std::less<>> barred_;
};

}  // namespace seamline::wire
