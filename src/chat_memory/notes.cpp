#include "chat_memory/notes.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "history/envelope.h"

namespace seamline::chat_memory {
namespace {

using history::attribute;
using history::Note;
using policy::Origin;

policy::Trust trust_of(const memory::Version& version) {
  if (version.trust == memory::Trust::confirmed) return policy::Trust::authority;
  if (version.trust != memory::Trust::unconfirmed) return policy::Trust::untrusted;
  return version.origin.kind() == Origin::Kind::user ? policy::Trust::trusted
                                                     : policy::Trust::neutral;
}

std::string cut_to(std::string text, std::size_t max_bytes) {
  constexpr std::string_view kMark = "…";
  if (text.size() <= max_bytes) return text;
  std::size_t end = max_bytes - std::min(max_bytes, kMark.size());
  // Half an account number must not pass for a whole one.
  while (end > 0 && (text::is_inside_char(text, end) ||
                     (text::is_ascii(text[end]) && !text::is_space(text[end])))) {
    --end;
  }
  return text.substr(0, end).append(kMark);
}

}  // namespace

Note listed_note(const memory::Entry& entry) {
  return {.origin = Origin(Origin::Kind::memory),
          .trust = trust_of(entry.latest),
          .source = entry.id.str(),
          .version = entry.latest.number,
          .text = (entry.key.empty() ? "" : entry.key + ": ") + entry.latest.value.bytes};
}

Note memory_note(const memory::Entry& entry, std::size_t max_bytes) {
  const memory::Version& version = entry.latest;
  const std::string time = format_time(version.changed_at);
  Note note = listed_note(entry);
  note.attributes = attribute("id", entry.id.str()) +
                    attribute("version", std::to_string(version.number)) +
                    attribute("session", version.session.empty() ? "none" : version.session) +
                    attribute("time", time.substr(0, time.rfind('.')) + 'Z') +
                    attribute("memory_trust", name_of(version.trust));
  note.text = cut_to(std::move(note.text), max_bytes);
  return note;
}

Note news_note(News news, std::string source, std::string text) {
  return {.origin = Origin(Origin::Kind::system),
          .source = std::move(source),
          .attributes = attribute("memory", name_of(news)),
          .text = std::move(text),
          .news = std::string(name_of(news))};
}

Note waiting_note(News news, const ApprovalId& approval, const MemoryId& memory) {
  return news_note(
      news, approval.str(),
      fmt::format(
          "{} waits for the user's approval ({}), and Seamline asks them. {} "
          "Don't say that it is done, and don't propose it again.",
          memory.empty() ? "A new memory" : "A change to the memory " + memory.str(),
          approval.str(),
          memory.empty() ? "Until then it isn't stored." : "Until then the stored value holds."));
}

Note outdated_note(const Note& seen, const std::optional<memory::Entry>& now) {
  const std::string what =
      now ? fmt::format("has changed since you saw it: version {} replaces version {}",
                        now->latest.number, seen.version)
          : "no longer holds. Don't rely on it";
  Note note = news_note(now ? News::changed : News::withdrawn, seen.source,
                        fmt::format("The memory {} {}.", seen.source, what));
  note.version = seen.version;
  return note;
}

std::optional<News> news_in(const Note& note) {
  return parse_enum<News>(note.news);
}

std::size_t size_of(const Note& note) {
  constexpr std::size_t kEnvelopeBytes = 104;
  return kEnvelopeBytes + note.attributes.size() + note.text.size();
}

SeenNotes::SeenNotes(std::span<const history::Turn* const> turns) {
  for (const history::Turn* turn : turns | std::views::reverse) {
    if (turn == nullptr) continue;
    for (const Note& note : turn->notes | std::views::reverse) {
      if (note.origin.kind() == Origin::Kind::memory) {
        if (by_id_.try_emplace(note.source, &note).second) memories.push_back(&note);
      } else if (const auto news = news_in(note)) {
        all_news.push_back(&note);
        if (news == News::changed || news == News::withdrawn)
          by_id_.try_emplace(note.source, nullptr);
      }
    }
  }
  std::ranges::reverse(memories);
}

const Note* SeenNotes::memory(const MemoryId& id) const {
  const auto found = by_id_.find(id.str());
  return found == by_id_.end() ? nullptr : found->second;
}

bool SeenNotes::has(News news, std::string_view source) const {
  return std::ranges::any_of(
      all_news, [&](const Note* note) { return note->source == source && news_in(*note) == news; });
}

}  // namespace seamline::chat_memory
