#include "transfer/import_conflicts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "memory/claims.h"

namespace seamline::transfer {
namespace {

// Each item is compared with this many before it on the same subject, which keeps the work linear.
constexpr std::size_t kRivals = 20;
constexpr std::size_t kLongestQuote = 80;

struct Fact {
  const ImportItem* item;
  ImportChange* change;
  memory::Statement statement;
};

bool is_written(const ImportChange& change) {
  return change.effect == ImportEffect::add || change.effect == ImportEffect::change;
}

bool has_conflict_note(const ImportChange& change) {
  return std::ranges::any_of(change.notes, [](const ImportNote& note) {
    return note.code == "superseded" || note.code == "contradicts";
  });
}

// Two keys are two memories, whatever they say.
bool are_rivals(const ImportItem& item, std::string_view name_space, std::string_view key) {
  return memory::fold_name(item.name_space) == memory::fold_name(name_space) &&
         (item.key.empty() || key.empty());
}

void note_rival(const Fact& fact, const Fact& rival) {
  if (!is_written(*fact.change) || has_conflict_note(*fact.change)) return;
  const auto at = fact.item->written_at;
  const auto rival_at = rival.item->written_at;
  const std::string other = fmt::format("line {}, {}", rival.item->line,
                                        text::shorten(rival.change->new_value, kLongestQuote));
  if (at && rival_at && *at < *rival_at) {
    fact.change->notes.push_back({"superseded", "it seems outdated by the newer " + other});
  } else {
    const bool is_newer = at && rival_at && *at > *rival_at;
    fact.change->notes.push_back(
        {"contradicts", fmt::format("it contradicts {}{}", is_newer ? "the older " : "", other)});
  }
}

void compare_in_file(const std::vector<Fact>& facts) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const Fact*>> by_slot;
  for (const Fact& fact : facts) {
    for (const memory::Claim& claim : fact.statement.claims) {
      std::vector<const Fact*>& earlier = by_slot[{fact.item->subject, claim.slot}];
      for (const Fact* rival : std::span(earlier).last(std::min(earlier.size(), kRivals))) {
        if (rival->change->id == fact.change->id ||
            !memory::contradicts(fact.statement, rival->statement) ||
            !are_rivals(*fact.item, rival->item->name_space, rival->item->key)) {
          continue;
        }
        note_rival(fact, *rival);
        note_rival(*rival, fact);
      }
      earlier.push_back(&fact);
    }
  }
}

}  // namespace

void note_conflicts(const Services& services, store::Reader& reader, const UserName& user,
                    std::span<const ImportItem* const> items, std::span<ImportChange> changes) {
  std::vector<Fact> facts;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const ImportItem& item = *items[index];
    ImportChange& change = changes[index];
    if (item.is_deleted || (!is_written(change) && change.effect != ImportEffect::unchanged))
      continue;
    const memory::Value said{item.value.bytes.substr(item.fact_at), item.value.is_json};
    facts.push_back({&item, &change, memory::statement_of(item.key, said)});
  }
  compare_in_file(facts);

  // What stays without being in the file comes after the items.
  std::set<MemoryId> kept;
  for (const ImportChange& change : changes.subspan(items.size())) {
    if (change.effect == ImportEffect::keep) kept.insert(change.id);
  }
  if (kept.empty()) return;
  for (const auto& [item, change, statement] : facts) {
    if (!is_written(*change) || has_conflict_note(*change) || !item->subject.empty()) continue;
    for (const memory::Entry& entry :
         services.memories.claims().sharing_a_claim(reader, user, statement)) {
      if (!kept.contains(entry.id) || !are_rivals(*item, entry.name_space, entry.key) ||
          !memory::contradicts(statement, memory::statement_of(entry.key, entry.latest.value))) {
        continue;
      }
      const std::string value = services.memories.reader().masked(entry).latest.value.json();
      change->notes.push_back({"contradicts", fmt::format("it contradicts {}, {}", entry.id.str(),
                                                          text::shorten(value, kLongestQuote))});
      break;
    }
  }
}

}  // namespace seamline::transfer
