#include "scan/log_entries.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "base/time_text.h"
#include "scan/log_values.h"

namespace seamline::scan {
namespace {

// How far under a line's top the messages may be, as in {"request": {"body": {"messages": …}}}.
constexpr std::size_t kDeepestList = 6;

std::optional<Time> time_of(json::Value value) {
  constexpr std::int64_t kLatestSecond = 100'000'000'000;
  if (value.is_string()) return parse_time(value.text());
  const auto number = text::parse_integer(value.raw().substr(0, value.raw().find('.')));
  if (!number || *number < 0 || *number / 1000 > kLatestSecond) return std::nullopt;
  return from_millis(*number < kLatestSecond ? *number * 1000 : *number);
}

bool is_list_of_turns(json::Value value) {
  return value.is_array() && is_one_of(value.key(), "messages", "chat_messages", "conversations");
}

// Items of the Responses API that hold nobody else's text.
bool is_models_own(json::Value item) {
  return is_one_of(item["type"].text(), "reasoning", "compaction", "item_reference",
                   "ghost_snapshot", "mcp_list_tools", "tool_search_output", "mcp_approval_request",
                   "mcp_approval_response");
}

template <typename Test>
bool holds(json::Value value, const Test& test) {
  if (value.is_object() && test(value)) return true;
  for (const json::Value member : value) {
    if (holds(member, test)) return true;
  }
  return false;
}

// Logs hold other events among their messages, and those are no fault.
bool looks_like_turn(json::Value object) {
  return is_filled(first_of(object, "content", "text", "parts", "output")) ||
         (is_filled(first_of(object, "message", "body", "result", "value", "data")) &&
          first_of(object, "role", "author", "speaker", "sender", "from", "tool").exists());
}

}  // namespace

LogEntries::LogEntries(std::string file, const policy::Policy& policy, Scanner& scanner)
    : place_{.file = std::move(file)}, messages_(place_, policy, scanner) {}

std::size_t LogEntries::read(json::Value value, std::size_t line) {
  place_.line = line;
  place_.at.reset();
  if (!read_value(value, 0) && holds(value, looks_like_turn)) ++skipped_;
  return std::exchange(skipped_, 0);
}

void LogEntries::note_context(json::Value object) {
  for (const json::Value holder : {first_of(object, "metadata"), object}) {
    for (const json::Value member : holder) {
      const std::string_view key = member.key();
      const std::string_view said = spelling_of(key == "account" ? member["uuid"] : member);
      if (said.empty()) continue;
      if (is_one_of(key, "user", "user_id", "userId") || (key == "account" && member.is_object())) {
        place_.user = UserName(said);
      } else if (is_one_of(key, "conversation", "conversation_id", "conversationId", "session_id",
                           "sessionId", "thread_id")) {
        place_.conversation = said;
      } else if (is_one_of(key, "timestamp", "created_at", "createdAt", "create_time", "created",
                           "time", "at")) {
        if (const auto at = time_of(member)) place_.at = at;
      }
    }
  }
}

void LogEntries::read_message(json::Value message) {
  note_context(message);
  messages_.read(message);
}

bool LogEntries::read_value(json::Value value, std::size_t depth) {
  if (depth > kDeepestList) {
    const bool has_messages = holds(value, is_message);
    if (has_messages) ++skipped_;
    return has_messages;
  }
  if (value.is_array()) return read_list(value, depth);
  if (!value.is_object()) return false;
  if (is_message(value)) {
    read_message(value);
    return true;
  }
  if (is_models_own(value) || read_claude_code_line(value, depth) || read_codex_line(value)) {
    return true;
  }
  // A wrapper around one message goes on with the conversation of the line before.
  if (const json::Value only = first_of(value, "message", "payload"); is_message(only)) {
    note_context(value);
    read_message(only);
    return true;
  }
  return read_holder(value, depth);
}

bool LogEntries::read_list(json::Value list, std::size_t depth) {
  const bool began = messages_.set_begins(true);
  const std::size_t before = messages_.count();
  const std::optional<Time> at = place_.at;
  const bool is_of_turns = is_list_of_turns(list);
  bool is_known = is_of_turns;
  std::size_t unread = 0;
  for (const json::Value element : list) {
    place_.at = at;
    if (read_value(element, depth + 1)) {
      is_known = true;
    } else if (is_of_turns ? is_filled(element) : holds(element, looks_like_turn)) {
      ++unread;
    }
  }
  if (messages_.count() == before) messages_.set_begins(began);
  // Else the caller counts the list as a whole.
  if (is_known) skipped_ += unread;
  return is_known;
}

bool LogEntries::read_holder(json::Value holder, std::size_t depth) {
  const Location outer = place_;
  place_.conversation = spelling_of(first_of(holder, "id", "custom_id", "uuid"));
  if (place_.conversation.empty() && depth > 0) place_.conversation = outer.conversation;
  note_context(holder);
  bool is_known = false;
  for (const json::Value member : holder) {
    if (is_one_of(member.key(), "tools", "functions")) continue;
    if (member.key() == "mapping" && member.is_object() && holds(member, is_message)) {
      read_chatgpt_nodes(member);
      is_known = true;
    } else if (member.size() > 0 || is_list_of_turns(member)) {
      is_known |= read_value(member, depth + 1);
    }
  }
  if (is_known) messages_.read_system_prompt(first_of(holder, "system", "instructions"));
  place_ = outer;
  return is_known;
}

// ChatGPT keeps a conversation as a tree, in no order, with the branches that were edited away.
void LogEntries::read_chatgpt_nodes(json::Value mapping) {
  std::unordered_map<std::string_view, std::vector<json::Value>> children;
  for (const json::Value node : mapping) children[node["parent"].text()].push_back(node);
  const std::optional<Time> at = place_.at;
  messages_.set_begins(true);
  std::vector<std::pair<json::Value, LogMessages::Position>> waiting;
  const auto add_children = [&](std::string_view parent, LogMessages::Position position) {
    const std::vector<json::Value> nodes = std::exchange(children[parent], {});
    std::for_each(nodes.rbegin(), nodes.rend(),
                  [&](json::Value node) { waiting.emplace_back(node, position); });
  };
  const auto read_under = [&](std::string_view parent) {
    add_children(parent, {});
    while (!waiting.empty()) {
      const auto [node, position] = waiting.back();
      waiting.pop_back();
      messages_.go_back_to(position);
      place_.at = at;
      if (is_message(node["message"])) {
        read_message(node["message"]);
      } else if (is_filled(node["message"])) {
        ++skipped_;
      }
      add_children(node.key(), messages_.position());
    }
  };
  read_under("");
  // What is left has a parent that the file lacks.
  for (const json::Value node : mapping) read_under(node["parent"].text());
}

bool LogEntries::read_claude_code_line(json::Value line, std::size_t depth) {
  const std::string_view type = line["type"].text();
  if (type == "attachment" && line["attachment"].is_object()) {
    note_context(line);
    messages_.read_attachment(line["attachment"]);
    return true;
  }
  if (type == "progress" && line["data"]["type"].is_string()) {
    // A sub-agent's message. Other progress is repeated in the tool's result.
    const json::Value inner = line["data"]["message"];
    if (!inner.is_object()) return true;
    note_context(line);
    const std::int64_t turn = messages_.position().turn;
    const bool is_known = read_value(inner, depth + 1);
    messages_.go_back_to({std::min(turn, messages_.position().turn), messages_.position().message});
    return is_known;
  }
  // These repeat what other lines hold.
  return is_one_of(type, "queue-operation", "file-history-snapshot") ||
         type.starts_with("api-request");
}

bool LogEntries::read_codex_line(json::Value line) {
  const std::string_view type = line["type"].text();
  const json::Value payload = line["payload"];
  if (!payload.is_object()) return false;
  if (type == "session_meta") {
    const std::string_view id = payload["id"].text();
    if (id != forked_from_) {
      place_.conversation = id;
      place_.name = payload["session_id"].text();
    }
    forked_from_ = payload["forked_from_id"].text();
  } else if (type == "compacted") {
    note_context(line);
    messages_.read_summary(payload["message"].text());
  } else if (type == "response_item") {
    note_context(line);
    if (is_message(payload)) {
      read_message(payload);
    } else if (!is_models_own(payload)) {
      ++skipped_;
    }
  } else {
    // These repeat the items, or hold settings.
    return is_one_of(type, "event_msg", "turn_context", "world_state");
  }
  return true;
}

}  // namespace seamline::scan
