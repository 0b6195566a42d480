#pragma once

#include <exception>
#include <stop_token>
#include <string>
#include <vector>

#include "store/database.h"
#include "store/sqlite_connection.h"

namespace seamline::store {

// Thrown by a staged write's next statement once its work is no longer wanted.
struct Abandoned : std::exception {};

// A long write, worked out on a private copy of one owner's rows, so that it holds no lock until it
// is applied. Run the work with Database::stage(). For one thread at a time.
class StagedWrite final : public Transaction {
 public:
  StagedWrite(Owner owner, std::stop_token stop);

  // The work sees only what was copied: the owner's rows, or all of a table without owners.
  // `name` is the table's. `condition` is SQL, and may be empty.
  void copy_from(Reader& reader, std::string_view name, std::string_view condition = {});
  // Repeats its changes. The caller has checked that the copied rows are still the same.
  void apply(Transaction& transaction) const;

  void query(std::string_view sql, Parameters parameters,
             const std::function<void(const Row&)>& each) override;
  std::size_t execute(std::string_view sql, Parameters parameters) override;
  void after_commit(std::function<void()> action) override;
  void run_step(const std::function<void(Transaction&)>& step) override;

 private:
  void note(std::string_view sql, Parameters parameters);

  Owner owner_;
  std::stop_token stop_;
  SqliteConnection copy_{":memory:"};
  std::vector<std::function<void(Transaction&)>> steps_;
};

}  // namespace seamline::store
