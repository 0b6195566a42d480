#pragma once

#include <seamline/conversation.h>
#include <seamline/policy.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seamline {
inline namespace v1 {
namespace detail {
struct Access;
struct Folder;
}  // namespace detail

struct Value {
  std::string text{};
  bool is_json = false;  // The text is a JSON object, array, number or boolean.

  bool operator==(const Value&) const = default;
};

// One version of a memory.
struct Memory {
  enum class Trust : std::uint8_t {
    low,          // From a conversation with override phrases.
    tainted,      // Written with untrusted content in view, or in a conversation that nobody saw.
    unconfirmed,  // From a clean conversation.
    confirmed,    // A person wrote or approved it.
  };

  std::string id{};
  std::string space{};  // Its namespace.
  std::string key{};    // Empty if it has none.
  Value value{};
  std::int64_t version = 0;
  bool active = false;  // False once deleted, expired or quarantined.
  Trust trust = Trust::low;
  std::string origin{};
  std::string changed_by{};  // Such as "user_edit" or "model_propose".
  std::string reason{};
  std::chrono::system_clock::time_point created_at{};
  std::chrono::system_clock::time_point updated_at{};
};

struct Draft {
  Value value{};
  std::string key{};    // Give one to whatever has one value at a time.
  std::string space{};  // Empty for "user_preference".
  std::string reason{};
  // The id of a memory that it copies. An agent's copy gets no more trust than that has.
  std::string copy_of{};
};

// What the write gate made of a change.
struct Outcome {
  enum class Status : std::uint8_t { applied, unchanged, pending, blocked };

  Status status = Status::blocked;
  std::string reason{};            // Why it waits or was blocked.
  std::string approval_id{};       // Set if it waits.
  std::optional<Memory> memory{};  // As it now stands.
};

// A change that waits for the user.
struct Proposal {
  std::string approval_id{};
  std::string summary{};
  std::string reason{};
};

// One user's memories, as that user or their agent may use them. Cheap to copy and thread-safe, and
// it keeps its store open. An id that isn't this user's throws the Exception "not_found".
class [[gnu::visibility("default")]] Memories {
 public:
  // An agent's overwrites and deletions wait. The user's apply at once, and need a reason.
  Outcome remember(const Draft& draft) const;
  Outcome change(std::string_view id, const Value& value, std::string_view reason) const;
  Outcome forget(std::string_view id, std::string_view reason) const;
  Outcome rollback(std::string_view id, std::int64_t version, std::string_view reason) const;

  // These three give active memories. An empty `space` is the default one in find, and all in the
  // others. Recall gives the best first, and list the newest.
  std::optional<Memory> find(std::string_view key, std::string_view space = {}) const;
  std::vector<Memory> recall(std::string_view query, std::size_t limit = 10,
                             std::string_view space = {}) const;
  std::vector<Memory> list(std::string_view space = {}) const;
  // Oldest first.
  std::vector<Memory> history(std::string_view id) const;

  // Newest first.
  std::vector<Proposal> pending() const;
  // For an agent these throw "forbidden". Approving throws "stale" if the memory has moved on.
  Memory approve(std::string_view approval_id, std::string_view reason = {}) const;
  void reject(std::string_view approval_id, std::string_view reason = {}) const;

 private:
  friend class MemoryStore;
  explicit Memories(std::shared_ptr<const detail::Access> access);

  std::shared_ptr<const detail::Access> access_;
};

// A data folder, which servers and other processes may have open too. Cheap to copy and
// thread-safe. Don't carry one across fork().
class [[gnu::visibility("default")]] MemoryStore {
 public:
  // Creates the folder if it is missing. The rules are those of the configuration that a server
  // last read on this folder, or else the defaults.
  explicit MemoryStore(const std::filesystem::path& folder);
  MemoryStore(const std::filesystem::path& folder, const Policy& policy);

  // For what a model asks. `session` is the conversation's id, if it runs through the gateway.
  Memories for_agent(std::string_view user, std::string_view session = {}) const;
  // The same, judged by what the conversation holds at the time of each write.
  Memories for_agent(const Conversation& conversation) const;
  // For what the user does in person. Never give it to a model: it can approve.
  Memories for_user(std::string_view user) const;

 private:
  std::shared_ptr<detail::Folder> folder_;
};

}  // namespace v1
}  // namespace seamline
