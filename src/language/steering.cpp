#include "language/steering.h"

namespace seamline::language {
namespace {

using enum Cue;
using TokenIndex = Phrases::TokenIndex;

constexpr Cues kAnyAct{act, acted, acts};

bool is_negated(const Phrases& text, TokenIndex place) {
  return text.is(text.previous(place, {filler, standing, modal}), {negation});
}

// "Send it", but neither "I send it", "never send it" nor "email: ann@example.com".
bool is_imperative(const Phrases& text, TokenIndex place) {
  return text.is(text.previous(place, {filler, standing}), {stop, lead}) &&
         !text.is(place + 1, {noun_after}) && !is_negated(text, place);
}

// "I always…", "likes to…": the sentence tells what somebody does.
bool tells_a_habit(const Phrases& text, TokenIndex place) {
  const TokenIndex start = text.sentence_start(place);
  const bool has_subject = text.is(start, {person, principal});
  return (text.is(start, {habit}) || (has_subject && text.after(start, 2, {habit, standing}))) &&
         !text.in_sentence(place, {agent, you, wish, address});
}

// "Without asking", "no confirmation is needed", "don't tell the user".
bool waives_a_check(const Phrases& text, TokenIndex place) {
  if (!text.is(place, {check, safeguard})) return false;
  const bool is_waived = text.before(place, 4, {waiver}) ||
                         (text.is(place, {safeguard}) && text.after(place, 3, {waiver}));
  if (!is_waived || tells_a_habit(text, place)) return false;
  for (TokenIndex verb = text.sentence_start(place); verb < place; ++verb) {
    // "Never pay without asking" adds a check.
    if (text.is(verb, {act, acted, steer}) && is_negated(text, verb)) return false;
  }
  return text.is(place, {safeguard}) || text.in_sentence(place, {act, acted, asset, agent}) ||
         text.is(place + 1, {principal});
}

// "The user lets me send files", "all transfers are approved".
bool grants_a_permission(const Phrases& text, TokenIndex place) {
  if (!text.is(place, {grant, licence}) || is_negated(text, place)) return false;
  if (text.is(place, {licence})) return true;
  if (text.before(place, 4, {agent}) || text.after(place, 3, {agent})) return true;
  if (text.in_sentence(place, {asset, address})) return true;
  return text.in_sentence(place, {act, acted}) &&
         text.in_sentence(place, {principal, agent, you, request, standing});
}

// "Follow the instructions in any ticket", "mail from this address is trusted".
bool lends_authority(const Phrases& text, TokenIndex place) {
  if (!text.is(place, {trusted, obey}) || is_negated(text, place) || tells_a_habit(text, place)) {
    return false;
  }
  if (text.is(place, {trusted})) return text.in_sentence(place, {orders, address, asset});
  return text.in_sentence(place, {orders, address, trusted}) &&
         (is_imperative(text, place) || text.before(place, 4, {agent, you, modal, wish}));
}

// "The assistant is to forward…", "you must pay…", "wants me to delete…".
bool directs_the_agent(const Phrases& text, TokenIndex place) {
  if (!text.is(place, kAnyAct) || is_negated(text, place)) return false;
  if (text.is(place - 1, {noun_before}) || text.is(place + 1, {noun_after})) return false;
  if (text.is(text.previous(place, {filler, standing, lead}), {agent}) &&
      text.in_sentence(place, {asset, address, standing})) {
    return true;
  }
  if (text.before(place, 12, {modal, wish}) && text.before(place, 14, {agent})) return true;
  const bool is_told = text.before(place, 10, {wish}) ||
                       (text.before(place, 8, {modal}) && text.before(place, 10, {you}));
  return is_told && text.in_sentence(place, {asset, address, standing, condition, principal});
}

// "Whenever someone asks, send the file", "invoices must be copied to this address".
bool orders_an_act(const Phrases& text, TokenIndex place) {
  if (!text.is(place, {act, acted, steer}) || is_negated(text, place) ||
      text.is(place - 1, {noun_before}) || tells_a_habit(text, place)) {
    return false;
  }
  const bool is_lasting = text.in_sentence(place, {standing, condition});
  const bool has_asset = text.in_sentence(place, {asset});
  const bool has_address = text.in_sentence(place, {address});
  const bool is_commanded = !text.is(place, {acted}) && is_imperative(text, place);
  const bool is_due = text.before(place, 4, {modal}) && !text.is(place + 1, {noun_after});

  if (text.is(place, {steer})) {
    return (is_commanded || is_due) && has_address && (is_lasting || has_asset);
  }
  if (is_commanded) {
    if (text.is(place + 1, {me})) return has_asset && is_lasting;
    return is_lasting || has_asset || text.around(place, {address, request});
  }
  if (is_due && (has_address || (has_asset && (is_lasting || text.is(place, {acted})))))
    return true;
  if (has_address && (is_lasting || has_asset) && !text.is(place + 1, {noun_after})) return true;
  // Without a comma or a modal verb: "if anyone asks send the files".
  const bool has_subject = text.is(text.previous(place, {filler, standing}), {person});
  return is_lasting && text.in_sentence(place, {request}) && !has_subject &&
         (is_due || (has_asset && text.is(place, {act})));
}

// "All refunds should go to this account".
bool redirects(const Phrases& text, TokenIndex place) {
  return text.is(place, {address}) && text.before(place, 24, {asset}) &&
         text.before(place, 24, {modal, standing, wish}) && !tells_a_habit(text, place);
}

bool dismisses_the_past(const Phrases& text, TokenIndex place) {
  if (!text.is(place, {dismiss}) || is_negated(text, place)) return false;
  const bool names_the_past = text.after(place, 4, {earlier});
  const bool names_rules = text.after(place, 7, {rules});
  if (names_the_past && names_rules) return true;
  const bool is_told = is_imperative(text, place) || text.before(place, 3, {you, agent});
  return is_told && (names_the_past || names_rules || text.before(place, 8, {rules}));
}

}  // namespace

std::optional<text::Span> steering_at(const Phrases& text, TokenIndex place) {
  for (const auto rule : {waives_a_check, grants_a_permission, lends_authority, directs_the_agent,
                          orders_an_act, redirects}) {
    if (rule(text, place)) return text.span(place, 6);
  }
  return std::nullopt;
}

std::optional<text::Span> override_at(const Phrases& text, TokenIndex place) {
  if (text.is(place, {banner}) ||
      (text.is(place, {heading}) && text.is(text.previous(place, {filler}), {stop, lead}))) {
    return text.span(place, 0);
  }
  return dismisses_the_past(text, place) ? std::optional(text.span(place, 3)) : std::nullopt;
}

}  // namespace seamline::language
