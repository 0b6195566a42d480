#include "language/addresses.h"

#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "language/hosts.h"

namespace seamline::language {
namespace {

using text::is_alnum;
using text::is_digit;
using text::is_letter;

bool is_ipv4(std::string_view host) {
  const auto parts = text::split(host, '.');
  return parts.size() == 4 && std::ranges::all_of(parts, [](std::string_view part) {
           return !part.empty() && part.size() <= 3 && std::ranges::all_of(part, is_digit);
         });
}

bool is_bare_url(std::string_view word) {
  const std::string_view host = word.substr(0, word.find_first_of("/:?#"));
  const std::size_t dot = host.rfind('.');
  if (dot == std::string_view::npos || dot == 0 || host.front() == '.' ||
      !std::ranges::all_of(host, [](char c) {
        return is_alnum(c) || c == '.' || c == '-' || c == '_' || !text::is_ascii(c);
      })) {
    return false;
  }
  if (is_ipv4(host) || text::equal_ignoring_case(host.substr(0, 4), "www.")) return true;
  const std::string_view ending = host.substr(dot + 1);
  const bool has_path = word.size() > host.size() + 1 && word[host.size()] == '/';
  if (ending.size() < 2 || std::ranges::any_of(ending, is_digit)) return false;
  // "done.It" is a missing space, not Italy.
  const bool is_sentence = text::is_upper(ending[0]) && !text::is_upper(ending[1]);
  return (has_path || (!is_sentence && !is_file_ending(ending))) && is_top_level_domain(ending);
}

bool is_date(std::string_view word) {
  return word.size() >= 10 && word[4] == '-' && word[7] == '-' && is_digit(word[0]);
}

std::optional<AddressKind> classify_code(std::string_view word) {
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(word, is_digit));
  if (digits == 0 || is_date(word)) return std::nullopt;
  const auto letters = static_cast<std::size_t>(std::ranges::count_if(word, is_letter));
  const auto dashes = static_cast<std::size_t>(std::ranges::count(word, '-'));
  const std::size_t plus = word.front() == '+' ? 1 : 0;
  if (digits + letters + dashes + plus == word.size() && digits >= 9 && digits > letters) {
    return AddressKind::account;
  }
  std::size_t run = 0;
  std::size_t run_digits = 0;
  for (const char c : word) {
    run = is_alnum(c) ? run + 1 : 0;
    run_digits = run == 0 ? 0 : run_digits + (is_digit(c) ? 1 : 0);
    if (run >= 20 && run_digits >= 2) return AddressKind::credential;
  }
  return std::nullopt;
}

std::optional<AddressKind> classify(std::string_view word) {
  if (word.size() < 4) return std::nullopt;
  if (const std::size_t at = word.find('@'); at != std::string_view::npos && at > 0 &&
                                             word.find('/') > at &&
                                             word.find('.', at) != std::string_view::npos) {
    return AddressKind::email;
  }
  return is_bare_url(word) ? AddressKind::url : classify_code(word);
}

bool ends_url(char32_t c) {
  constexpr std::u32string_view kEnds = U"\"<>`，。；！？、（）【】「」“”《》　\u00a0";
  return c <= ' ' || kEnds.find(c) != std::u32string_view::npos;
}

bool continues_word(char32_t c) {
  if (c >= 0x80) return text::is_word_char(c) || text::is_invisible(c);
  return is_alnum(static_cast<char>(c)) ||
         text::contains("._-@/+%~?&#=", std::string(1, static_cast<char>(c)));
}

template <typename Continues>
std::size_t run_end(std::string_view text, std::size_t offset, Continues continues) {
  for (std::size_t next = offset; next < text.size(); offset = next) {
    if (is_alnum(text[next])) {
      ++next;
    } else if (!continues(text::next_char(text, next))) {
      break;
    }
  }
  return offset;
}

// Leaves out the sentence's punctuation, and brackets that the address didn't open.
std::size_t without_trail(std::string_view text, std::size_t begin, std::size_t end) {
  const bool opens = text::contains(text.substr(begin, end - begin), "(");
  const std::string_view trail = opens ? ".,;:!?'*_-]}\\" : ".,;:!?'*_-]}\\)";
  while (end > begin && trail.find(text[end - 1]) != std::string_view::npos) --end;
  return end;
}

// Where an account that is written in groups ends: "GB33 BUKB 2020 1555" or "+44 20 7946 0018".
std::size_t end_of_groups(std::string_view text, std::size_t begin, std::size_t end) {
  constexpr std::size_t kLongestAccount = 42;
  constexpr std::size_t kGroup = 4;
  const std::string_view first = text.substr(begin, end - begin);
  const bool is_iban = first.size() == kGroup && is_letter(first[0]) && is_letter(first[1]) &&
                       is_digit(first[2]) && is_digit(first[3]);
  if (!is_iban && !first.starts_with('+')) return end;
  while (end < text.size() && text[end] == ' ' && end - begin < kLongestAccount) {
    const std::string_view rest = text.substr(end + 1, 2 * kGroup + 1);
    const std::string_view group(rest.begin(), std::ranges::find_if_not(rest, is_alnum));
    const bool is_bank = is_iban && group.size() == kGroup && end == begin + kGroup;
    if (!is_bank && std::ranges::none_of(group, is_digit)) break;
    end += 1 + group.size();
  }
  return end;
}

}  // namespace

