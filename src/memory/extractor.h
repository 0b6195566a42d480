#pragma once

#include <string>
#include <vector>

#include "base/ids.h"
#include "base/result.h"

namespace seamline::memory {

struct Fact {
  MemoryId id;  // Of a known fact, or of the known one that a new one replaces; may be empty.
  std::string text;
};

// One turn of a user's, with what helps to understand it. Secrets are masked.
struct Utterance {
  std::string said;
  std::string asked;  // The answer before it; may be empty.
  std::vector<Fact> known;
};

// Finds facts that are worth remembering. What it returns is only ever proposed.
class Extractor {
 public:
  virtual ~Extractor() = default;

  // The error is `invalid` if trying again is unlikely to help.
  virtual Result<std::vector<Fact>> extract(const Utterance& utterance) = 0;
};

}  // namespace seamline::memory
