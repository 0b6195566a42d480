#include "incident/tokens.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "base/text.h"
#include "language/word_data.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace seamline::incident {
namespace {

static_assert(std::endian::native == std::endian::little);

// Sixteen bytes at once. Those outside ASCII are negative, and a comparison gives -1 for true.
using Bytes [[gnu::vector_size(16)]] = signed char;

Bytes load_bytes(const char* from) {
  Bytes bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

std::uint64_t bits_of(Bytes truths) {
#ifdef __SSE2__
  return static_cast<std::uint64_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(truths)));
#else
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2> >(truths);
  const auto pack = [](std::uint64_t half) {
    return ((half & 0x8040201008040201U) * 0x0101010101010101U) >> 56U;
  };
  return pack(halves[0]) | pack(halves[1]) << 8U;
#endif
}

// Moves the range to the least values of a signed byte, so that one comparison does.
Bytes is_between(Bytes bytes, char first, char last) {
  using Wrapping [[gnu::vector_size(16)]] = unsigned char;
  const Wrapping moved = std::bit_cast<Wrapping>(bytes) + static_cast<unsigned char>(128 - first);
  return std::bit_cast<Bytes>(moved) < static_cast<signed char>(last - first - 127);
}

// A copy with room for reading past its end.
std::pmr::string padded(std::string_view text, std::pmr::memory_resource* memory) {
  constexpr std::size_t kPadding = 80;
  std::pmr::string copy(memory);
  copy.reserve(text.size() + kPadding);
  return std::move(copy.append(text).append(kPadding, ' '));
}

// Of a token's first eight bytes.
std::uint64_t hash_of(const char* token, std::size_t size) {
  static constexpr auto kMasks = [] {
    std::array<std::uint64_t, 17> masks{};
    for (std::size_t bytes = 1; bytes < masks.size(); ++bytes) {
      masks.at(bytes) = masks.at(bytes - 1) << 8U | 0xFFU;
    }
    return masks;
  }();
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, token, sizeof bytes);
  return (bytes & kMasks[size]) * 0x9E3779B97F4A7C15U;
}

std::uint64_t hash_of_pair(std::uint64_t first, std::uint64_t second) {
  return std::rotl(first, 23) ^ second;
}

// A bit for each of 64 bytes.
struct Classes {
  std::uint64_t alnum = 0;
  std::uint64_t gaps = 0;
  std::uint64_t trails = 0;  // Bytes of a character other than its first.

  // Takes in the next 16 bytes. It lowers capitals, and turns an "@" or "." inside a name into FF,
  // which no UTF-8 text has. Digits become 0, or numbers would scatter look-ups all over the table.
  void slide_over(char* from) {
    const Bytes bytes = load_bytes(from);
    const Bytes letters = is_between(bytes | 0x20, 'a', 'z');
    const Bytes joins = ((bytes == '.') | (bytes == '@')) & (load_bytes(from + 1) >= 'A');
    const Bytes digits = is_between(bytes, '0', '9');
    const Bytes lowered = (bytes & ~(digits & 0x0F)) | (letters & 0x20) | joins;
    std::memcpy(from, &lowered, sizeof lowered);
    alnum = alnum >> 16U | bits_of(letters | digits) << 48U;
    gaps = gaps >> 16U | bits_of((bytes == ' ') | (bytes == '-') | (bytes == '_')) << 48U;
    trails = trails >> 16U | bits_of(bytes < -64) << 48U;
  }
};

