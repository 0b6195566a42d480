#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/json_writer.h"
#include "policy/policy.h"

namespace seamline::net {
class Client;
}

namespace seamline::outbound {

// An OpenAI-compatible API. Thread-safe.
class Endpoint {
 public:
  // `purpose` is the configuration's table, such as "embeddings". Fails if the variable that should
  // hold the key is empty.
  static Result<Endpoint> open(std::string_view purpose, const policy::ModelEndpoint& settings);

  // Adds the model's name to `body`. The error is `invalid` if the endpoint refuses the request
  // itself. It never quotes the answer, which could hold a user's text.
  Result<json::Document> post(std::string_view path, json::Object body,
                              const std::stop_token& stop = {}) const;
  tl::unexpected<Error> failure(ErrorKind kind, std::string_view what) const;

 private:
  std::string purpose_;
  std::string model_;
  std::string key_;
  std::shared_ptr<net::Client> client_;
};

}  // namespace seamline::outbound
