# Grok CLI. What this file says of the host was seen on 1.0.41.

name: Grok CLI
extends: {claude: [payload, replies, effects]}
releases:
  - {package: "@xai-official/grok-linux-x64", version: 1.0.41, program: bin/grok, brotli: true}
integration_mode: external_hook
native_ask_tier: true
promptless_modes: [bypassPermissions, dontAsk]
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}
guest_of: {hosts: [claude, cursor], marks: [{has: [hookEventName, workspaceRoot]}]}

events:
  pre_tool: {names: [PreToolUse], vetoable: true}
  post_tool: {names: [PostToolUse], vetoable: true}
  prompt_submit: {names: [UserPromptSubmit], vetoable: true}
  session_start: {names: [SessionStart]}

moments: {Stop: turn_end}

aliases:
  run_terminal_command: {tool: Bash}
  monitor: {tool: Bash}
  read_file: {tool: Read, keys: {file_path: [target_file]}}
  write: {tool: Write}
  search_replace: {tool: Edit}

tools:
  inert: [
    ask_user_question, enter_plan_mode, exit_plan_mode, get_command_or_subagent_output,
    kill_command_or_subagent, scheduler_create, scheduler_delete, scheduler_list, search_tool,
    session_title, spawn_subagent, todo_write,
  ]
  undescribed: [
    image_edit, image_gen, image_to_video, reference_to_video, send_feedback, use_tool, workflow,
  ]
  does:
    grep: [{use: read, paths: [path], default: ., recursive: true, filters: [glob]}]
    list_dir: [{use: list, paths: [target_directory], default: .}]

# Most fields come twice, in camel case and as Claude Code spells them.
payload:
  input: [tool_input, toolInput]
  result: [tool_response, toolResult]
  copies: [toolInput, toolResult]
  input_cut_short: [{toolInputTruncated: [true]}]
  last_message: [lastAssistantMessage]
  continued: [stopHookActive]
  mcp: null

results: {keeps_shape: true, byte_keys: [output, stdout, stderr], tag_keys: [type]}

samples:
  common:
    session_id: $session
    hook_event_name: $event
    hookEventName: $event
    workspaceRoot: $cwd
    cwd: $cwd
    timestamp: "2026-01-01T00:00:00.000000000+00:00"
    permission_mode: default
  payloads:
    session_start: {source: startup}
    prompt_submit: {prompt: $target}
    turn_end: {reason: end_turn, stopHookActive: false, lastAssistantMessage: $target}
    pre_tool: &call {tool_name: $tool, tool_input: $input, tool_use_id: call}
    post_tool: {<<: *call, tool_response: $result}
  tools:
    shell: &shell
      name: run_terminal_command
      input: {command: $command}
      result: {type: Bash, output_for_prompt: $output, exit_code: 0}
    read:
      name: read_file
      input: {target_file: $path}
      result: {type: ReadFile, FileContent: {content: $output}}
    write: {name: write, input: {file_path: $path, content: $content}, result: {}}
    fetch: *shell
    mcp: {name: $mcp_name, input: $arguments, result: {type: MCP, output: $output}}

settings:
  program: grok
  own_file: true
  user: [$GROK_HOME/hooks/acp-hook.json, ~/.grok/hooks/acp-hook.json]
  project: .grok/hooks/acp-hook.json
  guarded: [.grok/hooks, .grok/config.toml]
  lifecycle: [Stop]
  register: [PreToolUse, PostToolUse, UserPromptSubmit, SessionStart]
  example: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30,
      "command": "/opt/acp/bin/acp-grok-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}]}}
  notes: The timeout is 5 seconds by default, and a hook that times out lets the call run.

install:
  entry: {type: command, command: $command, timeout: $timeout}
  timeout: {key: timeout, unit: seconds, default_ms: 5000}
  shell: /bin/sh
  on_windows: false
  guest_scopes: [user, project]

live:
  mcp_server: |
    [mcp_servers.$mcp_name]
    command = "$mcp_program"
    args = $mcp_arguments
  files:
    .grok/config.toml: |
      [model.mock]
      model = "mock"
      base_url = "$url/v1"
      api_key = "$api_key"
      api_backend = "chat_completions"
      context_window = 200000
      $mcp_servers
  arguments:
    - {add: [-m, mock]}
    - {when: preapproved, add: [--always-approve]}
    - {when: resumes, add: [--continue]}
    - {when: headless, add: [-p]}
    - {add: [$prompt]}
  calls:
    shell: {tool: run_terminal_command, input: {command: $command, description: Run it}}
    gated: {tool: run_terminal_command, input: {command: "sh -c '$command'", description: Run it}}
    write: {tool: write, input: {file_path: $path, content: $text}}
    read: {tool: read_file, input: {target_file: $path}}
    mcp: {tool: use_tool, input: {tool_name: "${server}__$tool", tool_input: $arguments}}
    delegate:
      - {tool: spawn_subagent, input: {description: Delegate, prompt: $prompt, background: false}}
  dialog: Yes, proceed
  # Enter would approve every later call too.
  approval_keys: "3"

limits:
  - An input over 128 KB reaches the hook cut short, which is a failure.
