#include "history/ledger.h"

#include <fmt/core.h>

#include <ranges>

#include "base/fields.h"
#include "base/json.h"
#include "history/envelope.h"

namespace seamline::history {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;
constexpr std::size_t kRecordCacheBytes = 256 * kMegabyte;
constexpr std::size_t kIndexCacheBytes = 256 * kMegabyte;
constexpr std::size_t kJustStoredBytes = 16 * kMegabyte;
// How far back a copied passage is recognised, at the least.
constexpr std::size_t kRecentTurns = 20'000;
constexpr std::size_t kRecentBytes = 8 * kMegabyte;
constexpr std::size_t kMaxIndexBytes = 64 * kMegabyte;
constexpr std::string_view kMarkerAction = "history.revoke";

std::string key_in_memory(const queries::TurnRow& row) {
  return pack(row.conversation, row.seq, row.anchor);
}

}  // namespace

Ledger::Ledger(store::Store& store, audit::Log& log, language::SecretScanner secrets)
    : store_(store),
      log_(log),
      secrets_(std::move(secrets)),
      records_(kRecordCacheBytes),
      indexes_(kIndexCacheBytes),
      just_stored_(kJustStoredBytes) {}

ConversationId Ledger::id_of(const UserName& user, std::string_view name) const {
  return ConversationId("cnv_" +
                        store_.keys().lookup_hash(pack("conversation", user, name)).substr(0, 24));
}

std::string Ledger::key_of(const Owner& owner, const Mark& mark) const {
  return store_.keys().lookup_hash(pack("mark", owner, mark.digest.view()));
}

ConversationId Ledger::recognise(store::Reader& reader, const UserName& user,
                                 const Mark& mark) const {
  const Owner owner = store_.codec().owner_of(user);
  return queries::find_mark(reader, owner, key_of(owner, mark));
}

std::vector<Digest> Ledger::digests_of(std::span<const Message> messages,
                                       const ConversationId& likely) {
  const auto record = records_.find(likely.str());
  if (!record) return Conversation().digests_of(messages);
  const std::lock_guard lock(record->mutex);
  return record->conversation.digests_of(messages);
}

// Null if the row was edited, unless this process still has the turn that it stored there.
TurnPtr Ledger::turn_in(const queries::TurnRow& row) {
  if (TurnPtr known = just_stored_.find(key_in_memory(row))) return known;
  auto turn = unseal(store_.codec(), row);
  return turn ? std::make_shared<Turn>(std::move(*turn)) : nullptr;
}

// Returns false if the stored turns no longer continue those in memory.
bool Ledger::catch_up(store::Reader& reader, Record& record, std::string* awaited_anchor) {
  const std::int64_t known = record.last_seq;
  bool continues = known == 0;
  queries::each_turn(reader, record.header.id, known, [&](const queries::TurnRow& row) {
    if (row.seq == known) continues = row.anchor == record.last_anchor;
    if (row.seq == known || !continues) return;
    const TurnPtr turn = turn_in(row);
    if (!turn || row.seq != record.last_seq + 1) record.conversation.mark_damaged();
    if (turn) record.conversation.add(turn);
    if (turn && awaited_anchor != nullptr && *awaited_anchor == row.anchor) awaited_anchor->clear();
    record.last_seq = row.seq;
    record.last_anchor = row.anchor;
  });
  return continues;
}

// Editing or deleting a marker's row must not bring a revoked turn back.
void Ledger::recover_revocations(store::Reader& reader, Record& record) const {
  const auto entries = log_.list(reader, {.subject = record.header.id.str(), .limit = INT64_MAX});
  for (const audit::Record& entry : entries | std::views::reverse) {
    if (entry.entry.action != kMarkerAction || !entry.intact) continue;
    const auto details = json::Document::parse(entry.details);
    const auto standing = parse_enum<Standing>(entry.entry.outcome);
    if (!details || !standing) continue;
    record.conversation.add(
        std::make_shared<Turn>(Turn{.id = TurnId(entry.entry.mac),
                                    .parent = TurnId((*details)["turn_id"].text()),
                                    .aside = true,
                                    .standing = *standing}));
  }
}

