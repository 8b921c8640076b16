# Goose. What this file says of the host was seen on 1.52.0.

name: Goose
releases:
  - {package: "@aaif/goose-binary-linux-x64", version: 1.52.0, program: bin/goose}
integration_mode: external_hook
native_ask_tier: false
prints_empty_reply: false # with on_failure, {} blocks the call
coverage: {builtin: partial, mcp: partial, subagent: uncovered, resumed: covered}

events:
  pre_tool: {names: [PreToolUse], vetoable: true}
  post_tool: {names: [PostToolUse, PostToolUseFailure], vetoable: false}
  prompt_submit: {names: [UserPromptSubmit], vetoable: false}
  session_start: {names: [SessionStart]}

moments: {Stop: turn_end, SessionEnd: session_end}

aliases:
  shell: {tool: Bash}
  write: {tool: Write, keys: {file_path: [path]}}
  edit: {tool: Edit, keys: {file_path: [path], old_string: [before], new_string: [after]}}

tools:
  inert: [get_function_details, list_functions, load, load_skill]
  undescribed: [
    apps__create_app, apps__delete_app, apps__iterate_app, apps__list_apps,
    extensionmanager__list_resources, extensionmanager__manage_extensions,
    extensionmanager__read_resource, extensionmanager__search_available_extensions,
    read_image, # its `source` is a path or a URL
  ]
  does:
    # No hook sees the calls that these two lead to.
    delegate: [{opaque: tool}]
    execute_typescript: [{opaque: code}]
    analyze: [{use: read, paths: [path], recursive: true, quiet: true}]
    tree: [{use: list, paths: [path], default: ., recursive: true}]

mcp: {prefix: "", builtin_servers: [apps, chatrecall, extensionmanager, todo]}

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
  unknown:
    keep_working: {decision: block, reason: $keep_working}

origin:
  incidental_keys: {Bash: [timeout_secs]}
  call_id: [tool_call_id]
  typed: {only_first: true} # a recipe or a schedule can send a prompt too

samples:
  common: {session_id: $session, event: $event}
  payloads:
    session_start: {}
    prompt_submit: {message: $target}
    turn_end: {last_assistant_message: $target, working_dir: $cwd}
    pre_tool: &call {working_dir: $cwd, tool_name: $tool, tool_input: $input, tool_call_id: call}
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
  turn_end:
    - {effect: continues, stdout: {decision: block, reason: $text}}
    - {effect: continues, exit_code: 2, stderr: $text}

settings:
  program: goose
  agent_variables: [AGENT_SESSION_ID]
  folder: [$GOOSE_PATH_ROOT/config, $XDG_CONFIG_HOME/goose, ~/.config/goose]
  user:
    - $GOOSE_PATH_ROOT/.agents/plugins/acp-hook/hooks/hooks.json
    - ~/.agents/plugins/acp-hook/hooks/hooks.json
  # Under the same name, the project's plugin would replace the user's.
  project: .agents/plugins/acp-hook-project/hooks/hooks.json
  guarded:
    - .agents/plugins
    - .config/goose/config.yaml
    - .config/goose/settings.json
    - .config/goose/settings.local.json
  instructions: [.goosehints, .goose/recipes, .goose/skills, .config/goose/recipes]
  reconfigured_by: [configure, plugin]
  lifecycle: [Stop]
  register: [PreToolUse, PostToolUse, PostToolUseFailure, UserPromptSubmit, SessionStart]
  example: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30, "on_failure": "block",
      "command": "/opt/acp/bin/acp-goose-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}]}}
  notes: We also write the plugin's `plugin.json`. Goose skips a hook whose matcher is `*`.

install:
  entry: {type: command, command: $command, timeout: $timeout}
  fail_closed: {events: [pre_tool], fields: {on_failure: block}}
  timeout: {key: timeout, unit: seconds, default_ms: 30000}
  beside:
    ../plugin.json: {name: acp-hook, version: 1.0.0, description: Written by acp install.}
  shell: /bin/sh
  on_windows: false
  custom: goose
  notices:
    - text: >-
        Goose runs no hook for the calls of a subagent or inside a Code Mode script, and the model
        can start both. To close that, have a guard deny the tools `delegate` and
        `execute_typescript`.
    - scopes: [project]
      text: Goose loads this plugin only if it is started in this folder.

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
  off_switch: {file: .config/goose/settings.json, content: {disabledPlugins: [acp-hook]}}
  probes:
    ask: {event: PreToolUse, reply: {decision: ask, reason: $word}}
    rewrite:
      event: PreToolUse
      reply: {hookSpecificOutput: {hookEventName: PreToolUse, updatedInput: {command: $command}}}
    withhold: {event: PostToolUse, reply: {decision: block, reason: $word}}
    context_result: {event: PostToolUse, reply: &context {hookSpecificOutput: {additionalContext: $word}}}
    context_prompt: {event: UserPromptSubmit, reply: *context}
    context_start: {event: SessionStart, reply: *context}

limits:
  - >-
    A subagent's calls fire no hook. A guard sees only the `delegate` call that starts it, and can
    deny that.
  - >-
    Nor do the calls inside `execute_typescript`, which can run commands and MCP tools. A guard sees
    only the script. That extension is off at first, but the model has a tool that turns it on.
  - >-
    A project switches the user's hook off, with no trust step, by `disabledPlugins` or by a plugin
    that is named `acp-hook`. `acp doctor` reports both.
  - Goose calls the hook after its own permission prompt, so a person can approve a call that is then blocked.
  - The desktop app was not measured.
  - Goose has no tool that reads a text file, so a guard sees each such read as a `Bash` call.
  - The event after a tool has no output, so a guard and the policy never see what a tool returned.
