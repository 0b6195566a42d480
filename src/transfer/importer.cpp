#include "transfer/importer.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "language/orders.h"
#include "transfer/import_conflicts.h"
#include "transfer/json_file.h"

namespace seamline::transfer {
namespace {

using memory::Action;
using memory::Entry;
using memory::Trust;
using memory::WriteStatus;

bool has_same_name(const ImportItem& item, const Entry& entry) {
  return memory::fold_name(item.name_space) == memory::fold_name(entry.name_space) &&
         memory::fold_name(item.key) == memory::fold_name(entry.key);
}

// Whether the file's item would undo something that happened after the export.
bool is_outdated(const ImportItem& item, const Entry& entry) {
  if (item.version.value_or(entry.latest.number) >= entry.latest.number) return false;
  if (!entry.is_active()) return !item.is_deleted;
  return item.is_deleted || item.value.canonical() != entry.latest.value.canonical();
}

// Whether only imports have changed the memory since the export, and the item's value is new.
bool is_further_edit(const ImportItem& item, const std::vector<memory::Version>& history) {
  return std::ranges::all_of(history, [&](const memory::Version& version) {
    if (version.number < item.version) return true;
    const bool is_import = version.changed_by == memory::ChangedBy::user_edit &&
                           (version.reason_code == "imported" || version.trust != Trust::confirmed);
    return (is_import || version.number == item.version) &&
           version.value.canonical() != item.value.canonical();
  });
}

void add_note(ImportChange& change, std::string_view code, std::string text) {
  change.notes.push_back({std::string(code), std::move(text)});
}

class Importer {
 public:
  Importer(const Services& services, store::Transaction& transaction, const ImportRequest& request,
           memory::Writer writer, std::string reason)
      : services_(services),
        transaction_(transaction),
        request_(request),
        writer_(std::move(writer)),
        reason_(std::move(reason)) {}

  Result<> take(const ImportItem& item) {
    const memory::Change write{.user = request_.user,
                               .name_space = item.name_space,
                               .key = item.key,
                               .value = item.value,
                               .session = item.session};
    if (auto checked = memory::check_form(write, services_.policy.memory); !checked) return checked;

    auto named = item.id.empty() ? std::nullopt : entries().find(transaction_, item.id);
    if (named && named->user != request_.user) named.reset();
    const bool is_renamed = named && !has_same_name(item, *named);
    const bool edits = named && !is_renamed && named->is_active();
    const std::optional<Entry> current =
        edits ? named
              : entries().find_match(transaction_, {.user = request_.user,
                                                    .name_space = item.name_space,
                                                    .key = item.key,
                                                    .latest = {.value = item.value}});
    ImportChange& change = changes_.emplace_back(describe(item, current));

    if (named && !is_rewritten(named->id) && is_outdated(item, *named) &&
        !is_further_edit(item, entries().history(transaction_, *named))) {
      add_note(
          change, "outdated",
          fmt::format(
              "it has changed since the export, and is {} at version {}; export again, or replace",
              name_of(named->latest.status), named->latest.number));
      if (request_.mode == ImportMode::merge) {
        if (!is_renamed) claims_.try_emplace(named->id, Claim{item.line});
        return skip(change);
      }
    }
    if (item.is_deleted) return current && current->is_active() ? remove(change) : Result<>();
    if (item.expires_at && *item.expires_at <= services_.store.now()) {
      add_note(change, "expired", "it has expired");
      return skip(change);
    }
    if (is_renamed) renamed_.insert(named->id);
    const Trust trust = named ? std::min(item.trust, named->latest.trust) : item.trust;
    return put(item, write, edits, trust, change);
  }

  // Deals with the active memories that no item stood for.
  Result<> take_the_rest() {
    const memory::EntryQuery active{
        .user = request_.user, .status = memory::Status::active, .limit = INT64_MAX};
    for (const Entry& entry : entries().list(transaction_, active)) {
      if (claims_.contains(entry.id)) continue;
      const Entry shown = services_.memories.reader().masked(entry);
      ImportChange& change =
          changes_.emplace_back(ImportChange{.effect = ImportEffect::keep,
                                             .id = entry.id,
                                             .name_space = shown.name_space,
                                             .key = shown.key,
                                             .old_value = shown.latest.value.json()});
      const bool is_renamed = renamed_.contains(entry.id);
      change.notes = {is_renamed ? ImportNote{"renamed", "the file has it under another name"}
                                 : ImportNote{"not_in_file", "it isn't in the file"}};
      if (!is_renamed && request_.mode == ImportMode::merge) continue;
      if (auto removed = remove(change); !removed) return removed;
    }
    return {};
  }

  std::vector<ImportChange> changes() && { return std::move(changes_); }

 private:
  struct Claim {
    std::size_t line = 0;
    bool wrote = false;
  };

  const memory::Entries& entries() const { return services_.memories.entries(); }
  std::string reason_code() const { return request_.reason.empty() ? "imported" : ""; }

  bool is_rewritten(const MemoryId& id) const {
    const auto claim = claims_.find(id);
    return claim != claims_.end() && claim->second.wrote;
  }

  ImportChange describe(const ImportItem& item, const std::optional<Entry>& current) const {
    const language::SecretScanner& secrets = services_.secrets;
    ImportChange change{.line = item.line,
                        .name_space = secrets.mask(item.name_space),
                        .key = secrets.mask(item.key),
                        .new_value = secrets.mask_json(item.value.json())};
    if (current && current->is_active()) {
      change.id = current->id;
      change.old_value = secrets.mask_json(current->latest.value.json());
    }
    return change;
  }

