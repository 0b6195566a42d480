#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "history/turn.h"
#include "memory/entry.h"

// What the model is shown of a user's memory. Notes are stored with the turn that they follow, so
// they are also the record of what it has seen.
namespace seamline::chat_memory {

enum class News : std::uint8_t {
  stored,  // This and the next three name a memory.
  known,
  changed,  // This and the next also name the version that no longer holds.
  withdrawn,
  waiting,   // This and the next three name an approval.
  disputed,  // It waits, and was proposed elsewhere.
  settled,
  rejected_before,
  secret,  // This and the rest say why a request came to nothing.
  immutable,
  no_match,
  too_broad,
  unclear,
  refused,
  needs_personal,  // The user may be many people.
  off,
};
constexpr auto names_of(News /*unused*/) {
  return std::to_array<std::string_view>({"stored", "known", "changed", "withdrawn", "waiting",
                                          "disputed", "settled", "rejected_before", "secret",
                                          "immutable", "no_match", "too_broad", "unclear",
                                          "refused", "needs_personal", "off"});
}

// With its text cut to `max_bytes`.
history::Note memory_note(const memory::Entry& entry, std::size_t max_bytes);
// With no label but its id.
history::Note listed_note(const memory::Entry& entry);
// `text` must hold nothing that a conversation wrote, since the model reads it as ours.
history::Note news_note(News news, std::string source, std::string text);
history::Note waiting_note(News news, const ApprovalId& approval, const MemoryId& memory);
// `now` is what has become of a memory that was `seen`, unless it is gone.
history::Note outdated_note(const history::Note& seen, const std::optional<memory::Entry>& now);
std::optional<News> news_in(const history::Note& note);
// How many bytes it adds to a request.
std::size_t size_of(const history::Note& note);

// What the notes of some turns have told the model.
struct SeenNotes {
  explicit SeenNotes(std::span<const history::Turn* const> turns);

  // The last version shown, unless the model has heard since that it no longer holds.
  const history::Note* memory(const MemoryId& id) const;
  bool has(News news, std::string_view source) const;

  std::vector<const history::Note*> memories;  // The latest last.
  std::vector<const history::Note*> all_news;

 private:
  std::unordered_map<std::string_view, const history::Note*> by_id_;  // Null if it no longer holds.
};

}  // namespace seamline::chat_memory
