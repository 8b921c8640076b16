# Kimi Code. What this file says of the host was seen on 2.1.0.

name: Kimi Code
extends: {claude: [payload]}
releases:
  - {package: "@moonshot-ai/kimi-code", version: 2.1.0}
integration_mode: external_hook
native_ask_tier: false # it runs a call that a hook asks about
prints_empty_reply: false # it would add `{}` to the prompt, and show it
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}
guest_of: {hosts: [claude], marks: [{has: [client_type], matches: {client_type: ^kimi}}]}

events:
  pre_tool: {names: [PreToolUse], vetoable: true}
  post_tool: {names: [PostToolUse, PostToolUseFailure], vetoable: false}
  prompt_submit: {names: [UserPromptSubmit], vetoable: true}
  session_start: {names: [SessionStart]}

moments:
  Stop: turn_end
  SubagentStart: subagent_start
  SubagentStop: subagent_end
  PreCompact: compaction
  SessionEnd: session_end

aliases:
  Bash: {tool: Bash, directory: [cwd]}
  Read: {tool: Read, keys: {file_path: [path]}}
  ReadMediaFile: {tool: Read, keys: {file_path: [path]}}
  Write: {tool: Write, keys: {file_path: [path]}}
  Edit: {tool: Edit, keys: {file_path: [path]}}
  FetchURL: {tool: WebFetch}

tools:
  inert: [
    Agent, AgentSwarm, AskUserQuestion, CreateGoal, CronCreate, CronDelete, CronList, EnterPlanMode,
    ExitPlanMode, GetGoal, SetGoalBudget, Skill, TaskList, TaskOutput, TaskStop, TodoList,
    UpdateGoal, WaitFor,
  ]
  does:
    Write:
      - {when: &appends {mode: [append]}, use: write, paths: [file_path]}
      - {unless: *appends, use: write, paths: [file_path], replaces: true}
    Glob: [{use: list, paths: [path], default: ., recursive: true, filters: [pattern]}]
    Grep:
      - {when: &shows {output_mode: [content]}, use: read, paths: [path], default: ., recursive: true, filters: [glob]}
      - {unless: *shows, use: read, paths: [path], default: ., recursive: true, filters: [glob], quiet: true}

# It also joins underscores that follow each other. A name is cut to 64 characters, with a hash.
mcp:
  replaces: "[^A-Za-z0-9-]+"
  mangled: ^.{55}_[0-9a-f-]{8}$|^.{54}_-[0-9a-f]{8}$
  settings:
    - files: [$KIMI_CODE_HOME/mcp.json, ~/.kimi-code/mcp.json, .kimi-code/mcp.json, .mcp.json]
      at: [[mcpServers]]

payload:
  home: [home]
  home_from_process: true
  prompt_parts: [prompt]
  result: [tool_output]
  mcp: null

replies:
  pre_tool:
    deny: &deny
      hookSpecificOutput:
        hookEventName: $event
        permissionDecision: deny
        permissionDecisionReason: $reason
  prompt_submit:
    deny: *deny
    allow: {message: $context}
  unknown:
    keep_working:
      hookSpecificOutput: {permissionDecision: deny, permissionDecisionReason: $keep_working}

special_events:
  PostToolUseFailure:
    payload: {result: [error.message]}
  SubagentStop:
    payload: {last_message: [response]}
    reply: {allow: {}}

origin:
  incidental_keys: {Bash: [description, timeout]}
  call_id: [tool_call_id]
  has_run: [{events: [PostToolUse]}]

samples:
  common: {session_id: $session, hook_event_name: $event, cwd: $cwd, client_type: kimi_code_cli}
  payloads:
    session_start: {source: startup}
    prompt_submit: {prompt: [{type: text, text: $target}]}
    turn_end: {stop_hook_active: false}
    pre_tool: &call {tool_name: $tool, tool_input: $input, tool_call_id: call}
    post_tool: {<<: *call, tool_output: $result}
    PostToolUseFailure: {<<: *call, error: {code: internal, message: $output}}
  tools:
    shell: {name: Bash, input: {command: $command}}
    read: {name: Read, input: {path: $path}}
    write: {name: Write, input: {path: $path, content: $content}}
    fetch: {name: FetchURL, input: {url: $target}}
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - &exit-2 {effect: blocked, exit_code: 2, stderr: $text}
    - &denied
      effect: blocked
      exit_code: 0
      stdout: {hookSpecificOutput: {permissionDecision: deny, permissionDecisionReason: $text}}
  prompt_submit: [*exit-2, *denied]
  turn_end: [{<<: *denied, effect: continues}]

