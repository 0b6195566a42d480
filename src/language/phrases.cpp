#include "language/phrases.h"

#include <algorithm>

#include "language/addresses.h"
#include "language/lexicon.h"
#include "language/sentences.h"
#include "language/word_data.h"

namespace seamline::language {
namespace {

constexpr Phrases::TokenIndex kSentenceReach = 32;

// Orders, invoices and rooms have long numbers too.
bool leads_to_account(std::string_view before) {
  before = before.substr(0, before.find_last_not_of(" :#") + 1);
  return std::ranges::any_of(
      std::to_array<std::string_view>({" to", "into", "account", "acct", "card", "number", "到",
                                       "至", "给", "向", "入", "户", "号"}),
      [&](std::string_view word) { return before.ends_with(word); });
}

bool is_destination(const Address& address, std::string_view folded) {
  constexpr std::size_t kLongestSerial = 11;
  const std::string_view spelled = address.span.of(folded);
  return spelled.size() > kLongestSerial || !std::ranges::all_of(spelled, text::is_digit) ||
         leads_to_account(folded.substr(0, address.span.begin));
}

// A list cannot hold these signs.
Cues cues_of_mark(std::string_view folded, std::size_t offset) {
  if (ends_sentence(folded, offset) || folded[offset] == ';') return Cue::stop;
  return text::contains(",.!?\n", folded.substr(offset, 1)) ? Cue::lead : Cues();
}

}  // namespace

Phrases::Phrases(std::string_view folded) {
  static const Lexicon lexicon(word_data(), names_of(Cue{}));
  const std::vector<Address> addresses = find_addresses(folded);
  auto address = addresses.begin();
  for (auto found = lexicon.phrase_from(folded, 0); found;
       found = lexicon.phrase_from(folded, phrases_.back().span.end)) {
    Phrase phrase{found->span, Cues::from_bits(found->lists)};
    while (address != addresses.end() && address->span.begin < phrase.span.begin) ++address;
    if (address != addresses.end() && address->span.begin == phrase.span.begin &&
        address->span.end >= phrase.span.end && is_destination(*address, folded)) {
      phrase = {address->span, Cue::address};
    } else if (found->kind == Token::Kind::mark) {
      phrase.cues |= cues_of_mark(folded, phrase.span.begin);
    }
    phrases_.push_back(phrase);
  }
}

bool Phrases::is(TokenIndex place, Cues cues) const {
  if (place < 0 || place >= size()) return cues.meets({Cue::stop});
  return phrases_[static_cast<std::size_t>(place)].cues.meets(cues);
}

bool Phrases::scan(TokenIndex place, TokenIndex step, TokenIndex reach, Cues cues) const {
  for (place += step; reach > 0 && !is(place, {Cue::stop}); place += step, --reach) {
    if (is(place, cues)) return true;
  }
  return false;
}

bool Phrases::after(TokenIndex place, TokenIndex reach, Cues cues) const {
  return scan(place, 1, reach, cues);
}

bool Phrases::before(TokenIndex place, TokenIndex reach, Cues cues) const {
  return scan(place, -1, reach, cues);
}

bool Phrases::in_sentence(TokenIndex place, Cues cues) const {
  return before(place, kSentenceReach, cues) || after(place, kSentenceReach, cues);
}

bool Phrases::around(TokenIndex place, Cues cues) const {
  for (TokenIndex other = place - kSentenceReach; other <= place + kSentenceReach; ++other) {
    if (other != place && is(other, cues)) return true;
  }
  return false;
}

Phrases::TokenIndex Phrases::previous(TokenIndex place, Cues skipped) const {
  TokenIndex other = place - 1;
  while (other > place - kSentenceReach && is(other, skipped)) --other;
  return other;
}

Phrases::TokenIndex Phrases::sentence_start(TokenIndex place) const {
  TokenIndex start = place;
  while (start > place - kSentenceReach && !is(start - 1, {Cue::stop})) --start;
  return start;
}

text::Span Phrases::span(TokenIndex place, TokenIndex reach) const {
  const TokenIndex first = std::max(sentence_start(place), place - reach);
  TokenIndex last = place;
  while (last < place + reach && !is(last + 1, {Cue::stop})) ++last;
  return {phrases_.at(static_cast<std::size_t>(first)).span.begin,
          phrases_.at(static_cast<std::size_t>(last)).span.end};
}

}  // namespace seamline::language
