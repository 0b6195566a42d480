#include <fmt/core.h>

#include "wire/content.h"
#include "wire/errors.h"
#include "wire/members.h"
#include "wire/responses_output.h"
#include "wire/responses_references.h"
#include "wire/unread_sources.h"

namespace seamline::wire {
namespace responses {
namespace {

std::string_view user_in(json::Value body) {
  const auto [user, safety_identifier] = pick(body, "the body", "user", "safety_identifier");
  return text_of(user).empty() ? text_of(safety_identifier) : user.text();
}

Result<> refuse_unchecked(json::Value body) {
  const auto [conversation, prompt, background] =
      pick(body, "the body", "conversation", "prompt", "background");
  const auto refuse = [](json::Value member, std::string_view why) {
    return fail(ErrorKind::invalid, fmt::format("\"{}\" can't be checked: {}", member.key(), why),
                "unchecked_option");
  };
  if (conversation.has_value()) {
    return refuse(conversation,
                  "its items can change at the provider; use \"previous_response_id\", or send the "
                  "whole history");
  }
  if (prompt.has_value()) {
    return refuse(prompt, "its text and tools are at the provider; send them in the request");
  }
  if (flag_of(background)) {
    return refuse(background, "the answer would be fetched past the gate; stream it instead");
  }
  return {};
}

bool forces_call(json::Value choice) {
  if (!choice.is_object()) return choice.text() == "required";
  return choice["type"].text() != "allowed_tools" || choice["mode"].text() == "required";
}

bool is_run_by_client(json::Value tool, std::string_view type) {
  if (type == "shell") return !tool["environment"]["type"].text().starts_with("container");
  return tool["execution"].text() == "client" ||
         is_among(type, {"", "function", "custom", "computer", "local_shell", "apply_patch"});
}

class ResponsesQuestion final : public Question {
 public:
  ResponsesQuestion(json::Document body, std::string echo, bool compacts, bool is_as_sent)
      : body_(std::move(body)), echo_(std::move(echo)), compacts_(compacts) {
    const auto [instructions, input, stream, store, text, choice, tools] =
        pick(body_.root(), "the body", "instructions", "input", "stream", "store", "text",
             "tool_choice", "tools");
    user_ = user_in(body_.root());
    streams_ = flag_of(stream);
    is_kept_ = flag_of(store) || !store.has_value();
    const json::Value format = text["format"];
    request_.wants_json = format.has_value() && format["type"].text() != "text";
    request_.forces_call = forces_call(choice);
    if (!text_of(instructions).empty()) {
      request_.messages.push_back({history::Role::system, instructions.text()});
    }
    const bool hosts_agents = body_["multi_agent"]["enabled"].is_true();
    slots_ = read_input(input, hosts_agents, request_.messages, joined_);
    if (request_.messages.empty()) throw Malformed("\"input\" must hold at least one message");
    read_tools(tools);
    add_unread_sources(body_.root(), request_.tools);
    for (std::size_t items = 0; const Slot& slot : slots_) {
      ++items;
      const std::size_t known_tools = request_.tools.size();
      if (slot.kind == Kind::setting || slot.kind == Kind::result) read_tools(slot.item["tools"]);
      if (request_.tools.size() > known_tools) drop_boundaries();
      // The next item may belong to the same answer.
      if (slot.kind == Kind::setting ||
          request_.messages[slot.turn].role == history::Role::assistant)
        continue;
      add_boundary(body_, slot.item, items, slot.turn + 1, request_.messages[slot.turn].role);
    }
    if (!is_as_sent || is_kept_ || hosts_agents || has_output_only(body_.source()))
      drop_boundaries();
  }

  std::string_view user() const override { return user_; }
  bool streams() const override { return streams_; }
  Request take_request() override { return std::move(request_); }
  std::string rewrite(const history::Plan& plan) const override {
    return without_output_only(changes(plan).str());
  }
  Splice changes(const history::Plan& plan) const override {
    return rewrite_body(body_, slots_, plan);
  }

  Result<std::unique_ptr<Answer>> read_answer(std::string_view body,
                                              const TextGate& gate) const override {
    return compacts_ ? read_compaction(body) : responses::read_answer(body, gate, echo_);
  }