// The state moves on from the turn that tainted the conversation, whose loss now leaves a gap. A
// clean conversation gets none, since having one means that its taint is logged.
void Ledger::log_marker(store::Transaction& transaction, const Header& header, const Turn& marker,
                        const std::string& anchor) {
  const bool is_tainted = !log_.latest_state(transaction, header.id.str()).empty();
  log_.append(transaction,
              {.user = header.user,
               .action = std::string(kMarkerAction),
               .subject = header.id.str(),
               .outcome = std::string(name_of(marker.standing)),
               .state = is_tainted ? anchor : "",
               .changed_by = "gateway",
               .details = json::Object().set("turn", marker.number).set("turn_id", marker.parent)});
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
  if (record->conversation.damaged()) recover_revocations(reader, *record);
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
                    std::span<const TurnPtr> turns, std::span<const Mark> marks) {
  queries::TurnRow row{.conversation = header.id,
                       .seq = queries::last_seq(transaction, header.id),
                       .owner = store_.codec().owner_of(header.user)};
  if (row.seq == 0) queries::insert(transaction, seal(store_.codec(), header));
  bool logged_taint = row.seq > 0 && is_known_as_tainted(header.id);
  for (const TurnPtr& turn : turns) {
    ++row.seq;
    row.at = turn->at;
    const bool is_secret =
        turn->needs_encryption ? *turn->needs_encryption : holds_secret(*turn, secrets_);
    const store::Sealed sealed =
        seal(store_.codec(), row, encode(*turn),
             is_secret ? store::Secrecy::encrypted : store::Secrecy::plain);
    row.body = sealed.body;
    row.anchor = sealed.anchor;
    queries::insert(transaction, row);
    just_stored_.put(key_in_memory(row), turn, turn->bytes());
    if (turn->standing == Standing::revoked || turn->standing == Standing::restored) {
      log_marker(transaction, header, *turn, sealed.anchor);
    }
    if (!turn->has_untrusted() || std::exchange(logged_taint, true) ||
        !log_.latest_state(transaction, header.id.str()).empty()) {
      continue;
    }
    log_.append(transaction,
                {.user = header.user,
                 .action = "history.taint",
                 .subject = header.id.str(),
                 .outcome = "tainted",
                 .state = sealed.anchor,
                 .changed_by = "gateway",
                 .reason = fmt::format("untrusted content came in at turn {}", turn->number),
                 .details = json::Object().set("turn", turn->number).set("turn_id", turn->id)});
  }
  for (const Mark& mark : marks) {
    queries::save_mark(transaction, row.owner, key_of(row.owner, mark), header.id,
                       mark.is_exclusive);
  }
}

// Returns false after an erasure: its passages must go, and new rows may have the old positions.
bool Ledger::catch_up(store::Reader& reader, const Owner& owner, Index& index) {
  bool continues = index.anchor.empty();
  queries::each_turn_of(reader, owner, index.position, [&](const queries::TurnRow& row) {
    if (!continues) {
      continues = row.position == index.position && row.anchor == index.anchor;
      return;
    }
    if (const TurnPtr turn = turn_in(row)) index.passages.add(row.conversation, *turn);
    index.position = row.position;
    index.anchor = row.anchor;
  });
  return continues;
}

std::vector<Passages::Found> Ledger::find_passages(store::Reader& reader, const UserName& user,
                                                   std::string_view text,
                                                   const Passages& unstored) {
  if (Passages::is_short(text)) return {};
  const Owner owner = store_.codec().owner_of(user);
  auto index = indexes_.find(owner.str());
  if (!index) index = std::make_shared<Index>();
  const std::lock_guard lock(index->mutex);
  if (index->anchor.empty() || index->passages.bytes() > kMaxIndexBytes ||
      !catch_up(reader, owner, *index)) {
    index->passages = {};
    index->anchor.clear();
    index->position = queries::start_of_recent(reader, owner, kRecentTurns, kRecentBytes);
    catch_up(reader, owner, *index);
  }
  indexes_.put(owner.str(), index, index->passages.bytes() + sizeof(Index));
  return unstored.find(text, &index->passages);
}

void Ledger::forget_idle() {
  records_.forget_idle();
  indexes_.forget_idle();
  just_stored_.forget_idle();
}

void Ledger::check(store::Reader& reader, audit::Verifier& verifier) const {
  queries::each_conversation(
      reader, {}, INT64_MAX, INT64_MAX, [&](const queries::ConversationRow& row) {
        unseal(store_.codec(), row) ? verifier.intact()
                                    : verifier.edited("", "conversation " + row.id.str());
      });
  ConversationId conversation;
  std::int64_t seq = 0;
  queries::each_turn_by_conversation(reader, [&](const queries::TurnRow& row) {
    const std::string& id = row.conversation.str();
    if (std::exchange(conversation, row.conversation) != row.conversation) {
      seq = 0;
      if (!queries::conversation_by_id(reader, conversation)) {
        verifier.problem(fmt::format("conversation {} was removed, but not its turns", id));
      }
    }
    if (std::exchange(seq, row.seq) + 1 != row.seq) {
      verifier.problem(fmt::format("conversation {}: a row before {} was removed", id, row.seq));
    }
    const bool is_logged = verifier.expected_state(id) == row.anchor;
    if (!unseal(store_.codec(), row)) {
      verifier.edited(is_logged ? id : "", fmt::format("conversation {}, row {}", id, row.seq));
    } else if (is_logged) {
      verifier.intact(id, row.anchor);
    } else {
      verifier.intact();
    }
  });
}

}  // namespace seamline::history
