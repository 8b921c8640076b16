# Gemini CLI. What this file says of the host was seen on 0.72.0.

name: Gemini CLI
extends: {claude: [payload]}
custom: gemini
releases: [{package: "@google/gemini-cli", version: 0.72.0}]
integration_mode: external_hook
native_ask_tier: false
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}
guest_of:
  hosts: [claude]
  marks:
    - {one_of: {hook_event_name: [BeforeTool, AfterTool, BeforeAgent, AfterAgent]}}
    - {has: [timestamp], lacks: [permission_mode], matches: {transcript_path: '[/\\]\.gemini[/\\]'}}

events:
  pre_tool: {names: [BeforeTool], vetoable: true}
  post_tool: {names: [AfterTool], vetoable: true}
  prompt_submit: {names: [BeforeAgent], vetoable: true}
  session_start: {names: [SessionStart]}

# PreCompress is no compaction: it fires before every request to the model.
moments: {AfterAgent: turn_end, SessionEnd: session_end}

aliases:
  run_shell_command: {tool: Bash, directory: [dir_path, directory]}
  read_file: {tool: Read, keys: {file_path: [file_path, absolute_path]}}
  read_many_files: {tool: Read, form: path_list, source: [paths, include]}
  write_file: {tool: Write}
  save_memory: {tool: Write, keys: {content: [fact]}, form: memory}
  replace: {tool: Edit}
  web_fetch: {tool: WebFetch, form: url_text, source: [prompt]}
  glob: {tool: Glob, keys: {path: [dir_path]}}
  grep_search: {tool: Grep, keys: {path: [dir_path]}}
  search_file_content: {tool: Grep, keys: {path: [dir_path]}}
  google_web_search: {tool: WebSearch}

tools:
  windows_shells: [powershell]
  inert: [
    activate_skill, ask_user, complete_task, enter_plan_mode, exit_plan_mode, get_internal_docs,
    invoke_agent, list_background_processes, read_background_output, tracker_add_dependency,
    tracker_create_task, tracker_get_task, tracker_list_tasks, tracker_update_task,
    tracker_visualize, update_topic, write_todos,
  ]
  does:
    grep_search: &grep
      - {when: &no-content {names_only: [true]}, use: read, paths: [path], default: ., recursive: true, filters: [include_pattern, include], quiet: true}
      - {unless: *no-content, use: read, paths: [path], default: ., recursive: true, filters: [include_pattern, include]}
    search_file_content: *grep
    save_memory: [{use: write, paths: [file_path]}] # it appends
    read_many_files: [{use: read, paths: [file_path], recursive: true, patterns: true}]
    list_directory: [{use: list, paths: [dir_path, path], default: .}]
    list_mcp_resources: [{server: serverName}]
    read_mcp_resource: [{server: uri, ends_at: ":"}]

# A payload names the server. The settings serve a release whose payloads do not.
mcp:
  prefix: mcp_
  separator: _
  replaces: "[^A-Za-z0-9_.:-]"
  strips: ^mcp_
  mangled: ^.{30}\.\.\.
  settings:
    - files: [$GEMINI_CLI_HOME/.gemini/settings.json, ~/.gemini/settings.json, .gemini/settings.json]
      at: [[mcpServers]]

payload:
  mcp:
    marked_by: mcp_context
    server: mcp_context.server_name
    tool: mcp_context.tool_name
    prefix: mcp_
  last_message: [prompt_response]
  # stop_hook_active is false again if the model has called a tool since it was sent back.
  repeats_messages: true

results: {text_keys: [llmContent], media_key: inlineData}

