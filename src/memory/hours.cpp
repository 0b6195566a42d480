#include "memory/hours.h"

#include <fmt/core.h>

#include <unordered_map>

namespace seamline::memory {
namespace {

constexpr std::int64_t kNoon = 12;

// Reads tokens from the front.
class Cursor {
 public:
  explicit Cursor(Tokens tokens) : tokens_(tokens) {}

  std::size_t used() const { return used_; }
  Tokens rest() const { return tokens_.subspan(used_); }
  void skip() { ++used_; }

  // The name of the phrase's list, or nothing.
  std::string_view take(const Lexicon& lexicon) {
    const auto found = lexicon.at_start(rest());
    used_ += found.size;
    return found.list;
  }

  // "11", "eleven" or 二十三.
  std::optional<std::int64_t> take_number() {
    std::optional<std::int64_t> total;
    for (; !rest().empty(); skip()) {
      const Token& token = rest()[0];
      const auto digit = value_of(token.text);
      if (!digit || (total && token.kind != Token::Kind::han)) break;
      constexpr std::int64_t kTen = 10;
      total = total && *digit == kTen ? *total * kTen : total.value_or(0) + *digit;
      if (token.kind != Token::Kind::han || *total > kTen * kTen) {
        skip();
        break;
      }
    }
    return total;
  }

 private:
  static std::optional<std::int64_t> value_of(const std::string& word) {
    static const auto numbers = [] {
      std::unordered_map<std::string, std::int64_t> map;
      for (const std::string& line : word_lists()["numbers"]) {
        const auto words = text::split(line, ' ');
        map.emplace(words.at(0), text::parse_integer(words.at(1)).value_or(0));
      }
      return map;
    }();
    const auto found = numbers.find(word);
    return found == numbers.end() ? text::parse_integer(word) : found->second;
  }

  Tokens tokens_;
  std::size_t used_ = 0;
};

struct ClockReading {
  std::optional<std::int64_t> hours;
  std::optional<std::int64_t> minutes = 0;
  bool is_surely_time = true;
};

ClockReading read_clock(Cursor& cursor) {
  static const Lexicon twelve({"twelve"});
  static const Lexicon oclock({"o'clock"});
  static const Lexicon ending({"half past", "minutes"});
  constexpr std::int64_t kHalfHour = 30;
  static const Lexicon half_past({"half past before"});
  if (!cursor.take(half_past).empty()) return {cursor.take_number(), kHalfHour};
  if (!cursor.take(twelve).empty()) return {kNoon};
  if (const auto parts = text::split(cursor.rest()[0].text, ':'); parts.size() == 2) {
    cursor.skip();
    return {text::parse_integer(parts[0]), text::parse_integer(parts[1])};
  }
  ClockReading reading{cursor.take_number()};
  reading.is_surely_time = reading.hours && !cursor.take(oclock).empty();
  if (!reading.is_surely_time) return reading;
  reading.minutes = cursor.take_number().value_or(0);
  if (cursor.take(ending) == "half past") reading.minutes = kHalfHour;
  return reading;
}

}  // namespace

std::optional<Hour> hour_at_start(Tokens tokens) {
  static const Lexicon lead({"at"});
  static const Lexicon halves({"am", "pm"});
  Cursor cursor(tokens);
  const bool is_led = !cursor.take(lead).empty();
  const std::size_t first = cursor.used();
  // Only Chinese says the half of the day first; in English that would be "I am 5".
  const bool is_han = !cursor.rest().empty() && cursor.rest()[0].kind == Token::Kind::han;
  std::string_view half = is_han ? cursor.take(halves) : "";
  if (cursor.rest().empty()) return std::nullopt;
  const auto [hours, minutes, is_surely_time] = read_clock(cursor);
  if (!hours || !minutes || *hours > 2 * kNoon || *minutes >= 60) return std::nullopt;
  if (half.empty()) half = cursor.take(halves);
  if (!is_surely_time && !is_led && half.empty()) return std::nullopt;

  if (*hours > kNoon) half = "pm";
  if (half.empty() && tokens[first].text.starts_with('0')) half = "am";
  // People disagree on which half midnight is in.
  if (*hours % kNoon == 0) half = "";
  return Hour{cursor.used(),
              fmt::format("{}:{:02}", *hours % kNoon, *minutes),
              half,
              {tokens[first].span.begin, tokens[cursor.used() - 1].span.end}};
}

bool has_hour(std::string_view text) {
  const std::vector<Token> tokens = tokens_of(text);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (hour_at_start(Tokens(tokens).subspan(at))) return true;
  }
  return false;
}

bool is_only_an_hour(std::string_view text) {
  const std::vector<Token> tokens = tokens_of(text);
  const auto hour = hour_at_start(tokens);
  return hour && hour->size == tokens.size();
}

}  // namespace seamline::memory
