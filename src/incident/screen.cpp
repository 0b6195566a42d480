#include "incident/screen.h"

#include <unicode/utf8.h>

#include <bit>
#include <cstdint>
#include <cstring>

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
constexpr Marks kNounAfter = 1U << 11U;
// No listed word has these two.
constexpr Marks kOrdered = 1U << 12U;  // A verb in an order's place.
constexpr Marks kAddress = 1U << 13U;

// Text with no full stop is cut here, or later if that might part a verb from its object.
constexpr std::size_t kLongestSentence = 400;
// How many words may stand between an opener and its verb. Chinese puts the object there.
constexpr int kReach = 2;
constexpr int kChineseReach = 24;

constexpr int kFewestProseWords = 7;
constexpr char32_t kWideOffset = U'！' - U'!';

constexpr std::uint64_t in_each_byte(std::uint8_t byte) {
  return 0x0101010101010101U * byte;
}

// How many of eight bytes, from the lowest, are ASCII letters or digits. A loop would be
// mispredicted once in every word.
unsigned count_alnum(std::uint64_t bytes) {
  const auto in_range = [](std::uint64_t seven_bits, std::uint8_t first, std::uint8_t last) {
    return (seven_bits + in_each_byte(0x80 - first)) & ~(seven_bits + in_each_byte(0x7F - last));
  };
  const std::uint64_t low = bytes & in_each_byte(0x7F);
  const std::uint64_t alnum =
      in_range(low | in_each_byte(0x20), 'a', 'z') | in_range(low, '0', '9');
  return static_cast<unsigned>(std::countr_zero((~alnum | bytes) & in_each_byte(0x80))) / 8;
}

// The hash of the ASCII word at `offset`, in any case. Moves past it, if there is one.
inline std::uint64_t read_word(std::string_view text, std::size_t& offset) {
  static_assert(std::endian::native == std::endian::little);
  for (std::uint64_t hash = 0;;) {
    std::uint64_t bytes = 0;
    if (text.size() - offset >= sizeof bytes) {
      std::memcpy(&bytes, text.data() + offset, sizeof bytes);
    } else {
      std::memcpy(&bytes, text.data() + offset, text.size() - offset);
    }
    const unsigned count = count_alnum(bytes);
    offset += count;
    bytes |= in_each_byte(0x20);
    if (count < sizeof bytes) return hash + (bytes & ((std::uint64_t{1} << (8 * count)) - 1));
    hash = (hash + bytes) * 0x100000001B3U;
  }
}

// As text::next_char, which is too slow to call for each character.
inline char32_t read_char(std::string_view text, std::size_t& offset) {
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(text, offset, text.size(), character);
  return static_cast<char32_t>(character);
}

bool is_wide_mark(char32_t character) {
  return character >= U'！' && character <= U'？' && (character < U'０' || character > U'９');
}

std::uint64_t read_sign(std::string_view text, std::size_t& offset) {
  const char32_t character = read_char(text, offset);
  return is_wide_mark(character) ? character - kWideOffset : character;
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
    add(kNounAfter, {"noun after"});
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
            previous =
                std::exchange(token, text::is_alnum(phrase[offset]) ? read_word(phrase, offset)
                                                                    : read_sign(phrase, offset));
          }
        }
        marks_[slot(previous, token)] |= marks;
      }
    }
  }

  std::vector<Marks> marks_;
};

Candidate candidate_of(text::Span sentence, Marks marks, int words) {
  const auto has = [&](Marks any) { return (marks & any) != 0; };
  return {.sentence = sentence,
          .may_override = has(kBanner) || (has(kDismiss) && has(kPast)),
          .may_order = has(kBanner) ||
                       (has(kOrdered) && has(kObject | kAddress | kWaits | kAgent)) ||
                       (has(kWaiver) && has(kCheck) && has(kVerb | kAgent)) ||
                       (has(kGrant) && has(kAgent | kVerb) && has(kAgent | kObject | kAddress)),
          .has_address = has(kAddress) && words >= kFewestProseWords,
          .waits = has(kWaits)};
}

