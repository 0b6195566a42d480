#include "guard/memory_recall.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "guard/memory_notes.h"
#include "memory/search.h"

namespace seamline::guard {
namespace {

using history::Note;
using memory::Entry;

constexpr std::size_t kQueryBytes = 2000;
constexpr std::size_t kMaxWatched = 256;  // Memories in view whose changes are looked for.
constexpr std::size_t kLeastUsefulBytes = 100;

// The question is usually at the end of a long turn.
std::string query_of(const history::Turn& turn) {
  const std::string words = turn.own_words();
  std::size_t begin = words.size() - std::min(words.size(), kQueryBytes);
  while (begin < words.size() && (static_cast<unsigned char>(words[begin]) & 0xC0U) == 0x80U)
    ++begin;
  return words.substr(begin);
}

class Briefer {
 public:
  Briefer(Core& core, const Request& request, const Inbound& inbound, const RequestOutcome& asked)
      : core_(core),
        request_(request),
        asked_(asked),
        told_(inbound.intake.turns),
        budget_(core.policy().memory.recall_bytes) {}

  Briefing run(const history::Turn& tip) {
    const std::vector<Entry> fitting = recall(tip);
    return core_.store().database().read([&](store::Reader& reader) {
      report_decisions(reader);
      report_changes(reader);
      for (const MemoryId& id : asked_.concerned) {
        if (const auto entry = find(reader, id); entry && entry->is_active()) show(*entry);
      }
      for (const Entry& entry : fitting) {
        if (!was_just_stored(entry)) show(entry);
      }
      report_waiting(reader);
      return briefing_;
    });
  }

 private:
  std::optional<Entry> find(store::Reader& reader, const MemoryId& id) const {
    auto entry = core_.memories().entries().find(reader, id);
    if (!entry || entry->user != request_.user ||
        !proposer_for(request_.principal).may_use(entry->name_space)) {
      return std::nullopt;
    }
    return core_.memories().masked(std::move(*entry));
  }

  // Those that are always recalled come first, so that the budget drops the others.
  std::vector<Entry> recall(const history::Turn& tip) {
    // A summariser or a sub-agent isn't the user asking.
    if (tip.role != history::Role::user || tip.quotes_transcript) return {};
    const memory::RecallQuery query{.user = request_.user,
                                    .text = query_of(tip),
                                    .limit = core_.policy().memory.recall_limit,
                                    .for_prompt = true};
    auto recalled = core_.memories().recall(request_.principal, query).value_or(memory::Recalled());
    briefing_.degraded = recalled.degraded;
    std::vector<Entry> entries;
    for (memory::Hit& hit : recalled.hits) {
      if (!hit.entry.always_recalled) briefing_.matched.push_back(hit.entry.id);
      entries.push_back(std::move(hit.entry));
    }
    std::ranges::stable_partition(entries, &Entry::always_recalled);
    if (memory::asks_what_is_remembered(query.text)) {
      constexpr std::size_t kOverview = 30;
      auto newest = core_.memories().list(
          request_.principal,
          {.user = request_.user, .status = memory::Status::active, .limit = kOverview});
      if (newest) std::ranges::move(*newest, std::back_inserter(entries));
    }
    return entries;
  }

  bool was_just_stored(const Entry& entry) const {
    return std::ranges::any_of(asked_.news, [&](const Note& note) {
      return note.source == entry.id.str() && news_in(note) == News::stored;
    });
  }

  void show(const Entry& entry) {
    const Note* earlier = told_.memory(entry.id);
    if ((earlier != nullptr && earlier->version == entry.latest.number) ||
        shown_.contains(entry.id))
      return;
    // No one memory takes more than half.
    const std::size_t room = std::min(budget_, core_.policy().memory.recall_bytes / 2);
    Note note = memory_note(entry, SIZE_MAX);
    const std::size_t label = size_of(note) - note.text.size();
    if (size_of(note) > budget_ || note.text.size() > room) {
      if (room < label + kLeastUsefulBytes) return;
      note = memory_note(entry, room - label);
    }
    budget_ -= size_of(note);
    shown_.insert(entry.id);
    briefing_.notes.push_back(std::move(note));
  }

  void report_changes(store::Reader& reader) {
    for (const Note* seen : told_.memories | std::views::reverse | std::views::take(kMaxWatched)) {
      const auto entry = find(reader, MemoryId(seen->source));
      if (!entry || !entry->is_active()) {
        briefing_.notes.push_back(news_note(
            News::withdrawn, seen->source,
            fmt::format("The memory {} no longer holds. Don't rely on it.", seen->source)));
        briefing_.notes.back().version = seen->version;
      } else if (entry->latest.number != seen->version) {
        briefing_.notes.push_back(news_note(
            News::changed, seen->source,
            fmt::format(
                "The memory {} has changed since you saw it: version {} replaces version {}.",
                seen->source, entry->latest.number, seen->version)));
        briefing_.notes.back().version = seen->version;
        show(*entry);
      }
    }
  }

  void report_decisions(store::Reader& reader) {
    for (const Note* news : told_.all_news) {
      if (news_in(*news) != News::waiting || told_.has(News::settled, news->source)) continue;
      const auto approval = core_.approvals().find(reader, ApprovalId(news->source));
      if (!approval || approval->status == access::ApprovalStatus::pending) continue;
      briefing_.notes.push_back(news_note(News::settled, news->source,
                                          fmt::format("The change that waited as {} is now {}.",
                                                      news->source, name_of(approval->status))));
    }
  }

  void report_waiting(store::Reader& reader) {
    if (shown_.empty() && told_.memories.empty()) return;
    std::set<MemoryId> reported;
    for (const access::Approval& approval :
         core_.approvals().list(reader, {.user = request_.user,
                                         .kind = access::ApprovalKind::memory,
                                         .status = access::ApprovalStatus::pending,
                                         .limit = core_.policy().approvals.max_pending})) {
      const MemoryId id(approval.scope);
      const bool is_in_view = shown_.contains(id) || told_.memory(id) != nullptr;
      // Only the newest for each memory, so that a flood of proposals doesn't reach the answer.
      if (!is_in_view || !reported.insert(id).second ||
          told_.has(News::waiting, approval.id.str()) ||
          std::ranges::count(asked_.news, approval.id.str(), &Note::source) > 0) {
        continue;
      }
      briefing_.notes.push_back(waiting_note(approval.id, id));
    }
  }

  Core& core_;
  const Request& request_;
  const RequestOutcome& asked_;
  const Told told_;
  std::size_t budget_;
  std::set<MemoryId> shown_;
  Briefing briefing_;
};

}  // namespace

Briefing brief_on_memories(Core& core, const Request& request, const Inbound& inbound,
                           const history::Turn& tip, const RequestOutcome& asked) {
  return Briefer(core, request, inbound, asked).run(tip);
}

}  // namespace seamline::guard
