#pragma once

#include <string>
#include <string_view>

#include "memory/entry.h"

// The bytes that docs/formats.md describes. Decoding throws on others, so check the anchor first.
namespace seamline::memory {

inline Status stored_status(const Version& version) {
  return version.status == Status::expired ? Status::active : version.status;
}

std::string encode(const Version& version);
Version decode_version(std::string_view bytes);

// Without the position and the expiry, which are columns.
std::string encode(const Entry& entry);
Entry decode_entry(std::string_view bytes);

}  // namespace seamline::memory
