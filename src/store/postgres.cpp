#include "store/postgres.h"

#include <fmt/core.h>
#include <libpq-fe.h>

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "store/postgres_connection.h"
#include "store/postgres_schema.h"
#include "store/schema.h"

namespace seamline::store {
namespace {

constexpr int kMaxConnections = 16;
constexpr int kMaxAttempts = 20;

using Owners = std::set<std::string, std::less<>>;

// One attempt at a write. It holds an advisory lock for each owner that it names. A lock taken
// after a read comes too late to protect that read, so such an attempt only learns which locks the
// next one must start with.
class Attempt final : public Transaction {
 public:
  Attempt(PostgresConnection& connection, Owners& owners)
      : connection_(connection), owners_(owners) {
    connection_.begin("BEGIN ISOLATION LEVEL READ COMMITTED");
    for (const std::string& owner : owners_) send_lock(owner);
  }

  void query(std::string_view sql, Parameters parameters,
             const std::function<void(const Row&)>& each) override {
    lock_owners(parameters);
    has_read_ = true;
    connection_.query(sql, parameters, each);
  }

  std::size_t execute(std::string_view sql, Parameters parameters) override {
    lock_owners(parameters);
    has_read_ = true;
    return connection_.execute(sql, parameters);
  }

  void enqueue(std::string_view sql, Parameters parameters) override {
    lock_owners(parameters);
    connection_.enqueue(sql, parameters);
  }

  void lock(const Owner& owner) override { lock_owners({owner}); }
  void after_commit(std::function<void()> action) override {
    after_commit_.push_back(std::move(action));
  }

  bool locked_too_late() const { return locked_too_late_; }
  std::vector<std::function<void()>> commit() {
    connection_.commit();
    return std::move(after_commit_);
  }

 private:
  void lock_owners(Parameters parameters) {
    for (const Parameter& parameter : parameters) {
      if (!parameter.is_owner) continue;
      const auto [owner, is_new] = owners_.emplace(std::get<std::string_view>(parameter.value));
      if (!is_new) continue;
      locked_too_late_ = has_read_;
      send_lock(*owner);
    }
  }

  void send_lock(const std::string& owner) {
    connection_.enqueue("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", {owner});
  }

  PostgresConnection& connection_;
  Owners& owners_;
  bool has_read_ = false;
  bool locked_too_late_ = false;
  std::vector<std::function<void()>> after_commit_;
};

class PostgresDatabase final : public Database {
 public:
  PostgresDatabase(std::string url, std::unique_ptr<PostgresConnection> first)
      : url_(std::move(url)) {
    idle_.push_back(std::move(first));
  }

  std::string check_integrity() override { return ""; }
  bool is_remote() const override { return true; }

  // Rewriting a table stops every user meanwhile, so only the small table of keys is rewritten.
  // Others queue behind its wait for the lock too, so each attempt is brief.
  Result<> purge() override {
    using namespace std::chrono_literals;
    PostgresConnection connection(url_);
    for (const Table& table : tables()) connection.run_script("VACUUM " + table.name);
    for (const auto end = std::chrono::steady_clock::now() + 10s;;
         std::this_thread::sleep_for(250ms)) {
      try {
        connection.run_script(
            "SET LOCAL lock_timeout = '50ms'; CLUSTER user_keys USING user_keys_pkey");
        return {};
      } catch (const std::runtime_error& error) {
        if (std::chrono::steady_clock::now() > end)
          return fail(ErrorKind::conflict, fmt::format("{}; try again", error.what()));
      }
    }
  }
  Result<> purge_keys() override { return purge(); }

 private:
  // A connection for one transaction, which is abandoned unless it has been committed.
  class Loan final : public Reader {
   public:
    // A thread that has a connection never waits for a second, or all could wait for each other.
    explicit Loan(PostgresDatabase& from) : from_(from), is_counted_(from.current() == nullptr) {
      if (is_counted_) from_.wait_for_turn();
      try {
        connection_ = from_.take_connection();
      } catch (...) {
        if (is_counted_) from_.end_turn();
        throw;
      }
    }
    ~Loan() override {
      if (!is_committed) connection_->abandon();
      from_.give_back(std::move(connection_));
      if (is_counted_) from_.end_turn();
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    void query(std::string_view sql, Parameters parameters,
               const std::function<void(const Row&)>& each) override {
      connection_->query(sql, parameters, each);
    }

    PostgresConnection& connection() const { return *connection_; }
    bool is_committed = false;

   private:
    PostgresDatabase& from_;
    bool is_counted_;
    std::unique_ptr<PostgresConnection> connection_;
  };

  void wait_for_turn() {
    std::unique_lock lock(mutex_);
    turn_ended_.wait(lock, [this] { return turns_ < kMaxConnections; });
    ++turns_;
  }

  void end_turn() {
    const std::lock_guard lock(mutex_);
    --turns_;
    turn_ended_.notify_one();
  }

  void give_back(std::unique_ptr<PostgresConnection> connection) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(connection));
  }

  std::unique_ptr<PostgresConnection> take_connection() {
    while (true) {
      std::unique_lock lock(mutex_);
      if (idle_.empty()) break;
      auto connection = std::move(idle_.back());
      idle_.pop_back();
      lock.unlock();
      if (connection->is_usable()) return connection;
    }
    return std::make_unique<PostgresConnection>(url_);
  }

  std::unique_ptr<Reader> begin_read() override {
    auto loan = std::make_unique<Loan>(*this);
    loan->connection().begin("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    return loan;
  }

  // The server doesn't say, so only a failed write shows it.
  bool has_room_for(std::size_t /*bytes*/) const override { return true; }

  void run_write(const std::function<void(Transaction&)>& work) override {
    Owners owners;
    for (int count = 0; count < kMaxAttempts; ++count) {
      if (const auto actions = try_write(work, owners)) {
        for (const auto& action : *actions) action();
        return;
      }
    }
    throw std::runtime_error("the database failed: a write kept colliding with others");
  }

  // What to do after the commit; nothing if the write must run again.
  std::optional<std::vector<std::function<void()>>> try_write(
      const std::function<void(Transaction&)>& work, Owners& owners) {
    Loan loan(*this);
    Attempt attempt(loan.connection(), owners);
    try {
      work(attempt);
      if (attempt.locked_too_late()) return std::nullopt;
      auto actions = attempt.commit();
      loan.is_committed = true;
      return actions;
    } catch (const Deadlock&) {
      return std::nullopt;
    } catch (const std::exception&) {
      if (attempt.locked_too_late()) return std::nullopt;
      throw;
    }
  }

  std::string url_;
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  int turns_ = 0;
  std::vector<std::unique_ptr<PostgresConnection>> idle_;
};

// libpq's own complaint would quote the password.
bool is_postgres_url(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  const std::string_view authority = std::string_view(url).substr(0, url.find('?'));
  return options && (url.starts_with("postgres://") || url.starts_with("postgresql://")) &&
         authority.find('@') == authority.rfind('@');
}

}  // namespace

Result<std::unique_ptr<Database>> open_postgres(const std::string& url) {
  if (!is_postgres_url(url)) {
    return fail(ErrorKind::invalid,
                "the database's URL must look like postgresql://USER:PASSWORD@HOST:PORT/NAME, with "
                "any special character in the password percent-encoded");
  }
  auto connection = std::make_unique<PostgresConnection>(url);
  if (auto updated = update_schema(*connection); !updated) return fail(updated.error());
  return std::make_unique<PostgresDatabase>(url, std::move(connection));
}

}  // namespace seamline::store
