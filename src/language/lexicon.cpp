#include "language/lexicon.h"

namespace seamline::language {
namespace {

std::optional<Token> token_past_joiners(std::string_view text, std::size_t offset) {
  auto token = token_from(text, offset);
  while (token && (text[token->span.begin] == '-' || text[token->span.begin] == '_')) {
    token = token_from(text, token->span.end);
  }
  return token;
}

}  // namespace

Lexicon::Lexicon(const WordLists& data, std::span<const std::string_view> lists) {
  std::uint64_t bit = 1;
  for (const std::string_view list : lists) {
    for (std::string phrase : data[list]) {
      add(phrase, bit);
      if (const std::size_t apostrophe = phrase.find('\''); apostrophe != std::string::npos)
        add(phrase.replace(apostrophe, 1, "’"), bit);
    }
    bit <<= 1U;
  }
}

void Lexicon::add(std::string_view phrase, std::uint64_t lists) {
  std::string key;
  for (auto token = token_past_joiners(phrase, 0); token;
       token = token_past_joiners(phrase, token->span.end)) {
    if (!key.empty()) {
      entries_[key].goes_on = true;
      key += ' ';
    }
    key += token->span.of(phrase);
  }
  entries_[key].lists |= lists;
}

std::optional<Lexicon::Phrase> Lexicon::phrase_from(std::string_view folded,
                                                    std::size_t offset) const {
  auto token = token_past_joiners(folded, offset);
  if (!token) return std::nullopt;
  Phrase phrase{*token};
  std::string key;
  for (auto entry = entries_.find(token->span.of(folded)); entry != entries_.end();
       entry = entries_.find(key)) {
    if (entry->second.lists != 0) {
      phrase.span.end = token->span.end;
      phrase.lists = entry->second.lists;
    }
    if (!entry->second.goes_on) break;
    token = token_past_joiners(folded, token->span.end);
    if (!token) break;
    key.assign(entry->first).append(" ").append(token->span.of(folded));
  }
  return phrase;
}

}  // namespace seamline::language
