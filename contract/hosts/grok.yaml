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
  # With any other exit code, it drops the replacement and the model reads the original.
  post_tool: {names: [PostToolUse, PostToolUseFailure], vetoable: true, deny_exit_code: 0}
  prompt_submit: {names: [UserPromptSubmit], vetoable: true}
  session_start: {names: [SessionStart]}

moments:
  Stop: turn_end
  SubagentStart: subagent_start
  SubagentStop: subagent_end
  SessionEnd: session_end

# A setting turns on web_fetch, and puts the hashline tools in the place of the usual ones.
aliases:
  run_terminal_command: {tool: Bash}
  monitor: {tool: Bash}
  read_file: &read {tool: Read, keys: {file_path: [target_file]}}
  hashline_read: *read
  write: {tool: Write}
  search_replace: {tool: Edit}
  hashline_edit: {tool: Edit, form: edit_list, source: [edits], item_key: content}
  web_fetch: {tool: WebFetch}

paths: {unquotes: true}

tools:
  inert: [
    ask_user_question, enter_plan_mode, exit_plan_mode, get_command_or_subagent_output,
    kill_command_or_subagent, memory_search, scheduler_create, scheduler_delete, scheduler_list,
    search_tool, session_title, spawn_subagent, todo_write, wait_commands_or_subagents,
  ]
  # The hook gets a call of use_tool under the name of the MCP tool.
  undescribed: [
    image_edit, image_gen, image_to_video, reference_to_video, send_feedback, use_tool, workflow,
  ]
  does:
    grep: &grep [{use: read, paths: [path], default: ., recursive: true, filters: [glob]}]
    hashline_grep: *grep
    list_dir: [{use: list, paths: [target_directory], default: .}]
    memory_get: [{use: read, paths: [path]}]

mcp:
  prefix: ""
  settings:
    - files: [$GROK_HOME/config.toml, ~/.grok/config.toml, .grok/config.toml]
      at: [[mcp_servers]]
    - files: [~/.claude.json, .mcp.json, ~/.cursor/mcp.json, .cursor/mcp.json]
      at: [[mcpServers], [projects, "*", mcpServers]]

# Most fields come twice, in camel case and as Claude Code spells them.
payload:
  home: [home]
  home_from_process: true
  subagent: [subagentId, subagentType]
  input: [tool_input, toolInput]
  result: [tool_response, toolResult]
  copies: [toolInput, toolResult]
  input_cut_short: [{toolInputTruncated: [true]}]
  last_message: [lastAssistantMessage]
  continued: [stopHookActive]
  cut_short: [{reason: [shutdown, channel_closed]}] # one more Stop, as the session ends
  mcp: {separator: __, dispatcher: {tool: tool_name, input: tool_input}}

results:
  keeps_shape: true
  byte_keys: [output, stdout, stderr]
  tag_keys: [type]
  stand_ins:
    run_terminal_command:
      type: Bash
      output: []
      output_for_prompt: $reason
      exit_code: 0
      command: ""
      truncated: false
      timed_out: false
      current_dir: ""
      output_file: ""
      total_bytes: 0
    read_file: {type: ReadFile, FileNotFound: $reason}
    mcp: $reason

replies:
  pre_tool:
    deny:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: deny
        permissionDecisionReason: $reason
    ask:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: ask
        permissionDecisionReason: $reason
        updatedInput: $input
        additionalContext: $context
    rewrite:
      hookSpecificOutput: {hookEventName: $event, updatedInput: $input, additionalContext: $context}
    allow: &context
      hookSpecificOutput: {hookEventName: $event, additionalContext: $context}
  prompt_submit:
    deny: {decision: block, reason: $reason}
  session_start: null

special_events:
  # Sent for the error of an MCP tool.
  PostToolUseFailure:
    vetoable: false
    payload: {result: [error]}
    reply: {allow: *context}

