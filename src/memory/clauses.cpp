#include "memory/clauses.h"

#include <algorithm>

#include "language/tokens.h"
#include "memory/tokens.h"

namespace seamline::memory {
namespace {

const Lexicon& lexicon() {
  static const Lexicon all([] {
    std::vector<std::string> lists{
        "plain",   "passing",   "one of many", "besides",  "self",          "negation",
        "like",    "not like",  "able",        "not able", "prefer",        "over",
        "allergy", "favourite", "copula",      "inside",   "works",         "years",
        "single",  "counted",   "joins",       "filler",   "not slot home", "not slot employer"};
    for (const std::string_view kind : {"slot", "measure", "detail", "state", "habit"}) {
      std::ranges::move(lists_of_kind(kind), std::back_inserter(lists));
    }
    return lists;
  }());
  return all;
}

// The past tense is kept, since "worked at" doesn't say what "works at" does.
std::string spelling_of(const Token& token) {
  if (token.kind != Token::Kind::word || token.text.ends_with("ed")) return token.text;
  return language::stem(token.text.ends_with('s') ? base_form(token.text) : token.text);
}

// Chinese puts these verbs last: 对花生过敏, 在邮局工作.
bool leads_to_final_verb(Tokens rest) {
  if (rest.empty() || rest[0].kind != Token::Kind::han) return false;
  const Tokens stretch{rest.begin(), std::ranges::find_if(rest, &Token::is_mark)};
  const std::string_view last = lexicon().at_end(stretch).list;
  return last == "allergy" || last == "works";
}

// "…, and I work at" starts a clause; "On weekends, I sleep" and "tea and coffee" don't.
bool starts_clause(const Clause& so_far, Tokens rest) {
  const std::string_view next = lexicon().at_start(rest).list;
  const bool has_verb = so_far.names_user || std::ranges::any_of(so_far.words, &Word::is_listed);
  return has_verb && !so_far.words.empty() &&
         (next == "self" || next == "like" || next == "not like" || next == "negation" ||
          next.starts_with("slot ") || next.starts_with("habit ") || leads_to_final_verb(rest));
}

void add_phrase(Clause& clause, std::string_view list, Tokens phrase) {
  const text::Span span{phrase.front().span.begin, phrase.back().span.end};
  clause.is_passing |= list == "passing";
  clause.is_one_of_many |= list == "one of many" || list == "besides";
  clause.names_user |= list == "self" || lexicon().at_start(phrase.first(1)).list == "self";
  constexpr std::string_view kOpposite = "not ";
  const bool is_opposite = list.starts_with(kOpposite);
  if (is_opposite) list.remove_prefix(kOpposite.size());
  clause.is_negated ^= list == "negation" || is_opposite;
  if (list == "self" || list == "negation" || list == "filler" || list == "joins" ||
      list == "besides")
    return;
  const bool is_plain = list.empty() || list == "plain" || list == "one of many";
  // The phrases of these lists don't mean the same as each other.
  if (is_plain || list == "single" || list == "counted" || list.starts_with("state ")) {
    for (const Token& token : phrase) clause.words.push_back({spelling_of(token), token.span});
  }
  if (!is_plain) clause.words.push_back({std::string(list), span, true});
}

// "Ann lives in Oslo and works at Acme" says where Ann works.
void carry_subjects(std::vector<Clause>& clauses) {
  for (std::size_t at = 1; at < clauses.size(); ++at) {
    std::vector<Word>& words = clauses[at].words;
    if (clauses[at].names_user || words.empty() || !words[0].is_listed) continue;
    const std::vector<Word>& before = clauses[at - 1].words;
    const auto verb = std::ranges::find_if(before, &Word::is_listed);
    if (verb != before.end()) words.insert(words.begin(), before.begin(), verb);
  }
}

// How many tokens "moved from Leeds to" takes; 0 if they don't begin so.
std::size_t size_of_move(Tokens rest) {
  constexpr std::size_t kLongestPlace = 6;
  static const Lexicon leaving({"leaving"});
  static const Lexicon arriving({"arriving"});
  const std::size_t from = leaving.at_start(rest).size;
  for (std::size_t at = from + 1; from > 0 && at < rest.size() && at <= from + kLongestPlace;
       ++at) {
    if (const std::size_t size = arriving.at_start(rest.subspan(at)).size) return at + size;
  }
  return 0;
}

// Reads an hour, a listed phrase or one token, and returns how many tokens that took.
std::size_t add_next(Clause& clause, Tokens rest, std::string_view text) {
  if (auto hour = hour_at_start(rest)) return clause.hours.emplace_back(std::move(*hour)).size;
  if (rest[0].is_clitic()) return 1;
  if (const std::size_t size = size_of_move(rest)) {
    add_phrase(clause, "slot home", rest.first(size));
    return size;
  }
  // The "A" of "my blood type is A" or of "a@shop.example" is no article.
  const bool is_letter = rest[0].text == "a" && !text.substr(rest[0].span.end).starts_with(' ');
  const auto found = is_letter ? Lexicon::Found() : lexicon().at_start(rest);
  const Tokens phrase = rest.first(std::max<std::size_t>(found.size, 1));
  add_phrase(clause, found.list, phrase);
  if (found.size == 0) clause.words.back().text += signs_of(text, rest[0].span);
  return phrase.size();
}

}  // namespace

std::vector<Clause> clauses_of(std::string_view text) {
  const std::vector<Token> tokens = tokens_of(text);
  std::vector<Clause> clauses(1);
  for (Tokens rest = tokens; !rest.empty();) {
    Clause& clause = clauses.back();
    const auto found = lexicon().at_start(rest);
    if (rest[0].is_mark() || found.list == "joins") {
      const bool is_stop = rest[0].kind == Token::Kind::stop;
      rest = rest.subspan(std::max<std::size_t>(found.size, 1));
      if (is_stop || starts_clause(clause, rest)) clauses.emplace_back();
      continue;
    }
    if (clause.span == text::Span()) clause.span = rest[0].span;
    const std::size_t size = add_next(clause, rest, text);
    clause.span.end = rest[size - 1].span.end;
    rest = rest.subspan(size);
  }
  std::erase_if(clauses,
                [](const Clause& clause) { return clause.words.empty() && clause.hours.empty(); });
  carry_subjects(clauses);
  return clauses;
}

}  // namespace seamline::memory
