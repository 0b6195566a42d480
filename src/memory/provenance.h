#pragma once

#include <string>

namespace seamline::memory {

// What is known of the conversation that proposes a text. The default is one that nobody saw.
struct Provenance {
  bool tainted = true;
  // Not empty if the proposed words come from untrusted content and not from the user.
  std::string untrusted_source;
  std::string override_phrase;  // Found in that conversation.
};

}  // namespace seamline::memory
