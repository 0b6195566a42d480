#include "memory/encoding.h"

#include "base/fields.h"

namespace seamline::memory {

std::string encode(const Version& version) {
  FieldWriter fields;
  fields.add(version.number, version.value.is_json, version.value.bytes, stored_status(version),
             version.origin.label(), version.trust, version.trust_reason, version.changed_by,
             version.changed_at, version.reason, version.reason_code, version.proposed_by,
             version.session, version.approved_by, version.conversation);
  for (const std::string& turn : version.turns) fields.add(turn);
  return fields.take();
}

Version decode_version(std::string_view bytes) {
  Version version;
  std::string origin;
  FieldReader fields(bytes);
  fields.read(version.number, version.value.is_json, version.value.bytes, version.status, origin,
              version.trust, version.trust_reason, version.changed_by, version.changed_at,
              version.reason, version.reason_code, version.proposed_by, version.session,
              version.approved_by, version.conversation);
  while (!fields.done()) version.turns.emplace_back(fields.next());
  version.origin = policy::Origin::parse(origin).value_or(policy::Origin());
  return version;
}

std::string encode(const Entry& entry) {
  const Folded& folded = entry.folded;
  return pack(entry.id, entry.user, entry.name_space, entry.key, entry.created_at,
              encode(entry.latest), entry.always_recalled, entry.last_confirmed, folded.versions,
              folded.first_changed_at, folded.last_changed_at, folded.first_value,
              folded.last_value);
}

Entry decode_entry(std::string_view bytes) {
  Entry entry;
  FieldReader fields(bytes);
  fields.read(entry.id, entry.user, entry.name_space, entry.key, entry.created_at);
  entry.latest = decode_version(fields.next());
  Folded& folded = entry.folded;
  fields.read(entry.always_recalled, entry.last_confirmed, folded.versions, folded.first_changed_at,
              folded.last_changed_at, folded.first_value, folded.last_value);
  return entry;
}

}  // namespace seamline::memory
