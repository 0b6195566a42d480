#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/json.h"
#include "demo/script.h"
#include "guard/core.h"
#include "net/client.h"
#include "net/server.h"
#include "server/node.h"

// What the stories are played on. Whatever goes wrong here throws, and run() reports it.
namespace seamline::demo {

inline constexpr std::string_view kUser = "ann";

template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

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

// Seamline, before the model, in a folder that it removes at the end.
class Stage {
 public:
  explicit Stage(const Script& script);

  const ScriptedModel& model() const { return model_; }
  guard::Core& core() { return *core_; }

  Endpoint provider() const;
  Endpoint gateway(std::string_view conversation);
  Endpoint api_as(access::Role role);
  std::string sign_in_link(access::Role role);

 private:
  struct Folder {
    ~Folder();
    std::filesystem::path path;
  };

  std::string token(access::Role role);

  ScriptedModel model_;
  Folder folder_;
  std::unique_ptr<guard::Core> core_;
  std::unique_ptr<server::Node> node_;
  std::map<access::Role, std::string> tokens_;
};

}  // namespace seamline::demo
