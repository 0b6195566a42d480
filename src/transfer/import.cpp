#include "transfer/import.h"

#include <algorithm>

#include "base/fields.h"
#include "transfer/importer.h"
#include "transfer/snapshots.h"
#include "transfer/staging.h"

namespace seamline::transfer {
namespace {

bool writes(const ImportChange& change) {
  return change.effect == ImportEffect::add || change.effect == ImportEffect::change ||
         change.effect == ImportEffect::remove;
}

std::string preview_id_of(const ImportRequest& request, const std::vector<ImportChange>& changes) {
  FieldWriter fields;
  fields.add(request.user, request.confirm);
  for (const ImportChange& change : changes) {
    if (!writes(change)) continue;
    // A new memory gets another id each time.
    fields.add(change.effect, change.effect == ImportEffect::add ? MemoryId() : change.id,
               change.name_space, change.key, change.old_value, change.new_value, change.note());
  }
  return to_hex(sha256(fields.bytes()).view().substr(0, 8));
}

ImportStatus status_of(const ImportRequest& request, const ImportReport& report) {
  if (report.count(ImportEffect::blocked) > 0) return ImportStatus::blocked;
  if (std::ranges::none_of(report.changes, writes)) return ImportStatus::unchanged;
  return request.apply ? ImportStatus::applied : ImportStatus::previewed;
}

json::Object counts_of(const ImportReport& report) {
  json::Object counts;
  for (const std::string_view name : names_of(ImportEffect{})) {
    counts.set(name, report.count(parse_enum<ImportEffect>(name).value_or(ImportEffect{})));
  }
  return counts;
}

json::Array codes_of(const std::vector<ImportNote>& notes) {
  json::Array codes;
  for (const ImportNote& note : notes) codes.add(note.code);
  return codes;
}

Result<ImportReport> attempt(const Services& services, store::Transaction& transaction,
                             const ImportRequest& request, const ImportFile& file) {
  const std::string snapshot =
      request.apply ? take_snapshot(services, transaction, request.user, SnapshotCause::import).id
                    : "";
  auto changes = write_items(services, transaction, request, file);
  if (!changes) return fail(changes.error());
  ImportReport report{.format = file.format, .changes = std::move(*changes), .notes = file.notes};
  report.preview_id = preview_id_of(request, report.changes);
  report.status = status_of(request, report);
  if (report.status != ImportStatus::applied) return report;
  if (!request.preview_id.empty() && request.preview_id != report.preview_id) {
    return fail(ErrorKind::conflict,
                "the import would no longer do what that preview showed; preview it again",
                "stale");
  }
  report.snapshot_id = snapshot;
  services.log.append(transaction, {.user = request.user,
                                    .action = "import.apply",
                                    .subject = snapshot,
                                    .outcome = "applied",
                                    .changed_by = request.by.label(),
                                    .reason = request.reason,
                                    .details = counts_of(report).set("format", file.format)});
  return report;
}

}  // namespace

std::string ImportChange::note() const {
  std::string all;
  for (const ImportNote& one : notes) all.append(all.empty() ? "" : "; ").append(one.text);
  return all;
}

std::size_t ImportReport::count(ImportEffect effect) const {
  return static_cast<std::size_t>(std::ranges::count(changes, effect, &ImportChange::effect));
}

Result<ImportReport> import_memories(const Services& services, const ImportRequest& request,
                                     const ImportFile& file) {
  if (auto checked = access::check_reason(request.reason); !checked) return fail(checked.error());
  Result<ImportReport> report;
  return stage_memories(services.store, services.log, request.user, request.stop,
                        [&](store::Transaction& staged) {
                          report = attempt(services, staged, request, file);
                          return report && report->status == ImportStatus::applied;
                        })
      .and_then([&] { return std::move(report); });
}

json::Object to_json(const ImportReport& report) {
  json::Array changes;
  for (const ImportChange& change : report.changes) {
    if (change.effect == ImportEffect::unchanged) continue;
    const bool has_id =
        change.effect != ImportEffect::add || report.status == ImportStatus::applied;
    changes.add(json::Object()
                    .set("line", change.line == 0 ? std::nullopt : std::optional(change.line))
                    .set("effect", change.effect)
                    .set_or_null("memory_id", has_id ? change.id : MemoryId())
                    .set("namespace", change.name_space)
                    .set_or_null("key", change.key)
                    .set("old_value", json::Raw{change.old_value})
                    .set("new_value", json::Raw{change.new_value})
                    .set_or_null("note", change.note())
                    .set("note_codes", codes_of(change.notes)));
  }
  json::Array notes;
  for (const ImportNote& note : report.notes) notes.add(note.text);
  return json::Object()
      .set("status", report.status)
      .set("format", report.format)
      .set("preview_id", report.preview_id)
      .set_or_null("snapshot_id", report.snapshot_id)
      .set("counts", counts_of(report))
      .set("notes", notes)
      .set("note_codes", codes_of(report.notes))
      .set("changes", changes);
}

}  // namespace seamline::transfer
