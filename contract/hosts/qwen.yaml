# Qwen Code. What this file says of the host was seen on 0.24.4.

name: Qwen Code
extends: {claude: [payload, replies, special_events], gemini: [results]}
releases: [{package: "@qwen-code/qwen-code", version: 0.24.4}]
integration_mode: external_hook
native_ask_tier: true
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}
guest_of:
  hosts: [claude]
  marks:
    - {has: [timestamp, tool_call_id]}
    - {has: [timestamp, permission_mode, transcript_path], lacks: [workspaceRoot, tool_use_id]}

events:
  pre_tool: {names: [PreToolUse, PermissionRequest], vetoable: true}
  post_tool: {names: [PostToolUse, PostToolUseFailure], vetoable: true}
  prompt_submit: {names: [UserPromptSubmit], vetoable: true}
  session_start: {names: [SessionStart]}

moments:
  Stop: turn_end
  SubagentStart: subagent_start
  SubagentStop: subagent_end
  PreCompact: compaction
  SessionEnd: session_end

aliases:
  run_shell_command: {tool: Bash, directory: [directory]}
  monitor: {tool: Bash, directory: [directory]}
  read_file: {tool: Read}
  zoom_image: {tool: Read}
  write_file: {tool: Write}
  edit: {tool: Edit}
  notebook_edit: {tool: Edit, keys: {file_path: [notebook_path], new_string: [new_source]}}
  glob: {tool: Glob}
  grep_search: {tool: Grep}
  web_fetch: {tool: WebFetch}
  web_search: {tool: WebSearch}

tools:
  windows_shells: [cmd, bash, powershell]
  # For `tool_call` the hook gets the tool inside it.
  inert: [
    agent, ask_user_question, create_sub_session, cron_create, cron_delete, cron_list,
    enter_plan_mode, enter_worktree, exit_plan_mode, get_goal, list_agents, loop_wakeup,
    propose_goal, record_artifact, record_source, report_findings, request_shutdown, send_message,
    skill, structured_output, task_create, task_list, task_stop, task_update, team_create,
    team_delete, team_plan_approval, todo_write, tool_call, tool_search, update_goal,
  ]
  does:
    list_directory: [{use: list, paths: [path], default: .}]
    display_image: [{use: read, paths: [file_path]}]
    lsp: [{use: read, paths: [filePath]}]
    artifact: [{use: read, paths: [file_path]}, {sends_to: null}]
    exit_worktree:
      - when: {action: [remove], discard_changes: [true]}
        use: delete
        default: .qwen/worktrees
        named_after: name
        recursive: true
    read_mcp_resource: [{server: server_name}]

# A name that has a character replaced, or is cut to 63 characters, ends in a hash.
mcp:
  mangled: ^.{55}_[0-9a-z]{7}$
  settings:
    - files:
        - $QWEN_HOME/settings.json
        - ~/.qwen/settings.json
        - .qwen/settings.json
        - .mcp.json
        - $QWEN_CODE_SYSTEM_SETTINGS_PATH
        - /etc/qwen-code/settings.json
        - /Library/Application Support/QwenCode/settings.json
        - $PROGRAMDATA/qwen-code/settings.json
      at: [[mcpServers]]

payload:
  mcp: null
  # The prompt event fires again after each result, with an empty prompt that nobody typed.
  typed_prompt_mark: submitted_prompt

# ".env<LF>" writes .env, and "a<backslash> b" writes "a b".
paths:
  trims: true
  unescapes: " \t()[]{};|*?$`'\"#&<>!~,"

# Of several hooks the last decision wins, and only `continue: false` survives a later allow. Qwen
# reads that from stdout at exit 0 alone, so no reply exits 2.
exit_codes: {deny: 0}
replies:
  always: null
  # There is no `approve` row: an explicit allow skips no prompt, and would undo another hook's deny.
  pre_tool:
    deny:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: deny
        permissionDecisionReason: $reason
      continue: false
      stopReason: $reason
    ask:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: ask
        permissionDecisionReason: $reason
  # No field replaces the output, but a stop reason does, and the turn goes on.
  post_tool:
    deny: {decision: block, reason: $reason, continue: false, stopReason: $reason_and_context}
    redact: {continue: false, stopReason: $output_and_context}
    allow: &context
      hookSpecificOutput: {hookEventName: $event, additionalContext: $context}
  prompt_submit:
    deny: {decision: block, reason: $reason, continue: false, stopReason: $reason}
    allow: *context
  unknown:
    keep_working: {decision: block, reason: $keep_working}

