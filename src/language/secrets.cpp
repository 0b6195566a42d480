#include "language/secrets.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "base/json.h"
#include "base/json_writer.h"
#include "base/unfold.h"
#include "language/secret_numbers.h"
#include "language/word_data.h"

namespace seamline::language {
namespace {

// These run on folded text, so they are in lower case.
constexpr auto kKeyFormats = std::to_array<std::string_view>({
    R"((?:sk|xai|pplx)-[\w-]*[a-z0-9]{16}[\w-]*)",       // OpenAI, Anthropic and others
    R"((?:[sr]k_live|[sr]k_test|whsec)_[a-z0-9]{16,})",  // Stripe
    R"((?:gh[pousr]|hf|npm|gsk)_[a-z0-9]{30,})",         // GitHub, Hugging Face, npm, Groq
    R"((?:github_pat_|glpat-|pypi-age)[\w-]{20,})",      // GitHub, GitLab, PyPI
    R"(xox[abeprs]-\d[a-z0-9-]{10,})",                   // Slack
    R"((?:akia|ltai|akid)[a-z0-9]{16,})",                // AWS, Alibaba Cloud, Tencent Cloud
    R"(aiza[\w-]{35,})",                                 // Google
    R"(sg\.[\w-]{16,}\.[\w-]{16,})",                     // SendGrid
    R"(eyj[\w-]{8,}\.eyj[\w-]{8,}\.[\w-]{8,})",          // A signed JSON Web Token
});
constexpr std::string_view kPrivateKey =
    R"(-----begin [a-z0-9 ]*private key[a-z ]*-----(?s:.*?)(?:-----end [a-z0-9 ]*-----|$))";
// What follows a label such as "api key": a long token with a digit, which no word has.
constexpr std::string_view kLabelledKey =
    R"([\s"':=]*(?:(?:is|是|为)[\s"':=]*)?)"
    R"((?:[\w+/-]*\d[a-z0-9+/]{15}|[\w+/-]*[a-z0-9+/]{15}\d)[\w+/=-]*)";
// From "://" to "@". A template's ${NAME}, <name> or *** is no password.
constexpr std::string_view kUrlLogin = R"(://[\w.%+-]*:[\w.~%+=!^-][\w.~%+=!^$*-]*@)";

std::string key_pattern() {
  std::vector<std::string> labels = word_data()["key label"];
  for (std::string& label : labels) {
    label = fmt::format("{}", fmt::join(text::split(label, ' '), "[ _-]?"));
  }
  return fmt::format(R"({}|\b(?:{})|(?:{}){})", kPrivateKey, fmt::join(kKeyFormats, "|"),
                     fmt::join(labels, "|"), kLabelledKey);
}

// Calls `found` with each match that isn't empty, until it returns false.
void each_match(const RE2& pattern, std::string_view text, const auto& found) {
  const re2::StringPiece whole(text.data(), text.size());
  re2::StringPiece match;
  for (std::size_t offset = 0; offset < text.size() && pattern.Match(whole, offset, text.size(),
                                                                     RE2::UNANCHORED, &match, 1);) {
    const auto begin = static_cast<std::size_t>(match.data() - text.data());
    offset = begin + std::max<std::size_t>(match.size(), 1);
    if (!match.empty() && !found(text::Span{begin, offset})) return;
  }
}

void add_url_passwords(std::string_view folded, std::vector<Secret>& found) {
  static const RE2 logins{std::string(kUrlLogin)};
  static const RE2 placeholder(R"((?:your|my|db)?[_-]?(?:pass(?:word|wd)?|pwd|secret)|x+|\.+)");
  each_match(logins, folded, [&](text::Span login) {
    const text::Span password{folded.find(':', login.begin + 1) + 1, login.end - 1};
    if (!RE2::FullMatch(std::string(password.of(folded)), placeholder)) {
      found.push_back({password, "password"});
    }
    return true;
  });
}

