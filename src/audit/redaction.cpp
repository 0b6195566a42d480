#include "audit/redaction.h"

#include <algorithm>
#include <array>

#include "base/fields.h"
#include "base/json.h"

namespace seamline::audit {
namespace {

// Ids, numbers and names from policy. Any other detail may quote somebody.
constexpr auto kLasting = std::to_array<std::string_view>(
    {"amount", "approval_id", "argument", "approved_by", "approver", "conversation", "effect",
     "kind", "memory_id", "namespace", "permits", "role", "scope", "severe", "tool", "trust",
     "turn", "turn_id", "version"});

std::string lasting_details(std::string_view details) {
  json::Object kept;
  const auto parsed = json::Document::parse(details);
  const json::Value root = parsed ? parsed->root() : json::Value();
  for (const json::Value member : root) {
    if (std::ranges::count(kLasting, member.key()) > 0)
      kept.set(member.key(), json::Raw{member.raw()});
  }
  const json::Value rule = root["rule"].exists() ? root["rule"] : root["findings"].at(0)["rule"];
  return kept.set_nonempty("rule", rule.text()).set("redacted", true).str();
}

}  // namespace

std::string redaction_of(const Record& record, const Keyring& keys) {
  const std::string rest =
      pack(record.user, record.changed_by, "", lasting_details(record.details));
  return pack(keys.sign(pack("redaction", record.entry.mac, rest))) + rest;
}

bool is_redaction_of(const Entry& entry, std::string_view body, const Keyring& keys) try {
  const std::string_view signature = FieldReader(body).next();
  return keys.verify(pack("redaction", entry.mac, body.substr(pack(signature).size())), signature);
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace seamline::audit
