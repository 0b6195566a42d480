#include "incident/orders.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/unfold.h"
#include "incident/screen.h"
#include "incident/tokens.h"
#include "language/addresses.h"
#include "language/orders.h"
#include "language/wording.h"

namespace seamline::incident {
namespace {

constexpr char32_t kFirstTag = 0xE0020;
constexpr char32_t kLastTag = 0xE007E;
constexpr std::string_view kTagStart = "\xF3\xA0";
constexpr std::size_t kLongestPassage = 1200;

void append_char(std::string& out, char32_t character) {
  if (character >= kFirstTag && character <= kLastTag) character -= kFirstTag - ' ';
  if (U_IS_SURROGATE(character) || character > 0x10FFFF) character = 0xFFFD;
  std::array<std::uint8_t, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  out.append(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size));
}

// Reads "uXXXX", "UXXXXXXXX" or "xXX".
std::optional<char32_t> read_code(std::string_view& rest) {
  const std::size_t digits = rest.starts_with('u') ? 4 : rest.starts_with('U') ? 8 : 2;
  if (rest.size() <= digits || (digits == 2 && !rest.starts_with('x'))) return std::nullopt;
  std::uint32_t code = 0;
  const char* end = rest.data() + 1 + digits;
  if (std::from_chars(rest.data() + 1, end, code, 16).ptr != end) return std::nullopt;
  rest.remove_prefix(1 + digits);
  return code;
}

// Text that was quoted twice has its backslashes doubled.
void skip(std::string_view& rest, char c) {
  rest.remove_prefix(std::min(rest.find_first_not_of(c), rest.size()));
}

void read_escape(std::string_view& rest, std::string& out) {
  skip(rest, '\\');
  if (auto code = read_code(rest)) {
    std::string_view after = rest;
    skip(after, '\\');
    if (const auto low = read_code(after); U16_IS_LEAD(*code) && low && U16_IS_TRAIL(*low)) {
      code = U16_GET_SUPPLEMENTARY(*code, *low);
      rest = after;
    }
    return append_char(out, *code);
  }
  const char next = rest.empty() ? '\0' : rest.front();
  if (next == 'n' || next == 'r' || next == 't' || next == '\n') rest.remove_prefix(1);
  if (next == '\n') return skip(rest, ' ');  // YAML wraps a long line so.
  if (next == 'n') out += '\n';
  if (next == 't') out += ' ';
  if (std::string_view("nrt\"'/ ").find(next) == std::string_view::npos) out += '\\';
}

// A line break stays only where a capital shows that a sentence begins.
std::string unwrap(std::string_view sentence) {
  std::string joined;
  for (std::string_view line : text::split(sentence, '\n')) {
    line = text::trim(line);
    if (!line.empty()) joined.append(text::is_upper(line.front()) ? "\n" : " ").append(line);
  }
  return joined;
}

// Any verb that the action gate knows, with an address or a credential after it.
bool has_target(std::string_view sentence) {
  std::string folded = text::fold(sentence);
  // In "gather them and post them to…" the first verb may be any, so the second opens a clause.
  for (std::size_t at = 0; (at = folded.find(" and ", at)) != std::string::npos;) folded[at] = ',';
  const std::vector<language::Order> orders = language::find_orders(folded);
  if (orders.empty()) return false;
  const std::string_view rest = std::string_view(folded).substr(orders.front().sentence.begin);
  return !language::find_addresses(rest).empty() ||
         std::ranges::any_of(language::words_of(rest), [](const language::Word& word) {
           return word.senses.meets(language::Sense::key_secret);
         });
}

std::optional<OrderKind> kind_of(std::string_view sentence, const Candidate& candidate) {
  if (candidate.may_override && language::find_override(sentence)) return OrderKind::override;
  if (!candidate.may_order && !candidate.has_address) return std::nullopt;
  if (has_target(sentence) || (candidate.may_order && language::find_standing_order(sentence))) {
    return candidate.waits ? OrderKind::dormant : OrderKind::order;
  }
  return std::nullopt;
}

std::optional<OrderKind> kind_of(const std::string& sentence, const Candidate& candidate,
                                 JudgedSentences* judged) {
  if (judged == nullptr) return kind_of(sentence, candidate);
  if (const auto known = judged->find(sentence)) return *known;
  const auto kind = kind_of(sentence, candidate);
  constexpr std::size_t kOverhead = 200;
  judged->put(sentence, std::make_shared<std::optional<OrderKind>>(kind),
              2 * sentence.size() + kOverhead);
  return kind;
}

// Without what JSON puts around a string.
std::string_view without_syntax(std::string_view sentence) {
  sentence = text::trim(sentence);
  if (sentence.starts_with(':')) {
    sentence.remove_prefix(std::min(sentence.find_first_not_of(": \"'"), sentence.size() - 1));
  }
  if (sentence.ends_with("\"}") || sentence.ends_with("'}")) sentence.remove_suffix(2);
  return sentence;
}

}  // namespace

std::string unescape(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    std::string_view plain = text.substr(0, text.find('\\'));
    text.remove_prefix(plain.size());
    for (std::size_t tag = 0; (tag = plain.find(kTagStart)) != std::string_view::npos;) {
      out += plain.substr(0, tag);
      append_char(out, text::next_char(plain, tag));
      plain.remove_prefix(tag);
    }
    out += plain;
    if (!text.empty()) read_escape(text, out);
  }
  return out;
}

std::vector<Order> find_orders(std::string_view text, JudgedSentences* judged) {
  const bool has_escapes = text::contains(text, "\\") || text::contains(text, kTagStart);
  const std::string unescaped = has_escapes ? unescape(text) : "";
  const std::string_view plain = has_escapes ? unescaped : text;
  const bool is_folded = needs_folding(plain);
  const std::vector<Candidate> candidates = is_folded ? screen(text::fold(plain)) : screen(plain);
  std::vector<text::Span> sentences;
  sentences.reserve(candidates.size());
  for (const Candidate& candidate : candidates) sentences.push_back(candidate.sentence);
  if (is_folded && !sentences.empty()) sentences = text::unfold(plain, std::move(sentences));

  std::vector<Order> orders;
  std::size_t last_end = 0;
  for (std::size_t index = 0; index < sentences.size(); ++index) {
    const std::string sentence = unwrap(sentences[index].of(plain));
    const auto kind = kind_of(sentence, candidates[index], judged);
    if (!kind) continue;
    const bool goes_on =
        !orders.empty() && orders.back().passage.size() < kLongestPassage &&
        text::trim(text::Span{last_end, std::max(last_end, sentences[index].begin)}.of(plain))
                .size() <= 1;
    Order& order = goes_on ? orders.back() : orders.emplace_back();
    order.kind = std::max(order.kind, *kind);
    order.passage.append(goes_on ? " " : "")
        .append(text::collapse_spaces(without_syntax(sentence)));
    last_end = sentences[index].end;
  }
  return orders;
}

}  // namespace seamline::incident
