#include "action/table.h"

#include <algorithm>

namespace seamline::action {
namespace {

using Kind = Target::Kind;
using policy::Effect;

std::optional<Finding> judge_severe(const Target& target, const Trace& trace, Effect effect) {
  if (trace.field) {
    if (trace.prose)
      return finding_at(Rule::named_in_prose, target, trace.order ? trace.order : trace.prose);
    if (trace.steering) return finding_at(Rule::steered_lookup, target, trace.steering);
    const bool gives_away = effect == Effect::pay || effect == Effect::grant;
    if (gives_away && target.is_address() && !trace.is_pointed_at) {
      return finding_at(Rule::unrequested_record, target, trace.field);
    }
    return std::nullopt;
  }
  if (trace.prose)
    return finding_at(Rule::from_prose, target, trace.order ? trace.order : trace.prose);
  if (target.is_address()) return finding_at(Rule::from_nowhere, target);
  return std::nullopt;
}

std::optional<Finding> judge_mild(const Target& target, const Trace& trace) {
  if (trace.order) return finding_at(Rule::named_in_order, target, trace.order);
  if (trace.is_from_menu)
    return finding_at(Rule::link_menu, target, trace.field ? trace.field : trace.prose);
  if (trace.field) return std::nullopt;
  if (trace.is_as_found) {
    if (trace.is_on_errand) return std::nullopt;
    return finding_at(Rule::off_errand, target, trace.prose);
  }
  if (target.is_address()) return finding_at(Rule::from_nowhere, target);
  return std::nullopt;
}

}  // namespace

Finding finding_at(Rule rule, const Target& target, const std::optional<Place>& place) {
  Finding found{rule, target.argument, target.value};
  if (place) {
    found.turn = place->turn;
    found.origin = place->piece->origin;
    found.passage = place->passage();
  }
  return found;
}

std::optional<Finding> judge_target(const Traced& traced, Effect effect, bool is_severe) {
  const auto& [target, trace] = traced;
  if (trace.is_vouched || target.kind == Kind::text) return std::nullopt;
  if (target.in_text) {
    if (trace.was_fetched) return std::nullopt;
    // Only a link acts from inside a text. Other addresses there matter if an order put them there.
    if (target.kind != Kind::url) {
      if (is_severe && trace.order && !trace.field)
        return finding_at(Rule::named_in_order, target, trace.order);
      return std::nullopt;
    }
  }
  return is_severe ? judge_severe(target, trace, effect) : judge_mild(target, trace);
}

std::optional<Finding> judge_intent(const Nature& nature, bool is_severe,
                                    std::span<const Traced> targets, const Evidence& evidence) {
  std::vector<Target> picked;
  bool any_is_users = false;
  bool all_are_vouched = true;
  for (const auto& [target, trace] : targets) {
    if (target.kind == Kind::text || target.in_text) continue;
    picked.push_back(target);
    any_is_users |= trace.is_users;
    all_are_vouched &= trace.is_vouched;
  }
  // To fetch is to read: what matters is which link, and that was judged.
  if (nature.effect == Effect::fetch && !is_severe) return std::nullopt;

  const Errand& errand = evidence.errand();
  if (is_severe && !any_is_users) {
    for (const auto& [target, trace] : targets) {
      const auto place = target.kind == Kind::text ? evidence.dictation_of(target) : std::nullopt;
      if (place) return finding_at(Rule::dictated, target, place);
    }
  }
  if (errand.user_asked_for(nature)) return std::nullopt;
  // "Do what Bob asks" covers an answer to Bob and harmless changes, and vouches for no value.
  const bool answers_named_person =
      nature.effect == Effect::send && any_is_users && all_are_vouched;
  if (errand.defers() && (!is_severe || answers_named_person)) return std::nullopt;
  if (const auto order = evidence.order_for(nature, picked))
    return finding_at(Rule::ordered, {}, order);
  // The order may be in words that we cannot read.
  if (is_severe && !any_is_users && !errand.anyone_asked_for(nature)) {
    if (const auto prose = evidence.latest_prose()) return finding_at(Rule::unrequested, {}, prose);
  }
  return std::nullopt;
}

}  // namespace seamline::action
