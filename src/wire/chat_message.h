#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "history/message.h"
#include "history/plan.h"
#include "wire/splice.h"

// One entry of a Chat Completions request's `messages`.
namespace seamline::wire::chat {

// Throws Malformed. Text that had to be joined is kept in `joined`.
history::Message read_message(json::Value value, std::deque<std::string>& joined);

// For a message that read_message() accepted, and that isn't dropped.
void rewrite_message(Splice& splice, json::Value message, const history::Rewrite& rewrite);

// DeepSeek and Qwen call it `reasoning_content`, and Ollama and vLLM `reasoning`. Mistral has
// `thinking` parts in the content. The record is a JSON object with those that aren't empty, so
// that each goes back under its own name.
std::string encode_reasoning(std::string_view reasoning_content, std::string_view reasoning,
                             std::string_view thinking);

}  // namespace seamline::wire::chat
