#include "transfer/import_records.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/time_text.h"

namespace seamline::transfer {
namespace {

using json::Value;

constexpr std::size_t kMaxEntityBytes = 1024;
constexpr auto kOwnMembers = std::to_array<std::string_view>(
    {"key", "value", "namespace", "always_recalled", "expires_at", "trust", "status", "memory_id",
     "version", "source_session_id", "user"});

tl::unexpected<Error> refuse(std::string message) {
  return fail(ErrorKind::invalid, std::move(message), "invalid_file");
}

// Reads an object's members, and keeps the first mistake. Null counts as left out.
class Members {
 public:
  explicit Members(Value object) : object_(object) {}

  std::string text(std::string_view name) {
    return std::string(checked(name, object_[name].is_string(), "a string").text());
  }
  std::string required_text(std::string_view name) {
    if (text::trim(object_[name].text()).empty()) note(name, "a string that isn't blank");
    return text(name);
  }
  std::optional<std::int64_t> integer(std::string_view name) {
    return checked(name, object_[name].integer().has_value(), "a whole number").integer();
  }
  std::optional<bool> boolean(std::string_view name) {
    const Value value = checked(name, object_[name].kind() == json::Kind::boolean, "true or false");
    return value.has_value() ? std::optional(value.is_true()) : std::nullopt;
  }
  std::optional<Time> time(std::string_view name) {
    const auto time = parse_time(object_[name].text());
    checked(name, time.has_value(), "a time such as 2026-01-31T09:30:00Z, a date, or null");
    return time;
  }
  template <NamedEnum Enum>
  std::optional<Enum> choice(std::string_view name) {
    const auto chosen = parse_enum<Enum>(object_[name].text());
    if (!chosen && object_[name].has_value()) note(name, "one of " + list_names<Enum>());
    return chosen;
  }

  Result<ImportRecord> unless_mistaken(ImportRecord record) const {
    if (!mistake_.empty()) return refuse(mistake_);
    return record;
  }

 private:
  Value checked(std::string_view name, bool is_right, std::string_view wanted) {
    if (!is_right && object_[name].has_value()) note(name, wanted);
    return object_[name];
  }
  void note(std::string_view name, std::string_view wanted) {
    if (mistake_.empty()) mistake_ = fmt::format("\"{}\" must be {}", name, wanted);
  }