// "My wifi password is …", "password: …", "the PIN for my card is 1234". A value has none of the
// shell's characters, so that masking one never hides part of a command.
void add_labelled_passwords(std::string_view folded, std::vector<Secret>& found) {
  static const RE2 labelled([] {
    std::vector<std::string> copulas = word_data()["password copula"];
    for (std::string& copula : copulas) {
      if (text::is_ascii(copula[0])) copula = fmt::format(R"(\b{}\b)", copula);
    }
    return fmt::format(
        R"re((?:({})|\bpin(?: code| number|码)?)(?:(?: (?:for|to|of|on|de|del|du|für) [^\n.:=]{{1,40}}?)?)re"
        R"re((?:["']?\s*([:=])|\s*({})(?: now)?[:\s]*)|(?: to)? ?)\s*["'“]?)re"
        R"re(([a-z0-9!#%*+/?@^_~.,:=\x{{c0}}-\x{{52f}}-]{{3,}}))re",
        fmt::join(word_data()["password label"], "|"), fmt::join(copulas, "|"));
  }());
  static const RE2 named_after(R"([\w!#%*+@^~.-]{4,} is (?:my|our) (?:\w+ )?(?:password|pin)\b)");
  each_match(named_after, folded, [&](text::Span all) {
    const text::Span value{all.begin, folded.find(' ', all.begin)};
    if (std::ranges::any_of(value.of(folded), text::is_digit)) found.push_back({value, "password"});
    return true;
  });
  re2::StringPiece rest(folded.data(), folded.size());
  re2::StringPiece label;
  re2::StringPiece sign;
  re2::StringPiece copula;
  re2::StringPiece written;
  while (RE2::FindAndConsume(&rest, labelled, &label, &sign, &copula, &written)) {
    std::string_view value(written.data(), written.size());
    value = value.substr(0, value.find_last_not_of(".,:?") + 1);
    const bool has_digit = std::ranges::any_of(value, text::is_digit);
    const auto begin = static_cast<std::size_t>(written.data() - folded.data());
    const bool is_told = !copula.empty();
    // As in "password_v2".
    if (text::is_letter(folded[begin - 1])) continue;
    const bool ends_line = rest.empty() || text::contains("\n\"'", {rest.data(), 1});
    const bool is_any_word =
        (is_told || (!sign.empty() && ends_line)) && !word_data().has("not a password", value);
    if (value.size() > 3 &&
        (label.empty() ? std::ranges::all_of(value, text::is_digit) : has_digit || is_any_word))
      found.push_back({{begin, begin + value.size()}, "password"});
  }
}

// In order, with secrets that overlap joined into one.
std::vector<Secret> merged(std::vector<Secret> secrets) {
  std::ranges::stable_sort(secrets, {}, [](const Secret& secret) { return secret.span.begin; });
  std::vector<Secret> joined;
  for (const Secret& secret : secrets) {
    if (joined.empty() || joined.back().span.end <= secret.span.begin) {
      joined.push_back(secret);
    } else {
      joined.back().span.end = std::max(joined.back().span.end, secret.span.end);
    }
  }
  return joined;
}

// " …1111" for a card, and nothing for any other secret.
std::string card_ending(const Secret& secret, std::string_view text) {
  constexpr std::size_t kDigits = 4;
  if (secret.kind != "payment card") return "";
  std::string digits = text::fold(secret.span.of(text));
  std::erase_if(digits, [](char c) { return !text::is_digit(c); });
  return digits.size() < kDigits ? "" : " …" + digits.substr(digits.size() - kDigits);
}

class JsonMasker {
 public:
  explicit JsonMasker(const SecretScanner& scanner) : scanner_(scanner) {}

  std::string mask(json::Value value) {
    if (value.is_object()) return mask_object(value);
    if (!value.is_array()) return mask_scalar(value);
    json::Array array;
    for (const json::Value element : value) array.add(json::Raw{mask(element)});
    return array.str();
  }

  bool changed() const { return changed_; }

 private:
  std::string mask_object(json::Value value) {
    json::Object object;
    std::set<std::string> keys;
    for (const json::Value member : value) {
      std::string key = scanner_.mask(member.key());
      changed_ = changed_ || key != member.key();
      while (!keys.insert(key).second) key += fmt::format(" {}", keys.size());
      object.set(key, json::Raw{mask(member)});
    }
    return object.str();
  }

  std::string mask_scalar(json::Value value) {
    if (!value.is_string() && value.kind() != json::Kind::number) return std::string(value.raw());
    const std::string_view plain = value.is_string() ? value.text() : value.raw();
    std::string masked = scanner_.mask(plain);
    if (masked == plain) {
      // Some secrets are known only by their label, which here is the member's name.
      const auto kind = scanner_.find(fmt::format("{}: {}", value.key(), plain));
      if (!kind || scanner_.find(value.key())) return std::string(value.raw());
      masked = fmt::format("[{}]", *kind);
    }
    changed_ = true;
    return json::quote(masked);
  }

