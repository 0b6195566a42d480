#include "memory/entry.h"

namespace seamline::memory {
namespace {

json::Array turns_of(const Version& version) {
  json::Array turns;
  for (const std::string& turn : version.turns) turns.add(turn);
  return turns;
}

json::Object to_json(const Folded& folded) {
  return json::Object()
      .set("versions", folded.versions)
      .set("first_changed_at", folded.first_changed_at)
      .set("last_changed_at", folded.last_changed_at)
      .set("first_value", folded.first_value)
      .set("last_value", folded.last_value);
}

json::Object to_json(const Version& version) {
  return json::Object()
      .set("version", version.number)
      .set("value", json::Raw{version.value.json()})
      .set("status", version.status)
      .set("origin", version.origin.label())
      .set("trust", version.trust)
      .set_or_null("trust_reason", version.trust_reason)
      .set("changed_by", version.changed_by)
      .set("changed_at", version.changed_at)
      .set_or_null("reason", version.reason)
      .set_or_null("reason_code", version.reason_code)
      .set("proposed_by", version.proposed_by)
      .set_or_null("source_session_id", version.session)
      .set_or_null("source_conversation_id", version.conversation)
      .set("source_turn_ids", turns_of(version))
      .set_or_null("approved_by", version.approved_by);
}

}  // namespace

json::Object to_json(const Entry& entry) {
  const Version& latest = entry.latest;
  return json::Object()
      .set("memory_id", entry.id)
      .set("user", entry.user)
      .set("namespace", entry.name_space)
      .set_or_null("key", entry.key)
      .set("value", json::Raw{latest.value.json()})
      .set("status", latest.status)
      .set("version", latest.number)
      .set("origin", latest.origin.label())
      .set("trust", latest.trust)
      .set_or_null("trust_reason", latest.trust_reason)
      .set_or_null("source_session_id", latest.session)
      .set_or_null("source_conversation_id", latest.conversation)
      .set("source_turn_ids", turns_of(latest))
      .set("always_recalled", entry.always_recalled)
      .set("created_at", entry.created_at)
      .set("updated_at", latest.changed_at)
      .set("updated_by", latest.proposed_by)
      .set("expires_at", entry.expires_at);
}

json::Object to_json(const EntryWithHistory& full) {
  json::Array history;
  for (const Version& version : full.history) history.add(to_json(version));
  const Folded& folded = full.entry.folded;
  return to_json(full.entry)
      .set("history", history)
      .set("folded", folded.versions == 0 ? std::nullopt : std::optional(to_json(folded)));
}

}  // namespace seamline::memory
