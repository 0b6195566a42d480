#include "ledger/ledger.h"

#include "base/fields.h"
#include "history/describe.h"
#include "ledger/taint_log.h"

namespace seamline::ledger {
namespace {

constexpr std::size_t kRecordCacheBytes = std::size_t{256} << 20;

}  // namespace

Ledger::Ledger(store::Store& store, audit::Log& log, language::SecretScanner secrets)
    : store_(store),
      log_(log),
      secrets_(std::move(secrets)),
      records_(kRecordCacheBytes),
      turns_(store.codec()),
      passages_(store.codec(), turns_) {}

ConversationId Ledger::id_of(const UserName& user, std::string_view name) const {
  return ConversationId("cnv_" +
                        store_.keys().lookup_hash(pack("conversation", user, name)).substr(0, 24));
}

std::string Ledger::key_of(const Owner& owner, const history::Mark& mark) const {
  return store_.keys().lookup_hash(pack("mark", owner, mark.digest.view()));
}

ConversationId Ledger::recognise(store::Reader& reader, const UserName& user,
                                 const history::Mark& mark) const {
  const Owner owner = store_.codec().owner_of(user);
  return queries::find_mark(reader, owner, key_of(owner, mark));
}

std::vector<Digest> Ledger::digests_of(std::span<const history::Message> messages,
                                       const ConversationId& likely) {
  const auto record = records_.find(likely.str());
  if (!record) return history::Conversation().digests_of(messages);
  const std::lock_guard lock(record->mutex);
  return record->conversation.digests_of(messages);
}

// Returns false if the stored turns no longer continue those in memory.
bool Ledger::catch_up(store::Reader& reader, Record& record, std::string* awaited_anchor) {
  const std::int64_t known = record.last_seq;
  bool continues = known == 0;
  queries::each_turn(reader, record.header.id, known, [&](const queries::TurnRow& row) {
    if (row.seq == known) continues = row.anchor == record.last_anchor;
    if (row.seq == known || !continues) return;
    const history::TurnPtr turn = turns_.turn_in(row);
    if (!turn || row.seq != record.last_seq + 1) record.conversation.mark_damaged();
    if (turn) record.conversation.add(turn);
    if (turn && awaited_anchor != nullptr && *awaited_anchor == row.anchor) awaited_anchor->clear();
    record.last_seq = row.seq;
    record.last_anchor = row.anchor;
  });
  return continues;
}

std::shared_ptr<Record> Ledger::load(store::Reader& reader, const ConversationId& id,
                                     const std::optional<Header>& fallback) {
  const auto row = queries::conversation_by_id(reader, id);
  const auto header = row ? unseal(store_.codec(), *row) : std::nullopt;
  if (!header && !fallback) return nullptr;
  auto record = std::make_shared<Record>();
  record->header = header ? *header : *fallback;
  // The log names the turn that tainted the conversation, so that deleting it cleans nothing.
  std::string tainting_anchor = log_.latest_state(reader, id.str());
  catch_up(reader, *record, &tainting_anchor);
  if (!tainting_anchor.empty() || (row && !header)) record->conversation.mark_damaged();
  if (record->conversation.damaged()) recover_revocations(log_, reader, id, record->conversation);
  if (record->last_seq > 0) records_.put(id.str(), record, record->conversation.bytes());
  return record;
}

std::shared_ptr<Record> Ledger::find(store::Reader& reader, const ConversationId& id) {
  if (auto record = records_.find(id.str())) {
    const std::lock_guard lock(record->mutex);
    if (catch_up(reader, *record, nullptr)) {
      records_.put(id.str(), record, record->conversation.bytes());
      return record;
    }
  }
  return load(reader, id, std::nullopt);
}

std::shared_ptr<Record> Ledger::open(store::Reader& reader, const UserName& user,
                                     const ConversationId& id, std::string_view name,
                                     const std::function<std::string()>& preamble) {
  auto record = find(reader, id);
  if (record && record->header.user == user) return record;
  // Another user's conversation can only be reached through an edited mark.
  const ConversationId own = record ? ConversationId(random_id("cnv")) : id;
  return load(reader, own, Header{own, user, secrets_.mask(name), store_.now(), preamble()});
}

std::vector<Header> Ledger::list(store::Reader& reader, const std::optional<UserName>& user,
                                 std::optional<std::int64_t> before, std::size_t limit) const {
  std::vector<Header> headers;
  queries::each_conversation(reader, user ? store_.codec().owner_of(*user) : Owner(),
                             before.value_or(INT64_MAX), limit,
                             [&](const queries::ConversationRow& row) {
                               if (auto header = unseal(store_.codec(), row)) {
                                 headers.push_back(std::move(*header));
                               }
                             });
  return headers;
}

bool Ledger::is_known_as_tainted(const ConversationId& id) {
  const auto record = records_.find(id.str());
  if (!record) return false;
  const std::lock_guard lock(record->mutex);
  return record->conversation.tainted_by() != nullptr;
}

void Ledger::append(store::Transaction& transaction, const Header& header,
                    std::span<const history::TurnPtr> turns, std::span<const history::Mark> marks) {
  queries::TurnRow row{.conversation = header.id,
                       .seq = queries::last_seq(transaction, header.id),
                       .owner = store_.codec().owner_of(header.user)};
  if (row.seq == 0) queries::insert(transaction, seal(store_.codec(), header));
  bool logged_taint = row.seq > 0 && is_known_as_tainted(header.id);
  for (const history::TurnPtr& turn : turns) {
    ++row.seq;
    row.at = turn->at;
    const bool is_secret =
        turn->needs_encryption ? *turn->needs_encryption : history::holds_secret(*turn, secrets_);
    const store::Sealed sealed =
        seal(store_.codec(), row, history::encode(*turn),
             is_secret ? store::Secrecy::encrypted : store::Secrecy::plain);
    row.body = sealed.body;
    row.anchor = sealed.anchor;
    queries::insert(transaction, row);
    turns_.remember(row, turn);
    if (is_marker(*turn)) {
      log_marker(log_, transaction, header, *turn, sealed.anchor);
    }
    if (turn->has_untrusted() && !std::exchange(logged_taint, true)) {
      log_taint(log_, transaction, header, *turn, sealed.anchor);
    }
  }
  for (const history::Mark& mark : marks) {
    queries::save_mark(transaction, row.owner, key_of(row.owner, mark), header.id,
                       mark.is_exclusive);
  }
}

void Ledger::forget_idle() {
  records_.forget_idle();
  passages_.forget_idle();
  turns_.forget_idle();
}

}  // namespace seamline::ledger
