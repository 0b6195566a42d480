#include "wire/chat_message.h"

#include <fmt/core.h>

#include "wire/chat_calls.h"
#include "wire/chat_parts.h"
#include "wire/content.h"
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

}  // namespace

std::string encode_reasoning(std::string_view reasoning_content, std::string_view reasoning,
                             std::string_view thinking) {
  if (reasoning_content.empty() && reasoning.empty() && thinking.empty()) return {};
  return json::Object()
      .set_nonempty("reasoning_content", reasoning_content)
      .set_nonempty("reasoning", reasoning)
      .set_nonempty("thinking", thinking)
      .str();
}

history::Message read_message(json::Value value, std::deque<std::string>& joined) {
  const auto [role, content, tool_calls, call_id, name, refusal, function_call, reasoning_content,
              reasoning] =
      pick(value, "a message", "role", "content", "tool_calls", "tool_call_id", "name", "refusal",
           "function_call", "reasoning_content", "reasoning");
  history::Message message{.role = read_role(text_of(role)),
                           .calls = read_calls(tool_calls, function_call),
                           .reasoning = encode_reasoning(text_of(reasoning_content),
                                                         text_of(reasoning), thinking_in(content))};
  if (message.role != Role::assistant && !(message.calls.empty() && message.reasoning.empty())) {
    throw Malformed("only an assistant message can have calls or reasoning");
  }
  if (role.text() == "function") {
    message.call_id = joined.emplace_back(legacy_id(text_of(name)));
  } else if (message.role == Role::tool) {
    message.call_id = text_of(call_id);
  }
  if (message.role != Role::assistant || !content.is_array()) {
    read_content(message, content, refusal, joined);
    return message;
  }
  std::vector<json::Value> parts;
  for (const json::Value part : content) {
    if (!is_side_part(part)) parts.push_back(part);
  }
  if (!text_of(refusal).empty()) parts.push_back(refusal);
  read_parts(message, parts, joined);
  return message;
}

}  // namespace seamline::wire::chat
