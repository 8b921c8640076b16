# VS Code's local agent. Unverified: it needs an account, so all here comes from Microsoft's
# documents (June and July 2026) and from its source.

name: VS Code
needs_account: true
integration_mode: external_hook
native_ask_tier: true # in the source, an ask also beats auto-approval
coverage: {builtin: covered, mcp: covered, subagent: unknown, resumed: unknown}

guest_of:
  hosts: [claude, copilot]
  marks:
    - has: [timestamp, tool_use_id]
      lacks: [permission_mode, tool_call_id, workspaceRoot, cursor_version, turn_id]
    # The documents of June 2026 spell two keys in camel case.
    - {has: [timestamp, hookEventName], lacks: [hook_event_name, workspaceRoot]}
    - has: [timestamp]
      matches: {transcript_path: '(?i)^.*[/\\]github\.copilot-chat[/\\]transcripts[/\\].*$'}
    - has: [timestamp, transcript_path]
      lacks: [permission_mode, stop_reason, workspaceRoot, cursor_version, turn_id]
      one_of: {hook_event_name: [UserPromptSubmit, Stop]}
    # No other host has these tools.
    - lacks: [workspaceRoot, cursor_version, turn_id]
      one_of:
        tool_name: [
          run_in_terminal, send_to_terminal, create_and_run_task, create_file,
          replace_string_in_file, multi_replace_string_in_file, insert_edit_into_file,
          edit_notebook_file, fetch_webpage, runTerminalCommand, editFiles, createFile, deleteFile,
        ]

events:
  pre_tool: {names: [PreToolUse], vetoable: true}
  post_tool: {names: [PostToolUse], vetoable: false} # a block only adds its reason to the result
  prompt_submit: {names: [UserPromptSubmit], vetoable: true}
  session_start: {names: [SessionStart]}

moments:
  Stop: turn_end
  SubagentStart: subagent_start
  SubagentStop: subagent_end
  PreCompact: compaction

aliases:
  run_in_terminal: {tool: Bash}
  send_to_terminal: {tool: Bash}
  read_file: &read {tool: Read, keys: {file_path: [filePath]}}
  view_image: *read
  read_notebook_cell_output: *read
  copilot_getNotebookSummary: *read
  create_file: {tool: Write, keys: {file_path: [filePath]}}
  replace_string_in_file:
    tool: Edit
    keys: {file_path: [filePath], old_string: [oldString], new_string: [newString]}
  multi_replace_string_in_file:
    {tool: Edit, form: path_list, source: [replacements], item_key: filePath}
  insert_edit_into_file: {tool: Edit, keys: {file_path: [filePath], new_string: [code]}}
  edit_notebook_file: {tool: Edit, keys: {file_path: [filePath], new_string: [newCode]}}
  apply_patch: {tool: Edit, form: patch, source: [input]}
  grep_search: {tool: Grep, keys: {pattern: [query]}}
  file_search: {tool: Glob, keys: {pattern: [query]}}
  fetch_webpage: {tool: WebFetch, form: path_list, source: [urls]}
  # The documents' examples have these names, and the source does not.
  runTerminalCommand: {tool: Bash}
  editFiles: {tool: Edit, form: path_list, source: [files]}
  createFile: {tool: Write, keys: {file_path: [filePath, path]}}
  deleteFile: {tool: Edit, keys: {file_path: [filePath, path]}}

