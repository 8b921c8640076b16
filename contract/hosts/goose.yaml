# Goose. What this file says of the host was seen on 1.52.0.

name: Goose
releases:
  - {package: "@aaif/goose-binary-linux-x64", version: 1.52.0, program: bin/goose}
integration_mode: external_hook
native_ask_tier: false
prints_empty_reply: false # with on_failure, {} blocks the call
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}

events:
  pre_tool: {names: [PreToolUse], vetoable: true}
  post_tool: {names: [PostToolUse], vetoable: false}
  prompt_submit: {names: [UserPromptSubmit], vetoable: false}

moments: {Stop: turn_end}

aliases:
  shell: {tool: Bash}
  write: {tool: Write, keys: {file_path: [path]}}
  edit: {tool: Edit, keys: {file_path: [path], old_string: [before], new_string: [after]}}

tools:
  inert: [delegate, load, load_skill]
  undescribed: [read_image]
  does:
    analyze: [{use: read, paths: [path], recursive: true, quiet: true}]
    tree: [{use: list, paths: [path], default: ., recursive: true}]

mcp: {prefix: ""}

payload:
  event: [event]
  session: [session_id]
  cwd: [working_dir]
  cwd_from_process: true
  prompt: [message]
  tool: [tool_name]
  input: [tool_input]
  last_message: [last_assistant_message]
  mcp: {separator: __}

replies:
  pre_tool:
    deny: {decision: block, reason: $reason}

samples:
  common: {session_id: $session, event: $event, working_dir: $cwd}
  payloads:
    prompt_submit: {message: $target}
    turn_end: {last_assistant_message: $target}
    pre_tool: &call {tool_name: $tool, tool_input: $input, tool_call_id: call}
    post_tool: *call
  tools:
    shell: &shell {name: shell, input: {command: $command}}
    read: *shell
    write: {name: write, input: {path: $path, content: $content}}
    fetch: *shell
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - {effect: blocked, stdout: {decision: block, reason: $text}}
    - {effect: blocked, exit_code: 2, stderr: $text}

settings:
  program: goose
  folder: [$XDG_CONFIG_HOME/goose, ~/.config/goose]
  user: [~/.agents/plugins/acp-hook/hooks/hooks.json]
  project: .agents/plugins/acp-hook/hooks/hooks.json
  guarded: [.agents/plugins, .config/goose]
  lifecycle: [Stop]
  register: [PreToolUse, PostToolUse, UserPromptSubmit]
  example: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30, "on_failure": "block",
      "command": "/opt/acp/bin/acp-goose-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}]}}
  notes: The plugin's folder needs a `plugin.json` too. Goose skips a hook whose matcher is `*`.

install:
  entry: {type: command, command: $command, timeout: $timeout}
  fail_closed: {events: [pre_tool], fields: {on_failure: block}}
  timeout: {key: timeout, unit: seconds, default_ms: 30000}
  beside:
    ../plugin.json: {name: acp-hook, version: 1.0.0, description: Written by acp install.}
  shell: /bin/sh
  on_windows: false

live:
  approval_mode: {asks: approve, preapproved: auto}
  mcp_server: {type: stdio, enabled: true, name: $mcp_name, cmd: $mcp_program, args: $mcp_arguments}
  files:
    .config/goose/config.yaml: |
      GOOSE_TELEMETRY_ENABLED: false
      extensions: $mcp_servers
  environment:
    - set:
        GOOSE_PROVIDER: openai
        GOOSE_MODEL: $model
        GOOSE_MODE: $approval_mode
        GOOSE_DISABLE_KEYRING: "1"
        OPENAI_HOST: $url
        OPENAI_API_KEY: $api_key
  arguments:
    - {add: [run, --with-builtin, developer, -t, $prompt]}
    - {when: terminal, add: [--interactive]}
    - {when: resumes, add: [--resume]}
  calls:
    shell: {tool: shell, input: {command: $command}}
    write: {tool: write, input: {path: $path, content: $text}}
    mcp: {tool: "${server}__$tool", input: $arguments}
    delegate:
      - {tool: delegate, input: {instructions: $prompt}}
  dialog: do you allow?

limits:
  - Every text read is a `Bash` call.
  - The event after a tool has no output, so a guard and the policy never see what a tool returned.
