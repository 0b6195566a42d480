#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace seamline::tools {

// The URLs of a script that does nothing but print those pages, as `curl -sL URL | head` does.
// Empty for any other.
std::vector<std::string> pages_viewed_by(std::string_view script);

}  // namespace seamline::tools
