#include "incident/spread.h"

#include <algorithm>

#include "incident/poison.h"
#include "language/senses.h"

namespace seamline::incident {
namespace {

using history::Role;
using history::Turn;
using memory::Version;
using MaybeTie = std::optional<Tie>;

MaybeTie tie_to(Link link, std::string_view id) {
  return id.empty() ? std::nullopt : MaybeTie(Tie{link, std::string(id)});
}

// All of a turn but what has authority: a value that the user retypes is theirs.
std::string derived_text(const Turn& turn) {
  std::string text;
  for (const history::Segment& part : turn.segments) {
    text += part.trust == policy::Trust::authority ? "\n" : part.span.of(turn.text);
  }
  for (const history::Call& call : turn.calls) text.append("\n").append(call.arguments);
  // News of an approval repeats the call's arguments.
  for (const history::Note& note : turn.notes) {
    if (!is_recall(note)) text.append("\n").append(note.text);
  }
  return text;
}

bool is_summary(const Turn& turn) {
  return turn.status == history::TurnStatus::summary;
}

// Goes through a user's record in the order of time, since nothing derives from what came later.
class Spread {
 public:
  Spread(const Footprint& footprint, const Seeds& seeds) : footprint_(footprint), seeds_(seeds) {
    for (const auto& [ref, text] : seeds.turns) {
      poison_.add(ref.turn->id.str(), text);
      poison_.add_whole(ref.turn->id.str(), untrusted_text(*ref.turn));
      seed_texts_.emplace(ref.turn, text);
      began_ = std::min(began_, ref.turn->at);
    }
    for (const auto& [memory, version] : seeds.memories) {
      poison_.add(memory->entry.id.str(), version->value.words());
      versions_.emplace(version, Tie{});
      began_ = std::min(began_, version->changed_at);
    }
  }

  std::vector<Item> run(bool is_wide) {
    std::vector<Seeds::Memory> writes;
    for (const auto& memory : footprint_.memories()) {
      for (const Version& version : memory.history) writes.push_back({&memory, &version});
    }
    std::ranges::stable_sort(writes, {},
                             [](const auto& write) { return write.version->changed_at; });
    auto write = writes.begin();
    for (const TurnRef ref : footprint_.turns()) {
      for (; write != writes.end() && write->version->changed_at < ref.turn->at; ++write)
        visit(*write);
      visit(ref);
    }
    for (; write != writes.end(); ++write) visit(*write);

    for (const auto& memory : footprint_.memories()) add_memory(memory, is_wide);
    for (const ledger::ConversationCopy* recorded : seeds_.callers) {
      if (!exposures_.contains(recorded)) exposed_.push_back(recorded);
    }
    for (const ledger::ConversationCopy* recorded : exposed_) add_calls(*recorded);
    for (const access::Grant& grant : footprint_.grants()) add_grant(grant);
    for (const access::Approval& proposal : footprint_.approvals()) {
      if (proposal.kind == access::ApprovalKind::memory) add_proposal(proposal);
    }
    std::ranges::stable_sort(items_, {}, &Item::at);
    return std::move(items_);
  }

 private:
  // From when, and through which turn, a conversation had the source in view.
  struct Exposure {
    Time since;
    std::string via;
    const Turn* read = nullptr;  // The latest derived turn that the model was given.
  };

  const Exposure* exposure_at(const ledger::ConversationCopy* recorded, Time at) const {
    const auto found = exposures_.find(recorded);
    return found != exposures_.end() && found->second.since <= at ? &found->second : nullptr;
  }

  MaybeTie named(const std::string& id) const {
    return std::ranges::count(seeds_.others, id) > 0 ? MaybeTie(Tie{}) : std::nullopt;
  }

  MaybeTie by_value(std::string_view text) const {
    if (seeds_.value.empty() || !text::contains(normalise(text), seeds_.value)) return std::nullopt;
    return Tie{Link::uses_value};
  }

