#include <fmt/core.h>

#include "base/text.h"
#include "wire/content.h"
#include "wire/members.h"
#include "wire/messages.h"
#include "wire/messages_blocks.h"
#include "wire/sealed.h"

namespace seamline::wire::messages {
namespace {

using history::Message;
using history::Role;

Message read_answer_turn(json::Value content, std::deque<std::string>& joined) {
  Message turn{Role::assistant};
  std::vector<json::Value> strings;
  if (content.is_string()) strings.push_back(content);
  SealedWriter sealed;
  for (const json::Value block : content) {
    switch (kind_of(block)) {
      case Block::text:
        strings.push_back(text_of_part(block));
        break;
      case Block::call:
        turn.calls.push_back(read_call(block));
        break;
      case Block::result:
        throw Malformed("a tool_result block must be in a user message");
      case Block::other:
        sealed.add(block);
    }
  }
  set_text(turn, strings, joined);
  turn.reasoning = sealed.str();
  sealed.stand_in_if_blank(turn, joined);
  return turn;
}

void read_turns(Role role, json::Value content, std::vector<Message>& turns,
                std::deque<std::string>& joined) {
  std::vector<json::Value> rest;
  for (const json::Value block : content) {
    const Block kind = kind_of(block);
    if (kind == Block::call || (kind == Block::result && role != Role::user)) {
      throw Malformed(
          fmt::format("a {} message can't hold a {} block", name_of(role), block["type"].text()));
    }
    if (kind != Block::result) {
      rest.push_back(block);
      continue;
    }
    const auto [call_id, result] = pick(block, "a tool result", "tool_use_id", "content");
    read_whole_content(turns.emplace_back(Message{.role = Role::tool, .call_id = text_of(call_id)}),
                       result, joined);
  }
  if (!rest.empty()) read_blocks(turns.emplace_back(role), rest, joined);
}

}  // namespace

Block kind_of(json::Value block) {
  const std::string_view type = text_of(pick(block, "a content block", "type")[0]);
  if (type == "text") return Block::text;
  if (type == "tool_use") return Block::call;
  return type == "tool_result" ? Block::result : Block::other;
}

history::Call read_call(json::Value block) {
  const auto [id, name, input] = pick(block, "a tool call", "id", "name", "input");
  if (text_of(name).empty()) throw Malformed("a tool call has no name");
  // LangChain sends a streamed call's input back as the text that it came in.
  const std::string_view arguments = input.is_string() ? input.text() : input.raw();
  const bool has_none = !input.has_value() || text::trim(arguments).empty();
  return {std::string(text_of(id)), std::string(name.text()),
          std::string(has_none ? "{}" : arguments)};
}

void read_whole_content(Message& turn, json::Value content, std::deque<std::string>& joined) {
  if (content.is_array()) return read_blocks(turn, blocks_in(content), joined);
  read_content(turn, content, {}, joined);
}

void read_message(json::Value message, std::vector<Message>& turns,
                  std::deque<std::string>& joined) {
  const auto [role, content] = pick(message, "a message", "role", "content");
  if (!content.is_string() && !content.is_array()) {
    throw Malformed("\"content\" must be a string or a list of blocks");
  }
  if (text_of(role) == "assistant") {
    turns.push_back(read_answer_turn(content, joined));
    return;
  }
  if (!is_among(role.text(), {"user", "system"})) {
    throw Malformed(
        fmt::format("the role {} is none of user, assistant and system", quoted(role.text())));
  }
  const Role speaker = role.text() == "user" ? Role::user : Role::system;
  if (content.size() == 0) {
    turns.push_back({speaker, content.text()});
  } else {
    read_turns(speaker, content, turns, joined);
  }
}

}  // namespace seamline::wire::messages