# An allow does not skip Gemini's own prompt, so there is no way to approve.
replies:
  always: {systemMessage: $message}
  pre_tool:
    deny: &deny {decision: deny, reason: $reason}
    rewrite:
      hookSpecificOutput: {hookEventName: $event, tool_input: $input}
  post_tool:
    deny: *deny
    # No field replaces the output, but a deny's reason does. Context beside it would be lost.
    redact: {decision: deny, reason: $output_and_context}
    allow: &context
      hookSpecificOutput: {hookEventName: $event, additionalContext: $context}
  prompt_submit:
    deny: *deny
    allow: *context
  session_start:
    allow: *context
  unknown:
    keep_working: {decision: block, reason: $keep_working}

origin:
  incidental_keys: {Bash: [description]}
  typed:
    only_first: true # the reason with which a hook blocks AfterAgent comes as a prompt with no mark
    ends_at: ["--- Content from referenced files ---", <hook_context>]

samples:
  common:
    session_id: $session
    hook_event_name: $event
    transcript_path: /tmp/session.jsonl
    cwd: $cwd
    timestamp: "2026-01-01T00:00:00.000Z"
  payloads:
    session_start: {source: startup}
    prompt_submit: {prompt: $target}
    turn_end: {prompt: Do the task., prompt_response: $target, stop_hook_active: false}
    pre_tool: &call {tool_name: $tool, tool_input: $input}
    post_tool: {<<: *call, tool_response: $result}
  tools:
    shell:
      name: run_shell_command
      input: {command: $command}
      result:
        llmContent: "<untrusted_context>\nOutput: $output\n</untrusted_context>"
        returnDisplay: $output
    read:
      name: read_file
      input: {file_path: $target}
      result: &text {llmContent: $output, returnDisplay: $output}
    write: {name: write_file, input: {file_path: $target, content: $content}, result: *text}
    fetch: {name: web_fetch, input: {prompt: Summarise $target}, result: *text}
    mcp:
      name: $mcp_name
      input: $arguments
      result: {llmContent: [{text: $output}], returnDisplay: $output}
      fields: {mcp_context: {server_name: $server, tool_name: $target}}

# The exit code counts only when there is no body.
effects:
  pre_tool:
    - &denied {effect: blocked, stdout: {decision: deny, reason: $text}}
    - &exited {effect: blocked, stdout: null, exit_code_from: 2, stderr: $text}
    - {effect: rewritten, stdout: {hookSpecificOutput: {tool_input: $any}}}
  post_tool:
    - {effect: redacted, exit_code: 0, stdout: {decision: deny, reason: $text}}
    - {<<: *denied, effect: withheld}
    - {<<: *exited, effect: withheld}
  prompt_submit: [*denied, *exited]
  turn_end:
    - {effect: continues, stdout: {decision: block, reason: $text}}

lacks:
  managed_holds: >-
    It survives `hooksConfig.enabled`, but a trusted project can list its name under
    `hooksConfig.disabled`.
unused:
  ask: Its ask hangs a headless run, and nothing tells a hook that a run is headless.

settings:
  program: gemini
  transcripts: [$GEMINI_CLI_HOME/.gemini/tmp, ~/.gemini/tmp]
  agent_variables: [GEMINI_CLI]
  user: [$GEMINI_CLI_HOME/.gemini/settings.json, ~/.gemini/settings.json]
  project: .gemini/settings.json
  project_variable: GEMINI_PROJECT_DIR
  managed:
    linux: /etc/gemini-cli/settings.json
    darwin: /Library/Application Support/GeminiCli/settings.json
    win32: C:/ProgramData/gemini-cli/settings.json
  guarded:
    - .gemini/trustedFolders.json
    - .gemini/extensions
    - .gemini/.env
    - .gemini/hooks
    - .gemini/sandbox.Dockerfile
    - .gemini/sandbox.bashrc
  runs_code_from:
    - folders: [.gemini/commands]
      patterns: ['!\{']
    - folders: [.gemini/agents]
      keys: [mcpServers, mcp_servers]
      patterns: [':[ \t]+["'']!']
  instructions: [GEMINI.md, .gemini/skills, .gemini/commands]
  reconfigured_by: [--skip-trust, hooks migrate, extensions install]
  lifecycle: [AfterAgent, Notification, PreCompress, SessionEnd]
  register: [BeforeTool, AfterTool, BeforeAgent, SessionStart]
  example: |
    {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "timeout": 30000,
      "command": "/opt/acp/bin/acp-gemini-hook --judge /opt/acp/guard.py --fail-closed --event BeforeTool"}]}]}}
  notes: The timeout is in milliseconds. In a folder that is not trusted, no hook runs.