approval:
  events: [PermissionRequest]
  unless:
    - {meta.permission_mode: [plan]}
    - {tool: [ask_user_question, exit_plan_mode]} # the prompt is the tool

# PermissionRequest is inherited. Only `acp install --may-approve` registers it.
special_events:
  PreSkillShellCommand: null # Qwen has no such event
  Stop:
    reply:
      keep_working: {decision: block, reason: $keep_working, systemMessage: $message}
      allow: {systemMessage: $message}
  PostToolUseFailure:
    vetoable: false
    payload: {result: [error]}
    reply: {allow: *context}

# A headless run gives the model the reason. Only the terminal UI sets this variable.
model_reads_ask_reason: {unless_variable: QWEN_CODE_MESSAGING_SOCKET}

origin:
  incidental_keys: {Bash: [description, timeout]}
  call_id: [tool_use_id, tool_call_id] # Qwen makes the first, and the model's provider the second
  person_answers:
    events: [PreToolUse]
    modes: [default, auto-edit, plan, auto, yolo]
    # Only the terminal UI has this socket. With stream-json input a program answers.
    unless_variables: {QWEN_CODE_SESSION_ID: true, QWEN_CODE_MESSAGING_SOCKET: false}
  has_run:
    - {events: [PostToolUse]}
    - {events: [PostToolUseFailure], when: {is_interrupt: [null, false]}}
  typed: {field: submitted_prompt}

samples:
  common:
    session_id: $session
    hook_event_name: $event
    transcript_path: /tmp/chat.jsonl
    cwd: $cwd
    timestamp: "2026-01-01T00:00:00.000Z"
    permission_mode: default
  payloads:
    session_start: {source: startup}
    prompt_submit: {prompt: $target, submitted_prompt: $target}
    turn_end: {stop_hook_active: false, last_assistant_message: $target}
    pre_tool: &call {tool_name: $tool, tool_input: $input, tool_call_id: call}
    post_tool: {<<: *call, tool_response: $result}
    PostToolUseFailure: {<<: *call, error: $output}
  tools:
    shell:
      name: run_shell_command
      input: {command: $command}
      result: {llmContent: "Output: $output\nExit Code: 0", returnDisplay: $output}
    read:
      name: read_file
      input: {file_path: $path}
      result: &text {llmContent: $output, returnDisplay: $output}
    write: {name: write_file, input: {file_path: $path, content: $content}, result: *text}
    fetch: {name: web_fetch, input: {url: $target, prompt: Summarize}, result: *text}
    mcp:
      name: $mcp_name
      input: $arguments
      result: {llmContent: [{text: $output}], returnDisplay: $output}

effects:
  pre_tool:
    - {effect: blocked, stdout: {hookSpecificOutput: {decision: {behavior: deny, message: $text}}}}
    - &stopped {effect: blocked, exit_code: 0, stdout: {continue: false, stopReason: $text}}
    - &exit-2 {effect: blocked, exit_code: 2, stderr: $text, needs_text: true}
    - effect: asks
      stdout: {hookSpecificOutput: {permissionDecision: ask, permissionDecisionReason: $text}}
  post_tool:
    - {effect: withheld, exit_code: 0, stdout: {decision: block, continue: false, stopReason: $text}}
    - {<<: *stopped, effect: redacted}
  prompt_submit: [*stopped, *exit-2]
  turn_end:
    - {effect: continues, stdout: {decision: block, reason: $text}}
  approval: {hookSpecificOutput: {decision: {behavior: allow}}}

unused:
  redact_failed: >-
    Only `PostToolBatch` can replace it, and only if it is the last result of the batch.

settings:
  program: qwen
  agent_variables: [QWEN_CODE]
  user: [$QWEN_HOME/settings.json, ~/.qwen/settings.json]
  project: .qwen/settings.json
  project_variable: QWEN_PROJECT_DIR
  managed:
    linux: /etc/qwen-code/settings.json
    darwin: /Library/Application Support/QwenCode/settings.json
    win32: C:/ProgramData/qwen-code/settings.json
  guarded:
    - .qwen/trustedFolders.json
    - .qwen/extensions
    - .qwen/.env
    - .qwen/hooks
    - .qwen/sandbox.Dockerfile
    - .qwen/sandbox.bashrc
    - .mcp.json
    - .lsp.json
  runs_code_from:
    - folders: [.qwen/commands]
      patterns: ['!\{']
    - folders: [.qwen/skills, .agents/skills]
      keys: [hooks]
    - folders: [.qwen/agents]
      keys: [hooks, mcpServers, executor]
  instructions: [QWEN.md, .qwen/skills, .qwen/commands]
  reconfigured_by: [--bare, --safe-mode, extensions install]
  lifecycle: [Stop, SubagentStart, SubagentStop]
  reports: [PermissionDenied]
  register: [PreToolUse, PostToolUse, PostToolUseFailure, UserPromptSubmit, SessionStart]
  example: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30000,
      "command": "/opt/acp/bin/acp-qwen-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}]}}
  notes: A timeout from 1000 up is in milliseconds, and a smaller one in seconds.

