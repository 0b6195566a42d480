#include "audit/alerts.h"

#include "audit/alert_queries.h"
#include "audit/outbox.h"
#include "base/fields.h"

namespace seamline::audit {
namespace {

std::string place_of(const queries::AlertRow& row) {
  return pack("alerts", row.id, row.kind, row.status, row.subject);
}

std::optional<Alert> unseal(const store::Codec& codec, const queries::AlertRow& row) {
  const auto bytes = codec.open(row.owner, place_of(row), row.sealed.body, row.sealed.anchor);
  if (!bytes) return std::nullopt;
  Alert alert{.subject = row.subject, .id = row.id, .position = row.position};
  std::string status;
  FieldReader fields(*bytes);
  fields.read(alert.user, alert.kind, status, alert.summary, alert.details, alert.created_at,
              alert.of_user.at, alert.of_user.by);
  // Older rows have one acknowledgement for all.
  alert.of_admins = alert.of_user;
  if (!fields.done()) fields.read(alert.of_admins.at, alert.of_admins.by);
  return alert;
}

std::string_view stored_status(const Alert& alert) {
  const bool is_open_for_user = alert.of_user.by.empty();
  if (is_open_for_user == alert.of_admins.by.empty()) {
    return name_of(is_open_for_user ? AlertStatus::open : AlertStatus::acknowledged);
  }
  return queries::open_only_for(is_open_for_user ? Audience::user : Audience::admins);
}

// The user `local` is whoever runs the server.
bool has_one_audience(const Alert& alert) {
  return alert.user.empty() || alert.user.str() == "local";
}

json::Object logged_details(const Alert& alert) {
  return json::Object()
      .set("kind", alert.kind)
      .set("summary", alert.summary)
      .set_nonempty("about", alert.subject);
}

}  // namespace

json::Object to_json(const Alert& alert, Audience audience) {
  const Acknowledgement& acknowledged = alert.acknowledgement(audience);
  const bool is_open = acknowledged.by.empty();
  return json::Object()
      .set("id", alert.id)
      .set_or_null("user", alert.user)
      .set("kind", alert.kind)
      .set("status", is_open ? AlertStatus::open : AlertStatus::acknowledged)
      .set_or_null("subject", alert.subject)
      .set("summary", alert.summary)
      .set("details", json::Raw{alert.details})
      .set("created_at", alert.created_at)
      .set("acknowledged_at", is_open ? std::nullopt : std::optional(acknowledged.at))
      .set_or_null("acknowledged_by", acknowledged.by);
}

std::string Alerts::save(store::Transaction& transaction, const Alert& alert) const {
  queries::AlertRow row{.id = alert.id,
                        .owner = store_.codec().owner_of(alert.user),
                        .kind = std::string(name_of(alert.kind)),
                        .status = std::string(stored_status(alert)),
                        .subject = alert.subject};
  row.sealed = store_.codec().seal(
      row.owner, place_of(row),
      pack(alert.user, alert.kind, row.status, alert.summary, alert.details, alert.created_at,
           alert.of_user.at, alert.of_user.by, alert.of_admins.at, alert.of_admins.by));
  queries::save(transaction, row);
  return row.sealed.anchor;
}

void Alerts::raise(store::Transaction& transaction, Alert alert) const {
  const auto open =
      queries::open_subjects(transaction, store_.codec().owner_of(alert.user), alert.kind);
  if (open.size() >= kMaxOpen || open.contains(alert.subject)) return;
  alert.id = random_id("alr");
  alert.created_at = store_.now();
  log_.append(transaction, {.user = alert.user,
                            .action = "alert.raise",
                            .subject = alert.id,
                            .outcome = "open",
                            .state = save(transaction, alert),
                            .changed_by = "system",
                            .details = logged_details(alert)});
  Outbox(store_).post(transaction, alert.user, "alert.raised", to_json(alert));
}

void Alerts::set_status(store::Transaction& transaction, Alert& alert, Audience audience,
                        AlertStatus status, std::string_view by, std::string_view reason) const {
  const bool reopens = status == AlertStatus::open;
  if (alert.acknowledgement(audience).by.empty() == reopens) return;
  const auto next = reopens ? Acknowledgement() : Acknowledgement{store_.now(), std::string(by)};
  if (audience == Audience::user || has_one_audience(alert)) alert.of_user = next;
  if (audience == Audience::admins || has_one_audience(alert)) alert.of_admins = next;
  log_.append(transaction, {.user = alert.user,
                            .action = reopens ? "alert.reopen" : "alert.acknowledge",
                            .subject = alert.id,
                            .outcome = reopens ? "reopened" : "acknowledged",
                            .state = save(transaction, alert),
                            .changed_by = std::string(by),
                            .reason = std::string(reason),
                            .details = logged_details(alert)});
}

std::vector<std::string> Alerts::ids_about(store::Reader& reader, const UserName& user,
                                           std::string_view subject) const {
  return queries::alerts_about(reader, store_.codec().owner_of(user), subject);
}

std::optional<Alert> Alerts::find(store::Reader& reader, std::string_view id) const {
  const auto row = queries::alert_by_id(reader, id);
  return row ? unseal(store_.codec(), *row) : std::nullopt;
}

std::vector<Alert> Alerts::list(store::Reader& reader, const AlertQuery& query) const {
  const Owner owner = query.user ? store_.codec().owner_of(*query.user) : Owner();
  std::vector<Alert> alerts;
  // Edited rows are skipped, so a page may need more than one query.
  for (AlertQuery page = query; page.limit > 0; page.limit = query.limit - alerts.size()) {
    const auto rows = queries::alerts(reader, owner, page);
    for (const queries::AlertRow& row : rows) {
      page.before = row.position;
      if (auto alert = unseal(store_.codec(), row)) alerts.push_back(std::move(*alert));
    }
    if (rows.size() < page.limit) break;
  }
  return alerts;
}

std::size_t Alerts::count_open(store::Reader& reader, const std::optional<UserName>& user,
                               Audience audience) const {
  return queries::count_open_alerts(reader, user ? store_.codec().owner_of(*user) : Owner(),
                                    audience);
}

void Alerts::check(store::Reader& reader, Verifier& verifier) const {
  for (const queries::AlertRow& row : queries::alerts(reader, {}, {.limit = INT64_MAX})) {
    if (unseal(store_.codec(), row)) {
      verifier.intact(row.id, row.sealed.anchor);
    } else {
      verifier.edited(row.id, "alert " + row.id);
    }
  }
}

}  // namespace seamline::audit
