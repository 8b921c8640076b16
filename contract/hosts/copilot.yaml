# GitHub Copilot CLI. What this file says of the host was seen on 1.0.102.

name: Copilot CLI
custom: copilot
releases: [{package: "@github/copilot", version: 1.0.102}]
integration_mode: external_hook
native_ask_tier: true
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}
guest_of:
  hosts: [claude, vscode]
  marks:
    - {has: [timestamp], lacks: [transcript_path, tool_use_id, tool_call_id, hookEventName, permission_mode]}
    - {has: [timestamp, stop_reason]}
    - {has: [timestamp, transcriptPath], lacks: [hookEventName]}

# An event that is registered under its second spelling arrives in snake case.
events:
  pre_tool:
    names: [preToolUse, PreToolUse, permissionRequest, PermissionRequest]
    vetoable: true
  # Anywhere but before a call, exit 2 voids the reply.
  post_tool:
    names: [postToolUse, PostToolUse, postToolUseFailure, PostToolUseFailure]
    vetoable: true
    deny_exit_code: 0
  prompt_submit: {names: [userPromptSubmitted, UserPromptSubmit], vetoable: true, deny_exit_code: 0}
  session_start: {names: [sessionStart, SessionStart]}

moments:
  agentStop: turn_end
  subagentStart: subagent_start
  subagentStop: subagent_end
  preCompact: compaction
  sessionEnd: session_end
  Stop: turn_end
  SubagentStop: subagent_end
  PreCompact: compaction
  SessionEnd: session_end

aliases:
  bash: {tool: Bash}
  Bash: {tool: Bash}
  powershell: {tool: Bash}
  view: &copilot-read {tool: Read, keys: {file_path: [path]}}
  Read: *copilot-read
  create: &copilot-write {tool: Write, keys: {file_path: [path], content: [file_text]}}
  Write: *copilot-write
  edit: &copilot-edit
    tool: Edit
    keys: {file_path: [path], old_string: [old_str], new_string: [new_str]}
  Edit: *copilot-edit
  apply_patch: {tool: Edit, form: patch, source: [input]}
  glob: &copilot-glob {tool: Glob, keys: {path: [paths]}}
  Glob: *copilot-glob
  grep: &copilot-grep {tool: Grep, keys: {path: [paths]}}
  Grep: *copilot-grep
  rg: *copilot-grep
  web_fetch: {tool: WebFetch}
  WebFetch: {tool: WebFetch}
  web_search: {tool: WebSearch}

tools:
  windows_shells: [powershell, bash] # in snake case either shell tool may be called Bash
  inert: [
    Agent, AskUserQuestion, TodoWrite, ask_user, context_board, exit_plan_mode,
    fetch_copilot_cli_documentation, get_context_remaining, list_agents, list_bash, list_powershell,
    manage_schedule, read_agent, read_bash, read_inbox, read_memories, read_powershell,
    report_intent, send_inbox, session_store_sql, skill, sql, stop_bash, stop_powershell,
    store_memory, task, task_complete, update_todo, vote_memory, write_agent,
  ]
  does:
    bash: [{command: command, language: bash}]
    powershell: [{command: command, language: powershell}]
    write_bash: [{command: input, language: bash}, {opaque: tool}]
    write_powershell: [{command: input, language: powershell}, {opaque: tool}]
    grep: &search # what it shows by default has not been seen
      - {when: &no-content {output_mode: [files_with_matches, count]}, use: read, paths: [path], default: ., recursive: true, filters: [glob], quiet: true}
      - {unless: *no-content, use: read, paths: [path], default: ., recursive: true, filters: [glob]}
    Grep: *search
    rg: *search
    str_replace_editor:
      - {when: {command: [view]}, use: read, paths: [path]}
      - {when: {command: [create]}, use: write, paths: [path], replaces: true}
      - {when: {command: [str_replace, insert, edit, undo_edit]}, use: write, paths: [path]}
    lsp:
      - {use: read, paths: [file]}
      - {when: &renames {operation: [rename]}, use: write, paths: [file]}
      - {when: *renames, opaque: tool} # it also edits each file that uses the symbol

