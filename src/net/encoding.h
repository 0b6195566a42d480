#pragma once

#include <cstddef>

#include "base/result.h"
#include "net/http.h"

namespace seamline::net {

// Unpacks a body in gzip or zstd, and takes its Content-Encoding away. Stops with `too_large` as
// soon as `max_bytes` are passed; any other coding, or a damaged body, is `invalid`. It can take
// long, so keep it off the connections' threads.
Result<> decode_body(Request& request, std::size_t max_bytes);

}  // namespace seamline::net
