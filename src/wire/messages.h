#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "wire/dialect.h"

// Anthropic's Messages API. The readers throw Malformed.
namespace seamline::wire::messages {

// Adds the turns of one entry of `messages`: a turn for each tool result, then one for the rest.
void read_message(json::Value message, std::vector<history::Message>& turns,
                  std::deque<std::string>& joined);
// The content of a system prompt or a tool result, which is one turn.
void read_whole_content(history::Message& turn, json::Value content,
                        std::deque<std::string>& joined);
// For a body whose `system` and `messages` were read in that order.
Splice rewrite_body(const json::Document& body, const history::Plan& plan);

enum class Block : std::uint8_t { text, call, result, other };
Block kind_of(json::Value block);
history::Call read_call(json::Value block);

// Puts in the history that `thread` refers to, and takes that member out.
Result<json::Document> expand_thread(const json::Document& body, const Limits& limits,
                                     const ResponseStore* responses);

Result<std::unique_ptr<Answer>> read_answer(std::string_view body, const TextGate& gate);
std::unique_ptr<StreamedAnswer> read_stream(TextGate gate);

}  // namespace seamline::wire::messages
