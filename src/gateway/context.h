#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string_view>

#include "base/lru_cache.h"
#include "guard/core.h"
#include "guard/request.h"
#include "wire/prefix.h"

namespace seamline::net {
class Client;
class Workers;
}  // namespace seamline::net

namespace seamline::gateway {

// What became of one request that carried a conversation.
struct Report {
  std::string_view api;          // "chat", "responses" or "messages"
  UserName user;                 // Empty if the request was refused before that was known.
  std::size_t new_bytes = 0;     // What it adds to the store.
  std::size_t reused_bytes = 0;  // What repeated the request before, and wasn't parsed again.
  int provider_status = 0;       // 0 if the provider gave none.
  std::optional<ErrorKind> failure;
  std::size_t calls_released = 0;
  std::size_t calls_held = 0;
  std::vector<guard::Hold> holds;
  std::chrono::nanoseconds checking{};  // Spent on workers, waiting for one included.

  void count(const std::vector<wire::Proposal>& proposals, const guard::Outcome& outcome) {
    holds = outcome.holds;
    for (std::size_t index = 0; index < proposals.size(); ++index) {
      const std::size_t released = outcome.choices.at(index).calls.size();
      calls_released += released;
      calls_held += proposals[index].calls.size() - released;
    }
  }
};

using Prefixes = LruCache<std::string, wire::Prefix>;

struct Context {
  guard::Core& core;
  net::Client& provider;  // For Chat Completions, and for an API with no provider of its own.
  net::Workers& workers;
  wire::Limits limits;
  std::size_t max_answer_bytes = std::size_t{256} * 1024 * 1024;
  // How long a stream may stay silent while the provider sends what must wait.
  std::chrono::milliseconds keep_alive_after = std::chrono::seconds(10);
  net::Client* responses_provider = nullptr;
  net::Client* messages_provider = nullptr;
  // Asked on a worker before a conversation is checked. An error refuses the request.
  std::function<Result<>(const access::Principal&, const UserName&)> admit;
  // Told once of each conversation's request, on the connection's thread.
  std::function<void(const Report&)> report;
  std::unique_ptr<Prefixes> prefixes = std::make_unique<Prefixes>(std::size_t{128} * 1024 * 1024);
};

}  // namespace seamline::gateway
