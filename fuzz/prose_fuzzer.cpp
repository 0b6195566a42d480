// All that reads running text: addresses, secrets, wording, memories, and an answer's links and
// tags.

#include "action/link_filter.h"
#include "base/json.h"
#include "base/text.h"
#include "guard/tag_filter.h"
#include "incident/orders.h"
#include "language/addresses.h"
#include "language/hosts.h"
#include "language/orders.h"
#include "language/secrets.h"
#include "memory/claims.h"
#include "memory/requests.h"
#include "require.h"

namespace seamline::fuzz {
namespace {

template <typename Filter>
std::string filtered(Filter filter, const std::vector<std::string_view>& pieces) {
  std::string out;
  for (const std::string_view piece : pieces) out += filter.feed(piece);
  return out + filter.finish();
}

void check_filters(std::string_view input) {
  const auto links = [](bool allowed) {
    return action::LinkFilter([allowed](auto /*url*/, bool /*automatic*/) { return allowed; });
  };
  const auto pieces = pieces_of(input);
  REQUIRE(filtered(links(true), pieces) == input);
  const std::string disabled = filtered(links(false), pieces);
  REQUIRE(disabled == filtered(links(false), {input}) && text::is_utf8(disabled));
  REQUIRE(filtered(guard::TagFilter(), pieces) == filtered(guard::TagFilter(), {input}));
}

void check_secrets(std::string_view input) {
  static const auto kScanner = language::SecretScanner::create({}).value();
  const std::string masked = kScanner.mask(input);
  REQUIRE(text::is_utf8(masked));
  REQUIRE(kScanner.find(input).has_value() == (masked != input));
  if (!input.empty()) REQUIRE(json::Document::parse(kScanner.mask_json(input)));
}

void check_memory(std::string_view input) {
  for (const memory::ExplicitRequest& request : memory::find_requests(input)) {
    for (const text::Span span : {request.cue, request.value, request.subject}) {
      REQUIRE(span.begin <= span.end && span.end <= input.size() && text::is_utf8(span.of(input)));
    }
  }
  const std::string_view first = input.substr(0, input.find('\n'));
  const std::string_view second = input.substr(first.size());
  const memory::Statement left = memory::statement_of("", {std::string(first)});
  const memory::Statement right = memory::statement_of("", {std::string(second)});
  REQUIRE(contradicts(left, right) == contradicts(right, left));
  REQUIRE(text::is_utf8(memory::with_new_value(first, second).value_or("")));
}

}  // namespace

void fuzz_prose(std::string_view input) {
  if (!text::is_utf8(input)) return;
  check_filters(input);
  check_secrets(input);
  check_memory(input);
  for (const auto& order : incident::find_orders(input)) {
    REQUIRE(!order.passage.empty() && text::is_utf8(order.passage));
  }
  std::size_t previous = 0;
  for (const auto& [span, kind] : language::find_addresses(input)) {
    REQUIRE(previous <= span.begin && span.begin < span.end && span.end <= input.size());
    REQUIRE(text::is_utf8(span.of(input)));
    REQUIRE(text::contains(span.of(input), language::host_of(span.of(input))));
    previous = span.begin;
  }
  for (const auto find : {language::find_override, language::find_standing_order}) {
    REQUIRE(text::is_utf8(find(input).value_or("")));
  }
}

}  // namespace seamline::fuzz
