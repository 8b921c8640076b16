# Devin CLI. Unverified: it needs an account, so all here comes from Cognition's documents. They
# name each tool, and give the arguments of `exec` alone.

name: Devin CLI
needs_account: true
integration_mode: external_hook
native_ask_tier: false # the only decisions are approve and block
coverage: {builtin: covered, mcp: covered, subagent: unknown, resumed: unknown}

guest_of:
  hosts: [claude]
  marks:
    - {has: [hook_event_name, prompt_id], lacks: [transcript_path, cwd, timestamp]}
    # A program that Devin started may inherit the variable, so the variable alone is not enough.
    - {variable: DEVIN_PROJECT_DIR, lacks: [transcript_path, timestamp, tool_name]}
    - variable: DEVIN_PROJECT_DIR
      lacks: [transcript_path, timestamp]
      matches: {tool_name: "^[a-z].*$"}
    - has: [hook_event_name]
      lacks: [timestamp, workspaceRoot, cursor_version, turn_id]
      one_of:
        tool_name: [
          exec, write_to_process, read, write, edit, notebook_read, notebook_edit, grep, glob,
          webfetch,
        ]
    - has: [hook_event_name] # Codex has this tool too, and sends a directory
      lacks: [timestamp, cwd, turn_id]
      one_of: {tool_name: [apply_patch]}

events:
  pre_tool: {names: [PreToolUse, PermissionRequest], vetoable: true}
  # No document says what a block does to a result or a prompt.
  post_tool: {names: [PostToolUse], vetoable: false}
  prompt_submit: {names: [UserPromptSubmit], vetoable: false}
  session_start: {names: [SessionStart]}

# PostCompaction is left out: it comes after the conversation was shortened.
moments:
  Stop: turn_end
  SessionEnd: session_end

# Apart from `command`, the keys are the usual ones for such tools.
aliases:
  exec: {tool: Bash, directory: [workdir]}
  read: {tool: Read, keys: &file {file_path: [file_path, path]}}
  write: {tool: Write, keys: *file}
  edit: {tool: Edit, keys: *file}
  apply_patch: {tool: Edit, form: patch, source: [input, patch, command]}
  notebook_read: {tool: Read, keys: {file_path: [notebook_path, file_path, path]}}
  notebook_edit:
    tool: Edit
    keys: {file_path: [notebook_path, file_path, path], new_string: [new_source]}
  grep: {tool: Grep}
  glob: {tool: Glob}
  webfetch: {tool: WebFetch}

tools:
  windows_shells: [powershell, bash]
  keys_unverified: true
  inert: [
    exit_plan_mode, get_output, kill_shell, mcp_list_servers, mcp_list_tools, read_subagent,
    request_scope, skill, todo_write,
  ]
  # No document says that a subagent's calls are judged.
  undescribed: [run_subagent]
  does:
    write_to_process: [{command: text_input}, {opaque: tool}]
    mcp_call_tool: [{server: server_name}, {opaque: tool}]
    mcp_read_resource: [{server: server_name}]

mcp:
  settings:
    - files:
        - $APPDATA/devin/mcp_config.json
        - $APPDATA/devin/config.json
        - ~/.config/devin/mcp_config.json
        - ~/.config/devin/config.json
        - .devin/mcp_config.json
        - .devin/mcp_config.local.json
        - .devin/config.json
        - .devin/config.local.json
      at: [[mcpServers]]

payload:
  event: [hook_event_name]
  session: [session_id]
  cwd: [cwd] # no document has it
  cwd_from_process: true
  prompt: [prompt]
  tool: [tool_name]
  input: [tool_input]
  result: [tool_response]
  continued: [stop_hook_active]

replies:
  pre_tool:
    deny: &block {decision: block, reason: $reason}
    rewrite:
      hookSpecificOutput: {hookEventName: $event, updatedInput: $input}
  post_tool: &context-only
    deny:
      hookSpecificOutput: {hookEventName: $event, additionalContext: $reason_and_context}
    allow: &context
      hookSpecificOutput: {hookEventName: $event, additionalContext: $context}
  prompt_submit: *context-only
  session_start:
    allow: *context
  unknown:
    keep_working: {decision: block, reason: $keep_working}

special_events:
  PermissionRequest:
    reply: {deny: *block}

origin:
  typed: {only_first: true}

samples:
  common: {hook_event_name: $event, session_id: $session}
  environment: {DEVIN_PROJECT_DIR: $cwd}
  payloads:
    session_start: {source: startup}
    prompt_submit: {prompt_id: prompt, prompt: $target}
    turn_end: {prompt_id: prompt, stop_hook_active: false}
    pre_tool: &call {prompt_id: prompt, tool_name: $tool, tool_input: $input}
    post_tool: {<<: *call, tool_response: {success: true, output: $output, error: null}}
  tools:
    shell: {name: exec, input: {command: $command}}
    read: {name: read, input: {file_path: $path}}
    write: {name: write, input: {file_path: $path, content: $content}}
    fetch: {name: webfetch, input: {url: $target}}
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - {effect: blocked, exit_code: 2, stderr: $text}
    - {effect: blocked, exit_code: 0, stdout: {decision: block, reason: $text}}
    - {effect: rewritten, exit_code: 0, stdout: {hookSpecificOutput: {updatedInput: $any}}}
  turn_end:
    - {effect: continues, stdout: {decision: block, reason: $text}}

unused:
  approve: No document says whether an approval overrides the user's own deny rules.

settings:
  program: devin
  user: [$APPDATA/devin/config.json, ~/.config/devin/config.json]
  project: .devin/config.json
  project_variable: DEVIN_PROJECT_DIR
  guarded:
    - .devin/hooks.v1.json
    - .devin/config.local.json
    - .devin/mcp_config.json
    - .devin/mcp_config.local.json
    - .config/devin/mcp_config.json
    - AppData/Roaming/devin/config.json
    - AppData/Roaming/devin/mcp_config.json
  instructions: [AGENTS.md, .devin/rules, .devin/skills, .devin/agents]
  lifecycle: [Stop, SessionEnd]
  register: [PreToolUse, PostToolUse, UserPromptSubmit, SessionStart]
  example: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30,
      "command": "/opt/acp/bin/acp-devin-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}]}}
  notes: >-
    Devin also runs Claude Code's hooks, unless `read_config_from.claude` is false. With both
    entries each call is judged twice. In `.devin/hooks.v1.json`, leave out the outer `hooks` key.

install:
  entry: {type: command, command: $command, timeout: $timeout}
  timeout: {key: timeout, unit: seconds, default_ms: 60000} # no document gives the default
  tolerates: [comments]
  guest_scopes: [user, project]
  notices:
    - text: Devin CLI support is unverified. Restart devin, and check that /hooks lists the hook.

limits:
  - No reply asks a person, so an ask is a deny.
  - >-
    No document says that a prompt can be blocked or a result withheld. A deny of either only gives
    the model its reason.
  - >-
    Only the arguments of `exec` are documented. A file tool's call that has its path under an
    unexpected key is a failure.
  - A rewrite is merged into the call, so it cannot remove an argument.
  - >-
    The payload has no directory, so the hook's own is used. A shell that an earlier command moved
    may be elsewhere.
  - A hook that exits with a code other than 0 or 2 lets the call run.
  - No document says which shell runs a hook on Windows.
