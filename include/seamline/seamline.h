#pragma once

// The whole public API, which docs/library.md describes. All text is UTF-8. A later version may add
// members at the end of a struct, and values at the end of an enum.
#include <seamline/conversation.h>
#include <seamline/exception.h>
#include <seamline/memory.h>
#include <seamline/policy.h>
