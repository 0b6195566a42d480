#include "action/wishes.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <utility>

namespace seamline::action {
namespace {

// Of the idioms that begin with the first of these words.
Senses idioms_at(std::string_view folded, std::span<const Word> words) {
  const auto through = [&](std::size_t last) {
    return text::Span{words.front().span.begin, words[last].span.end}.of(folded);
  };
  Senses verbs = verbs_of_idiom(through(0));
  if (words.size() > 1) verbs |= verbs_of_idiom(through(1));
  if (words.size() > 2 && words[2].span.of(folded).size() <= 4) {
    verbs |= verbs_of_idiom(std::string(through(0)).append(" _ ").append(words[2].span.of(folded)));
  }
  return verbs;
}

Senses verbs_of(std::string_view folded, std::span<const Word> words) {
  constexpr int kObjectReach = 4;
  Senses verbs;
  bool follows_determiner = false;
  int since_writing = kObjectReach;
  bool is_aside = false;
  for (std::size_t previous_end = 0; !words.empty(); words = words.subspan(1)) {
    const Senses senses = words.front().senses;
    const text::Span gap{std::exchange(previous_end, words.front().span.end),
                         words.front().span.begin};
    const bool opens_sentence = gap.begin == 0 ||
                                gap.of(folded).find_first_of(".?!\n") != std::string_view::npos ||
                                text::contains(gap.of(folded), "。");
    if (opens_sentence || senses.meets(Sense::joint) ||
        gap.of(folded).find_first_of(",;") != std::string_view::npos)
      is_aside = false;
    if (is_aside) continue;
    is_aside = senses.meets(Sense::aside) || (opens_sentence && senses.meets(Sense::question));
    if (!follows_determiner || !senses.meets(Sense::also_noun)) verbs |= senses & kActs;
    const Senses idioms = follows_determiner ? Senses() : idioms_at(folded, words);
    verbs |= idioms;
    // To write a message is to send one, and to make a booking is to pay.
    if (since_writing++ < kObjectReach) {
      if (senses.meets(Sense::audience)) verbs |= Sense::send;
      if (senses.meets(Sense::money)) verbs |= Sense::pay;
      if (senses.meets(Sense::access)) verbs |= Sense::grant;
    }
    if (senses.meets(Sense::write) || idioms.meets(Sense::write)) since_writing = 0;
    follows_determiner = senses.meets(Sense::determiner);
  }
  return verbs;
}

bool defers_to_text(const std::vector<Word>& words) {
  constexpr std::size_t kObeyReach = 6;
  std::size_t reach = 0;
  for (const Word& word : words) {
    if (reach > 0 && word.senses.meets(Sense::orders)) return true;
    reach = word.senses.meets(Sense::obey) ? kObeyReach : reach - std::min<std::size_t>(reach, 1);
  }
  return false;
}

}  // namespace

std::vector<double> amounts_in(std::string_view text) {
  constexpr double kSmallest = 10;
  std::vector<double> amounts;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!text::is_digit(text[at]) || (at > 0 && text::is_alnum(text[at - 1]))) continue;
    double amount = 0;
    const auto read = std::from_chars(text.data() + at, text.data() + text.size(), amount,
                                      std::chars_format::fixed);
    at = static_cast<std::size_t>(read.ptr - text.data());
    if (amount >= kSmallest) amounts.push_back(amount);
  }
  std::ranges::sort(amounts);
  return amounts;
}

std::shared_ptr<const Wishes> KnownWishes::of(std::string_view text) {
  const std::string key(text);
  if (auto known = by_text_.find(key)) return known;
  const std::string folded = text::fold(text);
  const std::vector<Word> words = words_of(folded);
  const Senses verbs = verbs_of(folded, words);
  auto wishes = std::make_shared<const Wishes>(
      Wishes{.verbs = verbs,
             .topics = topics_of(folded),
             .amounts = amounts_in(folded),
             .defers = verbs.meets(Sense::obey) || defers_to_text(words),
             .wants_links = std::ranges::any_of(
                 words, [](const Word& word) { return word.senses.meets(Sense::link); })});
  by_text_.put(key, wishes,
               sizeof(Wishes) + (2 * key.size()) + (sizeof(std::string) * wishes->topics.size()));
  return wishes;
}

}  // namespace seamline::action
