#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "store/postgres_connection.h"

namespace seamline::store {

// A migration, which is written for SQLite, as PostgreSQL takes it.
std::string for_postgres(std::string_view script);

// Runs the migrations that are missing, in one transaction. Nodes may call it at the same time.
Result<> update_schema(PostgresConnection& connection);

}  // namespace seamline::store
