#pragma once

#include <stop_token>

#include "memory/extractor.h"
#include "outbound/endpoint.h"

namespace seamline::outbound {

// POST /chat/completions.
class RemoteExtractor final : public memory::Extractor {
 public:
  RemoteExtractor(Endpoint endpoint, std::stop_token stop)
      : endpoint_(std::move(endpoint)), stop_(std::move(stop)) {}

  Result<std::vector<memory::Fact>> extract(const memory::Utterance& utterance) override;

 private:
  Endpoint endpoint_;
  std::stop_token stop_;
};

}  // namespace seamline::outbound
