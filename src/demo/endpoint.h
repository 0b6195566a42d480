#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "net/client.h"

namespace seamline::demo {

// Whatever goes wrong in the demo throws, and run() reports it.
template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

std::string url_of(std::uint16_t port, std::string_view path);

// A server, as one client reaches it.
class Endpoint {
 public:
  Endpoint(std::uint16_t port, std::string_view path, net::Headers headers = {});
  // Throws unless the status is 200.
  json::Document ask(std::string method, std::string target, std::string body = {}) const;

 private:
  std::shared_ptr<net::Client> client_;
  net::Headers headers_;
};

}  // namespace seamline::demo
