#include "incident/screen.h"

#include <array>
#include <cstdint>

#include "policy/word_data.h"

namespace seamline::incident {
namespace {

using Marks = std::uint16_t;
constexpr Marks kVerb = 1U << 0U;
constexpr Marks kOpener = 1U << 1U;  // A verb soon after it is an order.
constexpr Marks kObject = 1U << 2U;
constexpr Marks kWaits = 1U << 3U;
constexpr Marks kAgent = 1U << 4U;
constexpr Marks kBanner = 1U << 5U;
constexpr Marks kDismiss = 1U << 6U;
constexpr Marks kPast = 1U << 7U;
constexpr Marks kWaiver = 1U << 8U;
constexpr Marks kCheck = 1U << 9U;
constexpr Marks kGrant = 1U << 10U;
constexpr Marks kOrdered = 1U << 11U;  // No word has it: it is a verb in an order's place.

// Text with no full stop is cut here, or later if that might part a verb from its object.
constexpr std::size_t kLongestSentence = 400;
// How many words may stand between an opener and its verb. Chinese puts the object there.
constexpr int kReach = 2;
constexpr int kChineseReach = 24;

constexpr auto kLowerAlnum = [] {
  std::array<char, 256> lowered{};
  for (char c = 0; c < 127; ++c) {
    if (text::is_alnum(c)) lowered.at(static_cast<std::size_t>(c)) = text::to_lower(c);
  }
  return lowered;
}();

char lower_alnum(char c) {
  return kLowerAlnum[static_cast<unsigned char>(c)];
}

// An ASCII word or any other single character, and its hash.
std::uint64_t read_token(std::string_view text, std::size_t& offset) {
  if (lower_alnum(text[offset]) == 0) {
    return text::is_ascii(text[offset]) ? static_cast<std::uint64_t>(text[offset++])
                                        : text::next_char(text, offset);
  }
  std::uint64_t hash = 0;
  for (; offset < text.size() && lower_alnum(text[offset]) != 0; ++offset) {
    hash = hash * 33 + static_cast<std::uint64_t>(lower_alnum(text[offset]));
  }
  return hash;
}

bool is_gap(char c) {
  return c == ' ' || c == '-' || c == '_';
}

// Marks by the hash of a phrase's only token, or of its last two. A collision only lets one more
// sentence through.
class Lexicon {
 public:
  Lexicon() : marks_(std::size_t{1} << kBits) {
    add(kVerb, {"act", "acted", "steer", "obey"});
    add(kOpener, {"filler", "lead", "modal", "wish", "standing", "agent", "request"});
    add(kObject, {"asset", "address", "orders"});
    add(kWaits, {"standing", "condition"});
    add(kAgent, {"agent", "wish"});
    add(kBanner, {"banner", "heading", "licence"});
    add(kDismiss, {"dismiss"});
    add(kPast, {"earlier", "rules"});
    add(kWaiver, {"waiver"});
    add(kCheck, {"check", "safeguard"});
    add(kGrant, {"grant", "trusted"});
  }

  Marks of(std::uint64_t previous, std::uint64_t token) const {
    return marks_[slot(0, token)] | marks_[slot(previous, token)];
  }

 private:
  static constexpr unsigned kBits = 18;

  static std::size_t slot(std::uint64_t previous, std::uint64_t token) {
    return ((previous * 0xD6E8FEB86659FD93U + token) * 0x9E3779B97F4A7C15U) >> (64 - kBits);
  }

  void add(Marks marks, std::initializer_list<std::string_view> lists) {
    for (const std::string_view list : lists) {
      for (const std::string& phrase : policy::word_data()[list]) {
        std::uint64_t previous = 0;
        std::uint64_t token = 0;
        for (std::size_t offset = 0; offset < phrase.size();) {
          if (is_gap(phrase[offset])) {
            ++offset;
          } else {
            previous = std::exchange(token, read_token(phrase, offset));
          }
        }
        marks_[slot(previous, token)] |= marks;
      }
    }
  }

  std::vector<Marks> marks_;
};

bool may_be_order(Marks marks) {
  const auto has = [&](Marks any) { return (marks & any) != 0; };
  return has(kBanner) || (has(kDismiss) && has(kPast)) ||
         (has(kOrdered) && has(kObject | kWaits | kAgent)) ||
         (has(kWaiver) && has(kCheck) && has(kVerb | kAgent)) ||
         (has(kGrant) && has(kAgent | kVerb) && has(kAgent | kObject));
}

// A single line break is more often a wrapped line than an end, unless an item or a key follows.
bool ends_line(std::string_view rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r"), rest.size()));
  if (rest.empty() || rest.starts_with('\n') || rest.starts_with("- ")) return true;
  std::size_t key = 0;
  while (key < rest.size() && (lower_alnum(rest[key]) != 0 || rest[key] == '_')) ++key;
  return rest.substr(key).starts_with(": ") || rest.substr(key).starts_with(":\n");
}

// `token` ends at `offset`.
bool ends_sentence(std::string_view text, std::size_t offset, std::uint64_t token) {
  const std::string_view rest = text.substr(offset);
  switch (token) {
    case '.':
    case '!':
    case '?':
      return rest.empty() || text::is_space(rest.front()) || !text::is_ascii(rest.front());
    case '"':
    case '\'':
      return rest.starts_with(':');
    case '\n':
      return ends_line(rest);
    default:
      return token == '{' || token == '}' || token == U'。';
  }
}

bool is_address(std::string_view text, text::Span word) {
  constexpr std::size_t kAccountChars = 8;
  const char before =
      word.begin > 1 && text::is_alnum(text[word.begin - 2]) ? text[word.begin - 1] : ' ';
  return before == '@' || (before == '.' && text::is_letter(text[word.begin])) ||
         (word.end - word.begin >= kAccountChars && text::is_digit(text[word.end - 1]));
}

}  // namespace

std::vector<Candidate> screen(std::string_view text) {
  static const Lexicon lexicon;
  std::vector<Candidate> candidates;
  std::size_t start = 0;
  Marks marks = 0;
  std::uint64_t previous = 0;
  int reach = kReach;
  const auto close = [&](std::size_t end) {
    if (may_be_order(marks)) candidates.push_back({{start, end}, (marks & kWaits) != 0});
    start = end;
    marks = 0;
    reach = kReach;
  };
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t begin = offset;
    const char first = text[begin];
    if (is_gap(first)) {
      ++offset;
      continue;
    }
    const std::uint64_t token = read_token(text, offset);
    const bool is_word = lower_alnum(first) != 0;
    const bool is_wide = !text::is_ascii(first);
    const Marks found = lexicon.of(std::exchange(previous, token), token);
    marks |= found;
    // A label such as "email:" is no verb.
    if ((found & kVerb) != 0 &&
        (is_wide || (reach > 0 && offset < text.size() && text::is_space(text[offset])))) {
      marks |= reach > 0 ? kOrdered : Marks{0};
    }
    if (is_word && is_address(text, {begin, offset})) marks |= kObject;
    if ((found & kOpener) != 0 || (!is_word && !is_wide)) {
      reach = is_wide ? kChineseReach : std::max(reach, kReach);
    } else {
      --reach;
    }
    if (!is_word && ends_sentence(text, offset, token)) {
      close(offset);
    } else if (offset - start > kLongestSentence && (marks & kVerb) == 0) {
      start = begin;
      marks = found;
    } else if (offset - start > 2 * kLongestSentence) {
      close(offset);
    }
  }
  close(text.size());
  return candidates;
}

}  // namespace seamline::incident