  const SecretScanner& scanner_;
  bool changed_ = false;
};

}  // namespace

struct SecretScanner::Patterns {
  std::vector<std::string> words;  // Folded.
  std::deque<RE2> owners;

  // With `all` false, a search may stop at its first match.
  std::vector<Secret> in_folded(std::string_view folded, bool all) const {
    static const RE2 keys(key_pattern());
    std::vector<Secret> found = find_secret_numbers(folded);
    each_match(keys, folded, [&](text::Span span) {
      found.push_back({span, span.of(folded).starts_with('-') ? "private key" : "API key"});
      return all;
    });
    add_url_passwords(folded, found);
    add_labelled_passwords(folded, found);
    for (const std::string& word : words) {
      for (std::size_t at = 0; (at = folded.find(word, at)) != std::string_view::npos; ++at) {
        if (text::is_word_boundary(folded, at) &&
            text::is_word_boundary(folded, at + word.size())) {
          found.push_back({{at, at + word.size()}, "listed word"});
        }
      }
    }
    add_owners(folded, all, found);
    return found;
  }

  // The owner's patterns also see the text as it came, since they may rely on its case.
  void add_owners(std::string_view text, bool all, std::vector<Secret>& found) const {
    for (const RE2& pattern : owners) {
      each_match(pattern, text, [&](text::Span span) {
        found.push_back({span, "listed pattern"});
        return all;
      });
    }
  }
};

Result<SecretScanner> SecretScanner::create(const SecretRules& rules) {
  auto patterns = std::make_shared<Patterns>();
  for (const std::string& word : rules.words) {
    patterns->words.emplace_back(text::trim(text::fold(word)));
    if (patterns->words.back().empty()) {
      return fail(ErrorKind::invalid, "a secret word is blank; remove it from the list");
    }
  }
  for (const std::string& source : rules.patterns) {
    const RE2& pattern = patterns->owners.emplace_back(source, RE2::Quiet);
    if (!pattern.ok() || RE2::FullMatch("", pattern)) {
      return fail(ErrorKind::invalid,
                  fmt::format("the secret pattern {} {}", json::quote(source),
                              pattern.ok() ? "matches empty text; make it match something"
                                           : "is not valid RE2 syntax: " + pattern.error()));
    }
  }
  return SecretScanner(std::move(patterns));
}

std::optional<std::string_view> SecretScanner::find(std::string_view text) const {
  std::vector<Secret> found = patterns_->in_folded(text::fold(text), false);
  if (found.empty()) patterns_->add_owners(text, false, found);
  if (found.empty()) return std::nullopt;
  return std::ranges::min(found, {}, [](const Secret& secret) { return secret.span.begin; }).kind;
}

std::string SecretScanner::mask(std::string_view text) const {
  std::vector<Secret> found = merged(patterns_->in_folded(text::fold(text), true));
  if (!found.empty()) {
    std::vector<text::Span> spans(found.size());
    std::ranges::transform(found, spans.begin(), &Secret::span);
    spans = text::unfold(text, std::move(spans));
    for (std::size_t index = 0; index < found.size(); ++index) found[index].span = spans[index];
  }
  patterns_->add_owners(text, true, found);

  std::string masked;
  std::size_t offset = 0;
  for (const Secret& secret : merged(std::move(found))) {
    masked += fmt::format("{}[{}{}]", text::Span{offset, secret.span.begin}.of(text), secret.kind,
                          keeps_card_endings_ ? card_ending(secret, text) : "");
    offset = secret.span.end;
  }
  return masked += text.substr(offset);
}

SecretScanner SecretScanner::keeping_card_endings() const {
  SecretScanner copy = *this;
  copy.keeps_card_endings_ = true;
  return copy;
}

std::string SecretScanner::mask_json(std::string_view json) const {
  const auto document = json::Document::parse(json);
  if (!document) return json::quote(mask(json));
  JsonMasker masker(*this);
  std::string masked = masker.mask(document->root());
  return masker.changed() ? masked : std::string(json);
}

}  // namespace seamline::language
