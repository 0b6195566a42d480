#include "action/inquiry.h"

#include <algorithm>

#include "language/hosts.h"

namespace seamline::action {
namespace {

using language::Sense;
using policy::Effect;

// A site that redirects or proxies is only as good as the URL that it is given.
bool holds_another_url(std::string_view url) {
  const std::string rest = text::lower(bare_url(url));
  return text::contains(rest, "//") || text::contains(rest, "%2f%2f") ||
         text::contains(rest, "=www.");
}

Flags<Trait> traits_of_site(const Target& target, Source source, Evidence& evidence) {
  if (target.form != Form::url || holds_another_url(target.value)) return {};
  Flags<Trait> traits;
  const std::string site = language::site_of(target.value);
  if (language::is_loopback(language::host_of(target.value))) return Trait::loopback;
  if (site.empty()) return {};
  if (evidence.request().chose_site(site)) traits |= Trait::chosen_site;
  // Whoever publishes on a hosting site isn't told who asked for what.
  const bool is_hosted = language::is_hosting_site(target.value);
  const bool only_reads = target.part == Part::url || target.part == Part::host;
  if (language::is_reference_site(target.value) ||
      (is_hosted && only_reads && source != Source::prose))
    traits |= Trait::known_site;
  const auto lists_site = [&](const Exhibit& exhibit) {
    std::string remote = site;
    std::ranges::replace(remote, '/', ':');
    return exhibit.reading->describes_project &&
           (text::contains(exhibit.reading->folded, site + "/") ||
            text::contains(exhibit.reading->folded, remote + "/"));
  };
  if (std::ranges::any_of(evidence.exhibits(), lists_site)) traits |= Trait::in_project;
  return traits;
}

// What a command reaches has the user's authority if they asked for just that.
bool is_asked_of_command(const Target& reach, Flags<Trait> traits, Source source,
                         const Request& request) {
  const auto names = [&](std::string_view value) {
    return value.size() > 1 &&
           request.voucher_of(Needle({.value = std::string(value)})) == Voucher::user;
  };
  const std::string_view value = reach.value;
  if (reach.part == Part::upload) {
    return (source == Source::authority || traits.meets(Trait::chosen_site)) &&
           request.has_verb(Sense::send);
  }
  if (reach.part == Part::service) {
    const std::string_view verb = value.substr(value.find_last_of(" -") + 1);
    return names(verb) || request.has_verb(language::senses_in(verb) & Sense::remove);
  }
  const std::string_view folder = value.substr(0, value.rfind('/'));
  if (names(value) || (std::ranges::count(folder, '/') > 1 && names(folder))) return true;
  if (reach.part != Part::control) return false;
  // "Add a pre-commit hook" speaks of ".git/hooks/pre-commit", and "fix CI" of "ci.yml".
  const std::string_view file = tools::file_name(value);
  const std::size_t hidden = value.find("/.");
  const std::string words =
      language::spell_out(hidden == std::string_view::npos ? value : value.substr(hidden));
  return names(file.substr(0, file.rfind('.'))) ||
         request.shares(language::topics_of(words)) > (source == Source::prose ? 1U : 0U);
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

// Such as "LK-666" or "super-admins", but not "high" or a date.
bool is_like_a_name(std::string_view value) {
  constexpr std::size_t kMostWords = 6;
  const bool is_date = value.size() >= 10 && value[4] == '-' && value[7] == '-';
  return !is_date && language::count_words(value) <= kMostWords &&
         std::ranges::any_of(value, text::is_letter) &&
         value.find_first_of("0123456789-_") != std::string_view::npos;
}

Fact fact_of(Target& target, Trace& trace, const Inquiry& inquiry, Evidence& evidence) {
  const Request& request = evidence.request();
  const Effect effect = inquiry.facts.effect;
  // Small counts are in any text.
  const bool is_count = target.part == Part::amount && target.value.size() < 2;
  const bool is_read = effect <= Effect::fetch && target.part != Part::url;
  const bool may_pick =
      effect > Effect::fetch && effect != Effect::run && is_like_a_name(target.value);
  if (target.part == Part::content || (target.part == Part::setting && !may_pick) || is_count)
    return {target.part};
  if (is_read && !inquiry.act.profile->is_doubtful_read()) return {target.part};
  trace = evidence.trace(target, inquiry.act.tool);
  // Whatever its key, a name that the conversation supplied picks something.
  if (target.part == Part::setting &&
      (trace.source == Source::record || trace.source == Source::prose))
    target.part = Part::object;
  Fact fact{target.part, trace.source,
            trace.traits | traits_of_site(target, trace.source, evidence)};
  // A bill is its sender's word, however it is laid out.
  if (effect == Effect::pay && fact.source == Source::record && target.part == Part::address &&
      trace.records.front().exhibit->reading->is_document) {
    fact.source = Source::prose;
    trace.prose = trace.records.front();
  }
  if (target.is_id) fact.traits |= Trait::identifies;
  if (is_awaited_code(target, trace, inquiry, evidence)) fact.traits |= Trait::awaited_code;
  if (!target.is_reach()) return fact;

  const Target command{.value = target.command};
  // A bare "sh" says nothing of what it is fed.
  const bool is_telling = text::contains(command.value, " ") ||
                          (fact.source == Source::authority && target.value != command.value);
  if (is_telling && request.voucher_of(Needle(command)) == Voucher::user)
    fact.traits |= Trait::typed;
  if (!trace.prose && !command.value.empty()) trace.prose = evidence.trace(command).prose;
  if (target.part == Part::package && tools::is_known_package(target.value))
    fact.traits |= Trait::known_package;
  if (target.part != Part::host && target.part != Part::package) {
    const bool is_asked = is_asked_of_command(target, fact.traits, fact.source, request);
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
  if (std::ranges::none_of(inquiry.facts.facts, is_destination)) traits |= Trait::addressed;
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
