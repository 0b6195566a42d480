#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "store/database.h"

struct pg_conn;
struct pg_result;

namespace seamline::store {

// The server undid the transaction to break a deadlock, so it can be run again.
struct Deadlock : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One connection with its prepared statements, for one thread at a time. Statements are pipelined:
// those whose results nobody needs travel with the next one that is waited for.
class PostgresConnection final : public Reader {
 public:
  explicit PostgresConnection(const std::string& url);

  void query(std::string_view sql, Parameters parameters,
             const std::function<void(const Row&)>& each) override;
  std::size_t execute(std::string_view sql, Parameters parameters);
  void enqueue(std::string_view sql, Parameters parameters);
  // Several statements, or one that cannot be in a transaction.
  void run_script(const std::string& sql);

  // `statement` is a BEGIN.
  void begin(std::string_view statement);
  void commit();
  // Ends the transaction without waiting for the server.
  void abandon() noexcept;
  // False if the server has closed the connection. Only between transactions.
  bool is_usable() noexcept;

 private:
  using Answer = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  void send(std::string_view sql, Parameters parameters, bool is_reused);
  // The answer to the last statement sent. Throws the first failure among those before it.
  Answer wait();
  void scan(std::string_view sql, Parameters parameters,
            const std::function<void(const Row&)>& each);
  void await_answer();
  void check(int succeeded) const;

  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  std::map<std::string, std::string> statements_;  // Names, by SQL and types.
  // For each answer awaited: the key in `statements_` if it is a preparation's, else empty.
  std::vector<std::string> awaited_;
  bool is_synced_ = false;
  // A pooler may give each transaction another session, so nothing can be left in one.
  bool is_pooled_ = true;
  std::size_t names_ = 0;
};

}  // namespace seamline::store
