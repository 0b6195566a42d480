#pragma once

#include "api/schema.h"

namespace seamline::api {

// What memory::to_json() gives for an entry, and the members that it adds for a history.
Schema memory_schema();
Schema::Members history_members();
// The write gate's outcome.
Schema outcome_schema();

}  // namespace seamline::api
