# Factory Droid. What this file says of the host was seen on 0.225.2.

name: Factory Droid
extends: {claude: [payload]}
releases:
  - {package: "@factory/cli-linux-x64", version: 0.225.2, program: bin/droid}
integration_mode: external_hook
native_ask_tier: false # it only logs an ask
merges_rewrites: true
# To resume a conversation it asks its maker's server, so that was not tried.
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: unknown}

events:
  pre_tool: {names: [PreToolUse], vetoable: true}
  post_tool: {names: [PostToolUse], vetoable: false}
  prompt_submit: {names: [UserPromptSubmit], vetoable: true}
  session_start: {names: [SessionStart]}

moments: {Stop: turn_end, SubagentStop: subagent_end, SessionEnd: session_end}

aliases:
  Execute: {tool: Bash}
  Read: {tool: Read}
  Create: {tool: Write}
  Edit: {tool: Edit, keys: {old_string: [old_str], new_string: [new_str]}}
  ApplyPatch: {tool: Edit, form: patch, source: [input]}
  FetchUrl: {tool: WebFetch}

tools:
  inert: [
    AskUser, ExitSpecMode, Skill, Task, TaskOutput, TaskStop, TodoWrite, ToolSearch, WaitForScript,
  ]
  undescribed: [ConnectorSearch, GenerateDroid, GenerateImage, Script, StageSettingsChanges]
  does:
    Grep:
      - {when: &names-only {output_mode: [null, file_paths]}, use: read, paths: [path], default: ., recursive: true, filters: [glob_pattern], quiet: true}
      - {unless: *names-only, use: read, paths: [path], default: ., recursive: true, filters: [glob_pattern]}
    Glob: [{use: list, paths: [folder], default: ., recursive: true, filters: [patterns]}]
    LS: [{use: list, paths: [directory_path], default: .}]

mcp:
  prefix: ""
  separator: ___
  settings:
    - files: [$FACTORY_HOME_OVERRIDE/.factory/mcp.json, ~/.factory/mcp.json, .factory/mcp.json]
      at: [[mcpServers]]

payload:
  subagent: null
  last_message: [task_result]
  mcp: null

replies:
  pre_tool:
    deny:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: deny
        permissionDecisionReason: $reason
    rewrite:
      hookSpecificOutput: {hookEventName: $event, updatedInput: $input}
  post_tool:
    allow:
      hookSpecificOutput: &context {hookEventName: $event, additionalContext: $context}
  prompt_submit:
    deny: {continue: false, stopReason: $reason}
    allow: {hookSpecificOutput: *context}
  session_start:
    allow: {hookSpecificOutput: *context}
  unknown:
    keep_working: {decision: block, reason: $keep_working}

special_events:
  # The main agent sends it, when the subagent is gone.
  SubagentStop: {reply: {allow: {}}}

origin:
  incidental_keys: {Bash: [summary, timeout, riskLevel, riskLevelReason]}
  typed:
    only_first: true
    # The task of a subagent, or of a mission's worker, is the first prompt of a conversation.
    ends_at: ["# Task Tool Invocation", <system-reminder>, '\A(?=[\s\S]*You are a worker assigned)']

samples:
  common:
    session_id: $session
    hook_event_name: $event
    transcript_path: /tmp/session.jsonl
    cwd: $cwd
    permission_mode: auto-low
  payloads:
    session_start: {source: startup}
    prompt_submit: {prompt: $target, has_images: false}
    turn_end: {stop_hook_active: false}
    pre_tool: &call {tool_name: $tool, tool_input: $input}
    post_tool: {<<: *call, tool_response: $result}
  tools:
    shell: {name: Execute, input: {command: $command}}
    read: {name: Read, input: {file_path: $path}}
    write: {name: Create, input: {file_path: $path, content: $content}}
    fetch: {name: FetchUrl, input: {url: $target}}
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - effect: blocked
      stdout: {hookSpecificOutput: {permissionDecision: deny, permissionDecisionReason: $text}}
    - {effect: blocked, exit_code: 2, stderr: $text}
    - {effect: rewritten, stdout: {hookSpecificOutput: {updatedInput: $any}}}
  prompt_submit:
    - {effect: blocked, exit_code: 2, stderr: $text}
    - {effect: blocked, stdout: {continue: false, stopReason: $text}}
  turn_end:
    - {effect: continues, stdout: {decision: block, reason: $text}}

lacks:
  block_prompt: &only-terminal Only the terminal UI sends the prompt, and there it works. `droid exec` does not.
  context_prompt: *only-terminal
  keep_subagent_working: A subagent's end comes as the end of a turn, and `SubagentStop` takes no reply.

