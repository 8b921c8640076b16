# Claude Code. What this file says of the host was seen on 2.1.358.

name: Claude Code
custom: claude
releases: [{package: "@anthropic-ai/claude-code", version: 2.1.358}]
integration_mode: external_hook
native_ask_tier: true
promptless_modes: [bypassPermissions, dontAsk]
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}

# Several agents load its settings. Its own tools have a capital, or start with mcp__.
strangers:
  marks:
    - {has: [timestamp]}
    - {has: [hookEventName]}
    - {has: [client_type]}
    - {lacks: [mcp_server], matches: {tool_name: '^(?!mcp__)[a-z]'}}

events:
  pre_tool: {names: [PreToolUse, PermissionRequest, PreSkillShellCommand], vetoable: true}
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
  Bash: {tool: Bash}
  PowerShell: {tool: Bash}
  Monitor: {tool: Bash, unless: ws}
  Read: {tool: Read}
  Write: {tool: Write}
  Edit: {tool: Edit}
  MultiEdit: {tool: Edit, form: edit_list, source: [edits]}
  NotebookEdit: {tool: Edit, keys: {file_path: [notebook_path], new_string: [new_source]}}
  WebFetch: {tool: WebFetch}

tools:
  windows_shells: [bash] # Bash is Git Bash there
  inert: [
    Agent, AskUserQuestion, CronDelete, CronList, DeferredToolPlaceholder,
    EnterPlanMode, EnterWorktree, ExitPlanMode, ListAgents, OfferChromeSetup, ProposeGoal,
    ProposeSkills, PushNotification, ReadNotifications, RefreshMcpTools, ReportFindings,
    ScheduleWakeup, SendMessage, ShowOnboardingRolePicker, Skill, Task, TaskCreate, TaskGet,
    TaskList, TaskOutput, TaskStop, TaskUpdate, TodoWrite, ToolSearch,
  ]
  does:
    PowerShell: [{command: command, language: powershell}]
    Grep:
      - {when: &no-content {output_mode: [null, files_with_matches, count]}, use: read, paths: [path], default: ., recursive: true, filters: [glob], quiet: true}
      - {unless: *no-content, use: read, paths: [path], default: ., recursive: true, filters: [glob]}
    Monitor: [{command: command}, {urls: [ws]}]
    # Later conversations get the prompts in this file.
    CronCreate: [{when: {durable: [true]}, use: write, default: .claude/scheduled_tasks.json}]
    Artifact:
      - {when: &publishes {action: [null, publish, upload_asset]}, sends_to: claude.ai}
      - {when: *publishes, use: read, paths: [file_path, file_paths]}
      - {when: {action: [read_asset]}, use: write, paths: [out_dir], recursive: true, partial: true}
      - {when: {action: [read, read_asset]}, urls: [url]}
    Projects:
      - {when: &uploads {method: [project_write]}, sends_to: claude.ai}
      - {when: *uploads, use: read, paths: [local_path]}
    RemoteTrigger: [{when: {action: [create, update, run]}, sends_to: claude.ai}]
    # The call runs in the worktree. Without discard_changes it refuses to lose anything.
    ExitWorktree:
      - {when: {action: [remove], discard_changes: [true]}, use: delete, default: ., recursive: true}
    Workflow: [{use: run, paths: [scriptPath]}, {opaque: tool}]
    ListMcpResourcesTool: &resource [{server: server}]
    ReadMcpResourceTool: *resource
    ReadMcpResourceDirTool: *resource

# A payload names the server. The settings serve a release whose payloads do not.
mcp:
  settings:
    - files: [$CLAUDE_CONFIG_DIR/.claude.json, ~/.claude.json, .mcp.json]
      at: [[mcpServers], [projects, "*", mcpServers]]

payload:
  event: [hook_event_name]
  session: [session_id]
  cwd: [cwd]
  permission_mode: [permission_mode]
  transcript: [transcript_path]
  subagent: [agent_id]
  prompt: [prompt]
  tool: [tool_name]
  input: [tool_input]
  result: [tool_response]
  last_message: [last_assistant_message]
  continued: [stop_hook_active]
  mcp: {marked_by: mcp_server, server: mcp_server.name, unless_prefix: mcp__}

results:
  # Claude Code checks a replacement against the tool's own schema, and on a mismatch gives the
  # model the original. These are the tools whose schema custom/claude_results.py knows.
  withheld_tools: [Agent, Bash, Edit, Glob, Grep, NotebookEdit, Read, WebFetch, WebSearch, Write]