install:
  custom: gemini
  # Gemini shows a hook's name in place of its command, and hooksConfig.disabled lists names.
  # With one fixed name, a project could switch off every user's entries with a single word.
  entry: {name: acp-hook-$digest, type: command, command: $command, timeout: $timeout}
  timeout: {key: timeout, unit: milliseconds, default_ms: 60000}
  shell: bash
  tolerates: [comments]
  hook_checks: none # Gemini skips a malformed hook and keeps the others
  managed_switch: {setting: hooksConfig.enabled, value: true}
  switches:
    settings:
      - setting: hooksConfig.enabled
        is: false
        problem: $file sets hooksConfig.enabled to false.
        fix: Remove that setting.
  notices:
    - text: >-
        No hook runs in a folder that Gemini does not trust. Start `gemini` in the folder and
        choose to trust it, or use /permissions there.

live:
  model: gemini-2.5-pro # naming a model saves a routing request
  approval_mode: {asks: default, preapproved: yolo}
  files:
    .gemini/settings.json:
      security: {auth: {selectedType: gemini-api-key}}
      general: {enableAutoUpdate: false, enableAutoUpdateNotification: false}
      privacy: {usageStatisticsEnabled: false}
      mcpServers: $mcp_servers
    .gemini/trustedFolders.json: {$project: TRUST_FOLDER}
  environment:
    - set: {GEMINI_API_KEY: $api_key, GOOGLE_GEMINI_BASE_URL: $url, GEMINI_CLI_NO_RELAUNCH: "true"}
  arguments:
    - {add: [--model=$model, --approval-mode=$approval_mode]}
    - {when: headless, add: [--prompt=$prompt]}
    - {when: terminal, add: [--prompt-interactive=$prompt]}
    - {when: resumes, add: [--resume=latest]}
  calls:
    shell: {tool: run_shell_command, input: {command: $command}}
    write: {tool: write_file, input: {file_path: $path, content: $text}}
    read: {tool: read_file, input: {file_path: $path}}
    mcp: {tool: "mcp_${server}_$tool", input: $arguments}
    delegate:
      - {tool: invoke_agent, input: {agent_name: generalist, prompt: $prompt}}
  dialog: Allow once
  off_switch:
    file: .gemini/settings.json
    content: {hooksConfig: {enabled: false, disabled: $hook_names}}
  probes:
    approve: {event: BeforeTool, reply: {decision: allow}}
    ask: {event: BeforeTool, reply: {decision: ask, systemMessage: $word}}
    context_call:
      event: BeforeTool
      reply: {hookSpecificOutput: {hookEventName: BeforeTool, additionalContext: $word}}

limits:
  - A redacted result reaches the model as the error of the call.
  - A deny exits 2, so Gemini also warns the person that a hook failed.
  - >-
    Gemini decodes `%2e`, drops NUL and may drop a leading `@` in a path. The judge sees each
    reading of such a path.
  - >-
    When `replace` is given a relative path that does not exist, Gemini edits a file elsewhere
    in the workspace whose path ends the same way. The judge sees the path as given.
  - Gemini itself refuses to write `.env` and `.env.local`, before any hook runs.
  - The targets of `read_many_files` can be glob patterns, which only `effects` expands.
  - "`@file` in a prompt is no tool call. The content of the file is part of the prompt."
  - >-
    A `!{command}` in a custom command that a person types fires no hook. In a conversation's
    first prompt its output counts as typed.
  - A trusted project's `hooksConfig.enabled` switches off the user's hooks.
