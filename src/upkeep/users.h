#pragma once

#include <vector>

#include "guard/core.h"

namespace seamline::upkeep {

// Empty if none of the owner's rows is intact.
UserName user_of(guard::Core& core, store::Reader& reader, const Owner& owner);

// Everyone who has a memory, a conversation, an approval or a token, sorted.
std::vector<UserName> list_users(guard::Core& core);

}  // namespace seamline::upkeep
