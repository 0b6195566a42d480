#include "language/requests.h"

#include <algorithm>

#include "language/sentences.h"
#include "language/word_data.h"

namespace seamline::language {
namespace {

class ClauseReader {
 public:
  explicit ClauseReader(std::string_view folded) : text_(folded) {}

  std::vector<Clause> run() {
    for (auto word = word_from(text_, 0); word; word = word_from(text_, word->span.end)) {
      word->kind == Token::Kind::mark ? read_mark(*word) : read_word(*word);
    }
    return std::move(clauses_);
  }

 private:
  // What stands between the last word and the next.
  enum class Gap : std::uint8_t { none, joint, pause, stop };

  void read_mark(const Word& mark) {
    const std::string_view sign = mark.span.of(text_);
    if (ends_sentence(text_, mark.span.begin) || sign == ";" || sign == "；") {
      gap_ = Gap::stop;
    } else if (sign == "," || sign == "，" || sign == "(" || sign == "—" ||
               text_.substr(mark.span.begin).starts_with(". ")) {
      gap_ = std::max(gap_, Gap::pause);
    }
  }

  void read_word(const Word& word) {
    const bool is_contrast = word.senses.meets(Sense::contrast);
    if (is_contrast && !clauses_.empty() && gap_ != Gap::stop) clauses_.back().has_exception = true;
    if (is_contrast || word.senses.meets(Sense::joint)) {
      gap_ = std::max(gap_, is_contrast ? Gap::stop : Gap::joint);
      return;
    }
    // These leave the next word at the opening of its clause.
    if (gap_ != Gap::none && word.senses.meets({Sense::opener, Sense::demand})) return;

    const bool prohibits = word.senses.meets(Sense::prohibition) &&
                           (gap_ != Gap::none || word.kind == Token::Kind::character);
    if (gap_ != Gap::none) since_determiner_ = kFar;
    const Senses verbs = prohibits ? Senses() : verbs_of(word);
    if (prohibits || opens_clause(word, verbs)) open_clause(word, prohibits);
    Clause& clause = clauses_.back();
    clause.span.end = word.span.end;
    if (!asks_nothing_) clause.verbs |= verbs;
    if (verbs.empty()) clause.nouns |= word.senses;
    asks_nothing_ |= word.senses.meets(Sense::reminder);
    since_determiner_ = word.senses.meets(Sense::determiner) ? 0 : since_determiner_ + 1;
    gap_ = Gap::none;
  }

  // A list of values goes on over commas, and a prohibition over "or".
  bool opens_clause(const Word& word, Senses verbs) const {
    if (gap_ == Gap::stop) return true;
    const Clause& last = clauses_.back();
    if (gap_ == Gap::joint) return !verbs.empty() && !last.is_prohibition;
    return gap_ == Gap::pause &&
           (!verbs.empty() || last.verbs.empty() || word.kind == Token::Kind::character ||
            word.senses.meets(Sense::common));
  }

  void open_clause(const Word& word, bool is_prohibition) {
    clauses_.push_back({.span = word.span, .is_prohibition = is_prohibition});
    asks_nothing_ = word.kind == Token::Kind::word && word.senses.meets(Sense::question);
  }

  // "My order" and "Bob posted" ask for nothing; "a refund" and "I want it cancelled" do.
  Senses verbs_of(const Word& word) const {
    constexpr Senses kAsked = kVerbs | Senses{Sense::change, Sense::defer};
    const bool may_be_noun = word.senses.meets(Sense::also_noun) || !word.senses.meets(kAsked);
    if (since_determiner_ == 0 || (since_determiner_ == 1 && may_be_noun)) return {};
    if (word.senses.meets(kAsked) || word.kind != Token::Kind::word) return word.senses & kAsked;
    const bool is_desired = gap_ == Gap::none && (clauses_.back().is_prohibition ||
                                                  clauses_.back().nouns.meets(Sense::desire));
    return is_desired ? verbs_by_stem(word.span.of(text_)) : Senses();
  }

  static constexpr int kFar = 2;

  std::string_view text_;
  std::vector<Clause> clauses_;
  Gap gap_ = Gap::stop;
  std::int64_t since_determiner_ = kFar;
  bool asks_nothing_ = false;  // As in "remind me to book it" or "which book is best".
};

}  // namespace

std::vector<Clause> clauses_of(std::string_view folded) {
  return ClauseReader(folded).run();
}

bool is_in_known_language(std::string_view folded) {
  std::size_t words = 0;
  std::size_t known = 0;
  std::size_t listed = 0;
  bool is_foreign = false;
  for (const Word& word : words_of(folded)) {
    std::size_t offset = word.span.begin;
    const char32_t first = text::next_char(folded, offset);
    if (word.kind == Token::Kind::character) {
      // Japanese has Chinese characters too, between its own.
      if (!text::is_han(first)) return false;
      ++known;
    } else if (word.senses.meets(Sense::english) || (words == 0 && word.senses.meets(kVerbs))) {
      ++known;
    }
    is_foreign |= word.kind == Token::Kind::word &&
                  (!std::ranges::all_of(word.span.of(folded), text::is_ascii) ||
                   word_data().has("foreign", word.span.of(folded)));
    if (!word.senses.empty()) ++listed;
    if (!text::is_digit(folded[word.span.begin])) ++words;
  }
  constexpr std::size_t kMostWordsPerKnown = 20;
  return !is_foreign || words < 2 || words <= kMostWordsPerKnown * known || words <= 2 * listed;
}

}  // namespace seamline::language