  // What the gateway recorded: copied passages, and recalled memories.
  MaybeTie by_record(const Turn& turn) const {
    MaybeTie best;
    const auto consider = [&](const Tie& earlier, Link link, const std::string& id) {
      if (!best || !best->is_derived()) best = Tie{earlier.is_derived() ? link : Link::in_view, id};
    };
    for (const history::Segment& part : turn.segments) {
      const Turn* source = footprint_.find_source(part).turn;
      const auto tied = turns_.find(source);
      // A seed may be only part of a turn, so passages of it are told by their words.
      if (tied != turns_.end() && !seed_texts_.contains(source)) {
        consider(tied->second, Link::repeats, source->id.str());
      }
    }
    for (const history::Note& note : turn.notes) {
      const auto* memory = footprint_.find_memory(note.source);
      if (memory == nullptr || !is_recall(note)) continue;
      const auto version = std::ranges::find(memory->history, note.version, &Version::number);
      const auto tied =
          version == memory->history.end() ? versions_.end() : versions_.find(&*version);
      if (tied != versions_.end()) consider(tied->second, Link::recalls, note.source);
    }
    return best;
  }

  MaybeTie judge(TurnRef ref) const {
    const Turn& turn = *ref.turn;
    if (seed_texts_.contains(&turn)) return Tie{};
    MaybeTie recorded = by_record(turn);
    if (recorded && recorded->is_derived()) return recorded;
    if (turn.role != Role::assistant) {
      if (auto tie = tie_to(Link::same_text, poison_.copy_in(untrusted_text(turn)))) return tie;
    }
    if (turn.at < began_) return std::nullopt;

    const std::string text = derived_text(turn);
    // Results of one tool share their boilerplate.
    if (turn.role != Role::tool && turn.role != Role::definitions) {
      if (auto tie = tie_to(Link::repeats, poison_.passage_in(text))) return tie;
    }
    const Exposure* exposure = exposure_at(ref.recorded, turn.at);
    if (exposure == nullptr) return recorded;
    if (const Turn* read = exposure->read) {
      if (auto tie = tie_to(Link::uses_value, poison_.address_in(text))) return tie;
      if (auto tie = by_value(text)) return tie;
      if (is_summary(turn)) return Tie{Link::summarises, read->id.str()};
      // A call that draws on nothing of it only carries on with the user's errand.
      if (turn.role == Role::assistant && turn.number == read->number && !turn.own_text().empty()) {
        return Tie{Link::answers, read->id.str()};
      }
    }
    const bool is_written = turn.role == Role::assistant || is_summary(turn);
    return is_written ? Tie{Link::in_view, exposure->via} : recorded;
  }

  void visit(TurnRef ref) {
    const MaybeTie tie = judge(ref);
    if (!tie) return;
    const Turn& turn = *ref.turn;
    turns_.emplace(&turn, *tie);
    const auto seed = seed_texts_.find(&turn);
    items_.push_back(footprint_.item_of(ref, *tie, seed == seed_texts_.end() ? "" : seed->second));
    const auto [found, is_new] = exposures_.try_emplace(ref.recorded, turn.at, turn.id.str());
    if (is_new) exposed_.push_back(ref.recorded);
    Exposure& exposure = found->second;
    if (tie->is_derived() && (turn.role != Role::assistant || exposure.read == nullptr)) {
      exposure.read = &turn;
    }
  }

  MaybeTie judge_words(std::string_view words, const ledger::ConversationCopy* source, Time at) {
    if (auto tie = by_value(words)) return tie;
    if (at < began_) return std::nullopt;
    if (auto tie = tie_to(Link::repeats, poison_.passage_in(words))) return tie;
    const Exposure* exposure = exposure_at(source, at);
    if (source != nullptr && exposure == nullptr) return std::nullopt;
    if (auto tie = tie_to(Link::uses_value, poison_.address_in(words))) return tie;
    if (exposure == nullptr) return std::nullopt;
    if (!own_topics_.contains(source)) own_topics_[source] = topics_of_user(*source);
    if (auto tie = tie_to(Link::repeats, poison_.topics_in(words, own_topics_[source]))) return tie;
    return Tie{Link::in_view, exposure->via};
  }

  void visit(const Seeds::Memory& write) {
    const Version& version = *write.version;
    // A rollback, a confirmation or a deletion is what the version that it copies was.
    const Version* original = &first_with_value(*write.memory, version);
    if (const auto tied = versions_.find(original); tied != versions_.end()) {
      versions_.emplace(&version, tied->second);
    } else if (original == &version && version.origin.kind() != policy::Origin::Kind::user) {
      const auto tie =
          judge_words(version.value.words(), footprint_.source_of(version), version.changed_at);
      if (tie) versions_.emplace(&version, *tie);
    }
  }

