#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/clock.h"
#include "base/enum_names.h"
#include "base/ids.h"
#include "base/result.h"

// Statements number their parameters $1, $2... A failing database throws std::runtime_error.
// CONTRIBUTING.md gives the SQL that both databases take.
namespace seamline::store {

struct Blob {
  std::string_view bytes;
};

// A view of one argument, which must outlive the statement.
struct Parameter {
  Parameter(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  Parameter(Time time) : value(to_millis(time)) {}
  Parameter(std::string_view text) : value(text) {}
  Parameter(const std::string& text) : value(std::string_view(text)) {}
  Parameter(NamedEnum auto named) : value(name_of(named)) {}
  template <typename Tag>
  Parameter(const Id<Tag>& id) : value(std::string_view(id.str())) {}
  Parameter(const Owner& owner) : value(std::string_view(owner.str())), is_owner(!owner.empty()) {}
  Parameter(Blob blob) : value(blob) {}

  std::variant<std::int64_t, std::string_view, Blob> value;
  bool is_owner = false;
};

// A view, to be passed on and never kept.
struct Parameters : std::span<const Parameter> {
  Parameters(std::initializer_list<Parameter> list) : span(list.begin(), list.size()) {}
  Parameters(const std::vector<Parameter>& list) : span(list) {}
};

// Valid during the callback that receives it. NULL reads as 0 or as no bytes.
class Row {
 public:
  virtual ~Row() = default;
  virtual std::int64_t integer(int column) const = 0;
  virtual std::string_view bytes(int column) const = 0;
};

// One consistent view of the database. A callback may run other statements.
class Reader {
 public:
  virtual ~Reader() = default;
  virtual void query(std::string_view sql, Parameters parameters,
                     const std::function<void(const Row&)>& each) = 0;

  // The first column of the last row; 0 if there is none.
  std::int64_t integer(std::string_view sql, Parameters parameters) {
    std::int64_t number = 0;
    query(sql, parameters, [&](const Row& row) { number = row.integer(0); });
    return number;
  }
};

class Transaction : public Reader {
 public:
  // Returns how many rows changed.
  virtual std::size_t execute(std::string_view sql, Parameters parameters) = 0;
  // Like execute, but saves a round trip: a failure may throw from a later statement instead.
  virtual void enqueue(std::string_view sql, Parameters parameters) { execute(sql, parameters); }
  // Writes that pass the same Owner as a parameter run one after another, on any node. One that
  // first names an owner after it has read something is run again, which calling this first saves.
  virtual void lock(const Owner& /*owner*/) {}
  // Runs once the transaction is on disk, and never if it isn't. It must not throw or write.
  virtual void after_commit(std::function<void()> action) = 0;
  // Runs `step`. A StagedWrite runs it again when it is applied, in place of the statements that it
  // made: so a step may depend on rows that others change meanwhile.
  virtual void run_step(const std::function<void(Transaction&)>& step) { step(*this); }
};

// Thread-safe, and shared with other processes.
class Database {
 public:
  virtual ~Database() = default;

  // While it lives, the calling thread's reads share one view, which saves beginning one for each.
  // A write on this thread, or refresh(), ends that view. Nothing slow, such as a network call, may
  // happen meanwhile.
  class SharedView {
   public:
    explicit SharedView(Database& database);
    ~SharedView();
    SharedView(const SharedView&) = delete;
    SharedView& operator=(const SharedView&) = delete;

   private:
    friend class Database;
    Database& database_;
    std::shared_ptr<Reader> reader_;
    SharedView* outer_;
  };
  void refresh();

  // Both return what `work` returns.
  template <typename Work>
  auto read(Work&& work) {
    const std::shared_ptr<Reader> reader = view();
    const Scope scope(*this, *reader);
    return work(*reader);
  }

  // Returns once the changes are on disk; if `work` throws, none is kept. Returning an error undoes
  // nothing, so check before you change. `work` may run more than once, on any thread, and so must
  // change nothing outside the transaction.
  template <typename Work>
  auto write(Work&& work) {
    using Returned = std::invoke_result_t<Work&, Transaction&>;
    if constexpr (std::is_void_v<Returned>) {
      commit(std::ref(work));
    } else {
      std::optional<Returned> returned;
      commit([&](Transaction& transaction) { returned.emplace(work(transaction)); });
      return std::move(returned).value();  // NOLINT(bugprone-unchecked-optional-access)
    }
  }

  // Runs `work` as a write would, but on `staged`.
  template <typename Work>
  auto stage(Transaction& staged, Work&& work) {
    const Scope scope(*this, staged);
    return work(staged);
  }

  // Fails as `unavailable` if a write of so many bytes is likely to fail. It writes only to find
  // out whether a failure has passed.
  Result<> check_writable(std::size_t bytes);

  // What the engine's own check finds wrong with its files; empty if nothing.
  virtual std::string check_integrity() = 0;
  // Clears what deleted rows left behind in the engine's files. Slow, and never to be called inside
  // a read or a write. After a failure, call it again.
  virtual Result<> purge() = 0;
  // The same for users' keys alone, while other writes go on.
  virtual Result<> purge_keys() = 0;
  // Whether nodes with other data folders may use it too.
  virtual bool is_remote() const = 0;

  // The innermost read or write of this database that the calling thread is in; null if none.
  Reader* current() const;
  // The same, but null in a read.
  Transaction* current_write() const;

 private:
  struct Scope {
    Scope(const Database& opened, Reader& reader);
    Scope(const Database& opened, Transaction& transaction);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

    const Database* database;
    Reader* access;
    Transaction* write = nullptr;
    const Scope* outer;
  };
  static const Scope*& innermost();
  const Scope* scope() const;

  static SharedView*& innermost_view();
  std::shared_ptr<Reader> view();
  void commit(const std::function<void(Transaction&)>& work);

  // The read lasts as long as the reader.
  virtual std::unique_ptr<Reader> begin_read() = 0;
  virtual void run_write(const std::function<void(Transaction&)>& work) = 0;
  virtual bool has_room_for(std::size_t bytes) const = 0;

  std::atomic<bool> has_failed_ = false;
};

}  // namespace seamline::store
