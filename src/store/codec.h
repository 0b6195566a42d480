#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "base/keyring.h"

namespace seamline::store {

class UserKeys;

// `plain` is encrypted too in a store that encrypts everything.
enum class Secrecy : std::uint8_t { plain, encrypted };

// What goes into a row's `body` and `anchor` columns.
struct Sealed {
  std::string body;
  std::string anchor;
};

// The one way by which users' text enters and leaves the database. Thread-safe.
class Codec {
 public:
  Codec(const Keyring& keys, UserKeys& user_keys) : keys_(keys), user_keys_(user_keys) {}

  // The system's rows, which have no user, have the owner "system".
  Owner owner_of(const UserName& user) const;

  // A format byte and the bytes. Call it inside the write that stores them, since it may make the
  // owner's key.
  std::string encode(const Owner& owner, std::string_view bytes, Secrecy secrecy) const;
  std::optional<std::string> decode(const Owner& owner, std::string_view body) const;

  // `place` is pack() of the table's name and the row's other columns, so that the anchor covers
  // those too, and a body cannot move to another row.
  Sealed seal(const Owner& owner, std::string_view place, std::string_view bytes,
              Secrecy secrecy = Secrecy::plain) const;
  // Nothing if the row was edited.
  std::optional<std::string> open(const Owner& owner, std::string_view place, std::string_view body,
                                  std::string_view anchor) const;

 private:
  const Keyring& keys_;
  UserKeys& user_keys_;
};

}  // namespace seamline::store
