#include "memory/tokens.h"

#include <algorithm>

#include "base/letters.h"
#include "language/sentences.h"
#include "language/tokens.h"

namespace seamline::memory {
namespace {

bool is_one_of(char32_t character, std::u32string_view set) {
  return set.find(character) != std::u32string_view::npos;
}

// The comma of "2,000".
bool groups_digits(std::string_view text, std::size_t offset) {
  const std::string_view after = text.substr(offset + 1, 4);
  return text[offset] == ',' && text::is_digit(text[offset - 1]) &&
         std::ranges::find_if_not(after, text::is_digit) - after.begin() == 3;
}

// Whether a sign that touches a word is part of it, as in "23:00", "a.m", "2,000" and "C++".
bool is_in_word(std::string_view text, text::Span sign) {
  std::size_t offset = sign.begin;
  const char32_t character = text::next_char(text, offset);
  const char before = text[sign.begin - 1];
  const char after = sign.end < text.size() ? text[sign.end] : ' ';
  if (is_one_of(character, U"+#")) return !text::is_alnum(after) && !text::is_digit(before);
  if (character == ':') return text::is_digit(before) && text::is_digit(after);
  if (character == '.') return text::is_alnum(after);
  return character < 0x80 ? groups_digits(text, sign.begin) : text::is_invisible(character);
}

std::size_t end_of_compound(std::string_view text, std::size_t end) {
  using Kind = language::Token::Kind;
  for (auto next = language::token_from(text, end);
       next && next->span.begin == end &&
       (next->kind == Kind::word || (next->kind == Kind::mark && is_in_word(text, next->span)));
       next = language::token_from(text, end)) {
    end = next->span.end;
  }
  return end;
}

// How many bytes at the end of a folded word are a word of their own.
std::size_t suffix_size(std::string_view word) {
  for (const std::string_view clitic : {"'s", "'m", "'re", "'ve", "'ll", "'d"}) {
    if (word.size() > clitic.size() && word.ends_with(clitic)) return clitic.size();
  }
  const bool is_hour = word.size() > 2 && text::is_digit(word[word.size() - 3]) &&
                       (word.ends_with("am") || word.ends_with("pm"));
  return is_hour ? 2 : 0;
}

void add_word(std::vector<Token>& tokens, std::string_view text, text::Span span) {
  const std::string_view written = span.of(text);
  std::string word =
      std::ranges::all_of(written, text::is_ascii) ? text::lower(written) : text::fold(written);
  constexpr std::string_view kCurlyApostrophe = "’";
  const std::size_t apostrophe = word.rfind(kCurlyApostrophe);
  if (apostrophe != std::string::npos) word.replace(apostrophe, kCurlyApostrophe.size(), "'");
  std::erase(word, ',');
  const std::size_t suffix = suffix_size(word);
  if (word.empty()) return;
  tokens.push_back({Token::Kind::word, word.substr(0, word.size() - suffix), span});
  if (suffix > 0) {
    tokens.push_back({Token::Kind::word, word.substr(word.size() - suffix), {span.end, span.end}});
  }
}

bool is_pause(char32_t character, std::string_view before, std::string_view rest) {
  if (is_one_of(character, U"-–")) return before.ends_with(' ') && rest.starts_with(' ');
  return is_one_of(character, U",，、:：;；—");
}

// A list whose lines each give a word and then its other spellings.
class Spellings {
 public:
  explicit Spellings(std::string_view list) {
    for (const std::string& line : word_lists()[list]) {
      const auto words = text::split(line, ' ');
      for (const std::string_view other : words) usual_.emplace(other, words.front());
    }
  }

  std::string_view usual(std::string_view word) const {
    const auto found = usual_.find(word);
    return found == usual_.end() ? word : found->second;
  }

