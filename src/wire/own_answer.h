#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "history/message.h"
#include "wire/dialect.h"

namespace seamline::wire {

// What a provider would send in answer to `body` if its model made just these calls: a whole body,
// or a stream's events. A call without an id gets one. Nothing if the request doesn't declare their
// tools, or the provider would refuse them in a later request because no reasoning of its own led
// to them.
std::optional<std::string> answer_with_calls(const Dialect& dialect, std::string_view body,
                                             std::span<const history::Call> calls);

}  // namespace seamline::wire
