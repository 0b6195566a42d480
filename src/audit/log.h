#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "audit/checkpoints.h"
#include "audit/entry.h"
#include "base/json_writer.h"
#include "policy/secrets.h"
#include "store/store.h"

namespace seamline::audit {

struct Event {
  UserName user;        // Empty for the system's chain.
  std::string action;   // Such as "memory.write".
  std::string subject;  // The id of what it concerns. Never users' text.
  std::string outcome;
  // The anchor of the subject's row after this event; empty if the row didn't change. It exposes a
  // row that is later deleted, or put back to an older state.
  std::string state;
  std::string changed_by;
  std::string reason;
  json::Object details;  // Such as old_value, new_value and source_session.
};

// An entry as people read it. If it isn't intact, nothing of its body is given.
struct Record {
  Entry entry;
  bool intact = false;
  UserName user;
  std::string changed_by;
  std::string reason;
  std::string details = "{}";  // A JSON object.
};

struct Query {
  std::optional<UserName> user;  // Without one, every chain.
  std::string subject;
  std::optional<std::int64_t> before;  // A position.
  std::size_t limit = 100;
};

// The keyed hash chains: one for each user and one for the system. Thread-safe.
class Log {
 public:
  Log(store::Store& store, policy::SecretScanner secrets);

  // Masks secrets in the reason and the details.
  void append(store::Transaction& transaction, const Event& event);
  // Newest first.
  std::vector<Record> list(store::Reader& reader, const Query& query) const;
  // The state last recorded for `subject`: empty if none was, and "?" if that entry was edited.
  std::string latest_state(store::Reader& reader, std::string_view subject) const;

  Record read(Entry entry) const;
  Checkpoints& checkpoints() { return checkpoints_; }

 private:
  store::Store& store_;
  policy::SecretScanner secrets_;
  Checkpoints checkpoints_;
};

}  // namespace seamline::audit
