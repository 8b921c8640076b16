# Pi, through our extension. What this file says of the host was seen on 1.10.0.

name: Pi
extends: {opencode: [replies, effects]}
releases:
  - {package: "@earendil-works/pi-coding-agent", version: 1.10.0}
integration_mode: in_process
native_ask_tier: true
coverage: {builtin: covered, mcp: covered, subagent: unknown, resumed: covered}

events:
  pre_tool: {names: [tool_call], vetoable: true}
  post_tool: {names: [tool_result], vetoable: true}
  prompt_submit: {names: [input], vetoable: true}
  session_start: {names: [session_start]}

moments:
  agent_before_settle: turn_end
  session_before_compact: compaction
  session_shutdown: session_end

aliases:
  bash: {tool: Bash}
  read: {tool: Read, keys: {file_path: [path]}}
  write: {tool: Write, keys: {file_path: [path]}}
  edit: {tool: Edit, keys: {file_path: [path]}, form: edit_list, source: [edits], item_key: newText}
  powershell: {tool: Bash}
  grep: {tool: Grep}
  find: {tool: Glob}

tools:
  # Each call inside a `codemode` script is judged by itself.
  inert: [codemode, tool_search]
  does:
    powershell: [{command: command, language: powershell}]
    ls: [{use: list, paths: [path], default: .}]
    list_mcp_resources: &resource [{server: server}]
    list_mcp_resource_templates: *resource
    read_mcp_resource: *resource

mcp:
  replaces: "[^A-Za-z0-9_]"
  settings:
    - files: [$PI_CODING_AGENT_DIR/mcp.json, ~/.pi/agent/mcp.json, .pi/mcp.json]
      at: [[mcpServers]]

payload:
  event: [type]
  session: [sessionId]
  cwd: [directory]
  home: [home]
  prompt: [text]
  tool: [toolName]
  input: [input]
  result_fields: [content, structuredContent, details] # each can hold the output
  last_message: [lastMessage]
  continued: [continued]
  cut_short: [{outcome: [aborted, error]}]

results: {keeps_shape: true}

origin:
  incidental_keys: {Bash: [timeout]}
  call_id: [toolCallId]
  typed: {only_first: true} # an extension can send a prompt too

samples:
  common: {type: $event, directory: $cwd, sessionId: $session, hasUI: true}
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
  agent_variables: [PI_CODING_AGENT]
  guarded:
    - .pi/extensions
    - .pi/settings.json
    - .pi/mcp.json
    - .pi/npm
    - .pi/git
    - .pi/agent/extensions
    - .pi/agent/settings.json
    - .pi/agent/mcp.json
    - .pi/agent/models.json # a key can be a command
    - .pi/agent/trust.json
    - .pi/agent/npm
    - .pi/agent/git
  instructions:
    - .pi/SYSTEM.md
    - .pi/APPEND_SYSTEM.md
    - .pi/prompts
    - .pi/skills
    - .pi/agent/SYSTEM.md
    - .pi/agent/APPEND_SYSTEM.md
    - .pi/agent/prompts
    - .pi/agent/skills
  reconfigured_by:
    [--no-extensions, -ne, --extension, -e, --no-approve, -na, --agent-dir, install, config]
  lifecycle: [agent_before_settle]
  register: [tool_call, tool_result, input, session_start]
  notes: Pi loads a project's extensions only once the project is trusted.

install:
  plugin: pi.js
  layout: flat
  entry: {argv: $argv, timeoutMs: $timeout, failClosed: $fails_closed, message: $private_message}
  timeout: {key: timeoutMs, unit: milliseconds, default_ms: 600000}
  custom: pi
  switches:
    files: {user: [settings.json], project: [.pi/settings.json]}
  notices:
    - only_if_changed: true
      text: Restart Pi, or type /reload in it, to load the extension.
    - scopes: [project]
      text: Pi loads this extension only if it is started in this folder, and you trust the project.

live:
  mcp_server: {command: $mcp_program, args: $mcp_arguments, exposure: direct}
  files:
    .pi/agent/models.json:
      providers:
        mock: {baseUrl: $url/v1, api: openai-completions, apiKey: $api_key, models: [{id: mock}]}
    .pi/agent/mcp.json: {mcpServers: $mcp_servers}
    .pi/agent/trust.json: {$project: true}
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
  off_switch:
    file: .pi/settings.json
    content: {extensions: [~/.pi/agent/extensions/acp-hook.js, "!acp-hook.js"]}

lacks:
  abstain: Pi has no permission prompts of its own.

limits:
  - In a headless run nobody can answer an ask, so it is a deny.
  - >-
    Pi has no subagents of its own. An extension that starts another `pi` is guarded if that one
    loads our extension.
  - >-
    The extension sends a path as Pi will open it, without a leading `@` or `file://`. If no such
    file exists, `read` also tries the name with curly apostrophes or decomposed accents, and a
    guard does not see that.
  - >-
    The person sees a command's output as it comes, before any redaction. Pi keeps the original of
    a long output in a temporary file.
  - A command that the person types after `!` is not judged.
  - >-
    `--no-extensions` switches the extension off. So do an exclusion under `extensions` in the
    user's or a trusted project's settings, and an `index.js` or an ignore file beside it.
  - The `powershell` tool and the RPC mode were not measured.
