#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <ostream>
#include <system_error>

#include "base/files.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "base/text_file.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/profiles.h"
#include "cli/setup.h"
#include "config/config.h"
#include "config/pins.h"
#include "wire/pinning.h"

namespace seamline::cli {
namespace {

namespace fs = std::filesystem;

// Unlike a check followed by a write, this cannot overwrite a file that appears meanwhile.
Result<> create_file(const fs::path& path, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr && errno == EEXIST) {
    return fail(ErrorKind::conflict,
                fmt::format("{} exists already and was left alone; name a new file with --config",
                            path.string()));
  }
  if (file == nullptr) throw std::system_error(errno, std::generic_category(), path.string());
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) == 0 && written) return {};
  const int cause = errno;
  fs::remove(path);
  throw std::system_error(cause, std::generic_category(), path.string());
}

Result<> init(const Arguments& arguments, const Terminal& terminal) {
  const fs::path named = named_config(arguments);
  const std::string file = named.empty() ? std::string(kDefaultConfigFile) : named.string();
  const auto profile = parse_enum<Profile>(arguments["--profile"]);
  const std::string config = profile ? profile_config(*profile, fs::current_path())
                                     : std::string(config::starter_config());
  return create_file(file, config).map([&] {
    say(terminal, fmt::format("Wrote {}. Edit it, then run `seamline serve{}`.", file,
                              named.empty() ? "" : " --config " + file));
  });
}

Result<> check(const Arguments& arguments, const Terminal& terminal) {
  const auto setup = setup_to_serve(arguments);
  if (!setup) return fail(setup.error());
  const config::Settings& settings = setup->settings;
  const policy::Policy& rules = settings.policy;
  json::Array tools;
  json::Array pins;
  for (const auto& [name, rule] : rules.tools) tools.add(name);
  for (const policy::Pin& pin : rules.history.pins) pins.add(pin.name);

  if (arguments.has("--json")) {
    const auto file = setup->file.empty() ? std::nullopt : std::optional(setup->file.string());
    print_json(terminal, json::Object()
                             .set("file", file)
                             .set("data", settings.data.string())
                             .set("listen", settings.listen)
                             .set("upstream", settings.upstream_url)
                             .set("level", rules.level)
                             .set("tools", tools)
                             .set("pins", pins)
                             .str());
    return {};
  }
  say(terminal,
      setup->file.empty()
          ? "There is no configuration, so the defaults apply. `seamline init` writes one."
          : fmt::format("{} is valid.", setup->file.string()));
  print(
      terminal,
      Facts{{"Data", settings.data.string()},
            {"Listen", settings.listen},
            {"Provider", settings.upstream_url},
            {"Gate", std::string(name_of(rules.level))},
            {"Rules", fmt::format("{}, {}, {}, {}", count_of(rules.tools.size(), "tool"),
                                  count_of(rules.history.pins.size(), "pin"),
                                  count_of(rules.history.markers.size(), "marker"),
                                  count_of(rules.memory.immutable_keys.size(), "immutable key"))}});
  return {};
}

Result<policy::Pin> make_pin(const Arguments& arguments) {
  if (auto named = check_name("NAME", arguments["NAME"]); !named) {
    return misuse(named.error().message);
  }
  const std::string file = arguments["FILE"] == "-" ? "/dev/stdin" : arguments["FILE"];
  const auto source = read_file(file).and_then(
      [&](const std::string& bytes) { return text::decode_file(bytes, file); });
  if (!source) return fail(source.error());
  auto pin = wire::pin_source(arguments["NAME"], *source);
  if (!pin) return fail(pin.error().kind, fmt::format("{}: {}", file, pin.error().message));

  for (const std::string_view mapping : arguments.all("--variable")) {
    const std::size_t equals = mapping.find('=');
    if (equals == std::string_view::npos) {
      return misuse("--variable takes NAME=ORIGIN, such as date=system");
    }
    const auto mapped =
        config::map_variable(*pin, mapping.substr(0, equals), mapping.substr(equals + 1));
    if (!mapped) return misuse("--variable: " + mapped.error().message);
  }
  return pin;
}

