#include <deque>

#include "base/json_writer.h"
#include "wire/chat_answer.h"
#include "wire/chat_message.h"
#include "wire/content.h"
#include "wire/dialect.h"
#include "wire/errors.h"
#include "wire/members.h"
#include "wire/splice.h"
#include "wire/unread_sources.h"

namespace seamline::wire {
namespace chat {
namespace {

history::Tool read_function(json::Value function, json::Value definition) {
  const auto [name, description, parameters] =
      pick(function, "a tool's function", "name", "description", "parameters");
  return {text_of(name), text_of(description), definition.raw(), parameters.raw()};
}

history::Tool read_tool(json::Value tool) {
  const auto [type, function, custom] = pick(tool, "a tool", "type", "function", "custom");
  if (is_among(text_of(type), {"function", ""})) return read_function(function, tool);
  if (type.text() == "custom") return read_function(custom, tool);
  return {.name = type.text(), .definition = tool.raw(), .hosted = true};
}

bool forces_call(json::Value choice) {
  if (!choice.is_object()) return is_among(choice.text(), {"required", "any"});
  return choice["type"].text() != "allowed_tools" ||
         choice["allowed_tools"]["mode"].text() == "required";
}

class ChatQuestion final : public Question {
 public:
  explicit ChatQuestion(json::Document body) : body_(std::move(body)) {
    const auto [messages, stream, user, safety_identifier, format] =
        pick(body_.root(), "the body", "messages", "stream", "user", "safety_identifier",
             "response_format");
    if (!messages.is_array() || messages.size() == 0) {
      throw Malformed("\"messages\" must be a list of at least one message");
    }
    streams_ = flag_of(stream);
    user_ = text_of(user).empty() ? text_of(safety_identifier) : user.text();
    request_.wants_json = format.has_value() && format["type"].text() != "text";
    request_.messages.reserve(messages.size());
    read_each(messages, [&](json::Value message) {
      const history::Role role =
          request_.messages.emplace_back(read_message(message, joined_)).role;
      add_boundary(body_, message, request_.messages.size(), request_.messages.size(), role);
    });
    read_tools();
  }

  std::string_view user() const override { return user_; }
  bool streams() const override { return streams_; }
  Request take_request() override { return std::move(request_); }

  Splice changes(const history::Plan& plan) const override {
    const json::Value messages = body_["messages"];
    Splice splice(body_.source());
    std::size_t index = 0;
    splice.retain(messages, [&](json::Value message) {
      const history::Rewrite& rewrite = plan.messages.at(index++);
      if (!is_dropped(rewrite)) rewrite_message(splice, message, rewrite);
      return !is_dropped(rewrite);
    });
    if (!plan.preamble.empty()) {
      const auto preamble = json::Object().set("role", "system").set("content", plan.preamble);
      splice.prepend(messages, preamble.str());
    }
    return splice;
  }

  Result<std::unique_ptr<Answer>> read_answer(std::string_view body,
                                              const TextGate& gate) const override {
    return chat::read_answer(body, gate);
  }

  std::unique_ptr<StreamedAnswer> read_stream(TextGate gate) const override {
    return chat::read_stream(std::move(gate));
  }

  void shed() override {
    body_ = reparse("{}");
    joined_.clear();
    drop_boundaries();
  }

 private:
  void read_tools() {
    const auto [tools, functions, tool_choice, function_call, web_search, enable_search,
                enable_code] =
        pick(body_.root(), "the body", "tools", "functions", "tool_choice", "function_call",
             "web_search_options", "enable_search", "enable_code_interpreter");
    request_.forces_call = forces_call(tool_choice) || forces_call(function_call);
    read_each(tools, [&](json::Value tool) { request_.tools.push_back(read_tool(tool)); });
    read_each(functions, [&](json::Value function) {
      request_.tools.push_back(read_function(function, function));
    });
    read_option("web_search", web_search);
    read_option("web_search", enable_search);
    read_option("code_interpreter", enable_code);
    add_unread_sources(body_.root(), request_.tools);
  }

  // An option that switches on a tool of the provider's.
  void read_option(std::string_view tool, json::Value option) {
    if (!option.has_value() || option.raw() == "false") return;
    const auto definition = json::Object().set(option.key(), json::Raw{option.raw()});
    request_.tools.push_back(
        {.name = tool, .definition = joined_.emplace_back(definition.str()), .hosted = true});
  }

  json::Document body_;
  std::deque<std::string> joined_;  // Texts that the body doesn't hold in one piece.
  Request request_;
  std::string_view user_;
  bool streams_ = false;
};

class ChatCompletions final : public Dialect {
 public:
  std::string_view name() const override { return "chat"; }

  std::string error_body(const Error& error, std::string_view metadata) const override {
    return openai_error(error, metadata).str();
  }

  std::string error_event(const Error& error, std::string_view metadata) const override {
    return sse::event(error_body(error, metadata));
  }

 private:
  Result<std::unique_ptr<Question>> question_of(
      json::Document body, const Limits& limits,
      const ResponseStoreOf& /*responses_of*/) const override {
    if (const std::size_t turns = body["messages"].size(); turns > limits.turns) {
      return too_many_turns(turns, limits.turns);
    }
    return std::make_unique<ChatQuestion>(std::move(body));
  }
};

}  // namespace
}  // namespace chat

const Dialect& chat_completions() {
  static const chat::ChatCompletions dialect;
  return dialect;
}

}  // namespace seamline::wire
