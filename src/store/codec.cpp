#include "store/codec.h"

#include "base/fields.h"
#include "store/layout.h"
#include "store/user_keys.h"

namespace seamline::store {

Owner Codec::owner_of(const UserName& user) const {
  return Owner(user.empty() ? "system" : keys_.lookup_hash(pack("owner", user)));
}

std::string Codec::encode(const Owner& owner, std::string_view bytes, Secrecy secrecy) const {
  if (secrecy == Secrecy::plain && !user_keys_.encrypts_all()) {
    return std::string(1, kPlainBody).append(bytes);
  }
  return kEncryptedBody + user_keys_.encrypt(owner, bytes);
}

std::optional<std::string> Codec::decode(const Owner& owner, std::string_view body) const {
  if (body.starts_with(kPlainBody)) return std::string(body.substr(1));
  if (body.starts_with(kEncryptedBody)) return user_keys_.decrypt(owner, body.substr(1));
  return std::nullopt;
}

Sealed Codec::seal(const Owner& owner, std::string_view place, std::string_view bytes,
                   Secrecy secrecy) const {
  return {encode(owner, bytes, secrecy), keys_.sign(pack("row", owner, place, bytes))};
}

std::optional<std::string> Codec::open(const Owner& owner, std::string_view place,
                                       std::string_view body, std::string_view anchor) const {
  auto bytes = decode(owner, body);
  if (!bytes || !keys_.verify(pack("row", owner, place, *bytes), anchor)) return std::nullopt;
  return bytes;
}

}  // namespace seamline::store
