#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "wire/splice.h"

// An assistant's `content` as a list of parts, which is how Mistral sends thinking and references.
// The readers throw Malformed.
namespace seamline::wire::chat {

// Thinking or a reference. Clients keep or drop these as they like, so they are no attachments.
bool is_side_part(json::Value part);

// The text of an answer's content, be that a string or a list. A part that could be neither gated
// nor recorded is malformed.
std::string text_in(json::Value content);
std::string thinking_in(json::Value content);

// Gives the `content` of a message or a delta another text, and keeps its side parts.
void write_text(Splice& splice, json::Value message, std::string_view text);
// The message with `thinking`, which may be empty, in the place of its own.
std::string with_thinking(json::Value message, std::string_view thinking);

}  // namespace seamline::wire::chat
