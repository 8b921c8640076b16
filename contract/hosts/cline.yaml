# Cline CLI. What this file says of the host was seen on 3.0.76.

name: Cline CLI
releases:
  - {package: "@cline/cli-linux-x64", version: 3.0.76, program: bin/cline}
integration_mode: external_hook
native_ask_tier: false
ignores_exit_2: true
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}

# A hook's file has the first name, and its payload the second.
events:
  pre_tool: {names: [PreToolUse, tool_call], vetoable: true}
  post_tool: {names: [PostToolUse, tool_result], vetoable: false}

moments: {TaskComplete: turn_end, agent_end: turn_end}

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

tools:
  inert: [ask_question, spawn_agent, submit_and_exit]
  undescribed: [fetch_web_content, search_codebase]

mcp: {prefix: ""}

payload:
  event: [hookName]
  session: [sessionContext.rootSessionId, taskId]
  cwd: [workspaceRoots.0]
  subagent: [parent_agent_id]
  tool: [tool_call.name, tool_result.name]
  input: [tool_call.input, tool_result.input]
  result: [tool_result.output]
  copies: [preToolUse, postToolUse]
  last_message: [turn.outputText]
  mcp: {separator: __}

exit_codes: {deny: 0}

replies:
  pre_tool:
    deny: {cancel: true, errorMessage: $reason}
    rewrite: {overrideInput: $input}
  post_tool:
    allow: {contextModification: $context}

samples:
  common: {hookName: $event, taskId: $session, workspaceRoots: [$cwd], parent_agent_id: null}
  payloads:
    turn_end: {turn: {outputText: $target, status: completed}}
    pre_tool: {tool_call: {id: call, name: $tool, input: $input}}
    post_tool: {tool_result: {id: call, name: $tool, input: $input, output: $result}}
  tools:
    shell: &shell {name: run_commands, input: {commands: [$command]}}
    read: {name: read_files, input: {files: [{path: $path}]}}
    write: {name: editor, input: {path: $path, new_text: $content}}
    fetch: *shell
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - {effect: blocked, stdout: {cancel: true, errorMessage: $text}}
    - {effect: rewritten, stdout: {overrideInput: $any}}

settings:
  program: cline
  folder: [~/.cline]
  user: [~/.cline/hooks/PreToolUse]
  project: .cline/hooks/PreToolUse
  guarded: [.cline/hooks, .clinerules/hooks, .cline/plugins]
  lifecycle: [TaskComplete]
  register: [PreToolUse, PostToolUse]
  example: |
    #!/bin/sh
    exec /opt/acp/bin/acp-cline-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse
  notes: A hook is an executable file that is named after its event.

install:
  script: true
  layout: flat
  entry: {command: $command}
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

limits:
  - A block ends the whole run, and the model never reads the reason.