  std::unique_ptr<StreamedAnswer> read_stream(TextGate gate) const override {
    return responses::read_stream(std::move(gate), echo_);
  }

  bool is_kept() const override { return is_kept_; }

  void keep_request(ResponseStore& responses, const ConversationId& conversation) override {
    std::vector<json::Value> items;
    for (const Slot& slot : slots_) items.push_back(slot.item);
    kept_ = keep_history(responses, conversation, items, {});
  }

  void keep_answer(ResponseStore& responses, const Given& answer) const override {
    keep_sequel(responses, kept_, answer);
    keep_items(responses, answer);
  }

  void shed() override {
    body_ = reparse("{}");
    joined_.clear();
    drop_boundaries();
    slots_ = std::vector<Slot>();
  }

 private:
  void read_tools(json::Value list) {
    // An update holds its lists of tools in an object.
    if (list.is_object()) {
      for (const json::Value member : list) {
        if (member.is_array()) read_tools(member);
      }
      return;
    }
    read_each(list, [&](json::Value tool) { read_tool(tool); });
  }

  void read_tool(json::Value tool) {
    const auto [kind, name, server, description, parameters, members] =
        pick(tool, "a tool", "type", "name", "server_label", "description", "parameters", "tools");
    const std::string_view type = text_of(kind).starts_with("computer") ? "computer" : kind.text();
    std::string_view definition = tool.raw();
    // Credentials change while the tool stays the same.
    if (type == "mcp" || type == "namespace") {
      definition = joined_.emplace_back(without(tool, {"authorization", "headers", "tools"}));
    }
    const std::string_view label = text_of(name.has_value() ? name : server);
    if (type == "namespace") {
      request_.tools.push_back({joined_.emplace_back(std::string(label) + '.'), {}, definition});
      return read_tools(members);
    }
    request_.tools.push_back({label.empty() ? type : label, text_of(description), definition,
                              parameters.raw(), !is_run_by_client(tool, type)});
  }

  json::Document body_;
  std::string echo_;
  bool compacts_;
  std::deque<std::string> joined_;  // Texts that the body doesn't hold in one piece.
  std::vector<Slot> slots_;
  Request request_;
  std::string_view user_;
  bool streams_ = false;
  bool is_kept_ = true;
  KeptRequest kept_;
};

class Responses final : public Dialect {
 public:
  explicit Responses(bool compacts) : compacts_(compacts) {}

  std::string_view name() const override { return "responses"; }

  std::string error_body(const Error& error, std::string_view metadata) const override {
    return openai_error(error, metadata).str();
  }

  // Some clients read the members at the top, and others those under `error`.
  std::string error_event(const Error& error, std::string_view metadata) const override {
    return sse::event(openai_error(error, metadata)
                          .set("type", "error")
                          .set("code", error.code.empty() ? "server_error" : error.code)
                          .set("message", message_of(error))
                          .set("param", json::kNull)
                          .set("sequence_number", 0)
                          .str(),
                      "error");
  }

 private:
  Result<std::unique_ptr<Question>> question_of(
      json::Document body, const Limits& limits,
      const ResponseStoreOf& responses_of) const override {
    if (auto checked = refuse_unchecked(body.root()); !checked) return fail(checked.error());
    json::Object echo;
    for (const std::string_view key : {"instructions", "previous_response_id"}) {
      echo.set(key, body[key].exists() ? json::Raw{body[key].raw()} : json::kNull);
    }
    const bool is_as_sent = !needs_expanding(body.root());
    if (!is_as_sent) {
      const auto responses = responses_of ? responses_of(user_in(body.root())) : nullptr;
      if (!responses) return fail(responses.error());
      auto whole = expand(body, limits, *responses);
      if (!whole) return fail(whole.error());
      body = std::move(*whole);
    }
    if (const std::size_t turns = body["input"].size(); turns > limits.turns) {
      return too_many_turns(turns, limits.turns);
    }
    return std::make_unique<ResponsesQuestion>(std::move(body), echo.str(), compacts_, is_as_sent);
  }

  bool compacts_;
};

}  // namespace
}  // namespace responses

const Dialect& openai_responses() {
  static const responses::Responses dialect(false);
  return dialect;
}

const Dialect& openai_compaction() {
  static const responses::Responses dialect(true);
  return dialect;
}

}  // namespace seamline::wire
