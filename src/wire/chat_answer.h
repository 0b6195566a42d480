#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/json.h"
#include "wire/dialect.h"

// The answers of Chat Completions, whole and streamed.
namespace seamline::wire::chat {

// As many as OpenAI allows.
inline constexpr std::size_t kMaxChoices = 128;

Result<std::unique_ptr<Answer>> read_answer(std::string_view body, const TextGate& gate);
std::unique_ptr<StreamedAnswer> read_stream(TextGate gate);

// The members of a message, or of a delta, that the gate deals with. The rest are Extras.
struct Said {
  // Throws Malformed.
  explicit Said(json::Value message);
  static bool covers(std::string_view key);

  json::Value content;
  std::string text;  // This and the next are read from the content.
  std::string thinking;
  json::Value tool_calls;
  json::Value function_call;
  std::string_view refusal;
  std::string_view reasoning_content;
  std::string_view reasoning;
};

// The members of a body, or of a chunk, that say nothing about the answer's content.
bool is_heading(std::string_view key);

}  // namespace seamline::wire::chat
