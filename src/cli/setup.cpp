#include "cli/setup.h"

#include <fmt/core.h>

#include <cstdlib>
#include <optional>

#include "base/files.h"
#include "base/url.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "config/config.h"
#include "config/served.h"
#include "launch/client.h"

namespace seamline::cli {
namespace {

namespace fs = std::filesystem;

using config::read_served;

fs::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path named_data(const Arguments& arguments) {
  return arguments.has("--data") ? fs::path(arguments["--data"])
                                 : from_environment("SEAMLINE_DATA");
}

// The named file, else the one in the current folder, if any.
fs::path config_at_hand(const Arguments& arguments) {
  if (fs::path named = named_config(arguments); !named.empty()) return named;
  std::error_code unreadable;  // As the current folder often is after `sudo -u`.
  return fs::exists(kDefaultConfigFile, unreadable) ? kDefaultConfigFile : "";
}

Setup with_own_commands(Setup setup) {
  for (const Command& command : all_commands()) {
    const std::string_view name = command.name;
    setup.settings.policy.own_commands.emplace_back(name.substr(0, name.find(' ')));
  }
  return setup;
}

Result<Setup> load(const fs::path& file) {
  if (file.empty()) return with_own_commands({});
  auto bytes = read_file(file);
  if (!bytes) return fail(bytes.error());
  auto settings = config::parse_config(*bytes, file);
  if (!settings) return fail(settings.error());
  return with_own_commands({file, std::move(*bytes), std::move(*settings)});
}

// Empty if there is none.
fs::path default_data() {
  if (const fs::path base = from_environment("XDG_DATA_HOME"); base.is_absolute()) {
    return base / "seamline";
  }
  const fs::path home = from_environment("HOME");
  return home.empty() ? home : home / ".local/share/seamline";
}

Result<fs::path> choose_data(const Arguments& arguments, const fs::path& configured) {
  for (const fs::path& folder : {named_data(arguments), configured, default_data()}) {
    if (!folder.empty()) return folder;
  }
  return misuse("HOME is not set, so there is no default data folder; pass --data DIR");
}

Result<Setup> load_served(const config::Served& served, const fs::path& data) {
  return check_present(served, data, "pass --config FILE, or --config /dev/null for the defaults")
      .and_then([&] { return load(served.file); });
}

// With a named data folder, a file that merely lies in the current folder isn't read yet.
Result<Setup> locate(const Arguments& arguments) {
  auto setup =
      load(named_data(arguments).empty() ? config_at_hand(arguments) : named_config(arguments));
  if (!setup) return setup;
  return choose_data(arguments, setup->settings.data).map([&](fs::path data) {
    setup->settings.data = std::move(data);
    return std::move(*setup);
  });
}

Result<> check_exists(const fs::path& data) {
  if (store::Store::exists(data)) return {};
  return fail(ErrorKind::not_found,
              fmt::format("{} holds no Seamline data; pass the server's folder with --data, or "
                          "run `seamline serve` to create this one",
                          data.string()));
}

}  // namespace

Option data_option() {
  return {"--data", "DIR",
          "the data folder (default: $SEAMLINE_DATA, the configuration's, or "
          "~/.local/share/seamline)"};
}

Option config_option() {
  return {"--config", "FILE",
          "the configuration (default: $SEAMLINE_CONFIG, or the one that the server used)"};
}

Option listen_option() {
  return {"--listen", "HOST:PORT",
          "the address; port 0 picks a free one (default: the configuration's, or 127.0.0.1:8787)"};
}

Option upstream_option() {
  return {"--upstream", "BASE_URL",
          "the provider (default: the configuration's, or https://api.openai.com/v1)"};
}

fs::path named_config(const Arguments& arguments) {
  return arguments.has("--config") ? fs::path(arguments["--config"])
                                   : from_environment("SEAMLINE_CONFIG");
}

Result<Setup> setup_to_serve(const Arguments& arguments, CurrentFolder current) {
  auto setup =
      load(current == CurrentFolder::trusted ? config_at_hand(arguments) : named_config(arguments));
  if (!setup) return setup;
  const auto data = choose_data(arguments, setup->settings.data);
  if (!data) return fail(data.error());
  if (setup->file.empty()) {
    if (const auto served = read_served(*data)) setup = load_served(*served, *data);
  }
  if (!setup) return setup;
  setup->settings.data = *data;
  if (*data != default_data())
    setup->settings.policy.own_options =
        " --data " + launch::quote_for_shell(absolute(*data).string());
  return setup;
}

Result<Setup> setup_with_addresses(const Arguments& arguments, CurrentFolder current) {
  auto setup = setup_to_serve(arguments, current);
  if (!setup) return setup;
  config::Settings& settings = setup->settings;
  if (arguments.has("--listen")) settings.listen = arguments["--listen"];
  if (arguments.has("--upstream")) settings.upstream_url = arguments["--upstream"];
  if (const auto address = parse_listen_address(settings.listen); !address) {
    return misuse("--listen: " + address.error().message);
  }
  if (const auto url = parse_base_url(settings.upstream_url); !url) {
    return misuse("--upstream: " + url.error().message);
  }
  // A browser can't open the address that stands for every interface.
  const std::string host = settings.listen.substr(0, settings.listen.rfind(':'));
  settings.policy.own_origin =
      fmt::format("{}://{}", settings.tls_certificate.empty() ? "http" : "https",
                  host == "0.0.0.0" || host == "[::]" ? "localhost" : host);
  return setup;
}

void record_served(const Setup& setup) {
  config::record_served(setup.settings.data, setup.file, setup.bytes);
}

bool differs_from_served(const Setup& setup) {
  const auto served = read_served(setup.settings.data);
  return served && !served->had(setup.bytes);
}

Result<Setup> setup_in_force(const Arguments& arguments) {
  auto setup = locate(arguments);
  if (!setup || !named_config(arguments).empty()) return setup;
  const fs::path data = setup->settings.data;
  const auto served = read_served(data);
  setup = served ? load_served(*served, data) : load(config_at_hand(arguments));
  if (setup) setup->settings.data = data;
  return setup;
}

Result<std::unique_ptr<guard::Core>> open_core(const Arguments& arguments, const Terminal& terminal,
                                               IfMissing if_missing) {
  auto setup = setup_in_force(arguments);
  if (!setup) return fail(setup.error());
  const fs::path data = setup->settings.data;
  const auto exists = check_exists(data);
  if (!exists && if_missing == IfMissing::fail) return fail(exists.error());

  if (differs_from_served(*setup)) {
    note(terminal, fmt::format("warning: {} differs from what the server last read; "
                               "send it SIGHUP or restart it to give it the same rules",
                               setup->file.string()));
  }
  auto core = guard::Core::open(data, std::move(setup->settings.policy));
  if (core && !exists) note(terminal, fmt::format("Created the data folder {}.", data.string()));
  return core;
}

Result<std::unique_ptr<guard::Core>> open_core_without_policy(const Arguments& arguments) {
  fs::path data = named_data(arguments);
  if (data.empty()) {
    const auto setup = locate(arguments);
    if (!setup) return fail(setup.error());
    data = setup->settings.data;
  }
  return check_exists(data).and_then([&] { return guard::Core::open(data, {}); });
}

}  // namespace seamline::cli
