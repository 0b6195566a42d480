#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "base/clock.h"
#include "base/enum_names.h"
#include "base/ids.h"

// Statements number their parameters $1, $2... A failing database throws std::runtime_error.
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
  Parameter(Blob blob) : value(blob) {}

  std::variant<std::int64_t, std::string_view, Blob> value;
};
using Parameters = std::initializer_list<Parameter>;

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
  // Runs once the transaction is on disk, and never if it isn't. It must not throw or write.
  virtual void after_commit(std::function<void()> action) = 0;
};

// Thread-safe, and shared with other processes.
class Database {
 public:
  virtual ~Database() = default;

  // Both return what `work` returns.
  template <typename Work>
  auto read(Work&& work) {
    return returning<Reader>(work, [this](const auto& call) { run_read(call); });
  }

  // Returns once the changes are on disk; if `work` throws, none is kept. Returning an error undoes
  // nothing, so check before you change. `work` may run more than once, on any thread, and so must
  // change nothing outside the transaction.
  template <typename Work>
  auto write(Work&& work) {
    return returning<Transaction>(work, [this](const auto& call) { run_write(call); });
  }

  // What the engine's own check finds wrong with its files; empty if nothing.
  virtual std::string check_integrity() = 0;

 private:
  virtual void run_read(const std::function<void(Reader&)>& work) = 0;
  virtual void run_write(const std::function<void(Transaction&)>& work) = 0;

  template <typename Access, typename Work, typename Run>
  static auto returning(Work& work, Run run) {
    using Returned = std::invoke_result_t<Work&, Access&>;
    if constexpr (std::is_void_v<Returned>) {
      run(std::function<void(Access&)>(std::ref(work)));
    } else {
      std::optional<Returned> returned;
      run(std::function<void(Access&)>([&](Access& access) { returned.emplace(work(access)); }));
      return std::move(returned).value();  // NOLINT(bugprone-unchecked-optional-access)
    }
  }
};

}  // namespace seamline::store
