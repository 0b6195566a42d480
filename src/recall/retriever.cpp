#include "recall/retriever.h"

#include <fmt/core.h>

namespace seamline::recall {
namespace {

Result<> check_tidies(const access::Principal& principal, const UserName& user) {
  const auto writer = memory::Writer::of(principal);
  if (!writer) return fail(writer.error());
  if (!writer->may_name(user)) return memory::not_your_user();
  if (writer->is_person()) return {};
  return fail(ErrorKind::forbidden, "only the user or an admin can look for memories to tidy");
}

}  // namespace

Retriever::Retriever(store::Store& store, memory::Memories& memories,
                     const policy::MemoryRules& rules, const language::SecretScanner& secrets)
    : store_(store),
      reader_(memories.reader()),
      secrets_(secrets),
      stale_after_(rules.stale_after),
      search_(store, memories.entries(), secrets, rules.embeddings) {
  memories.index_with([this](store::Transaction& transaction, const memory::Entry& entry) {
    search_.update(transaction, entry);
  });
}

Result<Recalled> Retriever::recall(const access::Principal& principal, RecallQuery query) {
  const auto writer = memory::Writer::of(principal);
  if (!writer) return fail(writer.error());
  if (!writer->may_name(query.user)) return memory::not_your_user();
  if (auto allowed = writer->narrow(query.name_space); !allowed) {
    return fail(allowed.error());
  }
  if (query.text.size() > kMaxQueryBytes) {
    return fail(ErrorKind::too_large,
                fmt::format("the query has {} bytes, and the limit is {}; shorten it",
                            query.text.size(), kMaxQueryBytes));
  }
  query.text = secrets_.mask(query.text);
  Recalled recalled = search_.recall(query);
  for (Hit& hit : recalled.hits) hit.entry = reader_.masked(std::move(hit.entry));
  return recalled;
}

Result<std::vector<Duplicate>> Retriever::duplicates(const access::Principal& principal,
                                                     const UserName& user, std::size_t limit) {
  if (auto allowed = check_tidies(principal, user); !allowed) return fail(allowed.error());
  auto found = store_.database().read(
      [&](store::Reader& reader) { return search_.duplicates(reader, user, limit); });
  for (Duplicate& pair : found) {
    pair.older = reader_.masked(std::move(pair.older));
    pair.newer = reader_.masked(std::move(pair.newer));
  }
  return found;
}

Result<std::vector<memory::Entry>> Retriever::stale(const access::Principal& principal,
                                                    const UserName& user, std::size_t limit) {
  if (auto allowed = check_tidies(principal, user); !allowed) return fail(allowed.error());
  auto entries = store_.database().read([&](store::Reader& reader) {
    return search_.untouched_since(reader, user, store_.now() - stale_after_, limit);
  });
  for (memory::Entry& entry : entries) entry = reader_.masked(std::move(entry));
  return entries;
}

}  // namespace seamline::recall
