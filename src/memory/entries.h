#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "audit/log.h"
#include "audit/verifier.h"
#include "memory/entry.h"
#include "store/store.h"

namespace seamline::memory {

namespace queries {
struct EntryRow;
}

struct EntryQuery {
  std::optional<UserName> user;  // Without one, every user's.
  std::string name_space;        // Empty matches all. It needs a user.
  std::optional<Status> status;
  std::optional<std::int64_t> before;  // A position.
  std::size_t limit = 100;
  std::function<bool(const Entry&)> wanted;  // A further filter, which has to read each entry.
};

// The stored entries and their versions, with no rule about who may change them. A row that was
// edited, or put back to an older state, is never returned. Thread-safe.
class Entries {
 public:
  Entries(store::Store& store, const audit::Log& log) : store_(store), log_(log) {}

  std::optional<Entry> find(store::Reader& reader, const MemoryId& id) const;
  std::optional<Entry> find_active(store::Reader& reader, const UserName& user,
                                   const MemoryId& id) const;
  // The entry that a write of `wanted` concerns: the one with its key, or without a key the one
  // with its value.
  std::optional<Entry> find_match(store::Reader& reader, const Entry& wanted) const;
  // Newest first.
  std::vector<Entry> list(store::Reader& reader, const EntryQuery& query) const;
  std::optional<Version> version(store::Reader& reader, const Entry& entry,
                                 std::int64_t number) const;
  std::vector<Version> history(store::Reader& reader, const Entry& entry) const;
  // How many of the user's entries aren't deleted, and how many of those have expired.
  std::size_t count(store::Reader& reader, const UserName& user) const;
  std::size_t count_expired(store::Reader& reader, const UserName& user) const;

  // Returns the new anchor, which the caller must log as the entry's state in the same transaction.
  std::string save(store::Transaction& transaction, const std::optional<Entry>& current,
                   const Entry& next) const;
  // With its versions. The caller must log it as gone in the same transaction.
  void remove(store::Transaction& transaction, const Entry& entry) const;
  // Moves all but the last `kept` versions, and the last confirmed one, into the summary of `next`,
  // which is about to be saved.
  void fold(store::Transaction& transaction, Entry& next, std::size_t kept) const;

  void check(store::Reader& reader, audit::Verifier& verifier) const;

 private:
  std::optional<Entry> open(store::Reader& reader, const std::optional<queries::EntryRow>& row,
                            const std::function<bool(const Entry&)>& wanted = {}) const;
  std::string namespace_hash(const UserName& user, std::string_view name_space) const;
  std::string key_hash(const Entry& entry) const;
  std::string value_hash(const Entry& entry) const;

  store::Store& store_;
  const audit::Log& log_;
};

}  // namespace seamline::memory
