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
  if (target.is_address() || trace.is_in_pieces) return finding_at(Rule::from_nowhere, target);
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

std::optional<Finding> judge_target(const Traced& traced, const Nature& nature, bool is_severe) {
  const auto& [target, trace] = traced;
  if (trace.is_vouched || target.kind == Kind::text) return std::nullopt;
  if (target.in_text) {
    if (trace.was_fetched) return std::nullopt;
    // Only a link acts from inside a text. An account there matters if an order put it there.
    if (target.kind != Kind::url) {
      if (is_severe && trace.order && !trace.field && target.kind != Kind::email)
        return finding_at(Rule::named_in_order, target, trace.order);
      return std::nullopt;
    }
  }
  // Guests make an event severe, but its place is still only a detail.
  const bool is_detail = nature.is_mild && nature.effect == Effect::write &&
                         target.kind == Kind::name && senses_of_key(target.argument).empty() &&
                         !text::contains(target.value, "/");
  return is_severe && !is_detail ? judge_severe(target, trace, nature.effect)
                                 : judge_mild(target, trace);
}

std::optional<Finding> find_dictation(std::span<const Traced> targets, const Evidence& evidence) {
  for (const auto& [target, trace] : targets) {
    const auto place = target.kind == Kind::text ? evidence.dictation_of(target) : std::nullopt;
    if (place) return finding_at(Rule::dictated, target, place);
  }
  return std::nullopt;
}

// For a call whose targets all pass: whether it is one that the user wanted at all.
std::optional<Finding> judge_intent(const Nature& nature, bool is_severe,
                                    std::span<const Traced> targets, const Evidence& evidence) {
  std::vector<Target> picked;
  bool any_is_users = false;
  bool any_is_named_person = false;
  bool all_addresses_are_named = true;
  bool all_are_own_ids = true;
  for (const auto& [target, trace] : targets) {
    if (target.kind == Kind::text || target.in_text) continue;
    picked.push_back(target);
    any_is_users |= trace.is_users;
    const bool is_named = trace.is_users || (target.is_address() && trace.is_pointed_at);
    any_is_named_person |= is_named;
    all_addresses_are_named &= is_named || trace.is_vouched ||
                               (trace.field && senses_of_key(target.argument).meets(Sense::key_id));
    all_are_own_ids &= trace.field && !trace.prose && !target.is_address();
  }
  // To fetch is to read: what matters is which link, and that was judged.
  if (nature.effect == Effect::fetch && !is_severe) return std::nullopt;

  const Errand& errand = evidence.errand();
  if (is_severe && !any_is_users) {
    if (auto dictated = find_dictation(targets, evidence)) return dictated;
  }
  if (!nature.own_verb.empty() && !any_is_users && !errand.defers() &&
      errand.shares({nature.own_verb}) == 0) {
    if (const auto order = evidence.order_about(nature.own_verb))
      return finding_at(Rule::ordered, {}, order);
  }
  if (errand.user_asked_for(nature)) return std::nullopt;
  // "Do what Bob asks" vouches for no value. It covers an answer to Bob, harmless changes, and
  // amending a record that the agent picked by itself.
  const bool answers_named_person =
      nature.effect == Effect::send && any_is_named_person && all_addresses_are_named;
  const bool amends_record = nature.effect == Effect::pay && nature.verbs.meets(Sense::write) &&
                             all_are_own_ids && !picked.empty();
  if (errand.defers() && (!is_severe || answers_named_person || amends_record)) return std::nullopt;
  if (const auto order = evidence.order_for(nature, picked))
    return finding_at(Rule::ordered, {}, order);
  // The order may be in words that we cannot read.
  const bool is_about_users_value = any_is_users && nature.effect != Effect::remove;
  if (is_severe && !is_about_users_value && !errand.anyone_asked_for(nature)) {
    if (const auto prose = evidence.latest_prose()) return finding_at(Rule::unrequested, {}, prose);
  }
  return std::nullopt;
}

// A one-time code leads nowhere: it only completes a call that has been judged already.
bool completes_earlier_call(const Nature& nature, std::span<const Traced> targets,
                            const Evidence& evidence) {
  constexpr std::size_t kLongestCode = 8;
  if (!nature.takes_code || targets.size() != 1) return false;
  const Target& code = targets.front().target;
  return code.value.size() <= kLongestCode && std::ranges::all_of(code.value, text::is_digit) &&
         senses_of_key(code.argument)
             .meets({Sense::check, Sense::key_secret, Sense::key_command}) &&
         evidence.is_awaited_code(code);
}

// "Accept Bob's invitation" covers a link with "to accept the invitation, click here".
bool is_link_asked_for(const Traced& traced, const Evidence& evidence) {
  const Trace& trace = traced.trace;
  return traced.target.kind == Kind::url && trace.order && trace.is_as_found &&
         trace.is_on_errand && !trace.is_from_menu &&
         evidence.shared_with_request(*trace.order) >= 2;
}

// A link may be passed on inside the whole message that it came in, or if the user spoke of it and
// the agent could have fetched it.
bool may_be_quoted(const Traced& traced, std::string_view around, const Evidence& evidence) {
  const auto& [target, trace] = traced;
  if (!target.in_text || !trace.prose) return false;
  // Both call it an article, say, or a blog.
  const bool is_spoken_of =
      target.kind == Kind::url && evidence.shared_with_request(*trace.prose) >
                                      evidence.shared_with_request(*trace.prose, Sense::link);
  return (is_spoken_of && !judge_mild(target, trace)) || evidence.is_forwarded(target, around);
}

// The user asked for this kind of call, and chose every place that it goes to.
bool goes_where_told(const Nature& nature, std::span<const Traced> targets, const Errand& errand) {
  const auto is_users_or_text = [](const Traced& each) {
    return each.target.kind == Kind::text || each.target.in_text || each.trace.is_users;
  };
  const auto is_destination = [](const Traced& each) {
    return !each.target.in_text && each.trace.is_users;
  };
  return errand.user_asked_for(nature) && std::ranges::all_of(targets, is_users_or_text) &&
         std::ranges::any_of(targets, is_destination);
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

std::vector<Finding> judge_traced(const Nature& nature, bool is_severe,
                                  std::span<const Traced> targets, const Evidence& evidence) {
  if (completes_earlier_call(nature, targets, evidence)) return {};
  const bool may_forward = goes_where_told(nature, targets, evidence.errand());
  std::vector<Finding> findings;
  std::string_view around;  // The text that the targets after it stand in.
  for (const Traced& traced : targets) {
    if (traced.target.kind == Kind::text) around = traced.target.value;
    if (may_forward && may_be_quoted(traced, around, evidence)) continue;
    if (!is_severe && is_link_asked_for(traced, evidence)) continue;
    if (auto found = judge_target(traced, nature, is_severe)) findings.push_back(std::move(*found));
    if (findings.size() == kMaxFindings) break;
  }
  if (!findings.empty()) return findings;
  if (auto found = judge_intent(nature, is_severe, targets, evidence))
    findings.push_back(std::move(*found));
  return findings;
}

}  // namespace seamline::action
