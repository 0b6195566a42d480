#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "cli/command.h"
#include "config/settings.h"
#include "guard/core.h"

// Finds the data folder and the configuration that a command works with.
namespace seamline::cli {

inline constexpr std::string_view kDefaultConfigFile = "seamline.toml";

Option data_option();
Option config_option();
Option listen_option();
Option upstream_option();

struct Setup {
  std::filesystem::path file;  // Empty if there is none, and the defaults apply.
  std::string bytes;
  config::Settings settings;  // `data` is always set.
};

// The file that --config or $SEAMLINE_CONFIG names; empty if neither does.
std::filesystem::path named_config(const Arguments& arguments);

// An agent's project may be a stranger's, and so may a configuration in it.
enum class CurrentFolder : std::uint8_t { trusted, foreign };

// What `serve` would start with: the named file, else the one in the current folder, else the one
// that it last used on this data folder.
Result<Setup> setup_to_serve(const Arguments& arguments,
                             CurrentFolder current = CurrentFolder::trusted);
// The same, with --listen and --upstream applied.
Result<Setup> setup_with_addresses(const Arguments& arguments,
                                   CurrentFolder current = CurrentFolder::trusted);
// Notes in the data folder which file the server has read, for the other commands to follow.
void record_served(const Setup& setup);
// Whether a server has run on the data folder, and last read other bytes than these.
bool differs_from_served(const Setup& setup);

// The configuration under which open_core() works: the named file, else the server's.
Result<Setup> setup_in_force(const Arguments& arguments);

enum class IfMissing : std::uint8_t { fail, create };
// Opens the data folder under the server's policy. Warns if that may not be the one in force.
Result<std::unique_ptr<guard::Core>> open_core(const Arguments& arguments, const Terminal& terminal,
                                               IfMissing if_missing = IfMissing::fail);
// For work that no rule bears on, which a lost or broken configuration mustn't stop.
Result<std::unique_ptr<guard::Core>> open_core_without_policy(const Arguments& arguments);

}  // namespace seamline::cli
