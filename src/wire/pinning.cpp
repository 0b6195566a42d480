#include "wire/pinning.h"

#include "history/pins.h"
#include "wire/dialect.h"

namespace seamline::wire {

Result<policy::Pin> pin_request(std::string_view name, std::string_view body) {
  const auto question = chat_completions().read(body, {});
  if (!question) return fail(question.error());
  const guard::Request request = (*question)->take_request();
  return history::make_pin(name, request.messages, request.tools);
}

}  // namespace seamline::wire
