#pragma once

#include "action/request.h"

namespace seamline::action {

// Whether the user asked for just what a command reaches: this upload, service, removal or file.
bool is_asked_for(const Target& reach, const Fact& fact, const Request& request);

}  // namespace seamline::action
