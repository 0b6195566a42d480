#include "memory/revision.h"

#include <algorithm>

#include "memory/claims.h"
#include "memory/terms.h"
#include "memory/tokens.h"

namespace seamline::memory {
namespace {

constexpr std::size_t kMaxPieces = 200;

// What stands between two commas, conjunctions or stops.
struct Piece {
  enum class Link : std::uint8_t { stop, conjunction, comma, contrast, company };

  Tokens tokens;
  Link link = Link::stop;  // To the one before.
  bool has_verb = false;
};
using Pieces = std::span<const Piece>;

text::Span span_of(Pieces pieces) {
  return {pieces.front().tokens.front().span.begin, pieces.back().tokens.back().span.end};
}

const Lexicon& verbs() {
  static const Lexicon all([] {
    std::vector<std::string> lists{"copula", "like",  "not like", "able",      "not able",
                                   "prefer", "works", "allergy",  "other verb"};
    for (const std::string_view kind : {"slot", "habit"})
      std::ranges::move(lists_of_kind(kind), std::back_inserter(lists));
    return lists;
  }());
  return all;
}

std::vector<Piece> pieces_of(std::string_view text, Tokens tokens) {
  static const Lexicon joins({"and", "with", "joins"});
  std::vector<Piece> pieces;
  std::optional<Piece::Link> link = Piece::Link::stop;
  const auto part = [&](Piece::Link by) {
    if (link != Piece::Link::stop && (!link || by != Piece::Link::comma)) link = by;
  };
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    const std::size_t gap = at == 0 ? 0 : std::min(tokens[at - 1].span.end, token.span.begin);
    const std::string_view before = text::Span{gap, token.span.begin}.of(text);
    const std::string_view written = token.span.of(text);
    if (text::contains(before, " + ") || text::contains(before, " & ") || written == "、")
      part(Piece::Link::conjunction);
    if (token.kind == Token::Kind::stop || written == ";" || written == "；") {
      part(Piece::Link::stop);
    } else if (token.text == ",") {
      part(Piece::Link::comma);
    } else if (const auto join = joins.at_start(tokens.subspan(at)); join.size > 0) {
      part(join.list == "and"    ? Piece::Link::conjunction
           : join.list == "with" ? Piece::Link::company
                                 : Piece::Link::contrast);
      at += join.size - 1;
    } else if (link && pieces.size() < kMaxPieces) {
      pieces.push_back({tokens.subspan(at, 1), *std::exchange(link, std::nullopt)});
    } else {
      pieces.back().tokens = Tokens(pieces.back().tokens.data(), &token + 1);
    }
  }
  for (Piece& piece : pieces) piece.has_verb = verbs().occurs_in(piece.tokens);
  return pieces;
}

// A piece without a verb belongs to its neighbour.
std::vector<Pieces> facts_of(Pieces pieces, const auto& may_begin) {
  std::vector<Pieces> facts;
  for (const Piece& piece : pieces) {
    const bool begins = facts.empty() || piece.link == Piece::Link::stop ||
                        piece.link == Piece::Link::company ||
                        (piece.has_verb && std::ranges::any_of(facts.back(), &Piece::has_verb));
    if (facts.empty() || (begins && may_begin(piece))) {
      facts.emplace_back(&piece, 1);
    } else {
      facts.back() = Pieces(facts.back().data(), &piece + 1);
    }
  }
  return facts;
}

// Tokens leave out the signs and brackets that touch them.
text::Span widened(std::string_view text, Tokens all, text::Span span) {
  std::size_t least = 0;
  std::size_t most = text.size();
  for (const Token& token : all) {
    if (token.span.end <= span.begin) least = token.span.end;
    if (token.span.begin >= span.end && token.span.end > span.end)
      most = std::min(most, token.span.begin);
  }
  while (span.begin > least && !text::is_space(text[span.begin - 1])) --span.begin;
  while (span.end < most && !text::is_space(text[span.end])) ++span.end;
  return span;
}

// A cut takes the link to one neighbour with it.
text::Span cut_of(Pieces all, Pieces part) {
  const text::Span span = span_of(part);
  if (part.data() != all.data()) return {span_of({part.data() - 1, 1}).end, span.end};
  return {span.begin,
          part.size() < all.size() ? span_of(all.subspan(part.size())).begin : span.end};
}

bool has_several_subjects(Pieces fact) {
  const auto verb = std::ranges::find_if(fact, &Piece::has_verb);
  return verb != fact.begin() && verb != fact.end() && verb->link == Piece::Link::conjunction &&
         (verb->tokens[0].kind != Token::Kind::han || verbs().at_end(verb->tokens).size == 0);
}

// "Eggs", in "allergic to peanuts and eggs".
std::optional<text::Span> item_about(std::string_view text, Pieces fact, std::string_view said) {
  static const Lexicon stop({"stop"});
  const Vocabulary about = vocabulary_of(said);
  if (std::ranges::count(fact.subspan(1), Piece::Link::conjunction, &Piece::link) == 0)
    return std::nullopt;
  const auto is_named = [&](text::Span span) {
    const Vocabulary words = vocabulary_of(span.of(text));
    return !words.empty() && count_shared(words, about) == words.size();
  };
  std::vector<text::Span> cuts;
  for (std::size_t at = 1; at < fact.size(); ++at) {
    // 对花生和鸡蛋过敏 has its verb after the last item.
    const Tokens all = fact[at].tokens;
    const Tokens item =
        all.first(all.size() - (all[0].kind == Token::Kind::han ? verbs().at_end(all).size : 0));
    if (!item.empty() && is_named({item.front().span.begin, item.back().span.end}))
      cuts.push_back({span_of(fact.subspan(at - 1, 1)).end, item.back().span.end});
  }
  // The first item is the end of the first piece.
  Tokens lead = fact[0].tokens;
  const auto is_of_item = [&](Tokens last) {
    return last[0].kind != Token::Kind::han
               ? is_named(last[0].span)
               : stop.at_start(last).size == 0 && text::contains(said, last[0].span.of(text));
  };
  while (!lead.empty() && verbs().at_end(lead).size == 0 && is_of_item(lead.last(1)))
    lead = lead.first(lead.size() - 1);
  // In a language whose verbs we don't know, a long second piece is more likely a clause.
  if (lead.size() < fact[0].tokens.size() && fact[1].tokens.size() > 1 &&
      std::ranges::none_of(fact, &Piece::has_verb))
    lead = {};
  if (lead.size() < fact[0].tokens.size())
    cuts.push_back({fact[0].tokens[lead.size()].span.begin, span_of(fact.subspan(1)).begin});
  return cuts.size() == 1 ? std::optional(cuts[0]) : std::nullopt;
}

}  // namespace