 private:
  std::unordered_map<std::string_view, std::string_view> usual_;
};

// "save|store this| to_memory" stands for four phrases.
std::vector<std::string> phrases_in(std::string_view pattern) {
  std::vector<std::string> phrases(1);
  for (const std::string_view place : text::split(pattern, ' ')) {
    std::vector<std::string> longer;
    for (const std::string& phrase : phrases) {
      for (const std::string_view choice : text::split(place, '|')) {
        longer.push_back(phrase + ' ' + std::string(choice));
      }
    }
    phrases = std::move(longer);
  }
  return phrases;
}

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
  static const Spellings simplified("traditional");
  std::vector<Token> tokens;
  std::size_t end = 0;
  while (const auto token = language::token_from(text, end)) {
    const std::size_t begin = end = token->span.begin;
    const char32_t character = text::next_char(text, end);
    const auto add = [&](Token::Kind kind, std::string_view spelling) {
      tokens.push_back({kind, std::string(spelling), token->span});
    };
    if (token->kind == language::Token::Kind::word) {
      end = end_of_compound(text, token->span.end);
      add_word(tokens, text, {begin, end});
    } else if (token->kind == language::Token::Kind::character) {
      add(Token::Kind::han, simplified.usual(token->span.of(text)));
    } else if (is_pause(character, text.substr(0, begin), text.substr(end))) {
      add(Token::Kind::pause, is_one_of(character, U":：") ? ":" : ",");
    } else if (language::ends_sentence(text, begin) || character == U'…') {
      add(Token::Kind::stop, is_one_of(character, U"?？") ? "?" : ".");
    }
  }
  return tokens;
}

std::string signs_of(std::string_view text, text::Span word) {
  if (word.begin == word.end) return {};
  const bool is_number = text::is_digit(text[word.begin]);
  const auto is_free = [&](std::size_t at) {
    return at >= text.size() || !text::is_alnum(text[at]);
  };
  std::string signs;
  for (std::size_t end = word.begin, begin = end; is_number && begin > 0; end = begin) {
    const char32_t character = text::previous_char(text, begin);
    const bool is_minus = is_one_of(character, U"-−–") && is_free(begin - 1);
    if (!is_minus && !text::is_symbol(character)) break;
    signs += is_minus ? "-" : text::Span{begin, end}.of(text);
  }
  const bool is_apart = is_number && text.substr(word.end).starts_with(' ');
  const std::size_t begin = word.end + (is_apart ? 1 : 0);
  std::size_t end = begin;
  const char32_t next = begin < text.size() ? text::next_char(text, end) : U' ';
  const bool is_grade = next == '-' && word.end - word.begin <= 2 && !is_number;
  if (is_free(end) && (is_grade || (is_number && (next == '%' || text::is_currency(next)))))
    signs += text::Span{begin, end}.of(text);
  return signs;
}

bool is_capitalised(std::string_view text, const Token& token) {
  std::size_t offset = token.span.begin;
  return offset < token.span.end && text::is_capital(text::next_char(text, offset));
}

std::string_view base_form(std::string_view folded_word) {
  static const Spellings forms("forms");
  return forms.usual(folded_word);
}

const WordLists& word_lists() {
  static const WordLists lists({
#include "words/en.txt.inc"
      ,
#include "words/zh.txt.inc"
  });
  return lists;
}

Lexicon::Lexicon(std::vector<std::string> lists) : lists_(std::move(lists)) {
  for (std::size_t list = 0; list < lists_.size(); ++list) {
    for (const std::string& pattern : word_lists()[lists_[list]]) {
      for (const std::string& written : phrases_in(pattern)) {
        Phrase phrase{tokens_of(written), list};
        by_first_token_[phrase.tokens.at(0).text].push_back(std::move(phrase));
      }
    }
  }
}

Lexicon::Found Lexicon::at_start(Tokens tokens) const {
  Found found;
  const auto phrases =
      tokens.empty() ? by_first_token_.end() : by_first_token_.find(tokens[0].text);
  if (phrases == by_first_token_.end()) return found;
  for (const Phrase& phrase : phrases->second) {
    const std::size_t size = phrase.tokens.size();
    if (size > found.size && size <= tokens.size() &&
        std::ranges::equal(phrase.tokens, tokens.first(size), {}, &Token::text, &Token::text)) {
      found = {size, lists_[phrase.list]};
    }
  }
  return found;
}

Lexicon::Found Lexicon::at_end(Tokens tokens) const {
  for (Tokens rest = tokens; !rest.empty(); rest = rest.subspan(1)) {
    if (const Found found = at_start(rest); found.size == rest.size()) return found;
  }
  return {};
}

bool Lexicon::occurs_in(Tokens tokens) const {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (at_start(tokens.subspan(at)).size > 0) return true;
  }
  return false;
}

std::vector<std::string> lists_of_kind(std::string_view kind) {
  std::vector<std::string> lists;
  for (const std::string& name : word_lists()[kind])
    lists.push_back(std::string(kind) + ' ' + name);
  return lists;
}

}  // namespace seamline::memory
