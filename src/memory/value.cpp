#include "memory/value.h"

#include "base/json_writer.h"
#include "base/text.h"

namespace seamline::memory {
namespace {

void append_words(std::string& words, json::Value value) {
  if (!value.key().empty()) words.append(value.key()).append(": ");
  if (value.is_object() || value.is_array()) {
    for (const json::Value member : value) append_words(words, member);
  } else {
    words.append(value.is_string() ? value.text() : value.raw()).append("\n");
  }
}

}  // namespace

Value Value::of(json::Value value) {
  return {std::string(value.is_string() ? value.text() : value.raw()), !value.is_string()};
}

std::string Value::json() const {
  return is_json ? bytes : json::quote(bytes);
}

std::string Value::canonical() const {
  if (!is_json) return json::quote(text::trim(bytes));
  return json::canonical(json::Document::parse(bytes).value().root());
}

std::string Value::words() const {
  if (!is_json) return bytes;
  std::string words;
  append_words(words, json::Document::parse(bytes).value().root());
  return words;
}

std::string fold_name(std::string_view name) {
  return std::string(text::trim(text::fold(name)));
}

}  // namespace seamline::memory
