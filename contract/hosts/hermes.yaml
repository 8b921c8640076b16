# Hermes Agent. What this file says of the host was seen on 0.19.0.

name: Hermes Agent
releases:
  - {registry: pypi, package: hermes-agent, version: 0.19.0, python: "3.12", extras: [mcp]}
integration_mode: external_hook
native_ask_tier: false
ignores_exit_2: true
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}

events:
  pre_tool: {names: [pre_tool_call], vetoable: true}
  post_tool: {names: [post_tool_call], vetoable: false}
  prompt_submit: {names: [pre_llm_call], vetoable: false}

moments: {on_session_end: turn_end}

aliases:
  terminal: {tool: Bash, directory: [workdir]}
  read_file: {tool: Read, keys: {file_path: [path]}}
  write_file: {tool: Write, keys: {file_path: [path]}}
  patch:
    tool: Edit
    keys: {file_path: [path]}
    variants:
      - {when: {mode: [patch]}, tool: Edit, form: patch, source: [patch]}

tools:
  inert: [clarify, delegate_task, session_search, skills_list, todo]
  undescribed: [cronjob, execute_code, memory, process, skill_manage, skill_view, vision_analyze]
  does:
    search_files: [{use: read, paths: [path], default: ., recursive: true, filters: [file_glob]}]

payload:
  event: [hook_event_name]
  session: [session_id]
  cwd: [cwd]
  prompt: [extra.user_message]
  tool: [tool_name]
  input: [tool_input]
  result: [extra.result]
  result_is_json: true
  cut_short: [{extra.interrupted: [true]}]

replies:
  pre_tool:
    deny: {decision: block, reason: $reason}

samples:
  common: {session_id: $session, hook_event_name: $event, cwd: $cwd}
  payloads:
    prompt_submit: {extra: {user_message: $target}}
    turn_end: {extra: {completed: true, interrupted: false}}
    pre_tool: &call {tool_name: $tool, tool_input: $input, extra: {tool_call_id: call}}
    post_tool: {<<: *call, extra: {tool_call_id: call, status: ok, result: $result}}
  tools:
    shell: &shell {name: terminal, input: {command: $command}}
    read: {name: read_file, input: {path: $path}}
    write: {name: write_file, input: {path: $path, content: $content}}
    fetch: *shell
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - {effect: blocked, stdout: {decision: block, reason: $text}}

settings:
  program: hermes
  user: [$HERMES_HOME/config.yaml, ~/.hermes/config.yaml]
  guarded: [.hermes/shell-hooks-allowlist.json, .hermes/plugins, .hermes/.env]
  lifecycle: [on_session_end]
  register: [pre_tool_call, post_tool_call, pre_llm_call]
  example: |
    hooks:
      pre_tool_call:
        - command: /opt/acp/bin/acp-hermes-hook --judge /opt/acp/guard.py --fail-closed --event pre_tool_call
          timeout: 30
  notes: Hermes runs the command with no shell, and only once the user has consented to it.

install:
  layout: flat
  entry: {command: $command, timeout: $timeout}
  timeout: {key: timeout, unit: seconds, default_ms: 60000}
  shell: /bin/sh
  on_windows: false
  if_hook_cannot_start:
    fail_closed: {stdout: {decision: block, reason: $message}, exit_code: 2}
    fail_open: {stdout: {}, exit_code: 1}

live:
  files:
    .hermes/config.yaml: |
      model:
        provider: custom
        default: mock
        base_url: $url/v1
        api_key: $api_key
        context_length: 200000
      # Offline, the downloads of these would stall.
      security: {tirith_enabled: false, allow_lazy_installs: false}
      approvals: {mode: manual}
      mcp_servers: $mcp_servers
  arguments:
    - {add: [chat, --accept-hooks]}
    - {when: preapproved, add: [--yolo]}
    - {when: resumes, add: [--continue]}
    - {when: headless, add: [-Q, -q, $prompt]}
  calls:
    shell: {tool: terminal, input: {command: $command}}
    gated: {tool: terminal, input: {command: "sh -c '$command'"}}
    write: {tool: write_file, input: {path: $path, content: $text}}
    read: {tool: read_file, input: {path: $path}}
    mcp: {tool: "mcp__${server}__$tool", input: $arguments}
    delegate:
      - {tool: delegate_task, input: {goal: $prompt}}
      # A subagent always runs in the background, and a headless run does not wait for it.
      - {tool: terminal, input: {command: sleep 12}}
  types_prompt_after: Type your message
  dialog: Allow once

limits:
  - Only a call can be blocked. An ask or a rewrite is a deny.
