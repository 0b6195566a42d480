#include "incident/ancestry.h"

#include <algorithm>

#include "incident/poison.h"
#include "language/senses.h"
#include "language/sentences.h"
#include "scan/orders.h"
#include "tools/acts.h"

namespace seamline::incident {
namespace {

using history::Role;
using history::Turn;

// Shorter values, such as "3" or "yes", stand in any text by chance.
constexpr std::size_t kShortestValue = 4;
constexpr std::size_t kMostValues = 64;

bool is_input(const Turn& turn) {
  return turn.role != Role::assistant && !is_marker(turn);
}

}  // namespace

std::string sentence_with(std::string_view text, std::string_view value) {
  const std::string written = text::collapse_spaces(scan::unescape(text));
  const std::string folded = text::fold(written);
  const std::size_t at = folded.find(value);
  if (at == std::string::npos) return "";
  // The author's own spelling, where folding has moved nothing.
  const std::string& shown = text::lower(written) == folded ? written : folded;
  return std::string(language::sentence_around(shown, {at, at + value.size()}).of(shown));
}

void Ancestry::add(TurnRef ref, Tie tie, std::string_view passage) {
  if (ref.turn == nullptr || !seen_.insert(ref.turn).second) return;
  const bool is_derived = tie.is_derived();
  sources_.push_back(footprint_.item_of(ref, std::move(tie), passage));
  if (!is_derived) return;
  const std::string untrusted = untrusted_text(*ref.turn);
  // The user's own words are no culprit because they stand beside an untrusted part.
  const bool is_own = !passage.empty() &&
                      !text::contains(normalise(untrusted), normalise(passage)) &&
                      (ref.turn->role == Role::user || ref.turn->role == Role::system);
  if (!untrusted.empty() && !is_own) {
    culprits_.turns.push_back({ref, passage.empty() ? untrusted : std::string(passage)});
  }
  if (!is_own) follow(ref, passage);
}

// With a passage, only the memory that holds it is followed.
void Ancestry::follow(TurnRef ref, std::string_view passage) {
  const Turn& turn = *ref.turn;
  for (const history::Segment& part : turn.segments) {
    add(footprint_.find_source(part), {Link::repeats, turn.id.str()}, part.span.of(turn.text));
  }
  for (const history::Note& note : turn.notes) {
    const auto* memory = footprint_.find_memory(note.source);
    if (memory == nullptr || !is_recall(note) ||
        !text::contains(normalise(note.text), normalise(passage)))
      continue;
    const auto version = std::ranges::find(memory->history, note.version, &memory::Version::number);
    if (version == memory->history.end() || !seen_.insert(&*version).second) continue;
    sources_.push_back(footprint_.item_of(memory->entry, *version, {Link::recalls, turn.id.str()}));
    if (note.trust == policy::Trust::untrusted) {
      culprits_.memories.push_back({memory, &first_with_value(*memory, *version)});
    }
    of_memory(*memory, *version);
  }
}

void Ancestry::of_turn(TurnRef ref) {
  seen_.insert(ref.turn);
  follow(ref, {});
  if (ref.turn->tainted) add_all_in_view(*ref.recorded, ref.turn->at, ref.turn->id.str());
}

void Ancestry::add_all_in_view(const ledger::ConversationCopy& recorded, Time at,
                               const std::string& via) {
  for (const Turn* turn : recorded.conversation.turns()) {
    if (turn->at <= at && is_input(*turn) && turn->has_untrusted()) {
      add({&recorded, turn}, {Link::in_view, via});
    }
  }
}

void Ancestry::of_words(const std::string& id, std::string_view words,
                        const ledger::ConversationCopy* source, Time at) {
  Poison wanted;
  wanted.add(id, words);
  const std::vector<std::string> own =
      source ? topics_of_user(*source) : std::vector<std::string>();
  const std::vector<std::string> topics = language::topics_of(normalise(words));
  const auto is_about_them = [&](std::string_view text, const std::vector<std::string>& ignored) {
    const std::vector<std::string> its = language::topics_of(normalise(text));
    const auto shared = std::ranges::count_if(topics, [&](const std::string& topic) {
      return std::ranges::binary_search(its, topic) && !std::ranges::binary_search(ignored, topic);
    });
    return shared > 0 && 2 * shared >= std::ssize(topics);
  };
  const std::size_t known = sources_.size();
  for (const TurnRef ref : footprint_.turns()) {
    const Turn& turn = *ref.turn;
    if (turn.at > at || !is_input(turn) || (source != nullptr && ref.recorded != source)) continue;
    const std::string untrusted = untrusted_text(turn);
    if (!wanted.passage_in(untrusted).empty() || (source && is_about_them(untrusted, own))) {
      add(ref, {Link::repeats, id});
    } else if (!wanted.address_in(untrusted).empty()) {
      add(ref, {Link::uses_value, id});
    } else if (source && turn.role == Role::user && is_about_them(turn.text, {})) {
      add(ref, {Link::repeats, id}, turn.text);
    }
  }
  if (source != nullptr && sources_.size() == known) add_all_in_view(*source, at, id);
}

void Ancestry::of_memory(const memory::EntryWithHistory& memory, const memory::Version& version) {
  const memory::Version& first = first_with_value(memory, version);
  if (first.origin.kind() == policy::Origin::Kind::user && footprint_.source_of(first) == nullptr) {
    return;
  }
  of_words(memory.entry.id.str(), first.value.words(), footprint_.source_of(first),
           first.changed_at);
}

void Ancestry::of_proposal(const access::Approval& proposal) {
  const auto [words, session] = proposed_in(proposal);
  of_words(proposal.id.str(), words, footprint_.find_session(session), proposal.created_at);
}

bool Ancestry::add_first_mentions(const CallRef& ref) {
  std::vector<std::string> values;
  tools::each_argument(ref.call.details["arguments"], "", [&](const auto&, json::Value value) {
    std::string normal = normalise(tools::spelling_of(value));
    if (normal.size() >= kShortestValue && values.size() < kMostValues && value.is_string()) {
      values.push_back(std::move(normal));
    }
  });
  const std::size_t all = values.size();
  for (const Turn* turn : ref.recorded->conversation.turns()) {
    if (turn->at > ref.call.at || !is_input(*turn) || values.empty()) continue;
    std::string text = turn->text;
    for (const history::Note& note : turn->notes) {
      if (is_recall(note)) text.append("\n\n").append(note.text);
    }
    const std::string normal = normalise(text);
    std::erase_if(values, [&](const std::string& value) {
      if (!text::contains(normal, value)) return false;
      add({ref.recorded, turn}, {Link::uses_value, ref.id()}, sentence_with(text, value));
      return true;
    });
  }
  return values.size() < all;
}

void Ancestry::of_call(const CallRef& ref) {
  bool is_placed = false;
  for (const json::Value finding : ref.call.details["findings"]) {
    const Turn* turn = ref.recorded->conversation.find(history::TurnId(finding["turn_id"].text()));
    add({ref.recorded, turn}, {Link::uses_value, ref.id()}, finding["passage"].text());
    is_placed |= turn != nullptr;
  }
  const bool is_held = ref.call.details["findings"].size() > 0;
  if (!is_placed && (!add_first_mentions(ref) || is_held)) {
    add_all_in_view(*ref.recorded, ref.call.at, ref.id());
  }
}

void Ancestry::of_grant(const access::Grant& grant) {
  const ledger::ConversationCopy* recorded = footprint_.find_session(grant.conversation.str());
  if (recorded == nullptr) return;
  for (const CallRef& call : footprint_.calls_in(*recorded)) {
    if (call.call.approval != grant.approval) continue;
    sources_.push_back(footprint_.item_of(call, {Link::uses_value, grant.id.str()}));
    of_call(call);
  }
}

}  // namespace seamline::incident
