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

// For a client, which trusts the certificates in `ca_file`, or the system's if that is empty.
Result<TlsContext> load_trust(const std::string& ca_file);
// For a server. Both files are in PEM format.
Result<TlsContext> load_identity(const std::string& certificate_file, const std::string& key_file);

// Whole days until a server's certificate expires; negative if it has.
int days_left(const TlsContext& identity);

}  // namespace seamline::net
