#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "audit/alerts.h"

// The tables `alerts` and `outbox`. An empty owner matches all.
namespace seamline::audit::queries {

struct AlertRow {
  std::int64_t position = 0;
  std::string id;
  Owner owner;
  std::string kind;
  std::string status;
  std::string subject;
  store::Sealed sealed;
};

// The column `status` is "open" or "acknowledged" for both audiences, or else this.
std::string_view open_only_for(Audience audience);

void save(store::Transaction& transaction, const AlertRow& row);
std::optional<AlertRow> alert_by_id(store::Reader& reader, std::string_view id);
// Newest first.
std::vector<AlertRow> alerts(store::Reader& reader, const Owner& owner, const AlertQuery& query);
std::vector<std::string> alerts_about(store::Reader& reader, const Owner& owner,
                                      std::string_view subject);
std::set<std::string> open_subjects(store::Reader& reader, const Owner& owner, AlertKind kind);
std::size_t count_open_alerts(store::Reader& reader, const Owner& owner, Audience audience);

struct OutboxRow {
  std::string id;
  Owner owner;
  Time due_at;
  std::size_t attempts = 0;
  store::Sealed sealed;
};

void insert(store::Transaction& transaction, const OutboxRow& row);
std::optional<OutboxRow> first_due(store::Reader& reader, Time now);
// Counts an attempt, unless somebody else has since `row` was read.
bool count_attempt(store::Transaction& transaction, const OutboxRow& row, Time next_due_at);
void postpone_messages(store::Transaction& transaction, Time until);
void remove_message(store::Transaction& transaction, std::string_view id);
void remove_due(store::Transaction& transaction, Time now);

}  // namespace seamline::audit::queries
