#include "chat_memory/briefing.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "chat_memory/notes.h"
#include "chat_memory/requests.h"
#include "chat_memory/small_memory.h"

namespace seamline::chat_memory {
namespace {

using history::Note;
using memory::Entry;

constexpr std::size_t kQueryBytes = 2000;
constexpr std::size_t kMaxWatched = 256;  // Memories in view whose changes are looked for.
constexpr std::size_t kLeastUsefulBytes = 100;

// In a long turn, the question is at one of the ends. The last terms of a query count first.
std::string query_of(const history::Turn& turn) {
  std::string words = turn.own_words();
  if (words.size() <= kQueryBytes) return words;
  std::size_t tail = words.size() - kQueryBytes / 2;
  while (text::is_inside_char(words, tail)) --tail;
  return words.substr(tail) + '\n' + text::shorten(words, kQueryBytes / 4);
}

class Briefer {
 public:
  Briefer(const Services& services, const Chat& chat, std::span<const Note> news,
          const SmallMemory& small)
      : services_(services),
        chat_(chat),
        news_(news),
        small_(small),
        seen_(chat.sent),
        budget_(services.policy.memory.recall_bytes) {}

  Briefing run(const history::Turn& tip, std::span<const MemoryId> concerned) {
    // A summariser isn't the user asking.
    const bool is_asked = tip.role == history::Role::user && !tip.quotes_transcript;
    const std::vector<Entry> fitting = is_asked ? recall(tip) : std::vector<Entry>();
    return services_.store.database().read([&](store::Reader& reader) {
      const auto whole = is_asked ? shown_whole() : std::vector<const Entry*>();
      is_small_ = !whole.empty();
      report_decisions(reader);
      report_changes(reader);
      for (const MemoryId& id : concerned) {
        if (const auto entry = chat_.find(services_, reader, id)) show(*entry);
      }
      for (const Entry& entry : fitting) show(entry);
      // When it was said tells what "next Tuesday" means.
      for (const Entry* entry : whole) {
        if (entry->expires_at) show(*entry);
      }
      for (const Entry* entry : whole) {
        if (!is_new(*entry)) continue;
        shown_.insert(entry->id);
        briefing_.notes.push_back(listed_note(*entry));
      }
      report_waiting(reader);
      return briefing_;
    });
  }

 private:
  // Those that are always recalled come first, so that the budget drops the others.
  std::vector<Entry> recall(const history::Turn& tip) {
    const std::string query = query_of(tip);
    auto recalled = services_.retriever
                        .recall(chat_.principal, {.user = chat_.header.user,
                                                  .text = query,
                                                  .limit = services_.policy.memory.recall_limit,
                                                  .for_prompt = true})
                        .value_or(recall::Recalled());
    briefing_.degraded = recalled.degraded;
    std::vector<Entry> entries;
    for (recall::Hit& hit : recalled.hits) {
      if (!hit.entry.always_recalled) briefing_.matched.push_back(hit.entry.id);
      entries.push_back(std::move(hit.entry));
    }
    std::ranges::stable_partition(entries, &Entry::always_recalled);
    if (asks_what_is_remembered(query)) {
      constexpr std::size_t kOverview = 30;
      auto newest = services_.memories.reader().list(
          chat_.principal,
          {.user = chat_.header.user, .status = memory::Status::active, .limit = kOverview});
      if (newest) std::ranges::copy_if(*newest, std::back_inserter(entries), is_clean);
    }
    return entries;
  }

  // None if they don't all fit.
  std::vector<const Entry*> shown_whole() const {
    const memory::Writer writer = chat_.writer();
    std::vector<const Entry*> whole;
    std::size_t bytes = 0;
    for (const Entry& entry : small_) {
      if (!writer.may_use(entry.name_space)) continue;
      whole.push_back(&entry);
      bytes += entry.id.str().size() + entry.key.size() + entry.latest.value.bytes.size();
    }
    return bytes <= services_.policy.memory.recall_bytes ? whole : std::vector<const Entry*>();
  }