origin:
  incidental_keys: {Bash: [description, timeout]}
  call_id: [tool_use_id]
  typed: {only_first: true} # the end of a background task comes as a prompt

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
    session_start: {source: new}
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
    fetch: *shell # web_fetch is off by default
    mcp:
      name: $mcp_name
      input: {tool_name: $mcp_name, tool_input: $arguments}
      result: {type: MCP, output: {OkayOutput: $output}}

settings:
  program: grok
  own_file: true
  agent_variables: [GROK_AGENT]
  user: [$GROK_HOME/hooks/acp-hook.json, ~/.grok/hooks/acp-hook.json]
  project: .grok/hooks/acp-hook.json
  project_variable: GROK_WORKSPACE_ROOT
  guarded:
    - .grok/hooks
    - .grok/hooks-paths
    - .grok/disabled-hooks
    - .grok/config.toml
    - .grok/managed_config.toml
    - .grok/requirements.toml
    - .grok/trusted_folders.toml
    - .grok/plugins
    - .grok/lsp.json
  runs_code_from:
    - folders: [.grok/agents]
      keys: [hooks, mcpServers]
  instructions: [AGENTS.md, .grok/rules, .grok/skills, .grok/commands, .grok/agents]
  reconfigured_by: [--trust, plugin install, plugin enable, plugin disable]
  lifecycle: [Stop, SubagentStart, SubagentStop, SessionEnd]
  register: [PreToolUse, PostToolUse, PostToolUseFailure, UserPromptSubmit, SessionStart]
  example: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30,
      "command": "/opt/acp/bin/acp-grok-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}]}}
  notes: The timeout is 5 seconds by default, and a hook that times out lets the call run.

install:
  custom: grok
  entry: {type: command, command: $command, timeout: $timeout}
  # Exit 2 blocks too, but the model then reads only the first line of stderr, which is the shell's.
  if_hook_cannot_start:
    fail_closed: {stdout: {decision: deny, reason: $message}, exit_code: 2}
    fail_open: {stdout: {}, exit_code: 1}
  timeout: {key: timeout, unit: seconds, default_ms: 5000}
  shell: /bin/sh
  on_windows: false
  guest_scopes: [user, project]
  notices:
    - scopes: [project]
      text: >-
        Grok SKIPS a project's hooks unless it is a git repository that you trust. Run /hooks-trust
        in `grok` there.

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
    - {add: [--trust]}
    - {when: headless, add: [--always-approve]}
    # With --always-approve, an ask would become a deny.
    - {when: terminal_preapproved, add: [--allow, Bash]}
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
  probes:
    approve:
      event: PreToolUse
      reply: {hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: allow}}
    context_prompt:
      event: UserPromptSubmit
      reply: {hookSpecificOutput: {hookEventName: UserPromptSubmit, additionalContext: $word}}
    context_start:
      event: SessionStart
      reply: {hookSpecificOutput: {hookEventName: SessionStart, additionalContext: $word}}

limits:
  - An input over 128 KB reaches the hook cut short, which is a failure.
  - >-
    A result over 128 KB reaches the hook cut short, as text, and the guard sees only its start.
    If it comes from a command, `read_file` or an MCP tool, a redaction withholds all of it. From
    any other tool it reaches the model unchanged, and the person is told.
  - By Grok's documents, only a prompt that the person typed can be blocked, and not a subagent's.
  - The error of an MCP tool cannot be redacted or withheld.
  - A redacted MCP result reaches the model as JSON, with the names of the server and the tool.
  - >-
    A redaction changes only what the model reads. Grok's own transcript and its log of each
    command keep the original.
  - Under `--always-approve` Grok would run a call that a hook asks about, so an ask is a deny.
  - An MCP call can take its arguments from a file. The guard sees the arguments, but not that a file was read.
  - A project's hooks run only in a git repository that the user trusts.
  - >-
    Grok's documents describe enforced hooks in `/etc/grok/requirements.toml`. `acp install` does
    not write them, and they were not tried.
  - The model reads only the first 256 characters of the reason for a block.
