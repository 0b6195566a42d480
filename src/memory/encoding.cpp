#include "memory/encoding.h"

#include "base/fields.h"

namespace seamline::memory {

std::string encode(const Version& version) {
  const Status stored = version.status == Status::expired ? Status::active : version.status;
  return pack(version.number, version.value.is_json, version.value.bytes, stored,
              version.origin.label(), version.trust, version.trust_reason, version.changed_by,
              version.changed_at, version.reason, version.proposed_by, version.session,
              version.approved_by);
}

Version decode_version(std::string_view bytes) {
  Version version;
  std::string origin;
  FieldReader(bytes).read(version.number, version.value.is_json, version.value.bytes,
                          version.status, origin, version.trust, version.trust_reason,
                          version.changed_by, version.changed_at, version.reason,
                          version.proposed_by, version.session, version.approved_by);
  version.origin = policy::Origin::parse(origin).value_or(policy::Origin());
  return version;
}

std::string encode(const Entry& entry) {
  return pack(entry.id, entry.user, entry.name_space, entry.key, entry.created_at,
              encode(entry.latest));
}

Entry decode_entry(std::string_view bytes) {
  Entry entry;
  FieldReader fields(bytes);
  fields.read(entry.id, entry.user, entry.name_space, entry.key, entry.created_at);
  entry.latest = decode_version(fields.next());
  return entry;
}

}  // namespace seamline::memory
