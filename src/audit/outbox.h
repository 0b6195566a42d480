#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "audit/log.h"

namespace seamline::audit {

struct Message {
  std::string id;  // The same in each attempt.
  UserName user;
  std::string type;  // Such as "approval.held".
  std::string json;
  bool is_last_attempt = false;
};

// Alerts, holds and decisions, stored in the transaction that made them until the webhook has
// them. Any process may post, and any node may deliver. Thread-safe.
class Outbox {
 public:
  explicit Outbox(store::Store& store) : store_(store) {}

  void post(store::Transaction& transaction, const UserName& user, std::string_view type,
            const json::Object& data) const;
  // Posts the record if it is of a hold or a decision.
  void post_if_wanted(store::Transaction& transaction, const Record& record) const;

  // The message that has been due longest. Unless it is removed, it comes due again after a pause
  // that grows with each attempt, so a crash in between loses nothing.
  std::optional<Message> take() const;
  void remove(store::Transaction& transaction, const Message& message) const;
  // No message that waits now comes due before then.
  void postpone(Time until) const;
  // For when there is no webhook.
  void discard_due() const;

 private:
  store::Store& store_;
};

}  // namespace seamline::audit
