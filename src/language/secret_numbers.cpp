#include "language/secret_numbers.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <span>
#include <string>

#include "language/word_data.h"

namespace seamline::language {
namespace {

constexpr std::size_t kSsnDigits = 9;
constexpr std::size_t kMaxDigits = 19;

int number_of(std::string_view digits) {
  return static_cast<int>(text::parse_integer(digits).value_or(0));
}

struct Issuer {
  int first;  // The range of a card's first four digits.
  int last;
  std::size_t shortest;
  std::size_t longest;
};

// Visa's old 13-digit numbers are left out: they look like German and Japanese bar codes.
constexpr auto kIssuers = std::to_array<Issuer>({
    {2200, 2204, 16, 19},  // Mir
    {2221, 2720, 16, 16},  // Mastercard
    {3000, 3059, 14, 16},  // Diners Club
    {3400, 3499, 15, 15},  // American Express
    {3528, 3589, 16, 19},  // JCB
    {3600, 3699, 14, 16},  // Diners Club
    {3700, 3799, 15, 15},  // American Express
    {3800, 3999, 14, 16},  // Diners Club
    {4000, 4999, 16, 16},  // Visa
    {4000, 4999, 19, 19},  // Visa
    {5018, 5038, 16, 19},  // Maestro
    {5100, 5599, 16, 16},  // Mastercard
    {6011, 6011, 16, 19},  // Discover
    {6200, 6299, 16, 19},  // UnionPay
    {6440, 6599, 16, 19},  // Discover
    {6759, 6763, 16, 19},  // Maestro
});

bool passes_luhn(std::string_view digits) {
  int sum = 0;
  bool doubled = digits.size() % 2 == 0;
  for (const char c : digits) {
    const int digit = (c - '0') * (doubled ? 2 : 1);
    sum += digit / 10 + digit % 10;
    doubled = !doubled;
  }
  return sum % 10 == 0;
}

bool is_card(std::string_view digits) {
  const int prefix = number_of(digits.substr(0, 4));
  const auto issues = [&](const Issuer& issuer) {
    return prefix >= issuer.first && prefix <= issuer.last && digits.size() >= issuer.shortest &&
           digits.size() <= issuer.longest;
  };
  return std::ranges::any_of(kIssuers, issues) && passes_luhn(digits);
}

// A region, a date of birth, a serial, and an ISO 7064 MOD 11-2 check character.
bool is_prc_id(std::string_view number) {
  if (number.size() != 18 || number[0] == '0' || number[0] == '9') return false;
  const int year = number_of(number.substr(6, 4));
  const auto born =
      std::chrono::year(year) / number_of(number.substr(10, 2)) / number_of(number.substr(12, 2));
  int sum = 0;
  for (const char c : number) sum = (sum * 2 + (c == 'x' ? 10 : c - '0')) % 11;
  return year >= 1900 && year < 2100 && born.ok() && sum == 1;
}

bool is_possible_ssn(std::string_view digits) {
  return digits.size() == kSsnDigits && !digits.starts_with("000") && !digits.starts_with("666") &&
         digits[0] != '9' && digits.substr(3, 2) != "00" && !digits.ends_with("0000");
}

enum class Gap : std::uint8_t { none, space, dash, dot };

// Digits with nothing between them.
struct Group {
  text::Span span;
  Gap gap_before = Gap::none;

  std::size_t size() const { return span.end - span.begin; }
};
using Groups = std::span<const Group>;

// Moves `offset` to the next group, if only a short separator stands before it.
Gap cross_gap(std::string_view text, std::size_t& offset) {
  Gap gap = Gap::space;
  std::size_t next = offset;
  for (int count = 0; count < 3 && next < text.size(); ++count) {
    const char32_t c = text::next_char(text, next);
    if (c == '-' || (c >= U'\u2010' && c <= U'\u2015') || c == U'\u2212') {
      gap = Gap::dash;
    } else if (c == '.' && count == 0) {
      gap = Gap::dot;
    } else if (c >= 0x80 || !text::is_space(static_cast<char>(c)) || gap == Gap::dot) {
      break;
    }
    if (next < text.size() && text::is_digit(text[next])) {
      offset = next;
      return gap;
    }
  }
  return Gap::none;
}

bool has_sizes(Groups groups, std::initializer_list<std::size_t> sizes) {
  return std::ranges::equal(groups, sizes, {}, &Group::size);
}

bool is_grouped_like_card(Groups groups) {
  const auto is_four = [](const Group& group) { return group.size() == 4; };
  return has_sizes(groups, {4, 6, 5}) || has_sizes(groups, {4, 6, 4}) ||
         (groups.size() >= 4 && std::all_of(groups.begin(), groups.end() - 1, is_four));
}

// A run of groups, such as "2026 4111 1111 1111 1111". A secret is some of its whole groups: trying
// each offset within a group would find a card in most long numbers.
class Run {
 public:
  Run(std::string_view text, Groups groups) : text_(text), groups_(groups) {}

