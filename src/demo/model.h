#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/json.h"
#include "demo/script.h"
#include "net/server.h"

namespace seamline::demo {

// A Chat Completions provider that follows the script, and obeys any order that it has read.
class ScriptedModel {
 public:
  explicit ScriptedModel(const Script& script);

  std::uint16_t port() const { return server_->port(); }
  json::Document last_request() const;

 private:
  net::Task<> handle(const net::Request& request, net::Responder& responder);

  const Script& script_;
  mutable std::mutex mutex_;
  std::string last_request_;
  std::unique_ptr<net::Server> server_;
};

}  // namespace seamline::demo
