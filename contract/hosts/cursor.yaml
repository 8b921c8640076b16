# Cursor. Unverified: it needs an account, so all here comes from documents and users' logs.

name: Cursor
extends: {claude: [payload]}
custom: cursor
needs_account: true
integration_mode: external_hook
# An ask on preToolUse lets the tool run, and users report the same for the other events.
native_ask_tier: false
coverage: {builtin: partial, mcp: covered, subagent: covered, resumed: unknown}
guest_of: {hosts: [claude], marks: [{has: [cursor_version]}]}

events:
  pre_tool:
    names: [preToolUse, beforeShellExecution, beforeMCPExecution, beforeReadFile]
    vetoable: true
  post_tool:
    names:
      [postToolUse, postToolUseFailure, afterShellExecution, afterMCPExecution, afterFileEdit]
    vetoable: true
    deny_exit_code: 0 # only the body can replace a result, and the body is read at exit 0
  prompt_submit: {names: [beforeSubmitPrompt], vetoable: true}
  session_start: {names: [sessionStart]}

# subagentStart is left out: it is a permission check, which an unexpected reply would fail.
moments:
  stop: turn_end
  subagentStop: subagent_end
  preCompact: compaction
  sessionEnd: session_end

aliases:
  Shell: {tool: Bash, directory: [cwd, working_directory]}
  Read: {tool: Read, keys: {file_path: [file_path, path]}}
  Write: {tool: Write, keys: {file_path: [file_path, path]}}
  Edit: {tool: Edit, form: edit_list, source: [edits]}
  Delete: {tool: Edit, keys: {file_path: [file_path, path, target_file]}}
  Grep: {tool: Grep, keys: {path: [file_path]}}

tools:
  windows_shells: [powershell, bash]
  keys_unverified: true
  inert: [Task, askQuestion, createPlan, task, updateTodos]
  does:
    Delete: [{use: delete, paths: [file_path]}]
    List: [{use: list, paths: [file_path, path], default: .}]
    ReadLints: [{use: list, paths: [file_path, path, paths]}]
    Fetch: [{urls: [url]}]
    WriteShellStdin: [{command: chars}, {opaque: tool}] # the payload may not hold the text
    ListMcpResources: [{server: server}]
    FetchMcpResource: [{server: server}, {use: write, paths: [download_path]}]

# The settings list no tools, so they cannot tell whose tool MCP:<tool> is.
mcp: {prefix: "MCP:", separator: null}

payload:
  session: [session_id, conversation_id]
  cwd: [cwd, workspace_roots.0]
  result: []
  mcp: {prefix: "MCP:"}
  last_message: [summary] # only a subagent's
  continued: [loop_count]
  cut_short: [{status: [aborted, error]}]

# `permission: allow` does not skip Cursor's own prompt, so it is how a hook abstains.
replies:
  pre_tool:
    # The model reads user_message, whatever the documents say of agent_message.
    deny: &deny {permission: deny, user_message: $reason, agent_message: $reason}
    allow: &abstain {permission: allow}
  post_tool: {}
  prompt_submit:
    deny: {continue: false, user_message: $reason_and_message}
    allow: {continue: true}
  session_start:
    allow: &context {additional_context: $context}
  unknown:
    keep_working: {followup_message: $keep_working}
  # It may have been a call, and silence about a call blocks under failClosed.
  unnamed:
    deny: {}
    allow: *abstain

special_events:
  preToolUse:
    reply:
      deny: *deny
      rewrite: {permission: allow, updated_input: $input}
      allow: *abstain
  beforeShellExecution:
    payload: {implied_tool: Shell, input_fields: [command]}
  beforeReadFile:
    payload: {implied_tool: Read, input_fields: [file_path, content]}
    reply:
      deny: {permission: deny, user_message: $reason}
      allow: *abstain
  # In the two MCP events `command` is the server's launch line. It stays in the passthrough.
  beforeMCPExecution:
    payload:
      mcp: &mcp {always: true, server: mcp_server_name}
  postToolUse:
    payload: {result: [tool_output], result_is_json: true}
    reply:
      deny: {updated_mcp_tool_output: $withheld, additional_context: $context}
      redact: {updated_mcp_tool_output: $output, additional_context: $context}
      allow: *context
  postToolUseFailure:
    vetoable: false
    payload: {result: [error_message]}
    reply: {allow: *context}
  afterShellExecution:
    vetoable: false
    payload: {implied_tool: Shell, input_fields: [command], result: [output]}
  afterMCPExecution:
    vetoable: false
    payload: {mcp: *mcp, result: [result_json], result_is_json: true}
  afterFileEdit:
    vetoable: false
    payload: {implied_tool: Edit, input_fields: [file_path, edits]}

origin:
  incidental_keys: {Bash: [description, timeout], Read: [content]} # it shows the hook the file itself
  call_id: [tool_use_id]
  typed:
    only_first: true # a stop hook's followup_message is sent as the next prompt

