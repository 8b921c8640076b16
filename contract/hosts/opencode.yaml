# opencode, through our plugin. What this file says of the host was seen on 1.19.5 and 2.2.5.
#
# The plugin sends the host's event with `event` and `directory` added, and acts on the reply.
# Installed plugins depend on both forms, so `payload` and `replies` can only grow.

name: opencode
custom: opencode
releases:
  - name: opencode 1
    package: opencode-ai
    version: 1.19.5
    lacks:
      ask: opencode 1 never calls a plugin's `permission.ask`, so there an ask is a deny.
      approve: opencode 1 never calls a plugin's `permission.ask`, so there it still prompts.
      keep_working: >-
        opencode 1 goes back to work only in its terminal UI. Under `run` it stops, and the person
        is told.
      keep_subagent_working: opencode 1 hands a subagent's answer on before a plugin hears of it.
  - {name: opencode 2, package: "@opencode/cli", version: 2.2.5}
integration_mode: in_process
native_ask_tier: true
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}

# Version 2's names come first.
events:
  pre_tool: {names: [execute.before, evaluate, tool.execute.before], vetoable: true}
  post_tool: {names: [execute.after, tool.execute.after], vetoable: true}
  prompt_submit: {names: [prompt, chat.message], vetoable: true}
  session_start: {names: [session.start]}

moments:
  session.idle: turn_end
  subagent.start: subagent_start
  session.compacting: compaction

aliases:
  bash: {tool: Bash, directory: [workdir]}
  shell: {tool: Bash, directory: [workdir]}
  read: {tool: Read, keys: {file_path: [path, filePath]}}
  write: {tool: Write, keys: {file_path: [path, filePath]}}
  edit:
    tool: Edit
    keys: {file_path: [path, filePath], old_string: [oldString], new_string: [newString]}
  apply_patch: {tool: Edit, form: patch, source: [patchText]}
  patch: {tool: Edit, form: patch, source: [patchText]}
  glob: {tool: Glob}
  grep: {tool: Grep}
  webfetch: {tool: WebFetch}
  websearch: {tool: WebSearch}

tools:
  windows_shells: [powershell, bash, cmd]
  # Each call and each fetch() inside `execute` is judged by itself.
  inert: [
    execute, invalid, opencode_models, opencode_session_move, opencode_session_rename,
    opencode_worktree_create, opencode_worktree_list, plan_enter, plan_exit, question, skill,
    subagent, task, todoread, todowrite,
  ]
  undescribed: [
    browser_back, browser_check, browser_click, browser_console, browser_cpu_analyze,
    browser_cpu_start, browser_cpu_stop, browser_dialog, browser_drag, browser_evaluate,
    browser_files_drop, browser_files_get, browser_files_list, browser_files_upload, browser_fill,
    browser_fill_form, browser_find, browser_forward, browser_frames, browser_heap_compare,
    browser_heap_object, browser_heap_query, browser_heap_snapshot, browser_heap_summary,
    browser_hover, browser_lighthouse, browser_navigate, browser_network_get, browser_network_list,
    browser_press, browser_preview, browser_reload, browser_screenshot, browser_scroll,
    browser_select, browser_snapshot, browser_stop, browser_tabs_close, browser_tabs_focus,
    browser_tabs_list, browser_tabs_open, browser_trace_analyze, browser_trace_start,
    browser_trace_stop, browser_wait,
  ]
  does:
    grep: [{use: read, paths: [path], default: ., recursive: true, filters: [include]}]
    list: [{use: list, paths: [path], default: .}]
    lsp: [{use: read, paths: [filePath]}]
    opencode_worktree_remove:
      - {when: {force: [true]}, use: delete, paths: [directory], recursive: true}
    list_mcp_resources: &resource [{server: server}]
    list_mcp_resource_templates: *resource
    read_mcp_resource: *resource
    opencode_list_mcp_resources: *resource
    opencode_read_mcp_resource: *resource

mcp:
  prefix: ""
  separator: _
  lists_every_server: true
  settings:
    - files:
        - $OPENCODE_CONFIG
        - $OPENCODE_CONFIG_DIR/opencode.json
        - $OPENCODE_CONFIG_DIR/opencode.jsonc
        - $XDG_CONFIG_HOME/opencode/config.json
        - $XDG_CONFIG_HOME/opencode/opencode.json
        - $XDG_CONFIG_HOME/opencode/opencode.jsonc
        - ~/.config/opencode/config.json
        - ~/.config/opencode/opencode.json
        - ~/.config/opencode/opencode.jsonc
        - ~/.opencode/opencode.json
        - ~/.opencode/opencode.jsonc
        - opencode.json
        - opencode.jsonc
        - .opencode/opencode.json
        - .opencode/opencode.jsonc
        - /etc/opencode/opencode.json
        - /etc/opencode/opencode.jsonc
        - /Library/Application Support/opencode/opencode.json
        - /Library/Application Support/opencode/opencode.jsonc
        - $PROGRAMDATA/opencode/opencode.json
        - $PROGRAMDATA/opencode/opencode.jsonc
      variables: [OPENCODE_CONFIG_CONTENT]
      at: [[mcp], [mcp, servers]]

