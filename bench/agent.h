#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "conversation.h"
#include "net/client.h"

namespace seamline::bench {

struct Tally {
  std::size_t requests = 0;
  std::size_t history_bytes = 0;
  std::vector<std::chrono::nanoseconds> first_tokens;  // One for each streamed text.
};

// One user with one connection. Any answer but the scripted one throws.
class Agent {
 public:
  Agent(const std::string& base_url, net::Headers headers, std::size_t number);

  void start_conversation(std::uint64_t seed, bool has_id, bool is_coding);
  Conversation& conversation() { return conversation_; }

  net::Task<> talk_until(std::size_t history_bytes, bool streams, Tally& tally);
  // Returns at the first word of an answer that never ends, and keeps its stream open.
  net::Task<> hold_stream();

 private:
  net::Task<> send(std::string body);
  net::Task<> read_first_word();
  net::Task<std::string> read_rest();

  std::unique_ptr<net::Client> client_;
  net::Headers headers_;  // The last names the conversation.
  Conversation conversation_{0};
  std::shared_ptr<net::Call> call_;
  std::string received_;
};

}  // namespace seamline::bench