# A name with a letter outside ASCII is in Punycode, which is not read.
mcp:
  prefix: ""
  separator: "-"
  replacement: "-"
  mangled: ^.{64}
  builtin_servers: [github-mcp-server]
  settings:
    - files:
        - $COPILOT_HOME/mcp-config.json
        - ~/.copilot/mcp-config.json
        - .mcp.json
        - .github/mcp.json
      at: [[mcpServers]]
  # This has the servers of --additional-mcp-config too. Only the folder on Linux was seen.
  tool_cache:
    folders:
      - $COPILOT_CACHE_HOME/mcp-tools
      - $XDG_CACHE_HOME/copilot/mcp-tools
      - ~/.cache/copilot/mcp-tools
      - ~/Library/Caches/copilot/mcp-tools
      - $LOCALAPPDATA/copilot/mcp-tools
    server: serverName
    tools: tools

# Copilot sends camel case or snake case, after the spelling of the event in its settings.
payload:
  event: [hook_event_name, hookName]
  # A payload in camel case names no event.
  implied_events:
    - {has: [toolResult], event: postToolUse}
    - {has: [toolArgs, error], event: postToolUseFailure}
    - {has: [toolArgs], event: preToolUse}
    - {has: [transformedPrompt], event: userPromptTransformed}
    - {has: [prompt], event: userPromptSubmitted}
    - {has: [source], event: sessionStart}
    - {has: [agentName, stopReason], event: subagentStop}
    - {has: [agentName], event: subagentStart}
    - {has: [stopReason], event: agentStop}
    - {has: [reason], event: sessionEnd}
  session: [session_id, sessionId]
  cwd: [cwd]
  permission_mode: [permission_mode]
  transcript: [transcript_path, transcriptPath]
  subagent: [agent_id, agentId]
  parent_session: [parentAgentId, parent_agent_id]
  prompt: [prompt]
  tool: [toolName, tool_name]
  input: [toolArgs, toolInput, tool_input]
  bare_input: {apply_patch: input, Edit: input}
  result: [toolResult, tool_result, error]
  last_message: [response, last_assistant_message] # only a subagent's
  continued: [stop_hook_active]

results:
  text_keys: [textResultForLlm, text_result_for_llm]
  tag_keys: [resultType, result_type]

# A flat reply in camel case works for both spellings. Claude Code's nested reply is ignored, and
# the call runs.
replies:
  pre_tool:
    deny: {permissionDecision: deny, permissionDecisionReason: $reason, additionalContext: $context}
    ask:
      permissionDecision: ask
      permissionDecisionReason: $reason
      modifiedArgs: $input
      additionalContext: $context
    # This beats even the user's --deny-tool.
    approve: {permissionDecision: allow, modifiedArgs: $input, additionalContext: $context}
    rewrite: {modifiedArgs: $input, additionalContext: $context}
    allow: &context {additionalContext: $context}
  post_tool:
    deny: &block {decision: block, reason: $reason}
    redact:
      modifiedResult: {resultType: success, textResultForLlm: $output}
      additionalContext: $context
    allow: *context
  prompt_submit:
    deny: *block
    allow: *context
  session_start:
    allow: *context
  unknown:
    keep_working: &keep-working {decision: block, reason: $keep_working}

special_events:
  permissionRequest: &permission
    # This event alone says which server a tool belongs to.
    payload:
      mcp: {separator: /}
    reply:
      deny: {behavior: deny, message: $reason}
      ask: {} # the prompt is about to appear anyway
      approve: {behavior: allow}
  PermissionRequest: *permission
  postToolUseFailure: &failure
    vetoable: false
    reply: {allow: *context}
  PostToolUseFailure: *failure
  agentStop:
    reply:
      keep_working: *keep-working
      message: {type: progress, message: $message}

