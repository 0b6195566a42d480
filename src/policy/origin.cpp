#include "policy/origin.h"

#include "base/text.h"

namespace seamline::policy {
namespace {

// In the order of Origin::Kind. A final colon is followed by a name.
constexpr auto kLabels = std::to_array<std::string_view>(
    {"user", "system", "assistant", "tool:first_party:", "tool:third_party:", "retrieval:web",
     "retrieval:document", "memory:long_term", "agent:", "summary", "unverified"});

}  // namespace

Origin::Origin(Kind kind, std::string_view name) : kind_(kind) {
  constexpr std::size_t kLongestName = 64;
  for (std::size_t end = 0, count = 0; end < name.size() && count < kLongestName; ++count) {
    const std::size_t begin = end;
    const char32_t c = text::next_char(name, end);
    const bool is_letter = (text::is_word_char(c) || text::is_han(c)) && !text::is_invisible(c);
    name_ += is_letter || c == '-' || c == '.' ? name.substr(begin, end - begin) : "_";
  }
}

std::optional<Origin> Origin::parse(std::string_view label) {
  for (std::size_t index = 0; index < kLabels.size(); ++index) {
    const std::string_view start = kLabels.at(index);
    if (start.ends_with(':') ? label.starts_with(start) : label == start) {
      return Origin(static_cast<Kind>(index), label.substr(start.size()));
    }
  }
  return std::nullopt;
}

std::string Origin::label() const {
  return std::string(kLabels.at(static_cast<std::size_t>(kind_))) + name_;
}

Trust default_trust(const Origin& origin) {
  switch (origin.kind()) {
    case Origin::Kind::user:
    case Origin::Kind::system:
      return Trust::authority;
    case Origin::Kind::assistant:
    case Origin::Kind::memory:
    case Origin::Kind::summary:
      return Trust::neutral;
    default:
      return Trust::untrusted;
  }
}

}  // namespace seamline::policy