tools:
  windows_shells: [powershell, bash]
  inert: [
    execution_subagent, explore_subagent, get_project_setup_info, get_task_output,
    get_terminal_output, get_vscode_api, kill_terminal, manage_todo_list, resolve_memory_file_uri,
    runSubagent, search_subagent, session_store_sql, skill, switch_agent, terminal_last_command,
    terminal_selection, testFailure, tool_search, vscode_askQuestions, vscode_get_confirmation,
    vscode_get_confirmation_with_options, vscode_get_terminal_confirmation, vscode_reviewPlan,
  ]
  does:
    send_to_terminal: [{command: command}, {opaque: tool}] # any program may be reading the text
    deleteFile: [{use: delete, paths: [file_path]}]
    grep_search: [{use: read, default: ., recursive: true, filters: [includePattern]}]
    semantic_search: &some-files [{use: read, default: ., recursive: true, partial: true}]
    search_workspace_symbols: *some-files
    get_changed_files:
      - {use: read, paths: [repositoryPath], default: ., recursive: true, partial: true}
    list_dir: [{use: list, paths: [path]}]
    read_project_structure: [{use: list, default: ., recursive: true}]
    get_errors: &named-files [{use: list, paths: [filePaths], default: .}]
    test_search: *named-files
    create_directory: [{use: write, paths: [dirPath]}]
    run_notebook_cell: [{use: run, paths: [filePath]}, {opaque: code}]
    create_and_run_task: [{use: write, default: .vscode/tasks.json}, {opaque: code}]
    run_task: [{opaque: code}]
    run_playwright_code: [{opaque: code}]
    open_browser_page: [{urls: [url]}]
    navigate_page: [{urls: [url]}]

# VS Code puts a server's name in lower case, and cuts it to 13 characters.
mcp:
  prefix: mcp_
  separator: _
  mangled: ^mcp_.{13}\d*_|^.{64}
  settings:
    - files:
        - .vscode/mcp.json
        - ~/.config/Code/User/mcp.json
        - ~/Library/Application Support/Code/User/mcp.json
        - $APPDATA/Code/User/mcp.json
      at: [[servers]]

payload:
  event: [hook_event_name, hookEventName]
  session: [session_id, sessionId]
  cwd: [cwd]
  transcript: [transcript_path]
  subagent: [agent_id]
  prompt: [prompt]
  tool: [tool_name]
  input: [tool_input]
  result: [tool_response]
  continued: [stop_hook_active]
  mcp: {prefix: mcp_}

# At exit 2 VS Code reads only stderr, so an enforced deny carries nothing but its reason.
replies:
  pre_tool:
    deny:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: deny
        permissionDecisionReason: $reason
    ask:
      systemMessage: $message
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: ask
        permissionDecisionReason: $reason
        additionalContext: $context
    approve:
      systemMessage: $message
      hookSpecificOutput:
        {hookEventName: $event, permissionDecision: allow, additionalContext: $context}
    allow: &context
      systemMessage: $message
      hookSpecificOutput: {hookEventName: $event, additionalContext: $context}
  post_tool:
    deny: {<<: *context, decision: block, reason: $reason}
    allow: *context
  prompt_submit:
    # The documents have `continue`, and the source has `decision` too.
    deny: {decision: block, reason: $reason, continue: false, stopReason: $reason}
    allow: *context
  session_start:
    allow: *context
  unknown:
    # The documents nest the decision for Stop, and not for SubagentStop.
    keep_working:
      systemMessage: $message
      decision: block
      reason: $keep_working
      hookSpecificOutput: {hookEventName: $event, decision: block, reason: $keep_working}
    allow: {systemMessage: $message}

origin:
  incidental_keys: {Bash: [explanation, goal, timeout]}
  call_id: [tool_use_id]
  typed: {only_first: true}