// The variables that remain keep the origins that they had, unless the new pin maps them anew.
Result<> write_pin(const Arguments& arguments, const Terminal& terminal, policy::Pin& pin) {
  const auto setup = setup_to_serve(arguments);
  if (!setup) return fail(setup.error());
  if (!fs::is_regular_file(setup->file)) {
    return fail(ErrorKind::not_found,
                "there is no configuration to write to; run `seamline init`, or pass --config");
  }
  const auto& pins = setup->settings.policy.history.pins;
  const auto old = std::ranges::find(pins, pin.name, &policy::Pin::name);
  if (old != pins.end()) {
    for (const std::string_view name : config::variables_of(pin)) {
      if (const auto had = old->variables.find(name); had != old->variables.end()) {
        pin.variables.insert(*had);
      }
    }
  }
  const auto edited = config::with_pin(setup->bytes, setup->file, pin);
  if (!edited) return fail(edited.error());

  const fs::path target = fs::canonical(setup->file);
  const fs::perms permissions = fs::status(target).permissions();
  replace_file(target, *edited);
  fs::permissions(target, permissions);
  say(terminal,
      fmt::format("{} the pin \"{}\" in {}. Send the server SIGHUP, or restart it.",
                  old != pins.end() ? "Replaced" : "Added", pin.name, setup->file.string()));
  return {};
}

Result<> pin(const Arguments& arguments, const Terminal& terminal) {
  auto made = make_pin(arguments);
  if (!made) return fail(made.error());
  if (!arguments.has("--write")) {
    terminal.out << config::render_pin(*made);
  } else if (auto written = write_pin(arguments, terminal, *made); !written) {
    return written;
  }
  if (made->system.empty()) note(terminal, "It pins no system prompt, so any will match.");
  if (made->tools.empty()) note(terminal, "It pins no tools, so any will match.");
  for (const std::string_view name : config::variables_of(*made)) {
    if (made->variables.contains(name)) continue;
    note(terminal, fmt::format("{{{{{0}}}}} has no authority. If only your application fills it "
                               "in, add --variable {0}=system.",
                               name));
  }
  return {};
}

}  // namespace

Commands config_commands() {
  const Option config{"--config", "FILE", "the configuration (default: the one `serve` would use)"};
  return {
      {
          .name = "init",
          .summary = "Write a commented configuration",
          .details = "The coding profile takes the current folder as the project. A file that "
                     "exists is never overwritten.",
          .options = {{.name = "--profile",
                       .value = "PROFILE",
                       .help =
                           "rules for one kind of agent (default: every setting, commented out)",
                       .choices = choices_of<Profile>()},
                      {"--config", "FILE",
                       "where to write it (default: $SEAMLINE_CONFIG, or ./seamline.toml)"}},
          .examples = {"seamline init", "seamline init --profile support",
                       "seamline init --config /etc/seamline.toml"},
          .run = init,
      },
      {
          .name = "config check",
          .summary = "Find mistakes in the configuration",
          .options = {config, json_option(), data_option()},
          .examples = {"seamline config check", "seamline config check --config staging.toml"},
          .run = check,
      },
      {
          .name = "pin",
          .summary = "Pin a system prompt and its tools",
          .details = "Prints a [[pins]] block for the configuration. Mark the parts that vary as "
                     "{{variables}}. Once there is a pin, a request that matches none is refused.",
          .options = {{"NAME", "", "a name for the pin"},
                      {"FILE", "",
                       "a request as JSON, or a plain system prompt; - reads standard input"},
                      {.name = "--variable",
                       .value = "NAME=ORIGIN",
                       .help = "give a variable an origin; without one it has no authority",
                       .repeats = true},
                      {"--write", "", "add the pin to the configuration, or replace it there"},
                      config,
                      data_option()},
          .examples = {"seamline pin support prompt.txt",
                       "seamline pin support request.json --variable date=system --write"},
          .run = pin,
      },
  };
}

}  // namespace seamline::cli
