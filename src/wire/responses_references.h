#pragma once

#include "wire/dialect.h"

namespace seamline::wire::responses {

// Whether the body's `input` is anything but a list of the whole history.
bool needs_expanding(json::Value body);
// Makes it one, with what `previous_response_id` and references to items stand for. `shelf` may be
// null. Throws Malformed.
Result<json::Document> expand(const json::Document& body, const Limits& limits, const Shelf* shelf);

// Keeps each item of an answer under its id.
void keep_items(Shelf& shelf, const Given& answer);

}  // namespace seamline::wire::responses
