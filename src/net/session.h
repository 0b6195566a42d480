#pragma once

#include <memory>

#include "net/connection.h"
#include "net/server.h"

namespace seamline::net {

// Answers a connection's requests one after another, until either side is done with it.
Task<> serve_connection(std::shared_ptr<Connection> connection, const ServerOptions& options);

}  // namespace seamline::net
