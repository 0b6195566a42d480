#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "audit/log.h"
#include "base/lru_cache.h"
#include "history/conversation.h"
#include "history/marks.h"
#include "ledger/recent_passages.h"
#include "ledger/rows.h"

namespace seamline::ledger {

// A conversation in memory. Its turns stay valid as long as it lives.
struct Record {
  Header header;     // Never changes.
  std::mutex mutex;  // Guards the rest.
  history::Conversation conversation;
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
  ConversationId recognise(store::Reader& reader, const UserName& user,
                           const history::Mark& mark) const;
  // Whatever is in memory of that conversation, however old, spares hashing the messages again.
  std::vector<Digest> digests_of(std::span<const history::Message> messages,
                                 const ConversationId& likely);

  // Null if there is no such conversation.
  std::shared_ptr<Record> find(store::Reader& reader, const ConversationId& id);
  // The user's conversation, or an empty one with this preamble, which append() will store.
  std::shared_ptr<Record> open(store::Reader& reader, const UserName& user,
                               const ConversationId& id, std::string_view name,
                               const std::function<std::string()>& preamble);
  // Newest first.
  std::vector<Header> list(store::Reader& reader, const std::optional<UserName>& user,
                           std::optional<std::int64_t> before, std::size_t limit) const;

  void append(store::Transaction& transaction, const Header& header,
              std::span<const history::TurnPtr> turns, std::span<const history::Mark> marks = {});

  RecentPassages& passages() { return passages_; }
  const store::Codec& codec() const { return store_.codec(); }

  // Drops from the caches what hasn't been used since the last call.
  void forget_idle();

 private:
  std::shared_ptr<Record> load(store::Reader& reader, const ConversationId& id,
                               const std::optional<Header>& fallback);
  bool catch_up(store::Reader& reader, Record& record, std::string* awaited_anchor);
  bool is_known_as_tainted(const ConversationId& id);
  std::string key_of(const Owner& owner, const history::Mark& mark) const;

  store::Store& store_;
  audit::Log& log_;
  language::SecretScanner secrets_;
  LruCache<std::string, Record> records_;
  TurnCache turns_;
  RecentPassages passages_;
};

}  // namespace seamline::ledger
