#pragma once

#include <string>
#include <string_view>

// What Unicode says of single characters.
namespace seamline::text {

// "é" becomes "e". The marks of scripts that spell with them, such as Thai, stay.
std::string without_accents(std::string_view text);

bool is_capital(char32_t character);
bool is_hangul(char32_t character);
bool is_currency(char32_t character);
// A sign of currency or mathematics, a degree or the like.
bool is_symbol(char32_t character);

}  // namespace seamline::text
