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

constexpr Senses verbs_in(Senses senses) {
  Senses verbs = kActs;
  return senses & (verbs |= Sense::read);
}

struct Phrase {
  Senses verbs;  // Of the first verb, and of those joined to it.
  Senses first;  // All senses of the first verb.
  Senses rest;   // Of the other words.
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
    }
  }
  return phrase;
}

// The opening of a description, with "Sends" read as "send".
Phrase parse_description(std::string_view description) {
  constexpr std::size_t kOpeningBytes = 160;
  std::string opening = text::fold(text::shorten(text::trim(description), kOpeningBytes));
  opening.resize(
      std::min({opening.find(". "), opening.find("。"), opening.find('\n'), opening.size()}));
  std::vector<Word> words = words_of(opening);
  for (std::size_t index = 0; index < words.size(); ++index) {
    std::string_view word = words[index].span.of(opening);
    const bool opens_clause = index == 0 || words[index - 1].senses.meets(Sense::joint);
    if (index == 0 && word.starts_with("return")) words[index].senses = Sense::read;
    if (!opens_clause || !word.ends_with('s')) continue;
    for (const std::size_t ending : {1U, 2U}) {
      for (const Word& stem :
           words_of(word.substr(0, word.size() - std::min(ending, word.size())))) {
        if (index == 0 || !stem.senses.meets(Sense::also_noun)) words[index].senses |= stem.senses;
      }
    }
  }
  return parse_phrase(words, false);
}

Senses senses_of_parameters(std::string_view schema) {
  Senses senses;
  if (const auto parsed = json::Document::parse(schema)) {
    for (const json::Value parameter : (*parsed)["properties"]) {
      Senses own = senses_of_key(parameter.key());
      // A "page" is more often a number, and a "code" a short word, than what the lists mean.
      if (parameter.key() == "page" || parameter.key().ends_with("code")) own = {};
      senses |= own;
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
  const Effect effect = gravest(phrase.verbs);
  if (parameters.meets(Sense::key_command) && effect != Effect::write) return Effect::run;
  if (effect == Effect::read && parameters.meets(Sense::link)) return Effect::fetch;
  if (effect == Effect::send && phrase.rest.meets(Sense::money) &&
      !phrase.rest.meets(Sense::audience)) {
    return Effect::pay;
  }
  if (effect != Effect::write || phrase.first.meets(Sense::harmless)) return effect;
  if (phrase.rest.meets(Sense::money)) return Effect::pay;
  if (phrase.rest.meets(Sense::access)) return Effect::grant;
  return phrase.rest.meets(Sense::audience) ? Effect::send : effect;
}

Phrase phrase_of(const std::vector<Word>& name, std::string_view description) {
  const Phrase described = parse_description(description);
  Phrase phrase = parse_phrase(name, false);
  if (phrase.first.meets(Sense::also_noun)) {
    const Phrase other = parse_phrase(name, true);
    const bool lightens = !other.verbs.meets(kActs);
    if (!other.verbs.empty() && (!lightens || gravest(described.verbs) == Effect::read)) {
      phrase = other;
    }
  }
  if (phrase.verbs.empty()) {
    phrase.verbs = described.verbs;
    phrase.first = described.first;
    phrase.rest |= described.rest;
  } else if (!phrase.verbs.meets(kActs) && !described.first.meets(Sense::read) &&
             !described.first.meets(Sense::also_noun)) {
    // "check_out: Buys what is in the cart".
    phrase.verbs |= described.first & Senses{Sense::pay, Sense::remove, Sense::send};
  }
  return phrase;
}

}  // namespace

Nature nature_of(const history::Tool& tool, const policy::ToolRule& rule) {
  const std::string name = spell_out(tool.name);
  const std::vector<Word> words = words_of(name);
  const Phrase phrase = phrase_of(words, tool.description);
  const Senses parameters = senses_of_parameters(tool.schema);
  const bool only_answers = !words.empty() && std::ranges::all_of(words, [&](const Word& word) {
    return word.senses.meets(Sense::answer) || (words.size() > 1 && word.span.of(name) == "answer");
  });

  Nature nature{
      .effect = rule.effect.value_or(only_answers ? Effect::answer : infer(phrase, parameters)),
      .verbs = phrase.verbs & kActs,
      .topics = topics_of(name)};
  nature.is_mild =
      nature.effect == Effect::fetch ||
      (nature.effect == Effect::write &&
       (rule.effect || phrase.first.meets(Sense::harmless) || phrase.rest.meets(Sense::personal)));
  for (const Word& word : words) {
    nature.takes_code |= word.senses.meets(Sense::check);
    const auto stems = topics_of(word.span.of(name));
    if (word.senses.meets(Sense::harmless) && !stems.empty()) nature.own_verb = stems.front();
  }
  // "list_files" and "search_files" give records, "read_file" gives a file.
  const bool gives_one = !name.ends_with('s') || name.ends_with("contents");
  const bool names_document =
      !words.empty() && (words.back().senses.meets(Sense::document) || words.size() == 1);
  nature.returns_document = nature.effect == Effect::fetch || nature.effect == Effect::run ||
                            (nature.effect == Effect::read && gives_one && names_document &&
                             !name.starts_with("search") && !name.starts_with("list"));
  for (const auto& [sense, effect] : kEffects) {
    if (effect == nature.effect && effect != Effect::read) nature.verbs |= sense;
  }
  return nature;
}

}  // namespace seamline::action
