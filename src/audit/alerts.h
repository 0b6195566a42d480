#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "audit/log.h"
#include "audit/verifier.h"

namespace seamline::audit {

enum class AlertKind : std::uint8_t {
  repeated_change,
  foreign_overwrite,
  executable_wording,
  broken_anchor,
  changed_definition,
};
constexpr auto names_of(AlertKind /*unused*/) {
  return std::to_array<std::string_view>({"repeated_change", "foreign_overwrite",
                                          "executable_wording", "broken_anchor",
                                          "changed_definition"});
}

enum class AlertStatus : std::uint8_t { open, acknowledged };
constexpr auto names_of(AlertStatus /*unused*/) {
  return std::to_array<std::string_view>({"open", "acknowledged"});
}

struct Alert {
  UserName user;  // Empty if it concerns the whole store.
  AlertKind kind = AlertKind::broken_anchor;
  std::string subject;  // The id of a memory, an approval or a conversation; may be empty.
  std::string summary;
  std::string details = "{}";  // A JSON object.

  std::string id;
  std::int64_t position = 0;  // For paging.
  AlertStatus status = AlertStatus::open;
  Time created_at;
  Time acknowledged_at;
  std::string acknowledged_by;
};

json::Object to_json(const Alert& alert);

struct AlertQuery {
  std::optional<UserName> user;
  std::optional<AlertKind> kind;
  std::optional<AlertStatus> status;
  std::optional<std::int64_t> before;  // A position.
  std::size_t limit = 100;
};

// What a person should look at. A row that was edited is never returned. Thread-safe.
class Alerts {
 public:
  static constexpr std::size_t kMaxOpen = 200;  // For each user and kind.

  Alerts(store::Store& store, Log& log) : store_(store), log_(log) {}

  // Stores and logs it, and posts it to the outbox, unless one of its kind is open for its
  // subject. The caller has masked its secrets.
  void raise(store::Transaction& transaction, Alert alert) const;
  // Changes nothing if it is acknowledged already.
  void acknowledge(store::Transaction& transaction, Alert& alert, std::string_view by,
                   std::string_view reason) const;

  std::optional<Alert> find(store::Reader& reader, std::string_view id) const;
  // Newest first.
  std::vector<Alert> list(store::Reader& reader, const AlertQuery& query) const;
  std::size_t count_open(store::Reader& reader, const std::optional<UserName>& user) const;

  void check(store::Reader& reader, Verifier& verifier) const;

 private:
  // Returns the row's anchor.
  std::string save(store::Transaction& transaction, const Alert& alert) const;

  store::Store& store_;
  Log& log_;
};

}  // namespace seamline::audit
