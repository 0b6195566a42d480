#include "audit/outbox.h"

#include <algorithm>
#include <array>

#include "audit/alert_queries.h"
#include "base/fields.h"
#include "base/json.h"

namespace seamline::audit {
namespace {

using namespace std::chrono_literals;

// After each attempt but the last.
constexpr auto kPauses = std::to_array<std::chrono::seconds>({5s, 30s, 5min, 30min, 2h, 8h, 24h});

std::string place_of(const queries::OutboxRow& row) {
  return pack("outbox", row.id);
}

}  // namespace

void Outbox::post(store::Transaction& transaction, const UserName& user, std::string_view type,
                  const json::Object& data) const {
  queries::OutboxRow row{random_id("msg"), store_.codec().owner_of(user), store_.now()};
  const std::string message =
      json::Object().set("type", type).set("timestamp", row.due_at).set("data", data).str();
  row.sealed = store_.codec().seal(row.owner, place_of(row), pack(user, type, message));
  queries::insert(transaction, row);
}

void Outbox::post_if_wanted(store::Transaction& transaction, const Record& record) const {
  const Entry& entry = record.entry;
  if (entry.action != "approval.ask" && entry.action != "approval.decide") return;
  // Undoing a revocation makes an approval wait again.
  const bool is_hold = entry.action == "approval.ask" || entry.outcome == "pending";
  const auto details = json::Document::parse(record.details);
  const json::Value root = details ? details->root() : json::Value();
  const bool is_call = root["kind"].text() == "call";
  post(transaction, record.user, is_hold ? "approval.held" : "approval.decided",
       json::Object()
           .set("id", entry.subject)
           .set("user", record.user)
           .set("status", entry.outcome)
           .set("kind", root["kind"].text())
           .set("approver", root["approver"].text())
           .set_or_null("conversation", is_call ? root["scope"].text() : "")
           .set_or_null("tool", root["tool"].text())
           .set_or_null("rule", root["rule"].text())
           .set("summary", root["summary"].text())
           .set_or_null("reason", record.reason)
           .set("by", record.changed_by));
}

std::optional<Message> Outbox::take() const {
  store::Database& database = store_.database();
  const Time now = store_.now();
  const auto first_due = [&](store::Reader& reader) { return queries::first_due(reader, now); };
  // Looking first keeps an idle outbox from costing a write each second.
  while (const auto row = database.read(first_due)) {
    auto taken = database.write([&](store::Transaction& transaction) -> std::optional<Message> {
      const auto bytes =
          store_.codec().open(row->owner, place_of(*row), row->sealed.body, row->sealed.anchor);
      if (!bytes) {
        queries::remove_message(transaction, row->id);
        return std::nullopt;
      }
      const auto pause = kPauses.at(std::min(row->attempts, kPauses.size() - 1));
      if (!queries::count_attempt(transaction, *row, now + pause)) return std::nullopt;
      Message message{.id = row->id, .is_last_attempt = row->attempts >= kPauses.size()};
      FieldReader(*bytes).read(message.user, message.type, message.json);
      return message;
    });
    if (taken) return taken;
  }
  return std::nullopt;
}

void Outbox::remove(store::Transaction& transaction, const Message& message) const {
  queries::remove_message(transaction, message.id);
}

void Outbox::postpone(Time until) const {
  store_.database().write(
      [&](store::Transaction& transaction) { queries::postpone_messages(transaction, until); });
}

void Outbox::discard_due() const {
  const Time now = store_.now();
  store::Database& database = store_.database();
  if (database.read([&](store::Reader& reader) { return queries::first_due(reader, now); })) {
    database.write([&](store::Transaction& transaction) { queries::remove_due(transaction, now); });
  }
}

}  // namespace seamline::audit
