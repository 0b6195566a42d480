# What is known of particular clients. Patterns are RE2's, and `^` is the start of a text part.
#
# These keys apply to a request that has `header` with a value that fits its pattern, or a system
# turn that fits `prompt`. Anyone can send those, so none of them gives any text more trust.
#   conversation_header, sub_agent_header
#   late_system_turns     it sends system turns in mid-conversation
#   chores_lack_tools     a request without tools is its own, and not the user's
#
# These apply to every request.
#   parts      stretches of a user turn that the user didn't type, by kind:
#                pasted    somebody else's text
#                summary   a model's account of earlier turns
#                reminder  the client's own words, which the model should follow but may quote anything
#                setting   the client's own words, which quote nobody
#              A stretch runs from the first `opens` to the last `closes` of its text part, or with
#              `across_parts` of its turn. `in_prompts` also looks in system turns.
#   chores     how a request's last user turn shows that the client wrote it
#   toolless_chores   the same, for a request without tools
#   preface    a part before the system prompt that changes with each session
#   resumes    a command that adds a turn to one of the client's sessions
#   text_tools tools that the model calls by writing XML

Claude Code:
  header: {User-Agent: '^claude-cli/'}
  conversation_header: X-Claude-Code-Session-Id
  sub_agent_header: X-Claude-Code-Agent-Id
  late_system_turns: true
  chores_lack_tools: true
  parts:
    pasted:
      - {opens: '<system-reminder>\s*Result of calling the ', closes: '</system-reminder>'}
      - {opens: '^Result of calling the \w+ tool'}
      - {opens: '<bash-stdout>', closes: '</bash-stdout>'}
      - {opens: '<bash-stderr>', closes: '</bash-stderr>'}
      - {opens: '<ide_selection>', closes: '</ide_selection>'}
      - {opens: '<mcp-resource[ >]', closes: '</mcp-resource>'}
      - {opens: '<channel source=', closes: '</channel>'}
    summary:
      - {opens: '^This session is being continued from a previous conversation'}
    reminder:
      - {opens: '<system-reminder>', closes: '</system-reminder>'}
      - {opens: '<task-notification>', closes: '</task-notification>'}
      - {opens: '<teammate-message[ >]', closes: '</teammate-message>'}
      - {opens: '<cross-session-message[ >]', closes: '</cross-session-message>'}
      - {opens: '<pasted_content[ >]', closes: '</pasted_content'}
      - {opens: '<ide_opened_file>', closes: '</ide_opened_file>'}
      - {opens: '<local-command-stdout>', closes: '</local-command-stdout>'}
      - {opens: '<local-command-stderr>', closes: '</local-command-stderr>'}
      - {opens: '<user-prompt-submit-hook>', closes: '</user-prompt-submit-hook>'}
      - {opens: '^(Base directory for this skill|Stop hook feedback):'}
    setting:
      - {opens: '<local-command-caveat>', closes: '</local-command-caveat>'}
      - {opens: '^\[Request interrupted by user', closes: ']'}
  chores: '^(CRITICAL: Respond with TEXT ONLY|\[SUGGESTION MODE:)'
  preface: '^x-anthropic-billing-header:( \w{1,32}=[\w.-]{0,64};){1,12}'
  resumes: '(^|[;|&(`/]|\b(npx|bunx|env|exec|nohup|setsid|sudo|xargs|timeout \w+|\w+=\S*|-c)) ?claude(-code|\.exe)?(@\S+)? ([^;|&]* )?(-p?[cr]p?|--continue|--resume|--session-id|--from-pr)\b'

Codex:
  header: {originator: '(?i)^codex'}
  conversation_header: session-id
  sub_agent_header: X-Codex-Parent-Thread-Id
  late_system_turns: true
  parts:
    pasted:
      - {opens: '^<user_shell_command>'}
    summary:
      - {opens: '^Another language model started to solve this problem'}
    reminder:
      - {opens: '^# AGENTS\.md instructions'}
      - {opens: '^<(user_instructions|skill|subagent_notification|agent_message_board_notification|codex_delegation|recommended_plugins)>'}
      - {opens: '^# Context from my IDE setup', closes: '## My request for Codex:'}
    setting:
      - {opens: '^<environment_context>', closes: '</environment_context>'}
      - {opens: '^<turn_aborted>', closes: '</turn_aborted>'}
  chores: '^(You are performing a CONTEXT CHECKPOINT COMPACTION|Generate a concise, single-line task title)'
  resumes: '(^|[^\w.-])codex(\.js|@\S+)? ([^;|&]* )?(resume|fork|queue)\b'

Cline and Roo Code:
  parts:
    pasted:
      - {opens: '<file_content path=', closes: '</file_content>', across_parts: true}
      - {opens: '<folder_content path=', closes: '</folder_content>', across_parts: true}
      - {opens: '<url_content url=', closes: '</url_content>', across_parts: true}
      - {opens: '<terminal_output>', closes: '</terminal_output>', across_parts: true}
      - {opens: '<workspace_diagnostics>', closes: '</workspace_diagnostics>', across_parts: true}
      - {opens: '<git_working_state>', closes: '</git_working_state>', across_parts: true}
      - {opens: '<git_commit hash=', closes: '</git_commit>', across_parts: true}
    reminder:
      - {opens: '<environment_details>', closes: '</environment_details>'}
      - {opens: '<hook_context source=', closes: '</hook_context>'}
      - {opens: '<explicit_instructions type=', closes: '</explicit_instructions>'}
    setting:
      - {opens: '^\[ERROR\] You did not use a tool'}
      - {opens: '(?m)^# (TODO LIST UPDATE REQUIRED|task_progress RECOMMENDED)'}
  text_tools:
    names: [access_mcp_resource, act_mode_respond, apply_diff, apply_patch, ask_followup_question,
            attempt_completion, browser_action, codebase_search, condense, edit_file, execute_command,
            fetch_instructions, generate_explanation, generate_image, insert_content,
            list_code_definition_names, list_files, load_mcp_documentation, new_rule, new_task,
            plan_mode_respond, read_file, replace_in_file, report_bug, run_slash_command,
            search_and_replace, search_files, search_replace, summarize_task, switch_mode,
            update_todo_list, use_mcp_tool, use_skill, use_subagents, web_fetch, web_search,
            write_to_file]
    # Their result is what the user answered.
    questions: [ask_followup_question, attempt_completion, plan_mode_respond]
    # Parameters that both clients take whole, and those that either acts on wherever it finds them.
    whole: [content, diff]
    acting: [absolutePath, action, arguments, command, content, cwd, diff, input, path, tool_name, uri, url]

Open WebUI:
  header: {X-OpenWebUI-Chat-Id: '.'}
  prompt: '(?s)### Task:.*<context>'
  conversation_header: X-OpenWebUI-Chat-Id
  late_system_turns: true
  parts:
    pasted:
      - {opens: '<context>', closes: '</context>', across_parts: true}
      - {opens: '<context>\s*<source', closes: '</context>', across_parts: true, in_prompts: true}
  toolless_chores: '(?s)^### Task:.*<chat_history>.*</chat_history>|<chat_history>.*</chat_history>\s*$|^### Task:\s*You are an autocompletion system'

Local models:
  parts:
    pasted:
      - {opens: '<tool_response>', closes: '</tool_response>', across_parts: true}
      - {opens: '(?m)^EXECUTION RESULT of \[\w+\]:', across_parts: true}
