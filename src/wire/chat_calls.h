#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/json_writer.h"
#include "history/message.h"

// Tool calls in Chat Completions: functions, custom tools and the legacy `function_call`.
// The readers throw Malformed.
namespace seamline::wire::chat {

// The legacy form has no ids, so a call and its result are paired by this one.
std::string legacy_id(std::string_view name);
bool is_legacy(const history::Call& call);

// A message's `tool_calls`, then its `function_call`.
std::vector<history::Call> read_calls(json::Value tool_calls, json::Value function_call);
// The object that holds a call's name and arguments, and the call around it.
json::Object write_invocation(const history::Call& call);
json::Object write_call(const history::Call& call);

// The calls that the gate judges: all but a last one that a limit cut short. Fails if the answer
// broke off where it may have been inside a call.
Result<std::vector<history::Call>> whole_calls(std::vector<history::Call> calls,
                                               std::string_view finish_reason);
// What a client is told when it gets none of the calls. It must still learn of a limit.
std::string_view reason_without_calls(std::string_view finish_reason);

// Puts one choice's calls together from the fragments of a stream.
class CallCollector {
 public:
  void add(json::Value tool_calls, json::Value function_call);
  const std::vector<history::Call>& calls() const { return calls_; }
  // Call it when the stream is over.
  void finish();
  // Gives call `heir` the first one's signature, as wire/chat_signatures.h explains.
  void pass_signature_to(std::size_t heir);
  // A delta with one whole call, which is the client's `number`th.
  json::Object delta(std::size_t index, std::size_t number) const;

 private:
  std::size_t place_of(json::Value index, const history::Call& fragment);
  void extend(std::size_t place, const history::Call& fragment);

  std::vector<history::Call> calls_;
  // For each call, the members that we don't know, as JSON. Gemini keeps a signature in one.
  std::vector<std::map<std::string, std::string>> extras_;
  std::map<std::int64_t, std::size_t> by_index_;
  std::map<std::string, std::size_t, std::less<>> by_id_;
  std::optional<history::Call> legacy_;
};

}  // namespace seamline::wire::chat
