# Cline CLI. What this file says of the host was seen on 3.0.76.

name: Cline CLI
custom: cline
releases:
  - {package: "@cline/cli-linux-x64", version: 3.0.76, program: bin/cline}
integration_mode: external_hook
native_ask_tier: false
ignores_exit_2: true
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: unknown}

# A hook's file has the first name, and its payload the second.
events:
  pre_tool: {names: [PreToolUse, tool_call], vetoable: true}
  post_tool: {names: [PostToolUse, tool_result], vetoable: false}

aliases:
  run_commands: {tool: Bash, form: command_list, source: [commands], item_key: command}
  read_files: {tool: Read, form: path_list, source: [files], item_key: path}
  editor:
    tool: Edit
    keys: {file_path: [path], old_string: [old_text], new_string: [new_text]}
    variants:
      - when: {old_text: [null], insert_line: [null]}
        tool: Write
        keys: {file_path: [path], content: [new_text]}
  apply_patch: {tool: Edit, form: patch, source: [input]}
  fetch_web_content: {tool: WebFetch, form: path_list, source: [requests], item_key: url}

tools:
  # The calls of a subagent or a teammate are judged by themselves.
  inert: [
    ask_question, skills, spawn_agent, submit_and_exit, team_attach_outcome_fragment,
    team_await_runs, team_broadcast, team_cancel_run, team_cleanup, team_create_outcome,
    team_finalize_outcome, team_list_outcomes, team_list_runs, team_mission_log, team_read_mailbox,
    team_review_outcome_fragment, team_run_task, team_send_message, team_shutdown_teammate,
    team_spawn_teammate, team_status, team_task,
  ]
  undescribed: [ux_verifier]
  does:
    search_codebase: [{use: read, default: ., recursive: true}]

mcp:
  prefix: ""
  settings:
    - files:
        - $CLINE_MCP_SETTINGS_PATH
        - $CLINE_DATA_DIR/settings/cline_mcp_settings.json
        - $CLINE_DIR/data/settings/cline_mcp_settings.json
        - ~/.cline/data/settings/cline_mcp_settings.json
      at: [[mcpServers]]

payload:
  event: [hookName]
  session: [sessionContext.rootSessionId, taskId]
  # The root is the top of the repository. Tools and hooks run where Cline was started.
  cwd: [cwd, workspaceRoots.0]
  cwd_from_process: true
  subagent: [parent_agent_id]
  tool: [tool_call.name, tool_result.name]
  input: [tool_call.input, tool_result.input]
  bare_input: {apply_patch: input}
  result: [tool_result.output]
  copies: [preToolUse, postToolUse]
  mcp: {separator: __}

exit_codes: {deny: 0}

replies:
  pre_tool:
    deny: {cancel: true, errorMessage: $reason}
    rewrite: {overrideInput: $input, contextModification: $context}
    allow: &context {contextModification: $context}
  post_tool:
    allow: *context

origin:
  call_id: [tool_call.id, tool_result.id]

samples:
  common: {taskId: $session, workspaceRoots: [$cwd], parent_agent_id: null}
  payloads:
    pre_tool: {hookName: tool_call, tool_call: {id: call, name: $tool, input: $input}}
    post_tool:
      hookName: tool_result
      tool_result: {id: call, name: $tool, input: $input, output: $result}
  tools:
    shell: {name: run_commands, input: {commands: [$command]}}
    read: {name: read_files, input: {files: [{path: $path}]}}
    write: {name: editor, input: {path: $path, new_text: $content}}
    fetch: {name: fetch_web_content, input: {requests: [{url: $target, prompt: Read it}]}}
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - {effect: blocked, stdout: {cancel: true, errorMessage: $text}}
    - {effect: rewritten, stdout: {overrideInput: $any}}

settings:
  program: cline
  agent_variables: [CLINE_CONNECTOR_CLI_LAUNCH]
  folder: [$CLINE_DIR, ~/.cline]
  user: [$CLINE_DIR/hooks/PreToolUse.sh, ~/.cline/hooks/PreToolUse.sh]
  project: .cline/hooks/PreToolUse.sh
  guarded:
    - .cline/hooks
    - .cline/plugins
    - .cline/data/settings/cline_mcp_settings.json
    - .clinerules/hooks
    - Documents/Cline/Hooks
    - Documents/Cline/Plugins
  instructions: [.clinerules, .cline/agents, .cline/rules, .cline/skills, .cline/workflows]
  reconfigured_by: [--config, --hooks-dir, plugin]
  lifecycle: [TaskComplete]
  register: [PreToolUse, PostToolUse]
  example: |
    #!/bin/sh
    exec /opt/acp/bin/acp-cline-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse
  notes: >-
    A hook is a file that is named after its event. Ours end in `.sh`, and Cline runs them beside
    your own `PreToolUse`. It passes over a symbolic link.

install:
  script: true
  custom: cline
  layout: flat
  entry: {command: $command}
  timeout: {max_ms: 120000}
  shell: /bin/sh
  on_windows: false
  if_hook_cannot_start:
    fail_closed: {stdout: {cancel: true, errorMessage: $message}, exit_code: 0}
    fail_open: {stdout: {}, exit_code: 1}

live:
  block_ends_run: true
  files:
    .cline/data/settings/providers.json:
      version: 1
      lastUsedProvider: openai-compatible
      providers:
        openai-compatible:
          updatedAt: "2026-01-01T00:00:00.000Z"
          tokenSource: manual
          settings: {provider: openai-compatible, apiKey: $api_key, model: mock, baseUrl: $url/v1}
    .cline/data/settings/cline_mcp_settings.json: {mcpServers: $mcp_servers}
  arguments:
    - {when: terminal, add: [--tui]}
    - {when: asks, add: [--auto-approve, "false"]}
    - {when: preapproved, add: [--auto-approve, "true"]}
    # It resumes only in its terminal UI.
    # In its default mode the model would have to end with a call, and has fewer tools.
    - {add: [--act, $prompt]}
  calls:
    shell: {tool: run_commands, input: {commands: [$command]}}
    write: {tool: editor, input: {path: $path, new_text: $text}}
    read: {tool: read_files, input: {files: [{path: $path}]}}
    mcp: {tool: "${server}__$tool", input: $arguments}
    delegate:
      - {tool: spawn_agent, input: {systemPrompt: You help., task: $prompt}}
  dialog: Approve tool call?
  probes:
    ask: {event: PreToolUse, reply: {review: true, errorMessage: $word}}
    context_start: {event: TaskStart, reply: {contextModification: $word}}

limits:
  - A block ends the whole run, and the model never reads the reason.
  - >-
    Cline does not wait for a hook at the start of a task or at the end of a turn, so a guard can
    change nothing there, and `--lifecycle` adds nothing. No hook gets the prompt of a headless run.
  - A deny of a result is not sent, since it would end the run and not replace the result.
  - Cline waits 120 seconds for a hook, and then runs the call.
  - One scope has room for one named guard. Give that guard's install every `--judge`.
  - >-
    The calls of a teammate, an agent that `team_spawn_teammate` starts, are judged, but a guard
    cannot tell them from the main agent's.
  - >-
    Resuming, which only the terminal UI does, was not measured. Nor were `--zen`, `--acp` and the
    editor extension.
