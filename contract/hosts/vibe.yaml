# Mistral Vibe. What this file says of the host was seen on 3.0.2.

name: Mistral Vibe
releases:
  - {registry: pypi, package: mistral-vibe, version: 3.0.2, python: "3.12"}
integration_mode: external_hook
native_ask_tier: false
ignores_exit_2: true
coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}

events:
  pre_tool: {names: [pre_tool], vetoable: true}
  post_tool: {names: [post_tool], vetoable: true}

moments: {post_agent: turn_end}

# These are not the names that the model uses.
aliases:
  file_system.bash: {tool: Bash}
  file_system.read_file: {tool: Read}
  file_system.write_file: {tool: Write}
  file_system.search_replace: {tool: Edit}
  process.start: {tool: Bash, directory: [cwd]}

tools:
  inert: [
    agents.interrupt, agents.list, agents.list_configs, agents.send_message, agents.spawn,
    process.list, process.output, process.stop, self.sleep, self.wait, skill.read,
    subagent.interrupt, subagent.list, subagent.send_message, subagent.spawn, subagent.stop,
    subagent.wait, ui.ask_user_question, vibe.cron, vibe.todo, vibe.unified_harness_scratchpad,
  ]
  # The model's names. The hook gets those above, and for run_typescript each call inside it.
  undescribed: [
    bash, edit, read_file, run_typescript, search_tool_functions, skill, todo,
    unified_harness_scratchpad, wait, write_file,
  ]
  does:
    process.write: [{command: text, language: bash}, {opaque: tool}]

# Servers whose names come out alike get a hash each.
mcp:
  prefix: mcp_
  separator: .
  replaces: "[^A-Za-z0-9_$]"
  mangled: _[0-9a-f]{8,}\.
  settings:
    - files: [$VIBE_HOME/config.toml, ~/.vibe/config.toml, .vibe/config.toml]
      at: [[mcp_servers]]
      named_by: name

paths:
  trims: true # the path of an edit

payload:
  home: [home]
  home_from_process: true
  event: [hook_event_name]
  session: [session_id]
  cwd: [cwd]
  transcript: [transcript_path]
  subagent: [parent_session_id]
  parent_session: [parent_session_id]
  tool: [tool_name]
  input: [tool_input]
  result: [tool_output_text]
  copies: [tool_output, tool_error]
  mcp: {prefix: mcp_}

# Any other exit code than 0 is a failed hook, whose reply is not read.
exit_codes: {deny: 0}

replies:
  always: {system_message: $message}
  pre_tool:
    deny: &deny {decision: deny, reason: $reason}
    rewrite:
      hook_specific_output: {tool_input: $input}
  post_tool:
    deny: *deny
    # No field replaces the output, but a deny's reason does.
    redact: {decision: deny, reason: $output_and_context}
    allow:
      hook_specific_output: {additional_context: $context}
  unknown:
    keep_working: {decision: deny, reason: $keep_working}

origin:
  incidental_keys: {Bash: [timeout]}

samples:
  common: {session_id: $session, hook_event_name: $event, cwd: $cwd, parent_session_id: null}
  payloads:
    turn_end: {}
    pre_tool: &call {tool_name: $tool, tool_input: $input, tool_call_id: call}
    post_tool: {<<: *call, tool_status: success, tool_output_text: $result}
  tools:
    shell: &shell {name: file_system.bash, input: {command: $command}}
    read: {name: file_system.read_file, input: {file_path: $path}}
    write: {name: file_system.write_file, input: {file_path: $path, content: $content}}
    fetch: *shell
    mcp: {name: $mcp_name, input: $arguments}

effects:
  pre_tool:
    - {effect: blocked, exit_code: 0, stdout: {decision: deny, reason: $text}}
    - {effect: rewritten, exit_code: 0, stdout: {hook_specific_output: {tool_input: $any}}}
  post_tool:
    - {effect: redacted, exit_code: 0, stdout: {decision: deny, reason: $text}}
  turn_end:
    - {effect: continues, exit_code: 0, stdout: {decision: deny, reason: $text}}

