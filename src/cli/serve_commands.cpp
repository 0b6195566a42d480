#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>

#include <ostream>
#include <sstream>
#include <thread>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/panel_commands.h"
#include "cli/setup.h"
#include "cli/signals.h"
#include "server/logging.h"
#include "server/node.h"

namespace seamline::cli {
namespace {

// Each stream takes two descriptors, and the usual soft limit is 1,024.
void allow_many_connections() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

// By default each thread keeps what it has freed for itself, and each long body gets fresh pages,
// which the kernel has to clear.
void share_freed_memory() {
  constexpr int kLargestReused = 8 * 1024 * 1024;
  // NOLINTBEGIN(concurrency-mt-unsafe)
  ::mallopt(M_ARENA_MAX, static_cast<int>(std::max(1U, std::thread::hardware_concurrency())));
  ::mallopt(M_MMAP_THRESHOLD, kLargestReused);
  ::mallopt(M_TRIM_THRESHOLD, 2 * kLargestReused);
  // NOLINTEND(concurrency-mt-unsafe)
}

void announce(const Terminal& terminal, const Setup& setup, guard::Core& core, std::uint16_t port) {
  const config::Settings& settings = setup.settings;
  const std::string_view host =
      std::string_view(settings.listen).substr(0, settings.listen.rfind(':'));
  const std::string url =
      fmt::format("{}://{}:{}", settings.tls_certificate.empty() ? "http" : "https", host, port);
  std::ostringstream panel;
  announce_panel(core, settings.upstream_url, settings.policy.memory.personal,
                 {panel, panel, terminal.width});
  say(terminal, fmt::format("Seamline is listening on {}", url));
  terminal.out.flush();
  // One person, who needs the link to their panel, reads this even in a file.
  if (!runs_on_terminal() && !settings.policy.memory.personal) {
    return server::log_info("started", json::Object()
                                           .set("url", url)
                                           .set("upstream", settings.upstream_url)
                                           .set("gate", settings.policy.level)
                                           .set_or_null("configuration", setup.file.string())
                                           .set("data", settings.data.string()));
  }
  print({terminal.err, terminal.err, terminal.width},
        Facts{{"Base URL for clients", url + "/v1"},
              {"Provider", settings.upstream_url},
              {"Gate", std::string(name_of(settings.policy.level))},
              {"Memory", settings.policy.memory.personal
                             ? "on"
                             : "on for tokens' users; add --personal for requests without one"},
              {"Configuration",
               setup.file.empty() ? "none (`seamline init` writes one)" : setup.file.string()},
              {"Data", settings.data.string()}});
  terminal.err << panel.str();
}

Result<Setup> read_setup(const Arguments& arguments) {
  auto setup = setup_with_addresses(arguments);
  if (setup && arguments.has("--personal")) setup->settings.policy.memory.personal = true;
  return setup;
}

Result<server::Node::Configured> open_for_node(const Setup& setup) {
  auto core = guard::Core::open(setup.settings.data, setup.settings.policy);
  if (!core) return fail(core.error());
  return server::Node::Configured{std::move(*core), setup.settings};
}

void reload(server::Node& node, const Arguments& arguments) try {
  Result<Setup> setup;
  const auto load = [&] {
    setup = read_setup(arguments);
    return setup.and_then(open_for_node);
  };
  if (node.reload(load)) record_served(*setup);
} catch (const std::system_error& error) {
  server::log_error(error.what());
}

Result<> serve(const Arguments& arguments, const Terminal& terminal) {
  const auto setup = read_setup(arguments);
  if (!setup) return fail(setup.error());

  Signals signals;
  allow_many_connections();
  share_freed_memory();
  server::start_logging(runs_on_terminal() ? server::LogFormat::text : server::LogFormat::json);
  auto configured = open_for_node(*setup);
  if (!configured) return fail(configured.error());
  const auto node = server::Node::start(*configured);
  if (!node) return fail(node.error());
  record_served(*setup);
  announce(terminal, *setup, *configured->core, (*node)->port());
  configured->core.reset();  // A reload closes it.

  signals.wait_for_stop([&] { reload(**node, arguments); });
  (*node)->drain();
  return {};
}

}  // namespace

Commands serve_commands() {
  return {{
      .name = "serve",
      .summary = "Run the gateway, the REST API and the panel",
      .details = "Give your client the base URL that this prints. Other commands on the same data "
                 "folder follow this server's configuration. SIGHUP reloads that. SIGTERM or "
                 "Ctrl-C lets running requests finish, and a second one stops it at once.",
      .options = {listen_option(),
                  upstream_option(),
                  {"--personal", "", "one person uses this server: remember across conversations"},
                  data_option(),
                  {"--config", "FILE",
                   "the configuration (default: $SEAMLINE_CONFIG, ./seamline.toml, or the one "
                   "last used on this data folder)"}},
      .examples = {"seamline serve", "seamline serve --upstream http://127.0.0.1:11434/v1",
                   "seamline serve --data /var/lib/seamline --config /etc/seamline.toml"},
      .run = serve,
  }};
}

}  // namespace seamline::cli
