#pragma once

#include <memory>
#include <string>

#include "base/result.h"
#include "store/database.h"

namespace seamline::store {

// Connects, and creates the tables or brings them up to date. Fails if a newer Seamline wrote them.
// No message repeats the URL, which may hold a password.
Result<std::unique_ptr<Database>> open_postgres(const std::string& url);

}  // namespace seamline::store
