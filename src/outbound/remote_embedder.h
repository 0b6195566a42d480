#pragma once

#include "outbound/endpoint.h"
#include "recall/embedder.h"

namespace seamline::outbound {

// POST /embeddings.
class RemoteEmbedder final : public recall::Embedder {
 public:
  explicit RemoteEmbedder(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

  Result<std::vector<recall::Embedding>> embed(std::span<const std::string> texts) override;

 private:
  Endpoint endpoint_;
};

}  // namespace seamline::outbound
