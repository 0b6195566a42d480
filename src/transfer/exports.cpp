#include "transfer/exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "transfer/snapshots.h"

namespace seamline::transfer {
namespace {

// Each is a member of an event or of its details.
constexpr auto kColumns = std::to_array<std::string_view>(
    {"position", "seq", "changed_at", "user", "action", "subject", "outcome", "changed_by",
     "reason", "old_value", "new_value", "source_session", "intact", "erased", "details"});
// Without it, Excel reads UTF-8 in the machine's code page.
constexpr std::size_t kDeepestEvent = 2048;

// A JSON value keeps its writer's spelling, and a line break in that can only be spacing.
std::string one_line(std::string json) {
  std::ranges::replace_if(json, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return json;
}

// What people edit comes first.
std::string line_for(const memory::Entry& entry) {
  return one_line(json::Object()
                      .set_or_null("key", entry.key)
                      .set("value", json::Raw{entry.latest.value.json()})
                      .set("namespace", entry.name_space)
                      .set("always_recalled", entry.always_recalled)
                      .set("expires_at", entry.expires_at)
                      .set("trust", entry.latest.trust)
                      .set("memory_id", entry.id)
                      .set("version", entry.latest.number)
                      .set("updated_at", entry.latest.changed_at)
                      .set_or_null("source_session_id", entry.latest.session)
                      .str());
}

// A spreadsheet runs a cell that starts like a formula, even in quotes.
std::string csv_cell(json::Value value) {
  if (!value.has_value()) return "";
  if (value.kind() == json::Kind::number || value.kind() == json::Kind::boolean) {
    return std::string(value.raw());
  }
  const std::string_view content = value.is_string() ? value.text() : value.raw();
  const std::string start = text::fold(text::shorten(text::trim(content), 8));
  std::string cell = start.find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : content) {
    if (c == '"') cell += '"';
    const bool is_control = static_cast<unsigned char>(c) < ' ' && !text::is_space(c);
    cell += is_control ? ' ' : c;
  }
  return cell + '"';
}

std::string csv_row(const audit::Record& record) {
  const auto event =
      json::Document::parse(transfer::to_json(record).str(), {.depth = kDeepestEvent}).value();
  std::vector<std::string> cells;
  for (const std::string_view name : kColumns) {
    cells.push_back(csv_cell(event[name].exists() ? event[name] : event["details"][name]));
  }
  return fmt::format("{}\r\n", fmt::join(cells, ","));
}

}  // namespace

Result<std::string> export_memories(const Services& services, const UserName& user,
                                    MemoryFormat format, std::string_view snapshot) {
  const auto entries = services.store.database().read([&](store::Reader& reader) {
    if (snapshot.empty()) return memories_at(services, reader, user, std::nullopt);
    return find_snapshot(services, reader, user, snapshot).and_then([&](const Snapshot& found) {
      return memories_at(services, reader, user, found);
    });
  });
  if (!entries) return fail(entries.error());
  std::vector<std::string> lines;
  for (const memory::Entry& entry : *entries) lines.push_back(line_for(entry));
  if (format == MemoryFormat::jsonl) {
    return lines.empty() ? "" : fmt::format("{}\n", fmt::join(lines, "\n"));
  }
  return fmt::format(
      "{{\n  \"user\": {},\n  \"exported_at\": \"{}\",\n  \"memories\": [\n    {}\n  ]\n}}\n",
      json::quote(user.str()), format_time(services.store.now()), fmt::join(lines, ",\n    "));
}

Result<std::string> export_audit(const Services& services, const audit::Query& query,
                                 AuditFormat format) {
  const bool is_csv = format == AuditFormat::csv;
  std::vector<std::string> rows;
  std::size_t bytes = 0;
  services.store.database().read([&](store::Reader& reader) {
    services.log.scan(reader, query, [&](const audit::Record& record) {
      rows.push_back(is_csv ? csv_row(record) : one_line(to_json(record).str()) + '\n');
      bytes += rows.back().size();
      return bytes <= kMaxAuditExportBytes;
    });
  });
  if (bytes > kMaxAuditExportBytes) {
    return fail(ErrorKind::too_large,
                fmt::format("the export would pass {} MiB; take it in parts, with since and until",
                            kMaxAuditExportBytes >> 20));
  }
  std::string file =
      is_csv ? fmt::format("{}{}\r\n", text::kByteOrderMark, fmt::join(kColumns, ",")) : "";
  for (const std::string& row : std::views::reverse(rows)) file += row;
  return file;
}

json::Object to_json(const audit::Record& record) {
  const audit::Entry& entry = record.entry;
  // The columns of an edited row can hold any bytes, and the answer must stay JSON.
  return json::Object()
      .set("position", entry.position)
      .set("seq", entry.seq)
      .set("changed_at", entry.at)
      .set_or_null("user", record.user)
      .set("action", text::printable(entry.action))
      .set_or_null("subject", text::printable(entry.subject))
      .set("outcome", text::printable(entry.outcome))
      .set_or_null("changed_by", record.changed_by)
      .set_or_null("reason", record.reason)
      .set("intact", record.intact)
      .set("erased", record.erased)
      .set("details", record.intact && !record.erased ? json::Raw{record.details} : json::kNull);
}

}  // namespace seamline::transfer