settings:
  program: vibe
  user: [$VIBE_HOME/hooks.toml, ~/.vibe/hooks.toml]
  project: .vibe/hooks.toml
  guarded:
    - .vibe/config.toml
    - .vibe/trusted_folders.toml
    - .vibe/.env
    - .vibe/agents
    - .vibe/plugins
    - .vibe/tools
  instructions: [AGENTS.md, .vibe/skills, .vibe/prompts]
  reconfigured_by: [--trust, --add-dir, mcp add]
  lifecycle: [post_agent]
  register: [pre_tool, post_tool]
  example: |
    [[hooks]]
    name = "guard"
    type = "pre_tool"
    command = "/opt/acp/bin/acp-vibe-hook --judge /opt/acp/guard.py --fail-closed --event pre_tool"
    timeout = 30
    strict = true
  notes: With `strict`, a hook that crashes or times out blocks the call.

install:
  layout: tagged
  matcher_key: match
  entry: {name: acp-hook-$digest, type: $event, command: $command, timeout: $timeout}
  fail_closed: {events: [pre_tool, post_tool], fields: {strict: true}}
  timeout: {key: timeout, unit: seconds, default_ms: 60000}
  shell: /bin/sh
  on_windows: false
  if_hook_cannot_start:
    fail_closed: {stdout: {decision: deny, reason: $message}, exit_code: 0}
    fail_open: {stdout: {}, exit_code: 1}
  hook_checks: none # it skips a malformed hook and keeps the others
  custom: vibe
  notices:
    - text: Vibe runs a project's hooks only if it is started in that very folder, and trusts it.
      scopes: [project]

live:
  mcp_server: |
    [[mcp_servers]]
    name = "$mcp_name"
    transport = "stdio"
    command = "$mcp_program"
    args = $mcp_arguments
  files:
    .vibe/config.toml: |
      active_model = "mock"
      enable_telemetry = false
      enable_update_checks = false

      [[providers]]
      name = "mock"
      api_base = "$url/v1"
      api_key_env_var = "MOCK_KEY"
      api_style = "openai"

      [[models]]
      name = "mock"
      provider = "mock"
      alias = "mock"
      $mcp_servers
    .vibe/trusted_folders.toml: |
      trusted = ["$project"]
  environment:
    - set: {MOCK_KEY: $api_key}
  arguments:
    - {when: preapproved, add: [--auto-approve]}
    - {when: resumes, add: [--continue]}
    - {when: headless, add: [-p]}
    - {add: [$prompt]}
  calls:
    shell: {tool: bash, input: {command: $command}}
    write: {tool: write_file, input: {path: $path, content: $text}}
    read: {tool: read_file, input: {path: $path}}
    mcp: {tool: run_typescript, input: {code: "async function main() { return await tools.mcp_$server.$tool($arguments) }"}}
    delegate:
      - tool: run_typescript
        input:
          code: >-
            async function main()
            { return await tools.agents.spawn({name: "helper", message: "$prompt"}) }
      # The subagent runs in the background.
      - {tool: bash, input: {command: sleep 12}}
  dialog: Allow once
  reasonless_block: Tool execution was skipped by Runtime policy
  probes:
    ask: {event: pre_tool, reply: {decision: ask, reason: $word}}
    approve: {event: pre_tool, reply: {decision: allow}}
    context_call: {event: pre_tool, reply: {hook_specific_output: {additional_context: $word}}}

limits:
  - There is no event for a prompt or for the start of a session, and an ask is a deny.
  - >-
    No hook fires for `run_typescript`, only for each tool that the script calls, as every MCP tool
    is. The model is not told why such a call was blocked, and a result that is replaced reaches
    the script as plain text.
  - The error of a tool that fails inside a script cannot be redacted or withheld.
  - >-
    A trusted project's hook replaces the user's hook of the same name. `acp doctor` reports that.
  - A project's hooks run only if Vibe is started in that very folder, and trusts it.
  - >-
    Of a result that has both text and structured content, as an MCP tool's may, only the text is
    judged.
  - >-
    The `env` of a background process is not read as a part of its command, nor is input that is
    typed as `bytesBase64`.
  - An agent is sent back to work three times in a turn at most.
  - It sets no variable by which `acp` could tell that the model started a command.
  - "`vibe-acp`, connectors and remote sandboxes were not measured."
