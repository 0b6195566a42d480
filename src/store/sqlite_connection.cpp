#include "store/sqlite_connection.h"

#include <sqlite3.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace seamline::store {
namespace {

constexpr int kBusyMillis = 30'000;

class SqliteRow final : public Row {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  std::int64_t integer(int column) const override {
    return sqlite3_column_int64(statement_, column);
  }

  std::string_view bytes(int column) const override {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3_stmt* statement_;
};

// SQLite reads a null pointer as NULL, not as no bytes.
const char* data_of(std::string_view bytes) {
  return bytes.empty() ? "" : &bytes.front();
}

int bind(sqlite3_stmt* statement, int index, const Parameter& parameter) {
  if (const auto* number = std::get_if<std::int64_t>(&parameter.value)) {
    return sqlite3_bind_int64(statement, index, *number);
  }
  if (const auto* text = std::get_if<std::string_view>(&parameter.value)) {
    return sqlite3_bind_text64(statement, index, data_of(*text), text->size(), nullptr,
                               SQLITE_UTF8);
  }
  const std::string_view blob = std::get<Blob>(parameter.value).bytes;
  return sqlite3_bind_blob64(statement, index, data_of(blob), blob.size(), nullptr);
}

}  // namespace

SqliteConnection::SqliteConnection(const std::filesystem::path& file)
    : connection_(nullptr, sqlite3_close_v2) {
  // Counting allocations takes a lock that all connections share.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  check(status);
  sqlite3_busy_timeout(opened, kBusyMillis);
  run_script("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF");
}

void SqliteConnection::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_DONE) return;
  throw std::runtime_error(std::string("the database failed: ") +
                           sqlite3_errmsg(connection_.get()));
}

sqlite3_stmt* SqliteConnection::prepared(std::string_view sql) {
  for (auto [entry, end] = statements_.equal_range(sql); entry != end; ++entry) {
    if (sqlite3_stmt_busy(entry->second.get()) == 0) return entry->second.get();
  }
  // SQLite numbers "$2" by its first appearance, and "?2" by its digits.
  std::string numbered(sql);
  std::ranges::replace(numbered, '$', '?');
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v3(connection_.get(), numbered.c_str(), -1, SQLITE_PREPARE_PERSISTENT,
                           &statement, nullptr));
  statements_.emplace(sql, Statement(statement, sqlite3_finalize));
  return statement;
}

void SqliteConnection::query(std::string_view sql, Parameters parameters,
                             const std::function<void(const Row&)>& each) {
  const Statement running(prepared(sql), sqlite3_reset);
  if (std::cmp_not_equal(parameters.size(), sqlite3_bind_parameter_count(running.get()))) {
    throw std::logic_error("wrong number of parameters for " + std::string(sql));
  }
  int index = 0;
  for (const Parameter& parameter : parameters) check(bind(running.get(), ++index, parameter));
  int status = SQLITE_OK;
  while ((status = sqlite3_step(running.get())) == SQLITE_ROW) each(SqliteRow(running.get()));
  check(status);
}

std::size_t SqliteConnection::execute(std::string_view sql, Parameters parameters) {
  query(sql, parameters, [](const Row&) {});
  return static_cast<std::size_t>(sqlite3_changes64(connection_.get()));
}

void SqliteConnection::after_commit(std::function<void()> action) {
  after_commit_.push_back(std::move(action));
}

void SqliteConnection::run_script(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void SqliteConnection::commit() {
  execute("COMMIT", {});
  for (const auto& action : std::exchange(after_commit_, {})) action();
}

bool SqliteConnection::roll_back() noexcept try {
  after_commit_.clear();
  if (sqlite3_get_autocommit(connection_.get()) == 0) execute("ROLLBACK", {});
  return true;
} catch (const std::exception&) {
  return false;
}

}  // namespace seamline::store
