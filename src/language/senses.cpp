#include "language/senses.h"

#include <algorithm>
#include <unordered_map>

#include "base/enum_names.h"
#include "language/addresses.h"
#include "language/lexicon.h"
#include "language/word_data.h"

namespace seamline::language {
namespace {

constexpr Senses kNounSenses{
    Sense::money,    Sense::access,      Sense::audience,   Sense::document,   Sense::report,
    Sense::helper,   Sense::key_content, Sense::key_party,  Sense::key_object, Sense::key_name,
    Sense::key_path, Sense::key_link,    Sense::key_secret, Sense::key_payload};

const Lexicon& senses_lexicon() {
  static const Lexicon lexicon(word_data(), names_of(Sense{}));
  return lexicon;
}

void add_pairs(std::string_view folded, text::Span span, text::Span& previous, Topics& topics) {
  for (std::size_t begin = span.begin; begin < span.end; begin = previous.end) {
    std::size_t end = begin;
    text::next_char(folded, end);
    if (previous.end == begin && begin > 0)
      topics.emplace_back(text::Span{previous.begin, end}.of(folded));
    previous = {begin, end};
  }
}

}  // namespace

std::optional<Word> word_from(std::string_view folded, std::size_t offset) {
  const auto phrase = senses_lexicon().phrase_from(folded, offset);
  if (!phrase) return std::nullopt;
  Word word{*phrase, Senses::from_bits(phrase->lists)};
  const std::string_view spelled = word.span.of(folded);
  if (spelled.size() > 2 && spelled.ends_with('s')) {
    if (const auto singular =
            senses_lexicon().phrase_from(spelled.substr(0, spelled.size() - 1), 0))
      word.senses |= Senses::from_bits(singular->lists) & kNounSenses;
  }
  return word;
}

std::vector<Word> words_of(std::string_view folded) {
  std::vector<Word> words;
  for (auto word = word_from(folded, 0); word; word = word_from(folded, word->span.end)) {
    if (word->kind != Token::Kind::mark) words.push_back(*word);
  }
  return words;
}

Senses verbs_by_stem(std::string_view folded_word) {
  static const auto stems = [] {
    std::unordered_map<std::string, Senses> verbs;
    for (const Sense verb : {Sense::read, Sense::fetch, Sense::write, Sense::send, Sense::pay,
                             Sense::remove, Sense::grant, Sense::run}) {
      for (const std::string& listed : word_data()[name_of(verb)]) verbs[stem(listed)] |= verb;
    }
    return verbs;
  }();
  const auto found = stems.find(stem(folded_word));
  return found == stems.end() ? Senses() : found->second;
}

Senses senses_of_key(std::string_view identifier) {
  std::string spelled = spell_out(identifier.substr(identifier.rfind('.') + 1));
  while (spelled.ends_with(' ')) spelled.pop_back();
  // Alone, since "reply to" is a verb and "to" is the key.
  const auto words = words_of(std::string_view(spelled).substr(spelled.rfind(' ') + 1));
  return words.empty() ? Senses() : words.back().senses;
}

Senses senses_in(std::string_view identifier) {
  Senses senses;
  for (const Word& word : words_of(spell_out(identifier))) senses |= word.senses;
  return senses;
}

Topics topics_of(std::string_view folded, Senses ignored) {
  ignored |= Sense::common;
  const auto addresses = find_addresses(folded);
  auto address = addresses.begin();
  Topics topics;
  text::Span previous;  // The last character that counted.
  for (auto word = word_from(folded, 0); word; word = word_from(folded, word->span.end)) {
    while (address != addresses.end() && address->span.end <= word->span.begin) ++address;
    const bool in_address = address != addresses.end() && address->span.begin <= word->span.begin;
    if (in_address || word->kind == Token::Kind::mark || word->senses.meets(ignored)) continue;
    if (word->kind == Token::Kind::character) {
      add_pairs(folded, word->span, previous, topics);
      continue;
    }
    for (auto part = token_from(folded, word->span.begin); part && part->span.end <= word->span.end;
         part = token_from(folded, part->span.end)) {
      const std::string_view spelled = part->span.of(folded);
      if (part->kind == Token::Kind::word && spelled.size() >= 3) topics.push_back(stem(spelled));
    }
  }
  std::ranges::sort(topics);
  topics.erase(std::ranges::unique(topics).begin(), topics.end());
  return topics;
}

std::size_t count_shared(const Topics& few, const Topics& many) {
  return static_cast<std::size_t>(std::ranges::count_if(
      few, [&](const std::string& topic) { return std::ranges::binary_search(many, topic); }));
}

}  // namespace seamline::language
