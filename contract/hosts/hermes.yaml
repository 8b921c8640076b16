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
  session_start: {names: [on_session_start]}

# on_session_end fires after each turn.
moments:
  on_session_end: turn_end
  subagent_start: subagent_start
  subagent_stop: subagent_end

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
  undescribed: [
    browser_back, browser_cdp, browser_click, browser_console, browser_dialog, browser_get_images,
    browser_press, browser_scroll, browser_snapshot, browser_type, browser_vision, cronjob,
    image_generate, memory, skill_manage, skill_view, text_to_speech, vision_analyze, web_search,
  ]
  does:
    execute_code: [{opaque: code}]
    process:
      - {when: &types {action: [write, submit]}, command: data, language: bash}
      - {when: *types, opaque: tool}
    search_files:
      - {when: &names {target: [files, find]}, use: list, paths: [path], default: ., recursive: true, filters: [pattern]}
      - {unless: *names, use: read, paths: [path], default: ., recursive: true, filters: [file_glob]}
    web_extract: [{urls: [urls]}]
    browser_navigate: [{urls: [url]}]

# The servers are listed in YAML, which the hook does not read.
mcp:
  replaces: "[^A-Za-z0-9_]"

payload:
  home: [home]
  home_from_process: true
  event: [hook_event_name]
  session: [session_id]
  cwd: [cwd]
  prompt: [extra.user_message]
  tool: [tool_name]
  input: [tool_input]
  result: [extra.result]
  result_is_json: true
  # A subagent's turn ends like any other, and subagent_stop follows.
  cut_short: [{extra.interrupted: [true]}, {extra.completed: [false]}, {extra.platform: [subagent]}]

special_events:
  subagent_stop:
    payload: {last_message: [extra.child_summary]}

replies:
  pre_tool:
    deny: {decision: block, reason: $reason}
  prompt_submit:
    allow: {context: $context}

origin:
  incidental_keys: {Bash: [timeout]}
  # A subagent, a scheduled job and a messaging channel each have another platform.
  typed: {when: {extra.platform: [cli]}, only_first: true}

samples:
  common: {session_id: $session, hook_event_name: $event, cwd: $cwd}
  payloads:
    session_start: {extra: {platform: cli}}
    prompt_submit: {extra: {user_message: $target, platform: cli}}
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
  agent_variables: [HERMES_SESSION_ID]
  user: [$HERMES_HOME/config.yaml, ~/.hermes/config.yaml]
  guarded:
    - .hermes/shell-hooks-allowlist.json
    - .hermes/active_profile
    - .hermes/profiles
    - .hermes/plugins
    - .hermes/hooks
    - .hermes/scripts
    - .hermes/cron
    - .hermes/.env
    - .hermes/.op.env
  instructions: [AGENTS.md, HERMES.md, .hermes.md, .hermes/SOUL.md, .hermes/skills, .hermes/memories]
  reconfigured_by: [
    --safe-mode, --ignore-user-config, --tui, --profile, -p, profile use, config set, config edit,
    hooks revoke, hooks remove, hooks rm, plugins install, plugins enable, mcp add,
  ]
  lifecycle: [on_session_end]
  register: [pre_tool_call, post_tool_call, pre_llm_call, on_session_start]
  example: |
    hooks:
      pre_tool_call:
        - command: /opt/acp/bin/acp-hermes-hook --judge /opt/acp/guard.py --fail-closed --event pre_tool_call
          timeout: 30
  notes: Hermes runs the command with no shell, and only once the user has consented to it.

install:
  layout: flat
  entry: {command: $command, timeout: $timeout}
  timeout: {key: timeout, unit: seconds, default_ms: 60000, max_ms: 300000}
  shell: /bin/sh
  on_windows: false
  if_hook_cannot_start:
    fail_closed: {stdout: {decision: block, reason: $message}, exit_code: 2}
    fail_open: {stdout: {}, exit_code: 1}
  hook_checks: none # it skips a malformed hook and keeps the others
  custom: hermes
  notices:
    - text: >-
        Hermes runs a new or changed hook only once you have consented to it, and skips it silently
        until then. Start `hermes --cli` in a terminal, and answer yes for each hook.
      only_if_changed: true
    - text: Hermes runs no hook with `--tui`, in its dashboard or in its desktop app.
  switches:
    variables:
      - variable: HERMES_SAFE_MODE
        values: ["1", "true", "yes", "on"]
        problem: HERMES_SAFE_MODE is set, so Hermes loads no hook.
        fix: Unset it.
      - variable: HERMES_TUI
        values: ["1"]
        problem: HERMES_TUI is set, and that interface of Hermes runs no hook.
        fix: Unset it.
    settings:
      - setting: display.interface
        is: tui
        problem: $file sets display.interface to tui, and that interface of Hermes runs no hook.
        fix: Set it to cli.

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
  probes:
    ask: {event: pre_tool_call, reply: {action: approve, message: $word}}
    rewrite: {event: pre_tool_call, reply: {action: modify, args: {command: $command}}}
    withhold: {event: transform_tool_result, reply: {decision: block, reason: $word}}
    context_result: {event: post_tool_call, reply: {context: $word}}
    context_start: {event: on_session_start, reply: {context: $word}}

limits:
  - Only a call can be blocked. An ask or a rewrite is a deny, and a result cannot be changed.
  - >-
    A call runs unjudged if any of its arguments holds a lone surrogate, such as `\ud800`. Hermes
    fails to encode the payload, and takes that for an allow.
  - Hermes skips a hook silently until the user has consented to it. `acp doctor` reports that.
  - >-
    `hermes --tui` runs no hook. By the source, neither do the dashboard, the desktop app,
    `hermes-acp` and `hermes-agent`.
  - >-
    Each profile has its own settings. `acp install` writes those in `HERMES_HOME`, and `acp doctor`
    reports another profile that is active.
  - >-
    A `cd` lasts into later calls, file tools included, but the hook is always told the folder in
    which Hermes started. A relative path is then judged in the wrong folder.
  - >-
    The Python of `execute_code` is one opaque call. The tools that it calls are judged, and
    what it does by itself is not.
  - >-
    In an MCP server's name, `_` replaces each character that is not an ASCII letter or digit,
    so a guard sees `my-server` as `my_server`.
  - Hermes waits 300 seconds at most, so `acp install` refuses a longer `--hook-timeout-ms`.
  - >-
    No reply to the end of a turn is read. `pre_verify` can send the agent back, but fires only
    after it has edited code, and is not used.
  - >-
    A subagent has a conversation of its own that names no parent, and a call from `execute_code`
    has none. What the policy remembers of the main conversation does not apply to them.
  - "`acp doctor` looks for `HERMES_SAFE_MODE` in its own environment, and not in `.hermes/.env`."
  - The messaging gateway and scheduled jobs were not measured.
