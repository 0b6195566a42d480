#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "net/http.h"

// The bytes that go before a body. `framing` is the sender's own header lines, each ending in CRLF;
// what `headers` says of the host, the connection or the body's length is left out. Both fail on
// text that could start a line of its own.
namespace seamline::net {

Result<std::string> request_head(std::string_view method, std::string_view target,
                                 const Headers& headers, std::string_view framing);
Result<std::string> response_head(int status, const Headers& headers, std::string_view framing);

}  // namespace seamline::net
