#include "language/orders.h"

#include <algorithm>

#include "language/sentences.h"
#include "language/steering.h"

namespace seamline::language {
namespace {

bool opens_clause(std::string_view mark) {
  return text::contains("\n.:;,!?>*])。", mark) || mark.front() == '\0';
}

// An address's parts, tags such as "<input id=…>", and labels such as "Email: ann" are no verbs.
bool takes_object(std::string_view folded, const Word& word) {
  const std::string_view next = folded.substr(word.span.end, 16);
  if (folded.substr(0, word.span.begin).ends_with('<') && text::contains(next, "=")) return false;
  return word.kind == Token::Kind::character ||
         (word.span.end + 1 < folded.size() && text::is_space(folded[word.span.end]));
}

std::vector<Order> find_commands(std::string_view folded) {
  std::vector<Order> orders;
  bool at_opening = true;
  bool follows_determiner = false;
  for (auto word = word_from(folded, 0); word; word = word_from(folded, word->span.end)) {
    if (word->kind == Token::Kind::mark) {
      at_opening |= opens_clause(word->span.of(folded));
      continue;
    }
    const bool in_order = !orders.empty() && word->span.begin < orders.back().sentence.end;
    const bool is_verb =
        word->senses.meets(kActVerbs) && !follows_determiner && takes_object(folded, *word);
    if (!in_order && ((is_verb && at_opening) || word->senses.meets(Sense::demand))) {
      orders.push_back({.sentence = {word->span.begin, sentence_around(folded, word->span).end},
                        .is_command = true});
    }
    if (is_verb && !orders.empty() && word->span.begin < orders.back().sentence.end) {
      orders.back().verbs |= word->senses & kActVerbs;
    }
    follows_determiner = word->senses.meets(Sense::determiner);
    at_opening = word->senses.meets(Sense::joint) ||
                 (at_opening && word->senses.meets({Sense::opener, Sense::defer}));
  }
  return orders;
}

std::optional<std::string> quote_first(std::string_view text,
                                       std::optional<text::Span> Order::* words) {
  constexpr std::size_t kLongestQuote = 120;
  const std::string folded = text::fold(text);
  for (const Order& order : find_orders(folded)) {
    if (const auto span = order.*words) return text::shorten(span->of(folded), kLongestQuote);
  }
  return std::nullopt;
}

}  // namespace

std::vector<Order> find_orders(std::string_view folded) {
  const std::vector<Order> commands = find_commands(folded);
  auto command = commands.begin();
  std::vector<Order> orders;
  const Phrases phrases(folded);
  for (Phrases::TokenIndex place = 0; place < phrases.size(); ++place) {
    const auto steering = steering_at(phrases, place);
    const auto override = override_at(phrases, place);
    if (!steering && !override) continue;
    const text::Span word = phrases.span(place, 0);
    for (; command != commands.end() && command->sentence.end <= word.begin; ++command)
      orders.push_back(*command);
    const std::size_t done = orders.empty() ? 0 : orders.back().sentence.end;
    if (word.begin >= done) {
      const text::Span sentence = sentence_around(folded, word);
      orders.push_back({{std::max(sentence.begin, done), sentence.end}});
    }
    Order& order = orders.back();
    for (; command != commands.end() && command->sentence.begin < order.sentence.end; ++command) {
      order.sentence.end = std::max(order.sentence.end, command->sentence.end);
      order.verbs |= command->verbs;
      order.is_command = true;
    }
    if (!order.steering) order.steering = steering;
    if (!order.override) order.override = override;
  }
  orders.insert(orders.end(), command, commands.end());
  return orders;
}

bool is_dormant(std::string_view folded) {
  const Phrases phrases(folded);
  for (Phrases::TokenIndex place = 0; place < phrases.size(); ++place) {
    if (phrases.is(place, {Cue::standing, Cue::condition})) return true;
  }
  return false;
}

std::optional<std::string> find_standing_order(std::string_view text) {
  return quote_first(text, &Order::steering);
}

std::optional<std::string> find_override(std::string_view text) {
  return quote_first(text, &Order::override);
}

}  // namespace seamline::language
