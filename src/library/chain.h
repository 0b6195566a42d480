#pragma once

#include <seamline/conversation.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "library/seal.h"

// Verifies a history by its seals alone.
namespace seamline::library {

// What verifying showed of one message.
struct Proof {
  bool holds = false;   // It is as it was sealed, and in its place.
  bool tainted = true;  // As its seal says.
};

struct Chain {
  std::vector<Proof> proofs;      // One for each message.
  std::vector<Finding> findings;  // In the order of their messages.
  std::int64_t next_index = 0;
  std::string last_link;
  bool tainted = false;

  Position next_place(bool brings_untrusted) const {
    return {next_index, tainted || brings_untrusted, last_link};
  }
  void extend(const Message& sealed, const Position& place);
};

Chain verify_chain(const Sealer& sealer, const Scope& scope, std::span<const Message> messages);

}  // namespace seamline::library