  Result<> skip(ImportChange& change) {
    change.effect = ImportEffect::skip;
    if (!change.id.empty()) claims_.try_emplace(change.id, Claim{change.line});
    return {};
  }

  Result<> block(ImportChange& change, const memory::Verdict& verdict) {
    // Some secrets show only beside their key, so masking the value alone isn't enough.
    change.new_value = "null";
    add_note(change, verdict.rule ? name_of(*verdict.rule) : "blocked", verdict.reason);
    change.effect = ImportEffect::blocked;
    if (!change.id.empty()) claims_.try_emplace(change.id, Claim{change.line});
    return {};
  }

  // Two lines may repeat each other, but not disagree.
  Result<> claim(const ImportChange& change, bool wrote) {
    const auto [earlier, is_first] = claims_.try_emplace(change.id, Claim{change.line, wrote});
    if (is_first || !wrote) return {};
    return fail(ErrorKind::invalid,
                fmt::format("line {} says something else of the same memory; for a new one, give "
                            "it another key and leave out its memory_id",
                            earlier->second.line),
                "invalid_file");
  }

  Result<> remove(ImportChange& change) {
    const auto outcome = services_.memories.submit(transaction_, writer_,
                                                   {.action = Action::remove,
                                                    .id = change.id,
                                                    .reason = reason_,
                                                    .reason_code = reason_code()});
    if (!outcome) return fail(outcome.error());
    if (outcome->status == WriteStatus::blocked) return block(change, *outcome);
    change.effect = ImportEffect::remove;
    change.new_value = "null";
    return claim(change, true);
  }

  Result<> put(const ImportItem& item, memory::Change write, bool edits, Trust trust,
               ImportChange& change) {
    const auto same = change.id.empty() ? std::nullopt : entries().find(transaction_, change.id);
    // The gate blocks a write to an immutable key even if it changes nothing.
    if (same && same->latest.value.canonical() == item.value.canonical()) {
      return claim(change, false).and_then([&] { return adjust(item, *same, change); });
    }
    if (edits) {
      write.action = Action::edit;
      write.id = item.id;
    }
    write.reason = reason_;
    write.reason_code = reason_code();
    write.keep_both = true;
    // A file can lower trust, but what it says of itself grants none.
    write.max_trust = request_.confirm ? Trust::confirmed : std::min(trust, Trust::unconfirmed);
    if (item.expires_at != Time::max()) write.expires_at = item.expires_at;
    const auto outcome = services_.memories.submit(transaction_, writer_, write);
    if (!outcome) return fail(outcome.error());
    if (!outcome->entry) return block(change, *outcome);

    const bool wrote = outcome->status == WriteStatus::applied;
    if (wrote) change.effect = same ? ImportEffect::change : ImportEffect::add;
    change.id = outcome->entry->id;
    if (const auto order = language::find_standing_order(item.value.words())) {
      add_note(change, "order", "it reads like an order to the agent: " + json::quote(*order));
    }
    return claim(change, wrote).and_then([&] { return adjust(item, *outcome->entry, change); });
  }

  Result<> adjust(const ImportItem& item, const Entry& entry, ImportChange& change) {
    memory::EntrySettings settings;
    if (item.always_recalled.value_or(entry.always_recalled) != entry.always_recalled) {
      settings.always_recalled = item.always_recalled;
      add_note(change, "recall_changed",
               entry.always_recalled ? "no longer always recalled" : "always recalled");
    }
    const Time expiry = entry.expires_at.value_or(Time::max());
    // A new entry has the file's expiry already, or its namespace's.
    if (change.effect != ImportEffect::add && item.expires_at.value_or(expiry) != expiry) {
      settings.expires_at = item.expires_at;
      const Time next = item.expires_at.value_or(expiry);
      add_note(change, "expiry_changed",
               next == Time::max() ? "never expires" : "expires " + format_time(next));
    }
    if (!settings.always_recalled && !settings.expires_at) return {};
    const auto adjusted = services_.memories.adjust(transaction_, request_.by, entry.id, settings);
    if (!adjusted) return fail(adjusted.error());
    if (change.effect == ImportEffect::unchanged) change.effect = ImportEffect::change;
    return {};
  }

  Services services_;
  store::Transaction& transaction_;
  const ImportRequest& request_;
  memory::Writer writer_;
  std::string reason_;
  std::map<MemoryId, Claim> claims_;
  std::set<MemoryId> renamed_;
  std::vector<ImportChange> changes_;
};

}  // namespace

Result<std::vector<ImportChange>> write_items(const Services& services,
                                              store::Transaction& transaction,
                                              const ImportRequest& request,
                                              const ImportFile& file) {
  auto writer = memory::Writer::of(request.by);
  if (!writer || !writer->is_person() || !writer->may_name(request.user)) {
    return fail(ErrorKind::forbidden, "only the user or an admin can import memories");
  }
  Importer importer(
      services, transaction, request, std::move(*writer),
      request.reason.empty() ? fmt::format("imported ({})", name_of(file.format)) : request.reason);
  std::vector<const ImportItem*> items;
  // An item with no name is matched by its value, which the others may be about to change.
  for (const bool has_name : {true, false}) {
    for (const ImportItem& item : file.items) {
      if (has_name == (item.id.empty() && item.key.empty())) continue;
      if (auto taken = importer.take(item); !taken) return at_line(item.line, taken.error());
      items.push_back(&item);
    }
  }
  if (auto taken = importer.take_the_rest(); !taken) return fail(taken.error());
  auto changes = std::move(importer).changes();
  note_conflicts(services, transaction, request.user, items, changes);
  std::ranges::stable_sort(changes, {}, [](const ImportChange& change) {
    return std::pair(change.line == 0, change.line);
  });
  return changes;
}

}  // namespace seamline::transfer
