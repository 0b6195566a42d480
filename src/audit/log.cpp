#include "audit/log.h"

#include "audit/queries.h"
#include "base/fields.h"

namespace seamline::audit {
namespace {

constexpr std::size_t kSaltBytes = 16;

std::string signed_part(const Entry& entry) {
  return pack("audit", entry.owner, entry.seq, entry.at, entry.action, entry.subject, entry.outcome,
              entry.state, entry.commitment, entry.previous);
}

}  // namespace

Log::Log(store::Store& store, policy::SecretScanner secrets)
    : store_(store), secrets_(std::move(secrets)), checkpoints_(store) {}

void Log::append(store::Transaction& transaction, const Event& event) {
  const Owner owner = store_.codec().owner_of(event.user);
  const Head head = queries::head(transaction, owner);
  const std::string body = pack(random_bytes(kSaltBytes), secrets_.mask(event.user.str()),
                                secrets_.mask(event.changed_by), secrets_.mask(event.reason),
                                secrets_.mask_json(event.details.str()));
  Entry entry{.owner = owner,
              .seq = head.seq + 1,
              .at = store_.now(),
              .action = event.action,
              .subject = event.subject,
              .outcome = event.outcome,
              .state = event.state,
              .commitment = std::string(sha256(body).view()),
              .previous = head.mac,
              .body = store_.codec().encode(owner, body, store::Secrecy::plain)};
  entry.mac = store_.keys().sign(signed_part(entry));
  queries::insert(transaction, entry);
  transaction.after_commit(
      [this, owner, latest = Head{entry.seq, entry.mac}] { checkpoints_.note(owner, latest); });
}

Record Log::read(Entry entry) const {
  Record record{std::move(entry)};
  const auto body = store_.codec().decode(record.entry.owner, record.entry.body);
  record.intact = body && sha256(*body).view() == record.entry.commitment &&
                  store_.keys().verify(signed_part(record.entry), record.entry.mac);
  if (body && record.intact) {
    std::string salt;
    FieldReader(*body).read(salt, record.user, record.changed_by, record.reason, record.details);
  }
  return record;
}

std::vector<Record> Log::list(store::Reader& reader, const Query& query) const {
  const Owner owner = query.user ? store_.codec().owner_of(*query.user) : Owner();
  std::vector<Record> records;
  queries::each_newest_first(reader, owner, query.subject, query.before.value_or(INT64_MAX),
                             query.limit,
                             [&](Entry entry) { records.push_back(read(std::move(entry))); });
  return records;
}

std::string Log::latest_state(store::Reader& reader, std::string_view subject) const {
  const auto entry = queries::latest_with_state(reader, subject);
  if (!entry) return "";
  return store_.keys().verify(signed_part(*entry), entry->mac) ? entry->state : "?";
}

}  // namespace seamline::audit
