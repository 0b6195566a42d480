#include <fmt/core.h>
#include <unistd.h>

#include <iostream>
#include <iterator>

#include "base/files.h"
#include "base/url.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/panel_commands.h"
#include "cli/setup.h"
#include "guard/run.h"
#include "launch/process.h"
#include "net/client.h"
#include "server/logging.h"
#include "server/node.h"
#include "server/service.h"

namespace seamline::cli {
namespace {

constexpr const char* kHookUrl = "SEAMLINE_HOOK_URL";
constexpr const char* kHookSecret = "SEAMLINE_HOOK_SECRET";
constexpr int kEndedOnHold = 3;
constexpr int kHookDenies = 2;

Result<net::Response> ask_server(std::string_view url, net::Request request,
                                 std::chrono::seconds patience) {
  return net::Client::create({.base_url = std::string(url),
                              .connect_timeout = patience,
                              .silence_timeout = patience})
      .and_then([&](const auto& client) { return client->fetch(std::move(request)); });
}

// Takes the provider and the panel of a `serve` that runs on the data folder, and returns whether
// there is one.
bool follow_running_server(config::Settings& settings, bool keeps_upstream) {
  const auto served = last_served(settings.data);
  if (!served || !(*served)["upstream"].is_string()) return false;
  const std::string_view url = (*served)["own_url"].text();
  const auto alive = ask_server(url, {"GET", "/livez"}, std::chrono::seconds(2));
  if (!alive || alive->status != 200) return false;
  if (!keeps_upstream) settings.upstream_url = (*served)["upstream"].text();
  settings.policy.public_url = (*served)["url"].text();
  settings.policy.memory.personal |= (*served)["personal"].is_true();
  for (const char* host : {"localhost", "127.0.0.1", "[::1]", "0.0.0.0"})
    settings.policy.own_places.push_back(fmt::format("{}{}", host, url.substr(url.rfind(':'))));
  return true;
}

// Where Seamline's configuration names no provider, the client keeps its own.
Result<> follow_client(config::Settings& settings, const launch::Client& client) {
  if (settings.upstream_url != config::Settings().upstream_url) return {};
  for (const std::string& url : {client.openai_url, client.anthropic_url}) {
    if (const auto parsed = parse_base_url(url); !url.empty() && !parsed)
      return fail(ErrorKind::invalid, "the client's own base URL: " + parsed.error().message);
  }
  if (settings.messages_url.empty())
    settings.messages_url = client.anthropic_url.empty() ? server::provider_urls(settings).back()
                                                         : client.anthropic_url;
  if (!client.openai_url.empty()) settings.upstream_url = client.openai_url;
  return {};
}

void serve_one_person(config::Settings& settings) {
  settings.listen = "127.0.0.1:0";
  settings.tls_certificate.clear();
  settings.policy.own_origin = policy::Policy().own_origin;
  settings.policy.approvals.in_chat = settings.policy.approvals.in_chat.value_or(true);
  for (const char* name : {"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OPENAI_API_BASE"}) {
    for (const char* opening : {"$", "${"})
      settings.policy.own_places.push_back(fmt::format("{}{}", opening, name));
  }
}

// Nothing where the folder can't be hidden, which is said once for each data folder.
std::optional<launch::Confinement> confinement_for(const Setup& setup,
                                                   const std::filesystem::path& program,
                                                   const Terminal& terminal) {
  const std::filesystem::path data = canonical(setup.settings.data);
  launch::Confinement confinement{{data}, {program}};
  if (is_regular_file(setup.file)) confinement.read_only.push_back(canonical(setup.file));
  const auto possible = launch::check_confinable(confinement);
  if (possible) return confinement;
  if (const auto said = data / "unhidden"; !exists(said)) {
    note(terminal, fmt::format("warning: {}, so the agent's commands can read Seamline's keys in "
                               "{}. This is said only once.",
                               possible.error().message, data.string()));
    replace_file(said, "");
  }
  return std::nullopt;
}

Result<> run_program(const Arguments& arguments, const Terminal& terminal) {
  if (!arguments.has("COMMAND")) return misuse("name a program, as in `seamline run claude`");
  const auto client = launch::client_for(
      arguments.all("COMMAND"), ::isatty(STDIN_FILENO) == 1 && ::isatty(STDOUT_FILENO) == 1);
  if (!client) return fail(client.error());
  const launch::Supervisor supervisor;
  auto setup = setup_with_addresses(arguments, CurrentFolder::foreign);
  if (!setup) return fail(setup.error());
  config::Settings& settings = setup->settings;
  const bool has_server = follow_running_server(settings, arguments.has("--upstream"));
  if (!has_server) settings.policy.public_url.clear();
  if (auto followed = follow_client(settings, *client); !followed) return followed;
  serve_one_person(settings);

  const auto core = guard::Core::open(settings.data, settings.policy);
  if (!core) return fail(core.error());
  // The terminal is the client's.
  server::start_logging(server::LogFormat::text, settings.data / "run.log");
  guard::Run run(**core, client->is_attended);
  (*core)->set_run(&run);
  auto node = server::Node::start(**core, settings);
  if (!node) return fail(node.error());
  if (!has_server) record_panel(**core, true, "");

  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
  const launch::Gateway gateway{fmt::format("http://127.0.0.1:{}", (*node)->port()),
                                launch::quote_for_shell(program.string()) + " hook"};
  launch::Invocation invocation = client->invocation(gateway);
  invocation.environment[kHookUrl] = gateway.url;
  // Without hooks, only the agent could use the secret, to pose as a client that asks.
  invocation.environment[kHookSecret] = client->has_hooks ? run.secret() : "";
  if (!client->has_hooks)
    note(terminal, "Your hooks are off, so a held call is decided with a code in the chat.");
  const auto confinement =
      arguments.has("--no-hide") ? std::nullopt : confinement_for(*setup, program, terminal);
  const auto status = supervisor.run(invocation, confinement ? &*confinement : nullptr);
  node->reset();
  run.finish();
  if (!status) return fail(status.error());
  if (*status != 0) return exit_with(*status);
  if (client->is_attended || !run.ends_on_hold()) return {};
  note(terminal, fmt::format("The run ended on a held call. See `seamline approvals list{}`.",
                             settings.policy.own_options));
  return exit_with(kEndedOnHold);
}

Result<> relay_hook(const Arguments& /*arguments*/, const Terminal& terminal) {
  // The client gives up on a hook much later, and then runs the call.
  constexpr std::chrono::seconds kPatience{20};
  const auto answer = ask_server(launch::variable(kHookUrl),
                                 {"POST",
                                  "/hook",
                                  {{"Authorization", "Bearer " + launch::variable(kHookSecret)}},
                                  {std::istreambuf_iterator<char>(std::cin), {}}},
                                 kPatience);
  if (answer && answer->status == 200) {
    terminal.out << answer->body;
    return {};
  }
  note(terminal, "error: Seamline's hook got no answer from its run: " +
                     (answer ? answer->body : answer.error().message));
  return exit_with(kHookDenies);
}

}  // namespace

Commands run_commands() {
  return {
      {
          .name = "run",
          .summary = "Run Claude Code, Codex or any agent behind Seamline",
          .details = "The program's requests go through a gateway that lasts as long as it does, "
                     "and its own settings stay as they are. "
                     "The gateway follows a server that runs on the same data folder. A run that "
                     "nobody attends exits with 3 if it ends on a held call.",
          .options = {{.name = "COMMAND",
                       .help = "the program, and its own arguments",
                       .repeats = true,
                       .optional = true,
                       .takes_rest = true},
                      {"--upstream", "BASE_URL",
                       "the provider (default: the running server's, the configuration's, or the "
                       "program's own)"},
                      {"--no-hide", "",
                       "don't hide the data folder from the program, so that it can use sudo"},
                      data_option(),
                      config_option()},
          .examples = {"seamline run claude", "seamline run codex exec \"fix the tests\"",
                       "seamline run -- python agent.py"},
          .run = run_program,
      },
      {
          .name = "hook",
          .summary = "Report an event of Claude Code's to its run",
          .details = "`seamline run claude` has Claude Code call this. It reads the event from "
                     "standard input.",
          .examples = {"seamline hook"},
          .run = relay_hook,
      },
  };
}

}  // namespace seamline::cli
