#pragma once

#include "memory/embedder.h"
#include "outbound/endpoint.h"

namespace seamline::outbound {

// POST /embeddings.
class RemoteEmbedder final : public memory::Embedder {
 public:
  explicit RemoteEmbedder(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

  Result<std::vector<memory::Embedding>> embed(std::span<const std::string> texts) override;

 private:
  Endpoint endpoint_;
};

}  // namespace seamline::outbound
