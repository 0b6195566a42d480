#include "cli/commands.h"

namespace seamline::cli {

Commands all_commands() {
  Commands all;
  for (const auto group :
       {demo_commands,     run_commands,    serve_commands,        panel_commands,
        mcp_commands,      config_commands, doctor_commands,       policy_commands,
        approval_commands, grant_commands,  conversation_commands, scan_commands,
        incident_commands, memory_commands, memory_file_commands,  snapshot_commands,
        watch_commands,    audit_commands,  user_commands,         token_commands,
        store_commands,    key_commands}) {
    for (Command& command : group()) all.push_back(std::move(command));
  }
  return all;
}

}  // namespace seamline::cli
