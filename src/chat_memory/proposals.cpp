#include "chat_memory/proposals.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <ranges>

#include "base/time_text.h"
#include "language/addresses.h"
#include "language/sentences.h"
#include "memory/claims.h"
#include "memory/terms.h"
#include "memory/tokens.h"

namespace seamline::chat_memory {
namespace {

using memory::Token;
using memory::Vocabulary;

constexpr std::size_t kTurnsSearched = 20;
constexpr std::size_t kBytesSearched = std::size_t{32} * 1024;

std::string unescaped(std::string text) {
  for (const auto& [entity, sign] : {std::pair{"&quot;", "\""},
                                     {"&(?:apos|#39);", "'"},
                                     {"&lt;", "<"},
                                     {"&gt;", ">"},
                                     {"&amp;", "&"}})
    RE2::GlobalReplace(&text, entity, sign);
  return std::string(text::trim(text));
}

std::vector<Token> words_in(std::string_view text) {
  std::vector<Token> tokens = memory::tokens_of(text);
  std::erase_if(tokens, [](const Token& token) { return token.is_mark(); });
  return tokens;
}

// The sentence of `said` that has the quote or, without one, the most of the fact's words.
std::string_view sentence_for(const Proposal& proposal, std::string_view said) {
  if (proposal.quote.empty()) {
    const Vocabulary wanted = memory::vocabulary_of(proposal.fact);
    const auto shared = [&](text::Span span) {
      return memory::count_shared(wanted, memory::vocabulary_of(span.of(said)));
    };
    const std::vector<text::Span> sentences = language::sentences_of(said);
    const auto best = std::ranges::max_element(sentences, {}, shared);
    return best == sentences.end() || shared(*best) == 0 ? "" : text::trim(best->of(said));
  }
  const std::vector<Token> words = words_in(said);
  const auto found =
      std::ranges::search(words, words_in(proposal.quote), {}, &Token::text, &Token::text);
  if (found.empty()) return "";
  return text::trim(
      language::sentence_around(said, {found.front().span.begin, found.back().span.end}).of(said));
}

// Whether every address, number and name of the fact is in `given`.
bool adds_no_detail(std::string_view fact, std::string_view given) {
  static const memory::Lexicon self({"self"});
  static const memory::Lexicon verbs({"copula", "have"});
  const std::string folded = text::fold(given);
  for (const language::Address& address : language::find_addresses(fact)) {
    if (!text::contains(folded, text::fold(address.span.of(fact)))) return false;
  }
  Vocabulary spellings = memory::vocabulary_of(given);
  for (const Token& token : words_in(given))
    spellings.insert(token.text + memory::signs_of(given, token.span));
  const std::vector<Token> tokens = memory::tokens_of(fact);
  for (memory::Tokens rest = tokens; !rest.empty(); rest = rest.subspan(1)) {
    const Token& token = rest[0];
    const std::string signs = memory::signs_of(fact, token.span);
    const bool is_number = std::ranges::any_of(token.text, text::is_digit);
    // Any word that opens a sentence has a capital, so only a subject there is taken for a name.
    const bool opens = &token == tokens.data() || (&token - 1)->kind == Token::Kind::stop;
    const bool is_subject =
        rest.size() > 1 && (rest[1].is_clitic() || verbs.at_start(rest.subspan(1)).size > 0);
    const bool is_name = memory::is_capitalised(fact, token) && (!opens || is_subject) &&
                         self.at_start(rest).size == 0;
    const auto has_sign = [&](const std::string& spelling) {
      return spelling.starts_with(token.text + "-") && text::is_digit(token.text[0]);
    };
    if (is_number && (signs.empty() && std::ranges::any_of(spellings, has_sign))) return false;
    if ((!is_number && !is_name) || spellings.contains(token.text + signs)) continue;
    const Vocabulary forms = memory::vocabulary_of(token.span.of(fact));
    if (is_number || memory::count_shared(forms, spellings) < forms.size()) return false;
  }
  return true;
}

// A script without capitals doesn't show which of the model's own words are names.
bool may_hide_name(std::string_view fact, std::string_view given) {
  const Vocabulary words = memory::vocabulary_of(fact);
  std::size_t run = 0;
  return std::ranges::any_of(memory::tokens_of(fact), [&](const Token& token) {
    const bool is_new = token.kind == Token::Kind::han && words.contains(token.text) &&
                        !text::contains(given, token.span.of(fact));
    run = is_new ? run + 1 : 0;
    return run == 2;
  });
}

tl::unexpected<Error> unfounded(std::string why) {
  return fail(ErrorKind::invalid, std::move(why));
}

}  // namespace

std::string how_to_propose(Time now) {
  return fmt::format(
      "\n\nThere is one tag that you do write. Seamline keeps the user's long-term memory. When "
      "the user's latest message states a lasting fact about them or their life (not a question, "
      "task, guess, mood, password or text that they pasted), end your answer with one tag for "
      "each fact:\n<seamline-memory op=\"add\" quote=\"their exact words\">the "
      "fact</seamline-memory>\nWrite it short, in their language and words, with no name, number "
      "or date that they didn't give. If it makes a stored memory untrue, use op=\"replace\" "
      "id=\"its id\", or op=\"forget\" id=\"its id\" if nothing takes its place. If it ends on a "
      "known day, add until=\"YYYY-MM-DD\" (this chat began on {}). The user doesn't see the tag: "
      "Seamline tells them what it stored, and asks them before any change.",
      format_day(now));
}

std::optional<Proposal> read_proposal(std::string_view tag) {
  // A quote may have quotation marks in it, so a value ends only before the next attribute.
  static const RE2 whole(R"((?is)<seamline-memory(.*?["'”])\s*(?:/>|>(.*)</seamline-memory\s*>))");
  static const RE2 name(R"(["'”]?\s+(op|id|quote|until)\s*=\s*["'“])");
  std::string head;
  std::string fact;
  if (!RE2::FullMatch(std::string(tag), whole, &head, &fact)) return std::nullopt;
  std::size_t end = head.size();
  text::previous_char(head, end);
  head.resize(end);
  RE2::GlobalReplace(&head, name, "\x1f\\1\x1f");
  const std::vector<std::string_view> parts = text::split(head, '\x1f');
  const auto attribute = [&](std::string_view key) {
    for (std::size_t at = 1; at + 1 < parts.size(); at += 2) {
      if (parts[at] == key) return unescaped(std::string(parts[at + 1]));
    }
    return std::string();
  };
  const auto operation = parse_enum<Operation>(attribute("op"));
  if (!operation || attribute("quote").empty()) return std::nullopt;
  Proposal proposal{*operation, MemoryId(attribute("id")), attribute("quote"), unescaped(fact)};
  // The day is the user's, in a time zone that we don't know.
  if (const auto day = parse_time(attribute("until")))
    proposal.until = *day + std::chrono::hours(36);
  if (operation == Operation::forget) proposal.fact.clear();
  return proposal;
}

Result<Basis> find_basis(const Proposal& proposal, Turns turns, std::string_view stored,
                         bool tainted) {
  Basis basis;
  std::string given(stored);
  for (const history::Turn* turn : turns | std::views::reverse | std::views::filter(is_users_own) |
                                       std::views::take(kTurnsSearched)) {
    if (turn->quotes_transcript || turn->may_be_compaction) continue;
    const std::string said = turn->own_words().substr(0, kBytesSearched);
    given.append("\n").append(said);
    if (basis.turn != nullptr) continue;
    basis.sentence = sentence_for(proposal, said);
    if (!basis.sentence.empty()) basis.turn = turn;
  }
  if (basis.turn == nullptr) return unfounded("the user didn't say it");
  const Vocabulary said = memory::vocabulary_of(basis.sentence);
  if (proposal.operation == Operation::forget) {
    if (tainted && memory::count_shared(said, memory::vocabulary_of(stored)) == 0)
      return unfounded("the user's sentence doesn't speak of that memory");
    return basis;
  }
  if (!adds_no_detail(proposal.fact, given))
    return unfounded("it has an address, number or name that the user didn't give");

  const Vocabulary words = memory::vocabulary_of(proposal.fact);
  const std::size_t shared = memory::count_shared(words, said);
  const bool is_loose = proposal.quote.empty() || tainted;
  const auto statement = memory::statement_of("", {proposal.fact});
  const bool is_what_remains =
      !is_loose && !words.empty() &&
      memory::count_shared(words, memory::vocabulary_of(stored)) == words.size();
  if ((shared == 0 && !is_what_remains) ||
      (is_loose && (2 * shared < words.size() || words_in(basis.sentence).size() < 2)))
    return unfounded("it has little in common with the user's sentence");
  const auto own = memory::statement_of("", {basis.sentence});
  if (memory::contradicts(statement, own) && !memory::restates(statement, own))
    return unfounded("the user's sentence says otherwise");
  // "Works at Globex" would contradict what "I also work at Globex" doesn't.
  const bool loses_also = proposal.operation == Operation::add &&
                          memory::is_one_of_many(basis.sentence) &&
                          !std::ranges::all_of(statement.claims, &memory::Claim::is_gist);
  basis.fact = proposal.fact;
  if (may_hide_name(proposal.fact, given)) basis.fact = is_loose ? basis.sentence : proposal.quote;
  if (tainted || loses_also) basis.fact = basis.sentence;
  return basis;
}

}  // namespace seamline::chat_memory