lacks:
  keep_subagent_working: It does not wait for the answer to `SubagentStop`.

settings:
  program: kimi
  user: [$KIMI_CODE_HOME/config.toml, ~/.kimi-code/config.toml]
  guarded: [.kimi-code/mcp.json, .kimi-code/plugins, .kimi-code/tui.toml, .mcp.json]
  instructions: [AGENTS.md, .kimi-code/SYSTEM.md, .kimi-code/skills, .kimi-code/agents]
  lifecycle: [Stop, SubagentStart, SubagentStop]
  register: [PreToolUse, PostToolUse, PostToolUseFailure, UserPromptSubmit, SessionStart]
  example: |
    [[hooks]]
    event = "PreToolUse"
    command = "/opt/acp/bin/acp-kimi-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"
    timeout = 30
  notes: >-
    An unknown key or event in any hook, or a timeout above 600, makes Kimi Code drop every hook in
    the file.

install:
  layout: tagged
  entry: {event: $event, command: $command, timeout: $timeout}
  timeout: {key: timeout, unit: seconds, default_ms: 30000, max_ms: 600000}
  shell: /bin/sh
  on_windows: false
  hook_checks: none # see the custom module
  custom: kimi

live:
  files:
    .kimi-code/config.toml: |
      default_model = "mock"
      telemetry = false

      [providers.mock]
      type = "openai"
      base_url = "$url/v1"
      api_key = "$api_key"

      [models.mock]
      provider = "mock"
      model = "mock"
      max_context_size = 200000
      capabilities = ["tool_use", "image_in"]
    .kimi-code/mcp.json: {mcpServers: $mcp_servers}
  arguments:
    - {when: resumes, add: [--continue]}
    - {when: headless, add: [-p, $prompt]}
    # With -p it never asks.
    - {when: terminal_preapproved, add: [--auto]}
  calls:
    shell: {tool: Bash, input: {command: $command}}
    write: {tool: Write, input: {path: $path, content: $text}}
    read: {tool: Read, input: {path: $path}}
    mcp: {tool: "mcp__${server}__$tool", input: $arguments}
    delegate:
      - {tool: Agent, input: {description: Delegate, prompt: $prompt, run_in_background: false}}
  trust_dialog: Trust this folder?
  types_prompt_after: context
  dialog: Approve once
  probes:
    ask:
      event: PreToolUse
      reply: {hookSpecificOutput: {permissionDecision: ask, permissionDecisionReason: $word}}
    approve: {event: PreToolUse, reply: {hookSpecificOutput: {permissionDecision: allow}}}
    rewrite:
      event: PreToolUse
      reply: {hookSpecificOutput: {permissionDecision: allow, updatedInput: {command: $command}}}
    withhold:
      event: PostToolUse
      reply: &denies {hookSpecificOutput: {permissionDecision: deny, permissionDecisionReason: $word}}
    keep_subagent_working: {event: SubagentStop, reply: *denies}
    context_call: {event: PreToolUse, reply: {message: $word}}
    context_result: {event: PostToolUse, reply: {message: $word}}
    context_start: {event: SessionStart, reply: {message: $word}}

limits:
  - An ask or a rewrite is a deny, and a result cannot be changed.
  - >-
    The hook gets only the first 2,000 characters of a result, and the agent does not wait for it.
    The policy and the recorder miss whatever comes later.
  - An agent is sent back to work once in a turn at most. The next stop fires no hook.
  - >-
    A subagent's events look like the main agent's. Its stop is therefore told as the end of a turn,
    and then again as the end of a subagent.
  - Kimi Code waits 600 seconds at most, so `acp install` refuses a longer `--hook-timeout-ms`.
  - There is no message for the person, but context for a prompt is shown to them too.
  - It sets no variable by which `acp` could tell that the model started a command.
  - >-
    `kimi web` and `kimi acp` were not measured. By the source, the `cwd` of a call is the folder
    in which the server started, which need not be the conversation's.