samples:
  common:
    timestamp: "2026-01-01T00:00:00.000Z"
    hook_event_name: $event
    session_id: $session
    transcript_path: /tmp/GitHub.copilot-chat/transcripts/session.jsonl
    cwd: $cwd
  payloads:
    session_start: {source: new}
    prompt_submit: {prompt: $target}
    turn_end: {stop_hook_active: false}
    pre_tool: &call {tool_name: $tool, tool_input: $input, tool_use_id: call}
    post_tool: {<<: *call, tool_response: $result}
  tools:
    shell: {name: run_in_terminal, input: {command: $command, explanation: Run it}}
    read: {name: read_file, input: {filePath: $path, startLine: 1, endLine: 2000}}
    write: {name: create_file, input: {filePath: $path, content: $content}}
    fetch: {name: fetch_webpage, input: {urls: [$target], query: Summarize}}
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - &exit-2 {effect: blocked, exit_code: 2, stderr: $text}
    - effect: blocked
      exit_code: 0
      stdout: {hookSpecificOutput: {permissionDecision: deny, permissionDecisionReason: $text}}
    - effect: asks
      exit_code: 0
      stdout: {hookSpecificOutput: {permissionDecision: ask, permissionDecisionReason: $text}}
  prompt_submit:
    - *exit-2
    - {effect: blocked, exit_code: 0, stdout: {continue: false, stopReason: $text}}
    - {effect: blocked, exit_code: 0, stdout: {decision: block, reason: $text}}
  turn_end:
    - {effect: continues, exit_code: 0, stdout: {hookSpecificOutput: {decision: block, reason: $text}}}

unused:
  rewrite: If the new input does not fit the tool's schema, VS Code runs the original.
  approve: An approval there skips the user's own approval rules.

settings:
  program: code
  own_file: true
  # Each place that VS Code reads by default belongs to Copilot CLI or Claude Code too.
  user: [~/.copilot/hooks/acp-vscode-hook.json]
  project: .github/hooks/acp-vscode-hook.json
  guarded:
    - .copilot/hooks
    - .github/hooks
    - .vscode/settings.json # chat.hookFilesLocations can drop a folder of hooks
    - .vscode/mcp.json
    - .vscode/tasks.json
    - Code/User/settings.json
    - Code/User/mcp.json
  runs_code_from:
    - folders: [.github/agents, .copilot/agents, .claude/agents]
      keys: [hooks]
  instructions:
    [copilot-instructions.md, .github/instructions, .github/prompts, .github/skills, .github/agents]
  lifecycle: [Stop, SubagentStart, SubagentStop]
  register: [PreToolUse, PostToolUse, UserPromptSubmit, SessionStart]
  example: |
    {"version": 1, "hooks": {"PreToolUse": [{"type": "command", "timeout": 30,
      "command": "/opt/acp/bin/acp-vscode-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}}
  notes: >-
    VS Code and Copilot CLI load the same folders, so an entry for either one guards both, and with
    two entries each call is judged twice. A hook that times out lets the call run, so keep
    `timeout` above our deadline.

install:
  only_when_named: true # a second entry would make Copilot CLI judge each call twice
  layout: flat
  file_keys: {version: 1} # for Copilot CLI, which loads this file too
  entry: {type: command, command: $command, timeout: $timeout}
  command_keys: [command, linux, osx, windows, bash, powershell]
  timeout: {key: timeout, unit: seconds, default_ms: 30000}
  shell: /bin/sh
  hook_checks: none
  guest_scopes: [user, project]
  notices:
    - text: >-
        VS Code support is unverified. Check that the hook runs in the output channel
        "GitHub Copilot Chat Hooks". Copilot CLI loads this file too.

limits:
  - >-
    A rewrite is a deny. VS Code drops a new input that does not fit the tool's schema, and runs
    the original.
  - No result can be redacted or withheld. A deny adds its reason to what the model reads.
  - A hook that times out, or exits with a code other than 0 or 2, lets the call run.
  - A deny of a call or a prompt carries neither context nor a message for the person.
  - >-
    `multi_replace_string_in_file` is judged once for each file. The new text is in
    `replacements`, and not in `new_string`.
  - The command of a task or a notebook cell is opaque. It is not judged as a `Bash` call.
  - An MCP tool's name has its server's name in lower case, cut to 13 characters.
  - >-
    The setting `chat.hookFilesLocations` or an organization's policy can switch the hook off.
    `acp doctor` reads neither.
  - >-
    An entry for Claude Code is not enough: newer releases are reported to load it only with
    `chat.useClaudeHooks`.
