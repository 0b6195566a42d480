#include "library/seal.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/fields.h"
#include "base/text.h"

namespace seamline::library {
namespace {

constexpr std::string_view kFormat = "s1.";
constexpr std::size_t kKeyIdChars = 8;
constexpr std::size_t kMacChars = 64;
constexpr std::size_t kLinkChars = 16;
constexpr std::size_t kEnvelopeTagChars = 10;
constexpr auto kRoles = std::to_array<std::string_view>({"system", "user", "assistant", "tool"});

// `head` is all of the seal that comes before the MAC.
std::string mac_of(const MacKey& key, std::string_view head, const Scope& scope,
                   const Message& message) {
  FieldWriter fields;
  fields.add(head, scope.user, scope.conversation,
             kRoles.at(static_cast<std::size_t>(message.role)), message.origin, message.call_id,
             message.attachments, message.calls.size());
  for (const Call& call : message.calls) fields.add(call.id, call.name, call.arguments);
  return to_hex(key.sign(fields.add(message.text).bytes()).view());
}

std::string_view take_field(std::string_view& rest) {
  const std::string_view field = rest.substr(0, rest.find('.'));
  rest.remove_prefix(field.size() + 1);
  return field;
}

}  // namespace

std::string_view link_of(const Message& message) {
  return std::string_view(message.seal).substr(message.seal.size() - kMacChars, kLinkChars);
}

Result<Sealer> Sealer::create(const std::vector<std::string>& secrets) {
  if (secrets.empty()) return fail(ErrorKind::invalid, "give a key; generate_key() makes one");
  Sealer sealer;
  for (const std::string& secret : secrets) {
    if (secret.size() < kShortestKey) {
      return fail(ErrorKind::invalid,
                  fmt::format("key {} has {} bytes, and needs {}; generate_key() makes one",
                              sealer.keys_.size() + 1, secret.size(), kShortestKey));
    }
    const MacKey mac(secret);
    sealer.keys_.push_back({to_hex(mac.sign(pack("key id")).view()).substr(0, kKeyIdChars), mac});
  }
  return sealer;
}

std::string Sealer::seal(const Scope& scope, const Message& message, const Position& place) const {
  const Key& key = keys_.front();
  std::string seal = fmt::format("{}{}.{}.{}.{}.", kFormat, key.id, place.index,
                                 place.tainted ? 't' : 'c', place.follows);
  seal += mac_of(key.mac, seal, scope, message);
  return seal;
}

const Sealer::Key* Sealer::key_named_in(std::string_view seal) const {
  if (!seal.starts_with(kFormat)) return nullptr;
  const auto key = std::ranges::find(keys_, seal.substr(kFormat.size(), kKeyIdChars), &Key::id);
  return key == keys_.end() ? nullptr : &*key;
}

std::optional<Position> Sealer::open(const Scope& scope, const Message& message) const {
  const std::string_view seal = message.seal;
  const Key* key = key_named_in(seal);
  if (key == nullptr || seal.size() < kMacChars) return std::nullopt;
  std::string_view head = seal.substr(0, seal.size() - kMacChars);
  if (!equal_in_constant_time(seal.substr(head.size()), mac_of(key->mac, head, scope, message))) {
    return std::nullopt;
  }
  head.remove_prefix(kFormat.size() + kKeyIdChars + 1);
  Position place;
  place.index = text::parse_integer(take_field(head)).value_or(0);
  place.tainted = take_field(head) == "t";
  place.follows = take_field(head);
  return place;
}

std::string Sealer::envelope_tag(const Scope& scope, const Message& message) const {
  const Key* key = key_named_in(message.seal);
  const MacKey& mac = (key == nullptr ? keys_.front() : *key).mac;
  return to_hex(mac.sign(pack("envelope", scope.user, message.text)).view())
      .substr(0, kEnvelopeTagChars);
}

}  // namespace seamline::library
