#include "store/database.h"

#include <stdexcept>
#include <utility>

#include "store/queries.h"

namespace seamline::store {

const Database::Scope*& Database::innermost() {
  thread_local const Scope* scope = nullptr;
  return scope;
}

Database::Scope::Scope(const Database& opened, Reader& reader)
    : database(&opened), access(&reader), outer(std::exchange(innermost(), this)) {}

Database::Scope::Scope(const Database& opened, Transaction& transaction)
    : Scope(opened, static_cast<Reader&>(transaction)) {
  write = &transaction;
}

Database::Scope::~Scope() {
  innermost() = outer;
}

const Database::Scope* Database::scope() const {
  const Scope* found = innermost();
  while (found != nullptr && found->database != this) found = found->outer;
  return found;
}

Reader* Database::current() const {
  return scope() != nullptr ? scope()->access : nullptr;
}

Transaction* Database::current_write() const {
  return scope() != nullptr ? scope()->write : nullptr;
}

Database::SharedView*& Database::innermost_view() {
  thread_local SharedView* view = nullptr;
  return view;
}

Database::SharedView::SharedView(Database& database)
    : database_(database), outer_(std::exchange(innermost_view(), this)) {}

Database::SharedView::~SharedView() {
  innermost_view() = outer_;
}

void Database::refresh() {
  for (SharedView* shared = innermost_view(); shared != nullptr; shared = shared->outer_)
    shared->reader_.reset();
}

std::shared_ptr<Reader> Database::view() {
  SharedView* const shared = innermost_view();
  if (shared == nullptr || &shared->database_ != this || current() != nullptr) return begin_read();
  if (!shared->reader_) shared->reader_ = begin_read();
  return shared->reader_;
}

void Database::commit(const std::function<void(Transaction&)>& work) {
  refresh();
  try {
    run_write([&](Transaction& transaction) { stage(transaction, work); });
  } catch (const std::runtime_error&) {
    has_failed_ = true;
    throw;
  }
  refresh();
}

Result<> Database::check_writable(std::size_t bytes) {
  // For the answer, and for what other requests are about to write.
  constexpr std::size_t kMargin = std::size_t{256} * 1024;
  const auto refuse = [](std::string_view why) {
    return fail(ErrorKind::unavailable, "nothing can be recorded now: " + std::string(why),
                "store_unavailable");
  };
  // A row is written twice: to the log, and then to its table.
  if (!has_room_for(2 * (bytes + kMargin))) return refuse("the disk is full");
  if (!has_failed_) return {};
  try {
    write([&](Transaction& transaction) { queries::write_and_delete(transaction, kMargin); });
  } catch (const std::runtime_error&) {
    return refuse("the database refuses writes");
  }
  has_failed_ = false;
  return {};
}

}  // namespace seamline::store