# The model reads the reason after any refusal, a person's too.
model_reads_ask_reason: {always: true}

# No event has an id for its call.
origin:
  incidental_keys: {Bash: [description, initial_wait]}
  typed:
    only_first: true # the reason with which a hook blocks agentStop comes as a prompt with no mark

samples:
  common: {sessionId: $session, timestamp: 1767225600000, cwd: $cwd}
  payloads:
    session_start: {source: new}
    prompt_submit: {prompt: $target}
    turn_end: {stopReason: end_turn, stop_hook_active: false}
    pre_tool: &call {toolName: $tool, toolArgs: $input}
    post_tool: {<<: *call, toolResult: {resultType: success, textResultForLlm: $output}}
    postToolUseFailure: {<<: *call, error: $output}
  tools:
    shell: {name: bash, input: {command: $command}}
    read: {name: view, input: {path: $path}}
    write: {name: create, input: {path: $path, file_text: $content}}
    fetch: {name: web_fetch, input: {url: $target}}
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - {effect: blocked, stdout: {permissionDecision: deny, permissionDecisionReason: $text}}
    - {effect: blocked, stdout: {behavior: deny, message: $text}}
    - effect: asks
      exit_code: 0
      stdout: {permissionDecision: ask, permissionDecisionReason: $text}
    - {effect: rewritten, exit_code: 0, stdout: {modifiedArgs: $any}}
    - {effect: runs, exit_code: 0}
    - {effect: blocked}
  post_tool:
    - {effect: withheld, exit_code: 0, stdout: {decision: block, reason: $text}}
    - {effect: redacted, exit_code: 0, stdout: {modifiedResult: {textResultForLlm: $text}}}
  prompt_submit:
    - {effect: blocked, exit_code: 0, stdout: {decision: block, reason: $text}}
  turn_end:
    - {effect: continues, stdout: {decision: block, reason: $text}}

unused:
  approve: An approval there overrides the user's own deny rules.

settings:
  program: copilot
  agent_variables: [COPILOT_CLI]
  own_file: true
  user: [$COPILOT_HOME/hooks/acp-hook.json, ~/.copilot/hooks/acp-hook.json]
  project: .github/hooks/acp-hook.json
  project_variable: COPILOT_PROJECT_DIR
  managed:
    linux: /etc/github-copilot/policy.d/acp-hook.json
    darwin: /etc/github-copilot/policy.d/acp-hook.json
    win32: C:/ProgramData/GitHub/Copilot/policy.d/acp-hook.json
  guarded:
    - .copilot/hooks
    - .copilot/config.json
    - .copilot/settings.json
    - .copilot/installed-plugins
    - .github/hooks
    - .github/copilot/settings.json
    - .github/copilot/settings.local.json
    - .copilot/mcp-config.json
    - .github/mcp.json
    - .mcp.json
    - .copilot/lsp-config.json
    - .github/lsp.json
    - .copilot/extensions
    - .github/extensions
  runs_code_from:
    - folders: [.github/agents, .copilot/agents, .claude/agents]
      keys: [mcp-servers, mcpServers]
  instructions: [copilot-instructions.md, .github/instructions, .github/skills, .github/agents]
  reconfigured_by: [--config-dir, config set, plugin install]
  lifecycle: [agentStop, subagentStart, subagentStop, sessionEnd]
  register: [preToolUse, postToolUse, postToolUseFailure, userPromptSubmitted, sessionStart]
  example: |
    {"version": 1, "hooks": {"preToolUse": [{"type": "command", "timeoutSec": 30,
      "bash": "/opt/acp/bin/acp-copilot-hook --judge /opt/acp/guard.py --fail-closed --event preToolUse"}]}}
  notes: >-
    A hook that times out lets the call run, so keep `timeoutSec` above our deadline. A project's
    hooks run only in a trusted folder.

