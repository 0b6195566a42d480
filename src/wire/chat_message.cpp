#include "wire/chat_message.h"

#include <fmt/core.h>

#include "base/fields.h"
#include "wire/chat_calls.h"
#include "wire/members.h"

namespace seamline::wire::chat {
namespace {

using history::Role;

Role read_role(std::string_view role) {
  if (role == "user") return Role::user;
  if (role == "assistant") return Role::assistant;
  if (role == "tool" || role == "function") return Role::tool;
  if (role == "system" || role == "developer") return Role::system;
  throw Malformed(
      fmt::format("the role {} is none of system, developer, user, assistant, tool and function",
                  quoted(role)));
}

// Applications move cache markers from one request to the next, so those don't count.
std::string identify_attachments(json::Value content) {
  FieldWriter fields;
  for (const json::Value part : content) {
    if (text_of_part(part).exists()) continue;
    fields.add(std::string_view("part"));
    for (const json::Value member : part) {
      if (is_among(member.key(), {"cache_control", "prompt_cache_breakpoint"})) continue;
      fields.add(member.key(), sha256(json::canonical(member)).view());
    }
  }
  return fields.bytes().empty() ? std::string() : to_hex(sha256(fields.bytes()).view());
}

void read_content(history::Message& message, json::Value content, json::Value refusal,
                  std::deque<std::string>& joined) {
  if (content.has_value() && !content.is_string() && !content.is_array()) {
    throw Malformed("\"content\" must be a string or a list of parts");
  }
  if (text_of(refusal).empty() && !content.is_array()) {
    message.text = content.text();
    return;
  }
  message.attachments = identify_attachments(content);
  const std::vector<json::Value> strings = strings_of(content, refusal);
  if (strings.size() == 1) message.text = strings.front().text();
  if (strings.size() <= 1) return;
  std::string& text = joined.emplace_back(strings.front().text());
  for (const json::Value string : std::span(strings).subspan(1)) {
    message.breaks.push_back(text.size());
    text += string.text();
  }
  message.text = text;
}

}  // namespace

json::Value text_of_part(json::Value part) {
  if (part.is_string()) return part;
  const auto [type, text, refusal, image, audio, file] =
      pick(part, "a content part", "type", "text", "refusal", "image_url", "input_audio", "file");
  const std::string_view kind = text_of(type);
  if (!is_among(kind, {"text", "input_text", "output_text", "refusal"})) return {};
  // Servers disagree on whether the type or the members tell what a part is.
  if (!is_empty(image) || !is_empty(audio) || !is_empty(file) ||
      (kind == "refusal" && !is_empty(text))) {
    throw Malformed(fmt::format("a {} part holds another kind of content too", quoted(kind)));
  }
  const json::Value string = kind == "refusal" ? refusal : text;
  if (!string.is_string()) throw Malformed(fmt::format("a {} part has no string", quoted(kind)));
  return string;
}

std::vector<json::Value> strings_of(json::Value content, json::Value refusal) {
  std::vector<json::Value> strings;
  if (content.is_string()) strings.push_back(content);
  for (const json::Value part : content) {
    if (const json::Value string = text_of_part(part); string.exists()) strings.push_back(string);
  }
  if (!refusal.text().empty()) strings.push_back(refusal);
  return strings;
}

std::string encode_reasoning(std::string_view reasoning_content, std::string_view reasoning) {
  if (reasoning_content.empty() && reasoning.empty()) return {};
  return json::Object()
      .set_nonempty("reasoning_content", reasoning_content)
      .set_nonempty("reasoning", reasoning)
      .str();
}

history::Message read_message(json::Value value, std::deque<std::string>& joined) {
  const auto [role, content, tool_calls, call_id, name, refusal, function_call, reasoning_content,
              reasoning] =
      pick(value, "a message", "role", "content", "tool_calls", "tool_call_id", "name", "refusal",
           "function_call", "reasoning_content", "reasoning");
  history::Message message{
      .role = read_role(text_of(role)),
      .calls = read_calls(tool_calls, function_call),
      .reasoning = encode_reasoning(text_of(reasoning_content), text_of(reasoning))};
  if (message.role != Role::assistant && !(message.calls.empty() && message.reasoning.empty())) {
    throw Malformed("only an assistant message can have calls or reasoning");
  }
  if (role.text() == "function") {
    message.call_id = joined.emplace_back(legacy_id(text_of(name)));
  } else if (message.role == Role::tool) {
    message.call_id = text_of(call_id);
  }
  read_content(message, content, refusal, joined);
  return message;
}

}  // namespace seamline::wire::chat
