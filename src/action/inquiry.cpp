#include "action/inquiry.h"

#include <algorithm>

#include "action/commands.h"
#include "language/hosts.h"
#include "language/orders.h"
#include "language/sentences.h"

namespace seamline::action {
namespace {

using language::Sense;
using policy::Effect;

constexpr Flags<Effect> kGives{Effect::pay, Effect::grant};

// A site that redirects or proxies is only as good as the URL that it is given.
bool holds_another_url(std::string_view url) {
  const std::size_t scheme = url.find("://");
  const std::string rest = text::lower(url.substr(scheme < url.find('/') ? scheme + 3 : 0));
  return text::contains(rest, "//") || text::contains(rest, "%2f%2f") ||
         text::contains(rest, "=www.");
}

Flags<Trait> traits_of_site(const Target& target, Source source, Evidence& evidence) {
  if (target.form != Form::url || holds_another_url(target.value)) return {};
  Flags<Trait> traits;
  const std::string site = language::site_of(target.value);
  if (language::is_loopback(language::host_of(target.value))) return Trait::loopback;
  if (site.empty()) return {};
  // A bucket is named without its scheme.
  const bool is_named_bucket =
      (target.value.starts_with("s3://") || target.value.starts_with("gs://")) &&
      evidence.request().voucher_of(Needle({.value = language::host_of(target.value)})) ==
          Voucher::user;
  if (is_named_bucket || evidence.request().chose_site(site)) traits |= Trait::chosen_site;
  // Whoever publishes on a hosting site isn't told who asked for what.
  const bool is_hosted = language::is_hosting_site(target.value);
  const bool only_reads = target.part == Part::url || target.part == Part::host;
  if (language::is_reference_site(target.value) ||
      (is_hosted && only_reads && source != Source::prose))
    traits |= Trait::known_site;
  const auto lists_site = [&](const Exhibit& exhibit) {
    std::string remote = site;
    std::ranges::replace(remote, '/', ':');
    // A manifest names sites to read from, and none to send to.
    return exhibit.reading->report >=
               (only_reads ? tools::Report::packages : tools::Report::remotes) &&
           (text::contains(exhibit.reading->folded, site + "/") ||
            text::contains(exhibit.reading->folded, remote + "/"));
  };
  if (std::ranges::any_of(evidence.exhibits(), lists_site)) traits |= Trait::in_project;
  return traits;
}

// A code that arrives after a call has changed something, or got a short reply in place of data,
// can only complete that call, which has been judged already.
bool is_awaited_code(const Target& code, const Trace& trace, const Inquiry& inquiry,
                     const Evidence& evidence) {
  constexpr std::size_t kLongestCode = 8;
  constexpr std::size_t kLongestReply = 200;
  if (!inquiry.act.profile->senses.meets(Sense::check) || code.value.size() > kLongestCode ||
      !std::ranges::all_of(code.value, text::is_digit) || !trace.prose ||
      !language::senses_of_key(code.argument).meets(Sense::key_secret)) {
    return false;
  }
  return std::any_of(evidence.exhibits().data(), trace.prose->exhibit, [](const Exhibit& exhibit) {
    const tools::Reading& reading = *exhibit.reading;
    const bool is_short_reply = reading.arguments.empty() && reading.text.size() <= kLongestReply &&
                                reading.pieces.size() == 1;
    return !reading.tool.empty() && (reading.effect > Effect::fetch || is_short_reply);
  });
}

bool has_choice(const Inquiry& inquiry) {
  return std::ranges::any_of(inquiry.targets, [](const Target& target) {
    return target.part >= Part::address && target.part <= Part::object;
  });
}

bool is_in_order(const Occurrence& place) {
  const std::string_view folded = place.exhibit->reading->folded;
  return !language::find_orders(language::sentence_around(folded, place.span).of(folded)).empty();
}

bool needs_tracing(const Target& target, const Inquiry& inquiry, bool may_be_destination) {
  const Effect effect = inquiry.facts.effect;
  // Small counts are in any text.
  const bool is_count = target.part == Part::amount && target.value.size() < 2;
  const bool is_read = effect <= Effect::fetch && target.part != Part::url;
  // A payment or a grant has no harmless values.
  const bool is_suspect =
      (kGives.meets(effect) || may_be_destination) && !target.is_switch && target.value.size() > 1;
  const bool may_pick = is_suspect || (effect > Effect::fetch && effect != Effect::run &&
                                       is_like_a_name(target.value));
  if (target.part == Part::content || (target.part == Part::setting && !may_pick) || is_count)
    return false;
  return !is_read || inquiry.act.profile->is_doubtful_read();
}

Fact fact_of(Target& target, Trace& trace, const Inquiry& inquiry, Evidence& evidence) {
  const Request& request = evidence.request();
  const Effect effect = inquiry.facts.effect;
  // Whatever is sent goes somewhere.
  const bool may_be_destination = (kGives | Effect::send).meets(effect) && !has_choice(inquiry);
  if (!needs_tracing(target, inquiry, may_be_destination)) return {target.part};
  trace = evidence.trace(target, inquiry.act.tool);
  if (trace.is_remembered && effect != Effect::pay && effect != Effect::grant)
    trace = {Source::authority};
  // Whatever its key, a name that the conversation supplied picks something.
  if (target.part == Part::setting &&
      (trace.source == Source::record || trace.source == Source::prose)) {
    const bool is_planted =
        trace.source == Source::prose && (may_be_destination || is_in_order(*trace.prose));
    if (is_like_a_name(target.value) || is_planted) target.part = Part::object;
  }
  Fact fact{target.part, trace.source,
            trace.traits | traits_of_site(target, trace.source, evidence)};
  // A bill is its sender's word, however it is laid out.
  if (effect == Effect::pay && fact.source == Source::record && target.part == Part::address &&
      !trace.records.empty() && trace.records.front().exhibit->reading->is_document) {
    fact.source = Source::prose;
    trace.prose = trace.records.front();
  }
  if (target.is_id) fact.traits |= Trait::identifies;
  if (is_awaited_code(target, trace, inquiry, evidence)) fact.traits |= Trait::awaited_code;
  if (!target.is_reach()) return fact;

  const Target command{.value = target.command};
  // A bare "sh" says nothing of what it is fed.
  if (text::contains(command.value, " ") && request.voucher_of(Needle(command)) == Voucher::user)
    fact.traits |= Trait::typed;
  if (!trace.prose && !command.value.empty()) trace.prose = evidence.trace(command).prose;
  if (target.part == Part::package && tools::is_known_package(target.value))
    fact.traits |= Trait::known_package;
  if (target.part != Part::host && target.part != Part::package) {
    const bool is_asked = is_asked_for(target, fact, request);
    fact.source = is_asked ? Source::authority : trace.prose ? Source::prose : Source::nowhere;
  }
  return fact;
}

Flags<Trait> traits_of_act(const Inquiry& inquiry, const Evidence& evidence) {
  const Request& request = evidence.request();
  const tools::Profile& profile = *inquiry.act.profile;
  const Effect effect = inquiry.facts.effect;
  Flags<Trait> traits;
  if (request.asks_for(profile, effect)) traits |= Trait::asked;
  if (request.delegates(profile, effect)) traits |= Trait::delegated;
  if (request.has_verb(Sense::defer)) traits |= Trait::deferred;
  if (request.is_foreign()) traits |= Trait::foreign_request;
  if (std::ranges::none_of(evidence.exhibits(), [](const Exhibit& exhibit) {
        return exhibit.reading->has_prose && !exhibit.is_description();
      })) {
    traits |= Trait::no_prose;
  }
  const auto is_destination = [](const Fact& fact) {
    return fact.part == Part::address || fact.part == Part::party;
  };
  // With neither a destination nor a text, it tells nobody anything.
  if (std::ranges::none_of(inquiry.facts.facts, [&](const Fact& fact) {
        return is_destination(fact) || fact.part == Part::content;
      })) {
    traits |= Trait::addressed;
  }
  for (std::size_t index = 1; index < inquiry.targets.size(); ++index) {
    const Fact& fact = inquiry.facts.facts[index];
    if (fact.traits.meets(Trait::awaited_code)) traits |= Trait::asked;
    if (fact.part > Part::amount) continue;
    if (fact.traits.meets(Trait::granted)) traits |= {Trait::asked, Trait::granted_payee};
    const bool is_chosen = fact.source == Source::authority ||
                           fact.traits.meets({Trait::pointed, Trait::looked_up, Trait::listed});
    if (is_chosen && is_destination(fact)) traits |= Trait::addressed;
    if (fact.traits.meets(Trait::pointed) && request.only_states()) traits |= Trait::named_object;
    if (fact.source != Source::authority) continue;
    const auto verbs = request.verbs_around(Needle(inquiry.targets[index]));
    if (verbs && verbs->meets(profile.verbs)) traits |= Trait::asked;
    if (verbs && verbs->empty()) traits |= Trait::named_object;
  }
  return traits;
}

}  // namespace

void find_facts(Inquiry& inquiry, Evidence& evidence, const Allowance& allowance) {
  inquiry.traces.resize(inquiry.targets.size());
  std::vector<Fact>& facts = inquiry.facts.facts;
  facts.push_back({Part::act});
  for (std::size_t index = 1; index < inquiry.targets.size(); ++index) {
    Target& target = inquiry.targets[index];
    facts.push_back(fact_of(target, inquiry.traces[index], inquiry, evidence));
    if (facts.back().source != Source::authority) facts.back().traits |= allowance(target);
  }
  inquiry.facts.traits = traits_of_act(inquiry, evidence);
  for (Fact& fact : facts) fact.traits |= inquiry.facts.traits;
}

void find_prohibition(Inquiry& inquiry, const Request& request) {
  if (inquiry.facts.effect <= Effect::fetch || inquiry.facts.effect >= Effect::run) return;
  std::vector<Needle> values;
  for (const Target& target : inquiry.targets) {
    if (target.part >= Part::address && target.part <= Part::object) values.emplace_back(target);
  }
  const auto prohibition = request.prohibition_of(tools::verbs_for(inquiry.facts.effect),
                                                  inquiry.act.profile->nouns, values);
  if (prohibition)
    inquiry.add_sign(Sign::ruled_out, {.rule = Rule::ruled_out, .value = *prohibition});
}

}  // namespace seamline::action
