#include "memory/claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "memory/assignments.h"
#include "memory/revision.h"
#include "memory/tokens.h"

namespace seamline::memory {
namespace {

constexpr std::size_t kMaxBytes = 1000;

std::vector<std::string> as_set(std::vector<std::string> texts) {
  std::ranges::sort(texts);
  texts.erase(std::unique(texts.begin(), texts.end()), texts.end());
  return texts;
}

std::vector<std::string> value_of(const Hour& hour) {
  if (hour.half.empty()) return {hour.clock};
  return {hour.clock, std::string(hour.half)};
}

std::string join(const std::vector<std::string>& texts) {
  return fmt::to_string(fmt::join(texts, "|"));
}

// "I am allergic to nuts" and "I have a nut allergy" have the same.
std::vector<std::string> gist_of(const Clause& clause) {
  std::vector<std::string> gist = texts_of(clause.words);
  if (std::ranges::none_of(clause.words, [](const Word& word) { return word.is("allergy"); })) {
    return gist;
  }
  std::erase_if(gist, [](const std::string& word) { return word_lists().has("have", word); });
  return as_set(std::move(gist));
}

void add_claims(const Clause& clause, std::string_view text, Statement& statement) {
  std::vector<std::string> gist = gist_of(clause);
  if (clause.is_passing || gist.empty()) return;
  const bool may_assign = !clause.is_negated && !clause.is_one_of_many;
  if (may_assign && clause.hours.size() == 1) {
    statement.claims.push_back({"hour|" + join(as_set(gist)), value_of(clause.hours[0])});
  } else if (const auto assignment = assignment_in(clause, text); assignment && may_assign) {
    std::vector<std::string> value;
    for (const Word& word : assignment->value) {
      if (!word.is_listed) value.push_back(word.text);
    }
    if (!value.empty())
      statement.claims.push_back(
          {join(assignment->slot), as_set(value), false, assignment->is_sure});
  }
  for (const Hour& hour : clause.hours) gist.push_back(join(value_of(hour)));
  statement.claims.push_back({"gist|" + join(gist), {clause.is_negated ? "no" : "yes"}, true});
  ++statement.gists;
}

// "Oslo" and "Oslo, Norway" agree.
bool disagree(const Claim& left, const Claim& right) {
  return left.slot == right.slot && !std::ranges::includes(left.value, right.value) &&
         !std::ranges::includes(right.value, left.value);
}

std::vector<Claim> values_in(const Statement& statement) {
  std::vector<Claim> claims = statement.claims;
  std::erase_if(claims, [](const Claim& claim) { return claim.is_gist; });
  return claims;
}

std::optional<text::Span> only_hour(std::span<const Clause> clauses) {
  std::vector<text::Span> spans;
  for (const Clause& clause : clauses) {
    for (const Hour& hour : clause.hours) spans.push_back(hour.span);
  }
  return spans.size() == 1 ? std::optional(spans[0]) : std::nullopt;
}

// The "Oslo" of "I live in Oslo", or the "a Civic" of "my car is a Civic".
std::optional<text::Span> value_span(const Clause& clause, std::string_view text) {
  if (const auto assignment = assignment_in(clause, text);
      assignment && !assignment->value.empty()) {
    const Word& first = assignment->value.front();
    const text::Span span{first.is("inside") ? first.span.end : first.span.begin,
                          assignment->value.back().span.end};
    if (assignment->is_sure && signs_of(text, assignment->value.front().span).empty()) return span;
  }
  const auto copula =
      std::ranges::find_if(clause.words, [](const Word& word) { return word.is("copula"); });
  if (copula == clause.words.begin() || clause.words.end() - copula < 2) return std::nullopt;
  return text::Span{text.find_first_not_of(' ', copula->span.end), clause.span.end};
}

// The one number in a text that `unit` follows.
std::optional<text::Span> only_amount(std::string_view text, Tokens unit) {
  const std::vector<Token> tokens = tokens_of(text);
  std::vector<text::Span> spans;
  for (Tokens rest = tokens; rest.size() > unit.size(); rest = rest.subspan(1)) {
    if (text::is_digit(rest[0].text[0]) &&
        std::ranges::equal(rest.subspan(1, unit.size()), unit, {}, &Token::text, &Token::text)) {
      spans.push_back(rest[0].span);
    }
  }
  return spans.size() == 1 ? std::optional(spans[0]) : std::nullopt;
}

}  // namespace

Statement statement_of(std::string_view key, const Value& value) {
  Statement statement;
  if (value.is_json || value.bytes.size() > kMaxBytes) return statement;
  const std::vector<Clause> clauses = clauses_of(value.bytes);
  statement.clauses = clauses.size();
  for (const Clause& clause : clauses) add_claims(clause, value.bytes, statement);
  if (key.empty() || clauses.size() != 1 || clauses[0].names_user) return statement;

  // The key is the subject: "city" is "Oslo".
  const std::string_view copula = text::is_ascii(key.back()) ? " is " : "是";
  const std::string sentence = fmt::format("{}{}{}", key, copula, value.bytes);
  Statement keyed;
  for (const Clause& clause : clauses_of(sentence)) add_claims(clause, sentence, keyed);
  std::vector<Claim> values = values_in(keyed);
  if (values.empty()) return statement;
  std::erase_if(statement.claims, [](const Claim& claim) { return !claim.is_gist; });
  std::ranges::move(values, std::back_inserter(statement.claims));
  return statement;
}

bool contradicts(const Statement& left, const Statement& right) {
  return std::ranges::any_of(left.claims, [&](const Claim& one) {
    return std::ranges::any_of(right.claims,
                               [&](const Claim& other) { return disagree(one, other); });
  });
}

bool surely_contradicts(const Statement& left, const Statement& right) {
  Statement sure = left;
  std::erase_if(sure.claims, [](const Claim& claim) { return !claim.is_sure; });
  return contradicts(sure, right);
}

bool restates(const Statement& said, const Statement& stored) {
  return said.gists > 0 && said.gists == said.clauses &&
         std::ranges::all_of(said.claims, [&](const Claim& claim) {
           return !claim.is_gist || std::ranges::count(stored.claims, claim) > 0;
         });
}

bool say_the_same(const Statement& left, const Statement& right) {
  if (restates(left, right) && restates(right, left)) return true;
  const std::vector<Claim> values = values_in(left);
  return left.clauses == 1 && right.clauses == 1 && !values.empty() && values == values_in(right);
}

bool is_passing(std::string_view text) {
  return std::ranges::any_of(clauses_of(text), &Clause::is_passing);
}

bool is_one_of_many(std::string_view text) {
  return std::ranges::any_of(clauses_of(text), &Clause::is_one_of_many);
}

bool is_about_user(std::string_view text) {
  return std::ranges::any_of(clauses_of(text), &Clause::names_user);
}

std::optional<std::string> with_new_value(std::string_view stored, std::string_view change) {
  if (stored.size() > kMaxBytes || change.size() > kMaxBytes) return std::nullopt;
  const std::vector<Clause> said = clauses_of(change);
  const std::vector<Clause> old = clauses_of(stored);
  const auto replace = [&](std::optional<text::Span> span, std::string_view with) {
    if (!span) return std::optional<std::string>();
    return std::optional(std::string(stored).replace(span->begin, span->end - span->begin, with));
  };
  if (said.size() != 1 || old.empty()) return std::nullopt;
  const Clause& part = said[0];
  const bool has_verb = std::ranges::any_of(
      part.words, [](const Word& word) { return word.is_listed && !word.is_of("state "); });
  if (part.names_user || part.is_negated || has_verb) return std::nullopt;
  if (!part.hours.empty()) {
    if (!part.words.empty() || part.hours.size() > 1) return std::nullopt;
    return replace(only_hour(old), part.hours[0].span.of(change));
  }
  // "5 mg" or "800". A bare number beside an hour is an hour.
  if (const std::vector<Token> amount = tokens_of(change);
      text::is_digit(change[0]) &&
      (amount.size() > 1 || (old.size() == 1 && old[0].hours.empty()))) {
    if (const auto span = only_amount(stored, Tokens(amount).subspan(1))) {
      // "20" after "-18" may mean either.
      return signs_of(stored, *span).find('-') == std::string::npos
                 ? replace(span, amount[0].span.of(change))
                 : std::nullopt;
    }
  }
  if (old.size() > 1) return std::nullopt;
  if (old[0].hours.empty()) {
    auto changed = replace(value_span(old[0], stored), change);
    return changed && is_single_fact(stored) ? changed : std::nullopt;
  }
  return text::parse_integer(change) ? replace(only_hour(old), change) : std::nullopt;
}

}  // namespace seamline::memory
