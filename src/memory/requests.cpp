#include "memory/requests.h"

#include <algorithm>

#include "memory/request_grammar.h"

namespace seamline::memory {
namespace {

constexpr std::size_t kShortTextBytes = 2000;
constexpr std::size_t kOpeningBytes = 300;
constexpr std::size_t kMaxRequests = 20;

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

bool heads_list(std::string_view line) {
  return (line.ends_with(':') || line.ends_with("：")) && announces_facts(tokens_of(line));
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

// The whole sentences with which a long line begins.
std::string_view opening_of(std::string_view line) {
  if (line.size() <= kShortTextBytes) return line;
  std::size_t end = 0;
  for (const Token& token : tokens_of(line.substr(0, kOpeningBytes))) {
    if (token.kind == Token::Kind::stop && token.span.end < kOpeningBytes) end = token.span.end;
  }
  return line.substr(0, end);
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
  } else {
    lines = {opening_of(whole.substr(0, whole.find('\n')))};
    if (const std::size_t last = whole.rfind('\n'); last != std::string_view::npos) {
      lines.push_back(whole.substr(last + 1));
    }
  }
  std::vector<ExplicitRequest> found;
  const auto add_fact = [&](std::string_view cue, std::string_view fact) {
    if (found.size() == kMaxRequests) return;
    found.push_back({ExplicitRequest::Kind::remember, span_in(text, cue), span_in(text, fact)});
  };
  bool is_code = false;
  std::string_view heading;
  for (std::string_view line : lines) {
    line = text::trim(line);
    is_code ^= line.starts_with("```") && whole.size() <= kShortTextBytes;
    if (is_code || line.empty() || line.starts_with('>') || line.size() > kShortTextBytes) continue;
    if (const std::string_view item = item_in(line); !heading.empty() && !item.empty()) {
      add_fact(heading, item);
      continue;
    }
    // What "Remember this:" announces may be a plain line, too.
    if (!heading.empty() && (found.empty() || found.back().cue != span_in(text, heading))) {
      add_fact(heading, line);
      heading = {};
      continue;
    }
    heading = heads_list(line) && whole.size() <= kShortTextBytes ? line : std::string_view();
    if (heading.empty()) find_in_line(text, line, found);
  }
  return found;
}

bool asks_what_is_remembered(std::string_view text) {
  static const Lexicon overview({"overview"});
  return text.size() <= kShortTextBytes && overview.occurs_in(tokens_of(text));
}

}  // namespace seamline::memory
