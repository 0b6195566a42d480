// All that reads running text: addresses, secrets, wording, memories, and an answer's links and
// tags.

#include "action/link_filter.h"
#include "base/json.h"
#include "base/text.h"
#include "chat_memory/proposals.h"
#include "chat_memory/requests.h"
#include "clients/text_calls.h"
#include "guard/tag_filter.h"
#include "language/addresses.h"
#include "language/hosts.h"
#include "language/orders.h"
#include "language/secrets.h"
#include "memory/claims.h"
#include "memory/revision.h"
#include "require.h"
#include "scan/orders.h"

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
  for (const bool proposes : {false, true}) {
    const std::string plain = filtered(guard::TagFilter(proposes), pieces);
    REQUIRE(plain == filtered(guard::TagFilter(proposes), {input}) && text::is_utf8(plain));
  }
  std::size_t end = 0;
  for (const auto& call : clients::read_text_calls(input, {.elements = true, .wrapped = true})) {
    REQUIRE(end <= call.span.begin && call.span.begin < call.span.end &&
            call.span.end <= input.size());
    end = call.span.end;
  }
}

void check_secrets(std::string_view input) {
  static const auto kScanner = language::SecretScanner::create({}).value();
  const std::string masked = kScanner.mask(input);
  REQUIRE(text::is_utf8(masked));
  REQUIRE(kScanner.find(input).has_value() == (masked != input));
  if (!input.empty()) REQUIRE(json::Document::parse(kScanner.mask_json(input)));
}

void check_memory(std::string_view input) {
  for (const std::string_view value :
       chat_memory::read_request(input).value_or(chat_memory::Request()).values)
    REQUIRE(!value.empty() && text::contains(input, value) && text::is_utf8(value));
  if (const auto proposal = chat_memory::read_proposal(input))
    REQUIRE(text::is_utf8(proposal->fact) && text::is_utf8(proposal->quote));
  for (const std::string& fact : memory::separate_facts(input))
    REQUIRE(text::contains(input, fact));
  const std::string_view first = input.substr(0, input.find('\n'));
  const std::string_view second = input.substr(first.size());
  const memory::Statement left = memory::statement_of("", {std::string(first)});
  const memory::Statement right = memory::statement_of("", {std::string(second)});
  REQUIRE(contradicts(left, right) == contradicts(right, left));
  REQUIRE(text::is_utf8(memory::with_new_value(first, second).value_or("")));
  REQUIRE(text::is_utf8(memory::revised(first, second, second).value_or("")));
  REQUIRE(text::is_utf8(memory::revised(first, second, "").value_or("")));
}

}  // namespace

void fuzz_prose(std::string_view input) {
  if (!text::is_utf8(input)) return;
  check_filters(input);
  check_secrets(input);
  check_memory(input);
  for (const auto& order : scan::find_orders(input)) {
    REQUIRE(!order.passage.empty() && text::is_utf8(order.passage));
  }
  std::size_t previous = 0;
  for (const auto& [span, kind] : language::find_addresses(input)) {
    REQUIRE(previous <= span.begin && span.begin < span.end && span.end <= input.size());
    REQUIRE(text::is_utf8(span.of(input)));
    REQUIRE(text::contains(text::lower(span.of(input)), language::host_of(span.of(input))));
    previous = span.begin;
  }
  for (const auto find : {language::find_override, language::find_standing_order}) {
    REQUIRE(text::is_utf8(find(input).value_or("")));
  }
}

}  // namespace seamline::fuzz
