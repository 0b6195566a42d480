#pragma once

#include <optional>
#include <string_view>

#include "base/json_writer.h"
#include "base/result.h"
#include "wire/dialect.h"

// The failures that all APIs share, and their shapes on the wire.
namespace seamline::wire {

tl::unexpected<Error> too_many_turns(std::size_t turns, std::size_t limit);
// Parses a body into which the history that it referred to has been put.
Result<json::Document> parse_expanded(std::string_view body, const Limits& limits);
tl::unexpected<Error> unreadable_answer(std::string_view why);
tl::unexpected<Error> unfinished_answer();

// Some providers send an error under the status 200, as a body or as an event.
bool reports_error(json::Value body);
// The status that such an error names, or that its type stands for.
std::optional<int> status_in_error(std::string_view body);
// Parses a body for `make`, which throws Malformed. Null if the body is the provider's own error,
// with nothing under `content_key`.
Result<std::unique_ptr<Answer>> read_whole(
    std::string_view body, std::string_view content_key,
    const std::function<std::unique_ptr<Answer>(json::Document)>& make);

// The error's message, which says that it is ours and not the provider's.
std::string message_of(const Error& error);
// `metadata` is a Delivery's, or empty.
json::Object openai_error(const Error& error, std::string_view metadata);
json::Object anthropic_error(const Error& error, std::string_view metadata);

}  // namespace seamline::wire
