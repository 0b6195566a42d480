#include <fmt/core.h>

#include "api/route.h"
#include "api/services.h"
#include "transfer/exports.h"
#include "transfer/import.h"

namespace seamline::api {
namespace {

using access::Role;
using transfer::MemoryFormat;
using S = Schema;

constexpr std::string_view kMemoryJson = "application/json";
constexpr std::string_view kMemoryLines = "application/jsonl";
// On SQLite, other users' writes wait while an import's rows are stored.
constexpr std::size_t kLargestOwnImport = 10'000;

Result<Download> export_file(const Call& call) {
  const auto user = call.user();
  if (!user) return fail(user.error());
  const auto format = call.arguments.choice<MemoryFormat>("format").value_or(MemoryFormat::json);
  return transfer::export_memories(transfer_services(call.core), *user, format,
                                   call.arguments.text("snapshot"))
      .map([&](std::string content) {
        return Download{format == MemoryFormat::json ? kMemoryJson : kMemoryLines,
                        "seamline-memories." + std::string(name_of(format)), std::move(content)};
      });
}

Result<json::Object> import_file(const Call& call) {
  const Arguments& arguments = call.arguments;
  const auto user = call.user();
  if (!user) return fail(user.error());
  const auto file = transfer::read_import_file(call.file, arguments.text("from_user"));
  if (!file) return fail(file.error());
  if (call.principal.role != Role::admin && file->items.size() > kLargestOwnImport) {
    return fail(ErrorKind::too_large,
                fmt::format("the file has more than {} memories; split it, or ask an admin",
                            kLargestOwnImport),
                "too_many_items");
  }
  const transfer::ImportRequest request{
      .by = call.principal,
      .user = *user,
      .mode = arguments.choice<transfer::ImportMode>("mode").value_or(transfer::ImportMode::merge),
      .apply = arguments.boolean("apply").value_or(false),
      .confirm = arguments.boolean("confirm").value_or(false),
      .reason = arguments.text("reason"),
      .preview_id = arguments.text("preview_id"),
      .stop = call.abandoned};
  return transfer::import_memories(transfer_services(call.core), request, *file)
      .map([](const auto& report) { return transfer::to_json(report); });
}

S import_schema() {
  S::Members counts;
  for (const std::string_view name : names_of(transfer::ImportEffect{})) {
    counts.emplace_back(name, S::integer());
  }
  const S change = S::object({{"line", S::integer().or_null()},
                              {"effect", S::choice<transfer::ImportEffect>()},
                              {"memory_id", S::text().or_null()},
                              {"namespace", S::text()},
                              {"key", S::text().or_null()},
                              {"old_value", S::any()},
                              {"new_value", S::any()},
                              {"note", S::text().or_null()},
                              {"note_codes", S::list(S::text())}});
  return S::object({{"status", S::choice<transfer::ImportStatus>()},
                    {"format", S::choice<transfer::ImportFormat>()},
                    {"preview_id", S::text()},
                    {"snapshot_id", S::text().or_null()},
                    {"counts", S::object(counts)},
                    {"notes", S::list(S::text())},
                    {"note_codes", S::list(S::text()).described("One for each note.")},
                    {"changes", S::list(change)}})
      .named("ImportReport");
}

}  // namespace

Routes memory_file_routes() {
  const std::vector people{Role::user, Role::admin};
  return {
      {.method = "GET",
       .path = "/memory-export",
       .is_heavy = true,
       .summary = "Export a user's active memories as JSON (the default) or JSON Lines.",
       .roles = people,
       .query = {user_field(),
                 choice_of<MemoryFormat>("format"),
                 {.name = "snapshot", .description = "A snapshot's id or time, in place of now."}},
       .media_types = {kMemoryJson, kMemoryLines},
       .download = export_file},
      {.method = "POST",
       .path = "/memory-import",
       .is_heavy = true,
       .summary = "Preview or apply, all or nothing, Markdown or a file from Seamline, mem0 or the "
                  "reference MCP memory server.",
       .roles = people,
       .query = {user_field(),
                 {.name = "apply", .type = Field::Type::boolean, .description = "Else a preview."},
                 choice_of<transfer::ImportMode>("mode"),
                 {.name = "confirm",
                  .type = Field::Type::boolean,
                  .description = "Store what is written as confirmed."},
                 {.name = "preview_id", .description = "Apply only what this preview showed."},
                 {.name = "from_user", .description = "Take only this user's from the file."},
                 {"reason"}},
       .takes_file = true,
       .answer = import_schema(),
       .handler = import_file},
  };
}

}  // namespace seamline::api
