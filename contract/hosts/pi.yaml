# Pi, through our extension. What this file says of the host was seen on 1.10.0.

name: Pi
extends: {opencode: [replies, effects]}
releases:
  - {package: "@earendil-works/pi-coding-agent", version: 1.10.0}
integration_mode: in_process
native_ask_tier: true
coverage: {builtin: covered, mcp: unknown, subagent: unknown, resumed: covered}

events:
  pre_tool: {names: [tool_call], vetoable: true}
  post_tool: {names: [tool_result], vetoable: true}
  prompt_submit: {names: [input], vetoable: true}
  session_start: {names: [session_start]}

moments:
  agent_end: turn_end
  session_before_compact: compaction
  session_shutdown: session_end

aliases:
  bash: {tool: Bash}
  read: {tool: Read, keys: {file_path: [path]}}
  write: {tool: Write, keys: {file_path: [path]}}
  edit: {tool: Edit, keys: {file_path: [path]}, form: edit_list, source: [edits], item_key: newText}

payload:
  event: [type]
  session: [ctx.sessionId]
  cwd: [directory, ctx.cwd]
  home: [home]
  prompt: [text]
  tool: [toolName]
  input: [input]
  result_fields: [content, structuredContent, details] # each can hold the output
  last_message: [lastMessage]
  continued: [continued]
  cut_short: [{stopReason: [aborted, error]}]

results: {keeps_shape: true}

samples:
  common: {type: $event, directory: $cwd, ctx: {sessionId: $session, hasUI: true}}
  payloads:
    session_start: {}
    prompt_submit: {text: $target, source: interactive}
    turn_end: {continued: false, lastMessage: $target}
    pre_tool: &call {toolName: $tool, toolCallId: call, input: $input}
    post_tool: {<<: *call, content: [{type: text, text: $output}], isError: false}
  tools:
    shell: &shell {name: bash, input: {command: $command}}
    read: {name: read, input: {path: $path}}
    write: {name: write, input: {path: $path, content: $content}}
    fetch: *shell

settings:
  program: pi
  own_file: true
  user: [$PI_CODING_AGENT_DIR/extensions/acp-hook.js, ~/.pi/agent/extensions/acp-hook.js]
  project: .pi/extensions/acp-hook.js
  guarded: [.pi/extensions, .pi/settings.json, .pi/agent/extensions, .pi/agent/settings.json]
  lifecycle: [agent_end]
  register: [tool_call, tool_result, input, session_start]
  notes: Pi loads a project's extensions only once the project is trusted.

install:
  plugin: pi.js
  layout: flat
  entry: {argv: $argv, timeoutMs: $timeout, failClosed: $fails_closed, message: $private_message}
  timeout: {key: timeoutMs, unit: milliseconds, default_ms: 600000}

live:
  mcp_server: {command: $mcp_program, args: $mcp_arguments, exposure: direct}
  files:
    .pi/agent/models.json:
      providers:
        mock: {baseUrl: $url/v1, api: openai-completions, apiKey: $api_key, models: [{id: mock}]}
    .pi/agent/mcp.json: {mcpServers: $mcp_servers}
  environment:
    - set: {PI_OFFLINE: "1"}
  arguments:
    - {add: [--provider, mock, --model, mock]}
    - {when: resumes, add: [--continue]}
    - {when: headless, add: [-p]}
    - {add: [$prompt]}
  calls:
    shell: {tool: bash, input: {command: $command}}
    write: {tool: write, input: {path: $path, content: $text}}
    read: {tool: read, input: {path: $path}}
    mcp: {tool: "mcp__${server}__$tool", input: $arguments}

limits:
  - In a headless run nobody can answer an ask, so it is a deny.
