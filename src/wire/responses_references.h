#pragma once

#include "wire/dialect.h"

namespace seamline::wire::responses {

// Whether the body's `input` is anything but a list of the whole history.
bool needs_expanding(json::Value body);
// Makes it one, with what `previous_response_id` and references to items stand for. `responses` may
// be null. Throws Malformed.
Result<json::Document> expand(const json::Document& body, const Limits& limits,
                              const ResponseStore* responses);

// Keeps each item of an answer under its id.
void keep_items(ResponseStore& responses, const Given& answer);

}  // namespace seamline::wire::responses
