#include "wire/responses_items.h"

#include <fmt/core.h>

#include <set>

#include "base/fields.h"
#include "wire/content.h"
#include "wire/extras.h"
#include "wire/members.h"
#include "wire/sealed.h"

namespace seamline::wire::responses {
namespace {

using history::Message;
using history::Role;

bool is_hosted(json::Value item, std::string_view type) {
  if (type == "shell_call") return item["environment"]["type"].text().starts_with("container");
  if (is_among(type, {"function_call", "custom_tool_call", "computer_call", "local_shell_call",
                      "apply_patch_call"})) {
    return false;
  }
  return item["execution"].text() == "server" ||
         is_among(type, {"reasoning", "compaction", "web_search_call", "file_search_call",
                         "code_interpreter_call", "image_generation_call", "mcp_call",
                         "mcp_list_tools", "program", "program_output", "clock_call",
                         "clock_call_output", "multi_agent_call", "multi_agent_call_output"});
}

// LangChain sends a hosted search back as a function call with a result.
bool is_respelled_search(json::Value item) {
  return item["name"].text() == "web_search" && item["call_id"].text().starts_with("ws_");
}

Role role_of(json::Value message) {
  const std::string_view role = text_of(message["role"]);
  if (role == "user") return Role::user;
  if (role == "assistant") return Role::assistant;
  if (role == "system" || role == "developer") return Role::system;
  throw Malformed(
      fmt::format("the role {} is none of system, developer, user and assistant", quoted(role)));
}

Message read_result(json::Value item, std::deque<std::string>& joined) {
  Message turn{.role = Role::tool, .call_id = call_id_of(item)};
  const auto [output, tools] = pick(item, "a result", "output", "tools");
  if (is_function(item)) {
    read_content(turn, output, {}, joined);
    return turn;
  }
  const std::vector<json::Value> strings = strings_of_result(item);
  set_text(turn, strings, joined);
  if (strings.empty() && output.has_value()) turn.attachments = identify({&output, 1});
  if (tools.has_value()) turn.attachments += identify({&tools, 1});
  return turn;
}

// It stands where a user's turn would, and none of it is the user's.
Message read_agent_message(json::Value item, std::deque<std::string>& joined) {
  const auto [author, recipient, content] =
      pick(item, "an agent's message", "author", "recipient", "content");
  Message turn{Role::user};
  read_content(turn, content, {}, joined);
  // Otherwise the same words from the user, or from another agent, would be the same turn.
  turn.attachments += to_hex(sha256(pack(text_of(author), text_of(recipient))).view());
  turn.quotations.push_back(
      {{0, turn.text.size()}, policy::Origin(policy::Origin::Kind::agent, author.text())});
  return turn;
}

class InputReader {
 public:
  InputReader(bool hosts_agents, std::vector<Message>& turns, std::deque<std::string>& joined)
      : hosts_agents_(hosts_agents), turns_(turns), joined_(joined) {}

  void add(json::Value item) {
    Kind kind = kind_of(item);
    if ((kind == Kind::call && is_respelled_search(item)) ||
        (kind == Kind::result && hosted_calls_.contains(call_id_of(item))) ||
        (kind == Kind::agent_message && (hosts_agents_ || item["agent"].has_value()))) {
      kind = Kind::sealed;
    }
    const bool is_answer = kind == Kind::call || kind == Kind::sealed ||
                           (kind == Kind::message && role_of(item) == Role::assistant);
    if (!is_answer && kind != Kind::setting) end_run();
    if (kind == Kind::reference) throw Malformed("a reference was not expanded");
    slots_.push_back({item, kind, turns_.size()});
    if (is_answer) {
      run_.push_back(slots_.back());
      if (kind == Kind::sealed && item["call_id"].exists()) hosted_calls_.insert(call_id_of(item));
    } else if (kind == Kind::result) {
      turns_.push_back(read_result(item, joined_));
    } else if (kind == Kind::agent_message) {
      turns_.push_back(read_agent_message(item, joined_));
    } else if (kind == Kind::message) {
      read_content(turns_.emplace_back(role_of(item)), item["content"], {}, joined_);
    }
  }

  std::vector<Slot> finish() {
    end_run();
    return std::move(slots_);
  }

