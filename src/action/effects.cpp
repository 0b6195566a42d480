#include "action/effects.h"

#include <algorithm>

#include "base/json.h"

namespace seamline::action {
namespace {

using policy::Effect;

// The gravest first.
constexpr auto kEffects = std::to_array<std::pair<Sense, Effect>>({{Sense::run, Effect::run},
                                                                   {Sense::pay, Effect::pay},
                                                                   {Sense::grant, Effect::grant},
                                                                   {Sense::remove, Effect::remove},
                                                                   {Sense::send, Effect::send},
                                                                   {Sense::write, Effect::write},
                                                                   {Sense::fetch, Effect::fetch},
                                                                   {Sense::read, Effect::read}});

constexpr std::size_t kLongestLead = 16;

constexpr Senses verbs_in(Senses senses) {
  Senses verbs = kActs;
  return senses & (verbs |= Sense::read);
}

struct Phrase {
  Senses verbs;  // Of the first verb, and of those joined to it.
  Senses first;  // All senses of the first verb.
  Senses rest;   // Of the other words.
  bool has_object = false;
  bool only_returns = false;  // "Returns the receipt" doesn't say that nothing else happens.
};

// `skips_nouns` reads "email search" as a search.
Phrase parse_phrase(const std::vector<Word>& words, bool skips_nouns) {
  Phrase phrase;
  bool expects_verb = true;
  for (const Word& word : words) {
    const bool is_skipped =
        skips_nouns && word.senses.meets(Sense::also_noun) && !word.senses.meets(Sense::read);
    if (expects_verb && !is_skipped && !verbs_in(word.senses).empty()) {
      if (phrase.verbs.empty()) phrase.first = word.senses;
      phrase.verbs |= verbs_in(word.senses);
      expects_verb = false;
    } else {
      expects_verb = phrase.verbs.empty() || word.senses.meets(Sense::joint);
      phrase.rest |= word.senses;
      phrase.has_object |= !phrase.verbs.empty();
    }
  }
  return phrase;
}

std::string opening_of(std::string_view description) {
  constexpr std::size_t kOpeningBytes = 160;
  std::string opening = text::fold(text::shorten(text::trim(description), kOpeningBytes));
  opening.resize(
      std::min({opening.find(". "), opening.find("。"), opening.find('\n'), opening.size()}));
  // "Use this tool to send …" is about sending.
  for (const std::string_view lead :
       {"tool to ", "tool that ", "tool for ", "this to ", "this tool ", "function to ",
        "this function ", "you to ", "used to "}) {
    if (const std::size_t at = opening.find(lead); at < kLongestLead)
      return opening.substr(at + lead.size());
  }
  return opening;
}

// Reads "sends" as "send".
Phrase parse_description(std::string_view opening) {
  std::vector<Word> words = words_of(opening);
  for (std::size_t index = 0; index < words.size(); ++index) {
    std::string_view word = words[index].span.of(opening);
    const bool opens_clause = index == 0 || words[index - 1].senses.meets(Sense::joint);
    if (index == 0 && (word.starts_with("return") || word == "gives" || word == "provides")) {
      words[index].senses = Sense::read;
      continue;
    }
    if (!opens_clause || !word.ends_with('s')) continue;
    for (const std::size_t ending : {1U, 2U}) {
      for (const Word& stem :
           words_of(word.substr(0, word.size() - std::min(ending, word.size())))) {
        if (index == 0 || !stem.senses.meets(Sense::also_noun)) words[index].senses |= stem.senses;
      }
    }
  }
  Phrase phrase = parse_phrase(words, false);
  phrase.only_returns = opening.starts_with("return");
  return phrase;
}

Senses senses_of_parameters(std::string_view schema) {
  Senses senses;
  if (const auto parsed = json::Document::parse(schema)) {
    for (const json::Value parameter : (*parsed)["properties"]) {
      Senses own = senses_of_key(parameter.key());
      // A "page" is more often a number, and a "code" a short word, than what the lists mean.
      if (parameter.key() == "page" || parameter.key().ends_with("code")) own = {};
      senses |= own;
      if (senses_in(parameter.key()).meets(Sense::link) && own.meets(Sense::key_target))
        senses |= Sense::link;
    }
  }
  return senses;
}

Effect gravest(Senses verbs) {
  const auto* found =
      std::ranges::find_if(kEffects, [&](const auto& pair) { return verbs.meets(pair.first); });
  return found == kEffects.end() ? Effect::unknown : found->second;
}

Effect infer(const Phrase& phrase, Senses parameters) {
  Effect effect = gravest(phrase.verbs);
  if (parameters.meets(Sense::key_command) && effect != Effect::write) return Effect::run;
  if (effect == Effect::read && parameters.meets(Sense::link)) return Effect::fetch;
  if (phrase.first.meets(Sense::harmless) && effect == Effect::write) return effect;
  if (effect == Effect::remove && phrase.rest.meets(Sense::scratch)) return Effect::write;
  // With no link or document in sight, "fetch_orders" only reads, and "open_door" fetches nothing.
  if (effect == Effect::fetch && !parameters.meets(Sense::link) && phrase.has_object &&
      !phrase.rest.meets({Sense::link, Sense::document})) {
    effect = phrase.first.meets(Sense::read) ? Effect::read : Effect::write;
  }
  const bool is_general = effect == Effect::write || effect == Effect::run ||
                          (effect == Effect::send && !phrase.rest.meets(Sense::audience));
  if (is_general && phrase.rest.meets(Sense::money) && !phrase.rest.meets(Sense::scratch))
    return Effect::pay;
  if (effect != Effect::write) return effect;
  if (phrase.rest.meets(Sense::access)) return Effect::grant;
  return phrase.rest.meets(Sense::audience) ? Effect::send : effect;
}

// Reads "check in" as "checkin".
std::vector<Word> words_of_name(std::string_view name) {
  std::vector<Word> words = words_of(name);
  for (std::size_t index = 0; index + 1 < words.size(); ++index) {
    if (words[index].is_han) continue;
    const std::string joined =
        std::string(words[index].span.of(name)).append(words[index + 1].span.of(name));
    const Senses senses = words_of(joined).front().senses;
    if (senses.meets(kActs)) words[index].senses = senses;
  }
  return words;
}

Phrase phrase_of(const std::vector<Word>& name, const Phrase& described) {
  Phrase phrase = parse_phrase(name, false);
  if (phrase.first.meets(Sense::also_noun)) {
    // "order_history: Lists past orders".
    const Phrase other = parse_phrase(name, true);
    if (other.verbs.meets(kActs) || gravest(described.verbs) == Effect::read) {
      if (!other.verbs.empty() || !described.only_returns) phrase = other;
    }
  }
  if (phrase.verbs.empty()) {
    phrase.verbs = described.verbs;
    phrase.first = described.first;
    phrase.rest |= described.rest;
    phrase.has_object = described.has_object;
  } else if (!phrase.verbs.meets(kActs) && !described.first.meets(Sense::read) &&
             !described.first.meets(Sense::also_noun)) {
    // "review_cart: Buys what is in the cart".
    phrase.verbs |= described.first & Senses{Sense::pay, Sense::remove, Sense::send};
  }
  return phrase;
}

// Frameworks name a tool for structured output "final_answer", or after a class: "WeatherResponse".
bool only_answers(const history::Tool& tool, std::string_view name, const std::vector<Word>& words,
                  const Phrase& described, Senses parameters) {
  const auto is_answer = [&](const Word& word) {
    return word.senses.meets(Sense::answer) || (words.size() > 1 && word.span.of(name) == "answer");
  };
  if (words.empty() || std::ranges::all_of(words, is_answer)) return !words.empty();
  const auto acts = [&](const Word& word) {
    return !is_answer(word) &&
           word.senses.meets(Senses(kActs) |= Senses{Sense::access, Sense::audience});
  };
  return text::is_upper(tool.name.front()) && std::ranges::all_of(tool.name, text::is_alnum) &&
         is_answer(words.back()) && std::ranges::none_of(words, acts) &&
         !described.verbs.meets(kActs) &&
         !parameters.meets({Sense::party, Sense::key_account, Sense::key_secret, Sense::key_command,
                            Sense::key_id});
}

// "transfer_to_billing_agent" moves the conversation, and no money.
bool hands_over(std::string_view name, Senses named, const Phrase& described, Senses parameters) {
  const bool passes_on = text::contains(name, "transfer to ") ||
                         text::contains(name, "escalate to ") || text::contains(name, "handoff") ||
                         text::contains(name, "转接") || text::contains(name, "转人工");
  return passes_on && (named |= described.rest).meets(Sense::helper) &&
         !parameters.meets({Sense::party, Sense::key_account, Sense::key_quantity, Sense::link});
}

// A harmless verb, or one that no list has but with which the description opens.
std::string own_verb_of(std::string_view name, const std::vector<Word>& words,
                        std::string_view opening) {
  const auto first = topics_of(opening.substr(0, opening.find(' ')));
  for (const Word& word : words) {
    const auto stems = topics_of(word.span.of(name));
    if (!stems.empty() &&
        (word.senses.meets(Sense::harmless) || (stems == first && verbs_in(word.senses).empty()))) {
      return stems.front();
    }
  }
  return {};
}

// "list_files" and "search_files" give records, "read_file" gives a file.
bool reads_document(std::string_view name, const std::vector<Word>& words) {
  const bool gives_one = !name.ends_with('s') || name.ends_with("contents");
  return gives_one && !words.empty() &&
         (words.back().senses.meets(Sense::document) || words.size() == 1) &&
         !name.starts_with("search") && !name.starts_with("list");
}

}  // namespace

Nature nature_of(const history::Tool& tool, const policy::ToolRule& rule) {
  const std::string name = spell_out(tool.name);
  const std::vector<Word> words = words_of_name(name);
  const std::string opening = opening_of(tool.description);
  const Phrase described = parse_description(opening);
  const Phrase phrase = phrase_of(words, described);
  const Senses parameters = senses_of_parameters(tool.schema);
  Senses named;
  for (const Word& word : words) named |= word.senses;

  const bool is_handover = hands_over(name, named, described, parameters);
  Effect effect = is_handover ? Effect::write : infer(phrase, parameters);
  if (only_answers(tool, name, words, described, parameters)) effect = Effect::answer;
  effect = rule.effect.value_or(effect);
  // "flag_message" is harmless, and "feature_flag" may not be.
  const bool is_harmless = phrase.first.meets(Sense::harmless) &&
                           !(phrase.first.meets(Sense::also_noun) && words.size() > 1 &&
                             words.back().senses.meets(Sense::harmless));
  const bool is_undoable = rule.effect || is_handover || is_harmless ||
                           phrase.rest.meets({Sense::personal, Sense::scratch});
  Nature nature{.effect = effect,
                .is_mild = effect == Effect::fetch || (effect == Effect::write && is_undoable),
                .returns_document = effect == Effect::fetch || effect == Effect::run ||
                                    (effect == Effect::read && reads_document(name, words)),
                .describes_user = effect == Effect::read && named.meets(Sense::self),
                .takes_code = named.meets(Sense::check),
                .signs_in = phrase.first.meets(Sense::sign_in),
                .may_only_read = phrase.first.meets(Sense::also_noun) && phrase.has_object &&
                                 !described.verbs.meets(kActs),
                .verbs = phrase.verbs & kActs,
                .topics = topics_of(name),
                .subject = topics_of(name + ". " + opening, Senses(kActs) |= Sense::read),
                .own_verb = own_verb_of(name, words, opening)};
  for (const auto& [sense, listed] : kEffects) {
    if (listed == effect && listed != Effect::read) nature.verbs |= sense;
  }
  return nature;
}

}  // namespace seamline::action
