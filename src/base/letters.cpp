#include "base/letters.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.h"

namespace seamline::text {
namespace {

UScriptCode script_of(char32_t character) {
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(static_cast<UChar32>(character), &status);
}

}  // namespace

std::string without_accents(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return std::string(text);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFDInstance(status);
  if (U_FAILURE(status) != 0) throw std::runtime_error(u_errorName(status));
  icu::UnicodeString plain;
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t character = next_char(text, offset);
    const UScriptCode script = script_of(character);
    icu::UnicodeString parts;
    const bool has_accent =
        (script == USCRIPT_LATIN || script == USCRIPT_GREEK) &&
        normalizer->getDecomposition(static_cast<UChar32>(character), parts) != 0;
    plain.append(has_accent ? parts.char32At(0) : static_cast<UChar32>(character));
  }
  std::string bytes;
  return plain.toUTF8String(bytes);
}

bool is_capital(char32_t character) {
  return u_isupper(static_cast<UChar32>(character)) != 0;
}

bool is_hangul(char32_t character) {
  return script_of(character) == USCRIPT_HANGUL;
}

bool is_currency(char32_t character) {
  return u_charType(static_cast<UChar32>(character)) == U_CURRENCY_SYMBOL;
}

bool is_symbol(char32_t character) {
  return (U_GET_GC_MASK(static_cast<UChar32>(character)) &
          (U_GC_SC_MASK | U_GC_SM_MASK | U_GC_SO_MASK)) != 0;
}

}  // namespace seamline::text