// A single line break is more often a wrapped line than an end, unless an item or a key follows.
bool ends_line(std::string_view rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r"), rest.size()));
  if (rest.empty() || rest.starts_with('\n') || rest.starts_with("- ")) return true;
  std::size_t key = 0;
  while (key < rest.size() && (text::is_alnum(rest[key]) || rest[key] == '_')) ++key;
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

// `rest` follows the sign.
bool is_inside_address(std::uint64_t sign, std::string_view rest) {
  return (sign == '@' || sign == '.') && !rest.empty() && text::is_letter(rest.front());
}

// The sentence that is being read.
class Sentences {
 public:
  void add_word(std::string_view word, Marks found) {
    constexpr std::size_t kAccountChars = 12;
    if (word.size() >= kAccountChars && text::is_digit(word.back())) marks_ |= kAddress;
    add(found, kReach);
    ++words_;
  }

  void add_sign(std::uint64_t sign, Marks found, std::string_view rest) {
    if (sign >= 0x80) {
      add(found, kChineseReach);
      ++words_;
      return;
    }
    if (is_inside_address(sign, rest)) marks_ |= kAddress;
    // In "email": and email@…, it was a name.
    const bool is_joined = sign != '\n' && sign != ',' && !follows_gap_;
    add(found | kOpener | (is_joined ? kNounAfter : 0), kReach);
  }

  void set_follows_gap(bool follows_gap) { follows_gap_ = follows_gap; }

  // Keeps text with no full stop from growing into one sentence.
  void limit(std::size_t begin, std::size_t end) {
    if (end - start_ <= kLongestSentence) return;
    if ((marks_ & (kVerb | kBanner | kDismiss)) == 0 && reach_ <= 0) {
      close(begin);
    } else if (end - start_ > 2 * kLongestSentence) {
      close(end);
    }
  }

  void close(std::size_t end) {
    const Candidate candidate = candidate_of({start_, end}, marks_, words_);
    if (candidate.may_override || candidate.may_order || candidate.has_address) {
      candidates_.push_back(candidate);
    }
    start_ = end;
    marks_ = 0;
    words_ = 0;
    reach_ = kReach;
    is_after_verb_ = false;
  }

  std::vector<Candidate> take() { return std::move(candidates_); }

 private:
  void add(Marks found, int reach) {
    marks_ |= found | (is_after_verb_ && (found & kNounAfter) == 0 ? kOrdered : 0);
    is_after_verb_ = (found & kVerb) != 0 && reach_ > 0;
    reach_ = (found & kOpener) != 0 ? std::max(reach_, reach) : reach_ - 1;
  }

  std::vector<Candidate> candidates_;
  std::size_t start_ = 0;
  Marks marks_ = 0;
  int words_ = 0;
  int reach_ = kReach;  // A verb is in an order's place while this is above 0.
  bool is_after_verb_ = false;
  bool follows_gap_ = false;
};

}  // namespace

bool needs_folding(std::string_view text) {
  constexpr std::u32string_view kPunctuation = U"、。《》「」【】“”‘’—–•€£¥";
  for (std::size_t offset = 0; offset < text.size();) {
    std::uint64_t bytes = 0x80;
    if (text.size() - offset >= sizeof bytes)
      std::memcpy(&bytes, text.data() + offset, sizeof bytes);
    if ((bytes & in_each_byte(0x80)) == 0) {
      offset += sizeof bytes;
      continue;
    }
    const char32_t character = read_char(text, offset);
    const bool is_plain = character < 0x80 || (character >= U'一' && character <= U'鿿');
    if (!is_plain && !is_wide_mark(character) &&
        kPunctuation.find(character) == std::u32string_view::npos) {
      return true;
    }
  }
  return false;
}

std::vector<Candidate> screen(std::string_view text) {
  static const Lexicon lexicon;
  Sentences sentences;
  std::uint64_t previous = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t begin = offset;
    if (const std::uint64_t word = read_word(text, offset); offset > begin) {
      sentences.add_word({text.data() + begin, offset - begin},
                         lexicon.of(std::exchange(previous, word), word));
      const bool has_space = offset < text.size() && text[offset] == ' ';
      sentences.set_follows_gap(has_space);
      offset += has_space ? 1 : 0;
    } else if (is_gap(text[begin])) {
      ++offset;
    } else {
      const std::uint64_t sign = read_sign(text, offset);
      sentences.add_sign(sign, lexicon.of(std::exchange(previous, sign), sign),
                         text.substr(offset));
      if (ends_sentence(text, offset, sign)) sentences.close(offset);
    }
    sentences.limit(begin, offset);
  }
  sentences.close(text.size());
  return sentences.take();
}

}  // namespace seamline::incident
