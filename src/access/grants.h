#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "audit/log.h"
#include "audit/verifier.h"

namespace seamline::access {

namespace queries {
struct GrantRow;
}

// "Always allow": one user vouches for one value, in one argument of one tool.
struct Grant {
  GrantId id;
  UserName user;
  std::string tool;
  std::string argument;
  std::string value;
  ConversationId conversation;  // Where the call was held.
  ApprovalId approval;
  std::string given_by;
  Time given_at;
  bool withdrawn = false;
  bool is_for_conversation = false;  // It counts only in `conversation`.
  std::int64_t position = 0;         // For paging.
};

// A row that was edited, or put back to an older state, is never returned. Thread-safe.
class Grants {
 public:
  Grants(store::Store& store, audit::Log& log, language::SecretScanner secrets);

  // Sets the id and the time. The same value granted again keeps its id.
  Grant give(store::Transaction& transaction, Grant grant);
  void set_withdrawn(store::Transaction& transaction, Grant& grant, bool withdrawn,
                     std::string_view by, std::string_view reason);

  // The value is compared byte for byte.
  bool covers(store::Reader& reader, const UserName& user, std::string_view tool,
              std::string_view argument, std::string_view value,
              const ConversationId& conversation = {}) const;
  std::optional<Grant> find(store::Reader& reader, const GrantId& id) const;
  // Newest first, withdrawn ones too.
  std::vector<Grant> list(store::Reader& reader, const std::optional<UserName>& user) const;

  void check(store::Reader& reader, audit::Verifier& verifier) const;

 private:
  std::optional<Grant> open(store::Reader& reader, const queries::GrantRow& row) const;
  std::string key_of(const Grant& grant) const;
  void save(store::Transaction& transaction, const Grant& grant, std::string_view by,
            std::string_view reason);

  store::Store& store_;
  audit::Log& log_;
  language::SecretScanner secrets_;
};

}  // namespace seamline::access
