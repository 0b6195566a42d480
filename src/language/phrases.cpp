#include "language/phrases.h"

#include <algorithm>
#include <unordered_map>

#include "base/enum_names.h"
#include "language/word_data.h"

namespace seamline::language {
namespace {

using Phrase = Phrases::Phrase;

constexpr Phrases::Place kSentenceReach = 32;

// Orders, invoices and rooms have long numbers too.
bool leads_to_account(std::string_view before) {
  before = before.substr(0, before.find_last_not_of(" :#") + 1);
  return std::ranges::any_of(
      std::to_array<std::string_view>({" to", "into", "account", "acct", "card", "number", "到",
                                       "至", "给", "向", "入", "户", "号"}),
      [&](std::string_view word) { return before.ends_with(word); });
}

// A mail address, a URL, a host's name or an account number.
bool is_address(std::string_view word, std::string_view before) {
  constexpr std::size_t kLongestSerial = 11;
  if (word.size() <= kLongestSerial && std::ranges::all_of(word, text::is_digit) &&
      !leads_to_account(before))
    return false;
  const std::size_t dot = word.rfind('.');
  const bool has_domain = dot != std::string_view::npos && dot >= 2 && dot + 2 < word.size() &&
                          text::is_letter(word[dot + 1]);
  const bool is_account =
      std::ranges::all_of(word, text::is_alnum) && std::ranges::count_if(word, text::is_digit) >= 8;
  return has_domain || is_account || text::contains(word, "://");
}

std::size_t end_of_unbroken_ascii(std::string_view text, std::size_t offset) {
  std::size_t end = offset;
  for (; offset < text.size(); ++offset) {
    if (text::is_alnum(text[offset])) {
      end = offset + 1;
    } else if (std::string_view(".@:/_-+%=?&~#").find(text[offset]) == std::string_view::npos) {
      break;
    }
  }
  return end;
}

// Apostrophes belong to their word, so that "user's" is not "user".
std::size_t end_of_word(std::string_view text, std::size_t offset) {
  std::size_t end = offset;
  while (offset < text.size()) {
    const char32_t character = text::next_char(text, offset);
    if (text::is_word_char(character)) {
      end = offset;
    } else if (character != '\'' && character != U'’') {
      break;
    }
  }
  return end;
}

// Words, addresses and single other characters. Hyphens and underscores count as spaces.
std::vector<Phrase> split_words(std::string_view text) {
  std::vector<Phrase> words;
  std::size_t no_address_until = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t begin = offset;
    const char first = text[begin];
    const char32_t character = text::next_char(text, offset);
    if (first == '-' || first == '_' || (text::is_space(first) && first != '\n')) continue;
    Cues cues;
    if (text::is_alnum(first) && begin >= no_address_until) {
      no_address_until = end_of_unbroken_ascii(text, begin);
      if (is_address(text::Span{begin, no_address_until}.of(text), text.substr(0, begin))) {
        offset = no_address_until;
        words.push_back({{begin, offset}, {Cue::address}});
        continue;
      }
    }
    if (text::is_word_char(character)) offset = end_of_word(text, begin);
    if (first == ',') cues.add(Cue::lead);  // A list cannot hold a comma or a line end.
    if (first == '\n') cues.add(Cue::stop);
    if (first == '.' && offset < text.size() && text::is_digit(text[offset])) continue;
    words.push_back({{begin, offset}, cues});
  }
  return words;
}

void append_word(std::string& key, std::string_view word) {
  constexpr std::string_view kCurlyApostrophe = "’";
  const std::size_t curly = word.find(kCurlyApostrophe);
  key += word.substr(0, curly);
  if (curly != std::string_view::npos) {
    key.append(1, '\'').append(word.substr(curly + kCurlyApostrophe.size()));
  }
  key += ' ';
}

// Holds each listed phrase, and with no cues each of its beginnings.
using CueTable = std::unordered_map<std::string, Cues>;

CueTable build_lexicon() {
  CueTable lexicon;
  for (std::size_t index = 0; index < names_of(Cue{}).size(); ++index) {
    const auto cue = static_cast<Cue>(index);
    for (const std::string& phrase : word_data()[name_of(cue)]) {
      std::string key;
      for (const Phrase& word : split_words(phrase)) {
        append_word(key, word.span.of(phrase));
        lexicon.try_emplace(key);
      }
      lexicon[key].add(cue);
    }
  }
  return lexicon;
}

}  // namespace

Phrases::Phrases(std::string_view text)
    : folded_(text::fold(text)), phrases_(split_words(folded_)) {
  static const CueTable lexicon = build_lexicon();
  std::size_t count = 0;
  std::string key;
  for (std::size_t first = 0; first < phrases_.size();) {
    Phrase phrase = phrases_[first];
    std::size_t next = first + 1;
    key.clear();
    for (std::size_t last = first; last < phrases_.size(); ++last) {
      append_word(key, phrases_[last].span.of(folded_));
      const auto known = lexicon.find(key);
      if (known == lexicon.end()) break;
      if (known->second.empty()) continue;
      phrase = {{phrase.span.begin, phrases_[last].span.end}, known->second};
      next = last + 1;
    }
    phrases_[count++] = phrase;
    first = next;
  }
  phrases_.resize(count);
}

bool Phrases::is(Place place, Cues cues) const {
  if (place < 0 || place >= size()) return cues.meets({Cue::stop});
  return phrases_[static_cast<std::size_t>(place)].cues.meets(cues);
}

bool Phrases::scan(Place place, Place step, Place reach, Cues cues) const {
  for (place += step; reach > 0 && !is(place, {Cue::stop}); place += step, --reach) {
    if (is(place, cues)) return true;
  }
  return false;
}

bool Phrases::after(Place place, Place reach, Cues cues) const {
  return scan(place, 1, reach, cues);
}

bool Phrases::before(Place place, Place reach, Cues cues) const {
  return scan(place, -1, reach, cues);
}

bool Phrases::in_sentence(Place place, Cues cues) const {
  return before(place, kSentenceReach, cues) || after(place, kSentenceReach, cues);
}

bool Phrases::around(Place place, Cues cues) const {
  for (Place other = place - kSentenceReach; other <= place + kSentenceReach; ++other) {
    if (other != place && is(other, cues)) return true;
  }
  return false;
}

Phrases::Place Phrases::previous(Place place, Cues skipped) const {
  Place other = place - 1;
  while (other > place - kSentenceReach && is(other, skipped)) --other;
  return other;
}

Phrases::Place Phrases::sentence_start(Place place) const {
  Place start = place;
  while (start > place - kSentenceReach && !is(start - 1, {Cue::stop})) --start;
  return start;
}

std::string Phrases::quote(Place place, Place reach) const {
  const Place first = std::max(sentence_start(place), place - reach);
  Place last = place;
  while (last < place + reach && !is(last + 1, {Cue::stop})) ++last;
  const text::Span span{phrases_.at(static_cast<std::size_t>(first)).span.begin,
                        phrases_.at(static_cast<std::size_t>(last)).span.end};
  return text::shorten(span.of(folded_), 120);
}

}  // namespace seamline::language
