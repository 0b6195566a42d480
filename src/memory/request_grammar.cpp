#include "memory/request_grammar.h"

#include <algorithm>

namespace seamline::memory {
namespace {

using RequestKind = ExplicitRequest::Kind;
using MaybeRequest = std::optional<ExplicitRequest>;

struct Vocabulary {
  Lexicon cues{{"no request", "remember", "remember if personal", "remember if lasting", "update",
                "update of", "you erred", "objection", "demur", "forget all", "forget", "delete",
                "object"}};
  Lexicon lead{{"lead", "asking"}};
  Lexicon self{{"self"}};
  Lexicon identity{{"identity"}};
  Lexicon lasting{{"lasting"}};
  Lexicon talk{{"asked", "wish"}};
  Lexicon asked{{"asked"}};
  Lexicon make_it{{"make it"}};
  Lexicon to{{"to", "changed to", "updated to"}};
  Lexicon changed_to{{"changed to"}};
  Lexicon bare_to{{"bare to"}};
  Lexicon updated_to{{"updated to"}};
  Lexicon from_memory{{"from memory"}};
  Lexicon forgotten{{"forgotten"}};
  Lexicon noted{{"noted"}};
  Lexicon that{{"that"}};
  Lexicon closing{{"closing"}};
  Lexicon question{{"question"}};
  Lexicon task{{"task"}};
  Lexicon copula{{"copula"}};
};

const Vocabulary& vocabulary() {
  static const Vocabulary words;
  return words;
}

// A cue, and the statement that follows it.
struct Cued {
  std::string_view list;
  text::Span cue;
  Tokens said;
  Tokens rest;    // All that follows the cue.
  Tokens before;  // What was said last.