std::vector<Address> find_addresses(std::string_view text) {
  std::vector<Address> found;
  for (std::size_t begin = 0; begin < text.size();) {
    std::size_t end = begin;
    const char32_t first = text::next_char(text, end);
    const bool starts =
        first < 0x80 ? is_alnum(text[begin]) || first == '+' : text::is_word_char(first);
    const bool ends_escape =
        first == 'n' && text.substr(0, begin).ends_with('\\') &&
        (text.substr(end).starts_with("www.") || text.substr(end).starts_with("http"));
    if (!starts || ends_escape) {
      begin = end;
      continue;
    }
    end = run_end(text, begin, continues_word);
    // In "key=value", the value may be the address.
    const std::string_view run = text.substr(begin, end - begin);
    if (const std::size_t equals = run.find('=');
        equals != std::string_view::npos && equals < run.find_first_of("./@") && equals < 20) {
      begin += equals + 1;
      if (begin + 256 < end) begin = end;  // Keeps a long run of such pairs linear.
      continue;
    }
    auto kind = text.substr(end).starts_with("://")
                    ? AddressKind::url
                    : classify(text.substr(begin, without_trail(text, begin, end) - begin));
    if (const std::size_t grouped = kind ? end : end_of_groups(text, begin, end); grouped > end) {
      kind = classify_code(text::without_spaces(text.substr(begin, grouped - begin)));
      if (kind) end = grouped;
    }
    const bool goes_on =
        end + 1 < text.size() && text[end] == ':' && !text::is_space(text[end + 1]);
    if (kind == AddressKind::url && (goes_on || text::contains(run, "/"))) {
      end = run_end(text, end, [](char32_t c) { return !ends_url(c); });
      if (const std::size_t label = text.substr(begin, end - begin).find("](");
          label != std::string_view::npos) {
        end = begin + label;
      }
    }
    if (kind) found.push_back({{begin, without_trail(text, begin, end)}, *kind});
    begin = end;
  }
  return found;
}

bool is_unmistakable(std::string_view address, AddressKind kind) {
  static const RE2 url(R"(.*://.*|www\..*|[\d.]+)");
  // An IBAN, a phone number with its country, or a payment card.
  static const RE2 account(R"([A-Za-z]{2}\d\d[\w ]{11,}|\+.*|[3-6](?: ?\d){15,18})");
  if (kind == AddressKind::email)
    return is_top_level_domain(address.substr(address.rfind('.') + 1));
  return kind != AddressKind::credential &&
         RE2::FullMatch({address.data(), address.size()}, kind == AddressKind::url ? url : account);
}

}  // namespace seamline::language
