#include "chat_memory/small_memory.h"

#include <algorithm>

namespace seamline::chat_memory {
namespace {

SmallMemory read_small_memory(const Services& services, store::Reader& reader,
                              const UserName& user) {
  constexpr std::size_t kMostRead = 1000;
  SmallMemory clean;
  std::size_t bytes = 0;
  const auto is_over = [&](const memory::Entry& entry) {
    if (!is_clean(entry)) return false;
    bytes += clean.emplace_back(services.memories.reader().masked(entry)).latest.value.bytes.size();
    return bytes > services.policy.memory.recall_bytes;
  };
  const memory::Entries& entries = services.memories.entries();
  if (entries.count(reader, user) > kMostRead ||
      !entries
           .list(reader,
                 {.user = user, .status = memory::Status::active, .limit = 1, .wanted = is_over})
           .empty()) {
    return {};
  }
  std::ranges::reverse(clean);
  std::ranges::stable_sort(clean, std::greater(),
                           [](const memory::Entry& entry) { return entry.latest.trust; });
  clean.shrink_to_fit();
  return clean;
}

}  // namespace

std::shared_ptr<const SmallMemory> SmallMemories::of(const Services& services,
                                                     const UserName& user) {
  return services.store.database().read([&](store::Reader& reader) {
    const auto known = cache_.find(user.str());
    Known next = known ? *known : Known();
    const bool is_quiet = services.log.is_quiet_since(reader, services.store.codec().owner_of(user),
                                                      {"memory."}, next.seen);
    if (!known || !is_quiet || next.expires_at <= services.store.now()) {
      next = {.seen = next.seen, .bytes = 2 * sizeof(Known)};
      if (services.retriever.search().has_any(reader, user))
        next.memory =
            std::make_shared<const SmallMemory>(read_small_memory(services, reader, user));
      for (const memory::Entry& entry : next.memory ? *next.memory : SmallMemory()) {
        next.expires_at = std::min(next.expires_at, entry.expires_at.value_or(Time::max()));
        next.bytes += (2 * sizeof entry) + entry.latest.value.bytes.size();
      }
    }
    cache_.put(user.str(), std::make_shared<const Known>(next), next.bytes);
    return next.memory;
  });
}

}  // namespace seamline::chat_memory
