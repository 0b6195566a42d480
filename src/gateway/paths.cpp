#include "gateway/paths.h"

#include <algorithm>

#include "base/text.h"

namespace seamline::gateway {
namespace {

constexpr std::string_view kVersion = "/v1";
constexpr std::string_view kAzure = "/openai";

// Takes `folder` off the front of `path`, if more follows it.
bool enter(std::string_view& path, std::string_view folder) {
  if (!path.starts_with(folder) || !path.substr(folder.size()).starts_with('/')) return false;
  path.remove_prefix(folder.size());
  return true;
}

// A provider may resolve dots and escapes, and so be led to another route.
bool is_deployment_name(std::string_view name) {
  return !name.empty() && text::is_alnum(name.front()) && std::ranges::all_of(name, [](char c) {
    return text::is_alnum(c) || c == '-' || c == '_' || c == '.';
  });
}

}  // namespace

std::string_view operation_of(std::string_view path) {
  const bool is_azures = enter(path, kAzure);
  if (enter(path, kVersion)) return path;
  if (!is_azures) return {};
  if (!enter(path, "/deployments")) return path;
  const std::size_t end = std::min(path.find('/', 1), path.size());
  return is_deployment_name(path.substr(1, end - 1)) ? path.substr(end) : std::string_view();
}

// Azure's forms each say where they begin, so one upstream URL serves them all.
UpstreamPath upstream_path(std::string_view base, std::string_view target) {
  if (enter(target, kVersion)) return {base, target};
  for (const std::string_view folder : {kVersion, kAzure}) {
    if (base.ends_with(folder)) base.remove_suffix(folder.size());
  }
  return {base, target};
}

}  // namespace seamline::gateway
