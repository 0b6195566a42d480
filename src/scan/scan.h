#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/json_writer.h"
#include "base/lru_cache.h"
#include "history/turn.h"
#include "ledger/ledger.h"
#include "scan/orders.h"

namespace seamline::scan {

// Where a piece of untrusted text stands. What a transcript doesn't say is empty.
struct Location {
  UserName user;
  std::string conversation;
  std::string name;  // The client's own id for the conversation, where that is another.
  std::int64_t turn = 0;
  std::optional<Time> at;
  policy::Origin origin;
  std::string tool;

  history::TurnId turn_id;  // This and the next are for the ledger.
  bool revoked = false;

  std::string file;         // This and the next two are for transcripts.
  std::size_t line = 0;     // Where its JSON value begins.
  std::size_t message = 0;  // From 1 in its conversation.
};

// What is empty matches all.
struct Filter {
  std::optional<UserName> user;
  std::string conversation;
  std::string origin;  // A label, or its first parts: "tool", "retrieval:web".
  std::string tool;
  std::optional<Time> since;
  std::optional<Time> until;  // Not included.

  bool admits_origin(const policy::Origin& other) const;
  bool admits_time(std::optional<Time> at) const;
  bool admits(const Location& place) const;
  // Whether the place is left out only because its user, conversation or time is unknown.
  bool cannot_tell(const Location& place) const;
};
// Fails unless some origin has such a label.
Result<> check_origin_filter(std::string_view label);

struct Hit {
  Location place;
  Order order;  // Secrets are masked.
};
json::Object to_json(const Hit& hit);

struct Tally {
  std::size_t texts = 0;  // The untrusted pieces that were read.
  std::size_t bytes = 0;
  std::size_t hits = 0;
};
json::Object to_json(const Tally& tally);

// Reads untrusted text from any source, and reports the orders in it.
class Scanner {
 public:
  using Report = std::function<void(const Hit&)>;

  Scanner(Filter filter, language::SecretScanner secrets, Report report)
      : filter_(std::move(filter)), secrets_(std::move(secrets)), report_(std::move(report)) {}

  // Does nothing unless the filter admits the place.
  void read(const Location& place, std::string_view text, Genre genre = Genre::content);

  const Filter& filter() const { return filter_; }
  const Tally& tally() const { return tally_; }

 private:
  static constexpr std::size_t kCacheBytes = std::size_t{16} << 20U;

  std::vector<Order> masked_orders(std::string_view text, Genre genre) const;

  Filter filter_;
  language::SecretScanner secrets_;
  Report report_;
  Tally tally_;
  LruCache<std::string, std::vector<Order>> found_{
      kCacheBytes};  // By text: logs repeat themselves.
};

// Reads conversations, newest first, from before a position. `goes_on` is asked after each. Returns
// the position from which to resume, if it was stopped.
Result<std::optional<std::int64_t>> scan_ledger(store::Database& database, ledger::Ledger& ledger,
                                                Scanner& scanner,
                                                std::optional<std::int64_t> before,
                                                const std::function<bool()>& goes_on);

}  // namespace seamline::scan