samples:
  common:
    session_id: $session
    hook_event_name: $event
    conversation_id: $session
    generation_id: generation
    model: default
    cursor_version: 3.18.25
    workspace_roots: [$cwd]
    transcript_path: null
  payloads:
    session_start: {is_background_agent: false, composer_mode: agent}
    prompt_submit: {prompt: $target, attachments: []}
    turn_end: {status: completed, loop_count: 0}
    pre_tool: &call {tool_name: $tool, tool_input: $input, tool_use_id: call}
    post_tool: {<<: *call, tool_output: $result_as_json}
    postToolUseFailure: {<<: *call, error_message: $output}
    beforeReadFile: {file_path: $path, content: "", attachments: []}
    beforeMCPExecution: {tool_name: echo, tool_input: "{}", mcp_server_name: acp}
  tools:
    shell: {name: Shell, input: {command: $command, cwd: ""}, result: {output: $output}}
    read: {name: Read, input: {file_path: $path}, result: {content_length: $length}}
    write: {name: Write, input: {file_path: $path, content: $content}, result: {}}
    mcp:
      name: $mcp_name
      input: $arguments
      result: {content: [{type: text, text: $output}], isError: false}

effects:
  pre_tool:
    - {effect: blocked, stdout: {permission: deny, user_message: $text}}
    - &exit-2 {effect: blocked, exit_code: 2, stderr: $text}
    - {effect: rewritten, stdout: {updated_input: $any}}
  post_tool:
    - {effect: redacted, stdout: {updated_mcp_tool_output: $json}}
  prompt_submit:
    - {effect: blocked, stdout: {continue: false, user_message: $text}}
    - *exit-2
  turn_end:
    - {effect: continues, stdout: {followup_message: $text}}

lacks:
  mcp_allowlist: >-
    `preToolUse` names no server, so an allowlist blocks every MCP call unless it
    [waits for `beforeMCPExecution`](mcp.md#cursor).
  redact_shell: &only-mcp Only the result of an MCP tool can be replaced.
  redact_file: *only-mcp
  redact_failed: *only-mcp
  withhold: *only-mcp
  managed_holds: No document says so.

settings:
  program: cursor-agent
  agent_variables: [CURSOR_AGENT]
  user: [~/.cursor/hooks.json]
  project: .cursor/hooks.json
  project_variable: CURSOR_PROJECT_DIR
  managed:
    linux: /etc/cursor/hooks.json
    darwin: /Library/Application Support/Cursor/hooks.json
    win32: C:/ProgramData/Cursor/hooks.json
  guarded:
    - .cursor/mcp.json
    - .cursor/hooks
    - .cursor/plugins
    - .cursor/worktrees.json
    - .cursor/environment.json
  instructions: [.cursorrules, .cursor/rules, .cursor/skills, .cursor/commands]
  lifecycle: [stop]
  register:
    - preToolUse
    - beforeMCPExecution
    - beforeReadFile
    - postToolUse
    - postToolUseFailure
    - beforeSubmitPrompt
    - sessionStart
  example: |
    {"version": 1, "hooks": {"preToolUse": [{"timeout": 30, "failClosed": true,
      "command": "/opt/acp/bin/acp-cursor-hook --judge /opt/acp/guard.py --fail-closed --event preToolUse"}]}}
  notes: >-
    Add `beforeMCPExecution` and `beforeReadFile` too: they alone carry the name of the server
    and the content of the file. Such a call is then judged twice.

# From documents and users' reports.
install:
  custom: cursor
  layout: flat
  file_keys: {version: 1}
  entry: {command: $command, timeout: $timeout}
  piped_on_windows: true
  fail_closed: {events: [pre_tool], fields: {failClosed: true}}
  timeout: {key: timeout, unit: seconds, default_ms: 60000}
  tolerates: [comments]
  hook_checks: none # the custom module checks each hook
  setting_types: {version: number}
  guest_scopes: [user, project, managed]
  notices:
    - scopes: [user, managed]
      text: Cursor support is unverified. Restart cursor-agent to load the hook.
    - scopes: [project]
      text: >-
        Cursor support is unverified. Restart cursor-agent to load the hook. Trust the workspace
        when Cursor asks.

limits:
  - Only a shell call on `preToolUse` can be rewritten. Any other rewrite is a deny.
  - Only the result of an MCP tool on `postToolUse` can be redacted or withheld.
  - "On `preToolUse` an MCP tool is `MCP:<tool>`: the payload does not name the server."
  - An edit arrives as a `Write` of the whole file. A `Grep` that only lists files is a `Glob`.
  - No hook is documented for a web fetch or a web search.
  - >-
    The model reads Cursor's `user_message` on tool events, so a message for the person is
    dropped there, and the cause of a failure goes to stderr alone.
