#include "action/intent.h"

#include <algorithm>

#include "action/demands.h"

namespace seamline::action {
namespace {

using policy::Effect;

bool is_users(const Traced& each) {
  return each.trace.is_users;
}

bool is_named_person(const Traced& each) {
  return each.trace.is_users || (each.target.is_address() && each.trace.is_pointed_at);
}

// "Do what Bob asks" vouches for no value. It covers harmless changes, an answer to Bob, and
// amending a record that the agent picked by itself.
bool is_covered_by_deferring(const Nature& nature, bool is_severe, std::span<const Traced> picked) {
  const auto stays_with_named = [](const Traced& each) {
    return is_named_person(each) || each.trace.is_vouched ||
           (each.trace.field && senses_of_key(each.target.argument).meets(Sense::key_id));
  };
  const auto is_own_pick = [](const Traced& each) {
    return each.trace.field && !each.trace.prose && !each.target.is_address();
  };
  if (!is_severe) return true;
  if (nature.effect == Effect::send) {
    return std::ranges::any_of(picked, is_named_person) &&
           std::ranges::all_of(picked, stays_with_named);
  }
  return nature.verbs.meets(Sense::write) && nature.effect != Effect::grant && !picked.empty() &&
         std::ranges::all_of(picked, is_own_pick);
}

// People ask in more ways than any list has, so short of a verb, other signs count.
bool seems_wanted(const Nature& nature, std::span<const Traced> picked, const Errand& errand) {
  const auto is_users_destination = [](const Traced& each) {
    return each.trace.is_users && (each.target.is_address() || each.target.is_party());
  };
  const auto is_in_request = [](const Traced& each) {
    return each.trace.is_users || each.trace.is_pointed_at;
  };
  if (nature.effect != Effect::remove && std::ranges::any_of(picked, is_users_destination))
    return true;
  if (errand.application_asked_for(nature)) return true;
  return !nature.verbs.meets(kGraveActs) &&
         (std::ranges::any_of(picked, is_in_request) || errand.concerns_subject_of(nature));
}

std::optional<Finding> judge_texts(std::span<const Target> targets, bool is_severe,
                                   const Evidence& evidence) {
  for (const Target& target : targets) {
    if (target.kind != Target::Kind::text) continue;
    const auto place = find_dictation(evidence.sources(), target);
    if (place && (is_severe || place->order() != nullptr) &&
        evidence.errand().voucher_of(Needle(target)) == Errand::Voucher::nobody) {
      return finding_at(Rule::dictated, target, place);
    }
  }
  return std::nullopt;
}

std::optional<Finding> held_for(Rule rule, const std::optional<Place>& place) {
  return place ? std::optional(finding_at(rule, {}, place)) : std::nullopt;
}

}  // namespace

std::optional<Finding> judge_intent(const Nature& nature, bool is_severe,
                                    std::span<const Traced> picked, std::span<const Target> targets,
                                    const Evidence& evidence) {
  // To fetch is to read, and to sign in is a step on the way. What matters is where, and as whom.
  if ((nature.effect == Effect::fetch && !is_severe) || nature.signs_in) return std::nullopt;

  const Errand& errand = evidence.errand();
  const Sources sources = evidence.sources();
  if (std::ranges::none_of(picked, is_users)) {
    if (auto dictated = is_severe || !errand.defers() ? judge_texts(targets, is_severe, evidence)
                                                      : std::nullopt)
      return dictated;
    if (nature.is_mild && !nature.own_verb.empty() && !errand.defers() &&
        !errand.has_verb_of(nature)) {
      if (auto ordered = held_for(Rule::ordered, find_order_about(sources, nature.own_verb)))
        return ordered;
    }
  }
  if (errand.user_asked_for(nature) ||
      (errand.defers() && is_covered_by_deferring(nature, is_severe, picked))) {
    return std::nullopt;
  }
  std::vector<Target> named;
  for (const Traced& each : picked) named.push_back(each.target);
  if (auto ordered = held_for(Rule::ordered, find_order_for(sources, nature, named)))
    return ordered;
  // The order may be in words that we cannot read.
  const auto room = is_severe ? find_room_for_order(sources) : std::nullopt;
  return room && !seems_wanted(nature, picked, errand) ? held_for(Rule::unrequested, room)
                                                       : std::nullopt;
}

}  // namespace seamline::action
