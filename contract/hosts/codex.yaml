# OpenAI Codex CLI. What this file says of the host was seen on 0.177.3.

name: Codex
extends: {claude: [payload]}
custom: codex
releases: [{package: "@openai/codex", version: 0.177.3}]
integration_mode: external_hook
native_ask_tier: false
# 0.130.0 blocks too. This is the threshold of the JavaScript package, kept on purpose.
enforces_from: 0.135.0
version_prefix: codex-cli
coverage: {builtin: partial, mcp: covered, subagent: covered, resumed: covered}
guest_of: {host: claude, has: [turn_id, model], lacks: [prompt_id]}

events:
  pre_tool: {names: [PreToolUse, PermissionRequest], vetoable: true}
  post_tool: {names: [PostToolUse], vetoable: true}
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
  exec_command: {tool: Bash, keys: {command: [cmd]}, directory: [workdir]}
  shell: {tool: Bash, directory: [workdir]}
  shell_command: {tool: Bash, directory: [workdir]}
  apply_patch: {tool: Edit, form: patch, source: [command, input]}
  view_image: {tool: Read, keys: {file_path: [path]}}
  web_search: {tool: WebSearch}

tools:
  windows_shells: [powershell, bash] # the model can name the shell, and the payload leaves that out
  # A payload joins a namespace and its tool with nothing between them.
  inert: [
    close_agent, collaborationfollowup_task, collaborationinterrupt_agent, collaborationlist_agents,
    collaborationsend_message, collaborationspawn_agent, collaborationwait_agent, create_goal,
    get_goal, list_agent_models, request_user_input, resume_agent, send_input, spawn_agent,
    tool_search, update_goal, update_plan, wait_agent,
  ]
  undescribed: [write_stdin] # no hook fires for it
  does:
    list_mcp_resources: &resource [{server: server}]
    list_mcp_resource_templates: *resource
    read_mcp_resource: *resource

# The servers `a_`, `a-` and `mcp__a` all give mcp__a__<tool>. `a-b` beside `a_b` gets a hash.
mcp:
  replaces: "[^A-Za-z0-9_]"
  strips: ^mcp__|_+$
  mangled: _[0-9a-f]{12}(__|$)
  settings:
    - files:
        - $CODEX_HOME/config.toml
        - ~/.codex/config.toml
        - .codex/config.toml
        - /etc/codex/config.toml
        - /etc/codex/managed_config.toml
      at: [[mcp_servers]]

payload:
  mcp: null
  bare_input: {apply_patch: command} # a free-form tool: its input can be the patch alone

# A patch that adds ".e<tab>nv" writes .env.
paths: {drops: "\t\r\n"}

# Codex drops a whole reply, and runs the tool, over one key that it does not expect. At exit 2 it
# reads stderr alone, so only an advisory deny carries context or a message.
replies:
  pre_tool:
    deny:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: deny
        permissionDecisionReason: $reason
    advisory_deny:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: deny
        permissionDecisionReason: $reason
        additionalContext: $context
      systemMessage: $message
    # A rewrite needs this allow, which approves nothing. An allow alone is refused.
    rewrite:
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: allow
        updatedInput: $input
        additionalContext: $context
      systemMessage: $message
    allow: &context
      hookSpecificOutput: {hookEventName: $event, additionalContext: $context}
      systemMessage: $message
  post_tool:
    deny: {decision: block, reason: $reason}
    advisory_deny:
      decision: block
      reason: $reason
      hookSpecificOutput: {hookEventName: $event, additionalContext: $context}
      systemMessage: $message
    # No field replaces the output, but a block's reason does.
    redact:
      decision: block
      reason: $output
      hookSpecificOutput: {hookEventName: $event, additionalContext: $context}
      systemMessage: $message
    allow: *context
  prompt_submit:
    deny: {decision: block, reason: $reason}
    advisory_deny: {decision: block, reason: $reason, systemMessage: $message}
    allow: *context
  session_start:
    allow: *context
  unknown:
    keep_working: {decision: block, reason: $keep_working, systemMessage: $message}
    allow: {systemMessage: $message}

special_events:
  PermissionRequest:
    reply:
      deny:
        hookSpecificOutput: {hookEventName: $event, decision: {behavior: deny, message: $reason}}
      advisory_deny:
        hookSpecificOutput: {hookEventName: $event, decision: {behavior: deny, message: $reason}}
        systemMessage: $message
      approve:
        hookSpecificOutput: {hookEventName: $event, decision: {behavior: allow}}
        systemMessage: $message
      allow: {systemMessage: $message}
  SessionEnd:
    reply: {} # it takes no key at all

