#include "store/database.h"

#include <utility>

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

}  // namespace seamline::store