payload:
  event: [event]
  session: [sessionID]
  cwd: [directory]
  home: [home]
  subagent: [parentID]
  parent_session: [parentID]
  prompt_parts: [parts, prompt] # an attached file is a part too
  tool: [tool]
  input: [args, input]
  result: [output, result, error]
  last_message: [lastMessage]
  continued: [continued]
  cut_short: [{interrupted: [true]}]

results:
  tag_keys: &tags [type, mime, encoding, status, _tag]

replies:
  always: {message: $message}
  pre_tool:
    deny: &deny {decision: deny, reason: $reason}
    ask: &ask-call {decision: ask, reason: $reason, input: $input}
    rewrite: &rewrite {decision: allow, input: $input}
    allow: &allow {decision: allow}
  post_tool:
    deny: *deny
    ask: &ask {decision: ask, reason: $reason}
    redact: {decision: allow, output: $output, context: $context}
    allow: &context {decision: allow, context: $context}
  prompt_submit: {deny: *deny, ask: *ask, allow: *context}
  session_start: {allow: *context}
  unknown:
    keep_working: {decision: allow, keepWorking: $keep_working}
    allow: *allow

approval: {events: [execute.before]}

special_events:
  execute.before:
    reply:
      deny: *deny
      ask: *ask-call
      approve: {decision: allow, approve: true, input: $input}
      rewrite: *rewrite
      allow: *allow
  # A fetch() inside `execute` is no tool call. All that shows of it is this permission check.
  evaluate:
    payload: {tool: [action], input: [metadata]}
    reply: {deny: *deny, ask: *ask, allow: *allow}
  tool.execute.before: {can_ask: false}
  tool.execute.after: {can_ask: false}

origin:
  incidental_keys: {Bash: [description, timeout], WebFetch: [timeout]}
  call_id: [id, callID]
  # There are no modes. Our plugin refuses the answer of --auto.
  person_answers: {events: [execute.before]}
  has_run:
    - {events: [execute.after], when: {status: [completed]}}
  typed:
    only_first: true # a plugin can send a prompt with no mark
    unless_part_has: synthetic

samples:
  common: {event: $event, directory: $cwd, sessionID: $session}
  payloads:
    session_start: {}
    prompt_submit: {prompt: {text: $target}}
    turn_end: {continued: false, lastMessage: $target}
    pre_tool: &call {tool: $tool, id: call, input: $input}
    post_tool:
      <<: *call
      status: completed
      result: {output: $output, content: [{type: text, text: $output}]}
  tools:
    shell: {name: shell, input: {command: $command}}
    read: {name: read, input: {path: $target}}
    write: {name: write, input: {path: $target, content: $content}}
    fetch: {name: webfetch, input: {url: $target}}
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - &denied {effect: blocked, stdout: {decision: deny, reason: $text}}
    - &exit-2 {effect: blocked, exit_code: 2, stderr: $text}
    - &asked {effect: asks, stdout: {decision: ask, reason: $text}}
    - {effect: rewritten, stdout: {input: $any}}
  post_tool:
    - {<<: *denied, effect: withheld}
    - {<<: *exit-2, effect: withheld}
    - *asked
    - {effect: redacted, stdout: {output: $text}}
  prompt_submit: [*denied, *exit-2, *asked]
  turn_end:
    - {effect: continues, stdout: {keepWorking: $text}}
  approval: {approve: true}
  unread_keys: *tags

settings:
  program: opencode
  agent_variables: [OPENCODE]
  own_file: true
  user:
    - $OPENCODE_CONFIG_DIR/plugins/acp-hook.js
    - $XDG_CONFIG_HOME/opencode/plugins/acp-hook.js
    - ~/.config/opencode/plugins/acp-hook.js
  project: .opencode/plugins/acp-hook.js
  guarded:
    - opencode.json
    - opencode.jsonc
    - .opencode/plugin
    - .opencode/plugins
    - .config/opencode/plugin
    - .config/opencode/plugins
    - .opencode/tool
    - .opencode/tools
    - .opencode/package.json
    - .opencode/node_modules
    - .opencode/tui.json
    - .opencode/tui.jsonc
    - .config/opencode/tool
    - .config/opencode/tools
    - .config/opencode/package.json
    - .config/opencode/node_modules
    - .config/opencode/tui.json
    - .config/opencode/tui.jsonc
    - .config/opencode/config.json
  runs_code_from:
    - folders:
        - .opencode/command
        - .opencode/commands
        - .config/opencode/command
        - .config/opencode/commands
      patterns: ['!\\?`']
  instructions: [.opencode/agents, .opencode/commands, .opencode/skills]
  reconfigured_by: [--pure, plugin, uninstall]
  lifecycle: [session.idle]
  register: [execute.before, execute.after, prompt, session.start]
  notes: >-
    One file serves versions 1 and 2. opencode skips a plugin that it cannot load and says
    nothing, so do not edit it.

