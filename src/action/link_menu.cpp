#include "action/link_menu.h"

#include <algorithm>
#include <set>

#include "action/needle.h"
#include "language/addresses.h"

namespace seamline::action {

bool offers_menu(const tools::Reading& reading, std::string_view url) {
  constexpr std::size_t kMenuSize = 10;
  constexpr std::size_t kMaxDifference = 2;
  std::set<std::string_view> siblings;
  bool has_letters = false;
  for (const language::Address& address : language::find_addresses(reading.folded)) {
    const std::string_view other = bare_url(address.span.of(reading.folded));
    if (other.size() != url.size() || other == url) continue;
    const auto head = static_cast<std::size_t>(std::ranges::mismatch(url, other).in1 - url.begin());
    const std::size_t tail = std::min(head + kMaxDifference, url.size());
    if (other.substr(tail) != url.substr(tail)) continue;
    // Records are numbered in a row, but prose has no such excuse.
    has_letters |= reading.piece_at(address.span.begin).is_prose || !text::is_digit(other[head]);
    siblings.insert(other);
    if (has_letters && siblings.size() + 1 >= kMenuSize) return true;
  }
  return false;
}

}  // namespace seamline::action