replies:
  always: {systemMessage: $message}
  pre_tool:
    deny:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: deny
        permissionDecisionReason: $reason
        additionalContext: $context
    ask:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: ask
        permissionDecisionReason: $reason
        updatedInput: $input
        additionalContext: $context
    approve:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: allow
        updatedInput: $input
        additionalContext: $context
    rewrite:
      hookSpecificOutput: {hookEventName: $event, updatedInput: $input, additionalContext: $context}
    allow: &context
      hookSpecificOutput: {hookEventName: $event, additionalContext: $context}
  post_tool:
    # A block only adds its reason. Replacing the output is what withholds it.
    deny:
      decision: block
      reason: $reason
      hookSpecificOutput:
        hookEventName: $event
        updatedToolOutput: $withheld
        additionalContext: $context
    redact:
      hookSpecificOutput:
        hookEventName: $event
        updatedToolOutput: $output
        additionalContext: $context
    allow: *context
  prompt_submit:
    deny: {decision: block, reason: $reason}
    allow: *context
  session_start:
    allow: *context
  unknown:
    keep_working: {decision: block, reason: $keep_working}

# An approval of PermissionRequest would beat the user's own ask rule, and another hook's ask.
approval:
  events: [PreToolUse]
  unless:
    - {input.dangerouslyDisableSandbox: [true, "true"]}
    - {meta.permission_mode: [plan]}
    - {tool: [AskUserQuestion, ExitPlanMode]} # the prompt is the tool

special_events:
  PermissionRequest:
    reply:
      # Exit 2 alone does not deny here.
      deny:
        hookSpecificOutput: {hookEventName: $event, decision: {behavior: deny, message: $reason}}
      ask: {} # the prompt is about to appear anyway
      approve:
        hookSpecificOutput: {hookEventName: $event, decision: {behavior: allow}}
  # Sent in the place of PreToolUse for a !`command` in the text of a skill or a slash command.
  PreSkillShellCommand:
    can_ask: false # Claude Code takes an ask for a deny, even in a terminal
    result_follows: false
    # Only an objection works here. `updatedInput` blocks the command, and context is lost.
    reply:
      deny:
        hookSpecificOutput:
          hookEventName: $event
          permissionDecision: deny
          permissionDecisionReason: $reason
      ask:
        hookSpecificOutput:
          hookEventName: $event
          permissionDecision: ask
          permissionDecisionReason: $reason
  PostToolUseFailure:
    vetoable: false
    payload: {result: [error]}
    reply:
      deny:
        decision: block
        reason: $reason
        hookSpecificOutput: {hookEventName: $event, additionalContext: $context}
      allow: *context

# A headless run denies the call, and gives the model the reason.
model_reads_ask_reason: {if_variables: {CLAUDE_CODE_SESSION_ATTENDED: "0"}}

origin:
  incidental_keys: {Bash: [description, timeout, timeout_ms]}
  call_id: [tool_use_id]
  person_answers:
    events: [PreToolUse]
    modes: [default, acceptEdits, plan, auto]
    # In a headless run a program can answer, through --permission-prompt-tool or the SDK.
    unless_variables: {CLAUDE_CODE_SESSION_ATTENDED: "0"}
  has_run:
    - {events: [PostToolUse]}
    - {events: [PostToolUseFailure], when: {is_interrupt: [null, false]}}
  typed:
    when: {source: [null, user, sdk]} # the SDK's types have this field, and 2.1.358 leaves it out
    # A task's report, a message from another agent or a channel, and an editor's selection each
    # come in a tag of their own.
    ends_at:
      - '<[A-Za-z]++[-_][\w-]++[\s>]|<channel\s'
      - '\[SYSTEM NOTIFICATION'
      - Another Claude session sent
      - The coordinator sent
      - A message arrived from
      - The following one-shot scheduled task
    # What these schedule comes back word for word, as a prompt with no mark.
    ended_by_tools: [CronCreate, ScheduleWakeup]

samples:
  common:
    session_id: $session
    hook_event_name: $event
    transcript_path: /tmp/transcript.jsonl
    cwd: $cwd
  payloads:
    session_start: {source: startup}
    prompt_submit: {prompt_id: prompt, permission_mode: default, prompt: $target}
    turn_end: {permission_mode: default, stop_hook_active: false, last_assistant_message: $target}
    pre_tool: &call
      prompt_id: prompt
      permission_mode: default
      tool_name: $tool
      tool_input: $input
      tool_use_id: call
    post_tool: {<<: *call, tool_response: $result}
    PostToolUseFailure: {<<: *call, error: $output}
  tools:
    shell:
      name: Bash
      input: {command: $command}
      result: {stdout: $output, stderr: "", interrupted: false}
    read:
      name: Read
      input: {file_path: $path}
      result:
        type: text
        file: {filePath: $path, content: $output, numLines: $lines, startLine: 1, totalLines: $lines}
    write: {name: Write, input: {file_path: $path, content: $content}, result: {}}
    fetch:
      name: WebFetch
      input: {url: $target, prompt: Summarize}
      result: {bytes: $length, code: 200, codeText: OK, result: $output, durationMs: 1, url: $target}
    mcp:
      name: $mcp_name
      input: $arguments
      result: [{type: text, text: $output}]
      fields: {mcp_server: {name: $server, source: user}}

