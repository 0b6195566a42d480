#pragma once

#include <vector>

#include "upkeep/services.h"

namespace seamline::upkeep {

// Empty if none of the owner's rows is intact.
UserName user_of(const Services& services, store::Reader& reader, const Owner& owner);

// Everyone who has a memory, a conversation, an approval or a token, sorted.
std::vector<UserName> list_users(const Services& services);

}  // namespace seamline::upkeep