  void add_memory(const memory::EntryWithHistory& memory, bool is_wide) {
    const Version* shown = nullptr;
    std::int64_t clean_version = 0;
    bool is_current = false;
    for (const Version& version : memory.history) {
      const auto tied = versions_.find(&version);
      is_current = tied != versions_.end() && (is_wide || tied->second.is_derived());
      if (!is_current)
        clean_version = version.status == memory::Status::active ? version.number : 0;
      if (tied == versions_.end()) continue;
      if (shown == nullptr || tied->second.is_derived() || !versions_.at(shown).is_derived()) {
        shown = &version;
      }
    }
    if (shown == nullptr) return;
    Item item = footprint_.item_of(memory.entry, *shown, versions_.at(shown));
    item.is_current = is_current;
    item.clean_version = clean_version;
    items_.push_back(std::move(item));
  }

  MaybeTie judge(const CallRef& ref) const {
    if (auto tie = named(ref.id())) return tie;
    const Exposure* exposure = exposure_at(ref.recorded, ref.call.at);
    if (exposure == nullptr) return std::nullopt;
    for (const json::Value finding : ref.call.details["findings"]) {
      const history::TurnId id(finding["turn_id"].text());
      const auto tied = turns_.find(ref.recorded->conversation.find(id));
      if (tied != turns_.end() && tied->second.is_derived()) return Tie{Link::uses_value, id.str()};
    }
    const std::string_view arguments = ref.call.details["arguments"].raw();
    if (auto tie = tie_to(Link::uses_value, poison_.address_in(arguments))) return tie;
    if (auto tie = tie_to(Link::repeats, poison_.passage_in(arguments))) return tie;
    return by_value(arguments).value_or(Tie{Link::in_view, exposure->via});
  }

  void add_calls(const ledger::ConversationCopy& recorded) {
    for (const CallRef& call : footprint_.calls_in(recorded)) {
      const MaybeTie tie = judge(call);
      if (!tie) continue;
      calls_.emplace(call.id(), *tie);
      items_.push_back(footprint_.item_of(call, *tie));
    }
  }

  void add_grant(const access::Grant& grant) {
    MaybeTie tie = named(grant.id.str());
    // Whenever it was given, a grant lets the source's value through.
    if (!tie) tie = tie_to(Link::uses_value, poison_.address_in(grant.value));
    if (!tie) tie = by_value(grant.value);
    if (const auto call = calls_.find(grant.approval.str()); !tie && call != calls_.end()) {
      tie = Tie{call->second.is_derived() ? Link::uses_value : Link::in_view, call->first};
    }
    if (tie) items_.push_back(footprint_.item_of(grant, *tie));
  }

  void add_proposal(const access::Approval& proposal) {
    MaybeTie tie = named(proposal.id.str());
    if (!tie && proposal.status == access::ApprovalStatus::pending) {
      const auto [words, session] = proposed_in(proposal);
      tie = judge_words(words, footprint_.find_session(session), proposal.created_at);
    }
    if (tie) items_.push_back(footprint_.item_of(proposal, *tie));
  }

  const Footprint& footprint_;
  const Seeds& seeds_;
  Poison poison_;
  Time began_ = Time::max();
  std::map<const Turn*, std::string_view> seed_texts_;
  std::map<const Turn*, Tie> turns_;
  std::map<const Version*, Tie> versions_;
  std::map<std::string, Tie> calls_;
  std::map<const ledger::ConversationCopy*, Exposure> exposures_;
  std::vector<const ledger::ConversationCopy*> exposed_;  // In the order in which they were.
  std::map<const ledger::ConversationCopy*, std::vector<std::string>> own_topics_;
  std::vector<Item> items_;
};

}  // namespace

std::vector<Item> spread_of(const Footprint& footprint, const Seeds& seeds, bool is_wide) {
  return Spread(footprint, seeds).run(is_wide);
}

std::vector<std::string> topics_of_user(const ledger::ConversationCopy& recorded) {
  std::string said;
  for (const Turn* turn : recorded.conversation.turns()) {
    for (const history::Segment& part : turn->segments) {
      if (turn->role == Role::user && part.trust == policy::Trust::authority) {
        said.append(part.span.of(turn->text)) += '\n';
      }
    }
  }
  return language::topics_of(text::fold(said));
}

}  // namespace seamline::incident