unused:
  approve: An approval there also skips the confirmation that the user's own deny list asks for.

settings:
  program: droid
  user: [$FACTORY_HOME_OVERRIDE/.factory/hooks.json, ~/.factory/hooks.json]
  project: .factory/hooks.json
  project_variable: FACTORY_PROJECT_DIR
  guarded:
    - .factory/settings.json
    - .factory/settings.local.json
    - .factory/hooks
    - .factory/mcp.json
    - .factory/plugins
  instructions: [AGENTS.md, .factory/skills, .factory/commands, .factory/droids]
  reconfigured_by: [--settings, plugin install]
  lifecycle: [Stop, SubagentStop, SessionEnd]
  register: [PreToolUse, PostToolUse, UserPromptSubmit, SessionStart]
  example: |
    {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30,
      "command": "/opt/acp/bin/acp-droid-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}]}
  notes: The events stand at the top level. Below a `hooks` key they are ignored.

install:
  hooks_at: []
  entry: {type: command, command: $command, timeout: $timeout}
  timeout: {key: timeout, unit: seconds, default_ms: 60000}
  shell: /bin/sh
  on_windows: false
  hook_checks: strict
  setting_types: {hooksDisabled: boolean, showHookOutput: boolean}
  switches:
    files:
      user: [settings.json, hooks.json]
      project: [.factory/settings.json, .factory/hooks/hooks.json, .factory/hooks.json]
    settings:
      - &disabled
        setting: hooksDisabled
        is: true
        stops: [user, project]
        problem: $file sets hooksDisabled.
        fix: Remove hooksDisabled from it.
      - {<<: *disabled, setting: hooks.hooksDisabled}
  notices:
    - only_if_changed: true
      text: >-
        If you have hooks in Droid's settings.json or hooks/hooks.json, move them to hooks.json.
        Droid reads an event's hooks from that file alone once it has any.

live:
  mcp_server: {type: stdio, command: $mcp_program, args: $mcp_arguments}
  files:
    .factory/settings.json:
      sessionDefaultSettings: {model: "custom:mock-0"}
      customModels:
        - model: mock
          displayName: mock
          baseUrl: $url/v1
          apiKey: $api_key
          provider: generic-chat-completion-api
    .factory/mcp.json: {mcpServers: $mcp_servers}
    preapproved.json:
      sessionDefaultSettings: {model: "custom:mock-0", interactionMode: auto, autonomyLevel: high}
  # Without this, a subagent does not start offline.
  environment:
    - set: {FACTORY_AIRGAP_ENABLED: "true"}
  arguments:
    - {when: headless, add: [exec, -m, "custom:mock-0"]}
    - {when: preapproved, add: [--auto, high]}
    # The terminal UI ignores --auto.
    - {when: terminal_preapproved, add: [--settings, $project/../home/preapproved.json]}
    - {add: [$prompt]}
  calls:
    shell:
      tool: Execute
      input: {command: $command, summary: Run it, riskLevel: low, riskLevelReason: Harmless}
    write: {tool: Create, input: {file_path: $path, content: $text}}
    read: {tool: Read, input: {file_path: $path}}
    mcp: {tool: "${server}___$tool", input: $arguments}
    delegate:
      - tool: Task
        input: {subagent_type: worker, description: Delegate, prompt: $prompt, await: true}
  trust_dialog: Trust this folder?
  dialog: Command to approve
  off_switch: {file: .factory/hooks.json, content: {hooksDisabled: true}}
  probes:
    ask:
      event: PreToolUse
      reply:
        hookSpecificOutput:
          {hookEventName: PreToolUse, permissionDecision: ask, permissionDecisionReason: $word}
    approve:
      event: PreToolUse
      reply: {hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: allow}}
    redact_shell: &replace
      event: PostToolUse
      reply:
        decision: block
        reason: $word
        hookSpecificOutput: {hookEventName: PostToolUse, updatedToolOutput: $word}
    withhold: *replace
    context_call:
      event: PreToolUse
      reply: {hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: $word}}

limits:
  - A result cannot be redacted or withheld, and no hook sees that of a tool that failed.
  - A rewrite is merged into the call, so one that removes an argument is a deny.
  - "`droid exec` sends no event for the user's prompt. The terminal UI does."
  - >-
    A subagent is a conversation of its own, with no mark. Its task is a prompt, and its end is the
    end of a turn.
  - No message for the person was seen to arrive, so none is sent.
  - A project's `hooksDisabled` switches off the user's hooks.
  - >-
    A conversation cannot be resumed offline, and `FetchUrl`, `WebSearch` and `Script` are not
    offered there, so they were not tried. Nor were missions, or an organisation's hooks.
