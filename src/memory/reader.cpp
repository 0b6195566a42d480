#include "memory/reader.h"

#include "base/text.h"

namespace seamline::memory {

Result<Entry> MemoryReader::find_for(store::Reader& reader, const Writer& writer,
                                     const MemoryId& id) const {
  auto entry = entries_.find(reader, id);
  if (!entry || !writer.may_name(entry->user) || !writer.may_use(entry->name_space) ||
      (entry->is_quarantined() && writer.is_conversation())) {
    return fail(ErrorKind::not_found, "no memory has the id " + text::printable(id.str()));
  }
  return std::move(*entry);
}

Result<Entry> MemoryReader::find(const access::Principal& principal, const MemoryId& id) const {
  const auto writer = Writer::of(principal);
  if (!writer) return fail(writer.error());
  return store_.database()
      .read([&](store::Reader& reader) { return find_for(reader, *writer, id); })
      .map([&](Entry entry) { return masked(std::move(entry)); });
}

Result<EntryWithHistory> MemoryReader::find_with_history(const access::Principal& principal,
                                                         const MemoryId& id) const {
  const auto writer = Writer::of(principal);
  if (!writer) return fail(writer.error());
  return store_.database().read([&](store::Reader& reader) -> Result<EntryWithHistory> {
    const auto entry = find_for(reader, *writer, id);
    if (!entry) return fail(entry.error());
    EntryWithHistory full{masked(*entry), entries_.history(reader, *entry)};
    for (Version& version : full.history) version = masked(std::move(version));
    return full;
  });
}

Result<std::vector<Entry>> MemoryReader::list(const access::Principal& principal,
                                              EntryQuery query) const {
  const auto writer = Writer::of(principal);
  if (!writer) return fail(writer.error());
  if (!query.user && !principal.user.empty()) query.user = principal.user;
  if (!query.user && writer->kind != Writer::Kind::admin) {
    return fail(ErrorKind::invalid, "say whose memories with \"user\"", "missing_field");
  }
  if (query.user && !writer->may_name(*query.user)) return not_your_user();
  if (auto allowed = writer->narrow(query.name_space); !allowed) {
    return fail(allowed.error());
  }
  // The store knows a namespace only by a hash that is each user's own.
  if (!query.user && !query.name_space.empty()) {
    query.wanted = [name = fold_name(query.name_space), wanted = query.wanted](const Entry& entry) {
      return fold_name(entry.name_space) == name && (!wanted || wanted(entry));
    };
    query.name_space.clear();
  }
  if (query.wanted || writer->is_conversation()) {
    // Asked again once masked, or a filter could spell out a secret.
    query.wanted = [&, wanted = query.wanted](const Entry& entry) {
      if (entry.is_quarantined() && writer->is_conversation()) return false;
      return !wanted || (wanted(entry) && wanted(masked(entry)));
    };
  }
  auto entries =
      store_.database().read([&](store::Reader& reader) { return entries_.list(reader, query); });
  for (Entry& entry : entries) entry = masked(std::move(entry));
  return entries;
}

// The gate lets no secret in, but policy can name new ones.
Version MemoryReader::masked(Version version) const {
  std::string& bytes = version.value.bytes;
  bytes = version.value.is_json ? secrets_.mask_json(bytes) : secrets_.mask(bytes);
  version.reason = secrets_.mask(version.reason);
  return version;
}

Entry MemoryReader::masked(Entry entry) const {
  entry.key = secrets_.mask(entry.key);
  if (entry.folded.versions > 0) {
    entry.folded.first_value = secrets_.mask(entry.folded.first_value);
    entry.folded.last_value = secrets_.mask(entry.folded.last_value);
  }
  entry.latest = masked(std::move(entry.latest));
  return entry;
}

}  // namespace seamline::memory
