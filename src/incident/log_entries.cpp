#include "incident/log_entries.h"

#include <cstring>

#include "base/time_text.h"
#include "history/labels.h"

namespace seamline::incident {
namespace {

using policy::Origin;

// How far under a line's top the messages may be, as in {"request": {"body": {"messages": …}}}.
constexpr std::size_t kDeepestList = 6;

// These two run dozens of times for each message. Inlined, they compare constants without a call.
template <typename... Words>
[[gnu::always_inline]] inline bool is_one_of(std::string_view word, const Words&... words) {
  return (
      (word.size() == sizeof words - 1 && std::memcmp(word.data(), words, sizeof words - 1) == 0) ||
      ...);
}

template <typename Name, typename... Others>
[[gnu::always_inline]] inline json::Value first_of(json::Value object, const Name& name,
                                                   const Others&... others) {
  json::Value found;
  for (const json::Value member : object) {
    if (is_one_of(member.key(), name) && member.has_value()) found = member;
  }
  if constexpr (sizeof...(others) > 0) {
    if (!found.exists()) return first_of(object, others...);
  }
  return found;
}

// A string, or a number as it is written.
std::string_view spelling_of(json::Value value) {
  return value.kind() == json::Kind::number ? value.raw() : value.text();
}

std::optional<Time> time_of(json::Value value) {
  constexpr std::int64_t kLatestSecond = 100'000'000'000;
  if (value.is_string()) return parse_time(value.text());
  const auto number = text::parse_integer(value.raw().substr(0, value.raw().find('.')));
  if (!number || *number < 0 || *number / 1000 > kLatestSecond) return std::nullopt;
  return from_millis(*number < kLatestSecond ? *number * 1000 : *number);
}

bool is_message(json::Value value) {
  if (first_of(value, "role").is_string()) return true;
  const std::string_view type = first_of(value, "type").text();
  return (value["from"].is_string() && value["value"].exists()) || type.ends_with("_call") ||
         type.ends_with("_call_output") ||
         (is_one_of(type, "human", "ai", "tool", "system") && value["content"].exists());
}

// The result that Gemini or Bedrock put in a part.
json::Value result_in(json::Value part) {
  return first_of(part, "functionResponse", "function_response", "toolResult");
}

bool is_result(json::Value part) {
  return part.is_object() && (part["type"].text() == "tool_result" || result_in(part).exists());
}

// Appends what a model would read of a result, whatever its form.
void gather(json::Value content, std::string& out) {
  const std::string_view type = content["type"].text();
  if (content.is_string()) {
    out.append(content.text()) += "\n\n";
  } else if (is_one_of(type, "text", "input_text") && content["text"].is_string()) {
    out += content["text"].text();
  } else if (!is_one_of(type, "base64", "image_url", "input_image")) {
    for (const json::Value member : content) {
      if (!member.key().empty()) out.append("\n\n").append(member.key()) += "\n\n";
      gather(member, out);
    }
  }
}

}  // namespace

LogEntries::LogEntries(std::string file, const policy::Policy& policy, Scanner& scanner)
    : policy_(policy), scanner_(scanner), place_{.file = std::move(file)} {}

bool LogEntries::read(json::Value value, std::size_t line) {
  place_.line = line;
  place_.at.reset();
  return read_value(value, 0);
}

void LogEntries::begin_conversation() {
  place_.turn = 0;
  place_.message = 0;
  tools_.clear();
}

void LogEntries::note_context(json::Value object) {
  std::string_view id;
  for (const json::Value holder : {first_of(object, "metadata"), object}) {
    for (const json::Value member : holder) {
      const std::string_view key = member.key();
      if (spelling_of(member).empty()) continue;
      if (is_one_of(key, "user", "user_id")) {
        place_.user = UserName(spelling_of(member));
      } else if (is_one_of(key, "conversation", "conversation_id", "session_id", "sessionId",
                           "thread_id")) {
        id = spelling_of(member);
      } else if (is_one_of(key, "timestamp", "created_at", "created", "time", "at")) {
        if (const auto at = time_of(member)) place_.at = at;
      }
    }
  }
  if (!id.empty() && id != place_.conversation) {
    begin_conversation();
    place_.conversation = id;
  }
}

bool LogEntries::read_list(json::Value list, std::size_t depth) {
  begin_conversation();
  const std::optional<Time> at = place_.at;
  bool has_messages = list.size() == 0;
  for (const json::Value element : list) {
    place_.at = at;
    has_messages |= read_value(element, depth + 1);
  }
  return has_messages;
}

bool LogEntries::read_value(json::Value value, std::size_t depth) {
  if (depth > kDeepestList) return false;
  if (value.is_array()) return read_list(value, depth);
  if (!value.is_object()) return false;
  if (is_message(value)) {
    note_context(value);
    read_message(value);
    return true;
  }
  // A wrapper around one message goes on with the conversation of the line before.
  if (const json::Value only = first_of(value, "message", "payload"); is_message(only)) {
    note_context(value);
    return read_value(only, depth + 1);
  }

  const Place outer = place_;
  place_.conversation = spelling_of(first_of(value, "id", "custom_id"));
  if (place_.conversation.empty() && depth > 0) place_.conversation = outer.conversation;
  note_context(value);
  read_parts(first_of(value, "system", "instructions"), true);
  bool has_messages = false;
  for (const json::Value member : value) {
    if (is_one_of(member.key(), "tools", "functions")) continue;
    const bool is_idle = member.size() == 0 && !is_one_of(member.key(), "messages", "input");
    if (!is_idle) has_messages |= read_value(member, depth + 1);
  }
  place_ = outer;
  return has_messages;
}

void LogEntries::note_call(json::Value id, json::Value name) {
  if (name.is_string()) tools_[std::string(id.text())] = name.text();
}

void LogEntries::read_message(json::Value message) {
  ++messages_;
  ++place_.message;
  const std::string role =
      text::lower(text::trim(first_of(message, "role", "from", "type").text()));
  const json::Value content = first_of(message, "content", "parts", "value", "output");
  if (is_one_of(role, "tool", "function", "ipython", "observation") || role.ends_with("_output")) {
    return read_result(content, first_of(message, "tool_call_id", "call_id"),
                       first_of(message, "name", "tool"));
  }
  note_call(first_of(message, "call_id"), first_of(message, "name"));
  for (const json::Value call : first_of(message, "tool_calls")) {
    const json::Value function = first_of(call, "function");
    note_call(first_of(call, "id"), first_of(function.exists() ? function : call, "name"));
  }
  const bool is_user = is_one_of(role, "user", "human");
  if (is_user && !is_result(content.at(0))) ++place_.turn;
  const bool is_prompt = is_user || is_one_of(role, "system", "developer");
  if (is_prompt || is_one_of(role, "assistant", "ai", "gpt", "model")) {
    return read_parts(content, is_prompt);
  }
  // Nobody vouches for a role that we don't know.
  std::string text;
  gather(content, text);
  scan(Origin(Origin::Kind::unverified), "", text);
}

void LogEntries::read_parts(json::Value content, bool is_prompt) {
  if (content.is_string() && is_prompt) read_marked(content.text());
  if (!content.is_array()) return;
  std::string own;
  for (const json::Value part : content) {
    const std::string_view type = part["type"].text();
    if (type.ends_with("tool_use")) {
      note_call(part["id"], part["name"]);
    } else if (type.ends_with("tool_result")) {
      read_result(part["content"], part["tool_use_id"], {});
    } else if (const json::Value use = part["toolUse"]; use.exists()) {
      note_call(use["toolUseId"], use["name"]);
    } else if (const json::Value result = result_in(part); result.exists()) {
      read_result(first_of(result, "response", "content"), result["toolUseId"], result["name"]);
    } else if (const json::Value output = first_of(part, "output", "result"); output.exists()) {
      read_result(output, {}, part["toolName"]);
    } else if (is_one_of(type, "document", "search_result")) {
      const json::Value source = part["source"];
      std::string text;
      gather(source["type"].text() == "text" ? source["data"] : source["content"], text);
      gather(part["content"], text);
      scan(Origin(Origin::Kind::document), "", text);
    } else {
      own += part["text"].text();
    }
  }
  if (is_prompt) read_marked(own);
}

std::shared_ptr<const history::Segment> LogEntries::label_of(const std::string& tool) {
  if (auto known = labels_.find(tool)) return known;
  auto label = std::make_shared<const history::Segment>(
      history::label_result({.role = history::Role::tool}, tool, policy_).back());
  labels_.put(tool, label, kLabelBytes + 2 * tool.size());
  return label;
}

void LogEntries::read_result(json::Value content, json::Value call_id, json::Value name) {
  const auto known = tools_.find(std::string(call_id.text()));
  const std::string_view tool = known != tools_.end() ? known->second : name.text();
  const auto label = label_of(std::string(tool.empty() ? "unknown" : tool));
  if (label->trust != policy::Trust::untrusted) return;
  if (content.is_string()) return scan(label->origin, tool, content.text());
  std::string text;
  gather(content, text);
  scan(label->origin, tool, text);
}

void LogEntries::read_marked(std::string_view text) {
  if (policy_.history.markers.empty()) return;
  history::Turn turn{.text = std::string(text)};
  turn.segments = {{{0, text.size()}, Origin(Origin::Kind::user), policy::Trust::authority}};
  history::lower_marked(turn, policy_.history.markers);
  for (const history::Segment& part : turn.segments) {
    if (part.trust == policy::Trust::untrusted) scan(part.origin, "", part.span.of(text));
  }
}

void LogEntries::scan(const Origin& origin, std::string_view tool, std::string_view text) {
  const Filter& filter = scanner_.filter();
  if ((filter.user && place_.user.empty()) || (!place_.at && !filter.admits_time(place_.at))) {
    ++unplaced_;
  }
  place_.origin = origin;
  place_.tool = tool;
  scanner_.read(place_, text);
}

}  // namespace seamline::incident
