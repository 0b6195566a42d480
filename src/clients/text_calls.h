#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

// Calls that a model writes into its answer's text, for a client or a server to pick out.
namespace seamline::clients {

// The spellings that something downstream may take for a call.
struct CallSyntax {
  bool elements = false;  // <read_file><path>…</path></read_file>, as Cline and Roo Code have it.
  bool wrapped = false;   // <tool_call>…</tool_call> and <function=NAME>…</function>.
  bool asks = false;      // The client knows as_question().

  bool any() const { return elements || wrapped; }
  // Adds those that a system prompt teaches.
  void learn_from(std::string_view prompt);
};

struct TextCall {
  text::Span span;
  std::string name;
  // A JSON object; or, where clients could read the call in different ways, its text.
  std::string arguments;
};

// Where the first call begins, or what more text could make into one. The text's size if nowhere.
// `is_certain` tells the first case from the second.
struct CallStart {
  std::size_t offset = 0;
  bool is_certain = false;
};
CallStart find_call_start(std::string_view text, CallSyntax syntax);

// In order. A call that is never closed runs to the end, since clients run those too.
std::vector<TextCall> read_text_calls(std::string_view text, CallSyntax syntax);

// A user turn that holds the result of such a call.
struct TextResult {
  std::string tool;
  text::Span span;
  text::Span answer;  // Inside `span`: what the user typed in reply to a question. May be empty.
};
std::optional<TextResult> find_text_result(std::string_view turn);

// The call with which a client shows a text and waits for the user's reply.
std::string as_question(std::string_view text);

}  // namespace seamline::clients
