#include "memory/requests.h"

#include <algorithm>
#include <optional>

#include "memory/tokens.h"

namespace seamline::memory {
namespace {

using RequestKind = ExplicitRequest::Kind;

constexpr std::size_t kShortTextBytes = 2000;
constexpr std::size_t kMaxRequests = 20;

struct Vocabulary {
  Lexicon cues{{"no request", "remember", "remember if personal", "update", "update of",
                "you erred", "objection", "demur", "forget"}};
  Lexicon lead{{"lead", "asking"}};
  Lexicon self{{"self"}};
  Lexicon identity{{"identity"}};
  Lexicon make_it{{"make it"}};
  Lexicon to{{"to"}};
  Lexicon updated_to{{"updated to"}};
  Lexicon that{{"that"}};
  Lexicon closing{{"closing"}};
  Lexicon task{{"task"}};
  Lexicon copula{{"copula"}};
  Lexicon overview{{"overview"}};
};

const Vocabulary& vocabulary() {
  static const Vocabulary words;
  return words;
}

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

// Without "please" or "from now on" at its end.
Tokens without_closing(Tokens tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (at + vocabulary().closing.at_start(tokens.subspan(at)).size == tokens.size()) {
      tokens = tokens.first(at);
    }
  }
  while (!tokens.empty() && tokens.back().is_mark()) tokens = tokens.first(tokens.size() - 1);
  return tokens;
}

bool parts_clauses(const Token& token) {
  return token.text == "," || token.text == "and";
}

// The statement with which `rest` begins. A question states nothing, unless it is a polite request.
std::optional<Tokens> statement_in(Tokens rest, bool is_polite) {
  Tokens said = first_sentence(rest);
  for (std::size_t at = 1; at < said.size(); ++at) {
    if (parts_clauses(said[at]) && vocabulary().task.at_start(said.subspan(at + 1)).size > 0) {
      return without_closing(said.first(at));
    }
  }
  if (!is_polite && said.size() < rest.size() && rest[said.size()].text == "?") {
    while (!said.empty() && said.back().kind != Token::Kind::pause)
      said = said.first(said.size() - 1);
    if (said.empty()) return std::nullopt;
  }
  return without_closing(said);
}

bool is_personal(Tokens tokens) {
  return vocabulary().self.occurs_in(tokens);
}

// Splits "my bedtime to 3 am" at the first of `divider`.
std::optional<ExplicitRequest> update_across(const Lexicon& divider, Tokens tokens) {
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
std::optional<ExplicitRequest> correction_in(text::Span cue, Tokens rest) {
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
  if (!is_identity && words.self.at_start(said).size == 0) return std::nullopt;
  const bool is_update = is_firm || (objects && is_identity);
  return ExplicitRequest{is_update ? RequestKind::update : RequestKind::possible_update, cue,
                         span_of(said)};
}

// `before` is what was said last, to which "remember that" alone refers.
std::optional<ExplicitRequest> request_at(Tokens rest, Tokens before) {
  const Vocabulary& words = vocabulary();
  bool is_polite = false;
  for (auto lead = words.lead.at_start(rest); lead.size > words.cues.at_start(rest).size;
       lead = words.lead.at_start(rest)) {
    is_polite |= lead.list == "asking";
    rest = rest.subspan(lead.size);
  }
  const auto [size, list] = words.cues.at_start(rest);
  if (size == 0) {
    const Tokens said = statement_in(rest, is_polite).value_or(Tokens());
    auto update = update_across(words.updated_to, said);
    // "把依赖更新为 2.0" is a task.
    return update && (update->subject == text::Span() || is_personal(said)) ? update : std::nullopt;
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
  if (list == "update of") return update_across(words.to, *said);
  if (list == "update") {
    const Tokens value = after(words.make_it, *said);
    if (value.empty()) return std::nullopt;
    const auto split =
        update_across(words.updated_to, value).value_or(ExplicitRequest{.value = span_of(value)});
    return ExplicitRequest{RequestKind::update, cue, split.value, split.subject};
  }
  const bool points_back = words.that.at_start(*said).size == said->size();
  if (list == "forget") {
    if (said->empty()) return std::nullopt;
    return ExplicitRequest{
        RequestKind::forget, cue, span_of(points_back ? Tokens() : *said), {}, is_personal(*said)};
  }
  Tokens value = points_back ? without_closing(before) : *said;
  // "Remember this. I take the early train."
  if (points_back && !is_personal(value)) {
    value = statement_in(after_marks(rest.subspan(first_sentence(rest).size())), false)
                .value_or(Tokens());
  }
  const bool is_plain_fact =
      !points_back && (list == "remember" || (!rest[0].is_mark() && words.copula.occurs_in(value)));
  if (value.empty() || (!is_plain_fact && !is_personal(value))) return std::nullopt;
  return ExplicitRequest{RequestKind::remember, cue, span_of(value)};
}

// Tokens leave out brackets and signs: those that touch a value's ends belong to it.
text::Span with_signs(std::string_view line, text::Span span) {
  const auto is_sign = [](char c) { return text::contains("+#%$()[]\"'/@", {&c, 1}); };
  if (span == text::Span()) return span;
  while (span.end < line.size() && is_sign(line[span.end])) ++span.end;
  while (span.begin > 0 && is_sign(line[span.begin - 1])) --span.begin;
  return span;
}

bool ends_in_quotation(std::string_view text) {
  const std::size_t opening = text.rfind("“");
  return std::ranges::count(text, '"') % 2 == 1 ||
         (opening != std::string_view::npos && !text::contains(text.substr(opening), "”"));
}

// "Remember these:", with nothing after it.
bool heads_list(std::string_view line) {
  if (!line.ends_with(':') && !line.ends_with("：")) return false;
  const std::vector<Token> tokens = tokens_of(line);
  const Tokens rest = after(vocabulary().lead, tokens);
  const auto cue = vocabulary().cues.at_start(rest);
  return cue.list == "remember" && after(vocabulary().that, rest.subspan(cue.size)).empty();
}

// The text of a list's item; empty if the line is none.
std::string_view item_in(std::string_view line) {
  const std::size_t space = std::min(line.find(' '), line.size());
  const std::string_view bullet = line.substr(0, space);
  const bool is_numbered =
      bullet.ends_with('.') && text::parse_integer(bullet.substr(0, space - 1));
  const bool is_item = bullet == "-" || bullet == "*" || bullet == "•" || is_numbered;
  return is_item ? text::trim(line.substr(space)) : std::string_view();
}

text::Span span_in(std::string_view text, std::string_view part) {
  const auto begin = static_cast<std::size_t>(part.data() - text.data());
  return {begin, begin + part.size()};
}

void find_in_line(std::string_view text, std::string_view line,
                  std::vector<ExplicitRequest>& found) {
  const auto offset = span_in(text, line).begin;
  const std::vector<Token> all = tokens_of(line);
  const Tokens tokens = all;
  Tokens last_sentence;
  std::size_t sentence = 0;
  std::size_t done = 0;
  for (std::size_t at = 0; at < tokens.size() && found.size() < kMaxRequests; ++at) {
    if (tokens[at].kind == Token::Kind::stop) {
      if (at > sentence) last_sentence = tokens.first(at).subspan(sentence);
      sentence = at + 1;
    }
    const bool opens_clause = at == sentence || (at > 0 && parts_clauses(tokens[at - 1]));
    const std::size_t begin = tokens[at].span.begin;
    if (!opens_clause || tokens[at].is_mark() || begin < done ||
        ends_in_quotation(line.substr(0, begin)))
      continue;
    auto request = request_at(tokens.subspan(at),
                              at > sentence ? tokens.first(at).subspan(sentence) : last_sentence);
    if (!request) continue;
    done = std::max(request->cue.end, request->value.end);
    request->value = with_signs(line, request->value);
    for (text::Span* span : {&request->cue, &request->value, &request->subject}) {
      *span = {span->begin + offset, span->end + offset};
    }
    found.push_back(*request);
  }
}

}  // namespace

std::vector<ExplicitRequest> find_requests(std::string_view text) {
  const std::string_view whole = text::trim(text);
  std::vector<std::string_view> lines;
  if (whole.size() <= kShortTextBytes) {
    lines = text::split(whole, '\n');
  } else if (const std::size_t end = whole.find('\n'); end != std::string_view::npos) {
    lines = {whole.substr(0, end), whole.substr(whole.rfind('\n') + 1)};
  }
  std::vector<ExplicitRequest> found;
  bool is_code = false;
  std::string_view heading;
  for (std::string_view line : lines) {
    line = text::trim(line);
    is_code ^= line.starts_with("```") && whole.size() <= kShortTextBytes;
    if (is_code || line.empty() || line.starts_with('>') || line.size() > kShortTextBytes) continue;
    if (const std::string_view item = item_in(line); !heading.empty() && !item.empty()) {
      if (found.size() < kMaxRequests) {
        found.push_back({RequestKind::remember, span_in(text, heading), span_in(text, item)});
      }
      continue;
    }
    heading = heads_list(line) && whole.size() <= kShortTextBytes ? line : std::string_view();
    find_in_line(text, line, found);
  }
  return found;
}

bool asks_what_is_remembered(std::string_view text) {
  return text.size() <= kShortTextBytes && vocabulary().overview.occurs_in(tokens_of(text));
}

}  // namespace seamline::memory
