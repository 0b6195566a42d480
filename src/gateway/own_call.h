#pragma once

#include <string>
#include <utility>

#include "net/client.h"

namespace seamline::gateway {

// Plays an answer of our own as if a provider had sent it, so that it is judged and recorded like
// any other.
class OwnCall final : public net::Call {
 public:
  OwnCall(std::string body, bool is_stream) : body_(std::move(body)), is_stream_(is_stream) {}

  net::Task<Result<net::Response>> send(net::Request /*request*/) override {
    net::Response head;
    head.headers.emplace_back("Content-Type",
                              is_stream_ ? "text/event-stream" : "application/json");
    co_return head;
  }
  net::Task<Result<std::string_view>> read_some() override { co_return take(); }
  net::Task<Result<std::string>> read_all(std::size_t /*max_bytes*/) override {
    co_return std::string(take());
  }
  void cancel() override {}

 private:
  std::string_view take() { return std::exchange(is_read_, true) ? std::string_view() : body_; }

  std::string body_;
  bool is_stream_;
  bool is_read_ = false;
};

}  // namespace seamline::gateway
