#pragma once

#include <string_view>

// A client's path is /v1/OPERATION, or one of Azure's: /openai/OPERATION, /openai/v1/OPERATION and
// /openai/deployments/NAME/OPERATION. The results point into the arguments.
namespace seamline::gateway {

// Such as "/chat/completions". Empty if the path has none of those forms.
std::string_view operation_of(std::string_view path);

// Where a request goes at its upstream: the two parts, joined.
struct UpstreamPath {
  std::string_view base;
  std::string_view target;
};
// `base` is the path of the upstream's URL, and `target` is one that has an operation.
UpstreamPath upstream_path(std::string_view base, std::string_view target);

}  // namespace seamline::gateway
