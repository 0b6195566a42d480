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

// An alert's user and the admins each acknowledge it for themselves, since it may be about either.
enum class Audience : std::uint8_t { admins, user };

struct Acknowledgement {
  Time at;
  std::string by;  // Empty while the alert is open.
};

struct Alert {
  UserName user;  // Empty if it concerns the whole store.
  AlertKind kind = AlertKind::broken_anchor;
  std::string subject;  // The id of a memory, an approval or a conversation; may be empty.
  std::string summary;
  std::string details = "{}";  // A JSON object.

  std::string id;
  std::int64_t position = 0;  // For paging.
  Time created_at;
  Acknowledgement of_user;
  Acknowledgement of_admins;

  const Acknowledgement& acknowledgement(Audience audience) const {
    return audience == Audience::user ? of_user : of_admins;
  }
};

json::Object to_json(const Alert& alert, Audience audience = Audience::admins);

struct AlertQuery {
  std::optional<UserName> user;
  std::optional<AlertKind> kind;
  std::optional<AlertStatus> status;
  std::optional<std::int64_t> before;  // A position.
  std::size_t limit = 100;
  Audience audience = Audience::admins;  // For whom it has that status.
};

// What a person should look at. A row that was edited is never returned. Thread-safe.
class Alerts {
 public:
  static constexpr std::size_t kMaxOpen = 200;  // For each user and kind.

  Alerts(store::Store& store, Log& log) : store_(store), log_(log) {}

  // Stores and logs it, and posts it to the outbox, unless one of its kind is open for its
  // subject. The caller has masked its secrets.
  void raise(store::Transaction& transaction, Alert alert) const;
  // Acknowledges or reopens it. Changes nothing if it has that status for the audience already.
  void set_status(store::Transaction& transaction, Alert& alert, Audience audience,
                  AlertStatus status, std::string_view by, std::string_view reason) const;
  // The ids of the user's alerts about one subject.
  std::vector<std::string> ids_about(store::Reader& reader, const UserName& user,
                                     std::string_view subject) const;

  std::optional<Alert> find(store::Reader& reader, std::string_view id) const;
  // Newest first.
  std::vector<Alert> list(store::Reader& reader, const AlertQuery& query) const;
  std::size_t count_open(store::Reader& reader, const std::optional<UserName>& user,
                         Audience audience = Audience::admins) const;

  void check(store::Reader& reader, Verifier& verifier) const;

 private:
  // Returns the row's anchor.
  std::string save(store::Transaction& transaction, const Alert& alert) const;

  store::Store& store_;
  Log& log_;
};

}  // namespace seamline::audit
