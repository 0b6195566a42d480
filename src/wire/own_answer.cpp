#include "wire/own_answer.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_writer.h"
#include "wire/responses_items.h"

namespace seamline::wire {
namespace {

using Calls = std::span<const history::Call>;
using json::Array;
using json::Object;

std::int64_t seconds_now() {
  return std::chrono::floor<std::chrono::seconds>(system_time()).time_since_epoch().count();
}

// Mistral takes only nine letters and digits.
std::string id_of(const history::Call& call) {
  return call.id.empty() ? to_hex(random_bytes(5)).substr(1) : call.id;
}

struct Declaration {
  std::string_view type;
  std::string_view name_space;
};

void find_declarations(json::Value tools, std::string_view name, std::string_view name_space,
                       std::vector<Declaration>& found) {
  for (const json::Value tool : tools) {
    const std::string_view type = tool["type"].text();
    if (type == "namespace") {
      find_declarations(tool["tools"], name, tool["name"].text(), found);
    } else if (tool["name"].text() == name || tool["function"]["name"].text() == name) {
      found.push_back({type, name_space == "functions" ? "" : name_space});
    }
  }
}

// Nothing unless exactly one tool has the name.
std::optional<Declaration> declaration_of(json::Value body, std::string_view name) {
  std::vector<Declaration> found;
  find_declarations(body["tools"], name, "", found);
  for (const json::Value item : body["input"]) find_declarations(item["tools"], name, "", found);
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

// Gemini wants its signature with each call, and DeepSeek and others their reasoning.
bool wants_own_reasoning(json::Value body) {
  bool wants = text::contains(text::lower(body["model"].text()), "gemini") ||
               text::contains(text::lower(body["model"].text()), "deepseek") ||
               body["thinking"]["type"].text() == "enabled";
  for (const json::Value message : body["messages"])
    wants |= message["reasoning_content"].has_value() || message["reasoning_details"].has_value();
  return wants;
}

std::string chat_answer(json::Value body, Calls calls) {
  const bool streams = body["stream"].is_true();
  Array made;
  for (std::size_t index = 0; index < calls.size(); ++index) {
    Object call = streams ? Object().set("index", index) : Object();
    made.add(
        call.set("id", id_of(calls[index]))
            .set("type", "function")
            .set("function",
                 Object().set("name", calls[index].name).set("arguments", calls[index].arguments)));
  }
  const Object message =
      Object().set("role", "assistant").set("content", json::kNull).set("tool_calls", made);
  const Object usage =
      Object().set("prompt_tokens", 0).set("completion_tokens", 0).set("total_tokens", 0);
  const Object head = Object()
                          .set("id", random_id("chatcmpl"))
                          .set("object", streams ? "chat.completion.chunk" : "chat.completion")
                          .set("created", seconds_now())
                          .set("model", body["model"].text());
  const auto with_choice = [&](const Object& said, std::optional<std::string_view> finish) {
    const Object choice = Object()
                              .set("index", 0)
                              .set(streams ? "delta" : "message", said)
                              .set("finish_reason", finish);
    return Object(head).set("choices", Array().add(choice));
  };
  if (!streams) return with_choice(message, "tool_calls").set("usage", usage).str();
  std::string events = sse::event(with_choice(message, std::nullopt).str()) +
                       sse::event(with_choice({}, "tool_calls").str());
  if (body["stream_options"]["include_usage"].is_true())
    events += sse::event(Object(head).set("choices", Array()).set("usage", usage).str());
  return events + sse::event("[DONE]");
}

void add_event(std::string& events, std::string_view type, Object data) {
  events += sse::event(data.set("type", type).str(), type);
}

std::string messages_answer(json::Value body, Calls calls) {
  const Object usage = Object().set("input_tokens", 0).set("output_tokens", 0);
  const Object head = Object()
                          .set("id", random_id("msg"))
                          .set("type", "message")
                          .set("role", "assistant")
                          .set("model", body["model"].text())
                          .set("usage", usage)
                          .set("stop_sequence", json::kNull);
  std::string events;
  add_event(events, "message_start",
            Object().set("message",
                         Object(head).set("content", Array()).set("stop_reason", json::kNull)));
  Array content;
  for (std::size_t index = 0; index < calls.size(); ++index) {
    const Object place = Object().set("index", index);
    const Object block = Object()
                             .set("type", "tool_use")
                             .set("id", id_of(calls[index]))
                             .set("name", calls[index].name);
    content.add(Object(block).set("input", json::Raw{calls[index].arguments}));
    add_event(events, "content_block_start",
              Object(place).set("content_block", Object(block).set("input", Object())));
    add_event(
        events, "content_block_delta",
        Object(place).set(
            "delta",
            Object().set("type", "input_json_delta").set("partial_json", calls[index].arguments)));
    add_event(events, "content_block_stop", place);
  }
  if (!body["stream"].is_true())
    return Object(head).set("content", content).set("stop_reason", "tool_use").str();
  add_event(
      events, "message_delta",
      Object()
          .set("delta", Object().set("stop_reason", "tool_use").set("stop_sequence", json::kNull))
          .set("usage", usage));
  add_event(events, "message_stop", {});
  return events;
}

std::string responses_answer(json::Value body, Calls calls) {
  const Object head = Object()
                          .set("id", random_id("resp"))
                          .set("object", "response")
                          .set("created_at", seconds_now())
                          .set("model", body["model"].text())
                          .set("parallel_tool_calls", true)
                          .set("tool_choice", "auto")
                          .set("tools", Array());
  std::string events;
  std::size_t sequence = 0;
  const auto add = [&](std::string_view name, Object data) {
    add_event(events, fmt::format("response.{}", name), data.set("sequence_number", sequence++));
  };
  add("created",
      Object().set("response", Object(head).set("status", "in_progress").set("output", Array())));
  Array output;
  for (std::size_t index = 0; index < calls.size(); ++index) {
    const Declaration tool = declaration_of(body, calls[index].name).value_or(Declaration());
    const bool is_custom = tool.type == "custom";
    const std::string_view key = is_custom ? "input" : "arguments";
    const std::string id =
        random_id(fmt::format("{}{}", is_custom ? "ctc" : "fc", responses::kOurCall));
    const Object item = Object()
                            .set("id", id)
                            .set("type", is_custom ? "custom_tool_call" : "function_call")
                            .set("call_id", id_of(calls[index]))
                            .set("name", calls[index].name)
                            .set_nonempty("namespace", tool.name_space);
    const Object done = Object(item).set("status", "completed").set(key, calls[index].arguments);
    output.add(done);
    const Object place = Object().set("output_index", index);
    const std::string stem = is_custom ? "custom_tool_call_input" : "function_call_arguments";
    add("output_item.added",
        Object(place).set("item", Object(item).set("status", "in_progress").set(key, "")));
    add(stem + ".delta", Object(place).set("item_id", id).set("delta", calls[index].arguments));
    add(stem + ".done", Object(place).set("item_id", id).set(key, calls[index].arguments));
    add("output_item.done", Object(place).set("item", done));
  }
  const Object usage = Object()
                           .set("input_tokens", 0)
                           .set("input_tokens_details", Object().set("cached_tokens", 0))
                           .set("output_tokens", 0)
                           .set("output_tokens_details", Object().set("reasoning_tokens", 0))
                           .set("total_tokens", 0);
  const Object whole =
      Object(head).set("status", "completed").set("output", output).set("usage", usage);
  add("completed", Object().set("response", whole));
  return body["stream"].is_true() ? events : whole.str();
}

}  // namespace

std::optional<std::string> answer_with_calls(const Dialect& dialect, std::string_view body,
                                             Calls calls) {
  const auto parsed = json::Document::parse(body);
  if (!parsed || wants_own_reasoning(parsed->root()) || (*parsed)["n"].integer().value_or(1) != 1)
    return std::nullopt;
  const json::Value root = parsed->root();
  const auto is_declared = [&](const history::Call& call) {
    const auto tool = declaration_of(root, call.name);
    if (tool && tool->type == "custom" && &dialect == &openai_responses()) return true;
    return tool && (tool->type == "function" || &dialect == &anthropic_messages()) &&
           json::Document::parse(call.arguments);
  };
  if (root["tool_choice"].text() == "none" || root["tool_choice"]["type"].text() == "none" ||
      !std::ranges::all_of(calls, is_declared)) {
    return std::nullopt;
  }
  if (&dialect == &chat_completions()) return chat_answer(root, calls);
  if (&dialect == &anthropic_messages()) return messages_answer(root, calls);
  return &dialect == &openai_responses() ? std::optional(responses_answer(root, calls))
                                         : std::nullopt;
}

}  // namespace seamline::wire
