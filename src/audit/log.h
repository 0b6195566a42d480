#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "audit/checkpoints.h"
#include "audit/entry.h"
#include "base/json_writer.h"
#include "language/secrets.h"
#include "store/store.h"

namespace seamline::audit {

// The state of a subject whose rows were deleted on purpose.
inline constexpr std::string_view kGone = "gone";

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
  bool erased = false;    // Its user was erased, so it is intact without a body.
  bool redacted = false;  // What it quoted has expired, and was removed.
  UserName user;
  std::string changed_by;
  std::string reason;
  std::string details = "{}";  // A JSON object.
};

// The words that a reader is shown for a record's codes, by code: "action:memory.write".
using Labels = std::map<std::string, std::string, std::less<>>;

struct Query {
  std::optional<UserName> user;  // Without one, every chain.
  std::string subject;
  std::optional<std::int64_t> before;  // A position.
  std::size_t limit = 100;
  std::string action;  // Such as "memory.write", or "memory." for all that start so.
  std::string outcome;
  std::string text;  // Words that must all occur, whatever their case and width.
  std::optional<Time> since;
  std::optional<Time> until;  // The first moment left out.
  std::int64_t after_seq = 0;
  Labels labels;  // `text` is looked for in these too.
  std::optional<bool> intact;
};

// The keyed hash chains: one for each user and one for the system. Thread-safe.
class Log {
 public:
  Log(store::Store& store, language::SecretScanner secrets);

  // Masks secrets in the reason and the details. It also raises the alerts that the event calls
  // for, and posts holds and decisions to the outbox.
  void append(store::Transaction& transaction, const Event& event);
  // Removes the text and salt of each entry in the user's chain, which still verifies, and
  // returns how many it emptied. The caller deletes the rows whose states they recorded.
  std::size_t erase(store::Transaction& transaction, const UserName& user);
  // Removes the reason, and whatever the details quote, from each matching entry that `wanted`
  // accepts. The chain still verifies. It writes a little at a time, so call it outside a write.
  void redact(const Query& query, const std::function<bool(const Record&)>& wanted);

  // Newest first. A user's own entries from before an erasure are left out.
  std::vector<Record> list(store::Reader& reader, const Query& query) const;
  // The same without a limit, for as long as `visit` returns true.
  void scan(store::Reader& reader, const Query& query,
            const std::function<bool(Record)>& visit) const;
  // The state last recorded for `subject`: empty if none was or it is gone, and "?" if that entry
  // was edited.
  std::string latest_state(store::Reader& reader, std::string_view subject) const;
  // Moves `seen` to the end of the chain. Returns false if it was no part of the chain, or if an
  // erasure or an action that starts with one of `prefixes` has followed it.
  bool is_quiet_since(store::Reader& reader, const Owner& owner,
                      std::initializer_list<std::string_view> prefixes, Head& seen) const;
  // How long the chain is.
  std::int64_t length(store::Reader& reader, const Owner& owner) const;
  // How many entries of the chain are erased.
  std::int64_t erased_length(store::Reader& reader, const Owner& owner) const;

  Record read(Entry entry, std::int64_t erased_length = 0) const;
  Checkpoints& checkpoints() { return checkpoints_; }

  // Hears of each entry once it is committed. Set it before the log is used.
  using Observer = std::function<void(const UserName& user, std::string_view action,
                                      std::string_view outcome, std::size_t bytes)>;
  void observe(Observer observer) { observer_ = std::move(observer); }

 private:
  void link(store::Transaction& transaction, const UserName& user, Entry entry);
  bool is_signed(const Entry& entry) const;

  store::Store& store_;
  language::SecretScanner secrets_;
  Checkpoints checkpoints_;
  Observer observer_;
};

}  // namespace seamline::audit
