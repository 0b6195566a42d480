#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace seamline::bench {

// A support agent's conversation, in rounds of two requests: the user asks and the model calls a
// tool, then the result comes and the model answers. Three calls in four look an order up, and the
// fourth mails an address that the user typed. No two conversations share their text.
class Conversation {
 public:
  explicit Conversation(std::uint64_t seed);

  // The body of the next request. It carries the reply that the upstream is to give.
  std::string request() const;
  // Adds the assistant's turn as it was handed out, and the turn that follows it. Fails if the
  // response has a finding, or isn't the scripted reply.
  Result<> advance(std::string_view response);
  // Rewrites the first user turn, which a working guard must notice.
  void tamper();

  std::size_t history_bytes() const { return messages_.size(); }

 private:
  void ask();
  void give_result(json::Value call);
  void add(std::string_view message);
  std::string prose(std::size_t words);
  bool is_mail_round() const { return round_ % 4 == 0; }

  std::mt19937_64 random_;
  std::size_t round_ = 0;
  std::string messages_;
  std::string reply_;
};

}  // namespace seamline::bench
