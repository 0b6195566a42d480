#pragma once

#include <gmock/gmock.h>

#include "memory/memories.h"
#include "support/test_store.h"

namespace seamline::memory {

inline const UserName kAnn("ann");
inline const access::Principal kUser{access::Role::user, kAnn};
inline const access::Principal kAdmin{access::Role::admin};
inline const access::Principal kAgent{access::Role::agent};
inline const access::Principal kGuest{access::Role::guest, kAnn};

// All that a process builds on a store.
struct Process {
  Process(store::Store& store, const policy::Policy& policy)
      : secrets(language::SecretScanner::create(policy.secrets).value()),
        log(store, secrets),
        approvals(store, log, policy.approvals, secrets),
        memories(store, log, approvals, policy.memory, secrets) {}

  language::SecretScanner secrets;
  audit::Log log;
  access::Approvals approvals;
  Memories memories;
};

inline Change fact(std::string key, std::string value, std::string name_space = "user_preference") {
  return {.user = kAnn,
          .name_space = std::move(name_space),
          .key = std::move(key),
          .value = {std::move(value)},
          .reason = "because"};
}

inline Change rollback(const MemoryId& id, std::int64_t version) {
  return {.action = Action::rollback, .id = id, .to_version = version, .reason = "undo"};
}

inline Change removal(const MemoryId& id) {
  return {.action = Action::remove, .id = id, .reason = "outdated"};
}

class MemoryTest : public ::testing::Test, protected testing::TestStore {
 protected:
  void restart(const policy::Policy& policy) { process.emplace(*store, policy); }
  Memories& memories() { return process->memories; }

  Result<Outcome> attempt(const access::Principal& who, const Change& change,
                          Provenance provenance = {.tainted = false}) {
    Writer writer = Writer::of(who).value();
    writer.provenance = std::move(provenance);
    return memories().submit(writer, change);
  }
  Outcome submit(const access::Principal& who, const Change& change,
                 Provenance provenance = {.tainted = false}) {
    return attempt(who, change, std::move(provenance)).value();
  }
  MemoryId add(const access::Principal& who, const Change& change) {
    return submit(who, change).entry.value().id;
  }

  access::Approval approval(const ApprovalId& id) {
    return store->database().read(
        [&](store::Reader& reader) { return process->approvals.find(reader, id).value(); });
  }
  Result<Entry> approve(const ApprovalId& id) {
    return store->database().write([&, waiting = approval(id)](store::Transaction& transaction) {
      access::Approval copy = waiting;
      return memories().carry_out(transaction, copy, kUser, "");
    });
  }
  void reject(const ApprovalId& id) {
    store->database().write([&, waiting = approval(id)](store::Transaction& transaction) {
      access::Approval copy = waiting;
      process->approvals.settle(transaction, copy, access::ApprovalStatus::rejected, "ann", "");
    });
  }

  std::vector<std::string> active_values() {
    const EntryQuery query{.user = kAnn, .status = Status::active, .limit = 1000};
    const auto entries = memories().reader().list(kAdmin, query).value();
    std::vector<std::string> values;
    for (const Entry& entry : entries) values.push_back(entry.latest.value.bytes);
    return values;
  }
  std::vector<Version> history(const MemoryId& id) {
    return memories().reader().find_with_history(kAdmin, id).value().history;
  }
  std::int64_t rows(const std::string& table) {
    return store->database().read(
        [&](store::Reader& reader) { return reader.integer("SELECT count(*) FROM " + table, {}); });
  }
  std::vector<std::string> problems() {
    const auto check = [&](store::Reader& reader, audit::Verifier& verifier) {
      memories().entries().check(reader, verifier);
      process->approvals.check(reader, verifier);
    };
    return audit::Verifier::run(*store, process->log, check).problems;
  }

  std::optional<Process> process{std::in_place, *store, policy::Policy()};
};

}  // namespace seamline::memory
