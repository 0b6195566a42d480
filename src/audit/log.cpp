#include "audit/log.h"

#include <algorithm>

#include "audit/alert_rules.h"
#include "audit/outbox.h"
#include "audit/queries.h"
#include "audit/redaction.h"
#include "audit/search.h"
#include "base/fields.h"

namespace seamline::audit {
namespace {

constexpr std::size_t kSaltBytes = 16;
constexpr std::size_t kRowBytes = 400;  // Without the body, and with the indexes.
constexpr std::size_t kLargestPage = 1000;
// The entry that vouches for the empty bodies before it. Its subject is its chain.
constexpr std::string_view kErasure = "chain.erase";

std::string signed_part(const Entry& entry) {
  return pack("audit", entry.owner, entry.seq, entry.at, entry.action, entry.subject, entry.outcome,
              entry.state, entry.commitment, entry.previous);
}

}  // namespace

Log::Log(store::Store& store, language::SecretScanner secrets)
    : store_(store), secrets_(std::move(secrets)), checkpoints_(store) {}

// A step, since the chain may grow while a staged write is worked out.
void Log::link(store::Transaction& transaction, const UserName& user, Entry entry) {
  transaction.run_step([this, user, entry = std::move(entry)](store::Transaction& write) mutable {
    const Head head = queries::head(write, entry.owner);
    entry.seq = head.seq + 1;
    entry.previous = head.mac;
    entry.at = store_.now();
    entry.mac = store_.keys().sign(signed_part(entry));
    queries::insert(write, entry);
    write.after_commit([this, user, owner = entry.owner, latest = Head{entry.seq, entry.mac},
                        action = entry.action, outcome = entry.outcome, bytes = entry.body.size()] {
      checkpoints_.note(owner, latest);
      if (observer_) observer_(user, action, outcome, kRowBytes + bytes);
    });
  });
}

void Log::append(store::Transaction& transaction, const Event& event) {
  const Owner owner = store_.codec().owner_of(event.user);
  Record record{.intact = true,
                .user = event.user,
                .changed_by = secrets_.mask(event.changed_by),
                .reason = secrets_.mask(event.reason),
                .details = secrets_.mask_json(event.details.str())};
  const std::string body = pack(random_bytes(kSaltBytes), secrets_.mask(event.user.str()),
                                record.changed_by, record.reason, record.details);
  record.entry = {.owner = owner,
                  .at = store_.now(),
                  .action = event.action,
                  .subject = event.subject,
                  .outcome = event.outcome,
                  .state = event.state,
                  .commitment = std::string(sha256(body).view()),
                  .body = store_.codec().encode(owner, body, store::Secrecy::plain)};
  link(transaction, event.user, record.entry);
  Outbox(store_).post_if_wanted(transaction, record);
  for (Alert& alert : alerts_for(transaction, *this, record)) {
    Alerts(store_, *this).raise(transaction, std::move(alert));
  }
}

std::size_t Log::erase(store::Transaction& transaction, const UserName& user) {
  const Owner owner = store_.codec().owner_of(user);
  const std::size_t emptied = queries::clear_bodies(transaction, owner);
  link(transaction, {},
       {.owner = owner,
        .action = std::string(kErasure),
        .subject = owner.str(),
        .outcome = "erased",
        .commitment = std::string(sha256("").view())});
  return emptied;
}

bool Log::is_signed(const Entry& entry) const {
  return store_.keys().verify(signed_part(entry), entry.mac);
}

Record Log::read(Entry entry, std::int64_t erased_length) const {
  Record record{std::move(entry)};
  if (record.entry.seq <= erased_length) {
    record.intact = record.erased = record.entry.body.empty() && is_signed(record.entry);
    return record;
  }
  const auto body = store_.codec().decode(record.entry.owner, record.entry.body);
  if (!body || !is_signed(record.entry)) return record;
  const bool is_original = sha256(*body).view() == record.entry.commitment;
  record.redacted = !is_original && is_redaction_of(record.entry, *body, store_.keys());
  record.intact = is_original || record.redacted;
  if (record.intact) {
    std::string salt;
    FieldReader(*body).read(salt, record.user, record.changed_by, record.reason, record.details);
  }
  return record;
}

void Log::redact(const Query& query, const std::function<bool(const Record&)>& wanted) {
  constexpr std::size_t kEntriesPerWrite = 50;
  Query page = query;
  page.limit = kEntriesPerWrite;
  for (bool has_more = true; has_more;) {
    std::vector<Record> records =
        store_.database().read([&](store::Reader& reader) { return list(reader, page); });
    has_more = records.size() == page.limit;
    if (has_more) page.before = records.back().entry.position;
    std::erase_if(records, [&](const Record& record) {
      return !record.intact || record.erased || record.redacted || !wanted(record);
    });
    if (records.empty()) continue;
    for (Record& record : records) record.entry.body = redaction_of(record, store_.keys());
    store_.database().write([&](store::Transaction& transaction) {
      for (const Record& record : records) {
        const Entry& entry = record.entry;
        transaction.lock(entry.owner);
        if (entry.seq <= erased_length(transaction, entry.owner)) continue;
        queries::set_body(transaction, entry,
                          store_.codec().encode(entry.owner, entry.body, store::Secrecy::plain));
      }
    });
  }
}

void Log::scan(store::Reader& reader, const Query& query,
               const std::function<bool(Record)>& visit) const {
  const Owner owner = query.user ? store_.codec().owner_of(*query.user) : Owner();
  const Search search(query.text, query.labels);
  Query page = query;
  page.limit = std::clamp<std::size_t>(query.limit, 1, kLargestPage);
  for (std::int64_t before_seq = INT64_MAX;;) {
    std::vector<Entry> entries;
    queries::each_newest_first(reader, owner, page, before_seq,
                               [&](Entry entry) { entries.push_back(std::move(entry)); });
    for (Entry& entry : entries) {
      page.before = entry.position;
      before_seq = entry.seq;
      const std::int64_t erased = entry.body.empty() ? erased_length(reader, entry.owner) : 0;
      Record record = read(std::move(entry), erased);
      if (record.erased && query.user) return;
      if (query.intact.value_or(record.intact) != record.intact) continue;
      if (search.matches(record) && !visit(std::move(record))) return;
    }
    if (entries.size() < page.limit) return;
    page.limit = kLargestPage;
  }
}

std::vector<Record> Log::list(store::Reader& reader, const Query& query) const {
  std::vector<Record> records;
  scan(reader, query, [&](Record record) {
    records.push_back(std::move(record));
    return records.size() < query.limit;
  });
  return records;
}

std::string Log::latest_state(store::Reader& reader, std::string_view subject) const {
  const auto entry = queries::latest_with_state(reader, subject);
  if (!entry) return "";
  // The caller compares this with a row that it read before. In a write, another node could commit
  // between the two, and the row would look edited.
  if (store::Transaction* write = store_.database().current_write()) write->lock(entry->owner);
  if (!is_signed(*entry)) return "?";
  const bool is_erased = entry->body.empty() && entry->seq <= erased_length(reader, entry->owner);
  return is_erased || entry->state == kGone ? "" : entry->state;
}

bool Log::is_quiet_since(store::Reader& reader, const Owner& owner,
                         std::initializer_list<std::string_view> prefixes, Head& seen) const {
  const Head before = std::exchange(seen, {});
  bool is_quiet = false;
  if (before.seq > 0) {
    queries::each_action(reader, owner, before.seq, [&](Head head, std::string_view action) {
      const auto is_start = [&](std::string_view prefix) { return action.starts_with(prefix); };
      is_quiet = head.seq == before.seq
                     ? head.mac == before.mac
                     : is_quiet && std::ranges::none_of(prefixes, is_start) && action != kErasure;
      seen = std::move(head);
    });
  }
  if (seen.seq == 0) seen = queries::head(reader, owner);
  return is_quiet || (before.seq == 0 && seen.seq == 0);
}

std::int64_t Log::length(store::Reader& reader, const Owner& owner) const {
  return queries::head(reader, owner).seq;
}

std::int64_t Log::erased_length(store::Reader& reader, const Owner& owner) const {
  const auto erasure = queries::latest_with_action(reader, owner.str(), kErasure);
  return erasure && erasure->owner == owner && is_signed(*erasure) ? erasure->seq : 0;
}

}  // namespace seamline::audit
