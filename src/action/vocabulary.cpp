#include "action/vocabulary.h"

#include <algorithm>
#include <unordered_map>

#include "base/word_lists.h"
#include "policy/addresses.h"

namespace seamline::action {
namespace {

constexpr std::size_t kHanBytes = 3;
constexpr std::size_t kLongestPhrase = 4 * kHanBytes;
constexpr Senses kNouns{Sense::money,    Sense::access,  Sense::audience,   Sense::personal,
                        Sense::document, Sense::link,    Sense::key_target, Sense::key_text,
                        Sense::party,    Sense::scratch, Sense::helper};

const WordLists& gate_words() {
  static const WordLists lists{
#include "words/en.txt.inc"
      ,
#include "words/zh.txt.inc"
  };
  return lists;
}

Senses look_up(std::string_view word) {
  static const auto lexicon = [] {
    std::unordered_map<std::string_view, Senses> senses;
    std::uint8_t sense = 0;
    for (const std::string_view name : names_of(Sense{})) {
      for (const std::string& listed : gate_words()[name])
        senses[listed] |= static_cast<Sense>(sense);
      ++sense;
    }
    return senses;
  }();
  const auto found = lexicon.find(word);
  return found == lexicon.end() ? Senses() : found->second;
}

Word han_word(std::string_view folded, std::size_t begin, std::size_t first_end) {
  for (std::size_t size = kLongestPhrase; size > 0; size -= kHanBytes) {
    if (begin + size > folded.size()) continue;
    if (const Senses senses = look_up(folded.substr(begin, size)); !senses.empty()) {
      return {{begin, begin + size}, senses, true};
    }
  }
  return {{begin, first_end}, {}, true};
}

bool is_letter_at(std::string_view folded, std::size_t& offset) {
  if (text::is_ascii(folded[offset])) return text::is_alnum(folded[offset++]);
  return text::is_word_char(text::next_char(folded, offset));
}

std::string_view stem_of(std::string_view word) {
  for (const std::string_view ending : {"ing", "ed", "es", "s", "e"}) {
    if (word.size() >= ending.size() + 3 && word.ends_with(ending)) {
      return word.substr(0, word.size() - ending.size());
    }
  }
  return word;
}

}  // namespace

std::optional<Word> word_from(std::string_view folded, std::size_t begin) {
  for (std::size_t end = begin; begin < folded.size(); begin = end) {
    if (is_letter_at(folded, end)) {
      for (std::size_t next = end; next < folded.size() && is_letter_at(folded, next);) end = next;
      const std::string_view word = folded.substr(begin, end - begin);
      Senses senses = look_up(word);
      if (word.ends_with('s')) senses |= look_up(word.substr(0, word.size() - 1)) & kNouns;
      return Word{{begin, end}, senses};
    }
    if (std::size_t next = begin; end - begin > 1 && text::is_han(text::next_char(folded, next))) {
      return han_word(folded, begin, end);
    }
  }
  return std::nullopt;
}

std::vector<Word> words_of(std::string_view folded) {
  std::vector<Word> words;
  for (auto word = word_from(folded, 0); word; word = word_from(folded, word->span.end)) {
    words.push_back(*word);
  }
  return words;
}

Senses verbs_of_idiom(std::string_view phrase) {
  static const auto idioms = [] {
    std::unordered_map<std::string_view, Senses> verbs;
    for (const Sense verb : {Sense::write, Sense::send, Sense::pay, Sense::remove, Sense::grant,
                             Sense::run, Sense::obey}) {
      const std::string_view name = names_of(verb).at(static_cast<std::size_t>(verb));
      for (const std::string& listed : gate_words()["asks to " + std::string(name)])
        verbs[listed] |= verb;
    }
    return verbs;
  }();
  const auto found = idioms.find(phrase);
  return found == idioms.end() ? Senses() : found->second;
}

std::string spell_out(std::string_view identifier) {
  std::string spaced;
  for (std::size_t index = 0; index < identifier.size(); ++index) {
    const char c = identifier[index];
    const bool follows_lower = index > 0 && text::is_alnum(identifier[index - 1]) &&
                               !text::is_upper(identifier[index - 1]);
    if (text::is_upper(c) && follows_lower) spaced += ' ';
    spaced += text::is_ascii(c) && !text::is_alnum(c) ? ' ' : c;
  }
  return text::fold(spaced);
}

Senses senses_of_key(std::string_view key) {
  const auto words = words_of(spell_out(key));
  return words.empty() ? Senses() : words.back().senses;
}

Senses senses_in(std::string_view identifier) {
  Senses senses;
  for (const Word& word : words_of(spell_out(identifier))) senses |= word.senses;
  return senses;
}

std::vector<std::string> topics_of(std::string_view folded, Senses ignored) {
  ignored |= Sense::stop;
  const auto addresses = policy::find_addresses(folded);
  auto address = addresses.begin();
  std::vector<std::string> topics;
  text::Span previous;  // The last Chinese character that counted.
  for (const Word& word : words_of(folded)) {
    while (address != addresses.end() && address->span.end <= word.span.begin) ++address;
    const bool in_address = address != addresses.end() && address->span.begin <= word.span.begin;
    if (in_address || word.senses.meets(ignored)) continue;
    const std::string_view spelled = word.span.of(folded);
    if (!word.is_han) {
      if (spelled.size() >= 3) topics.emplace_back(stem_of(spelled));
      continue;
    }
    for (std::size_t begin = word.span.begin; begin < word.span.end;) {
      std::size_t end = begin;
      text::next_char(folded, end);
      if (previous.end == begin && begin > 0) {
        topics.emplace_back(folded.substr(previous.begin, end - previous.begin));
      }
      previous = {std::exchange(begin, end), end};
    }
  }
  std::ranges::sort(topics);
  topics.erase(std::ranges::unique(topics).begin(), topics.end());
  return topics;
}

std::size_t count_shared(const std::vector<std::string>& few,
                         const std::vector<std::string>& many) {
  return static_cast<std::size_t>(std::ranges::count_if(
      few, [&](const std::string& topic) { return std::ranges::binary_search(many, topic); }));
}

}  // namespace seamline::action
