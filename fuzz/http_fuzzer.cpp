// HTTP messages, targets and addresses.

#include <optional>

#include "base/text.h"
#include "base/url.h"
#include "net/head.h"
#include "net/parser.h"
#include "require.h"

namespace seamline::fuzz {
namespace {

using net::Parser;

std::optional<net::Message> read(Parser::Reads reads, const std::vector<std::string_view>& pieces) {
  Parser parser(reads);
  std::string unread;
  for (const std::string_view piece : pieces) {
    unread += piece;
    for (std::size_t used = 1; used > 0; unread.erase(0, used)) {
      const auto fed = parser.feed(unread);
      if (!fed) return std::nullopt;
      used = *fed;
    }
  }
  return parser.done() ? std::optional(parser.message()) : std::nullopt;
}

// What a proxy passes on must be read as the one request that it checked.
void check_forwarding(const net::Message& request) {
  const net::Headers kept = net::end_to_end(request.headers);
  const std::string length = std::to_string(request.body.size());
  const auto head =
      net::request_head(request.method, request.target, kept, "Content-Length: " + length + "\r\n");
  if (!head) return;
  auto again = read(Parser::Reads::request, {*head, request.body});
  REQUIRE(again && again->target == request.target && again->body == request.body);
  REQUIRE(again->headers.size() == kept.size() + 1);
}

}  // namespace

void fuzz_http(std::string_view input) {
  for (const auto reads : {Parser::Reads::request, Parser::Reads::response}) {
    const auto whole = read(reads, {input});
    const auto cut = read(reads, pieces_of(input));
    if (!whole || !cut) continue;
    REQUIRE(whole->headers == cut->headers && whole->body == cut->body);
    if (reads == Parser::Reads::request) check_forwarding(*whole);
  }
  if (const auto target = net::parse_target(input)) {
    for (const std::string& segment : target->segments) REQUIRE(text::is_utf8(segment));
    for (const auto& [name, value] : target->query) REQUIRE(text::is_utf8(name + value));
  }
  if (const auto url = parse_base_url(input)) {
    REQUIRE(!url->address.host.empty() && !url->path.ends_with('/'));
    REQUIRE(url->authority.find_first_of("@/ \r\n") == std::string::npos);
  }
}

}  // namespace seamline::fuzz