install:
  layout: flat
  file_keys: {version: 1}
  entry: {type: command, bash: $command, timeoutSec: $timeout}
  windows_entry: {type: command, powershell: $command, timeoutSec: $timeout}
  command_keys: [bash, command, powershell]
  # Any exit code but 0 blocks a call, and the model never reads stderr.
  if_hook_cannot_start:
    fail_closed:
      stdout: {permissionDecision: deny, permissionDecisionReason: $message}
      exit_code: 2
    fail_open: {stdout: {}, exit_code: 0}
  timeout: {key: timeoutSec, unit: seconds, default_ms: 30000}
  shell: bash
  guest_scopes: [project]
  switches:
    files:
      user: [config.json, settings.json]
      project:
        - .github/copilot/settings.json
        - .github/copilot/settings.local.json
        - .claude/settings.json
        - .claude/settings.local.json
    settings:
      - setting: disableAllHooks
        is: true
        read_from: entry_file
        problem: $file sets disableAllHooks.
        fix: Remove disableAllHooks from it.
      - setting: disableAllHooks
        is: true
        stops: [user, project]
        problem: $file sets disableAllHooks.
        fix: Remove disableAllHooks from it.
    trusted_folders:
      setting: trustedFolders
      problem: Copilot loads no hook of $project, which is not trusted.
      fix: Start `copilot` there, and have it remember that you trust the folder.
  notices:
    - {scopes: [project], text: Copilot runs a project's hooks only once you trust it.}

live:
  patch_model: gpt-5.3-codex
  mcp_server: {command: $mcp_program, args: $mcp_arguments, type: local, tools: ["*"]}
  files:
    .copilot/config.json: {trustedFolders: [$project], banner: never}
    .copilot/mcp-config.json: {mcpServers: $mcp_servers}
  environment:
    - set:
        COPILOT_OFFLINE: "true"
        COPILOT_PROVIDER_TYPE: openai
        COPILOT_PROVIDER_BASE_URL: $url/v1
        COPILOT_PROVIDER_API_KEY: $api_key
        COPILOT_PROVIDER_WIRE_API: completions
        COPILOT_MODEL: $model
        COPILOT_AUTO_UPDATE: "false"
    - {when: patches, set: {COPILOT_PROVIDER_WIRE_API: responses}}
  arguments:
    - {when: headless, add: [--prompt, $prompt]}
    - {when: terminal, add: [--interactive, $prompt]}
    - {when: preapproved, add: [--allow-all-tools]}
    - {when: resumes, add: [--continue]}
  calls:
    shell: {tool: bash, input: {command: $command, description: Run it}}
    write: {tool: create, input: {path: $path, file_text: $text}}
    read: {tool: view, input: {path: $path}}
    mcp: {tool: $server-$tool, input: $arguments}
    delegate:
      - tool: task
        input: {name: sub, description: Delegate, prompt: $prompt, agent_type: task, mode: sync}
  dialog: Do you want to
  off_switch: {file: .github/copilot/settings.json, content: {disableAllHooks: true}}
  probes:
    approve: {event: preToolUse, reply: {permissionDecision: allow}}

limits:
  - >-
    An MCP tool keeps its name, `<server>-<tool>`: the payload does not mark it.
    [`effects.mcp`](mcp.md) has the server.
  - The error of a tool that failed cannot be redacted or withheld. A command's output can.
  - >-
    The rest of a long-running command's output is the result of a later `read_bash` call, which
    is judged under that name.
  - A search of several `paths` is judged once for each, and cannot be rewritten.
  - A permission request carries neither a rewrite nor context.
  - A message for the person is shown only at the end of a turn.
  - In a headless run nobody can answer an ask, so Copilot denies the call.
  - >-
    A trusted project's `disableAllHooks` switches off the user's hooks, even from
    `.claude/settings.json`.
