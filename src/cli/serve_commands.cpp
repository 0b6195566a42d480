#include <fmt/core.h>
#include <pthread.h>

#include <csignal>
#include <ostream>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/setup.h"
#include "net/address.h"
#include "server/node.h"

namespace seamline::cli {
namespace {

// Create it before any thread, since threads inherit which signals are blocked.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  // A second signal then ends the process at once.
  void wait() const {
    int received = 0;
    sigwait(&signals_, &received);
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
  }

 private:
  sigset_t signals_{};
};

Result<> apply_options(const Arguments& arguments, server::Settings& settings) {
  if (arguments.has("--listen")) settings.listen = arguments["--listen"];
  if (arguments.has("--upstream")) settings.upstream_url = arguments["--upstream"];
  if (const auto address = net::parse_listen_address(settings.listen); !address) {
    return misuse("--listen: " + address.error().message);
  }
  if (const auto url = net::parse_base_url(settings.upstream_url); !url) {
    return misuse("--upstream: " + url.error().message);
  }
  return {};
}

void announce(const Terminal& terminal, const Setup& setup, std::uint16_t port) {
  const server::Settings& settings = setup.settings;
  const std::string_view host =
      std::string_view(settings.listen).substr(0, settings.listen.rfind(':'));
  const std::string url = fmt::format("http://{}:{}", host, port);
  say(terminal, fmt::format("Seamline is listening on {}", url));
  terminal.out.flush();
  print({terminal.err, terminal.err, terminal.width},
        Facts{{"Base URL for clients", url + "/v1"},
              {"Provider", settings.upstream_url},
              {"Gate", std::string(name_of(settings.policy.level))},
              {"Configuration",
               setup.file.empty() ? "none (`seamline init` writes one)" : setup.file.string()},
              {"Data", settings.data.string()}});
}

Result<> serve(const Arguments& arguments, const Terminal& terminal) {
  auto setup = setup_to_serve(arguments);
  if (!setup) return fail(setup.error());
  if (auto applied = apply_options(arguments, setup->settings); !applied) return applied;

  // A reader of the log that goes away mustn't take the server with it.
  std::signal(SIGPIPE, SIG_IGN);
  const StopSignals stop;
  const auto core = guard::Core::open(setup->settings.data, setup->settings.policy);
  if (!core) return fail(core.error());
  const auto node = server::Node::start(**core, setup->settings);
  if (!node) return fail(node.error());
  record_served(*setup);
  announce(terminal, *setup, (*node)->port());
  stop.wait();
  return {};
}

}  // namespace

Commands serve_commands() {
  return {{
      .name = "serve",
      .summary = "Run the gateway and the REST API",
      .details = "Give your client the base URL that this prints. Other commands on the same data "
                 "folder follow this server's configuration. SIGTERM or Ctrl-C stops it.",
      .options = {{"--listen", "HOST:PORT",
                   "the address; port 0 picks a free one (default: the configuration's, or "
                   "127.0.0.1:8787)"},
                  {"--upstream", "BASE_URL",
                   "the provider (default: the configuration's, or https://api.openai.com/v1)"},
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