  void find(std::vector<Secret>& found) const {
    if (is_iban()) return;
    for (std::size_t first = 0; first < groups_.size(); ++first) {
      std::string digits;
      for (std::size_t last = first; last < groups_.size(); ++last) {
        if (digits.size() + groups_[last].size() > kMaxDigits) break;
        // Within a table of figures, no secret is written in more groups than a card.
        if (last - first >= 5 && groups_.size() > kMaxDigits) break;
        digits += groups_[last].span.of(text_);
        if (digits.size() >= kSsnDigits) {
          check(groups_.subspan(first, last - first + 1), digits, found);
        }
      }
    }
  }

 private:
  void check(Groups part, const std::string& digits, std::vector<Secret>& found) const {
    const text::Span span{part.front().span.begin, part.back().span.end};
    if (is_possible_ssn(digits) && (is_written_as_ssn(part) || follows_ssn_label(span))) {
      found.push_back({span, "US social security number"});
    }
    if (digits.size() < 14 || !may_be_one_number(part) || is_inside_hash(span)) return;
    if (text_.substr(span.end).starts_with('x') && is_prc_id(digits + 'x')) {
      found.push_back({{span.begin, span.end + 1}, "PRC identity number"});
    } else if (is_prc_id(digits)) {
      found.push_back({span, "PRC identity number"});
    } else if (is_card(digits)) {
      found.push_back({span, "payment card"});
    }
  }

  Gap gap_after(Groups part) const {
    const auto next = static_cast<std::size_t>(part.data() - groups_.data()) + part.size();
    return next < groups_.size() ? groups_[next].gap_before : Gap::none;
  }

  // Unusual grouping counts only if it takes the whole run, or any table of figures would match.
  bool may_be_one_number(Groups part) const {
    const auto follows_dot = [](const Group& group) { return group.gap_before == Gap::dot; };
    if (is_grouped_like_card(part)) return true;
    if (std::ranges::any_of(part, follows_dot)) return false;  // A decimal fraction.
    return part.size() == 1 || part.size() == groups_.size() || has_sizes(part, {6, 8, 4}) ||
           has_sizes(part, {6, 8, 3});
  }

  bool is_written_as_ssn(Groups part) const {
    if (!has_sizes(part, {3, 2, 4}) || part[1].gap_before != part[2].gap_before) return false;
    if (part[1].gap_before != Gap::dash) return groups_.size() == part.size();
    return part[0].gap_before != Gap::dash && gap_after(part) != Gap::dash;
  }

  bool follows_ssn_label(text::Span span) const {
    static const std::vector<std::string>& labels = word_data()["ssn label"];
    const std::size_t begin = span.begin - std::min<std::size_t>(span.begin, 40);
    const std::string_view before = text_.substr(0, span.begin);
    return std::ranges::any_of(labels, [&](const std::string& label) {
      for (std::size_t at = begin; (at = before.find(label, at)) != std::string_view::npos; ++at) {
        if (text::is_word_boundary(text_, at)) return true;
      }
      return false;
    });
  }

  // Long hexadecimal ids hold runs of digits by chance.
  bool is_inside_hash(text::Span span) const {
    constexpr std::size_t kShortestHash = 20;
    const auto is_hex = [](char c) { return text::is_digit(c) || (c >= 'a' && c <= 'f'); };
    const auto is_short = [&] { return span.end - span.begin < kShortestHash; };
    if (!std::ranges::all_of(span.of(text_), is_hex)) return false;
    while (is_short() && span.begin > 0 && is_hex(text_[span.begin - 1])) --span.begin;
    while (is_short() && span.end < text_.size() && is_hex(text_[span.end])) ++span.end;
    return !is_short();
  }

  // A country's two letters, then digits that pass the MOD 97-10 check.
  bool is_iban() const {
    const std::size_t begin = groups_.front().span.begin;
    if (begin < 2 || groups_.front().size() < 2) return false;
    const std::string_view country = text_.substr(begin - 2, 2);
    if (!std::ranges::all_of(country, text::is_letter)) return false;
    int rest = 0;
    for (const char c : text::Span{begin + 2, groups_.back().span.end}.of(text_)) {
      if (text::is_digit(c)) rest = (rest * 10 + (c - '0')) % 97;
    }
    for (const char c : country) rest = (rest * 100 + (c - 'a' + 10)) % 97;
    return (rest * 100 + number_of(text_.substr(begin, 2))) % 97 == 1 &&
           text::is_word_boundary(text_, begin - 2);
  }

  std::string_view text_;
  Groups groups_;
};

}  // namespace

std::vector<Secret> find_secret_numbers(std::string_view folded) {
  std::vector<Secret> found;
  std::vector<Group> groups;
  for (std::size_t offset = 0; offset < folded.size(); ++offset) {
    if (!text::is_digit(folded[offset])) continue;
    groups.clear();
    std::size_t digits = 0;
    for (Gap gap = Gap::none; groups.empty() || gap != Gap::none; gap = cross_gap(folded, offset)) {
      const std::size_t begin = offset;
      while (offset < folded.size() && text::is_digit(folded[offset])) ++offset;
      groups.push_back({{begin, offset}, gap});
      digits += offset - begin;
    }
    if (digits >= kSsnDigits) Run(folded, groups).find(found);
  }
  return found;
}

}  // namespace seamline::language
