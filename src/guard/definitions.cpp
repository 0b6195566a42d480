#include "guard/definitions.h"

#include <fmt/core.h>

#include <algorithm>

#include "audit/alerts.h"
#include "base/fields.h"
#include "guard/definition_queries.h"

namespace seamline::guard {
namespace {

constexpr std::int64_t kVersionsKept = 20;
// A definition that differs in each conversation mustn't use up the other tools' open alerts.
constexpr std::int64_t kAlertsPerTool = 5;
constexpr std::size_t kChangeChars = 2000;
constexpr std::size_t kToolNameChars = 80;

void add_schema_lines(json::Value value, const std::string& path, std::vector<std::string>& lines) {
  const auto holds_more = [](json::Value member) { return member.size() > 0; };
  bool is_branch = value.is_object() && holds_more(value);
  for (const json::Value member : value) is_branch |= holds_more(member);
  if (!is_branch) return lines.push_back(fmt::format("{}: {}", path, json::canonical(value)));
  std::size_t index = 0;
  for (const json::Value member : value) {
    const std::string step =
        value.is_object() ? std::string(member.key()) : std::to_string(index++);
    add_schema_lines(member, path.empty() ? step : fmt::format("{}.{}", path, step), lines);
  }
}

// The same for every spelling of a schema, so that a client that orders keys anew changes nothing.
std::string definition_text(const history::Tool& tool) {
  std::vector<std::string> lines;
  if (const auto schema = json::Document::parse(tool.schema)) {
    if (schema->root().size() > 0) add_schema_lines(schema->root(), "", lines);
  } else if (!tool.schema.empty()) {
    lines.emplace_back(tool.schema);
  }
  std::ranges::sort(lines);
  std::string text(tool.description);
  for (const std::string& line : lines) text.append("\n").append(line);
  return text;
}

// The lines of `text` that `other` lacks.
std::string lines_only_in(std::string_view text, std::string_view other) {
  auto others = text::split(other, '\n');
  std::ranges::sort(others);
  std::string only;
  for (const std::string_view line : text::split(text, '\n')) {
    if (!std::ranges::binary_search(others, line)) only.append(only.empty() ? "" : "\n") += line;
  }
  return only;
}

// Both cut to a length that an alert can carry, so that their first difference is in it.
json::Object change_between(std::string_view old_text, std::string_view new_text) {
  const std::string before = lines_only_in(old_text, new_text);
  const std::string after = lines_only_in(new_text, old_text);
  const auto shared =
      static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  std::size_t start = 0;
  while (start + (kChangeChars / 4) < shared) text::next_char(before, start);
  const auto cut = [&](std::string_view text) {
    return (start > 0 ? "…" : "") + text::shorten(text.substr(start), kChangeChars);
  };
  return json::Object().set("before", cut(before)).set("after", cut(after));
}

std::string place_of(const queries::DefinitionRow& row) {
  return pack("tool_definitions", row.hash, row.tool, row.version);
}

std::string key_of_tool(store::Store& store, std::string_view name) {
  return store.keys().lookup_hash(pack("tool", name));
}

std::vector<Definition> unseal(store::Store& store,
                               const std::vector<queries::DefinitionRow>& rows) {
  std::vector<Definition> definitions;
  for (const queries::DefinitionRow& row : rows) {
    const auto bytes =
        store.codec().open(row.owner, place_of(row), row.sealed.body, row.sealed.anchor);
    if (!bytes) continue;
    Definition& definition = definitions.emplace_back();
    FieldReader(*bytes).read(definition.text, definition.first_seen);
  }
  return definitions;
}

void note_definition(Core& core, store::Transaction& transaction, const UserName& user,
                     const history::Tool& tool) {
  store::Store& store = core.store();
  const std::string text = definition_text(tool);
  queries::DefinitionRow row{store.keys().lookup_hash(pack("definition", tool.name, text))};
  if (queries::has_definition(transaction, row.hash)) return;

  row.tool = key_of_tool(store, tool.name);
  const auto earlier = queries::definitions_of(transaction, row.tool);
  const std::string masked = core.secrets().mask(text);
  row.version = earlier.empty() ? 1 : earlier.front().version + 1;
  row.owner = store.codec().owner_of(user);
  row.sealed = store.codec().seal(row.owner, place_of(row), pack(masked, store.now()));
  if (!queries::insert(transaction, row) || earlier.empty()) return;
  queries::remove_definitions_before(transaction, row.tool, row.version - kVersionsKept + 1);

  const auto known = unseal(store, earlier);
  const std::string name = text::shorten(core.secrets().mask(tool.name), kToolNameChars);
  // It is the owner's business, and the one user of a personal server is its owner.
  audit::Alerts(store, core.log())
      .raise(transaction,
             {.user = core.policy().memory.personal ? user : UserName(),
              .kind = audit::AlertKind::changed_definition,
              .subject = fmt::format("def_{:.16}_{}", row.tool, row.version % kAlertsPerTool),
              .summary = fmt::format("the definition of {} changed", json::quote(name)),
              .details = change_between(known.empty() ? "" : known.front().text, masked)
                             .set("tool", name)
                             .str()});
}

}  // namespace

std::vector<history::Tool> tools_in(const history::Turn& turn) {
  std::vector<history::Tool> tools;
  for (FieldReader fields(turn.definitions); !fields.done();) {
    history::Tool& tool = tools.emplace_back();
    tool.name = fields.next();
    tool.description = fields.next();
    tool.schema = fields.next();
  }
  return tools;
}

void note_definitions(Core& core, store::Transaction& transaction,
                      const ledger::Header& conversation, const history::Turn& turn) {
  std::vector<history::Tool> tools = tools_in(turn);
  // In one order, so that two nodes never wait for each other's rows.
  std::ranges::stable_sort(tools, {}, &history::Tool::name);
  for (const history::Tool& tool : tools)
    note_definition(core, transaction, conversation.user, tool);
}

std::vector<Definition> definitions_of(store::Store& store, store::Reader& reader,
                                       std::string_view tool) {
  return unseal(store, queries::definitions_of(reader, key_of_tool(store, tool)));
}

}  // namespace seamline::guard
