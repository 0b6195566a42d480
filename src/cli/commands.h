#pragma once

#include "cli/command.h"

// One file for each group of commands. all_commands() joins them, in the order of the help.
namespace seamline::cli {

Commands demo_commands();
Commands run_commands();
Commands serve_commands();
Commands panel_commands();
Commands doctor_commands();
Commands mcp_commands();
Commands config_commands();
Commands policy_commands();
Commands approval_commands();
Commands grant_commands();
Commands conversation_commands();
Commands scan_commands();
Commands incident_commands();
Commands memory_commands();
Commands memory_file_commands();
Commands snapshot_commands();
Commands watch_commands();
Commands audit_commands();
Commands user_commands();
Commands token_commands();
Commands store_commands();
Commands key_commands();

Commands all_commands();

}  // namespace seamline::cli