effects:
  pre_tool:
    - {effect: blocked, stdout: {hookSpecificOutput: {decision: {behavior: deny, message: $text}}}}
    - effect: blocked
      stdout: {hookSpecificOutput: {permissionDecision: deny, permissionDecisionReason: $text}}
    - {effect: blocked, exit_code: 2, stderr: $text}
    - effect: asks
      stdout: {hookSpecificOutput: {permissionDecision: ask, permissionDecisionReason: $text}}
    - {effect: rewritten, stdout: {hookSpecificOutput: {updatedInput: $any}}}
  post_tool:
    - {effect: withheld, stdout: {decision: block, hookSpecificOutput: {updatedToolOutput: $text}}}
    - {effect: redacted, stdout: {hookSpecificOutput: {updatedToolOutput: $text}}}
  prompt_submit:
    - {effect: blocked, stdout: {decision: block, reason: $text}}
    - {effect: blocked, exit_code: 2, stderr: $text}
  turn_end:
    - {effect: continues, stdout: {decision: block, reason: $text}}
  approval: {hookSpecificOutput: {permissionDecision: allow}}
  unread_keys: [type, filePath, url, codeText]

lacks:
  redact_failed: It fires only `PostToolUseFailure`, where no reply replaces the output.

settings:
  program: claude
  transcripts: [$CLAUDE_CONFIG_DIR/projects, ~/.claude/projects]
  agent_variables: [CLAUDECODE, CLAUDE_CODE_CHILD_SESSION, AI_AGENT]
  user: [$CLAUDE_CONFIG_DIR/settings.json, ~/.claude/settings.json]
  project: .claude/settings.json
  project_variable: CLAUDE_PROJECT_DIR
  managed:
    linux: /etc/claude-code/managed-settings.json
    darwin: /Library/Application Support/ClaudeCode/managed-settings.json
    win32: C:/Program Files/ClaudeCode/managed-settings.json
  guarded:
    - .claude/settings.local.json
    - .claude/plugins
    - .claude/hooks
    - .claude.json
    - .mcp.json
    - .lsp.json
    - .claude/shell-snapshots # these two are sourced before a command
    - .claude/session-env
  runs_code_from:
    - folders: [.claude/skills, .claude/commands]
      keys: [hooks, mcpServers, lspServers]
      patterns: ['(?<![\w`])!\\?`', '```!']
    - folders: [.claude/agents]
      keys: [hooks, mcpServers]
  instructions:
    - CLAUDE.md
    - CLAUDE.local.md
    - .claude/rules
    - .claude/skills
    - .claude/commands
    - .claude/agents
    - .claude/projects
    - .claude/loop.md
    - .claude/scheduled_tasks.json
  reconfigured_by:
    - --bare
    - --settings
    - --setting-sources
    - config set
    - plugin install
    - plugin enable
    - plugin disable
  lifecycle: [Stop, SubagentStart, SubagentStop, SessionEnd]
  reports: [PermissionDenied]
  register:
    - PreToolUse
    - PreSkillShellCommand
    - PostToolUse
    - PostToolUseFailure
    - UserPromptSubmit
    - SessionStart
  example: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30, "onFailure": "block",
      "command": "/opt/acp/bin/acp-claude-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}]}}
  notes: >-
    Add one such entry for each event that the guard should see. Keep `onFailure` off the
    prompt event, where a broken hook would refuse every prompt. One bad value elsewhere can
    drop every hook in the file.

