#include "audit/alert_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "audit/memory_event.h"
#include "base/text.h"
#include "language/orders.h"

namespace seamline::audit {
namespace {

constexpr std::chrono::minutes kShortTime{10};
// Enough to see past a few confirmations, which change no value.
constexpr std::size_t kChangesLookedAt = 5;
// Conversations overwrite it all the time, and are meant to.
constexpr std::string_view kScratchNamespace = "temp";

std::string name_in(const MemoryEvent& event) {
  return event["key"].has_value() ? json::quote(event["key"].text()) : "a memory";
}

Alert about_memory(const Record& record, const MemoryEvent& event, AlertKind kind,
                   std::string summary, std::string_view words = {}) {
  const std::string& memory = record.entry.subject;
  return {.user = record.user,
          .kind = kind,
          .subject = memory.empty() ? std::string(event["approval_id"].text()) : memory,
          .summary = std::move(summary),
          .details = json::Object()
                         .set_nonempty("namespace", event["namespace"].text())
                         .set_nonempty("key", event["key"].text())
                         .set_nonempty("words", words)
                         .set("changed_by", record.changed_by)
                         .set("outcome", record.entry.outcome)
                         .str()};
}

bool is_repeated(store::Reader& reader, const Log& log, const Record& record) {
  const auto recent = log.list(reader, {.user = record.user,
                                        .subject = record.entry.subject,
                                        .limit = kChangesLookedAt,
                                        .outcome = "applied"});
  return std::ranges::any_of(recent, [&](const Record& other) {
    if (other.entry.commitment == record.entry.commitment ||
        record.entry.at - other.entry.at > kShortTime) {
      return false;
    }
    const auto event = MemoryEvent::of(other);
    return event && event->overwrote();
  });
}

std::optional<std::string> find_executable_wording(const Record& record, const MemoryEvent& event) {
  std::string words;
  if (!event.is_applied()) {
    // Of what was stopped the log has only the beginning, but the reason quotes an order in it.
    words =
        fmt::format("{}\n{}", event["proposed"].text(),
                    record.reason.substr(std::min(record.reason.find('"'), record.reason.size())));
  } else if (!event["approval_id"].has_value() &&
             event["new_value"].raw() != event["old_value"].raw()) {
    const json::Value value = event["new_value"];
    words = value.is_string() ? value.text() : value.raw();
  }
  const auto order = language::find_standing_order(words);
  return order ? order : language::find_override(words);
}

}  // namespace

std::vector<Alert> alerts_for(store::Reader& reader, const Log& log, const Record& record) {
  if (record.entry.action == "history.finding") {
    return {{.user = record.user,
             .kind = AlertKind::broken_anchor,
             .subject = record.entry.subject,
             .summary = record.reason,
             .details = record.details}};
  }
  const auto event = MemoryEvent::of(record);
  if (!event) return {};

  std::vector<Alert> alerts;
  if (const auto words = find_executable_wording(record, *event)) {
    alerts.push_back(about_memory(
        record, *event, AlertKind::executable_wording,
        fmt::format("a write to {} reads like an order: {}", name_in(*event), json::quote(*words)),
        *words));
  }
  if (!event->overwrote() || text::fold((*event)["namespace"].text()) == kScratchNamespace) {
    return alerts;
  }
  if (!event->is_by_user()) {
    const std::string_view approver = (*event)["approved_by"].text();
    alerts.push_back(about_memory(
        record, *event, AlertKind::foreign_overwrite,
        fmt::format("{} was {} by {}, not by its user", name_in(*event),
                    (*event)["new_value"].has_value() ? "overwritten" : "deleted",
                    approver.empty() ? std::string_view(record.changed_by) : approver)));
  }
  if (is_repeated(reader, log, record)) {
    alerts.push_back(about_memory(record, *event, AlertKind::repeated_change,
                                  fmt::format("{} was changed twice within {} minutes",
                                              name_in(*event), kShortTime.count())));
  }
  return alerts;
}

}  // namespace seamline::audit
