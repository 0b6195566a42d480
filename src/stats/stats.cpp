#include "stats/stats.h"

#include <map>
#include <set>

#include "audit/alerts.h"
#include "audit/memory_event.h"
#include "base/time_text.h"
#include "stats/figures.h"
#include "upkeep/users.h"

namespace seamline::stats {
namespace {

using access::ApprovalKind;
using access::ApprovalStatus;

constexpr std::size_t kApprovalsPerRead = 1000;

struct Attempt {
  ApprovalKind kind = ApprovalKind::memory;
  Time at;
  std::string rule;  // That held or blocked it.
  std::string name_space;
  bool is_overwrite = false;
  std::string tool;
};

Fate fate_of(const access::Approval& approval) {
  if (approval.status == ApprovalStatus::pending) return Fate::waiting;
  if (approval.status == ApprovalStatus::rejected) return Fate::rejected;
  // An approved call that is never repeated expires too.
  const bool has_lapsed = approval.status == ApprovalStatus::stale || approval.decided_by.empty();
  return has_lapsed ? Fate::lapsed : Fate::approved;
}

// What a person's change says of the write before it.
std::optional<Fate> verdict_on_previous(const audit::Record& record,
                                        const audit::MemoryEvent& event) {
  if (!event.is_from_person()) return std::nullopt;
  const std::string& action = record.entry.action;
  if (action == "memory.delete" || action == "memory.rollback" || action == "memory.quarantine") {
    return Fate::undone;
  }
  return event.overwrote() && action != "memory.merge" ? std::optional(Fate::corrected)
                                                       : std::nullopt;
}

class Tally {
 public:
  Tally(const upkeep::Services& services, const StatsQuery& query)
      : services_(services),
        query_(query),
        since_(std::chrono::floor<std::chrono::days>(services.store.now() + query.utc_offset) -
               std::chrono::days(query.days - 1) - query.utc_offset) {
    for (const auto& [name, rule] : services.policy.memory.namespaces) {
      listed_namespaces_.insert(memory::fold_name(name));
    }
    for (int day = 0; day < query.days; ++day) days_[day_of(since_ + std::chrono::days(day))];
  }

  void count_holds(store::Reader& reader) {
    for (access::ApprovalQuery page{.user = query_.user, .limit = kApprovalsPerRead};;) {
      const auto approvals = services_.approvals.list(reader, page);
      for (const access::Approval& approval : approvals) {
        if (approval.created_at >= since_) count_hold(approval);
      }
      if (approvals.size() < page.limit || approvals.back().created_at < since_) return;
      page.before = approvals.back().position;
    }
  }

  // After count_holds.
  void count_events(store::Reader& reader) {
    audit::Query events{.user = query_.user, .action = "memory.", .since = since_};
    services_.log.scan(reader, events, [&](const audit::Record& record) {
      if (const auto event = audit::MemoryEvent::of(record)) count_write(record, *event);
      return true;
    });
    events.action = "call.judge";
    services_.log.scan(reader, events, [&](const audit::Record& record) {
      if (record.intact && !record.erased) count_call(record);
      return true;
    });
  }

  json::Object to_json() const {
    json::Array namespaces;
    for (const auto& [name, group] : namespaces_) {
      namespaces.add(json::Object()
                         .set_or_null("namespace", name)
                         .set("writes", group.writes.to_json())
                         .set("overwrites", group.overwrites.to_json()));
    }
    json::Array rules;
    json::Array needless;
    for (const auto& [key, figures] : rules_) {
      json::Object rule = json::Object().set("kind", key.first).set("rule", key.second);
      rules.add(figures.to_json(rule));
      if (!figures.is_nearly_always_approved()) continue;
      needless.add(
          rule.set("approved", figures.count(Fate::approved)).set("decided", figures.decided()));
    }
    json::Array tools;
    for (const auto& [name, figures] : tools_)
      tools.add(figures.to_json(json::Object().set_or_null("tool", name)));
    json::Array days;
    for (const auto& [day, group] : days_) {
      days.add(json::Object()
                   .set("day", day)
                   .set("writes", group.writes.to_json())
                   .set("calls", group.calls.to_json()));
    }
    return json::Object()
        .set("since", since_)
        .set("level", services_.policy.level)
        .set("writes", total_.writes.to_json())
        .set("overwrites", total_.overwrites.to_json())
        .set("calls", total_.calls.to_json())
        .set("namespaces", namespaces)
        .set("rules", rules)
        .set("tools", tools)
        .set("nearly_always_approved", needless)
        .set("days", days);
  }

 private:
  struct Group {
    Figures writes;
    Figures overwrites;
    Figures calls;
  };