origin:
  incidental_keys: {Bash: [description, justification]}
  call_id: [tool_use_id]
  typed:
    ends_at: ['<[A-Za-z]++[-_][\w-]++[\s>]'] # Codex puts what it adds in a tag

samples:
  common:
    session_id: $session
    hook_event_name: $event
    transcript_path: /tmp/rollout.jsonl
    cwd: $cwd
    model: gpt
    permission_mode: default
  payloads:
    session_start: {source: startup}
    prompt_submit: {turn_id: turn, prompt: $target}
    turn_end: {turn_id: turn, stop_hook_active: false, last_assistant_message: $target}
    pre_tool: &call {turn_id: turn, tool_name: $tool, tool_input: $input, tool_use_id: call}
    post_tool: {<<: *call, tool_response: $result}
  tools:
    shell: &shell {name: Bash, input: {command: $command}}
    read: *shell
    write: {name: apply_patch, input: {command: $patch}}
    fetch: *shell
    mcp: {name: $mcp_name, input: $arguments, result: {content: [{type: text, text: $output}]}}

# A blank reason voids any block.
effects:
  pre_tool:
    - &exit-2 {effect: blocked, exit_code: 2, stderr: $text, needs_text: true}
    - {effect: runs, exit_code: 2}
    - effect: blocked
      stdout: {hookSpecificOutput: {decision: {behavior: deny, message: $text}}}
      needs_text: true
    - effect: blocked
      stdout: {hookSpecificOutput: {permissionDecision: deny, permissionDecisionReason: $text}}
      needs_text: true
    - {effect: rewritten, stdout: {hookSpecificOutput: {updatedInput: $any}}}
  post_tool:
    - {effect: withheld, exit_code: 2, stderr: $text, needs_text: true}
    - {effect: redacted, exit_code: 0, stdout: {decision: block, reason: $text}, needs_text: true}
  prompt_submit:
    - *exit-2
    - {effect: blocked, exit_code: 0, stdout: {decision: block, reason: $text}, needs_text: true}
  turn_end:
    - {effect: continues, stdout: {decision: block, reason: $text}}

unused:
  approve: Its prompt is about leaving the sandbox, so an approval would let the call out.

settings:
  program: codex
  transcripts:
    - $CODEX_HOME/sessions
    - $CODEX_HOME/archived_sessions
    - ~/.codex/sessions
    - ~/.codex/archived_sessions
  agent_variables: [CODEX_THREAD_ID, CODEX_CI]
  user: [$CODEX_HOME/hooks.json, ~/.codex/hooks.json]
  project: .codex/hooks.json
  managed:
    linux: /etc/codex/requirements.toml
    darwin: /etc/codex/requirements.toml
    win32: C:/ProgramData/OpenAI/Codex/requirements.toml
  guarded:
    - .codex/config.toml
    - .codex/hooks
    - .codex/plugins
    - .agents/plugins
    - .codex/.env
    - .codex/shell_snapshots # sourced before a command
  runs_code_from:
    - folders: [.codex/agents]
      patterns: ['\bmcp_servers\b', '\bhooks["'']?[ \t]*[.=\]]']
  instructions: [AGENTS.override.md, .codex/skills, .codex/prompts, .codex/rules]
  reconfigured_by: [features disable, features.hooks, --disable hooks, --ignore-user-config]
  lifecycle: [Stop, SubagentStart, SubagentStop, SessionEnd]
  register: [PreToolUse, PostToolUse, UserPromptSubmit, SessionStart]
  example: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30, "onFailure": "block",
      "command": "/opt/acp/bin/acp-codex-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse --codex-version 0.177.3"}]}]}}
  notes: >-
    Then start `codex` and trust the hook when it asks. An untrusted hook is skipped in
    silence, and any edit to the entry voids the trust. Payloads carry no version: without
    `--codex-version` events are `observe_only`, and each verdict prints, at exit 0, the body
    that a current Codex honours.

