#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "store/database.h"

struct sqlite3;
struct sqlite3_stmt;

namespace seamline::store {

// One connection with its prepared statements, for one thread at a time.
class SqliteConnection final : public Transaction {
 public:
  explicit SqliteConnection(const std::filesystem::path& file);

  void query(std::string_view sql, Parameters parameters,
             const std::function<void(const Row&)>& each) override;
  std::size_t execute(std::string_view sql, Parameters parameters) override;
  void after_commit(std::function<void()> action) override;

  void run_script(const std::string& sql);
  void commit();
  // Does nothing outside a transaction. Returns false if the connection is of no more use.
  bool roll_back() noexcept;

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  sqlite3_stmt* prepared(std::string_view sql);
  void check(int status) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::multimap<std::string, Statement, std::less<>> statements_;
  std::vector<std::function<void()>> after_commit_;
};

}  // namespace seamline::store
