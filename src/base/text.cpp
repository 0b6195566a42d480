#include "base/text.h"

#include <fmt/core.h>
#include <simdjson.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <stdexcept>

namespace seamline::text {
namespace {

const std::uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

UChar32 icu_char(char32_t character) {
  return static_cast<UChar32>(character);
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  return simdjson::validate_utf8(bytes.data(), bytes.size());
}

std::size_t find(std::string_view text, std::string_view part, std::size_t from) {
  if (from >= text.size() || part.size() > text.size() - from) return std::string_view::npos;
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? std::string_view::npos
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, to_lower, to_lower);
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = to_lower(c);
  return lowered;
}

std::string without_spaces(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, is_space);
  return kept;
}

std::string collapse_spaces(std::string_view text) {
  std::string collapsed;
  collapsed.reserve(text.size());
  for (const char c : trim(text)) {
    if (!is_space(c)) {
      collapsed += c;
    } else if (collapsed.back() != ' ') {
      collapsed += ' ';
    }
  }
  return collapsed;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

std::string fold(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return lower(text);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  std::string folded;
  icu::StringByteSink<std::string> sink(&folded, static_cast<std::int32_t>(text.size()));
  if (normalizer != nullptr) {
    normalizer->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink,
                              nullptr, status);
  }
  if (U_FAILURE(status) != 0) throw std::runtime_error(u_errorName(status));
  return folded;
}

char32_t next_char(std::string_view text, std::size_t& offset) {
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(bytes_of(text), offset, text.size(), character);
  return static_cast<char32_t>(character);
}

char32_t previous_char(std::string_view text, std::size_t& offset) {
  UChar32 character = 0;
  auto index = static_cast<std::int32_t>(offset);
  U8_PREV_OR_FFFD(bytes_of(text), 0, index, character);
  offset = static_cast<std::size_t>(index);
  return static_cast<char32_t>(character);
}

bool is_invisible(char32_t character) {
  return character >= 0x80 &&
         u_hasBinaryProperty(icu_char(character), UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
}

bool is_han(char32_t character) {
  return character >= 0x2e80 && uscript_hasScript(icu_char(character), USCRIPT_HAN) != 0 &&
         u_isalpha(icu_char(character)) != 0;
}

bool is_word_char(char32_t character) {
  if (character < 0x80) return is_alnum(static_cast<char>(character));
  if (character == U'ー') return false;  // It lengthens kana, but belongs to no script.
  const UChar32 c = icu_char(character);
  UErrorCode status = U_ZERO_ERROR;
  return (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK)) != 0 &&
         uscript_breaksBetweenLetters(uscript_getScript(c, &status)) == 0;
}

bool is_word_boundary(std::string_view text, std::size_t offset) {
  if (offset == 0 || offset >= text.size()) return true;
  std::size_t before = offset;
  return !is_word_char(previous_char(text, before)) || !is_word_char(next_char(text, offset));
}

std::string shorten(std::string_view text, std::size_t max_chars) {
  std::size_t offset = 0;
  std::size_t last = 0;
  for (std::size_t count = 0; count < max_chars && offset < text.size(); ++count) {
    last = offset;
    next_char(text, offset);
  }
  return offset == text.size() ? std::string(text) : std::string(text.substr(0, last)) + "…";
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t begin = offset;
    const char32_t character = next_char(text, offset);
    const auto category = U_GET_GC_MASK(icu_char(character));
    if (character == '\n') {
      shown += "\\n";
    } else if (character == 0xfffd) {
      shown += "\ufffd";
    } else if (is_invisible(character) ||
               (category & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0) {
      shown += fmt::format("\\u{{{:04x}}}", static_cast<std::uint32_t>(character));
    } else {
      shown += text.substr(begin, offset - begin);
    }
  }
  return shown;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const UChar32 character = icu_char(next_char(text, offset));
    if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) continue;
    const int kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

}  // namespace seamline::text
