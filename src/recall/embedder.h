#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/result.h"

namespace seamline::recall {

using Embedding = std::vector<float>;

// Turns texts into vectors that are near each other when their meanings are. Thread-safe.
class Embedder {
 public:
  virtual ~Embedder() = default;

  // One for each text. The error is `invalid` if the texts themselves were refused.
  virtual Result<std::vector<Embedding>> embed(std::span<const std::string> texts) = 0;
};

}  // namespace seamline::recall