  Value object_;
  std::string mistake_;
};

// What the API shows of an entry may be in a file too, and is passed over.
bool is_own_member(std::string_view name) {
  static const json::Document shown =
      json::Document::parse(
          memory::to_json(memory::EntryWithHistory{}).set("pending_approval_id", json::kNull).str())
          .value();
  return std::ranges::count(kOwnMembers, name) > 0 || shown[name].exists();
}

Result<ImportRecord> read_own(Value record, const ImportScope& outer) {
  for (const Value member : record) {
    if (is_own_member(member.key())) continue;
    return refuse(fmt::format("a memory has no member {}; it takes {}",
                              json::quote(text::shorten(member.key(), 60)),
                              fmt::join(kOwnMembers, ", ")));
  }
  if (!record["value"].has_value()) {
    return refuse(
        R"(this memory needs a "value"; to delete it, keep that and add "status": "deleted")");
  }
  Members members(record);
  ImportItem item{
      .value = memory::Value::of(record["value"]),
      .key = members.text("key"),
      .trust = members.choice<memory::Trust>("trust").value_or(memory::Trust::confirmed),
      .user = members.text("user"),
      .session = members.text("source_session_id"),
      .id = MemoryId(members.text("memory_id")),
      .version = members.integer("version"),
      .written_at = parse_time(record["updated_at"].text()),
      .expires_at = members.time("expires_at"),
      .always_recalled = members.boolean("always_recalled")};
  if (record["namespace"].has_value()) item.name_space = members.text("namespace");
  if (record["expires_at"].kind() == json::Kind::null) item.expires_at = Time::max();
  if (item.user.empty()) item.user = outer.user;
  if (!item.expires_at) item.expires_at = outer.expires_at;
  item.subgroup = outer.subgroup;
  item.is_retired = outer.is_retired;
  const auto status = members.choice<memory::Status>("status").value_or(memory::Status::active);
  item.is_deleted = status != memory::Status::active && status != memory::Status::expired;
  return members.unless_mistaken({ImportFormat::seamline, {std::move(item)}});
}

Result<ImportRecord> read_mem0_memory(Value record, const ImportScope& scope) {
  Members members(record);
  ImportItem item = scope.item(members.required_text("memory"));
  return members.unless_mistaken(
      {ImportFormat::mem0, {std::move(item)}, record["metadata"].size() > 0});
}

// A string, or as the reference server's relatives have it, an object around one.
std::string_view text_of_observation(Value observation) {
  for (const std::string_view name : {"text", "content", "observation", "value", "memory"}) {
    if (observation[name].is_string()) return observation[name].text();
  }
  return observation.text();
}

// Each observation stands alone, so it has to name its entity.
Result<ImportRecord> read_entity(Value record, const ImportScope& scope) {
  Members members(record);
  const std::string name = members.required_text("name");
  const std::string type = members.text(member_like(record, "entitytype").key());
  const std::string entity = type.empty() ? name : fmt::format("{} ({})", name, type);
  if (entity.size() > kMaxEntityBytes) {
    return refuse(fmt::format("an entity's name and type may have {} bytes", kMaxEntityBytes));
  }
  const Value observations = record["observations"];
  if (observations.size() > kMaxImportItems) {
    return refuse(fmt::format("an entity may have {} observations", kMaxImportItems));
  }
  constexpr std::string_view kWanted =
      R"("observations" must be a list of strings, or of objects with a "text" or "content")";
  if (observations.has_value() && !observations.is_array()) return refuse(std::string(kWanted));
  ImportRecord read{ImportFormat::mcp_memory};
  for (const Value observation : observations) {
    const std::string_view said = text_of_observation(observation);
    if (said.empty() && !observation.is_string()) return refuse(std::string(kWanted));
    const auto own = read_scope(observation, scope);
    if (!own) return fail(own.error());
    ImportItem& item = read.items.emplace_back(own->item(fmt::format("{}: {}", entity, said)));
    item.fact_at = item.value.bytes.size() - said.size();
    item.subject = entity;
  }
  if (read.items.empty()) read.items.push_back(scope.item(entity));
  return members.unless_mistaken(std::move(read));
}

Result<ImportRecord> read_relation(Value record, const ImportScope& scope, ImportFormat format,
                                   const std::array<std::string_view, 3>& names) {
  Members members(record);
  std::vector<std::string> words;
  words.reserve(names.size());
  for (const std::string_view name : names) words.push_back(members.required_text(name));
  return members.unless_mistaken({format, {scope.item(fmt::to_string(fmt::join(words, " ")))}});
}

}  // namespace

Result<ImportRecord> read_record(Value record, const ImportScope& outer) {
  if (!record.is_object()) return refuse(R"(a memory must be an object, such as {"value": "…"})");
  const std::string_view type = member_like(record, "type").text();
  // The line by which mcp-knowledge-graph knows its own files.
  if (type == "_aim") return ImportRecord{ImportFormat::mcp_memory};
  const Value relation_type = member_like(record, "relationtype");
  const bool is_entity = type == "entity" || record["observations"].exists();
  const bool is_relation = type == "relation" || relation_type.exists();
  if (!record["memory"].exists() && !record["relationship"].exists() && !is_entity &&
      !is_relation) {
    return read_own(record, outer);
  }
  const auto scope = read_scope(record, outer);
  if (!scope) return fail(scope.error());
  if (record["memory"].exists()) return read_mem0_memory(record, *scope);
  if (record["relationship"].exists()) {
    return read_relation(
        record, *scope, ImportFormat::mem0,
        {"source", "relationship", record["destination"].exists() ? "destination" : "target"});
  }
  if (is_entity) return read_entity(record, *scope);
  return read_relation(
      record, *scope, ImportFormat::mcp_memory,
      {"from", relation_type.exists() ? relation_type.key() : "relationType", "to"});
}

}  // namespace seamline::transfer
