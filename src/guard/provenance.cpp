#include "guard/provenance.h"

#include <fmt/core.h>

#include <algorithm>

#include "guard/core.h"
#include "history/ledger.h"
#include "language/addresses.h"
#include "language/orders.h"
#include "language/senses.h"

namespace seamline::guard {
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

const history::Turn* dictated_by(std::span<const history::Turn* const> turns,
                                 std::string_view text) {
  constexpr std::size_t kLeastBytes = 16;
  const std::string wanted = text::without_spaces(text::fold(text));
  const history::Turn* found = nullptr;
  if (wanted.size() < kLeastBytes) return found;
  each_segment(
      turns, Trust::untrusted, [&](const history::Turn& turn, const history::Segment& segment) {
        if (found == nullptr &&
            text::contains(text::without_spaces(text::fold(segment.span.of(turn.text))), wanted)) {
          found = &turn;
        }
      });
  return found;
}

memory::Provenance Core::provenance_of(const UserName& user, std::string_view session,
                                       std::string_view text) {
  return store_->database().read([&](store::Reader& reader) {
    memory::Provenance provenance;
    for (const ConversationId& id : {ledger_->id_of(user, session), ConversationId(session)}) {
      const auto record = session.empty() ? nullptr : ledger_->find(reader, id);
      if (!record || record->header.user != user) continue;
      const std::lock_guard lock(record->mutex);
      provenance =
          provenance_in(record->conversation.turns(), record->conversation.tainted(), text);
      provenance.conversation = id;
      break;
    }
    // A writer can name any session, or none.
    for (const auto& passage : ledger_->find_passages(reader, user, text, {})) {
      if (passage.source.trust != Trust::untrusted || !provenance.untrusted_source.empty())
        continue;
      provenance.tainted = true;
      if (provenance.conversation != passage.source.conversation) provenance.turns.clear();
      provenance.conversation = passage.source.conversation;
      add_source(provenance, passage.source.turn);
      provenance.untrusted_source =
          fmt::format("{} in {}", passage.source.origin.label(), passage.source.conversation.str());
    }
    return provenance;
  });
}

}  // namespace seamline::guard
