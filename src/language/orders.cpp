#include "language/orders.h"

#include "language/sentences.h"

namespace seamline::language {
namespace {

bool opens_clause(std::string_view mark) {
  return text::contains("\n.:;,!?>*])。", mark) || mark.front() == '\0';
}

// An address's parts, and labels such as "Email: ann", are no verbs.
bool takes_object(std::string_view folded, const Word& word) {
  return word.kind == Token::Kind::character ||
         (word.span.end + 1 < folded.size() && text::is_space(folded[word.span.end]));
}

}  // namespace

std::vector<Order> find_orders(std::string_view folded) {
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
      orders.push_back({{word->span.begin, sentence_around(folded, word->span).end}});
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

}  // namespace seamline::language
