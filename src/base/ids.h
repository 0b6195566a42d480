#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"

namespace seamline {

template <typename Tag>
class Id {
 public:
  Id() = default;
  explicit Id(std::string_view text) : text_(text) {}

  const std::string& str() const { return text_; }
  bool empty() const { return text_.empty(); }
  auto operator<=>(const Id&) const = default;

 private:
  std::string text_;
};

using UserName = Id<struct UserNameTag>;
// The opaque stand-in for a user's name in the database.
using Owner = Id<struct OwnerTag>;
using ConversationId = Id<struct ConversationTag>;
using ApprovalId = Id<struct ApprovalTag>;
using GrantId = Id<struct GrantTag>;
using MemoryId = Id<struct MemoryTag>;
using TokenId = Id<struct TokenTag>;

// "<prefix>_" and 80 random bits in hex.
std::string random_id(std::string_view prefix);

// Names are compared byte for byte. They are 1 to 256 bytes of UTF-8 without control characters.
Result<> check_name(std::string_view what, std::string_view name);
Result<UserName> parse_user_name(std::string_view name);

}  // namespace seamline
