# OpenHands CLI. What this file says of the host was seen on 1.16.0.

name: OpenHands CLI
releases:
  - {registry: pypi, package: openhands, version: 1.16.0, python: "3.12", without: [func-timeout]}
integration_mode: external_hook
native_ask_tier: false
coverage: {builtin: covered, mcp: covered, subagent: uncovered, resumed: covered}

events:
  pre_tool: {names: [PreToolUse], vetoable: true}
  post_tool: {names: [PostToolUse], vetoable: false}
  prompt_submit: {names: [UserPromptSubmit], vetoable: true}
  session_start: {names: [SessionStart]}

moments: {Stop: turn_end, SessionEnd: session_end}

aliases:
  terminal: {tool: Bash}
  file_editor:
    tool: Edit
    keys: {file_path: [path], old_string: [old_str], new_string: [new_str]}
    variants:
      - {when: {command: [view]}, tool: Read, keys: {file_path: [path]}}
      - {when: {command: [create]}, tool: Write, keys: {file_path: [path], content: [file_text]}}

tools:
  inert: [finish, task_tracker, think]
  undescribed: [invoke_skill] # a skill can hold commands
  does:
    # No hook sees what a subagent does.
    task: &subagent [{opaque: code}]
    delegate: *subagent

mcp:
  prefix: ""
  separator: _
  mangled: ^[^_]*$ # the tools of a lone server have no prefix
  lists_every_server: true
  settings:
    - files: [$OPENHANDS_PERSISTENCE_DIR/mcp.json, ~/.openhands/mcp.json]
      at: [[mcpServers]]

payload:
  event: [event_type]
  session: [session_id]
  cwd: [working_dir]
  prompt: [message]
  tool: [tool_name]
  input: [tool_input]
  result: [tool_response]
  mcp: {dispatcher: {input: data, when: {kind: [MCPToolAction]}}}

results: {tag_keys: [kind]}

replies:
  pre_tool:
    deny: &deny {decision: deny, reason: $reason}
  prompt_submit:
    deny: *deny
    allow: {additionalContext: $context}

samples:
  common: {session_id: $session, event_type: $event, working_dir: $cwd, metadata: {}}
  payloads:
    session_start: {}
    prompt_submit: {message: $target}
    turn_end: {}
    pre_tool: &call {tool_name: $tool, tool_input: $input}
    post_tool: {<<: *call, tool_response: {content: [{type: text, text: $output}]}}
  tools:
    shell: &shell {name: terminal, input: {command: $command}}
    read: {name: file_editor, input: {command: view, path: $path}}
    write: {name: file_editor, input: {command: create, path: $path, file_text: $content}}
    fetch: *shell
    mcp: {name: $mcp_name, input: {data: $arguments, kind: MCPToolAction}}

effects:
  pre_tool: &blocks
    - {effect: blocked, stdout: {decision: deny, reason: $text}}
    - {effect: blocked, exit_code: 2, stderr: $text}
  prompt_submit: *blocks

unused:
  keep_working: A turn also ends when its prompt is blocked, and the model would then act on that prompt.

settings:
  program: openhands
  user: [~/.openhands/hooks.json]
  project: .openhands/hooks.json
  project_variable: OPENHANDS_PROJECT_DIR
  guarded: [.openhands/mcp.json, .openhands/agent_settings.json]
  runs_code_from:
    - folders: [.openhands/agents, .agents/agents]
      keys: [hooks, mcp_servers]
    - folders: [.openhands/skills, .openhands/microagents, .agents/skills]
      keys: [mcp_tools]
      patterns: ['(?<![\w`])!\\?`']
  instructions:
    - AGENTS.md
    - .openhands/skills
    - .openhands/microagents
    - .openhands/agents
    - .agents/skills
    - .agents/agents
  lifecycle: [Stop, SessionEnd]
  register: [PreToolUse, PostToolUse, UserPromptSubmit, SessionStart]
  example: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30,
      "command": "/opt/acp/bin/acp-openhands-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}]}}
  notes: A project's file, even one with no hooks, replaces the user's.

install:
  entry: {type: command, command: $command, timeout: $timeout}
  timeout: {key: timeout, unit: seconds, default_ms: 60000}
  shell: /bin/sh
  on_windows: false
  switches:
    project_file_replaces_users:
      problem: OpenHands loads $file in the place of the user's hooks.
      fix: Install the same judges with `--agent openhands --scope project`, or delete that file.
  notices:
    - text: >-
        OpenHands runs NO hook for what a subagent does. To keep every call judged, have your guard
        deny the tool `task`.

live:
  files:
    .openhands/mcp.json: {mcpServers: $mcp_servers}
  environment:
    - set:
        LLM_API_KEY: $api_key
        LLM_BASE_URL: $url/v1
        LLM_MODEL: openai/mock
        LITELLM_LOCAL_MODEL_COST_MAP: "True"
        TMUX_TMPDIR: $project/../tmp # or every run would share one tmux server
  arguments:
    - {add: [--override-with-envs, -t, $prompt]}
    - {when: headless, add: [--headless]}
    - {when: preapproved, add: [--always-approve]}
    - {when: resumes, add: [--resume, --last]}
  calls:
    shell: {tool: terminal, input: {command: $command, security_risk: LOW}}
    write:
      tool: file_editor
      input: {command: create, path: $path, file_text: $text, security_risk: LOW}
    read: {tool: file_editor, input: {command: view, path: $path, security_risk: LOW}}
    # With only one server, its tools have no prefix.
    mcp: {tool: "${server}_$tool", input: $arguments, also: {security_risk: LOW}}
    delegate:
      - {tool: task, input: {prompt: $prompt, subagent_type: bash-runner, security_risk: LOW}}
  off_switch: {file: .openhands/hooks.json, content: {hooks: {}}}
  dialog: Confirm 1 action(s)?
  probes:
    context_result: {event: PostToolUse, reply: {additionalContext: $word}}
    keep_working:
      file: .openhands/hooks.json
      text: |
        {"Stop": [{"hooks": [{"command": "test -e more || { echo $word >&2; exit 2; }"}]}]}
    withhold: {event: PostToolUse, reply: {decision: deny, reason: $word}}

limits:
  - >-
    No hook of the user's or the project's runs in a subagent, which has a terminal. A guard sees
    only the `task` call that starts it, as code that cannot be read, and can deny that.
  - An ask or a rewrite is a deny, and a result cannot be changed.
  - >-
    A blocked prompt ends the turn but stays in the conversation, so the model reads it with the
    next prompt.
  - A project's `.openhands/hooks.json` replaces the user's, with no step of trust.
  - >-
    The terminal keeps its directory between calls, and the payload names only the project's. After
    a `cd` in an earlier call, a relative path is resolved against the wrong folder.
  - Text that is typed into a running program is judged as a shell command.
  - >-
    With only one MCP server, a tool's name does not hold the server's, so an allowlist of servers
    blocks it. A server that an editor adds, and `mcp.json` does not list, can pass for one whose
    name starts its own.
