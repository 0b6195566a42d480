#pragma once

#include "base/result.h"
#include "store/postgres_connection.h"

namespace seamline::store {

// Runs the migrations that are missing, in one transaction. Nodes may call it at the same time.
Result<> update_schema(PostgresConnection& connection);

}  // namespace seamline::store
