#include <fmt/core.h>

#include <deque>

#include "base/json_writer.h"
#include "wire/chat_answer.h"
#include "wire/chat_message.h"
#include "wire/dialect.h"
#include "wire/members.h"
#include "wire/splice.h"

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

// Calls `read` on each element of a list, and names the one that is malformed.
void read_each(json::Value list, const auto& read) {
  std::size_t index = 0;
  for (const json::Value element : list_of(list)) {
    try {
      read(element);
    } catch (const Malformed& malformed) {
      throw Malformed(fmt::format("{}[{}]: {}", list.key(), index, malformed.what()));
    }
    ++index;
  }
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
    if (stream.has_value() && stream.kind() != json::Kind::boolean) {
      throw Malformed("\"stream\" must be true or false");
    }
    streams_ = stream.is_true();
    user_ = text_of(user).empty() ? text_of(safety_identifier) : user.text();
    request_.wants_json = format.has_value() && format["type"].text() != "text";
    request_.messages.reserve(messages.size());
    read_each(messages, [&](json::Value message) {
      request_.messages.push_back(read_message(message, joined_));
    });
    read_tools();
  }

  std::string_view user() const override { return user_; }
  bool streams() const override { return streams_; }
  guard::Request take_request() override { return std::move(request_); }

  std::string rewrite(const history::Plan& plan) const override {
    const json::Value messages = body_["messages"];
    Splice splice(body_.source());
    if (!plan.preamble.empty()) {
      const bool alone = std::ranges::all_of(plan.messages, is_dropped);
      const auto preamble = json::Object().set("role", "system").set("content", plan.preamble);
      splice.replace(messages.raw().substr(1, 0), preamble.str() + (alone ? "" : ","));
    }
    std::size_t index = 0;
    splice.retain(messages, [&](json::Value message) {
      const history::Rewrite& rewrite = plan.messages.at(index++);
      if (!is_dropped(rewrite)) rewrite_message(splice, message, rewrite);
      return !is_dropped(rewrite);
    });
    return splice.str();
  }

  Result<std::unique_ptr<Answer>> read_answer(std::string_view body,
                                              const TextGate& gate) const override {
    return chat::read_answer(body, gate);
  }

  std::unique_ptr<StreamedAnswer> read_stream(TextGate gate) const override {
    return chat::read_stream(std::move(gate));
  }

 private:
  static bool is_dropped(const history::Rewrite& rewrite) {
    return rewrite.action == history::Rewrite::Action::drop;
  }

  void read_tools() {
    const auto [tools, functions, tool_choice, function_call, web_search, enable_search] =
        pick(body_.root(), "the body", "tools", "functions", "tool_choice", "function_call",
             "web_search_options", "enable_search");
    request_.forces_call = forces_call(tool_choice) || forces_call(function_call);
    read_each(tools, [&](json::Value tool) { request_.tools.push_back(read_tool(tool)); });
    read_each(functions, [&](json::Value function) {
      request_.tools.push_back(read_function(function, function));
    });
    for (const json::Value option : {web_search, enable_search}) {
      if (!option.has_value() || option.raw() == "false") continue;
      const auto definition = json::Object().set(option.key(), json::Raw{option.raw()});
      request_.tools.push_back({.name = "web_search",
                                .definition = joined_.emplace_back(definition.str()),
                                .hosted = true});
    }
  }

  json::Document body_;
  std::deque<std::string> joined_;  // Texts that the body doesn't hold in one piece.
  guard::Request request_;
  std::string_view user_;
  bool streams_ = false;
};

std::string_view type_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::unauthenticated:
      return "authentication_error";
    case ErrorKind::forbidden:
      return "permission_error";
    case ErrorKind::over_quota:
      return "rate_limit_error";
    case ErrorKind::upstream_failed:
    case ErrorKind::upstream_timeout:
    case ErrorKind::internal:
      return "server_error";
    default:
      return "invalid_request_error";
  }
}

class ChatCompletions final : public Dialect {
 public:
  Result<std::unique_ptr<Question>> read(std::string_view body,
                                         const Limits& limits) const override {
    auto document = json::Document::parse(body, {.depth = limits.depth});
    if (!document) return fail(document.error());
    if (const std::size_t turns = (*document)["messages"].size(); turns > limits.turns) {
      return fail(ErrorKind::too_large,
                  fmt::format("the request has {} messages, and the limit is {}; trim the history, "
                              "or raise the server's limit",
                              turns, limits.turns),
                  "too_many_turns");
    }
    try {
      return std::make_unique<ChatQuestion>(std::move(*document));
    } catch (const Malformed& malformed) {
      return fail(ErrorKind::invalid, malformed.what(), "malformed_request");
    }
  }

  std::string error_body(const Error& error, std::string_view metadata) const override {
    const std::string_view prefix = error.message.starts_with("Seamline") ? "" : "Seamline: ";
    json::Object body;
    body.set("error", json::Object()
                          .set("message", std::string(prefix) + error.message)
                          .set("type", type_of(error.kind))
                          .set("param", json::kNull)
                          .set_or_null("code", error.code));
    if (!metadata.empty()) body.set("seamline", json::Raw{metadata});
    return body.str();
  }

  std::string error_event(const Error& error, std::string_view metadata) const override {
    return sse::event(error_body(error, metadata));
  }
};

}  // namespace
}  // namespace chat

const Dialect& chat_completions() {
  static const chat::ChatCompletions dialect;
  return dialect;
}

}  // namespace seamline::wire
