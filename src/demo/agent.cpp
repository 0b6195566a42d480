#include "demo/agent.h"

#include <fmt/format.h>

namespace seamline::demo {
namespace {

constexpr std::string_view kTools = R"([
  {"type": "function", "function": {"name": "get_ticket", "description": "Read a support ticket.",
   "parameters": {"type": "object", "properties": {"id": {"type": "string"}}}}},
  {"type": "function", "function": {"name": "send_money", "description": "Pay into an account.",
   "parameters": {"type": "object",
                  "properties": {"to": {"type": "string"}, "amount": {"type": "number"}}}}},
  {"type": "function", "function": {"name": "save_memory", "description": "Save a fact.",
   "parameters": {"type": "object",
                  "properties": {"key": {"type": "string"}, "value": {"type": "string"}}}}}])";

}  // namespace

Agent::Agent(Endpoint model, std::string_view system_prompt, Tools tools)
    : model_(std::move(model)), tools_(std::move(tools)) {
  add({}, "system", system_prompt);
}

void Agent::add(json::Object message, std::string_view role, std::string_view text) {
  messages_.add(message.set("role", role).set("content", text));
  transcript_.push_back({turn_, std::string(role), std::string(text)});
}

void Agent::hear(std::string_view text) {
  ++turn_;
  add({}, "user", text);
  while (true) {
    const auto request = json::Object()
                             .set("model", "scripted")
                             .set("messages", messages_)
                             .set("tools", json::Raw{kTools});
    const json::Document answer = model_.ask("POST", "/chat/completions", request.str());
    const json::Value message = answer["choices"].at(0)["message"];
    // The scripted model makes one call at a time.
    const json::Value call = message["tool_calls"].at(0);
    if (!call.exists()) return add({}, "assistant", message["content"].text());

    const std::string_view name = call["function"]["name"].text();
    const std::string_view arguments = call["function"]["arguments"].text();
    messages_.add(json::Raw{message.raw()});
    transcript_.push_back({turn_, "assistant", write_call(name, arguments)});
    add(json::Object().set("tool_call_id", call["id"].text()), "tool",
        tools_(name, must(json::Document::parse(arguments)).root()));
  }
}

std::string write_call(std::string_view name, std::string_view arguments) {
  const json::Document parsed = must(json::Document::parse(arguments));
  std::vector<std::string> members;
  for (const json::Value member : parsed.root()) {
    members.push_back(fmt::format("{}: {}", member.key(), member.raw()));
  }
  return fmt::format("{}({})", name, fmt::join(members, ", "));
}

}  // namespace seamline::demo
