#pragma once

#include <string_view>
#include <vector>

#include "base/text.h"

// The sentence splitter. It works on any UTF-8, folded or not.
namespace seamline::language {

// Whether the character at `offset` is the last of its sentence: a stop before a space, the line
// break after a short line or a paragraph, or a tag that closes a block of HTML.
bool ends_sentence(std::string_view text, std::size_t offset);

// In order. They cover the text.
std::vector<text::Span> sentences_of(std::string_view text);

// The sentence around a span, cut where it runs on for more than a few hundred bytes.
text::Span sentence_around(std::string_view text, text::Span span);

}  // namespace seamline::language