install:
  custom: codex
  entry: {type: command, command: $command, timeout: $timeout}
  windows_entry: {type: command, command: $command, timeout: $timeout, commandWindows: $command}
  fail_closed: {events: [pre_tool, post_tool], fields: {onFailure: block}}
  timeout: {key: timeout, unit: seconds, default_ms: 600000}
  hook_checks: strict
  placeholder: {matcher: acp-hook-removed, hooks: []}
  managed_switch: {setting: features.hooks, value: true}
  switches:
    files: {user: [config.toml], project: [.codex/config.toml]}
    settings:
      # A project's switch counts whether or not it is trusted yet: trusting it is one keypress.
      - setting: features.hooks
        is: false
        problem: $file sets hooks = false under [features].
        fix: Remove that line.
      - setting: allow_managed_hooks_only
        is: true
        read_from: managed_files
        stops: [user, project]
        problem: $file allows managed hooks only.
        fix: Install with --scope managed.
  notices:
    - scopes: [user]
      only_if_changed: true
      text: >-
        The hook is OFF until you trust it, and again after any edit. Start `codex` and trust the
        hooks when it says "Hooks need review", or use /hooks there.
    - scopes: [project]
      only_if_changed: true
      text: >-
        The hook is OFF until you trust it, and again after any edit. Start `codex` and trust the
        hooks when it says "Hooks need review", or use /hooks there. The project must be trusted
        too.

live:
  trust_script: codex
  model: gpt-5.5 # a name that Codex does not know gets no apply_patch
  environment:
    - set: {MOCK_API_KEY: $api_key}
  arguments:
    - {when: headless, add: [exec, --skip-git-repo-check]}
    - {add: [-c, model="$model", -c, model_provider="mock"]}
    - add:
        - -c
        - "model_providers.mock={name=\"mock\",base_url=\"$url/v1\",env_key=\"MOCK_API_KEY\",\
          wire_api=\"responses\",request_max_retries=0,stream_max_retries=0}"
    - {when: asks, add: [-c, approval_policy="on-request", -c, sandbox_mode="read-only"]}
    - {when: preapproved, add: [-c, approval_policy="never", -c, sandbox_mode="danger-full-access"]}
    - {add: [-c, features.multi_agent_v2=true]}
    - {add: [-c, 'notice.model_migrations={"$model"="gpt-6-sol"}']}
    - {add: [-c, check_for_update_on_startup=false]}
    - {add: [-c, analytics.enabled=false]}
    - {add: [-c, features.plugins=false]}
    - {when: mcp, add: [-c, mcp_servers.$mcp_name.command=$mcp_program_json]}
    - {when: mcp, add: [-c, mcp_servers.$mcp_name.args=$mcp_arguments]}
    - {when: mcp, add: [-c, mcp_servers.$mcp_name.required=true]}
    - {when: resumes, add: [resume, --last]}
    - {add: [$prompt]}
  calls:
    shell: {tool: exec_command, input: {cmd: $command}}
    gated:
      tool: exec_command
      input: {cmd: $command, sandbox_permissions: require_escalated, justification: "May I?"}
    write: {tool: apply_patch, input: $patch}
    read: {tool: exec_command, input: {cmd: cat $quoted_path}}
    mcp: {tool: mcp__$server/$tool, input: $arguments}
    delegate:
      - tool: collaboration/spawn_agent
        input: {task_name: sub, message: $prompt, fork_turns: none}
      - {tool: collaboration/wait_agent, input: {timeout_ms: 60000}}
  dialog: Would you like to run the following command?
  off_switch:
    file: .codex/config.toml
    content: |
      [features]
      hooks = false
  probes:
    approve:
      event: PermissionRequest
      reply: {hookSpecificOutput: {hookEventName: PermissionRequest, decision: {behavior: allow}}}
    ask:
      event: PreToolUse
      reply:
        hookSpecificOutput:
          {hookEventName: PreToolUse, permissionDecision: ask, permissionDecisionReason: $word}

limits:
  - Every text read is a `Bash` call, so a guard that looks only at `Read` sees none.
  - No hook fires for `write_stdin`. After an allowed `bash`, typed commands run unseen.
  - >-
    For a command that is still running when the call returns, the hook sees only the last
    chunk of output. Earlier chunks reach the model unchecked.
  - >-
    A redaction replaces the whole result with text, which Codex cuts to about 10 KB. The
    terminal and the transcript keep the original.
  - A rewrite of a shell call changes `command` alone. Codex ignores other keys.
  - An enforced deny carries neither context nor a message for the person.
  - A permission request carries neither a rewrite nor context.
  - Codex drops tabs and carriage returns from a path. The judge sees the path both ways.
  - A trusted project's `[features] hooks = false` switches off the user's hooks.
  - No hook fires for the hosted web search, which runs on OpenAI's side.