  bool points_back() const { return vocabulary().that.at_start(said).size == said.size(); }
};

text::Span span_of(Tokens tokens) {
  return tokens.empty() ? text::Span() : text::Span{tokens[0].span.begin, tokens.back().span.end};
}

Tokens after_marks(Tokens tokens) {
  return {std::ranges::find_if_not(tokens, &Token::is_mark), tokens.end()};
}

Tokens after(const Lexicon& lexicon, Tokens tokens) {
  return after_marks(tokens.subspan(lexicon.at_start(tokens).size));
}

Tokens first_sentence(Tokens tokens) {
  return {tokens.begin(), std::ranges::find(tokens, Token::Kind::stop, &Token::kind)};
}

Tokens without_end(const Lexicon& lexicon, Tokens tokens) {
  tokens = tokens.first(tokens.size() - lexicon.at_end(tokens).size);
  while (!tokens.empty() && tokens.back().is_mark()) tokens = tokens.first(tokens.size() - 1);
  return tokens;
}

// Without "please" or "from now on" at its end.
Tokens without_closing(Tokens tokens) {
  return without_end(vocabulary().closing, tokens);
}

// The statement with which `rest` begins. A question states nothing, unless it is a polite request.
std::optional<Tokens> statement_in(Tokens rest, bool is_polite) {
  const Vocabulary& words = vocabulary();
  Tokens said = first_sentence(rest);
  for (std::size_t at = 1; at < said.size(); ++at) {
    if (parts_clauses(said[at]) && words.task.at_start(said.subspan(at + 1)).size > 0) {
      return without_closing(said.first(at));
    }
  }
  const bool is_question = (said.size() < rest.size() && rest[said.size()].text == "?") ||
                           words.question.at_end(said).size > 0;
  if (is_question && !is_polite) {
    while (!said.empty() && said.back().kind != Token::Kind::pause) {
      said = said.first(said.size() - 1);
    }
    if (said.empty()) return std::nullopt;
  }
  return without_closing(said);
}

bool is_personal(Tokens tokens) {
  return vocabulary().self.occurs_in(tokens);
}

bool opens_with_self(Tokens tokens) {
  return vocabulary().self.at_start(tokens).size > 0;
}

// Splits "my bedtime to 3 am" at the first of `divider`.
MaybeRequest update_across(const Lexicon& divider, Tokens tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::size_t size = divider.at_start(tokens.subspan(at)).size;
    if (size == 0) continue;
    const Tokens value = after_marks(tokens.subspan(at + size));
    if (value.empty()) break;
    return ExplicitRequest{at == 0 ? RequestKind::update : RequestKind::possible_update,
                           span_of(tokens.subspan(at, size)), span_of(value),
                           span_of(tokens.first(at))};
  }
  return std::nullopt;
}

bool is_protest(std::string_view list) {
  return list == "you erred" || list == "objection" || list == "demur";
}

// "No, you have it wrong, I am really Eve"
MaybeRequest correction_in(text::Span cue, Tokens rest) {
  const Vocabulary& words = vocabulary();
  bool is_firm = false;
  bool objects = false;
  for (auto protest = words.cues.at_start(rest);
       is_protest(protest.list) && !(objects && words.identity.at_start(rest).size > 0);
       protest = words.cues.at_start(rest)) {
    is_firm |= protest.list == "you erred";
    objects |= protest.list != "demur";
    rest = after_marks(rest.subspan(protest.size));
  }
  const Tokens said = statement_in(rest, false).value_or(Tokens());
  const bool is_identity = words.identity.at_start(said).size > 0;
  const bool is_about_user = is_identity || opens_with_self(said);
  if (!is_about_user && !words.copula.occurs_in(said)) return std::nullopt;
  // "You got it wrong, I asked for Python" corrects an answer.
  const bool is_update =
      (is_firm && is_about_user && words.talk.at_start(said).size == 0) || (objects && is_identity);
  return ExplicitRequest{.kind = is_update ? RequestKind::update : RequestKind::possible_update,
                         .cue = cue,
                         .value = span_of(said),
                         .is_identity = is_identity};
}

// 更新为三点, 我的作息改成三点
MaybeRequest update_without_cue(Tokens said) {
  if (auto update = update_across(vocabulary().updated_to, said)) return update;
  return opens_with_self(said) ? update_across(vocabulary().changed_to, said) : std::nullopt;
}

// "Change my bedtime to 3 am". Without the "my", it is a task.
MaybeRequest update_of_subject(Tokens said) {
  if (!opens_with_self(said)) return std::nullopt;
  const auto update = update_across(vocabulary().to, said);
  return update ? update : update_across(vocabulary().bare_to, said);
}

// "Update: make it 3 am", or "I have moved, update your memory".
MaybeRequest update_in(const Cued& cued) {
  const Vocabulary& words = vocabulary();
  const bool points_back = cued.said.empty() && is_personal(cued.before);
  const Tokens value = points_back ? without_closing(cued.before) : after(words.make_it, cued.said);
  if (value.empty()) return std::nullopt;
  const auto split =
      update_across(words.updated_to, value).value_or(ExplicitRequest{.value = span_of(value)});
  return ExplicitRequest{RequestKind::update, cued.cue, split.value, split.subject};
}

MaybeRequest forgetting_in(const Cued& cued) {
  if (cued.said.empty()) return std::nullopt;
  return ExplicitRequest{
      .kind = RequestKind::forget,
      .cue = cued.cue,
      .value = span_of(cued.points_back() ? Tokens() : cued.said),
      .is_personal = is_personal(cued.said) && !vocabulary().talk.occurs_in(cued.said)};
}

// "Remove … from your memory", 把…忘了吧.
MaybeRequest forgetting_before(const Lexicon& ending, Cued cued) {
  if (ending.at_end(cued.said).size == 0) return std::nullopt;
  cued.said = without_end(ending, cued.said);
  return forgetting_in(cued);
}

// Chinese puts the object first, and then says what to do with it.
MaybeRequest request_after_object(const Cued& cued) {
  const Vocabulary& words = vocabulary();
  if (auto forgetting = forgetting_before(words.forgotten, cued)) return forgetting;
  const Tokens head{cued.said.begin(), std::ranges::find_if(cued.said, &Token::is_mark)};
  if (words.noted.at_end(head).size == 0) return update_without_cue(cued.said);
  const Tokens subject = without_end(words.noted, head);
  const Tokens value = after_marks(cued.said.subspan(head.size()));
  if (value.empty() || !opens_with_self(subject)) return std::nullopt;
  return ExplicitRequest{RequestKind::remember, cued.cue, span_of(value), span_of(subject)};
}

// The weaker cues also open reminders about the task at hand.
bool is_worth_keeping(const Cued& cued) {
  const Vocabulary& words = vocabulary();
  if (cued.list == "remember") return true;
  if (words.asked.occurs_in(cued.said)) return false;
  if (cued.list == "remember if lasting") {
    return words.lasting.at_start(cued.said).size > 0 ||
           (opens_with_self(cued.said) && !words.talk.occurs_in(cued.said));
  }
  return is_personal(cued.said) || words.lasting.at_start(cued.said).size > 0 ||
         (!cued.rest[0].is_mark() && words.copula.occurs_in(cued.said));
}

MaybeRequest fact_in(const Cued& cued) {
  if (!cued.points_back()) {
    if (!is_worth_keeping(cued)) return std::nullopt;
    return ExplicitRequest{RequestKind::remember, cued.cue, span_of(cued.said)};
  }
  Tokens value = without_closing(cued.before);
  // "Remember this. I take the early train."
  if (!is_personal(value)) {
    const Tokens next = after_marks(cued.rest.subspan(first_sentence(cued.rest).size()));
    value = statement_in(next, false).value_or(Tokens());
  }
  // After a bare "yes" it means someone else's words, and the user must hear that none is stored.
  constexpr std::size_t kLongestAssent = 3;
  if (value.empty() && cued.list == "remember" && cued.before.size() <= kLongestAssent) {
    return ExplicitRequest{RequestKind::remember, cued.cue};
  }
  if (!is_personal(value) || vocabulary().talk.occurs_in(value)) return std::nullopt;
  return ExplicitRequest{RequestKind::remember, cued.cue, span_of(value)};
}

MaybeRequest request_for(const Cued& cued) {
  if (cued.list == "update") return update_in(cued);
  if (cued.list == "update of") return update_of_subject(cued.said);
  if (cued.list == "forget") return forgetting_in(cued);
  if (cued.list == "delete") return forgetting_before(vocabulary().from_memory, cued);
  if (cued.list == "object") return request_after_object(cued);
  if (cued.list != "forget all") return fact_in(cued);
  return cued.said.empty() ? MaybeRequest({RequestKind::forget_all, cued.cue}) : std::nullopt;
}

}  // namespace

