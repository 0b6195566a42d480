#include "wire/typed_stream.h"

#include "base/text.h"
#include "wire/errors.h"
#include "wire/extras.h"
#include "wire/members.h"

namespace seamline::wire {

Result<Step> TypedStream::take(const sse::Event& event) {
  const std::string_view data = text::trim(event.data);
  // Some servers end these streams as they would end a chat completion.
  if (data.empty() || data == "[DONE]") return Step{};
  const auto parsed = json::Document::parse(data);
  if (!parsed) return unreadable_answer(parsed.error().message);
  const json::Value root = parsed->root();
  try {
    const std::string_view type = text_of(pick(root, "an event", "type")[0]);
    if (type == "error" || event.name == "error" || (type.empty() && reports_error(root))) {
      if (carries_call(root)) return unfinished_answer();
      return Step{.events = sse::event(data, "error"), .is_error = true};
    }
    // The type becomes the name of the event that the client gets.
    if (type.empty() || type.find_first_of("\r\n") != std::string_view::npos) {
      throw Malformed("an event has no type");
    }
    return take_event(type, root);
  } catch (const Malformed& malformed) {
    return unreadable_answer(malformed.what());
  }
}

Step TypedStream::pass_unknown(std::string_view type, json::Value data, bool a_call_has_begun) {
  if (a_call_has_begun || carries_call(data)) return {.waits = a_call_has_begun};
  return {sse::event(data.raw(), type)};
}

}  // namespace seamline::wire
