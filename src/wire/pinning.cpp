#include "wire/pinning.h"

#include "base/text.h"
#include "history/pins.h"
#include "wire/dialect.h"

namespace seamline::wire {
namespace {

// Broken JSON must not pass for a prompt, and a prompt may begin with a {{variable}}.
bool is_meant_as_json(std::string_view source) {
  const std::string tight = text::without_spaces(source);
  return tight.starts_with("[{") || (tight.starts_with('{') && !tight.starts_with("{{"));
}

const Dialect& dialect_of(json::Value body) {
  if (body["input"].exists() || body["instructions"].exists()) return openai_responses();
  // Chat Completions keeps a tool's name one level down.
  const bool is_anthropic = body["system"].exists() || body["tools"].at(0)["name"].exists();
  return is_anthropic ? anthropic_messages() : chat_completions();
}

Result<policy::Pin> pin_request(std::string_view name, std::string_view body) {
  const auto question = json::Document::parse(body).and_then(
      [&](const json::Document& parsed) { return dialect_of(parsed.root()).read(body, {}); });
  if (!question) return fail(question.error());
  const Request request = (*question)->take_request();
  return history::make_pin(name, request.messages, request.tools);
}

policy::Pin pin_prompt(std::string_view name, std::string_view prompt) {
  policy::Pin pin{.name = std::string(name)};
  if (!prompt.empty()) pin.system.emplace_back(prompt);
  return pin;
}

}  // namespace

Result<policy::Pin> pin_source(std::string_view name, std::string_view source) {
  auto pin = is_meant_as_json(source) ? pin_request(name, source)
                                      : Result<policy::Pin>(pin_prompt(name, text::trim(source)));
  if (pin && pin->system.empty() && pin->tools.empty() && pin->examples.empty()) {
    return fail(ErrorKind::invalid, "it has no system prompt, examples or tools to pin");
  }
  return pin;
}

}  // namespace seamline::wire
