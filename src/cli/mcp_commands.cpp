#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <iostream>
#include <thread>

#include "cli/commands.h"
#include "cli/setup.h"
#include "mcp/lines.h"
#include "outbound/models.h"
#include "server/jobs.h"

namespace seamline::cli {
namespace {

// Clients often end a server with a signal, so checkpoints can't wait for its exit.
void keep_checkpoints(const std::stop_token& stop, guard::Core& core) {
  server::repeat(stop, std::chrono::seconds(1), [&] {
    try {
      core.store().keys().refresh();
      core.log().checkpoints().flush();
    } catch (const std::exception& exception) {
      spdlog::error("can't write a checkpoint: {}", exception.what());
    }
  });
}

Result<> serve_mcp(const Arguments& arguments, const Terminal& terminal) {
  const auto user = parse_user_name(arguments.has("--user") ? arguments["--user"] : "local");
  if (!user) return misuse("--user: " + user.error().message);
  // Standard output belongs to the protocol.
  spdlog::set_default_logger(spdlog::stderr_logger_mt("mcp"));
  std::signal(SIGPIPE, SIG_IGN);
  const auto core = open_core(arguments, {terminal.err, terminal.err}, IfMissing::create);
  if (!core) return fail(core.error());
  if (auto attached = outbound::attach_models((*core)->policy().memory, (*core)->embeddings());
      !attached)
    return attached;

  const std::jthread checkpoints(keep_checkpoints, std::ref(**core));
  const auto role = arguments.has("--guest") ? access::Role::guest : access::Role::agent;
  mcp::serve_lines({**core, {role, *user}, *user}, std::cin, terminal.out);
  return {};
}

}  // namespace

Commands mcp_commands() {
  return {{
      .name = "mcp",
      .summary = "Serve a user's memories to an MCP client, on stdio",
      .details = "The client starts this command. Its model can remember and recall, and can only "
                 "propose a change or a deletion. Several of these and a server can share one "
                 "data folder.",
      .options = {{"--user", "NAME", "whose memories (default: local)"},
                  {"--guest", "", "read and write only the namespace temp"},
                  data_option(),
                  config_option()},
      .examples = {"seamline mcp", "seamline mcp --user ann --data /var/lib/seamline"},
      .run = serve_mcp,
  }};
}

}  // namespace seamline::cli