install:
  custom: claude
  entry: {type: command, command: $command, timeout: $timeout}
  # On Windows its shell is Git Bash or PowerShell, whichever it finds. `args` skips both.
  windows_entry: {type: command, command: $program, timeout: $timeout, args: $arguments}
  # On a tool's result, onFailure hides nothing.
  fail_closed: {events: [pre_tool], fields: {onFailure: block}}
  timeout: {key: timeout, unit: seconds, default_ms: 600000}
  shell: /bin/sh
  tolerates: [a byte order mark]
  hook_checks: strict
  # One bad value for any setting drops the whole file. These are the ones that people edit most.
  setting_types:
    env: object
    permissions: object
    statusLine: object
    enabledPlugins: object
    sandbox: object
    model: string
    apiKeyHelper: string
    outputStyle: string
    disableAllHooks: boolean
    includeCoAuthoredBy: boolean
    alwaysThinkingEnabled: boolean
    permissions.allow: list
    permissions.ask: list
    permissions.deny: list
    permissions.additionalDirectories: list
    cleanupPeriodDays: number
    permissions.defaultMode: [default, manual, acceptEdits, plan, auto, dontAsk, bypassPermissions]
  switches:
    settings:
      - setting: disableAllHooks
        is: true
        stops: [user, project]
        problem: $file sets disableAllHooks.
        fix: Remove disableAllHooks from it.
      # Only the administrator's own disableAllHooks stops a managed hook.
      - setting: disableAllHooks
        is: true
        read_from: managed_files
        stops: [managed]
        problem: $file sets disableAllHooks.
        fix: Remove disableAllHooks from it.
      - setting: allowManagedHooksOnly
        is: true
        read_from: managed_files
        stops: [user, project]
        problem: $file sets allowManagedHooksOnly.
        fix: Remove allowManagedHooksOnly from it.
  notices:
    - scopes: [managed]
      text: >-
        Claude Code IGNORES this file on a machine that has server-managed settings, or a policy
        from device management (a macOS profile, or HKLM). In that source, add the "hooks" that
        `acp install --scope managed` prints, or set "managedSourcesBehavior": "merge".

live:
  approval_mode: {asks: default, preapproved: default}
  files:
    .claude.json:
      hasCompletedOnboarding: true
      customApiKeyResponses: {approved: [$api_key]}
      projects: {$project: {hasTrustDialogAccepted: true}}
      mcpServers: $mcp_servers
  environment:
    - set:
        ANTHROPIC_BASE_URL: $url
        ANTHROPIC_API_KEY: $api_key
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
        DISABLE_AUTOUPDATER: "1"
  arguments:
    - {add: [$prompt, --permission-mode, $approval_mode]}
    # Root may not use --dangerously-skip-permissions.
    - {when: preapproved, add: [--allowedTools=$tools]}
    - {when: resumes, add: [--continue]}
    - {when: headless, add: [--print]}
  calls:
    shell: {tool: Bash, input: {command: $command, description: Run it}}
    write: {tool: Write, input: {file_path: $path, content: $text}}
    read: {tool: Read, input: {file_path: $path}}
    mcp: {tool: "mcp__${server}__$tool", input: $arguments}
    delegate:
      - tool: Agent
        input:
          description: Delegate
          prompt: $prompt
          subagent_type: general-purpose
          run_in_background: false
  dialog: Do you want to proceed?
  off_switch: {file: .claude/settings.json, content: {disableAllHooks: true}}
  probes:
    redact_failed:
      event: PostToolUseFailure
      reply:
        hookSpecificOutput:
          hookEventName: PostToolUseFailure
          updatedToolOutput: {stdout: $word, stderr: "", interrupted: false}

limits:
  - >-
    The output of a failed tool, such as a command that exits non-zero, cannot be redacted or
    withheld. The person is told instead.
  - >-
    Withholding is promised for MCP tools, the tools in the table above, `Grep`, `Glob`,
    `WebSearch` and `Agent`, except `Monitor`, `MultiEdit` and `PowerShell`. For any other tool
    it is tried, and the event is not vetoable.
  - >-
    The hook sees the first 30,000 characters of a command's output. The rest is saved to a
    file that the model may read in a later call.
  - A permission request carries neither a rewrite nor context.
  - >-
    A `` !`command` `` in a skill or a slash command is a `Bash` call, sent as
    `PreSkillShellCommand` [from 2.1.332](install-reference.md#claude-codes-skills). An ask or a rewrite
    of it is a deny, and it carries no context. No hook sees its output, so that cannot be
    redacted.
  - The commands under `hooks:` in a skill's frontmatter run unjudged.
  - "`@file` in a prompt puts the file before the model with no tool call."
  - A project's `disableAllHooks` switches off the user's hooks, and so does `--bare`.
  - In a headless run nobody can answer an ask, so Claude Code denies the call.
  - >-
    A `PermissionRequest` hook can answer an ask in the person's place, and the policy takes that
    for the person's yes.
  - >-
    A prompt that was scheduled with `durable` in one conversation counts as typed when it fires
    in another. The policy judges the call that schedules it as a write to an instruction file.
  - A program on the Claude Agent SDK that passes `setting_sources=[]` runs no installed hook.
