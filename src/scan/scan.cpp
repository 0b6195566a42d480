#include "scan/scan.h"

#include <fmt/core.h>

#include "history/describe.h"
#include "ledger/copy.h"

namespace seamline::scan {
namespace {

using policy::Trust;

void scan_turn(Scanner& scanner, const ledger::ConversationCopy& recorded,
               const history::Turn& turn) {
  Location place{.user = recorded.header.user,
                 .conversation = recorded.header.id.str(),
                 .name = recorded.header.name,
                 .turn = turn.number,
                 .at = turn.at,
                 .tool = turn.answers.name,
                 .turn_id = turn.id,
                 .revoked = recorded.conversation.is_revoked(turn)};
  // An order may run across the parts of one message.
  for (auto part = turn.segments.begin(); part != turn.segments.end();) {
    const history::Segment& first = *part;
    text::Span span = first.span;
    while (++part != turn.segments.end() && part->origin == first.origin &&
           part->trust == first.trust) {
      span.end = part->span.end;
    }
    place.origin = first.origin;
    const bool instructs = turn.role == history::Role::definitions || first.is_clients();
    if (first.trust == Trust::untrusted) {
      scanner.read(place, span.of(turn.text), instructs ? Genre::instructions : Genre::content);
    }
  }
  for (const history::Note& note : turn.notes) {
    place.origin = note.origin;
    if (note.trust == Trust::untrusted) scanner.read(place, note.text);
  }
}

void scan_conversation(Scanner& scanner, const ledger::ConversationCopy& recorded) {
  for (const history::Turn* turn : recorded.conversation.turns())
    scan_turn(scanner, recorded, *turn);
}

}  // namespace

bool Filter::admits_origin(const policy::Origin& other) const {
  return origin.empty() || (other.label() + ':').starts_with(origin + ':');
}

bool Filter::admits_time(std::optional<Time> at) const {
  if (!at) return !since && !until;
  return *at >= since.value_or(Time::min()) && *at < until.value_or(Time::max());
}

bool Filter::admits(const Location& place) const {
  return (!user || *user == place.user) &&
         (conversation.empty() || conversation == place.conversation ||
          conversation == place.name) &&
         (tool.empty() || tool == place.tool) && admits_time(place.at) &&
         admits_origin(place.origin);
}

bool Filter::cannot_tell(const Location& place) const {
  Filter known = *this;
  if (place.user.empty()) known.user.reset();
  if (place.conversation.empty()) known.conversation.clear();
  if (!place.at) known.since = known.until = std::nullopt;
  return !admits(place) && known.admits(place);
}

Result<> check_origin_filter(std::string_view label) {
  for (const std::string_view rest : {"", ":name", ":third_party:name", ":web", ":long_term"}) {
    if (policy::Origin::parse(std::string(label).append(rest))) return {};
  }
  return fail(ErrorKind::invalid,
              fmt::format("no origin is called \"{}\"; try tool, tool:third_party:NAME, retrieval, "
                          "agent, memory, summary or unverified",
                          text::printable(text::shorten(label, 100))),
              "unknown_origin");
}

json::Object to_json(const Hit& hit) {
  const Location& place = hit.place;
  json::Object object;
  if (!place.file.empty()) {
    object.set("file", place.file).set("line", place.line).set("message", place.message);
  }
  return object.set_or_null("user", place.user)
      .set_or_null("conversation", place.conversation)
      .set("turn", place.turn)
      .set_or_null("turn_id", place.turn_id)
      .set("at", place.at)
      .set("origin", place.origin.label())
      .set_or_null("tool", place.tool)
      .set("kind", hit.order.kind)
      .set("passage", hit.order.passage)
      .set("revoked", place.revoked);
}

json::Object to_json(const Tally& tally) {
  return json::Object().set("turns", tally.texts).set("bytes", tally.bytes);
}

std::vector<Order> Scanner::masked_orders(std::string_view text, Genre genre) const {
  std::vector<Order> orders = find_orders(text, genre);
  // A passage can begin inside a secret, such as a private key, and then no longer look like one.
  if (!orders.empty() && secrets_.find(text)) {
    const OrderKind kind = orders.front().kind;
    orders = find_orders(secrets_.mask(text), genre);
    if (orders.empty()) {
      orders.emplace_back().kind = kind;
      orders.back().passage = "[the passage is masked as part of a secret]";
    }
  }
  for (Order& order : orders) order.passage = secrets_.mask(order.passage);
  return orders;
}

void Scanner::read(const Location& place, std::string_view text, Genre genre) {
  if (text.empty() || !filter_.admits(place)) return;
  ++tally_.texts;
  tally_.bytes += text.size();
  const std::string key = std::string(1, static_cast<char>(genre)).append(text);
  auto orders = found_.find(key);
  if (!orders) {
    constexpr std::size_t kOverhead = 200;
    orders = std::make_shared<std::vector<Order>>(masked_orders(text, genre));
    found_.put(key, orders, (3 * text.size()) + kOverhead);
  }
  for (const Order& order : *orders) {
    ++tally_.hits;
    report_({place, order});
  }
}

Result<std::optional<std::int64_t>> scan_ledger(store::Database& database, ledger::Ledger& ledger,
                                                Scanner& scanner,
                                                std::optional<std::int64_t> before,
                                                const std::function<bool()>& goes_on) {
  using Resume = Result<std::optional<std::int64_t>>;
  const Filter& filter = scanner.filter();
  return database.read([&](store::Reader& reader) -> Resume {
    std::optional<std::int64_t> resume;
    if (!filter.conversation.empty()) {
      const UserName user = filter.user.value_or(UserName());
      const auto recorded =
          ledger::copy_for(ledger, reader, {access::Role::admin, user},
                           ledger::conversation_named(ledger, reader, user, filter.conversation));
      if (!recorded) return fail(recorded.error());
      scan_conversation(scanner, *recorded);
      return resume;
    }
    const auto visit = [&](const ledger::ConversationCopy& recorded) {
      scan_conversation(scanner, recorded);
      if (!goes_on()) resume = recorded.header.position;
      return !resume;
    };
    ledger::each_copy(ledger, reader, filter.user, visit, before);
    return resume;
  });
}

}  // namespace seamline::scan
