#include "memory/terms.h"

#include <algorithm>
#include <unordered_map>

#include "base/letters.h"
#include "language/tokens.h"
#include "memory/tokens.h"

namespace seamline::memory {
namespace {

class Collector {
 public:
  void add(Term::Kind kind, std::string text, std::string_view shown) {
    const auto [place, is_new] = places_.try_emplace(text, terms_.size());
    if (is_new) {
      terms_.push_back({kind, std::move(text), std::string(shown)});
    } else if (kind != Term::Kind::topic) {
      ++terms_[place->second].count;
    }
  }

  // "shop.example" is also found by "shop".
  void add_word(const Token& token) {
    if (text::is_digit(token.text[0])) return add(Term::Kind::word, token.text, token.text);
    std::size_t offset = 0;
    if (text::is_hangul(text::next_char(token.text, offset))) return add_korean(token.text);
    for (const std::string_view part : text::split(token.text, '.')) {
      if (part.empty()) continue;
      const std::string plain = text::without_accents(part);
      add(Term::Kind::word, language::stem(base_form(plain)), part);
      if (plain != part) add(Term::Kind::pair, language::stem(part), part);
    }
  }

  // Korean puts particles and endings after a stem, which mostly has two syllables.
  void add_korean(std::string_view word) {
    constexpr std::size_t kSyllable = 3;
    for (std::size_t at = 0; at == 0 || at + kSyllable < word.size(); at += kSyllable) {
      if (text::is_inside_char(word, at) || text::is_inside_char(word, at + 2 * kSyllable)) break;
      const std::string_view pair = word.substr(at, 2 * kSyllable);
      add(at == 0 ? Term::Kind::word : Term::Kind::pair, std::string(pair), pair);
    }
    if (word.size() > 2 * kSyllable) add(Term::Kind::pair, std::string(word), word);
  }

  std::vector<Term> take() { return std::move(terms_); }

 private:
  std::vector<Term> terms_;
  std::unordered_map<std::string, std::size_t> places_;
};

// "Ask Will" and "the US", but not "Will it rain?" or "tell us".
bool is_name(std::string_view text, Tokens tokens, std::size_t at) {
  static const Lexicon names({"also a name"});
  static const Lexicon subjects({"subject"});
  const Tokens rest = tokens.subspan(at);
  if (names.at_start(rest).size == 0 || !is_capitalised(text, rest[0])) return false;
  const bool opens_sentence = at == 0 || tokens[at - 1].kind == Token::Kind::stop;
  return !opens_sentence || subjects.at_start(rest.subspan(1)).size == 0;
}

// One letter of Thai or kana says nothing.
bool is_spelled(const Token& token) {
  std::size_t offset = 0;
  return !text::is_han(text::next_char(token.text, offset));
}

}  // namespace

std::vector<Term> terms_of(std::string_view text) {
  static const Lexicon weak({"stop", "common"});
  static const Lexicon topics(lists_of_kind("topic"));
  const std::vector<Token> tokens = tokens_of(text);
  Collector terms;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Tokens rest = Tokens(tokens).subspan(at);
    const Token& token = rest[0];
    if (const auto topic = topics.at_start(rest); topic.size > 0) {
      terms.add(Term::Kind::topic, std::string(topic.list),
                topic.list.substr(topic.list.find(' ') + 1));
    }
    const auto found = weak.at_start(rest);
    if (found.size > 1) at += found.size - 1;
    if (found.size > 1 || token.is_mark() || token.is_clitic()) continue;
    if (token.kind == Token::Kind::word) {
      if (found.size == 0 || is_name(text, tokens, at)) terms.add_word(token);
      continue;
    }
    if (found.size == 0 && !is_spelled(token)) terms.add(Term::Kind::word, token.text, token.text);
    if (rest.size() < 2 || rest[1].kind != Token::Kind::han) continue;
    const auto next = weak.at_start(rest.subspan(1));
    // Names have grammatical characters in them, as 成都 has, so one of those doesn't end a pair.
    const bool is_grammar = (found.list == "stop" && next.size > 0) || next.size > 1 ||
                            (next.list == "stop" && found.size > 0);
    const std::string pair = token.text + rest[1].text;
    if (!is_grammar)
      terms.add(is_spelled(token) && is_spelled(rest[1]) ? Term::Kind::word : Term::Kind::pair,
                pair, pair);
  }
  return terms.take();
}

Vocabulary vocabulary_of(std::string_view text) {
  Vocabulary words;
  for (Term& term : terms_of(text)) {
    if (term.kind == Term::Kind::word) words.insert(std::move(term.text));
  }
  return words;
}

std::size_t count_shared(const Vocabulary& few, const Vocabulary& many) {
  return static_cast<std::size_t>(
      std::ranges::count_if(few, [&](const std::string& word) { return many.contains(word); }));
}

std::string text_of(const Entry& entry) {
  std::string words = entry.latest.value.words();
  return entry.key.empty() ? words : entry.key + ": " + words;
}

}  // namespace seamline::memory