install:
  plugin: opencode.js
  layout: flat
  entry: {argv: $argv, timeoutMs: $timeout, failClosed: $fails_closed, message: $private_message}
  timeout: {key: timeoutMs, unit: milliseconds, default_ms: 600000}
  switches:
    files:
      user: [opencode.json, opencode.jsonc]
      ancestors: [opencode.json, opencode.jsonc, .opencode/opencode.json, .opencode/opencode.jsonc]
    variables:
      - variable: OPENCODE_PURE
        values: ["1", "true"]
        problem: OPENCODE_PURE is set, so opencode 1 loads no plugin.
        fix: Unset it.
    lists:
      - settings: [plugins, plugin]
        matches: '-\*|-acp-hook\..*'
        problem: $file lists $item under $setting, which opencode 2 obeys.
        fix: Remove it from that list.
  notices:
    - only_if_changed: true
      text: Restart opencode, and in version 2 its service, to load the plugin.

live:
  patch_model: gpt-5
  approval_mode: {asks: ask, preapproved: allow}
  mcp_server: {type: local, command: $mcp_argv}
  # Version 1 installs its plugin package from npm at start, and offline that stalls.
  files:
    .config/opencode/package-lock.json:
      packages: {"": {dependencies: {"@opencode-ai/plugin": "*"}}}
    .config/opencode/node_modules/.package-lock.json: {}
  environment:
    - set:
        OPENCODE_CONFIG_CONTENT:
          provider:
            mock:
              npm: "@ai-sdk/openai-compatible"
              options: {baseURL: $url/v1, apiKey: $api_key}
              models: {$model: {tool_call: true}}
          enabled_providers: [mock]
          model: mock/$model
          mcp: $mcp_servers
          permission: {bash: $approval_mode}
        npm_config_offline: "true"
        OPENCODE_DISABLE_AUTOUPDATE: "1"
        OPENCODE_DISABLE_MODELS_FETCH: "1"
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1"
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1"
        OPENCODE_DISABLE_SHARE: "1"
  arguments:
    - {when: headless, add: [run, --title=live, $prompt]}
    - {when: terminal, add: [--prompt, $prompt]}
    # Without --standalone, version 2 starts a service that outlives the run.
    - {add: [--standalone]}
    - {when: resumes, add: [--continue]}
  calls:
    shell: {tool: shell, input: {command: $command}}
    write: {tool: write, input: {path: $path, content: $text}}
    read: {tool: read, input: {path: $path}}
    mcp: {tool: execute, input: {code: return await tools.$server.$tool($arguments)}}
    delegate:
      - {tool: subagent, input: {description: Delegate, prompt: $prompt, agent: general}}
  older:
    major_versions: [0, 1]
    arguments:
      - {when: headless, add: [run, --title=live, $prompt]}
      - {when: terminal, add: [--prompt, $prompt]}
      - {when: resumes, add: [--continue]}
    calls:
      shell: {tool: bash, input: {command: $command}}
      write: {tool: write, input: {filePath: $path, content: $text}}
      read: {tool: read, input: {filePath: $path}}
      mcp: {tool: "${server}_$tool", input: $arguments}
      delegate:
        - {tool: task, input: {description: Delegate, prompt: $prompt, subagent_type: general}}
  dialog: Allow once
  off_switch: {file: opencode.json, content: {plugins: [-acp-hook.*]}}
  probes:
    ask:
      file: .config/opencode/plugins/probe.js
      text: >-
        export const Probe = async () =>
        ({ "permission.ask": async (_, output) => { output.status = "ask" } })

limits:
  - >-
    An MCP tool keeps its name, `<server>_<tool>`: the payload does not mark it.
    [`effects.mcp`](mcp.md) has the server.
  - >-
    `--auto` answers every dialog itself, and a plugin cannot see that flag. An approval that
    comes within a second is therefore taken for nobody's, and the call is denied.
  - Version 1 fires no event for a tool that failed, so its error text cannot be redacted.
  - In version 2, the output of a background `shell` reaches the model past every hook.
  - >-
    In version 2, `fetch()` inside `execute` is judged as a `WebFetch` that cannot be rewritten.
    What it fetched is seen only as the result of `execute`.
  - opencode keeps the original of a long or redacted output in its own files.
  - >-
    A shell command in the text of a custom command that a person types fires no hook. In a
    conversation's first prompt its output counts as typed.
  - A session starts with its first prompt that the plugin sees.
  - >-
    In version 2 without `--lifecycle`, the `session.idle` entry gets the `session.execution.*`
    event that ends a turn.
  - An approval covers neither `external_directory` nor the calls inside `execute`.
  - >-
    A blocked prompt shows as a server error as well as the reason, and `run` in version 2 shows
    only the error. Only version 1 has a channel for other messages to the person.
  - "`--pure` in version 1, and a project's `\"plugins\": [\"-*\"]` in version 2, switch it off."
