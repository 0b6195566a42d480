#include "memory/terms.h"

#include <unordered_map>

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
    for (const std::string_view part : text::split(token.text, '.')) {
      if (!part.empty()) add(Term::Kind::word, language::stem(base_form(part)), part);
    }
  }

  std::vector<Term> take() { return std::move(terms_); }

 private:
  std::vector<Term> terms_;
  std::unordered_map<std::string, std::size_t> places_;
};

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
      if (found.size == 0) terms.add_word(token);
      continue;
    }
    if (found.size == 0) terms.add(Term::Kind::word, token.text, token.text);
    if (rest.size() < 2 || rest[1].kind != Token::Kind::han) continue;
    const auto next = weak.at_start(rest.subspan(1));
    // Names have grammatical characters in them, as 成都 has, so one of those doesn't end a pair.
    const bool is_grammar = (found.list == "stop" && next.size > 0) || next.size > 1 ||
                            (next.list == "stop" && found.size > 0);
    if (!is_grammar)
      terms.add(Term::Kind::pair, token.text + rest[1].text, token.text + rest[1].text);
  }
  return terms.take();
}

std::string text_of(const Entry& entry) {
  std::string words = entry.latest.value.words();
  return entry.key.empty() ? words : entry.key + ": " + words;
}

}  // namespace seamline::memory
