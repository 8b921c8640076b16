# Kilo Code CLI, a fork of opencode 1 that takes the same plugin. Seen on 7.7.9.

name: Kilo Code
extends: {opencode: [moments, payload, results, effects]}
custom: opencode
releases:
  - package: "@kilocode/cli-linux-x64"
    version: 7.7.9
    program: bin/kilo
    lacks:
      keep_working: >-
        Under `run`, Kilo has ended by the time that a plugin hears of the end of a turn, and the
        person is told. The terminal UI was not measured.
integration_mode: in_process
native_ask_tier: false
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}

events:
  pre_tool: {names: [tool.execute.before], vetoable: true}
  post_tool: {names: [tool.execute.after], vetoable: true}
  prompt_submit: {names: [chat.message], vetoable: true}
  session_start: {names: [session.start]}

aliases:
  bash: {tool: Bash, directory: [workdir]}
  read: {tool: Read, keys: {file_path: [filePath]}}
  write: {tool: Write, keys: {file_path: [filePath]}}
  edit:
    tool: Edit
    keys: {file_path: [filePath], old_string: [oldString], new_string: [newString]}
  apply_patch: {tool: Edit, form: patch, source: [patchText]}
  background_process: {tool: Bash, unless: action, directory: [workdir]}
  glob: {tool: Glob}
  grep: {tool: Grep}
  webfetch: {tool: WebFetch}
  websearch: {tool: WebSearch}

tools:
  windows_shells: [powershell, bash, cmd]
  # A prompt that is scheduled leads only to calls that are judged.
  inert: [
    board_post, board_read, cancel_wakeup, cron_create, cron_delete, cron_list, goal, invalid,
    kilo_local_recall, link_pr, plan_enter, plan_exit, question, schedule_wakeup, skill, suggest,
    task, todowrite,
  ]
  undescribed: [
    agent_manager, browser_open, generate_image, notebook_edit, notebook_read, repo_clone,
    semantic_search, send_file,
  ]
  does:
    background_process: [{command: command}]
    grep: [{use: read, paths: [path], default: ., recursive: true, filters: [include]}]
    lsp: [{use: read, paths: [filePath]}]
    notebook_execute: [{opaque: code}]
    list_mcp_resources: &resource [{server: server}]
    list_mcp_resource_templates: *resource
    read_mcp_resource: *resource

mcp:
  prefix: ""
  separator: _
  lists_every_server: true
  settings:
    - files:
        - $KILO_CONFIG
        - $KILO_CONFIG_DIR/kilo.json
        - $KILO_CONFIG_DIR/kilo.jsonc
        - $XDG_CONFIG_HOME/kilo/kilo.json
        - $XDG_CONFIG_HOME/kilo/kilo.jsonc
        - ~/.config/kilo/kilo.json
        - ~/.config/kilo/kilo.jsonc
        - kilo.json
        - kilo.jsonc
        - .kilo/kilo.json
        - .kilo/kilo.jsonc
      variables: [KILO_CONFIG_CONTENT]
      at: [[mcp]]

replies:
  always: {message: $message}
  pre_tool:
    deny: &deny {decision: deny, reason: $reason}
    rewrite: {decision: allow, input: $input}
    allow: &allow {decision: allow}
  post_tool:
    deny: *deny
    redact: {decision: allow, output: $output, context: $context}
    allow: &context {decision: allow, context: $context}
  prompt_submit: {deny: *deny, allow: *context}
  session_start: {allow: *context}
  unknown:
    keep_working: {decision: allow, keepWorking: $keep_working}
    allow: *allow

origin:
  incidental_keys: {Bash: [description, timeout], WebFetch: [timeout]}
  call_id: [callID]
  typed:
    only_first: true # a wakeup, a goal or a plugin can send a prompt with no mark
    unless_part_has: synthetic

samples:
  common: {event: $event, directory: $cwd, sessionID: $session}
  payloads:
    session_start: {}
    prompt_submit: {parts: [{type: text, text: $target}]}
    turn_end: {continued: false, lastMessage: $target}
    pre_tool: &call {tool: $tool, callID: call, args: $input}
    post_tool: {<<: *call, output: {title: "", output: $output, metadata: {}}}
  tools:
    shell: {name: bash, input: {command: $command}}
    read: {name: read, input: {filePath: $path}}
    write: {name: write, input: {filePath: $path, content: $content}}
    fetch: {name: webfetch, input: {url: $target}}
    mcp: {name: $mcp_name, input: $arguments}

