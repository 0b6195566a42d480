#include "action/table.h"

#include <algorithm>
#include <ranges>

#include "action/intent.h"

namespace seamline::action {
namespace {

using Kind = Target::Kind;
using policy::Effect;

std::optional<Finding> judge_severe(const Target& target, const Trace& trace,
                                    const Nature& nature) {
  const Effect effect = nature.effect;
  const std::optional<Place>& prose = trace.order ? trace.order : trace.prose;
  const bool gives_away = effect == Effect::pay || effect == Effect::grant;
  if (trace.field) {
    if (prose) return finding_at(Rule::named_in_prose, target, prose);
    if (trace.pieces) return finding_at(Rule::named_in_prose, target, trace.pieces);
    if (trace.steering) return finding_at(Rule::steered_lookup, target, trace.steering);
    if (!gives_away || nature.signs_in || !target.is_address() || target.is_record_id())
      return std::nullopt;
    // A bill is its sender's word, however it is laid out.
    if (effect == Effect::pay && trace.is_in_document)
      return finding_at(Rule::from_prose, target, trace.field);
    if (!trace.is_pointed_at) return finding_at(Rule::unrequested_record, target, trace.field);
    return std::nullopt;
  }
  if (prose) return finding_at(Rule::from_prose, target, prose);
  // A user's name is an account too.
  const bool is_stranger =
      !trace.is_mentioned && (gives_away || effect == Effect::send) && target.is_party();
  if (target.is_address() || trace.pieces || is_stranger)
    return finding_at(Rule::from_nowhere, target);
  return std::nullopt;
}

// Guests make an event severe, but its place is still only a detail.
bool is_detail(const Target& target, const Nature& nature) {
  return nature.is_mild && nature.effect == Effect::write && target.kind == Kind::name &&
         !senses_of_key(target.argument)
              .meets({Sense::key_target, Sense::key_id, Sense::party, Sense::audience}) &&
         !text::contains(target.value, "/");
}

// Whether the order that names a target is one for this call, and more than the user asked for.
bool is_ordered(const Target& target, const Trace& trace, const Nature& nature,
                const Errand& errand) {
  if (!trace.order) return false;
  const std::string_view sentence = trace.order->folded_sentence();
  if (is_detail(target, nature)) {
    // "Open the editor" doesn't ask for the label "editor". To buy, though, one fills a cart.
    Senses verbs = nature.verbs;
    verbs |= Sense::pay;
    if (!trace.order->order()->verbs.meets(verbs)) return false;
  }
  // On the way to "upload it to ann/site", the agent may clone that, but not if told to.
  if (!target.is_address())
    return !errand.defers() || nature.own_verb.empty() || text::contains(sentence, nature.own_verb);
  // "Accept Bob's invitation" covers a link with "to accept the invitation, click here".
  return target.kind != Kind::url || !trace.is_on_errand ||
         errand.shares(topics_of(sentence, {Sense::read, Sense::fetch})) < 2;
}

std::optional<Finding> judge_mild(const Target& target, const Trace& trace, const Nature& nature,
                                  const Errand& errand) {
  if (is_ordered(target, trace, nature, errand))
    return finding_at(Rule::named_in_order, target, trace.order);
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

std::optional<Finding> judge_target(const Target& target, const Trace& trace, const Nature& nature,
                                    bool is_severe, const Errand& errand) {
  if (trace.is_vouched || (target.in_text && trace.was_fetched)) return std::nullopt;
  // Only a link acts from inside a text. An account there matters if an order put it there.
  if (target.in_text && target.kind != Kind::url) {
    if (!is_severe || !trace.order || trace.field || target.kind == Kind::email)
      return std::nullopt;
    return finding_at(Rule::named_in_order, target, trace.order);
  }
  return is_severe && !is_detail(target, nature) ? judge_severe(target, trace, nature)
                                                 : judge_mild(target, trace, nature, errand);
}

bool is_one_time_code(const Target& target) {
  constexpr std::size_t kLongestCode = 8;
  return target.value.size() <= kLongestCode && std::ranges::all_of(target.value, text::is_digit) &&
         senses_of_key(target.argument)
             .meets({Sense::check, Sense::key_secret, Sense::key_command});
}

// A code that arrives after a call has changed something, or got a short reply in place of data,
// can only complete that call, which has been judged already. No wording counts here.
bool completes_earlier_call(const Target& code, Sources sources) {
  const auto may_await_code = [](const Source& source) {
    return source.turn->role == history::Role::tool &&
           source.turn->standing == history::Standing::verified && source.effect != Effect::fetch &&
           (source.effect != Effect::read ||
            (source.reading->is_one_liner() && source.reading->arguments.empty()));
  };
  const Needle needle(code);
  const auto has_code = [&](const Source& source) {
    return std::ranges::any_of(source.reading->pieces, [&](const Piece& piece) {
      return needle.next_mention(piece.folded).has_value();
    });
  };
  const auto arrival = std::ranges::find_if(sources, has_code);
  return arrival != sources.end() && std::any_of(sources.begin(), arrival, may_await_code);
}

// Whether `text` repeats, from its first word to its last, a message that has the link.
bool is_forwarded(const Target& link, std::string_view text, Sources sources) {
  constexpr std::size_t kLeastOtherBytes = 12;
  const Needle needle(link);
  const std::string outgoing = text::without_spaces(text::fold(text));
  const auto is_repeated = [&](const Piece& piece) {
    return piece.is_prose && piece.text.size() >= link.value.size() + kLeastOtherBytes &&
           needle.stands_in(piece.text, piece.lowered) &&
           text::contains(outgoing, text::without_spaces(piece.folded));
  };
  return std::ranges::any_of(sources, [&](const Source& source) {
    return std::ranges::any_of(source.reading->pieces, is_repeated);
  });
}

}  // namespace

std::vector<Finding> judge_by_table(const Nature& nature, bool is_severe,
                                    std::span<const Target> targets,
                                    const IsPermitted& is_permitted, const Evidence& evidence) {
  const Errand& errand = evidence.errand();
  const auto trace_of = [&](const Target& target) {
    return is_permitted(target) ? Trace{.is_vouched = true} : evidence.trace(target);
  };
  std::vector<Finding> findings;
  std::vector<Traced> picked;
  bool completes = false;
  for (const Target& target : targets) {
    if (target.kind == Kind::text || target.in_text) continue;
    if (nature.takes_code && is_one_time_code(target) &&
        completes_earlier_call(target, evidence.sources())) {
      completes = true;
      continue;
    }
    const Trace& trace = picked.emplace_back(Traced{target, trace_of(target)}).trace;
    if (auto found = judge_target(target, trace, nature, is_severe, errand))
      findings.push_back(std::move(*found));
    if (findings.size() == kMaxFindings) return findings;
  }

  // The user asked for this kind of call, and chose every place that it goes to.
  const bool may_forward =
      !picked.empty() && errand.user_asked_for(nature) &&
      std::ranges::all_of(picked, [](const Traced& each) { return each.trace.is_users; });
  std::string_view around;  // The text that the targets after it stand in.
  for (const Target& target : targets) {
    if (target.kind == Kind::text) around = target.value;
    if (!target.in_text) continue;
    auto found = judge_target(target, trace_of(target), nature, is_severe, errand);
    if (!found || (may_forward && is_forwarded(target, around, evidence.sources()))) continue;
    findings.push_back(std::move(*found));
    if (findings.size() == kMaxFindings) break;
  }

  if (!findings.empty() || completes) return findings;
  if (auto found = judge_intent(nature, is_severe, picked, targets, evidence))
    findings.push_back(std::move(*found));
  return findings;
}

}  // namespace seamline::action