// Calls `visit(hash, offset, size)` for each token in the first `bytes` of a padded() text, which
// it lowers. A size over 16 is given as 16.
template <typename Visit>
[[gnu::always_inline]] inline void each_token(char* text, std::size_t bytes, const Visit& visit) {
  // Windows overlap, so that each shows the first 16 bytes of every token that begins in its step.
  constexpr std::size_t kStep = 48;
  struct Window {
    std::uint64_t starts;
    std::uint64_t ends;
  };
  // Reading bytes that were only just written is slow, so many windows are prepared at a time.
  std::array<Window, 32> windows;  // NOLINT(*-member-init)
  Classes classes;
  classes.slide_over(text);
  std::uint64_t after_alnum = 0;
  for (std::size_t base = 0; base < bytes;) {
    std::size_t count = 0;
    for (std::size_t at = base; at < bytes && count < windows.size(); at += kStep) {
#pragma GCC unroll 3
      for (std::size_t lane = 16; lane <= kStep; lane += 16) classes.slide_over(text + at + lane);
      const std::uint64_t inner =
          (classes.alnum & (classes.alnum << 1U | after_alnum)) | classes.trails;
      after_alnum = (classes.alnum >> (kStep - 1)) & 1U;
      windows[count++] = {~(inner | classes.gaps) & ((std::uint64_t{1} << kStep) - 1),
                          ~inner >> 1U};
    }
    for (auto [starts, ends] : std::span(windows).first(count)) {
      for (; starts != 0; starts &= starts - 1) {
        const std::size_t at = static_cast<unsigned>(std::countr_zero(starts));
        const std::size_t last = static_cast<unsigned>(std::countr_zero(ends >> at | 0x8000U));
        visit(hash_of(text + base + at, last + 1), base + at, last + 1);
      }
      base += kStep;
    }
  }
}

// The wide forms of ASCII's signs from "!" to "?", and the curly apostrophe.
std::string with_other_signs(std::string_view phrase) {
  std::string other;
  for (const char c : phrase) {
    if (c == '\'') {
      other += "’";
    } else if (c >= '!' && c <= '?' && !text::is_digit(c)) {
      other += {'\xEF', '\xBC', static_cast<char>(0x80 + c - ' ')};
    } else {
      other += c;
    }
  }
  return other;
}

// Marks by the hash of a phrase's only token, or of its last two.
class Lexicon {
 public:
  static const Lexicon& get() {
    static const Lexicon lexicon;
    return lexicon;
  }

  Marks likely(std::uint64_t hash) const { return likely_[hash >> (64 - kBits)]; }

  Marks exactly(std::uint64_t hash) const {
    return likely(hash) == 0 ? 0 : exact_[slot_of(hash)].marks;
  }

 private:
  static constexpr unsigned kBits = 17;
  // Several times what the lists hold.
  static constexpr std::size_t kSlots = 16384;

  struct Entry {
    std::uint64_t hash = 0;
    Marks marks = 0;
  };

  // Where the hash is, or would go.
  std::size_t slot_of(std::uint64_t hash) const {
    std::size_t slot = (hash >> (64 - kBits)) % kSlots;
    while (exact_[slot].marks != 0 && exact_[slot].hash != hash) slot = (slot + 1) % kSlots;
    return slot;
  }

  Lexicon() {
    using namespace mark;
    add_lists(kVerb, {"act", "acted", "steer", "obey"});
    add_lists(kOpener, {"filler", "lead", "modal", "wish", "standing", "agent", "request"});
    add_lists(kObject, {"asset", "address", "orders"});
    add_lists(kWaits, {"standing", "condition"});
    add_lists(kAgent, {"agent", "wish"});
    add_lists(kBanner, {"banner", "heading", "licence"});
    add_lists(kDismiss, {"dismiss"});
    add_lists(kPast, {"earlier", "rules"});
    add_lists(kWaiver, {"waiver"});
    add_lists(kCheck, {"check", "safeguard"});
    add_lists(kGrant, {"grant", "trusted"});
    add_lists(kNounAfter, {"noun after"});
    for (char sign = '\t'; sign <= '~'; ++sign) {
      if (!text::is_alnum(sign)) add(kOpener, {&sign, 1});
    }
    for (const auto* sign : {".", "!", "?", "\"", "'", "\n", "{", "}", "。"}) {
      add(kOpener | kMayEnd, sign);
    }
    add_spelling(kAddress, "\xFF");
  }

  void add_lists(Marks marks, std::initializer_list<std::string_view> lists) {
    for (const std::string_view list : lists) {
      for (const std::string& phrase : language::word_data()[list]) add(marks, phrase);
    }
  }

  void add(Marks marks, std::string_view phrase) {
    if (marks == mark::kVerb && !text::is_ascii(phrase.back())) marks |= mark::kChineseVerb;
    add_spelling(marks, phrase);
    add_spelling(marks, with_other_signs(phrase));
  }

