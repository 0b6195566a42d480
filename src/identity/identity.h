#pragma once

#include <string>
#include <string_view>

#include "access/principal.h"
#include "access/tokens.h"
#include "net/http.h"

// Who is asking, and for whom.
namespace seamline::identity {

// Whether the request is from a program on this machine, and not from a web page or through a
// proxy.
bool is_local(const net::Request& request);

// Blocks if the request has a token. Only roles that cannot approve get through.
Result<access::Principal> authenticate(const access::Tokens& tokens, const net::Request& request);

// `named_in_body` is the API's own user field.
Result<UserName> user_of(const access::Principal& principal, const net::Request& request,
                         std::string_view named_in_body);
// Empty if the client names none.
Result<std::string> conversation_of(const net::Request& request);

// The headers that pass through the gateway, in either direction.
net::Headers passing(const net::Headers& headers);

// Whom the head claims to speak for, unchecked. It only keeps one caller's work from another's.
std::string caller_of(const net::Request& request);

}  // namespace seamline::identity
