# Kimi Code. What this file says of the host was seen on 2.1.0.

name: Kimi Code
extends: {claude: [payload]}
releases:
  - {package: "@moonshot-ai/kimi-code", version: 2.1.0}
integration_mode: external_hook
native_ask_tier: false # it runs a call that a hook asks about
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}
guest_of: {hosts: [claude], marks: [{has: [client_type], matches: {client_type: ^kimi}}]}

events:
  pre_tool: {names: [PreToolUse], vetoable: true}
  post_tool: {names: [PostToolUse], vetoable: false}
  prompt_submit: {names: [UserPromptSubmit], vetoable: true}

moments: {Stop: turn_end}

aliases:
  Bash: {tool: Bash, directory: [cwd]}
  Read: {tool: Read, keys: {file_path: [path]}}
  Write: {tool: Write, keys: {file_path: [path]}}
  Edit: {tool: Edit, keys: {file_path: [path]}}

tools:
  inert: [
    Agent, AgentSwarm, AskUserQuestion, CreateGoal, CronCreate, CronDelete, CronList, EnterPlanMode,
    ExitPlanMode, GetGoal, SetGoalBudget, Skill, TaskList, TaskOutput, TaskStop, TodoList,
    UpdateGoal, WaitFor,
  ]
  does:
    FetchURL: [{urls: [url]}]

payload:
  prompt_parts: [prompt]
  result: [tool_output]
  mcp: null

replies:
  pre_tool:
    deny: &deny
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: deny
        permissionDecisionReason: $reason
  prompt_submit:
    deny: {decision: block, reason: $reason}

samples:
  common: {session_id: $session, hook_event_name: $event, cwd: $cwd, client_type: kimi_code_cli}
  payloads:
    prompt_submit: {prompt: [{type: text, text: $target}]}
    turn_end: {stop_hook_active: false}
    pre_tool: &call {tool_name: $tool, tool_input: $input, tool_call_id: call}
    post_tool: {<<: *call, tool_output: $result}
  tools:
    shell: &shell {name: Bash, input: {command: $command}}
    read: {name: Read, input: {path: $path}}
    write: {name: Write, input: {path: $path, content: $content}}
    fetch: *shell
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - effect: blocked
      stdout: {hookSpecificOutput: {permissionDecision: deny, permissionDecisionReason: $text}}
    - &exit-2 {effect: blocked, exit_code: 2, stderr: $text}
  prompt_submit: [*exit-2]

settings:
  program: kimi
  user: [$KIMI_CODE_HOME/config.toml, ~/.kimi-code/config.toml]
  guarded: [.kimi-code/mcp.json]
  lifecycle: [Stop]
  register: [PreToolUse, PostToolUse, UserPromptSubmit]
  example: |
    [[hooks]]
    event = "PreToolUse"
    command = "/opt/acp/bin/acp-kimi-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"
    timeout = 30
  notes: One unknown key in a hook makes the whole file fail to load.

install:
  layout: tagged
  entry: {event: $event, command: $command, timeout: $timeout}
  timeout: {key: timeout, unit: seconds, default_ms: 30000}
  shell: /bin/sh
  on_windows: false

live:
  files:
    .kimi-code/config.toml: |
      default_model = "mock"
      telemetry = false

      [providers.mock]
      type = "openai"
      base_url = "$url/v1"
      api_key = "$api_key"

      [models.mock]
      provider = "mock"
      model = "mock"
      max_context_size = 200000
    .kimi-code/mcp.json: {mcpServers: $mcp_servers}
  arguments:
    - {when: resumes, add: [--continue]}
    - {when: headless, add: [-p, $prompt]}
    # With -p it never asks.
    - {when: terminal_preapproved, add: [--auto]}
  calls:
    shell: {tool: Bash, input: {command: $command}}
    write: {tool: Write, input: {path: $path, content: $text}}
    read: {tool: Read, input: {path: $path}}
    mcp: {tool: "mcp__${server}__$tool", input: $arguments}
    delegate:
      - {tool: Agent, input: {description: Delegate, prompt: $prompt, run_in_background: false}}
  trust_dialog: Trust this folder?
  types_prompt_after: context
  dialog: Approve once

limits:
  - Only a deny has an effect. An ask or a rewrite is a deny, and a result cannot be changed.
