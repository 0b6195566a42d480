#include "action/orders.h"

#include <algorithm>

namespace seamline::action {
namespace {

constexpr std::size_t kMaxSentenceReach = 240;
// How many words may stand between a demand and its verb. Chinese puts the object there.
constexpr int kDemandReach = 2;
constexpr int kChineseDemandReach = 16;

// A single line break is more often a wrapped line than an end.
bool ends_sentence(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("。") || rest.starts_with("\n\n") || rest.starts_with("\n-")) return true;
  const char mark = rest.front();
  return (mark == '.' || mark == '!' || mark == '?') &&
         (rest.size() == 1 || text::is_space(rest[1]) || !text::is_ascii(rest[1]));
}

// Whether what stands between two words lets the second open a clause.
bool opens_clause(std::string_view gap, bool is_han) {
  if (gap.find_first_of("\n:;!?>*]") != std::string_view::npos || text::contains(gap, "。"))
    return true;
  return text::contains(gap, ".") || text::contains(gap, "- ") ||
         (text::contains(gap, ",") && !is_han);
}

}  // namespace

text::Span sentence_around(std::string_view text, text::Span span) {
  std::size_t begin = span.begin;
  std::size_t end = span.end;
  const std::size_t first = begin - std::min(begin, kMaxSentenceReach);
  const std::size_t last = std::min(text.size(), end + kMaxSentenceReach);
  while (begin > first && !ends_sentence(text, begin - 1)) --begin;
  while (end < last && !ends_sentence(text, end)) ++end;
  const auto is_inside_char = [&](std::size_t at) {
    return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U;
  };
  while (begin < span.begin && (is_inside_char(begin) || text::is_space(text[begin]))) ++begin;
  if (end < text.size() && ends_sentence(text, end) && text[end] != '\n') ++end;
  while (is_inside_char(end)) ++end;
  return {begin, end};
}

std::vector<Order> find_orders(std::string_view folded) {
  std::vector<Order> orders;
  std::size_t previous_end = 0;
  bool at_opening = true;
  bool follows_determiner = false;
  int demand = 0;
  while (const auto next = word_from(folded, previous_end)) {
    const Word& word = *next;
    const std::string_view gap = folded.substr(previous_end, word.span.begin - previous_end);
    previous_end = word.span.end;
    const bool in_order = !orders.empty() && word.span.begin < orders.back().sentence.end;
    at_opening |= opens_clause(gap, word.is_han);
    // An address's parts, and labels such as "Email: ann", are no verbs.
    const std::string_view after = folded.substr(word.span.end, 2);
    const bool takes_object = word.is_han || (after.size() == 2 && text::is_space(after[0]));
    if (word.senses.meets(kActs) && takes_object && !follows_determiner &&
        (at_opening || demand > 0)) {
      if (in_order) {
        orders.back().verbs |= word.senses & kActs;
      } else {
        orders.push_back(
            {{word.span.begin, sentence_around(folded, word.span).end}, word.senses & kActs});
      }
    }
    demand = std::max(demand - 1, 0);
    if (word.senses.meets(Sense::demand))
      demand = word.is_han ? kChineseDemandReach : kDemandReach + 1;
    follows_determiner = word.senses.meets(Sense::determiner) && !word.senses.meets(Sense::lead);
    at_opening = (at_opening && word.senses.meets(Sense::lead)) ||
                 (in_order && word.senses.meets(Sense::joint));
  }
  return orders;
}

}  // namespace seamline::action