 private:
  void end_run() {
    if (run_.empty()) return;
    Message& turn = turns_.emplace_back(Role::assistant);
    std::vector<json::Value> parts;
    SealedWriter sealed;
    for (std::size_t index = 0; index < run_.size(); ++index) {
      const json::Value item = run_[index].item;
      if (run_[index].kind == Kind::call) {
        turn.calls.push_back(read_call(item));
      } else if (run_[index].kind == Kind::sealed) {
        const bool leads = index + 1 < run_.size() && run_[index + 1].kind == Kind::call;
        sealed.add(item, leads ? call_id_of(run_[index + 1].item) : "");
      } else {
        add_parts(item["content"], parts);
      }
    }
    read_parts(turn, parts, joined_);
    turn.reasoning = sealed.str();
    sealed.stand_in_if_blank(turn, joined_);
    run_.clear();
    hosted_calls_.clear();
  }

  static void add_parts(json::Value content, std::vector<json::Value>& parts) {
    if (content.is_string()) return parts.push_back(content);
    for (const json::Value part : list_of(content)) parts.push_back(part);
  }

  bool hosts_agents_;
  std::vector<Message>& turns_;
  std::deque<std::string>& joined_;
  std::vector<Slot> slots_;
  std::vector<Slot> run_;
  std::set<std::string_view> hosted_calls_;  // Of this run.
};

}  // namespace

Kind kind_of(json::Value item) {
  const auto [kind, role, content, id, call_id] =
      pick(item, "an item", "type", "role", "content", "id", "call_id");
  const std::string_view type = text_of(kind);
  if (type == "message" || (type.empty() && (role.has_value() || !id.has_value()))) {
    return Kind::message;
  }
  if (type.empty() || type == "item_reference") return Kind::reference;
  if (is_among(type, {"additional_tools", "configuration_update", "compaction_trigger"})) {
    if (!is_empty(content)) throw Malformed(fmt::format("{} can't have content", quoted(type)));
    return Kind::setting;
  }
  if (type == "agent_message") return Kind::agent_message;
  if (is_hosted(item, type)) return Kind::sealed;
  if (type.ends_with("_output") || type == "mcp_approval_response") return Kind::result;
  // A type that we don't know is a call if a client could take it for one.
  const bool is_call = type.ends_with("_call") || call_id.has_value() || carries_call(item);
  return is_call ? Kind::call : Kind::sealed;
}

std::string_view call_id_of(json::Value item) {
  for (const std::string_view key : {"call_id", "approval_request_id"}) {
    if (const std::string_view id = text_of(item[key]); !id.empty()) return id;
  }
  return text_of(item["id"]);
}

bool is_function(json::Value call) {
  return is_among(call["type"].text(), {"function_call", "function_call_output", "custom_tool_call",
                                        "custom_tool_call_output", "mcp_approval_request"});
}

bool is_bookkeeping(std::string_view key) {
  return is_among(key, {"type", "id", "call_id", "status", "caller", "created_by", "execution",
                        "environment", "pending_safety_checks"});
}

history::Call read_call(json::Value item) {
  const auto [type, name, arguments, input] =
      pick(item, "a call", "type", "name", "arguments", "input");
  history::Call call{.id = std::string(call_id_of(item))};
  if (!is_function(item)) {
    const std::string_view kind = type.text();
    call.name = kind.substr(0, kind.rfind("_call"));
    json::Object members;
    for (const json::Value member : item) {
      if (member.has_value() && !is_bookkeeping(member.key())) {
        members.set(member.key(), json::Raw{member.raw()});
      }
    }
    call.arguments = members.str();
    return call;
  }
  if (text_of(name).empty()) throw Malformed("a tool call has no name");
  call.name = name.text();
  call.free_form = type.text() == "custom_tool_call";
  const json::Value given = call.free_form ? input : arguments;
  call.arguments = given.has_value() && !given.is_string() ? given.raw() : given.text();
  return call;
}

std::vector<json::Value> strings_of_result(json::Value result) {
  std::vector<json::Value> strings;
  const auto add = [&](json::Value value) {
    if (value.is_string()) strings.push_back(value);
  };
  add(result["output"]);
  add(result["reason"]);
  for (const json::Value command : result["output"]) {
    add(command["stdout"]);
    add(command["stderr"]);
  }
  return strings;
}

std::vector<Slot> read_input(json::Value input, bool hosts_agents, std::vector<Message>& turns,
                             std::deque<std::string>& joined) {
  InputReader reader(hosts_agents, turns, joined);
  read_each(input, [&](json::Value item) { reader.add(item); });
  return reader.finish();
}

}  // namespace seamline::wire::responses
