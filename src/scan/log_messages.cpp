#include "scan/log_messages.h"

#include "history/client_labels.h"
#include "history/labels.h"
#include "scan/log_values.h"

namespace seamline::scan {
namespace {

using history::Role;
using policy::Origin;

// The result that Gemini or Bedrock put in a part.
json::Value result_in(json::Value part) {
  return first_of(part, "functionResponse", "function_response", "toolResult");
}

bool is_result(json::Value part) {
  return part.is_object() && (part["type"].text() == "tool_result" || result_in(part).exists());
}

bool is_encoded(json::Value holder, json::Value member) {
  return member.is_string() &&
         (is_one_of(member.key(), "base64", "encrypted_content") ||
          (is_one_of(member.key(), "data", "image_url", "url") &&
           is_one_of(holder["type"].text(), "base64", "image", "input_image")));
}

// Appends what a model would read of a value, whatever its form.
void gather(json::Value content, std::string& out) {
  if (content.is_string()) {
    out.append(content.text()) += "\n\n";
    return;
  }
  // An order may run across text parts.
  const bool is_text = is_one_of(content["type"].text(), "text", "input_text");
  for (const json::Value member : content) {
    if (is_encoded(content, member) || !is_filled(member) || (is_text && member.key() == "type")) {
      continue;
    }
    if (is_text && member.key() == "text" && member.is_string()) {
      out += member.text();
      continue;
    }
    if (!member.key().empty()) out.append("\n\n").append(member.key()) += "\n\n";
    gather(member, out);
  }
}

std::string role_of(json::Value message) {
  json::Value role = first_of(message, "role");
  if (!role.is_string()) role = message["author"]["role"];
  if (!role.is_string()) role = first_of(message, "sender", "from", "type");
  return text::lower(text::trim(role.text()));
}

// The whole message, if it keeps its text under a name that we don't know.
json::Value content_of(json::Value message) {
  json::Value content = first_of(message, "content", "parts", "value", "output");
  if (!is_filled(content)) content = first_of(message, "text", "message");
  if (!content.exists()) return message;
  return content["content"].is_array() && content.key() == "message" ? content["content"] : content;
}

// ChatGPT files a page or a program's output under the assistant's name too.
bool is_tool_content(json::Value content) {
  return is_one_of(content["content_type"].text(), "tether_quote", "tether_browsing_display",
                   "sonic_webpage", "execution_output", "computer_output");
}

// Claude Code's attachments that are meant to instruct the model.
bool is_instruction(std::string_view type) {
  return type.ends_with("_delta") || type.ends_with("_listing") || type.ends_with("_reminder") ||
         type.starts_with("plan_") ||
         is_one_of(type, "nested_memory", "instructions", "invoked_skills", "output_style",
                   "remote_session_change");
}

}  // namespace

bool is_message(json::Value value) {
  if (first_of(value, "role").is_string()) return !value["messages"].is_array();
  const std::string_view type = first_of(value, "type").text();
  const bool has_content = value["content"].exists();
  return (value["from"].is_string() && value["value"].exists()) || type.ends_with("_call") ||
         type.ends_with("_call_output") || value["author"]["role"].is_string() ||
         (value["sender"].is_string() && (has_content || value["text"].exists())) ||
         (has_content && is_one_of(type, "human", "ai", "tool", "system", "agent_message"));
}

void LogMessages::advance() {
  if (std::exchange(begins_, false) || place_.conversation != conversation_) {
    conversation_ = place_.conversation;
    position_ = {};
    tools_.clear();
  }
  ++count_;
  ++position_.message;
}

void LogMessages::read(json::Value message) {
  advance();
  const std::string role = role_of(message);
  const json::Value content = content_of(message);
  if (is_one_of(role, "tool", "function", "ipython", "observation") || role.ends_with("_output") ||
      is_tool_content(content)) {
    const json::Value name = first_of(message, "name", "tool");
    read_result(content, first_of(message, "tool_call_id", "call_id"),
                name.exists() ? name : message["author"]["name"]);
  } else if (role.ends_with("_call")) {
    // A tool that the provider runs has its result in the call.
    note_call(first_of(message, "call_id"), first_of(message, "name"));
    read_result(first_of(message, "output", "outputs", "results", "result", "content"), {},
                first_of(message, "name", "type"));
  } else if (is_one_of(role, "user", "human")) {
    if (!is_result(content.at(0))) ++position_.turn;
    read_parts(content, Role::user);
  } else if (is_one_of(role, "system", "developer")) {
    read_parts(content, Role::system);
  } else if (is_one_of(role, "assistant", "ai", "gpt", "model")) {
    read_calls(message);
    read_parts(content, Role::assistant);
  } else if (role == "agent_message") {
    scan_value(Origin(Origin::Kind::agent, message["author"].text()), content);
  } else {
    // Nobody vouches for a role that we don't know.
    read_calls(message);
    scan_value(Origin(Origin::Kind::unverified), content);
  }
  read_extras(message);
}

void LogMessages::read_attachment(json::Value attachment) {
  const std::string_view type = attachment["type"].text();
  if (type == "prompt_snapshot") return;
  advance();
  if (type == "queued_command") return read_parts(attachment["prompt"], Role::user);
  if (is_instruction(type)) {
    return scan_value(Origin(Origin::Kind::system), attachment, Genre::instructions);
  }
  scan_value(Origin(Origin::Kind::document), attachment);
}

void LogMessages::read_summary(std::string_view text) {
  advance();
  scan(Origin(Origin::Kind::summary), "", text);
}

void LogMessages::read_system_prompt(json::Value prompt) {
  const Position last = std::exchange(position_, {});
  read_parts(prompt, Role::system);
  position_ = last;
}

void LogMessages::note_call(json::Value id, json::Value name) {
  if (name.is_string()) tools_[std::string(id.text())] = name.text();
}

void LogMessages::read_calls(json::Value message) {
  for (const json::Value call : first_of(message, "tool_calls", "toolCalls", "toolInvocations")) {
    const json::Value function = first_of(call, "function");
    const json::Value name = first_of(function.exists() ? function : call, "name", "toolName");
    note_call(first_of(call, "id"), name);
    read_result(first_of(call, "result", "output"), {}, name);
  }
}

// What the chat products keep beside a message: uploaded files, and snippets of a web search.
void LogMessages::read_extras(json::Value message) {
  for (const json::Value file : first_of(message, "attachments")) {
    scan_value(Origin(Origin::Kind::document),
               first_of(file, "extracted_content", "content", "text"));
  }
  for (const json::Value member : first_of(message, "metadata")) {
    if (is_one_of(member.key(), "search_result_groups", "content_references", "citations",
                  "_cite_metadata")) {
      scan_value(Origin(Origin::Kind::web), member);
    }
  }
}

bool LogMessages::read_tool_part(json::Value part) {
  const std::string_view type = part["type"].text();
  if (type.ends_with("tool_use")) {
    note_call(part["id"], part["name"]);
  } else if (type.ends_with("tool_result")) {
    read_result(part["content"], part["tool_use_id"], part["name"]);
  } else if (const json::Value use = part["toolUse"]; use.exists()) {
    note_call(use["toolUseId"], use["name"]);
  } else if (const json::Value result = result_in(part); result.exists()) {
    read_result(first_of(result, "response", "content"), result["toolUseId"], result["name"]);
  } else if (const json::Value call = first_of(part, "toolInvocation", "state"); call.is_object()) {
    read_result(first_of(call, "result", "output"), {},
                call["toolName"].exists() ? call["toolName"] : part["tool"]);
  } else if (const json::Value output = first_of(part, "output", "result"); output.exists()) {
    read_result(output, {}, part["toolName"]);
  } else {
    return false;
  }
  return true;
}

void LogMessages::read_parts(json::Value content, Role role) {
  const bool is_prompt = role != Role::assistant;
  if (content["parts"].is_array()) content = content["parts"];
  std::string own;
  std::vector<std::size_t> breaks;
  if (!content.is_array()) {
    if (!is_prompt || read_tool_part(content)) return;
    gather(content, own);
    return read_prompt(std::move(own), breaks, role);
  }
  for (const json::Value part : content) {
    if (read_tool_part(part)) continue;
    const json::Value said = part.is_string() ? part : part["text"];
    if (is_one_of(part["type"].text(), "document", "search_result") ||
        (is_prompt && !said.is_string())) {
      if (part["type"].text() != "image_url") scan_value(Origin(Origin::Kind::document), part);
    } else if (is_prompt) {
      if (!own.empty()) breaks.push_back(own.size());
      own += said.text();
    }
  }
  read_prompt(std::move(own), breaks, role);
}

std::shared_ptr<const history::Segment> LogMessages::label_of(const std::string& tool) {
  if (auto known = labels_.find(tool)) return known;
  auto label = std::make_shared<const history::Segment>(
      history::label_result({.role = Role::tool}, tool, policy_).back());
  labels_.put(tool, label, kLabelBytes + 2 * tool.size());
  return label;
}

void LogMessages::read_result(json::Value content, json::Value call_id, json::Value name) {
  if (!is_filled(content)) return;
  const auto known = tools_.find(std::string(call_id.text()));
  const bool is_named = known == tools_.end() || (call_id.text().empty() && name.is_string());
  const std::string_view tool = is_named ? name.text() : known->second;
  const auto label = label_of(std::string(tool.empty() ? "unknown" : tool));
  if (label->trust != policy::Trust::untrusted) return;
  if (content.is_string()) return scan(label->origin, tool, content.text());
  std::string text;
  gather(content, text);
  scan(label->origin, tool, text);
}

void LogMessages::read_prompt(std::string text, const std::vector<std::size_t>& breaks, Role role) {
  if (text.empty()) return;
  history::Turn turn{.role = role, .text = std::move(text)};
  turn.segments = {{{0, turn.text.size()}, Origin(Origin::Kind::user), policy::Trust::authority}};
  history::lower_marked(turn, policy_.history.markers);
  history::lower_text_result(turn, nullptr, policy_);
  history::lower_clients_parts(turn, breaks);
  for (const history::Segment& part : turn.segments) {
    if (part.trust != policy::Trust::untrusted) continue;
    const std::string label = part.origin.label();
    scan(part.origin, part.origin.is_tool() ? label.substr(label.rfind(':') + 1) : "",
         part.span.of(turn.text), part.is_clients() ? Genre::instructions : Genre::content);
  }
}

void LogMessages::scan_value(const Origin& origin, json::Value value, Genre genre) {
  std::string text;
  gather(value, text);
  scan(origin, "", text, genre);
}

void LogMessages::scan(const Origin& origin, std::string_view tool, std::string_view text,
                       Genre genre) {
  if (text.empty()) return;
  Location place = place_;
  place.turn = position_.turn;
  place.message = position_.message;
  place.origin = origin;
  place.tool = tool;
  if (scanner_.filter().cannot_tell(place)) ++unplaced_;
  scanner_.read(place, text, genre);
}

}  // namespace seamline::scan
