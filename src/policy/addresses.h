#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace seamline::policy {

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

// The host of a URL, with or without a scheme, or the domain of an e-mail address.
std::string_view host_of(std::string_view address);

}  // namespace seamline::policy
