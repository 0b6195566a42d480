#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "audit/log.h"
#include "audit/verifier.h"
#include "base/lru_cache.h"
#include "history/conversation.h"
#include "history/marks.h"
#include "history/passages.h"
#include "history/rows.h"

namespace seamline::history {

// A conversation in memory. Its turns stay valid as long as it lives.
struct Record {
  Header header;     // Never changes.
  std::mutex mutex;  // Guards the rest.
  Conversation conversation;
  std::int64_t last_seq = 0;
  std::string last_anchor;
};

// Every turn that the gateway has seen. The caches are checked against the database at each use,
// since other processes share it. Thread-safe.
class Ledger {
 public:
  Ledger(store::Store& store, audit::Log& log, language::SecretScanner secrets);

  // The id that a client's name for a conversation has, for this user only.
  ConversationId id_of(const UserName& user, std::string_view name) const;
  // Empty if the mark isn't known.
  ConversationId recognise(store::Reader& reader, const UserName& user, const Mark& mark) const;
  // Whatever is in memory of that conversation, however old, spares hashing the messages again.
  std::vector<Digest> digests_of(std::span<const Message> messages, const ConversationId& likely);

  // Null if there is no such conversation.
  std::shared_ptr<Record> find(store::Reader& reader, const ConversationId& id);
  // The user's conversation, or an empty one with this preamble, which append() will store.
  std::shared_ptr<Record> open(store::Reader& reader, const UserName& user,
                               const ConversationId& id, std::string_view name,
                               const std::function<std::string()>& preamble);
  // Newest first.
  std::vector<Header> list(store::Reader& reader, const std::optional<UserName>& user,
                           std::optional<std::int64_t> before, std::size_t limit) const;

  void append(store::Transaction& transaction, const Header& header, std::span<const TurnPtr> turns,
              std::span<const Mark> marks = {});

  // The passages of `text` that somebody without authority wrote first, in the user's recent
  // turns or in `unstored`.
  std::vector<Passages::Found> find_passages(store::Reader& reader, const UserName& user,
                                             std::string_view text, const Passages& unstored);

  // Drops from the caches what hasn't been used since the last call.
  void forget_idle();

  void check(store::Reader& reader, audit::Verifier& verifier) const;

 private:
  struct Index {
    std::mutex mutex;
    Passages passages;
    std::int64_t position = 0;
    std::string anchor;  // Of the row at that position; empty if none was read yet.
  };

  std::shared_ptr<Record> load(store::Reader& reader, const ConversationId& id,
                               const std::optional<Header>& fallback);
  TurnPtr turn_in(const queries::TurnRow& row);
  bool catch_up(store::Reader& reader, Record& record, std::string* awaited_anchor);
  bool catch_up(store::Reader& reader, const Owner& owner, Index& index);
  void recover_revocations(store::Reader& reader, Record& record) const;
  void log_marker(store::Transaction& transaction, const Header& header, const Turn& marker,
                  const std::string& anchor);
  bool is_known_as_tainted(const ConversationId& id);
  std::string key_of(const Owner& owner, const Mark& mark) const;

  store::Store& store_;
  audit::Log& log_;
  language::SecretScanner secrets_;
  LruCache<std::string, Record> records_;
  LruCache<std::string, Index> indexes_;
  LruCache<std::string, const Turn> just_stored_;  // By place and anchor.
};

}  // namespace seamline::history