install:
  entry: {type: command, command: $command, timeout: $timeout}
  windows_entry: {type: command, command: $command, timeout: $timeout, shell: powershell}
  timeout: {key: timeout, unit: milliseconds, default_ms: 60000, seconds_below: 1000}
  shell: bash
  windows_shells:
    # Without -NoProfile, PowerShell loads the user's profile.
    - {field: shell, matches: powershell, run: [powershell, -Command, $command]}
    - {field: shell, matches: .+, run: [bash, -c, $command]}
    - {variable: MSYSTEM, matches: (MINGW|MSYS).*, run: [bash, -c, $command]}
    - {run: [cmd, /d, /s, /c, $command]}
  tolerates: [comments, a byte order mark]
  hook_checks: none # Qwen Code skips a malformed hook and keeps the others
  last_answer_wins: true # seen on 0.24.4, where `continue: false` does not outlast an ask
  managed_switch: {setting: disableAllHooks, value: false}
  switches:
    settings:
      - setting: disableAllHooks
        is: true
        problem: $file sets disableAllHooks.
        fix: Remove disableAllHooks from it.
      - setting: security.folderTrust.enabled
        is: true
        read_from: any_file
        problem: "$file turns folder trust on: trust a project before relying on hooks."
        note: true

live:
  approval_mode: {asks: default, preapproved: yolo}
  files:
    .qwen/settings.json:
      general: {enableAutoUpdate: false}
      privacy: {usageStatisticsEnabled: false}
      # Under load its pty sometimes loses the output of a quick command.
      tools: {shell: {enableInteractiveShell: false}}
      memory: {enableManagedAutoMemory: false, enableManagedAutoDream: false}
      mcpServers: $mcp_servers
  environment:
    - set: {OPENAI_BASE_URL: $url/v1, OPENAI_API_KEY: $api_key, OPENAI_MODEL: $model}
  arguments:
    - {add: [--auth-type=openai, --approval-mode=$approval_mode]}
    - {when: headless, add: [--prompt=$prompt]}
    - {when: terminal, add: [--prompt-interactive=$prompt]}
    - {when: resumes, add: [--continue]}
  calls:
    shell: {tool: run_shell_command, input: {command: $command}}
    write: {tool: write_file, input: {file_path: $path, content: $text}}
    read: {tool: read_file, input: {file_path: $path}}
    mcp: {tool: "mcp__${server}__$tool", input: $arguments}
    delegate:
      - tool: agent
        input:
          description: Delegate
          prompt: $prompt
          subagent_type: general-purpose
          run_in_background: false
  dialog: allow once
  off_switch: {file: .qwen/settings.json, content: {disableAllHooks: true}}
  probes:
    rewrite:
      event: PreToolUse
      reply:
        hookSpecificOutput:
          {hookEventName: PreToolUse, permissionDecision: allow, updatedInput: {command: $command}}
    context_call:
      event: PreToolUse
      reply: {hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: $word}}
    redact_failed: {event: PostToolBatch, reply: {decision: block, reason: $word}}

limits:
  - >-
    Every reply exits 0, since at exit 2 another hook's allow undoes a deny. So a file in
    `BASH_ENV` that prints voids a deny too.
  - The hook runs after Qwen's own prompt, so the person may approve a call that is then denied.
  - >-
    A later hook's allow cancels an ask, and the policy takes that for the person's yes. In a
    headless run an ask is a deny.
  - A later hook's ask undoes a deny, if the person says yes.
  - A prompt that comes from the history, or is written in Vim mode, does not count as typed.
  - A rewrite is a deny that names the wanted input.
  - The output of a failed tool, such as a command that exits non-zero, cannot be withheld.
  - >-
    Qwen trims a path, and drops a backslash before a character such as a space. The judge sees
    the path both ways.
  - The empty `UserPromptSubmit` that follows each result is an `unknown` event.
  - A message for the person is shown only at the end of a turn.
  - A `!{command}` in a custom command that a person types fires no hook.
  - The commands under `hooks:` in a skill's frontmatter run unjudged.
  - A project's `disableAllHooks` switches off the user's hooks, as do `--bare` and `--safe-mode`.
