#include "transfer/diff.h"

#include <algorithm>
#include <map>

#include "audit/memory_event.h"

namespace seamline::transfer {
namespace {

using Changes = std::map<MemoryId, MemoryChange>;

void add_versions(Changes& changes, const std::vector<memory::Entry>& entries,
                  std::optional<memory::Entry> MemoryChange::* side) {
  for (const memory::Entry& entry : entries) {
    MemoryChange& change = changes[entry.id];
    change.name_space = entry.name_space;
    change.key = entry.key;
    change.*side = entry;
  }
}

void add_steps(const Services& services, store::Reader& reader, const Diff& diff,
               Changes& changes) {
  const audit::Query query{.user = diff.from.user, .action = "memory.", .after_seq = diff.from.seq};
  services.log.scan(reader, query, [&](const audit::Record& record) {
    if (diff.to && record.entry.seq > diff.to->seq) return true;
    if (record.entry.outcome != "applied" && record.entry.action != "memory.settings") return true;
    const auto event = audit::MemoryEvent::of(record);
    MemoryChange& change = changes[MemoryId(record.entry.subject)];
    // An entry that was edited is a step that nobody vouches for.
    Step& step = change.steps.emplace_back(Step{record.entry.at});
    if (!event) return true;
    step = {.changed_at = record.entry.at,
            .action = record.entry.action,
            .changed_by = record.changed_by,
            .approved_by = std::string((*event)["approved_by"].text()),
            .reason = record.reason,
            .by_user = event->is_by_user(),
            .overwrote = event->overwrote(),
            .conversation = std::string((*event)["source_conversation_id"].text())};
    change.name_space = (*event)["namespace"].text();
    change.key = (*event)["key"].text();
    return true;
  });
}

// The new state of what differs besides the value.
json::Object changed_settings(const MemoryChange& change) {
  const auto& [before, after] = std::tie(change.before, change.after);
  json::Object settings;
  if (!before || !after) return settings;
  if (before->latest.trust != after->latest.trust) settings.set("trust", after->latest.trust);
  if (before->key != after->key) settings.set_or_null("key", after->key);
  if (before->always_recalled != after->always_recalled) {
    settings.set("always_recalled", after->always_recalled);
  }
  if (before->expires_at != after->expires_at) settings.set("expires_at", after->expires_at);
  return settings;
}

// For a memory that is missing at the end. With no step and no expiry, its row has vanished.
bool has_expired(const Services& services, store::Reader& reader, const MemoryChange& change,
                 Time end) {
  if (!change.steps.empty()) {
    const std::string& last = change.steps.back().action;
    return last != "memory.delete" && last != "memory.quarantine" && !last.empty() &&
           services.memories.entries().find(reader, change.id).has_value();
  }
  return change.before && change.before->expires_at.value_or(Time::max()) <= end;
}

std::optional<Difference> classify(const Services& services, store::Reader& reader,
                                   const MemoryChange& change, Time end) {
  const auto& [before, after] = std::tie(change.before, change.after);
  if (after && !before) return Difference::added;
  if (before && !after) {
    return has_expired(services, reader, change, end) ? Difference::expired : Difference::removed;
  }
  if (before && after && before->latest.number != after->latest.number &&
      before->latest.value.canonical() != after->latest.value.canonical()) {
    return Difference::changed;
  }
  if (std::ranges::any_of(change.steps, &Step::overwrote)) return Difference::changed_back;
  if (!before || !after || changed_settings(change).empty()) return std::nullopt;
  return before->latest.trust < after->latest.trust ? Difference::confirmed : Difference::adjusted;
}

json::Object change_json(const MemoryChange& change) {
  json::Array steps;
  for (const Step& step : change.steps) {
    steps.add(json::Object()
                  .set("changed_at", step.changed_at)
                  .set_or_null("action", step.action)
                  .set_or_null("changed_by", step.changed_by)
                  .set_or_null("approved_by", step.approved_by)
                  .set_or_null("reason", step.reason)
                  .set_or_null("conversation", step.conversation)
                  .set("by_user", step.by_user));
  }
  const auto value = [](const auto& entry) { return entry ? entry->latest.value.json() : "null"; };
  const auto number = [](const auto& entry) {
    return entry ? std::optional(entry->latest.number) : std::nullopt;
  };
  return json::Object()
      .set("change", change.difference)
      .set("memory_id", change.id)
      .set("namespace", change.name_space)
      .set_or_null("key", change.key)
      .set("old_value", json::Raw{value(change.before)})
      .set("new_value", json::Raw{value(change.after)})
      .set("old_version", number(change.before))
      .set("new_version", number(change.after))
      .set("settings", changed_settings(change))
      .set("by_user", change.is_by_user())
      .set("steps", steps);
}

Result<Diff> find_ends(const Services& services, store::Reader& reader, const UserName& user,
                       std::string_view from, std::string_view to) {
  auto first = find_snapshot(services, reader, user, from);
  if (!first) return fail(first.error());
  if (to.empty() || to == "now") return Diff{std::move(*first)};
  auto second = find_snapshot(services, reader, user, to);
  if (!second) return fail(second.error());
  if (second->number < first->number) std::swap(*first, *second);
  return Diff{std::move(*first), std::move(*second)};
}

}  // namespace

bool MemoryChange::is_by_user() const {
  return (!steps.empty() || difference == Difference::expired) &&
         std::ranges::all_of(steps, &Step::by_user);
}

Result<Diff> compare(const Services& services, const UserName& user, std::string_view from,
                     std::string_view to) {
  return services.store.database().read([&](store::Reader& reader) -> Result<Diff> {
    auto diff = find_ends(services, reader, user, from, to);
    if (!diff) return diff;
    const auto before = memories_at(services, reader, user, diff->from);
    const auto after = memories_at(services, reader, user, diff->to);
    if (!before || !after) return fail(before ? after.error() : before.error());

    Changes changes;
    add_steps(services, reader, *diff, changes);
    add_versions(changes, *before, &MemoryChange::before);
    add_versions(changes, *after, &MemoryChange::after);
    for (auto& [id, change] : changes) {
      change.id = id;
      std::ranges::reverse(change.steps);
      const auto difference =
          classify(services, reader, change, diff->to ? diff->to->taken_at : services.store.now());
      if (!difference) continue;
      change.difference = *difference;
      diff->changes.push_back(std::move(change));
    }
    std::ranges::stable_sort(diff->changes, {}, [](const MemoryChange& change) {
      return change.steps.empty() ? Time() : change.steps.back().changed_at;
    });
    return diff;
  });
}

json::Object to_json(const Diff& diff) {
  json::Array changes;
  std::size_t not_by_user = 0;
  for (const MemoryChange& change : diff.changes) {
    changes.add(change_json(change));
    if (!change.is_by_user()) ++not_by_user;
  }
  return json::Object()
      .set("from", to_json(diff.from))
      .set("to", diff.to ? std::optional(to_json(*diff.to)) : std::nullopt)
      .set("not_by_user", not_by_user)
      .set("changes", changes);
}

}  // namespace seamline::transfer
