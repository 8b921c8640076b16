# Kilo Code CLI, a fork of opencode 1 that takes the same plugin. Seen on 7.7.9.

name: Kilo Code
extends: {opencode: [moments, payload, results, replies, effects]}
custom: opencode
releases:
  - {package: "@kilocode/cli-linux-x64", version: 7.7.9, program: bin/kilo}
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

tools:
  inert: [
    board_post, board_read, cancel_wakeup, cron_create, cron_delete, cron_list, goal,
    kilo_local_recall, link_pr, schedule_wakeup, skill, task, todowrite,
  ]
  does:
    background_process: [{command: command}]
    glob: [{use: list, paths: [path], default: ., recursive: true, filters: [pattern]}]
    grep: [{use: read, paths: [path], default: ., recursive: true, filters: [include]}]
    webfetch: [{urls: [url]}]

mcp: {prefix: "", separator: _, lists_every_server: true}

samples:
  common: {event: $event, directory: $cwd, sessionID: $session}
  payloads:
    session_start: {}
    prompt_submit: {parts: [{type: text, text: $target}]}
    turn_end: {continued: false, lastMessage: $target}
    pre_tool: &call {tool: $tool, callID: call, args: $input}
    post_tool: {<<: *call, output: {title: "", output: $output, metadata: {}}}
  tools:
    shell: &shell {name: bash, input: {command: $command}}
    read: {name: read, input: {filePath: $path}}
    write: {name: write, input: {filePath: $path, content: $content}}
    fetch: *shell
    mcp: {name: $mcp_name, input: $arguments}

settings:
  program: kilo
  own_file: true
  user: [$XDG_CONFIG_HOME/kilo/plugins/acp-hook.js, ~/.config/kilo/plugins/acp-hook.js]
  project: .kilo/plugins/acp-hook.js
  guarded: [kilo.json, kilo.jsonc, .kilo/plugin, .kilo/plugins, .config/kilo/plugin, .config/kilo/plugins]
  lifecycle: [session.idle]
  register: [tool.execute.before, tool.execute.after, chat.message, session.start]
  notes: Kilo skips a plugin that it cannot load and says nothing, so do not edit it.

install:
  plugin: opencode.js
  layout: flat
  entry: {argv: $argv, timeoutMs: $timeout, failClosed: $fails_closed, message: $private_message}
  timeout: {key: timeoutMs, unit: milliseconds, default_ms: 600000}

live:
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

limits:
  - A session starts with its first prompt that the plugin sees.
