#include "memory/named_keys.h"

#include <algorithm>

namespace seamline::memory {
namespace {

std::vector<Token> tokens_of_names(std::string text) {
  std::ranges::replace(text, '_', ' ');
  return tokens_of(text);
}

// Nothing, or "my" or "my current", but not "the dinner".
bool leads_to_own_key(Tokens before) {
  static const Lexicon self({"self"});
  static const Lexicon filler({"filler"});
  if (before.empty() || before.back().is_mark() || self.at_end(before).size > 0) return true;
  return self.at_end(before.first(before.size() - filler.at_end(before).size)).size > 0;
}

// "My plan is to travel" speaks of another kind of plan.
bool leads_to_value(Tokens after) {
  static const Lexicon copula({"copula"});
  if (after.size() < 2 || after[1].text == "to") return false;
  return after[0].text == ":" || copula.at_start(after).size > 0;
}

}  // namespace

NamedKeys::NamedKeys(std::span<const std::string> keys) {
  for (const std::string& key : keys) {
    if (auto tokens = tokens_of_names(key); !tokens.empty()) keys_.push_back(std::move(tokens));
  }
}

bool NamedKeys::has_value_in(std::string_view text) const {
  if (keys_.empty()) return false;
  const std::vector<Token> all = tokens_of_names(std::string(text));
  const Tokens tokens = all;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    for (const std::vector<Token>& key : keys_) {
      const Tokens here = tokens.subspan(at, std::min(key.size(), tokens.size() - at));
      if (std::ranges::equal(here, key, {}, &Token::text, &Token::text) &&
          leads_to_own_key(tokens.first(at)) && leads_to_value(tokens.subspan(at + key.size()))) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace seamline::memory
