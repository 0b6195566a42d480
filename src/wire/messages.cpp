#include "wire/messages.h"

#include "wire/content.h"
#include "wire/errors.h"
#include "wire/members.h"
#include "wire/unread_sources.h"

namespace seamline::wire {
namespace messages {
namespace {

// Anthropic defines these, and the client runs them.
bool is_run_by_client(std::string_view type) {
  return std::ranges::any_of(
      std::to_array<std::string_view>(
          {"custom", "bash_2", "text_editor_2", "computer_", "browser_", "memory_", "wait_"}),
      [&](std::string_view family) { return type.empty() || type.starts_with(family); });
}

class MessagesQuestion final : public Question {
 public:
  MessagesQuestion(json::Document body, bool is_kept) : body_(std::move(body)), is_kept_(is_kept) {
    const auto [system, messages, stream, config, format, choice, tools, servers] =
        pick(body_.root(), "the body", "system", "messages", "stream", "output_config",
             "output_format", "tool_choice", "tools", "mcp_servers");
    if (!messages.is_array() || messages.size() == 0) {
      throw Malformed("\"messages\" must be a list of at least one message");
    }
    streams_ = flag_of(stream);
    request_.wants_json = format.has_value() || config["format"].has_value();
    request_.forces_call = is_among(choice["type"].text(), {"any", "tool"});
    read_each(tools, [&](json::Value tool) { read_tool(tool); });
    read_each(servers, [&](json::Value server) { read_tool(server); });
    add_unread_sources(body_.root(), request_.tools);
    if (!is_empty(system)) {
      read_whole_content(request_.messages.emplace_back(history::Role::system), system, joined_);
    }
    std::size_t items = 0;
    read_each(messages, [&](json::Value message) {
      read_message(message, request_.messages, joined_);
      const std::size_t known_tools = request_.tools.size();
      if (message["role"].text() == "system") read_added_tools(message);
      if (request_.tools.size() > known_tools) drop_boundaries();
      if (!is_kept_)
        add_boundary(body_, message, ++items, request_.messages.size(),
                     request_.messages.back().role);
    });
  }

  std::string_view user() const override { return body_["metadata"]["user_id"].text(); }
  bool streams() const override { return streams_; }
  Request take_request() override { return std::move(request_); }
  Splice changes(const history::Plan& plan) const override { return rewrite_body(body_, plan); }

  Result<std::unique_ptr<Answer>> read_answer(std::string_view body,
                                              const TextGate& gate) const override {
    return messages::read_answer(body, gate);
  }

  std::unique_ptr<StreamedAnswer> read_stream(TextGate gate) const override {
    return messages::read_stream(std::move(gate));
  }

  bool is_kept() const override { return is_kept_; }

  void keep_request(ResponseStore& responses, const ConversationId& conversation) override {
    std::vector<json::Value> items;
    for (const json::Value message : body_["messages"]) items.push_back(message);
    json::Object settings;
    for (const json::Value member : {body_["system"], body_["tools"]}) {
      if (member.exists()) settings.set(member.key(), json::Raw{member.raw()});
    }
    kept_ = keep_history(responses, conversation, items, settings.str());
  }

  void keep_answer(ResponseStore& responses, const Given& answer) const override {
    keep_sequel(responses, kept_, answer);
  }

  void shed() override {
    body_ = reparse("{}");
    joined_.clear();
    drop_boundaries();
  }

 private:
  void read_tool(json::Value tool) {
    const auto [type, name, server, description, schema, marker, token] =
        pick(tool, "a tool", "type", "name", "mcp_server_name", "description", "input_schema",
             "cache_control", "authorization_token");
    std::string_view definition = tool.raw();
    // These change while the tool stays the same.
    if (marker.exists() || token.exists()) {
      definition = joined_.emplace_back(without(tool, {"cache_control", "authorization_token"}));
    }
    const json::Value label = name.has_value() ? name : server.has_value() ? server : type;
    request_.tools.push_back({text_of(label), text_of(description), definition, schema.raw(),
                              !is_run_by_client(text_of(type))});
  }

  void read_added_tools(json::Value message) {
    for (const json::Value block : message["content"]) {
      const json::Value definition = block["tool"]["definition"];
      if (definition.is_object()) read_tool(definition);
    }
  }

  json::Document body_;
  bool is_kept_;
  KeptRequest kept_;
  std::deque<std::string> joined_;  // Texts that the body doesn't hold in one piece.
  Request request_;
  bool streams_ = false;
};

class AnthropicMessages final : public Dialect {
 public:
  std::string_view name() const override { return "messages"; }

  std::string error_body(const Error& error, std::string_view metadata) const override {
    return anthropic_error(error, metadata).str();
  }

  std::string error_event(const Error& error, std::string_view metadata) const override {
    return sse::event(error_body(error, metadata), "error");
  }

 private:
  Result<std::unique_ptr<Question>> question_of(
      json::Document body, const Limits& limits,
      const ResponseStoreOf& responses_of) const override {
    const bool has_thread = pick(body.root(), "the body", "thread")[0].has_value();
    if (has_thread) {
      const auto responses =
          responses_of ? responses_of(body["metadata"]["user_id"].text()) : nullptr;
      if (!responses) return fail(responses.error());
      auto whole = expand_thread(body, limits, *responses);
      if (!whole) return fail(whole.error());
      body = std::move(*whole);
    }
    if (const std::size_t turns = body["messages"].size(); turns > limits.turns) {
      return too_many_turns(turns, limits.turns);
    }
    return std::make_unique<MessagesQuestion>(std::move(body), has_thread);
  }
};

// A request may have only four cache markers, so those of earlier requests are left behind.
std::string without_markers(std::string_view kept) {
  const json::Document messages = reparse('[' + std::string(kept) + ']');
  Splice splice(messages.source());
  for (const json::Value message : messages.root()) {
    for (const json::Value block : message["content"]) {
      splice.retain(block, [](json::Value member) { return member.key() != "cache_control"; });
    }
  }
  const std::string list = splice.str();
  return list.substr(1, list.size() - 2);
}

}  // namespace

Result<json::Document> expand_thread(const json::Document& body, const Limits& limits,
                                     const ResponseStore* responses) {
  const auto [type, previous] = pick(body["thread"], "\"thread\"", "type", "previous_message_id");
  if (!is_among(text_of(type), {"create", "continue"})) {
    return fail(ErrorKind::invalid, "a thread can only be created or continued",
                "thread_unsupported_request");
  }
  Splice splice(body.source());
  splice.retain(body.root(), [](json::Value member) { return member.key() != "thread"; });
  if (type.text() == "create") return reparse(splice.str());

  const auto kept =
      responses == nullptr ? std::nullopt : find_history(*responses, text_of(previous));
  if (!kept && responses != nullptr && responses->only_observes()) return reparse(splice.str());
  if (!kept) {
    return fail(ErrorKind::not_found,
                "this user has no thread that ends in the message " + quoted(previous.text()) +
                    "; send the whole history",
                "thread_not_found");
  }
  if (const json::Value messages = body["messages"]; messages.is_array()) {
    splice.replace(messages.raw().substr(1, 0),
                   without_markers(kept->items) + (messages.size() > 0 ? "," : ""));
  }
  const json::Document settings = reparse(kept->settings);
  for (const json::Value member : settings.root()) {
    if (!body[member.key()].has_value()) splice.set(body.root(), member.key(), member.raw());
  }
  return parse_expanded(splice.str(), limits);
}

}  // namespace messages

const Dialect& anthropic_messages() {
  static const messages::AnthropicMessages dialect;
  return dialect;
}

}  // namespace seamline::wire
