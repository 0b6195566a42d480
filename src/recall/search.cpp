#include "recall/search.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/fields.h"
#include "memory/terms.h"
#include "recall/duplicates.h"
#include "recall/index.h"
#include "recall/queries.h"

namespace seamline::recall {
namespace {

constexpr std::size_t kCacheBytes = std::size_t{256} * 1024 * 1024;
constexpr std::size_t kMaxQueryTerms = 256;
constexpr std::size_t kMaxAlwaysRecalled = 100;
constexpr float kTopicWeight = 0.3F;
// How long a recall may spend on embedding what was written just before it.
constexpr std::chrono::seconds kCatchUpTime{1};

int percent(float share) {
  return static_cast<int>(std::lround(100 * share));
}

Match explain(const Ranked& ranked, const std::vector<memory::Term>& terms) {
  Match why{.beside = ranked.beside};
  if (ranked.similarity) why.similarity_percent = percent(*ranked.similarity);
  std::string pairs;
  for (const std::size_t at : ranked.terms) {
    if (terms[at].kind == memory::Term::Kind::pair) pairs += terms[at].shown;
  }
  for (const std::size_t at : ranked.terms) {
    const memory::Term& term = terms[at];
    if (term.kind == memory::Term::Kind::word && text::contains(pairs, term.shown)) continue;
    (term.kind == memory::Term::Kind::topic ? why.topics : why.words).push_back(term.shown);
  }
  return why;
}

// Entries that are always recalled take the last places, unless they have earned better ones.
void add_always_recalled(std::vector<Hit>& hits, std::vector<memory::Entry> always,
                         const RecallQuery& query) {
  std::erase_if(always, [&](const memory::Entry& entry) {
    return std::ranges::any_of(hits, [&](const Hit& hit) { return hit.entry.id == entry.id; });
  });
  if (!query.for_prompt) {
    always.resize(std::min(always.size(), std::max(query.limit / 2, query.limit - hits.size())));
    for (std::size_t at = hits.size(); at-- > 0 && hits.size() + always.size() > query.limit;) {
      if (!hits[at].entry.always_recalled) hits.erase(hits.begin() + std::ptrdiff_t(at));
    }
    always.resize(std::min(always.size(), query.limit - hits.size()));
  }
  for (memory::Entry& entry : always) hits.push_back({std::move(entry)});
  for (Hit& hit : hits) hit.why.always_recalled = hit.entry.always_recalled;
}

}  // namespace

struct Search::Cached {
  std::mutex mutex;
  queries::IndexState state;
  Index index;
};

Search::Search(store::Store& store, const memory::Entries& entries, language::SecretScanner secrets,
               const policy::ModelEndpoint& endpoint)
    : store_(store),
      entries_(entries),
      embeddings_(store, entries, std::move(secrets), endpoint),
      cache_(kCacheBytes) {}

Hash Search::hash_of(const UserName& user, std::string_view kind, std::string_view text) const {
  const std::string hex = store_.keys().lookup_hash(pack(kind, user, text));
  Hash hash = 0;
  std::from_chars(hex.data(), hex.data() + (2 * sizeof hash), hash, 16);
  return hash;
}

IndexedEntry Search::indexed(const memory::Entry& entry) const {
  const std::string& session = entry.latest.session;
  IndexedEntry indexed{
      .trust = entry.latest.trust,
      .always_recalled = entry.always_recalled,
      .expires_at = entry.expires_at.value_or(Time::max()),
      .name_space = hash_of(entry.user, "index namespace", memory::fold_name(entry.name_space)),
      .session = session.empty() ? 0 : hash_of(entry.user, "index session", session)};
  for (const memory::Term& term : memory::terms_of(memory::text_of(entry))) {
    const std::uint32_t count = term.kind == memory::Term::Kind::topic ? 0 : term.count;
    indexed.terms.push_back({hash_of(entry.user, "index term", term.text),
                             static_cast<std::uint8_t>(std::min<std::uint32_t>(count, UINT8_MAX))});
  }
  std::ranges::sort(indexed.terms, {}, &IndexedEntry::Term::hash);
  return indexed;
}

void Search::update(store::Transaction& transaction, const memory::Entry& next) const {
  const Owner owner = store_.codec().owner_of(next.user);
  const std::string bytes = next.is_active() ? encode(indexed(next)) : "";
  queries::save(transaction,
                {.memory = next.id,
                 .owner = owner,
                 .state = std::string(next.is_active() ? queries::kWordsOnly : queries::kGone),
                 .body = store_.codec().encode(owner, bytes, store::Secrecy::plain)},
                store_.now());
}

void Search::touch(store::Transaction& transaction, const MemoryId& id, Time time) {
  queries::touch(transaction, id, time);
}

bool Search::has_any(store::Reader& reader, const UserName& user) const {
  return queries::index_state(reader, store_.codec().owner_of(user)).has_value();
}

void Search::use_index(store::Reader& reader, const UserName& user,
                       const std::function<void(const Index&)>& use) {
  constexpr std::size_t kTolerableWaste = 1000;
  const Owner owner = store_.codec().owner_of(user);
  const auto stored = queries::index_state(reader, owner);
  std::shared_ptr<Cached> cached = cache_.find(owner.str());
  if (!stored && !cached) return;
  if (!cached) cached = std::make_shared<Cached>();

  const std::lock_guard lock(cached->mutex);
  Index& index = cached->index;
  const queries::IndexState state = stored.value_or(queries::IndexState());
  if (cached->state.epoch != state.epoch || index.wasted() > index.size() + kTolerableWaste) {
    index = {};
    cached->state = {state.epoch};
  }
  if (cached->state.revision < state.revision) {
    queries::each_index_row(
        reader, owner, cached->state.revision, [&](const queries::IndexRow& row) {
          auto entry = row.state == queries::kGone
                           ? std::nullopt
                           : decode_indexed(store_.codec().decode(owner, row.body).value_or(""));
          if (!entry) return index.remove(row.memory);
          if (row.state != embeddings_.state()) entry->direction = {};
          index.put(row.memory, row.sequence, std::move(*entry));
        });
    cached->state.revision = state.revision;
    cache_.put(owner.str(), cached, sizeof(Cached) + index.bytes());
  }
  use(index);
}

Direction Search::direction_of(const RecallQuery& query, Recalled& recalled) {
  if (!embeddings_.is_configured() || query.words_only || text::trim(query.text).empty()) return {};
  auto direction = embeddings_.embed_query(query.text);
  if (!direction) {
    recalled.degraded = "ranked by words alone: " + direction.error().message;
    return {};
  }
  recalled.is_hybrid = true;
  const Owner owner = store_.codec().owner_of(query.user);
  const auto deadline = std::chrono::steady_clock::now() + kCatchUpTime;
  Result<bool> is_behind = true;
  while (is_behind.value_or(false) && std::chrono::steady_clock::now() < deadline) {
    is_behind = embeddings_.catch_up(owner);
  }
  if (is_behind.value_or(true)) {
    recalled.degraded = "some memories have no embedding yet, and were ranked by words alone";
  }
  return std::move(*direction);
}

Recalled Search::recall(const RecallQuery& query) {
  // For hits that turn out to be edited, or newer than this reader's view.
  constexpr std::size_t kSpareHits = 4;
  Recalled recalled;
  std::vector<memory::Term> terms = memory::terms_of(query.text);
  // A long text has its question at the end.
  if (terms.size() > kMaxQueryTerms) terms.erase(terms.begin(), terms.end() - kMaxQueryTerms);
  const std::string name_space = memory::fold_name(query.name_space);
  Probe probe{
      .direction = direction_of(query, recalled),
      .name_space = name_space.empty() ? 0 : hash_of(query.user, "index namespace", name_space),
      .now = store_.now(),
      .limit = query.limit + kSpareHits,
      .strong_only = query.for_prompt};
  for (const memory::Term& term : terms) {
    probe.terms.push_back({hash_of(query.user, "index term", term.text),
                           term.kind == memory::Term::Kind::topic ? kTopicWeight : 1});
  }

  recalled.hits = store_.database().read([&](store::Reader& reader) {
    std::vector<Ranked> ranked;
    std::vector<MemoryId> always_ids;
    use_index(reader, query.user, [&](const Index& index) {
      ranked = index.rank(probe);
      always_ids = index.always_recalled(probe, kMaxAlwaysRecalled);
    });
    const auto find = [&](const MemoryId& id) {
      auto entry = entries_.find_active(reader, query.user, id);
      const bool fits =
          entry && (name_space.empty() || memory::fold_name(entry->name_space) == name_space);
      return fits ? std::move(entry) : std::nullopt;
    };
    std::vector<Hit> hits;
    for (const Ranked& one : ranked) {
      if (hits.size() == query.limit) break;
      if (auto entry = find(one.id)) hits.push_back({std::move(*entry), explain(one, terms)});
    }
    std::vector<memory::Entry> always;
    for (const MemoryId& id : always_ids) {
      if (auto entry = find(id); entry && entry->always_recalled)
        always.push_back(std::move(*entry));
    }
    add_always_recalled(hits, std::move(always), query);
    return hits;
  });
  return recalled;
}

std::vector<Duplicate> Search::duplicates(store::Reader& reader, const UserName& user,
                                          std::size_t limit) {
  std::vector<Alike> pairs;
  use_index(reader, user, [&](const Index& index) { pairs = index.alike(store_.now()); });
  std::vector<Duplicate> found;
  for (const Alike& pair : pairs) {
    if (found.size() == limit) break;
    auto older = entries_.find_active(reader, user, pair.older);
    auto newer = entries_.find_active(reader, user, pair.newer);
    if (!older || !newer) continue;
    auto both = as_duplicates(std::move(*older), std::move(*newer), percent(pair.similarity));
    if (both) found.push_back(std::move(*both));
  }
  return found;
}

std::vector<memory::Entry> Search::last_touched(store::Reader& reader, const UserName& user,
                                                std::size_t limit) const {
  std::vector<memory::Entry> found;
  for (const MemoryId& id : queries::last_touched(reader, store_.codec().owner_of(user), limit)) {
    if (auto entry = entries_.find_active(reader, user, id)) found.push_back(std::move(*entry));
  }
  return found;
}

std::vector<memory::Entry> Search::untouched_since(store::Reader& reader, const UserName& user,
                                                   Time time, std::size_t limit) const {
  constexpr std::size_t kPage = 1000;
  const Owner owner = store_.codec().owner_of(user);
  std::vector<memory::Entry> found;
  for (std::size_t skip = 0;; skip += kPage) {
    const auto ids = queries::touched_before(reader, owner, time, kPage, skip);
    for (const MemoryId& id : ids) {
      if (found.size() == limit) return found;
      auto entry = entries_.find_active(reader, user, id);
      if (entry && !entry->always_recalled) found.push_back(std::move(*entry));
    }
    if (ids.size() < kPage) return found;
  }
}

}  // namespace seamline::recall
