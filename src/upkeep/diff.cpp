#include "upkeep/diff.h"

#include <algorithm>
#include <map>

#include "audit/memory_event.h"

namespace seamline::upkeep {
namespace {

using Changes = std::map<MemoryId, MemoryChange>;

void add_versions(Changes& changes, const std::vector<memory::Entry>& entries,
                  std::optional<memory::Version> MemoryChange::* side) {
  for (const memory::Entry& entry : entries) {
    MemoryChange& change = changes[entry.id];
    change.name_space = entry.name_space;
    change.key = entry.key;
    change.*side = entry.latest;
  }
}

void add_steps(guard::Core& core, store::Reader& reader, const Diff& diff, Changes& changes) {
  const audit::Query query{.user = diff.from.user,
                           .action = "memory.",
                           .outcome = "applied",
                           .after_seq = diff.from.seq};
  core.log().scan(reader, query, [&](const audit::Record& record) {
    if (diff.to && record.entry.seq > diff.to->seq) return true;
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
            .overwrote = event->overwrote()};
    change.name_space = (*event)["namespace"].text();
    change.key = (*event)["key"].text();
    return true;
  });
}

std::optional<Difference> classify(guard::Core& core, store::Reader& reader,
                                   const MemoryChange& change) {
  const auto& [before, after] = std::tie(change.before, change.after);
  if (after && !before) return Difference::added;
  if (before && !after) {
    const auto entry = core.memories().entries().find(reader, change.id);
    const bool has_expired = entry && entry->latest.status == memory::Status::expired;
    return has_expired ? Difference::expired : Difference::removed;
  }
  if (before && after && before->number != after->number &&
      before->value.canonical() != after->value.canonical()) {
    return Difference::changed;
  }
  if (std::ranges::any_of(change.steps, &Step::overwrote)) return Difference::changed_back;
  return std::nullopt;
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
                  .set("by_user", step.by_user));
  }
  const auto value = [](const auto& version) { return version ? version->value.json() : "null"; };
  const auto number = [](const auto& version) {
    return version ? std::optional(version->number) : std::nullopt;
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
      .set("by_user", change.is_by_user())
      .set("steps", steps);
}

Result<Diff> find_ends(guard::Core& core, store::Reader& reader, const UserName& user,
                       std::string_view from, std::string_view to) {
  auto first = find_snapshot(core, reader, user, from);
  if (!first) return fail(first.error());
  if (to.empty() || to == "now") return Diff{std::move(*first)};
  auto second = find_snapshot(core, reader, user, to);
  if (!second) return fail(second.error());
  if (second->number < first->number) std::swap(*first, *second);
  return Diff{std::move(*first), std::move(*second)};
}

}  // namespace

bool MemoryChange::is_by_user() const {
  return !steps.empty() && std::ranges::all_of(steps, &Step::by_user);
}

Result<Diff> compare(guard::Core& core, const UserName& user, std::string_view from,
                     std::string_view to) {
  return core.store().database().read([&](store::Reader& reader) -> Result<Diff> {
    auto diff = find_ends(core, reader, user, from, to);
    if (!diff) return diff;
    const auto before = memories_at(core, reader, user, diff->from);
    const auto after = memories_at(core, reader, user, diff->to);
    if (!before || !after) return fail(before ? after.error() : before.error());

    Changes changes;
    add_steps(core, reader, *diff, changes);
    add_versions(changes, *before, &MemoryChange::before);
    add_versions(changes, *after, &MemoryChange::after);
    for (auto& [id, change] : changes) {
      change.id = id;
      const auto difference = classify(core, reader, change);
      if (!difference) continue;
      change.difference = *difference;
      std::ranges::reverse(change.steps);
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
    if (!change.is_by_user() && change.difference != Difference::expired) ++not_by_user;
  }
  return json::Object()
      .set("from", to_json(diff.from))
      .set("to", diff.to ? std::optional(to_json(*diff.to)) : std::nullopt)
      .set("not_by_user", not_by_user)
      .set("changes", changes);
}

}  // namespace seamline::upkeep
