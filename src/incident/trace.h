#pragma once

#include <optional>
#include <string>
#include <vector>

#include "access/principal.h"
#include "incident/item.h"
#include "incident/services.h"

namespace seamline::incident {

struct Inquiry {
  std::string source;  // As Source::parse reads it.
  // These four narrow down where the source is looked for, not where it is followed to.
  std::optional<UserName> user;
  ConversationId conversation;
  std::optional<Time> since;
  std::optional<Time> until;
  bool is_wide = false;  // What only had the source in view counts as derived from it.
};

struct Trace {
  std::vector<Item> sources;  // What it came from, nearest first.
  std::vector<Item> touched;  // It, its untrusted sources and all that they reached, oldest first.
};
json::Object to_json(const Trace& trace);

// Holds one user's whole record in memory at a time. What the principal may not read is not_found.
Result<Trace> trace(const Services& services, const access::Principal& principal,
                    const Inquiry& inquiry);

}  // namespace seamline::incident