settings:
  program: kilo
  own_file: true
  user: [$XDG_CONFIG_HOME/kilo/plugins/acp-hook.js, ~/.config/kilo/plugins/acp-hook.js]
  project: .kilo/plugins/acp-hook.js
  agent_variables: [KILO]
  guarded:
    - kilo.json
    - kilo.jsonc
    - opencode.json # it reads opencode's settings too
    - opencode.jsonc
    - .kilo/plugin
    - .kilo/plugins
    - .kilo/tool
    - .kilo/tools
    - .kilo/mcp.json
    - .kilo/package.json
    - .kilo/node_modules
    - .kilocode/plugin
    - .kilocode/plugins
    - .kilocode/tool
    - .kilocode/tools
    - .kilocode/mcp.json
    - .kilocode/package.json
    - .kilocode/node_modules
    - .config/kilo/plugin
    - .config/kilo/plugins
    - .config/kilo/tool
    - .config/kilo/tools
    - .config/kilo/config.json
    - .config/kilo/package.json
    - .config/kilo/node_modules
  runs_code_from:
    - folders:
        - .kilo/command
        - .kilo/commands
        - .kilocode/command
        - .kilocode/commands
        - .config/kilo/command
        - .config/kilo/commands
        - .config/kilo/skill
        - .config/kilo/skills
        - .kilo/skills
        - .kilocode/skills
      patterns: ['!\\?`']
  instructions: [.kilo/agents, .kilo/commands, .kilo/rules, .kilo/skills, .kilocode/rules, .kilocoderules]
  reconfigured_by: [--pure, plugin, uninstall]
  lifecycle: [session.idle]
  register: [tool.execute.before, tool.execute.after, chat.message, session.start]
  notes: Kilo skips a plugin that it cannot load and says nothing, so do not edit it.

install:
  plugin: opencode.js
  layout: flat
  entry: {argv: $argv, timeoutMs: $timeout, failClosed: $fails_closed, message: $private_message}
  timeout: {key: timeoutMs, unit: milliseconds, default_ms: 600000}
  switches:
    variables:
      - variable: KILO_PURE
        values: ["1", "true"]
        problem: KILO_PURE is set, so Kilo loads no plugin.
        fix: Unset it.
  notices:
    - only_if_changed: true
      text: Restart Kilo to load the plugin.

live:
  patch_model: gpt-5
  approval_mode: {asks: ask, preapproved: allow}
  mcp_server: {type: local, command: $mcp_argv}
  # It installs its plugin package from npm at start, and offline that stalls.
  files:
    .config/kilo/package-lock.json:
      packages: {"": {dependencies: {"@kilocode/plugin": "*"}}}
    .config/kilo/node_modules/.package-lock.json: {}
  environment:
    - set:
        KILO_CONFIG_CONTENT:
          provider:
            mock:
              npm: "@ai-sdk/openai-compatible"
              options: {baseURL: $url/v1, apiKey: $api_key}
              models: {$model: {tool_call: true}}
          enabled_providers: [mock]
          model: mock/$model
          mcp: $mcp_servers
          permission: {"*": allow, bash: $approval_mode}
        npm_config_offline: "true"
        KILO_DISABLE_AUTOUPDATE: "1"
        KILO_DISABLE_MODELS_FETCH: "1"
        KILO_DISABLE_LSP_DOWNLOAD: "1"
        KILO_DISABLE_DEFAULT_PLUGINS: "1"
        KILO_TELEMETRY_LEVEL: "off"
  arguments:
    - {when: headless, add: [run, --title=live, $prompt]}
    - {when: terminal, add: [--prompt, $prompt]}
    - {when: resumes, add: [--continue]}
  calls:
    shell: {tool: bash, input: {command: $command, description: Run it}}
    write: {tool: write, input: {filePath: $path, content: $text}}
    read: {tool: read, input: {filePath: $path}}
    mcp: {tool: "${server}_$tool", input: $arguments}
    delegate:
      - {tool: task, input: {description: Delegate, prompt: $prompt, subagent_type: general}}
  dialog: Allow once
  probes:
    ask:
      file: .config/kilo/plugins/probe.js
      text: >-
        export const Probe = async () =>
        ({ "permission.ask": async (_, output) => { output.status = "ask" } })

lacks:
  keep_subagent_working: Kilo hands a subagent's answer on before a plugin hears of it.

limits:
  - >-
    An MCP tool keeps its name, `<server>_<tool>`: the payload does not mark it.
    [`effects.mcp`](mcp.md) has the server.
  - A `background_process` that is restarted runs its command again, and a guard sees only its id.
  - >-
    A shell command in the text of a custom command, or of a skill that Kilo trusts, is no tool call.
    For a skill, Kilo's own permission prompt comes first.
  - Kilo keeps the original of a long or redacted output in its own files.
  - "`--pure` and `KILO_PURE` switch the plugin off."
  - The editor extension, and the tools that only it offers, were not measured.
  - A session starts with its first prompt that the plugin sees.
