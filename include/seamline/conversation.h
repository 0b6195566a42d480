#pragma once

#include <seamline/policy.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seamline {
inline namespace v1 {
namespace detail {
struct Agent;
struct Transcript;
}  // namespace detail

enum class Role : std::uint8_t { system, user, assistant, tool };

struct Call {
  std::string id{};
  std::string name{};
  std::string arguments{};  // A JSON object, as the model wrote it.

  bool operator==(const Call&) const = default;
};

// Store every member exactly: the seal covers them all.
struct Message {
  Role role = Role::user;
  std::string text{};
  std::vector<Call> calls{};  // Those that an assistant message makes.
  std::string call_id{};      // The call that a tool message answers.
  // Set it where the text isn't the role's own: "retrieval:web", "retrieval:document", "summary",
  // "memory:long_term", "agent:NAME" or "unverified". Such a message is untrusted.
  std::string origin{};
  // The parts that aren't text, or their digests, in any encoding. They are untrusted.
  std::string attachments{};
  std::string seal{};  // Set by Conversation::add.

  bool operator==(const Message&) const = default;
};

struct Tool {
  std::string name{};
  std::string description{};
  std::string schema{};  // The JSON Schema of its arguments; may be empty.
};

struct Finding {
  enum class Kind : std::uint8_t {
    altered,   // Its seal doesn't fit its content, this user and conversation, or any key.
    inserted,  // It has no seal.
    moved,     // It is out of order, or repeated.
    removed,   // What came before it is missing.
  };

  Kind kind = Kind::altered;
  std::size_t message = 0;  // An index into Conversation::messages().

  bool operator==(const Finding&) const = default;
};

// One cause for holding a call.
struct Reason {
  std::string rule{};         // Such as "from_prose".
  std::string explanation{};  // For the user, in their language.
  std::string argument{};     // This and the value are empty if it concerns the whole call.
  std::string value{};
  std::string origin{};                  // Of the text that caused it; may be empty.
  std::optional<std::size_t> message{};  // The index of the message with that text.
};

struct Verdict {
  bool held = false;     // Don't run the call unless a person approves it.
  std::string effect{};  // Such as "read" or "pay".
  // At the level `observe` nothing is held, and these say what would have been.
  std::vector<Reason> reasons{};
};

// One agent's keys, tools and policy. Immutable, cheap to copy and thread-safe.
class [[gnu::visibility("default")]] Guard {
 public:
  // Each key is a secret of at least 32 bytes. The first seals and all verify, so to rotate, put a
  // new one in front. Throws an Exception for a short key or a schema that isn't JSON.
  explicit Guard(const std::vector<std::string>& keys, std::vector<Tool> tools = {},
                 const Policy& policy = {});

  // 256 random bits, in hex.
  static std::string generate_key();

 private:
  friend class Conversation;

  std::shared_ptr<const detail::Agent> agent_;
};

// A history that carries its own proof, so that it needs no database. One thread may use it at a
// time. Where policy rejects tampering, add, wrap, judge and filter throw if there is a finding.
class [[gnu::visibility("default")]] Conversation {
 public:
  // Verifies the messages that were stored. Seals hold only for the same `user` and `id`.
  Conversation(const Guard& guard, std::string user, std::string id,
               std::vector<Message> stored = {});
  Conversation(Conversation&&) noexcept = default;
  Conversation& operator=(Conversation&&) noexcept = default;

  const std::vector<Message>& messages() const;
  // Empty if what was stored is intact.
  const std::vector<Finding>& findings() const;

  // Seals a new message and appends it. The reference is valid until the next add.
  const Message& add(Message message);

  // What to send to the model: the messages with origins marked, and without seals.
  std::vector<Message> wrap() const;
  // Ask before adding the answer that makes the call.
  Verdict judge(const Call& call) const;
  // An answer's text, with links and images that could carry data out disabled.
  std::string filter(std::string_view answer) const;

 private:
  friend class MemoryStore;

  std::shared_ptr<detail::Transcript> transcript_;
};

}  // namespace v1
}  // namespace seamline
