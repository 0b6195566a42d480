#include "memory/claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "memory/hours.h"
#include "memory/tokens.h"

namespace seamline::memory {
namespace {

constexpr std::size_t kMaxBytes = 1000;

// A word of a clause. A listed phrase is spelled as its list's name, in whichever language it came.
struct Word {
  std::string text;
  text::Span span;
  bool is_listed = false;

  bool is(std::string_view list) const { return is_listed && text == list; }
  bool is_slot() const { return is_listed && text.starts_with("slot "); }
  bool is_link() const { return is("copula") || is("inside"); }
};
using Words = std::span<const Word>;

struct Clause {
  std::vector<Word> words;
  std::vector<Hour> hours;
  bool is_negated = false;
  bool is_passing = false;
  bool names_user = false;
};

const Lexicon& lexicon() {
  static const Lexicon all([] {
    std::vector<std::string> lists{"plain",   "passing",   "self",   "negation", "like",
                                   "dislike", "favourite", "copula", "inside",   "works",
                                   "years",   "single",    "joins",  "filler"};
    for (const std::string_view kind : {"slot", "habit"}) {
      std::ranges::move(lists_of_kind(kind), std::back_inserter(lists));
    }
    return lists;
  }());
  return all;
}

// The past tense is kept, since "worked at" doesn't say what "works at" does.
std::string spelling_of(const Token& token) {
  if (token.kind != Token::Kind::word || token.text.ends_with("ed")) return token.text;
  return stem(token.text.ends_with('s') ? base_form(token.text) : token.text);
}

// "…, and I work at" starts a clause; "On weekends, I sleep" and "tea and coffee" don't.
bool starts_clause(const Clause& so_far, Tokens rest) {
  const std::string_view next = lexicon().at_start(rest).list;
  const bool has_verb = so_far.names_user || std::ranges::any_of(so_far.words, &Word::is_listed);
  return has_verb && !so_far.words.empty() &&
         (next == "self" || next == "like" || next == "dislike" || next == "negation" ||
          next.starts_with("slot ") || next.starts_with("habit "));
}

void add_phrase(Clause& clause, std::string_view list, Tokens phrase) {
  const text::Span span{phrase.front().span.begin, phrase.back().span.end};
  clause.is_passing |= list == "passing";
  clause.names_user |= list == "self";
  clause.is_negated ^= list == "negation" || list == "dislike";
  if (list == "self" || list == "negation" || list == "filler" || list == "joins") return;
  if (list.empty() || list == "plain" || list == "single") {
    for (const Token& token : phrase) clause.words.push_back({spelling_of(token), token.span});
  }
  if (!list.empty() && list != "plain") {
    clause.words.push_back({std::string(list == "dislike" ? "like" : list), span, true});
  }
}

std::vector<Clause> clauses_of(std::string_view text) {
  const std::vector<Token> tokens = tokens_of(text);
  std::vector<Clause> clauses(1);
  for (Tokens rest = tokens; !rest.empty();) {
    Clause& clause = clauses.back();
    if (auto hour = hour_at_start(rest)) {
      rest = rest.subspan(hour->size);
      clause.hours.push_back(std::move(*hour));
      continue;
    }
    const auto found = lexicon().at_start(rest);
    const Tokens phrase = rest.first(std::max<std::size_t>(found.size, 1));
    rest = rest.subspan(phrase.size());
    const bool may_part = phrase[0].is_mark() || found.list == "joins";
    if (phrase[0].kind == Token::Kind::stop || (may_part && starts_clause(clause, rest))) {
      clauses.emplace_back();
    } else if (!phrase[0].is_mark() && !phrase[0].is_clitic()) {
      add_phrase(clause, found.list, phrase);
    }
  }
  std::erase_if(clauses,
                [](const Clause& clause) { return clause.words.empty() && clause.hours.empty(); });
  return clauses;
}

std::vector<std::string> texts_of(Words words) {
  std::vector<std::string> texts;
  for (const Word& word : words) {
    if (!word.is_link()) texts.push_back(word.text);
  }
  return texts;
}

std::vector<std::string> as_set(std::vector<std::string> texts) {
  std::ranges::sort(texts);
  texts.erase(std::unique(texts.begin(), texts.end()), texts.end());
  return texts;
}

// What has one value at a time, and that value.
struct Assignment {
  std::vector<std::string> slot;
  Words value;
};

std::optional<Assignment> assignment_in(Words words) {
  const auto slot_of = [&](std::size_t end, std::string_view name) {
    std::vector<std::string> slot = texts_of(words.first(end));
    if (!name.empty()) slot.emplace_back(name);
    return slot;
  };
  std::optional<std::size_t> inside;
  bool is_favourite = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const Word& word = words[at];
    const Words after = words.subspan(at + 1);
    if (word.is_slot()) return Assignment{slot_of(at, word.text), after};
    if (word.is("copula") && at > 0 && (is_favourite || words[at - 1].is("single"))) {
      return Assignment{slot_of(at, ""), after};
    }
    if (word.is("works") && inside && after.empty()) {
      return Assignment{slot_of(*inside, "slot employer"), words.first(at).subspan(*inside + 1)};
    }
    if (word.is("years") && at > 0 && text::is_digit(words[at - 1].text[0])) {
      return Assignment{slot_of(at - 1, "slot age"), words.subspan(at - 1, 1)};
    }
    if (word.is("inside") && !inside) inside = at;
    is_favourite |= word.is("favourite");
  }
  return std::nullopt;
}

std::vector<std::string> value_of(const Hour& hour) {
  if (hour.half.empty()) return {hour.clock};
  return {hour.clock, std::string(hour.half)};
}

std::string join(const std::vector<std::string>& texts) {
  return fmt::to_string(fmt::join(texts, "|"));
}

void add_claims(const Clause& clause, Statement& statement) {
  std::vector<std::string> gist = texts_of(clause.words);
  if (clause.is_passing || gist.empty()) return;
  if (!clause.is_negated && clause.hours.size() == 1) {
    statement.claims.push_back({"hour|" + join(as_set(gist)), value_of(clause.hours[0])});
  } else if (const auto assignment = assignment_in(clause.words);
             assignment && !clause.is_negated) {
    std::vector<std::string> value;
    for (const Word& word : assignment->value) {
      if (!word.is_listed) value.push_back(word.text);
    }
    if (!value.empty()) statement.claims.push_back({join(assignment->slot), as_set(value)});
  }
  for (const Hour& hour : clause.hours) gist.push_back(join(value_of(hour)));
  statement.claims.push_back({"gist|" + join(gist), {clause.is_negated ? "no" : "yes"}, true});
  ++statement.gists;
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

// "Oslo" and "Oslo, Norway" agree.
bool disagree(const Claim& left, const Claim& right) {
  return left.slot == right.slot && !std::ranges::includes(left.value, right.value) &&
         !std::ranges::includes(right.value, left.value);
}

}  // namespace

Statement statement_of(std::string_view key, const Value& value) {
  Statement statement;
  if (value.is_json || value.bytes.size() > kMaxBytes) return statement;
  std::vector<Clause> clauses = clauses_of(value.bytes);
  carry_subjects(clauses);
  statement.clauses = clauses.size();
  for (const Clause& clause : clauses) add_claims(clause, statement);
  if (key.empty() || clauses.size() != 1 || clauses[0].names_user) return statement;

  // The key is the subject: "city" is "Oslo".
  Statement keyed;
  for (const Clause& clause : clauses_of(fmt::format("{} is {}", key, value.bytes))) {
    add_claims(clause, keyed);
  }
  std::erase_if(keyed.claims, [](const Claim& claim) { return claim.is_gist; });
  if (keyed.claims.empty()) return statement;
  std::erase_if(statement.claims, [](const Claim& claim) { return !claim.is_gist; });
  std::ranges::move(keyed.claims, std::back_inserter(statement.claims));
  return statement;
}

bool contradicts(const Statement& left, const Statement& right) {
  return std::ranges::any_of(left.claims, [&](const Claim& one) {
    return std::ranges::any_of(right.claims,
                               [&](const Claim& other) { return disagree(one, other); });
  });
}

bool restates(const Statement& said, const Statement& stored) {
  return said.gists > 0 && said.gists == said.clauses &&
         std::ranges::all_of(said.claims, [&](const Claim& claim) {
           return !claim.is_gist || std::ranges::count(stored.claims, claim) > 0;
         });
}

bool is_passing(std::string_view text) {
  return std::ranges::any_of(clauses_of(text), &Clause::is_passing);
}

std::string with_new_value(std::string_view stored, std::string_view change) {
  std::string whole(change);
  if (stored.size() > kMaxBytes || change.size() > kMaxBytes) return whole;
  const std::vector<Clause> said = clauses_of(change);
  const std::vector<Clause> old = clauses_of(stored);
  if (said.size() != 1 || old.size() != 1 || said[0].names_user || said[0].is_negated) return whole;
  const auto replace = [&](text::Span span, std::string_view with) {
    return std::string(stored).replace(span.begin, span.end - span.begin, with);
  };
  if (old[0].hours.size() == 1) {
    const bool is_hour = said[0].words.empty() && said[0].hours.size() == 1;
    if (is_hour) return replace(old[0].hours[0].span, said[0].hours[0].span.of(change));
    return text::parse_integer(change) ? replace(old[0].hours[0].span, change) : whole;
  }
  const auto assignment = assignment_in(old[0].words);
  if (!assignment || assignment->value.empty() || !said[0].hours.empty() ||
      std::ranges::any_of(said[0].words, &Word::is_listed)) {
    return whole;
  }
  return replace({assignment->value.front().span.begin, assignment->value.back().span.end}, change);
}

}  // namespace seamline::memory