std::vector<std::string> separate_facts(std::string_view text) {
  static const Lexicon self({"self"});
  static const Lexicon binding({"binds"});
  const std::vector<Token> tokens = tokens_of(text);
  const std::vector<Piece> pieces = pieces_of(text, tokens);
  const std::vector<Pieces> facts = facts_of(pieces, [&](const Piece& piece) {
    const bool has_subject =
        self.at_start(piece.tokens).size > 0 ||
        (is_capitalised(text, piece.tokens[0]) && verbs().at_start(piece.tokens).size == 0);
    // In "I am a nurse and Tom and Sara are my kids", Tom could belong to either.
    return piece.has_verb && has_subject && piece.link < Piece::Link::contrast &&
           (&piece - 1)->has_verb;
  });
  if (facts.size() < 2 || binding.occurs_in(tokens)) return {std::string(text)};
  std::vector<std::string> texts;
  for (const Pieces fact : facts) texts.emplace_back(widened(text, tokens, span_of(fact)).of(text));
  return texts;
}

bool is_single_fact(std::string_view text) {
  const std::vector<Token> tokens = tokens_of(text);
  const std::vector<Piece> pieces = pieces_of(text, tokens);
  return pieces.size() < 2 || std::ranges::all_of(
                                  Pieces(pieces).subspan(1),
                                  [](const Piece& piece) {
                                    return piece.link == Piece::Link::comma && !piece.has_verb;
                                  });
}

std::optional<std::string> revised(std::string_view stored, std::string_view about,
                                   std::string_view replacement) {
  const std::vector<Token> tokens = tokens_of(stored);
  const std::vector<Piece> pieces = pieces_of(stored, tokens);
  const std::vector<Pieces> facts = facts_of(pieces, [](const Piece&) { return true; });
  if (pieces.size() < 2) return std::string(replacement);

  const Statement said = statement_of("", {std::string(about)});
  const Statement proposed = statement_of("", {std::string(replacement)});
  const auto is_denied = [&](Pieces fact) {
    const Statement old = statement_of("", {std::string(span_of(fact).of(stored))});
    return contradicts(old, said) || contradicts(old, proposed);
  };
  const Vocabulary named = vocabulary_of(about);
  const Vocabulary kept = vocabulary_of(replacement);
  const auto closeness = [&](Pieces fact) {
    const Vocabulary words = vocabulary_of(span_of(fact).of(stored));
    const std::size_t in_replacement = count_shared(words, kept);
    return std::tuple(is_denied(fact), count_shared(words, named),
                      in_replacement < words.size() ? in_replacement : 0);
  };
  const Pieces fact = *std::ranges::max_element(facts, {}, closeness);
  const auto is_as_close = [&](Pieces other) { return closeness(other) == closeness(fact); };
  if (std::ranges::count_if(facts, is_as_close) > 1) return std::nullopt;

  // Only a writer can say what is left of "Tom and Maya are vegan".
  if (has_several_subjects(fact)) {
    const bool keeps_one = count_shared(vocabulary_of(stored), kept) > count_shared(named, kept);
    return keeps_one && facts.size() == 1 ? std::optional<std::string>(replacement) : std::nullopt;
  }
  const auto item = is_denied(fact) ? std::nullopt : item_about(stored, fact, about);
  const text::Span whole = widened(stored, tokens, span_of(fact));
  text::Span cut = item.value_or(cut_of(pieces, fact));
  if (!item && facts.size() == 1) return std::string(replacement);
  if (!item) cut = {std::min(cut.begin, whole.begin), std::max(cut.end, whole.end)};
  std::string rest = std::string(stored).erase(cut.begin, cut.end - cut.begin);
  if (replacement.empty()) return rest;
  // The writer may have kept the rest in their own wording.
  if (const Vocabulary left = vocabulary_of(rest); count_shared(left, kept) == left.size())
    return std::string(replacement);
  if (!item) return std::string(stored).replace(whole.begin, whole.end - whole.begin, replacement);
  if (rest.ends_with('.')) rest.pop_back();
  return rest.append(text::is_ascii(replacement[0]) ? "; " : "；").append(replacement);
}

}  // namespace seamline::memory
