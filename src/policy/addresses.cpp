#include "policy/addresses.h"

#include <algorithm>
#include <optional>

namespace seamline::policy {
namespace {

using text::is_alnum;
using text::is_digit;
using text::is_letter;

// Endings that nearly always mean a file or a member, though a few are also countries' domains.
constexpr auto kFileEndings = std::to_array<std::string_view>(
    {"bak",  "bin",   "cfg",  "conf", "cpp",  "css", "csv",  "dat", "db",   "doc",  "docx", "env",
     "exe",  "gif",   "go",   "gz",   "hpp",  "htm", "html", "ini", "java", "jpeg", "jpg",  "js",
     "json", "jsonl", "jsx",  "key",  "lock", "log", "md",   "mp3", "mp4",  "pdf",  "pem",  "php",
     "png",  "ppt",   "pptx", "py",   "rb",   "rs",  "rst",  "sh",  "sql",  "svg",  "tar",  "tmp",
     "toml", "ts",    "tsx",  "txt",  "wav",  "xls", "xlsx", "xml", "yaml", "yml",  "zip"});
constexpr auto kLongDomainEndings = std::to_array<std::string_view>(
    {"app",   "biz",     "blog",  "click",  "cloud", "club",     "com",     "dev",  "edu",
     "email", "example", "gov",   "icu",    "info",  "internal", "invalid", "link", "live",
     "local", "net",     "onion", "online", "org",   "page",     "pro",     "shop", "site",
     "space", "store",   "tech",  "test",   "top",   "vip",      "website", "wang", "xyz"});

bool is_among(std::string_view word, const auto& list) {
  return std::ranges::any_of(list,
                             [&](auto item) { return text::equal_ignoring_case(item, word); });
}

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
      !std::ranges::all_of(
          host, [](char c) { return is_alnum(c) || c == '.' || c == '-' || !text::is_ascii(c); })) {
    return false;
  }
  if (is_ipv4(host) || text::equal_ignoring_case(host.substr(0, 4), "www.")) return true;
  const std::string_view ending = host.substr(dot + 1);
  const bool has_path = word.size() > host.size() + 1 && word[host.size()] == '/';
  if (ending.size() < 2 || std::ranges::any_of(ending, is_digit)) return false;
  if (has_path) return true;
  if (is_among(ending, kFileEndings)) return false;
  // "done.It" is a missing space, not Italy.
  const bool is_sentence = text::is_upper(ending[0]) && !text::is_upper(ending[1]);
  return is_among(ending, kLongDomainEndings) || (ending.size() == 2 && !is_sentence);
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

}  // namespace

std::vector<Address> find_addresses(std::string_view text) {
  std::vector<Address> found;
  for (std::size_t begin = 0; begin < text.size();) {
    std::size_t end = begin;
    const char32_t first = text::next_char(text, end);
    const bool starts =
        first < 0x80 ? is_alnum(text[begin]) || first == '+' : text::is_word_char(first);
    if (!starts) {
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

std::string_view host_of(std::string_view address) {
  if (const std::size_t scheme = address.find("//");
      scheme != std::string_view::npos && scheme == address.find('/')) {
    address.remove_prefix(scheme + 2);
  }
  address = address.substr(0, address.find_first_of("/?#\\"));
  if (const std::size_t at = address.rfind('@'); at != std::string_view::npos) {
    address.remove_prefix(at + 1);
  }
  return address.substr(0, address.starts_with('[') ? address.find(']') + 1 : address.find(':'));
}

}  // namespace seamline::policy