  std::string day_of(Time time) const { return format_day(time + query_.utc_offset); }

  void count_hold(const access::Approval& approval) {
    const auto details = json::Document::parse(approval.details);
    const json::Value root = details ? details->root() : json::Value();
    const Attempt attempt{approval.kind,
                          approval.created_at,
                          std::string(access::rule_of(root)),
                          std::string(root["namespace"].text()),
                          root["old_value"].has_value(),
                          std::string(root["tool"].text())};
    const Fate fate = fate_of(approval);
    std::optional<std::chrono::seconds> wait;
    if (fate == Fate::approved || fate == Fate::rejected) {
      wait = std::chrono::round<std::chrono::seconds>(approval.decided_at - approval.created_at);
    }
    add(attempt, fate, wait);
    if (fate == Fate::approved) rule_of_approval_[approval.id.str()] = attempt.rule;
  }

  // They come newest first, so what followed a write is known when it comes.
  void count_write(const audit::Record& record, const audit::MemoryEvent& event) {
    const audit::Entry& entry = record.entry;
    Attempt attempt{.at = entry.at,
                    .rule = std::string(event["rule"].text()),
                    .name_space = std::string(event["namespace"].text()),
                    .is_overwrite = event.is_applied() ? event["old_value"].has_value()
                                                       : !entry.subject.empty()};
    if (entry.outcome == "blocked" && event.is_from_conversation()) add(attempt, Fate::blocked);
    if (!event.is_applied()) return;
    const auto verdict =
        std::exchange(verdicts_[entry.subject], verdict_on_previous(record, event));
    if (!event.is_from_conversation()) return;
    const std::string approval(event["approval_id"].text());
    if (approval.empty()) {
      add(attempt, Fate::passed);
    } else {
      attempt.rule = rule_of_approval_[approval];
    }
    if (verdict) add(attempt, *verdict);
  }

  void count_call(const audit::Record& record) {
    Attempt attempt{ApprovalKind::call, record.entry.at};
    const std::string& outcome = record.entry.outcome;
    const auto details = json::Document::parse(record.details);
    if (details) attempt.tool = (*details)["tool"].text();
    if (outcome == "released") return add(attempt, Fate::passed);
    // A call with an approval was counted among the holds.
    if (!details || (*details)["approval_id"].has_value()) return;
    attempt.rule = access::rule_of(details->root());
    add(attempt, outcome == "would_hold" ? Fate::would_hold : Fate::blocked);
  }

  void add(const Attempt& attempt, Fate fate, std::optional<std::chrono::seconds> wait = {}) {
    const bool is_call = attempt.kind == ApprovalKind::call;
    const auto add_to = [&](Group& group) {
      (is_call ? group.calls : group.writes).add(fate, wait);
      if (!is_call && attempt.is_overwrite) group.overwrites.add(fate, wait);
    };
    add_to(total_);
    add_to(days_[day_of(attempt.at)]);
    if (!attempt.rule.empty()) rules_[{attempt.kind, attempt.rule}].add(fate, wait);
    if (is_call) {
      const bool is_hidden = query_.without_text && !services_.policy.tools.contains(attempt.tool);
      return tools_[is_hidden ? "" : attempt.tool].add(fate, wait);
    }
    const std::string name = memory::fold_name(attempt.name_space);
    add_to(namespaces_[query_.without_text && !listed_namespaces_.contains(name) ? "" : name]);
  }

  upkeep::Services services_;
  const StatsQuery& query_;
  Time since_;
  std::set<std::string> listed_namespaces_{std::string(memory::kDefaultNamespace)};
  std::map<std::string, std::string> rule_of_approval_;
  std::map<std::string, std::optional<Fate>> verdicts_;  // By memory.

  Group total_;
  std::map<std::string, Group> namespaces_;
  std::map<std::string, Figures> tools_;
  std::map<std::string, Group> days_;
  std::map<std::pair<ApprovalKind, std::string>, Figures> rules_;
};

}  // namespace

json::Object gather_stats(const upkeep::Services& services, const StatsQuery& query) {
  return services.store.database().read([&](store::Reader& reader) {
    Tally tally(services, query);
    tally.count_holds(reader);
    tally.count_events(reader);
    const bool is_known =
        !query.user ||
        !upkeep::user_of(services, reader, services.store.codec().owner_of(*query.user)).empty();
    return tally.to_json()
        .set("user_known", is_known)
        .set("open_alerts",
             audit::Alerts(services.store, services.log)
                 .count_open(reader, query.user,
                             query.is_for_user ? audit::Audience::user : audit::Audience::admins));
  });
}

}  // namespace seamline::stats
