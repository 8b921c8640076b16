# Amp's plugin API, through our plugin. Taken from the types that 0.0.1790142911-g7618fb prints.

name: Amp (plugin)
extends: {amp: [releases, aliases, tools, mcp], opencode: [replies, effects]}
custom: amp_plugin
needs_account: true
integration_mode: in_process
native_ask_tier: true
coverage: {builtin: covered, mcp: covered, subagent: unknown, resumed: unknown}

events:
  pre_tool: {names: [tool.call], vetoable: true}
  post_tool: {names: [tool.result], vetoable: true}
  prompt_submit: {names: [agent.start], vetoable: false}
  session_start: {names: [session.start]}

moments: {agent.end: turn_end}

payload:
  event: [event]
  session: [thread.id]
  cwd: [directory]
  home: [home]
  prompt: [message]
  tool: [tool]
  input: [input]
  result_fields: [output, error] # a tool that failed can have both, and the model may read both
  last_message: [lastMessage]
  continued: [continued]
  cut_short: [{status: [error, cancelled]}]

replies:
  post_tool:
    deny: {decision: deny, reason: $reason}
    ask: {decision: ask, reason: $reason}
    redact: {decision: allow, output: $output}
    allow: &allow {decision: allow}
  prompt_submit:
    allow: {decision: allow, context: $context}
  session_start: {allow: *allow}

origin:
  incidental_keys: {Bash: [timeout_ms]}
  call_id: [toolUseID]
  typed:
    only_first: true # a plugin can answer agent.end with the next prompt

samples:
  common: {event: $event, directory: $cwd, thread: {id: $session}}
  payloads:
    session_start: {}
    prompt_submit: {id: message, message: $target}
    turn_end: {id: message, status: done, continued: false, lastMessage: $target}
    pre_tool: &call {toolUseID: call, tool: $tool, input: $input}
    post_tool: {<<: *call, status: done, output: $output}
  tools:
    shell: &shell {name: shell_command, input: {command: $command}}
    read: *shell
    write: {name: apply_patch, input: {patchText: $patch}}
    fetch: {name: read_web_page, input: {url: $target}}
    mcp: {name: $mcp_name, input: $arguments}

effects:
  approval: null
  unread_keys: [type]

lacks:
  abstain: A plugin must answer `allow`, and no document says what that does to other rules.

settings:
  program: amp
  agent_variables: [AMP_CURRENT_THREAD_ID]
  own_file: true
  user: [$XDG_CONFIG_HOME/amp/plugins/acp-hook.js, ~/.config/amp/plugins/acp-hook.js]
  project: .amp/plugins/acp-hook.js
  guarded: [.amp/plugins, .config/amp/plugins]
  reconfigured_by: [plugins add, plugins remove]
  lifecycle: [agent.end]
  register: [tool.call, tool.result, agent.start, session.start]
  notes: With `amp -x`, pass `--plugin-ready-timeout`, or the turn may start before the plugin.

# Seen on 0.0.1790142911-g7618fb.
install:
  plugin: amp_plugin.js
  layout: flat
  entry: {argv: $argv, timeoutMs: $timeout, failClosed: $fails_closed, message: $private_message}
  timeout: {key: timeoutMs, unit: milliseconds, default_ms: 600000}
  notices:
    - text: >-
        No real turn has run through Amp's plugin. Restart Amp to load it, and with `amp -x` pass
        --plugin-ready-timeout.

limits:
  - >-
    The real Amp is seen to load the plugin, and its handlers are tested directly against Amp's
    published types. No real turn has run through it.
  - Every text read is a `Bash` call in the default tool set.
  - A prompt cannot be blocked. The person is told instead.
  - Nothing marks a subagent's call, and no document says that one reaches a plugin.
  - Where Amp has no dialog to show, an ask is a deny.
  - If a plugin that Amp asks earlier answers `modify`, that beats our rejection and the call runs.