  bool is_new(const Entry& entry) const {
    const Note* earlier = seen_.memory(entry.id);
    return (earlier == nullptr || earlier->version != entry.latest.number) &&
           !shown_.contains(entry.id) && std::ranges::none_of(news_, [&](const Note& note) {
             return note.source == entry.id.str() && news_in(note) == News::stored;
           });
  }

  void show(const Entry& entry) {
    if (!is_new(entry)) return;
    // No one memory takes more than half.
    const std::size_t room = std::min(budget_, services_.policy.memory.recall_bytes / 2);
    const Entry shown = services_.memories.reader().masked(entry);
    Note note = memory_note(shown, SIZE_MAX);
    const std::size_t label = size_of(note) - note.text.size();
    if (size_of(note) > budget_ || note.text.size() > room) {
      if (room < label + kLeastUsefulBytes || (is_small_ && is_clean(entry))) return;
      note = memory_note(shown, room - label);
    }
    budget_ -= size_of(note);
    shown_.insert(entry.id);
    briefing_.notes.push_back(std::move(note));
  }

  void report_changes(store::Reader& reader) {
    std::vector<const Note*> current;
    for (const Entry& entry : small_) {
      const Note* seen = seen_.memory(entry.id);
      if (seen != nullptr && seen->version == entry.latest.number) current.push_back(seen);
    }
    std::ranges::sort(current);
    for (const Note* seen : seen_.memories | std::views::reverse | std::views::take(kMaxWatched)) {
      if (std::ranges::binary_search(current, seen)) continue;
      const auto entry = chat_.find(services_, reader, MemoryId(seen->source));
      if (entry && entry->latest.number == seen->version) continue;
      briefing_.notes.push_back(outdated_note(*seen, entry));
      if (entry) show(*entry);
    }
  }

  void report_decisions(store::Reader& reader) {
    for (const Note* news : seen_.all_news) {
      const bool waited = news_in(*news) == News::waiting || news_in(*news) == News::disputed;
      if (!waited || seen_.has(News::settled, news->source)) continue;
      const auto approval = services_.approvals.find(reader, ApprovalId(news->source));
      if (!approval || approval->status == access::ApprovalStatus::pending) continue;
      briefing_.notes.push_back(news_note(News::settled, news->source,
                                          fmt::format("The change that waited as {} is now {}.",
                                                      news->source, name_of(approval->status))));
    }
  }

  void report_waiting(store::Reader& reader) {
    if (shown_.empty() && seen_.memories.empty()) return;
    std::set<MemoryId> reported;
    for (const access::Approval& approval :
         services_.approvals.list(reader, {.user = chat_.header.user,
                                           .kind = access::ApprovalKind::memory,
                                           .status = access::ApprovalStatus::pending,
                                           .limit = services_.policy.approvals.max_pending})) {
      const MemoryId id(approval.scope);
      const bool is_in_view = shown_.contains(id) || seen_.memory(id) != nullptr;
      // Only the newest for each memory, so that a flood of proposals doesn't reach the answer.
      if (!is_in_view || !reported.insert(id).second ||
          seen_.has(News::waiting, approval.id.str()) ||
          seen_.has(News::disputed, approval.id.str()) ||
          std::ranges::count(news_, approval.id.str(), &Note::source) > 0) {
        continue;
      }
      briefing_.notes.push_back(waiting_note(News::disputed, approval.id, id));
    }
  }

  const Services& services_;
  const Chat& chat_;
  std::span<const Note> news_;
  const SmallMemory& small_;
  const SeenNotes seen_;
  std::size_t budget_;
  bool is_small_ = false;
  std::set<MemoryId> shown_;
  Briefing briefing_;
};

}  // namespace

Briefing brief_on_memories(const Services& services, const Chat& chat, const history::Turn& tip,
                           std::span<const Note> news, std::span<const MemoryId> concerned) {
  const auto small = services.small_memories.of(services, chat.header.user);
  return small ? Briefer(services, chat, news, *small).run(tip, concerned) : Briefing();
}

}  // namespace seamline::chat_memory
