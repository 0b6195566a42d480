#include "store/postgres_connection.h"

#include <fmt/core.h>
#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <utility>

#include "base/text.h"
#include "store/postgres_values.h"

namespace seamline::store {
namespace {

constexpr std::size_t kMaxStatements = 1000;
constexpr std::size_t kMaxAwaited = 500;
constexpr int kRowsPerFetch = 500;
constexpr std::int64_t kLargestPage = 10'000;

// A plan is made once, maybe while its table is still empty, so it must not choose to scan. A node
// that freezes must not keep its users' locks. A commit must be on disk before it is acknowledged.
constexpr std::string_view kSettings =
    "SELECT set_config('enable_seqscan', 'off', $1 = 1), set_config('jit', 'off', $1 = 1), "
    "set_config('lock_timeout', '30s', $1 = 1), "
    "set_config('idle_in_transaction_session_timeout', '30s', $1 = 1), "
    "CASE current_setting('synchronous_commit') WHEN 'off' "
    "THEN set_config('synchronous_commit', 'on', $1 = 1) END";
// A frozen server still acknowledges packets, so the network never times out.
constexpr int kLongestSilenceMillis = 60'000;

PGconn* connect(const std::string& url) {
  // What the URL says overrides those before it.
  const std::array<const char*, 8> names{
      "connect_timeout",           "keepalives_idle", "keepalives_interval", "tcp_user_timeout",
      "fallback_application_name", "dbname",          "client_encoding",     nullptr};
  const std::array<const char*, 8> values{"10",       "15",        "5",   "30000",
                                          "seamline", url.c_str(), "UTF8"};
  return PQconnectdbParams(names.data(), values.data(), 1);
}

// Only the primary message is passed on, since the details may quote a row.
[[noreturn]] void throw_failure(const PGresult* answer, const PGconn* connection) {
  const char* primary = PQresultErrorField(answer, PG_DIAG_MESSAGE_PRIMARY);
  const char* state = PQresultErrorField(answer, PG_DIAG_SQLSTATE);
  const std::string message =
      "the database failed: " +
      text::collapse_spaces(text::trim(primary != nullptr ? primary : PQerrorMessage(connection)));
  if (state != nullptr && std::string_view(state) == "40P01") throw Deadlock(message);
  throw std::runtime_error(message);
}

bool has_succeeded(const PGresult* answer) {
  const ExecStatusType status = PQresultStatus(answer);
  return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK;
}

// Whether the rows may be too many to hold at once.
bool is_scan(std::string_view sql, Parameters parameters) {
  if (!sql.starts_with("SELECT")) return false;
  if (parameters.empty()) return true;
  const auto* last = std::get_if<std::int64_t>(&parameters.back().value);
  return last != nullptr && *last > kLargestPage &&
         sql.ends_with(fmt::format("LIMIT ${}", parameters.size()));
}

}  // namespace

PostgresConnection::PostgresConnection(const std::string& url)
    : connection_(connect(url), PQfinish) {
  check(static_cast<int>(PQstatus(connection_.get()) == CONNECTION_OK));
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
  check(PQenterPipelineMode(connection_.get()));
  // A pooler makes up the process id that it greets a client with.
  is_pooled_ = integer("SELECT $1 - pg_backend_pid()", {PQbackendPID(connection_.get())}) != 0;
  if (!is_pooled_) execute(kSettings, {false});
}

void PostgresConnection::begin(std::string_view statement) {
  enqueue(statement, {});
  if (is_pooled_) enqueue(kSettings, {true});
}

void PostgresConnection::await_answer() {
  while (PQisBusy(connection_.get()) == 1) {
    pollfd socket{.fd = PQsocket(connection_.get()), .events = POLLIN};
    if (::poll(&socket, 1, kLongestSilenceMillis) == 0) {
      connection_.reset();
      awaited_.clear();
      throw std::runtime_error("the database failed: it has stopped answering");
    }
    if (PQconsumeInput(connection_.get()) != 1) return;
  }
}

void PostgresConnection::check(int succeeded) const {
  if (succeeded != 1) throw_failure(nullptr, connection_.get());
}

void PostgresConnection::send(std::string_view sql, Parameters parameters, bool is_reused) {
  if (is_synced_ || awaited_.size() >= kMaxAwaited) wait();
  const PostgresParameters bound(sql, parameters);
  const auto count = static_cast<int>(parameters.size());
  std::string key(sql);
  for (const unsigned type : bound.types) key += static_cast<char>(type);
  auto statement = statements_.find(key);
  if (statement == statements_.end() && is_reused && !is_pooled_ &&
      statements_.size() < kMaxStatements) {
    std::string name = fmt::format("s{}", ++names_);
    check(PQsendPrepare(connection_.get(), name.c_str(), std::string(sql).c_str(), count,
                        bound.types.data()));
    statement = statements_.emplace(key, std::move(name)).first;
    awaited_.push_back(std::move(key));
  }
  check(statement == statements_.end()
            ? PQsendQueryParams(connection_.get(), std::string(sql).c_str(), count,
                                bound.types.data(), bound.values.data(), bound.lengths.data(),
                                bound.formats.data(), 1)
            : PQsendQueryPrepared(connection_.get(), statement->second.c_str(), count,
                                  bound.values.data(), bound.lengths.data(), bound.formats.data(),
                                  1));
  awaited_.emplace_back();
}

PostgresConnection::Answer PostgresConnection::wait() {
  PGconn* connection = connection_.get();
  if (!std::exchange(is_synced_, false)) check(PQpipelineSync(connection));
  const auto next = [&] {
    await_answer();
    return Answer(PQgetResult(connection), PQclear);
  };
  Answer kept(nullptr, PQclear);
  bool has_failed = false;
  for (const std::string& prepared : std::exchange(awaited_, {})) {
    Answer answer = next();
    const bool succeeded = has_succeeded(answer.get());
    if (!succeeded) statements_.erase(prepared);
    if (!has_failed) kept = std::move(answer);
    has_failed = has_failed || !succeeded;
    if (PQstatus(connection) != CONNECTION_OK) throw_failure(kept.get(), connection);
    next();  // A null ends each statement's answers.
  }
  const bool is_in_step = PQresultStatus(next().get()) == PGRES_PIPELINE_SYNC;
  if (has_failed || !is_in_step) throw_failure(kept.get(), connection);
  return kept;
}

void PostgresConnection::scan(std::string_view sql, Parameters parameters,
                              const std::function<void(const Row&)>& each) {
  const std::size_t cursor = ++names_;
  send(fmt::format("DECLARE c{} NO SCROLL CURSOR FOR {}", cursor, sql), parameters, false);
  for (int rows = kRowsPerFetch; rows == kRowsPerFetch;) {
    send(fmt::format("FETCH {} FROM c{}", kRowsPerFetch, cursor), {}, false);
    rows = each_row(*wait(), each);
  }
  send(fmt::format("CLOSE c{}", cursor), {}, false);
}

void PostgresConnection::query(std::string_view sql, Parameters parameters,
                               const std::function<void(const Row&)>& each) {
  if (is_scan(sql, parameters)) return scan(sql, parameters, each);
  send(sql, parameters, true);
  each_row(*wait(), each);
}

std::size_t PostgresConnection::execute(std::string_view sql, Parameters parameters) {
  send(sql, parameters, true);
  return static_cast<std::size_t>(text::parse_integer(PQcmdTuples(wait().get())).value_or(0));
}

void PostgresConnection::enqueue(std::string_view sql, Parameters parameters) {
  send(sql, parameters, true);
}

void PostgresConnection::run_script(const std::string& sql) {
  if (!awaited_.empty()) wait();
  check(PQexitPipelineMode(connection_.get()));
  const Answer answer(PQexec(connection_.get(), sql.c_str()), PQclear);
  const int entered = PQenterPipelineMode(connection_.get());
  if (!has_succeeded(answer.get())) throw_failure(answer.get(), connection_.get());
  check(entered);
}

void PostgresConnection::commit() {
  send("COMMIT", {}, false);
  // After a failure that the caller swallowed, COMMIT succeeds by rolling back.
  if (std::string_view(PQcmdStatus(wait().get())) != "COMMIT") {
    throw std::runtime_error("the database failed: a statement of this write had failed");
  }
}

void PostgresConnection::abandon() noexcept {
  try {
    // A failure among these would make the server skip the ROLLBACK.
    if (!awaited_.empty()) wait();
    send("ROLLBACK", {}, false);
    check(PQpipelineSync(connection_.get()));
    is_synced_ = true;
  } catch (const std::exception&) {
    connection_.reset();
  }
}

bool PostgresConnection::is_usable() noexcept {
  try {
    if (PQstatus(connection_.get()) != CONNECTION_OK) return false;
    if (is_synced_) wait();
  } catch (const std::exception&) {
    return false;
  }
  // All that a server sends unasked is its farewell.
  pollfd socket{.fd = PQsocket(connection_.get()), .events = POLLIN};
  return ::poll(&socket, 1, 0) == 0;
}

}  // namespace seamline::store