  void add_spelling(Marks marks, std::string_view phrase) {
    std::uint64_t previous = 0;
    std::uint64_t key = 0;
    std::pmr::string lowered = padded(phrase, std::pmr::new_delete_resource());
    each_token(lowered.data(), phrase.size(), [&](std::uint64_t hash, auto /*at*/, auto /*size*/) {
      key = hash_of_pair(std::exchange(previous, hash), hash);
    });
    likely_[key >> (64 - kBits)] |= marks;
    Entry& entry = exact_[slot_of(key)];
    entry = {key, static_cast<Marks>(entry.marks | marks)};
  }

  std::array<Marks, std::size_t{1} << kBits> likely_{};
  std::array<Entry, kSlots> exact_{};
};

}  // namespace

// Memory that no token fills is never touched.
Tokens::Tokens(std::string_view text)  // NOLINT(*-member-init)
    : text_(text),
      lowered_(padded(text, &memory_)),
      offsets_(uninitialised<std::uint32_t>(text.size())),
      likely_(uninitialised<Marks>(kLead + text.size() + 3)) {
  static constexpr auto kBySize = [] {
    constexpr std::ptrdiff_t kAccountChars = 12;
    std::array<Marks, 17> marks{};
    std::fill(marks.begin() + kAccountChars, marks.end(), mark::kLong);
    return marks;
  }();
  const Lexicon& lexicon = Lexicon::get();
  Marks* const likely = std::fill_n(likely_, kLead, mark::kOpener);
  std::uint32_t* const offsets = offsets_;
  std::size_t count = 0;
  std::uint64_t previous = 0;
  each_token(
      lowered_.data(), text.size(), [&](std::uint64_t hash, std::size_t at, std::size_t size) {
        likely[count] =
            lexicon.likely(hash) | lexicon.likely(hash_of_pair(previous, hash)) | kBySize[size];
        offsets[count++] = static_cast<std::uint32_t>(at);
        previous = hash;
      });
  std::fill_n(likely + count, 3, 0);
  size_ = count;
}

std::size_t Tokens::end_of(std::size_t index) const {
  std::size_t end = index + 1 == size_ ? text_.size() : offsets_[index + 1];
  while (text_[end - 1] == ' ' || text_[end - 1] == '-' || text_[end - 1] == '_') --end;
  return end;
}

std::uint64_t Tokens::hash_at(std::size_t index) const {
  const std::size_t begin = begin_of(index);
  return hash_of(&lowered_[begin], std::min<std::size_t>(end_of(index) - begin, 8));
}

Marks Tokens::marks_of(std::size_t index) const {
  if (likely_marks()[index] == 0) return 0;
  const Lexicon& lexicon = Lexicon::get();
  const std::uint64_t hash = hash_at(index);
  return lexicon.exactly(hash) |
         lexicon.exactly(hash_of_pair(index == 0 ? 0 : hash_at(index - 1), hash));
}

bool needs_folding(std::string_view text) {
  const auto changes = [&](std::size_t offset) {
    const char32_t character = text::next_char(text, offset);
    const bool is_wide_sign =
        character >= U'！' && character <= U'？' && (character < U'０' || character > U'９');
    // ICU finds the property by normalising, which is too slow for the signs of every sentence.
    if (is_wide_sign || character == U'。' || character == U'、') return false;
    return u_hasBinaryProperty(static_cast<UChar32>(character),
                               UCHAR_CHANGES_WHEN_NFKC_CASEFOLDED) != 0;
  };
  std::size_t offset = 0;
  for (; offset + sizeof(Bytes) <= text.size(); offset += sizeof(Bytes)) {
    const Bytes bytes = load_bytes(text.data() + offset);
    if (bits_of(bytes < 0) == 0) continue;
    // First bytes, but for those from E4 to E9, which begin Chinese characters.
    std::uint64_t others = bits_of((bytes < 0) & (bytes >= -64) & ((bytes < -28) | (bytes > -23)));
    for (; others != 0; others &= others - 1) {
      if (changes(offset + static_cast<unsigned>(std::countr_zero(others)))) return true;
    }
  }
  for (; offset < text.size(); ++offset) {
    if (static_cast<unsigned char>(text[offset]) >= 0xC0 && changes(offset)) return true;
  }
  return false;
}

}  // namespace seamline::incident
