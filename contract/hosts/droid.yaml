# Factory Droid. What this file says of the host was seen on 0.225.2.

name: Factory Droid
extends: {claude: [payload]}
releases:
  - {package: "@factory/cli-linux-x64", version: 0.225.2, program: bin/droid}
integration_mode: external_hook
native_ask_tier: false # `droid exec` runs a call that a hook asks about
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}

events:
  pre_tool: {names: [PreToolUse], vetoable: true}
  post_tool: {names: [PostToolUse], vetoable: false}

moments: {Stop: turn_end}

aliases:
  Execute: {tool: Bash}
  Read: {tool: Read}
  Create: {tool: Write}
  Edit: {tool: Edit, keys: {old_string: [old_str], new_string: [new_str]}}

tools:
  inert: [Skill, Task, TaskOutput, TaskStop, ToolSearch]
  undescribed: [ConnectorSearch, GenerateImage]
  does:
    Grep: [{use: read, paths: [path], default: ., recursive: true, filters: [glob_pattern]}]
    Glob: [{use: list, paths: [folder], default: ., recursive: true, filters: [patterns]}]
    LS: [{use: list, paths: [directory_path], default: .}]

payload:
  mcp: null

replies:
  pre_tool:
    deny:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: deny
        permissionDecisionReason: $reason
    rewrite:
      hookSpecificOutput: {hookEventName: $event, updatedInput: $input}
  post_tool:
    allow:
      hookSpecificOutput: {hookEventName: $event, additionalContext: $context}

samples:
  common:
    session_id: $session
    hook_event_name: $event
    transcript_path: /tmp/session.jsonl
    cwd: $cwd
    permission_mode: auto-low
  payloads:
    turn_end: {stop_hook_active: false}
    pre_tool: &call {tool_name: $tool, tool_input: $input}
    post_tool: {<<: *call, tool_response: $result}
  tools:
    shell: &shell {name: Execute, input: {command: $command}}
    read: {name: Read, input: {file_path: $path}}
    write: {name: Create, input: {file_path: $path, content: $content}}
    fetch: *shell
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - effect: blocked
      stdout: {hookSpecificOutput: {permissionDecision: deny, permissionDecisionReason: $text}}
    - {effect: blocked, exit_code: 2, stderr: $text}
    - {effect: rewritten, stdout: {hookSpecificOutput: {updatedInput: $any}}}

settings:
  program: droid
  user: [~/.factory/hooks.json]
  project: .factory/hooks.json
  project_variable: FACTORY_PROJECT_DIR
  guarded: [.factory/settings.json, .factory/settings.local.json, .factory/mcp.json]
  lifecycle: [Stop]
  register: [PreToolUse, PostToolUse]
  example: |
    {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30,
      "command": "/opt/acp/bin/acp-droid-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}]}
  notes: The events stand at the top level. Below a `hooks` key they are ignored.

install:
  hooks_at: []
  entry: {type: command, command: $command, timeout: $timeout}
  timeout: {key: timeout, unit: seconds, default_ms: 60000}
  shell: /bin/sh
  on_windows: false

live:
  mcp_server: {type: stdio, command: $mcp_program, args: $mcp_arguments}
  files:
    .factory/settings.json:
      sessionDefaultSettings: {model: "custom:mock-0"}
      customModels:
        - model: mock
          displayName: mock
          baseUrl: $url/v1
          apiKey: $api_key
          provider: generic-chat-completion-api
    .factory/mcp.json: {mcpServers: $mcp_servers}
  # Without this, a subagent does not start offline.
  environment:
    - set: {FACTORY_AIRGAP_ENABLED: "true"}
  arguments:
    - {when: headless, add: [exec, -m, "custom:mock-0"]}
    - {when: preapproved, add: [--auto, high]}
    # To resume, it asks its maker's server.
    - {add: [$prompt]}
  calls:
    shell:
      tool: Execute
      input: {command: $command, summary: Run it, riskLevel: low, riskLevelReason: Harmless}
    write: {tool: Create, input: {file_path: $path, content: $text}}
    read: {tool: Read, input: {file_path: $path}}
    mcp: {tool: "${server}___$tool", input: $arguments}
    delegate:
      - tool: Task
        input: {subagent_type: worker, description: Delegate, prompt: $prompt, await: true}
  trust_dialog: Trust this folder?
  dialog: Command to approve

limits:
  - A result cannot be redacted or withheld.
