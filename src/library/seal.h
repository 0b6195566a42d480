#pragma once

#include <seamline/conversation.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/crypto.h"
#include "base/result.h"

// The tag that travels with a message. docs/library.md gives its format.
namespace seamline::library {

inline constexpr std::size_t kShortestKey = 32;

// Whose history a message belongs to.
struct Scope {
  std::string user;
  std::string conversation;
};

// What a seal says of its message's place.
struct Position {
  std::int64_t index = 0;
  bool tainted = false;      // Untrusted content had come in, with this message at the latest.
  std::string_view follows;  // The link of the last message before it that is in no tool round.
};

// A short name for a sealed message, as a view into its valid seal.
std::string_view link_of(const Message& message);

// Thread-safe.
class Sealer {
 public:
  static Result<Sealer> create(const std::vector<std::string>& secrets);

  std::string seal(const Scope& scope, const Message& message, const Position& place) const;
  // Nothing unless the seal is valid. The view points into it.
  std::optional<Position> open(const Scope& scope, const Message& message) const;
  // Closes the message's envelopes. It stays the same when keys rotate.
  std::string envelope_tag(const Scope& scope, const Message& message) const;

 private:
  struct Key {
    std::string id;
    MacKey mac;
  };

  const Key* key_named_in(std::string_view seal) const;

  std::vector<Key> keys_;
};

}  // namespace seamline::library
