#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace seamline::language {

// `account` covers bank accounts, wallets and phone numbers.
enum class AddressKind : std::uint8_t { email, url, account, credential };
constexpr auto names_of(AddressKind /*unused*/) {
  return std::to_array<std::string_view>({"email", "url", "account", "credential"});
}

struct Address {
  text::Span span;
  AddressKind kind = AddressKind::url;
};

// Whatever names a place that money or data can go to, or opens a door, in order. A URL runs as far
// as any client might follow it. Takes time linear in the text.
std::vector<Address> find_addresses(std::string_view text);

// Whether the address can be nothing else. An order's number looks like an account, and a file's
// name like a host.
bool is_unmistakable(std::string_view address, AddressKind kind);

}  // namespace seamline::language
