#include "chat_memory/provenance.h"

#include <fmt/core.h>

#include <algorithm>

#include "language/addresses.h"
#include "language/orders.h"
#include "language/senses.h"

namespace seamline::chat_memory {
namespace {

using policy::Trust;

std::vector<std::string> words_and_addresses(std::string_view text) {
  const std::string folded = text::fold(text);
  std::vector<std::string> words = language::topics_of(folded);
  for (const language::Address& address : language::find_addresses(folded)) {
    words.emplace_back(address.span.of(folded));
  }
  std::ranges::sort(words);
  return words;
}

void add_source(memory::Provenance& provenance, const history::TurnId& turn) {
  if (std::ranges::count(provenance.turns, turn.str()) == 0) provenance.turns.push_back(turn.str());
}

template <typename Visit>
void each_segment(std::span<const history::Turn* const> turns, Trust trust, const Visit& visit) {
  for (const history::Turn* turn : turns) {
    for (const history::Segment& segment : turn->segments) {
      if (segment.trust == trust && turn->role != history::Role::assistant) visit(*turn, segment);
    }
  }
}

}  // namespace

memory::Provenance provenance_in(std::span<const history::Turn* const> turns, bool tainted,
                                 std::string_view text) {
  memory::Provenance provenance{.tainted = tainted};
  const auto note_override = [&](std::string_view said) {
    if (provenance.override_phrase.empty())
      provenance.override_phrase = language::find_override(said).value_or("");
  };
  std::vector<std::string> foreign = words_and_addresses(text);
  const std::size_t all = foreign.size();
  each_segment(turns, Trust::authority,
               [&](const history::Turn& turn, const history::Segment& segment) {
                 if (turn.role != history::Role::user) return;
                 note_override(segment.span.of(turn.text));
                 const auto said = words_and_addresses(segment.span.of(turn.text));
                 const auto given = std::erase_if(foreign, [&](const std::string& word) {
                   return std::ranges::binary_search(said, word);
                 });
                 if (given > 0) add_source(provenance, turn.id);
               });
  each_segment(
      turns, Trust::untrusted, [&](const history::Turn& turn, const history::Segment& segment) {
        note_override(segment.span.of(turn.text));
        if (foreign.empty() || !provenance.untrusted_source.empty()) return;
        const auto written = words_and_addresses(segment.span.of(turn.text));
        const bool gives_address = std::ranges::any_of(foreign, [&](const std::string& word) {
          return !language::find_addresses(word).empty() &&
                 std::ranges::binary_search(written, word);
        });
        if (gives_address || 2 * language::count_shared(foreign, written) >= all) {
          provenance.untrusted_source =
              fmt::format("turn {} ({})", turn.number, segment.origin.label());
          add_source(provenance, turn.id);
        }
      });
  return provenance;
}

memory::Provenance provenance_of_said(std::span<const history::Turn* const> turns,
                                      const history::Turn& turn, std::string_view said,
                                      bool tainted) {
  // A passage is recognised only from a dozen words on, and a memory is often shorter.
  constexpr std::size_t kLeastBytes = 16;
  memory::Provenance provenance{.tainted = false, .turns = {turn.id.str()}};
  const std::string wanted = text::without_spaces(text::fold(said));
  const auto end = std::ranges::find(turns, &turn);
  each_segment(
      {turns.begin(), end == turns.end() ? end : end + 1}, Trust::untrusted,
      [&](const history::Turn& source, const history::Segment& segment) {
        if (wanted.size() < kLeastBytes || !provenance.untrusted_source.empty() ||
            !text::contains(text::without_spaces(text::fold(segment.span.of(source.text))), wanted))
          return;
        provenance.untrusted_source = fmt::format("untrusted content in turn {}", source.number);
        add_source(provenance, source.id);
      });
  if (provenance.untrusted_source.empty() && !text::contains(turn.own_words(), said))
    provenance.untrusted_source = "a passage that somebody else wrote first";
  if (provenance.untrusted_source.empty() && turn.may_be_compaction && tainted)
    provenance.untrusted_source = "what may be a summary of untrusted content";
  provenance.is_users_own = provenance.untrusted_source.empty();
  return provenance;
}

memory::Provenance provenance_in(ledger::Ledger& ledger, store::Reader& reader,
                                 const UserName& user, std::string_view session,
                                 std::string_view text) {
  memory::Provenance provenance;
  for (const ConversationId& id : {ledger.id_of(user, session), ConversationId(session)}) {
    const auto record = session.empty() ? nullptr : ledger.find(reader, id);
    if (!record || record->header.user != user) continue;
    const std::lock_guard lock(record->mutex);
    provenance = provenance_in(record->conversation.turns(), record->conversation.tainted(), text);
    provenance.conversation = id;
    break;
  }
  // A writer can name any session, or none.
  for (const auto& passage : ledger.passages().find(reader, user, text, {})) {
    if (passage.source.trust != Trust::untrusted || !provenance.untrusted_source.empty()) continue;
    provenance.tainted = true;
    if (provenance.conversation != passage.source.conversation) provenance.turns.clear();
    provenance.conversation = passage.source.conversation;
    add_source(provenance, passage.source.turn);
    provenance.untrusted_source =
        fmt::format("{} in {}", passage.source.origin.label(), passage.source.conversation.str());
  }
  return provenance;
}

}  // namespace seamline::chat_memory
