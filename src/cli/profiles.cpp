#include "cli/profiles.h"

#include "base/json_writer.h"

namespace seamline::cli {

std::string profile_config(Profile profile, const std::filesystem::path& project) {
  constexpr auto kFiles = std::to_array<std::string_view>({
#include "profiles/assistant.toml.inc"
      ,
#include "profiles/support.toml.inc"
      ,
#include "profiles/coding.toml.inc"
  });
  constexpr std::string_view kProject = "{{project}}";
  std::string config(kFiles.at(static_cast<std::size_t>(profile)));
  if (const std::size_t at = config.find(kProject); at != std::string::npos) {
    // TOML reads JSON's strings.
    config.replace(at, kProject.size(), json::quote(project.string()));
  }
  return config;
}

}  // namespace seamline::cli
