#include "wire/chat_parts.h"

#include <fmt/core.h>

#include "base/json_writer.h"
#include "base/text.h"
#include "wire/content.h"
#include "wire/extras.h"
#include "wire/members.h"

namespace seamline::wire::chat {
namespace {

bool is_thinking_part(json::Value part) {
  return part["type"].text() == "thinking";
}

std::string joined_strings(json::Value content) {
  std::string text;
  for (const json::Value string : strings_of(content, {})) text += string.text();
  return text;
}

}  // namespace

bool is_side_part(json::Value part) {
  if (!is_among(part["type"].text(), {"thinking", "reference"}) || carries_call(part)) return false;
  // Servers disagree on whether the type or the members tell what a part is.
  return std::ranges::all_of(
      pick(part, "a content part", "text", "refusal", "image_url", "input_audio", "file"),
      is_empty);
}

std::string text_in(json::Value content) {
  if (!content.is_array()) return std::string(text_of(content));
  for (const json::Value part : content) {
    if (!is_side_part(part) && (!text_of_part(part).exists() || carries_call(part))) {
      throw Malformed(fmt::format("its content has a {} part", quoted(part["type"].text())));
    }
  }
  return joined_strings(content);
}

std::string thinking_in(json::Value content) {
  std::string thinking;
  for (const json::Value part : content) {
    if (is_thinking_part(part)) thinking += joined_strings(part["thinking"]);
  }
  return thinking;
}

void write_text(Splice& splice, json::Value message, std::string_view text) {
  const json::Value content = message["content"];
  if (!content.is_array()) return splice.set(message, "content", json::quote(text));
  // Where text is only added, references stay beside their sentences.
  const std::string written = joined_strings(content);
  if (text.starts_with(written) && !text::contains(written, "\uFFFD")) {
    text.remove_prefix(written.size());
  } else {
    splice.retain(content, is_side_part);
  }
  if (!text.empty()) splice.append(content, text_part("text", text));
}

std::string with_thinking(json::Value message, std::string_view thinking) {
  json::Array parts;
  if (!thinking.empty()) {
    parts.add(json::Object()
                  .set("type", "thinking")
                  .set("thinking", json::Array().add(json::Raw{text_part("text", thinking)})));
  }
  for (const json::Value part : message["content"]) {
    if (!is_thinking_part(part)) parts.add(json::Raw{part.raw()});
  }
  Splice splice(message.raw());
  splice.set(message, "content", parts.empty() ? R"("")" : parts.str());
  return splice.str();
}

}  // namespace seamline::wire::chat
