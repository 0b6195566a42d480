#include "chat_memory/requests.h"

#include <algorithm>
#include <ranges>

#include "memory/hours.h"
#include "memory/tokens.h"

namespace seamline::chat_memory {
namespace {

using memory::Lexicon;
using memory::Token;
using memory::Tokens;

constexpr std::size_t kOpeningBytes = 2000;
constexpr std::size_t kMaxItems = 20;

struct Phrases {
  Lexicon cues{{"no request", "remember", "remember if personal", "update", "update of",
                "update to", "make it", "meant", "forget all", "forget"}};
  Lexicon lead{{"lead", "asking"}};
  Lexicon self{{"self"}};
  Lexicon copula{{"copula"}};
  Lexicon make_it{{"make it", "update to", "meant"}};
  Lexicon to{{"to"}};
  Lexicon that{{"that"}};
  Lexicon closing{{"closing"}};
  Lexicon interrogative{{"interrogative"}};
  Lexicon task{{"task"}};
};

const Phrases& phrases() {
  static const Phrases all;
  return all;
}

Tokens after_marks(Tokens tokens) {
  return {std::ranges::find_if_not(tokens, &Token::is_mark), tokens.end()};
}

// With the signs, quotes and brackets that touch its ends.
std::string_view written(std::string_view text, Tokens tokens) {
  text::Span span{tokens.front().span.begin, tokens.back().span.end};
  const auto is_part = [&](std::size_t at, bool forwards) {
    const char32_t character = forwards ? text::next_char(text, at) : text::previous_char(text, at);
    return std::u32string_view(U"+-−#%$£€¥₹°()[]\"'“”/@").find(character) !=
           std::u32string_view::npos;
  };
  while (span.begin > 0 && is_part(span.begin, false)) text::previous_char(text, span.begin);
  while (span.end < text.size() && is_part(span.end, true)) text::next_char(text, span.end);
  if (std::size_t end = span.end + 1; text.substr(span.end).starts_with(" €")) {
    text::next_char(text, end);
    span.end = end;
  }
  return span.of(text);
}

// The first sentence, up to another request and without "please".
struct Statement {
  Tokens said;
  bool is_question = false;
  bool goes_on = false;  // The turn asks for something else too.
};

Statement statement_in(std::string_view text, Tokens rest) {
  constexpr std::size_t kLongestAbbreviation = 5;
  const Phrases& words = phrases();
  // Not the stop of "Tues. and Thurs. only".
  const auto ends = [&](const Token& token) {
    const bool is_inside =
        &token != rest.data() && &token != &rest.back() && token.span.of(text) == ".";
    return token.kind == Token::Kind::stop &&
           !(is_inside && memory::is_capitalised(text, *(&token - 1)) &&
             (&token - 1)->text.size() <= kLongestAbbreviation &&
             text::is_alnum(text[(&token + 1)->span.begin]) &&
             !memory::is_capitalised(text, *(&token + 1)));
  };
  Statement statement{{rest.begin(), std::ranges::find_if(rest, ends)}};
  Tokens& said = statement.said;
  for (std::size_t at = 1; at < said.size(); ++at) {
    const bool is_link = said[at].is_mark() || said[at].text == "and";
    if (is_link && words.task.at_start(said.subspan(at + 1)).size > 0) said = said.first(at);
  }
  const Tokens after = rest.subspan(said.size());
  statement.is_question =
      (!after.empty() && after[0].text == "?") || (!said.empty() && said.back().text == "吗");
  statement.goes_on =
      after_marks(after_marks(after).subspan(words.closing.at_start(after_marks(after)).size))
          .size() > 0;
  said = said.first(said.size() - words.closing.at_end(said).size);
  while (!said.empty() && said.back().is_mark()) said = said.first(said.size() - 1);
  return statement;
}

// The items of the list that the text is, or else its first line.
std::vector<std::string_view> items_in(std::string_view text) {
  std::vector<std::string_view> items;
  for (const std::string_view raw : text::split(text, '\n')) {
    const std::string_view line = text::trim(raw);
    const std::string_view bullet = line.substr(0, line.find(' '));
    const bool is_item =
        bullet == "-" || bullet == "*" || bullet == "•" ||
        (bullet.ends_with('.') && text::parse_integer(bullet.substr(0, bullet.size() - 1)));
    if (line.empty()) continue;
    if (!is_item && items.empty()) return {line};
    if (!is_item || items.size() == kMaxItems) break;
    if (bullet.size() < line.size()) items.push_back(text::trim(line.substr(bullet.size())));
  }
  return items;
}

// "my bedtime to 3 am"
std::optional<Request> update_of_subject(std::string_view text, Tokens said, Request request) {
  for (std::size_t at = 1; at < said.size() && phrases().self.at_start(said).size > 0; ++at) {
    const std::size_t size = phrases().to.at_start(said.subspan(at)).size;
    const Tokens value = after_marks(said.subspan(at + size));
    if (size == 0 || value.empty()) continue;
    request.subject = written(text, said.first(at));
    request.values = {written(text, value)};
    request.kind = Request::Kind::update;
    return request;
  }
  return std::nullopt;
}

// It is no more than "that".
bool points_back(Tokens said) {
  return phrases().that.at_start(said).size == said.size();
}

std::optional<Request> update_in(std::string_view text, std::string_view cue, Tokens said,
                                 Request request) {
  const std::size_t make_it = phrases().make_it.at_start(said).size;
  said = after_marks(said.subspan(make_it));
  if (points_back(said)) return std::nullopt;
  const bool is_number = text::is_digit(said[0].text[0]);
  const bool is_figure =
      memory::is_only_an_hour(written(text, said)) || (said.size() == 1 && is_number);
  // "Make it rhyme" and "I meant shorter" are about the answer.
  const bool is_name =
      !text::is_letter(text[said[0].span.begin]) || memory::is_capitalised(text, said[0]);
  if (!is_figure && (cue == "make it" || (cue == "meant" && !is_name))) return std::nullopt;
  const bool is_bare = make_it > 0 || cue != "update" || is_figure || is_number;
  request.kind = is_bare ? Request::Kind::correction : Request::Kind::update;
  request.values = {written(text, said)};
  request.is_announced = cue.starts_with("update");
  return request;
}

}  // namespace

std::optional<Request> read_request(std::string_view text) {
  const Phrases& words = phrases();
  const std::string_view opening = text.substr(0, kOpeningBytes);
  const std::vector<Token> tokens = memory::tokens_of(opening);
  Tokens rest = tokens;
  if (rest.empty() || !text::trim(text.substr(0, rest[0].span.begin)).empty()) return std::nullopt;
  bool is_polite = false;
  for (auto lead = words.lead.at_start(rest); lead.size > words.cues.at_start(rest).size;
       lead = words.lead.at_start(rest)) {
    is_polite |= lead.list == "asking";
    rest = after_marks(rest.subspan(lead.size));
  }
  const auto [size, cue] = words.cues.at_start(rest);
  if (size == 0 || cue == "no request") return std::nullopt;
  Request request{.cue_end = rest[size - 1].span.end};
  rest = rest.subspan(size);

  const bool remembers = cue.starts_with("remember");
  const bool ends_here = rest.empty() || rest[0].kind == Token::Kind::stop;
  const std::string_view tail = text.substr(request.cue_end);
  const std::string_view line = text::trim(tail.substr(0, tail.find('\n')));
  if (remembers && text::contains(tail, "\n") && (line.empty() || line == ":")) {
    if (text.size() <= kOpeningBytes) request.values = items_in(tail.substr(tail.find('\n')));
    return request;
  }
  auto [said, is_question, goes_on] = statement_in(text, ends_here ? rest : after_marks(rest));
  const bool is_cut = opening.size() < text.size() && !goes_on;
  if (is_cut || (is_question && !is_polite) || words.interrogative.occurs_in(said) ||
      (goes_on && !remembers)) {
    return std::nullopt;
  }
  if (remembers) {
    // The weaker cues also open reminders about the task at hand.
    const bool is_fact = !points_back(said) && !rest[0].is_mark() &&
                         (words.self.occurs_in(said) || words.copula.occurs_in(said));
    if (cue != "remember" && !is_fact) return std::nullopt;
  } else if (cue.starts_with("forget")) {
    request.kind = cue == "forget" ? Request::Kind::forget : Request::Kind::forget_all;
    if (cue != "forget" && !said.empty()) return std::nullopt;
  } else {
    return cue == "update of" ? update_of_subject(text, said, request)
                              : update_in(text, cue, said, request);
  }
  if (!points_back(said)) request.values = {written(text, said)};
  return request;
}

bool asks_what_is_remembered(std::string_view text) {
  static const Lexicon overview({"overview"});
  return text.size() <= kOpeningBytes && overview.occurs_in(memory::tokens_of(text));
}

}  // namespace seamline::chat_memory
