# A host that does not exist. Its payloads, replies, exit codes and settings are like no real one's.

name: Acme Coder
needs_account: true
integration_mode: external_hook
native_ask_tier: true
coverage: {builtin: covered, mcp: covered, subagent: unknown, resumed: unknown}

events:
  pre_tool: {names: [before_action], vetoable: true}
  post_tool: {names: [after_action], vetoable: true}

aliases:
  terminal: {tool: Bash, keys: {command: [line]}}
  save: {tool: Write, keys: {file_path: [file]}}

payload:
  event: [moment]
  session: [chat.id]
  cwd: [folder]
  tool: [action]
  input: [arguments]
  result: [printed]
  mcp: {separator: "::"}

exit_codes: {deny: 0}
replies:
  pre_tool:
    deny: {verdict: stop, why: $reason}
    ask: {verdict: confirm, why: $reason}
    rewrite: {verdict: change, arguments: $input}
  post_tool:
    deny: {verdict: stop, why: $reason}
    redact: {printed: $output, extra: {note: $context}}
    allow: {extra: {note: $context}}

samples:
  common: {moment: $event, chat: {id: $session}, folder: $cwd}
  payloads:
    pre_tool: &call {action: $tool, arguments: $input}
    post_tool: {<<: *call, printed: $output}
  tools:
    shell: {name: terminal, input: {line: $command}}
    write: {name: save, input: {file: $path, content: $content}}

effects:
  pre_tool:
    - {effect: blocked, stdout: {verdict: stop, why: $text}}
    - {effect: blocked, exit_code: 2, stderr: $text}
    - {effect: asks, stdout: {verdict: confirm, why: $text}}
    - {effect: rewritten, stdout: {verdict: change}}
  post_tool:
    - {effect: withheld, stdout: {verdict: stop, why: $text}}
    - {effect: redacted, stdout: {printed: $text}}

settings:
  program: acme
  user: [~/.acme/config.json]
  project: .acme/config.json
  register: [before_action, after_action]
  example: |
    {"triggers": {"before_action": [{"wait_ms": 30000,
      "run": "/opt/acp/bin/acp-acme-hook --judge /opt/acp/guard.py --fail-closed --event before_action"}]}}
  notes: Nothing more is needed.

install:
  layout: flat
  hooks_at: [triggers]
  command_keys: [run]
  entry: {run: $command, wait_ms: $timeout}
  timeout: {key: wait_ms, unit: milliseconds, default_ms: 5000}
  hook_checks: none
  shell: /bin/sh
  switches:
    settings:
      - {setting: safe_mode, is: true, problem: $file sets safe_mode., fix: Remove it.}

limits: [It does not exist.]
