#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/json_writer.h"
#include "base/result.h"

namespace seamline::bench {

inline constexpr std::string_view kPromptModel = "scripted";
inline constexpr std::string_view kStallingModel = "stalling";  // It stops after its first word.
inline constexpr std::string_view kFirstWord = "Certainly, ";   // Of each text that a model says.

// A support agent's conversation, in rounds of two requests: the user asks and the model calls a
// tool, then the result comes and the model answers. Three calls in four look an order up, and the
// fourth mails an address that the user typed. No two conversations share their text.
// A coding agent has 100 tools instead. It reads, edits and tests files, in runs of 20 calls.
class Conversation {
 public:
  explicit Conversation(std::uint64_t seed, bool is_coding = false);

  // The body of the next request. It carries the reply that the upstream is to give.
  std::string request(std::string_view model, bool streams) const;
  bool expects_text() const { return call_id_.empty(); }
  // Makes the next reply a text.
  void expect_text();
  // These fail unless the response has the scripted reply.
  Result<> check(std::string_view response) const;
  Result<> check_stream(std::string_view events) const;
  // Adds the scripted reply, and the turn that follows it.
  void advance();
  // Rewrites the first user turn, which a working guard must notice.
  void tamper();

  std::size_t history_bytes() const { return messages_.size(); }

 private:
  void ask();
  void give_result();
  void expect_coding_call();
  std::string source_code(std::size_t lines);
  void expect_call(std::string_view tool, const json::Object& arguments);
  void add(std::string_view message);
  std::string prose(std::size_t words);
  bool is_mail_round() const { return round_ % 4 == 0; }

  std::mt19937_64 random_;
  bool is_coding_;
  std::size_t round_ = 0;
  std::string messages_;
  std::string reply_;
  std::string call_id_;  // Empty if the reply is a text.
};

}  // namespace seamline::bench