bool parts_clauses(const Token& token) {
  return token.text == "," || token.text == "and";
}

MaybeRequest request_at(Tokens rest, Tokens before) {
  const Vocabulary& words = vocabulary();
  bool is_polite = false;
  for (auto lead = words.lead.at_start(rest); lead.size > words.cues.at_start(rest).size;
       lead = words.lead.at_start(rest)) {
    is_polite |= lead.list == "asking";
    rest = rest.subspan(lead.size);
  }
  const auto [size, list] = words.cues.at_start(rest);
  if (size == 0 || size < words.updated_to.at_start(rest).size) {
    return update_without_cue(statement_in(rest, is_polite).value_or(Tokens()));
  }
  if (list == "no request") return std::nullopt;
  const text::Span cue = span_of(rest.first(size));
  if (is_protest(list)) return correction_in(cue, rest);
  rest = rest.subspan(size);

  const bool ends_here = rest.empty() || rest[0].kind == Token::Kind::stop;
  const bool is_question = !rest.empty() && rest[0].text == "?";
  const auto said =
      ends_here ? std::optional(Tokens()) : statement_in(after_marks(rest), is_polite);
  if (!said || (is_question && !is_polite)) return std::nullopt;
  return request_for({list, cue, *said, rest, before});
}

bool announces_facts(Tokens line) {
  const Tokens rest = after(vocabulary().lead, line);
  const auto cue = vocabulary().cues.at_start(rest);
  return cue.list == "remember" && after(vocabulary().that, rest.subspan(cue.size)).empty();
}

}  // namespace seamline::memory
