# Amp's permission delegate. What this file says of the host was seen on 0.0.1790142911-g7618fb.

name: Amp (delegate)
custom: amp
needs_account: true
releases: [{package: "@ampcode/cli", version: 0.0.1790142911-g7618fb}]
integration_mode: external_hook
native_ask_tier: true
allow_approves: true
on_failure: ask
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: unknown}

events:
  pre_tool: {names: [delegate], vetoable: true}

aliases:
  shell_command: {tool: Bash, directory: [workdir]}
  Bash: {tool: Bash, keys: {command: [cmd]}, directory: [cwd]}
  apply_patch: {tool: Edit, form: patch, source: [patchText]}
  edit_file:
    tool: Edit
    keys: {file_path: [path], old_string: [old_str], new_string: [new_str]}
  undo_edit: {tool: Edit, keys: {file_path: [path]}}
  create_file: {tool: Write, keys: {file_path: [path]}}
  Read: {tool: Read, keys: {file_path: [path]}}
  read_web_page: {tool: WebFetch}
  glob: {tool: Glob, keys: {pattern: [filePattern]}}
  web_search: {tool: WebSearch}

tools:
  inert: [
    Task, find_thread, read_thread, reload_skills, shell_command_kill, shell_command_status, skill,
    todo_read, todo_write,
  ]
  does:
    # These two are not in the default set, and their keys are taken from documents.
    view_media: [{use: read, paths: [path]}]
    delete_file: [{use: delete, paths: [path]}]
    upload_thread_file: [{use: read, paths: [path]}, {sends_to: ampcode.com}]
    download_thread_file: [{use: write, paths: [destination], default: ., named_after: path}]
    download_thread_changes:
      - {use: write, paths: [destination], default: ., recursive: true, partial: true}
    reload_mcp: [{opaque: tool}] # it starts the servers that the settings now list
    load_plugin: [{use: run, paths: [path]}, {opaque: code}]
    reload_plugins: [{opaque: code}]
    read_mcp_resource: [{server: server}]

mcp:
  settings:
    - files:
        - $AMP_SETTINGS_FILE
        - $XDG_CONFIG_HOME/amp/settings.json
        - $XDG_CONFIG_HOME/amp/settings.jsonc
        - ~/.config/amp/settings.json
        - ~/.config/amp/settings.jsonc
        - .amp/settings.json
        - .amp/settings.jsonc
      at: [[amp.mcpServers]]

# Amp sends the bare arguments. custom/amp.py builds this payload from them and the environment.
payload:
  session: [session_id]
  cwd: [cwd]
  tool: [tool]
  input: [input]

# Amp reads only the exit code, and cannot be told "no objection": exit 0 approves.
replies: null
exit_codes: {advisory_deny: 1, ask: 1}

samples:
  environment: {AGENT: amp, AGENT_TOOL_NAME: $tool, AMP_THREAD_ID: $session}
  payloads:
    pre_tool: $input
  tools:
    shell: &shell {name: shell_command, input: {command: $command}}
    read: *shell
    write: {name: apply_patch, input: {patchText: $patch}}
    fetch: {name: read_web_page, input: {url: $target}}
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - {effect: runs, exit_code: 0}
    - {effect: asks, exit_code: 1}
    - {effect: blocked, stderr: $text}

lacks:
  abstain: An allow approves the call.
  managed_holds: No document says so.

settings:
  program: amp
  agent_variables: [AMP_CURRENT_THREAD_ID]
  user: [$AMP_SETTINGS_FILE, $XDG_CONFIG_HOME/amp/settings.json, ~/.config/amp/settings.json]
  project: .amp/settings.json
  managed:
    linux: /etc/ampcode/managed-settings.json
    darwin: /Library/Application Support/ampcode/managed-settings.json
    win32: C:/ProgramData/ampcode/managed-settings.json
  guarded:
    - .config/amp/settings.jsonc
    - .config/amp/acp-hook
    - .amp/settings.jsonc
    - .amp/acp-hook
    - .config/amp/tools
    - mcp.json # beside a skill
  runs_code_from:
    - folders: [.agents/skills, .config/agents/skills, .config/amp/skills]
      keys: [mcpServers]
  instructions: [AGENT.md]
  reconfigured_by: [--settings-file, permissions add, permissions edit]
  register: [delegate]
  example: |
    {"amp.permissions": [{"tool": "*", "action": "delegate", "to": "/opt/acp/bin/acp-amp-hook"}]}
  notes: >-
    Amp passes no arguments, so start it with `ACP_JUDGE=/opt/acp/guard.py` and
    `ACP_FAIL_CLOSED=1` in its environment. The first matching rule wins: put your own rules
    above this one.

# Seen on 0.0.1790142911-g7618fb.
install:
  custom: amp
  only_when_named: true
  runs_one_hook: true
  layout: list
  hooks_at: [amp.permissions]
  # A delegate is a program with no arguments. The custom module adds `to`, a launcher's path.
  entry: {tool: "*", action: delegate}
  tolerates: [comments, trailing commas]
  hook_checks: none # the custom module checks each rule
  notices:
    - text: >-
        Amp's delegate cannot abstain: it APPROVES every call that the guard allows, so Amp's
        built-in asks no longer apply. Your own rules come first, and what they match is not
        judged.

limits:
  - >-
    The delegate cannot abstain. An allow approves the call and skips Amp's built-in asks, such
    as the one for `git push`.
  - >-
    Measured with `amp permissions test`, which runs the real delegate. A real turn needs an
    account, so what the model reads is taken from documents.
  - Every text read is a `Bash` call in the default tool set.
  - An ask shows no reason, and a failure asks without showing its cause.
