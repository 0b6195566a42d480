#pragma once

#include <memory>
#include <string>

#include "base/result.h"

namespace boost::asio::ssl {
class context;
}

// Both sides speak TLS 1.2 or later.
namespace seamline::net {

using TlsContext = std::shared_ptr<boost::asio::ssl::context>;

// For a client, which trusts the system's certificates and those in `ca_file`, if there is one.
Result<TlsContext> load_trust(const std::string& ca_file);
// For a server. Both files are in PEM format.
Result<TlsContext> load_identity(const std::string& certificate_file, const std::string& key_file);

// Whole days until a server's certificate expires; negative if it has.
int days_left(const TlsContext& identity);

}  // namespace seamline::net
