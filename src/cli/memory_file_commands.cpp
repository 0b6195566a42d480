#include <fmt/format.h>

#include <filesystem>

#include "api/services.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/exporting.h"
#include "cli/local_api.h"
#include "cli/output.h"
#include "transfer/exports.h"
#include "transfer/import.h"

namespace seamline::cli {
namespace {

using transfer::ImportEffect;
using transfer::ImportStatus;
using transfer::MemoryFormat;

constexpr std::size_t kKeptShown = 10;

Result<> export_file(const Arguments& arguments, const Terminal& terminal) {
  const auto user = user_named(arguments);
  if (!user) return fail(user.error());
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());
  const auto format = parse_enum<MemoryFormat>(arguments["--format"])
                          .value_or(arguments["--output"].ends_with(".jsonl") ? MemoryFormat::jsonl
                                                                              : MemoryFormat::json);
  const auto content = transfer::export_memories(api::transfer_services(**core), *user, format,
                                                 arguments["--snapshot"]);
  if (!content) return fail(content.error());
  if (content->find("\"memory_id\"") == std::string::npos) {
    note_other_users(terminal, "memories", *user);
  }
  return write_export(arguments, terminal, *content);
}

std::string describe_values(const transfer::ImportChange& change) {
  const auto brief_of = [](const std::string& value) {
    return brief(json::Document::parse(value).value().root());
  };
  if (change.old_value == "null") return brief_of(change.new_value);
  if (change.new_value == "null" || change.new_value == change.old_value) {
    return brief_of(change.old_value);
  }
  return fmt::format("{} -> {}", brief_of(change.old_value), brief_of(change.new_value));
}

void show_import(const Terminal& terminal, const transfer::ImportReport& report) {
  text::Table table({"LINE", "EFFECT", "KEY", "VALUE", "NOTE"});
  const bool shows_kept = report.count(ImportEffect::keep) <= kKeptShown;
  for (const transfer::ImportChange& change : report.changes) {
    if (change.effect == ImportEffect::unchanged) continue;
    if (change.effect == ImportEffect::keep && !shows_kept) continue;
    table.add_row({change.line == 0 ? "" : std::to_string(change.line),
                   std::string(name_of(change.effect)), change.key, describe_values(change),
                   change.note()});
  }
  if (!table.empty()) print(terminal, table);
  std::vector<std::string> counts;
  for (const std::string_view name : names_of(ImportEffect{})) {
    if (const std::size_t count = report.count(parse_enum<ImportEffect>(name).value())) {
      counts.push_back(fmt::format("{} {}", name, count));
    }
  }
  if (!counts.empty()) say(terminal, fmt::format("In all: {}.", fmt::join(counts, ", ")));
  for (const transfer::ImportNote& one : report.notes) note(terminal, one.text);
}

void say_what_next(const Terminal& terminal, const transfer::ImportRequest& request,
                   const transfer::ImportReport& report) {
  if (request.mode == transfer::ImportMode::merge &&
      report.format == transfer::ImportFormat::seamline &&
      report.count(ImportEffect::keep) + report.count(ImportEffect::skip) > 0) {
    note(terminal, "With --replace, what the file lacks is deleted, and newer changes are undone.");
  }
  if (report.status == ImportStatus::unchanged) note(terminal, "Nothing to change.");
  if (report.status == ImportStatus::applied) {
    note(terminal, fmt::format("Imported for {}. Snapshot {} has the memories as they were.",
                               request.user.str(), report.snapshot_id));
  }
  if (report.status != ImportStatus::previewed) return;
  note(terminal,
       fmt::format("This is a preview for {}. To carry it out, add --apply.", request.user.str()));
  if (!request.confirm) {
    note(terminal,
         "To vouch for these values, so that they are stored as confirmed, add --confirm.");
  }
}

Result<> import_file(const Arguments& arguments, const Terminal& terminal) {
  const auto user = user_named(arguments);
  if (!user) return fail(user.error());
  const std::string& name = arguments["FILE"];
  const auto bytes = read_file(name == "-" ? "/dev/stdin" : name);
  if (!bytes) return fail(bytes.error());
  const auto in_file = [&](const Error& error) {
    return fail(error.kind, fmt::format("{}: {}. Nothing was imported.", name, error.message));
  };
  const auto file = transfer::read_import_file(*bytes, arguments["--from-user"],
                                               std::filesystem::path(name).extension().string());
  if (!file) return in_file(file.error());
  const auto core = open_core(arguments, terminal, IfMissing::create);
  if (!core) return fail(core.error());

  const transfer::ImportRequest request{
      .by = arguments.has("--admin") ? access::Principal{access::Role::admin}
                                     : access::stand_in_for(*user),
      .user = *user,
      .mode =
          arguments.has("--replace") ? transfer::ImportMode::replace : transfer::ImportMode::merge,
      .apply = arguments.has("--apply"),
      .confirm = arguments.has("--confirm"),
      .reason = arguments["--reason"]};
  const auto report = transfer::import_memories(api::transfer_services(**core), request, *file);
  if (!report) return in_file(report.error());
  if (arguments.has("--json")) {
    print_json(terminal, to_json(*report).str());
  } else {
    show_import(terminal, *report);
    say_what_next(terminal, request, *report);
  }
  if (report->status != ImportStatus::blocked) return {};
  return in_file(
      {ErrorKind::forbidden, "the write gate blocks some of it; mend or remove those lines"});
}

}  // namespace

Commands memory_file_commands() {
  return {
      {
          .name = "memory export",
          .summary = "Write a user's memories to a file that you can edit and import",
          .options = {output_option(),
                      {.name = "--format",
                       .value = "FORMAT",
                       .help = "default: jsonl for a file that ends so, else json",
                       .choices = choices_of<MemoryFormat>()},
                      {"--snapshot", "WHICH", "export a snapshot, by its id or its date"},
                      {"--user", "NAME", "whose memories (default: local)"},
                      data_option(),
                      config_option()},
          .examples = {"seamline memory export --output memories.json",
                       "seamline memory export --user ann --snapshot 2026-01-31 --format jsonl"},
          .run = export_file,
      },
      {
          .name = "memory import",
          .summary =
              "Preview or apply Markdown, or a file from Seamline, mem0 or MCP's memory server",
          .details = "It only shows what would change, until you add --apply. Each memory passes "
                     "the write gate, and either all of the file is imported or none of it.",
          .options = with_api_options(
              {{"FILE", "", "JSON, JSON Lines or Markdown; - reads standard input"},
               {"--apply", "", "carry it out"},
               {"--replace", "", "delete what the file lacks, and undo changes since its export"},
               {"--confirm", "", "store the values as confirmed, which gives them authority"},
               {"--from-user", "NAME", "take only this user's memories from the file"},
               {"--reason", "TEXT", "why, for the record"}}),
          .examples = {"seamline memory import memories.json", "seamline memory import MEMORY.md",
                       "seamline memory import mem0.json --user ann --apply"},
          .run = import_file,
      },
  };
}

}  // namespace seamline::cli
