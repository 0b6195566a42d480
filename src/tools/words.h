#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/shell.h"

// The words of one simple command.
namespace seamline::tools {

using Words = std::span<const std::string>;

inline bool is_option(std::string_view word) {
  return word.starts_with('-');
}

inline bool is_unknown(std::string_view word) {
  return word.find(kExpansionOpens) != std::string_view::npos;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices);
bool has_any(Words words, std::initializer_list<std::string_view> choices);
bool is_local_path(std::string_view word);
std::string joined(Words words);
std::vector<std::string> operands_of(Words words);
// "--with=x" as "--with" and "x".
std::vector<std::string> with_options_split(Words words);

// "pip" for "/usr/bin/pip3.11".
std::string program_name(std::string_view word);
// How many of the first words a phrase of that list covers, such as 2 for "npm install x"; else 0.
// A word after an option may be its value, and is skipped if it doesn't fit.
std::size_t listed_words(std::string_view list, Words words);
// Whether the words begin with a program that reaches, runs or destroys something.
bool begins_with_far_program(Words words);

}  // namespace seamline::tools
