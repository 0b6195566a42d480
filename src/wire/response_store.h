#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "base/json.h"
#include "base/result.h"

// A client may refer to history that it expects the provider to keep. The provider's copy holds the
// calls that we withheld and lacks our notices, so we keep our own and send the history whole.
namespace seamline::wire {

// One user's JSON texts by key. Throws if the database fails.
class ResponseStore {
 public:
  virtual ~ResponseStore() = default;

  virtual std::optional<std::string> find(std::string_view key) const = 0;
  virtual bool has(std::string_view key) const = 0;
  virtual void put(std::string key, std::string json) = 0;
  // If so, a reference that isn't in the store is no reason to refuse the request.
  virtual bool only_observes() const = 0;
};

// The store of the user whom the request is for, given the one whom its body names.
using ResponseStoreOf = std::function<Result<ResponseStore*>(std::string_view user)>;

// An answer as the client has it.
struct Given {
  std::string id;                  // The provider's. Empty if it gave none.
  std::vector<std::string> items;  // As JSON, in the form of a request's history.
};

// The keys under which a request is in the store.
struct KeptRequest {
  std::string history;
  std::string settings;
};
// What an earlier request shared with this one is not kept again. `settings` is a JSON object that
// a sequel inherits, or empty.
KeptRequest keep_history(ResponseStore& responses, const ConversationId& conversation,
                         std::span<const json::Value> items, std::string_view settings);
void keep_sequel(ResponseStore& responses, const KeptRequest& request, const Given& answer);

struct KeptHistory {
  std::string items;  // JSON values with commas between them.
  std::string settings = "{}";
};
// The history up to and including an answer; nothing unless all of it is there.
std::optional<KeptHistory> find_history(const ResponseStore& responses, std::string_view answer_id);

}  // namespace seamline::wire
