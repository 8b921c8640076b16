# The single source of truth. After an edit, run: nox -s gen -- --write
# contract.schema.json describes every key that this file may hold.

wire:
  name: control-plane
  version: 1

# The packages for other languages.
packages:
  name: acp-contract
  version: 0.1.0

vocabularies:
  EventKind:
    description: The moment at which a hook runs.
    values:
      pre_tool: A tool is about to run, or the host is about to ask permission for it.
      post_tool: A tool has run or failed, and the model has not yet read the result.
      prompt_submit: A prompt is about to go to the model.
      session_start: A session starts or resumes.
      unknown: Any other event. Its name and its fields are kept in `meta`.
  Decision:
    description: What a judge decides.
    values:
      allow: No objection. The host's own permission prompts still apply.
      deny: Block the call or the prompt, or withhold the result.
      ask: Hold the call for a person. Where nobody can be asked, this is a deny.
  IntegrationMode:
    description: How a guard is attached to its host.
    values:
      external_hook: The host starts a process and obeys its reply.
      in_process: The host calls a plugin and obeys its reply.
      observe_only: The host reports the event, and nothing says that it obeys.
  CallClass:
    description: The route by which a tool call reaches a hook.
    values:
      builtin: One of the host's own tools.
      mcp: A tool of an MCP server.
      subagent: A call that a subagent makes.
      resumed: A call in a resumed conversation.
  Coverage:
    description: Whether a host's hooks see a class of calls.
    values:
      covered: Every call is seen and can be blocked.
      partial: Some calls fire no hook. Those that do can be blocked.
      uncovered: No call can be blocked.
      unknown: Nobody has shown that calls can be blocked, so none is vetoable.

types:
  EventMeta:
    description: Where an event came from.
    unknown_keys: ignore
    fields:
      agent:
        type: string
        description: The id of the host, such as `claude`.
      native_event:
        type: string
        description: The host's name for the event, verbatim. Empty if the payload names none.
      integration_mode:
        type: IntegrationMode
        description: How the guard is attached to the host.
      primary_gate_present:
        type: boolean
        description: Whether the host has a permission gate of its own.
      passthrough:
        type: object
        description: Every top-level field of the payload that the parse did not use, verbatim.
      native_tool:
        type: string
        optional: true
        description: The host's name for the tool. Present exactly when there is a tool.
      session_id:
        type: string
        optional: true
        description: The host's id for the conversation.
      cwd:
        type: string
        optional: true
        description: >-
          Where this call runs: the tool's own directory argument, else the host's working
          directory, else the workspace root.
      permission_mode:
        type: string
        optional: true
        description: The host's permission mode, verbatim.
      transcript_path:
        type: string
        optional: true
        description: The file in which the host keeps the conversation.
      moment:
        type: string
        optional: true
        description: >-
          The point in the agent's life that an `unknown` event marks: `turn_end`,
          `subagent_start`, `subagent_end`, `compaction` or `session_end`. A later release may add
          words. It is sent only if the hook runs with `--lifecycle`.
      last_message:
        type: string
        optional: true
        description: >-
          What the model said last, at a `turn_end` or a `subagent_end`, where the host tells.
      continuations:
        type: integer
        optional: true
        description: >-
          At a `turn_end` or a `subagent_end`: how many times in a row a hook has sent the agent
          back to work. It is 0 when the agent first wants to stop.

  CommandEffect:
    description: One program that a call runs, with its arguments read by that program's grammar.
    unknown_keys: ignore
    fields:
      program:
        type: string
        description: The name of the program in lower case, with no folder and no `.exe`.
      args:
        type: strings
        description: The arguments after the name, in order and without their quotes.
      subcommand:
        type: strings
        description: The words that name the subcommand, such as `stash` and `drop` for git.
      flags:
        type: strings
        description: >-
          The long name of every option given, with or without a value, and without its dashes:
          `force` for both `-f` and `--force`.
      operands:
        type: strings
        description: The arguments that are neither the subcommand, an option nor an option's value.
      directory:
        type: string
        description: The directory in which the program runs.
      place:
        type: string
        description: >-
          Where the program runs: `local`, or another place such as `ssh`, `container`, `cluster`
          or `wsl`. The paths of a command in another place are not listed as files.
      options:
        type: string_lists
        description: The values of each option that has any, by the option's long name.
      exact:
        type: boolean
        description: Whether every argument is known. False if one depends on an expansion.
      stdin:
        type: string
        optional: true
        description: The text of a heredoc that the program reads.

  FileEffect:
    description: One use of a local file or folder.
    unknown_keys: ignore
    fields:
      path:
        type: string
        description: >-
          The path, with forward slashes. It is absolute, unless it starts with an expansion whose
          value cannot be told.
      use:
        type: string
        description: >-
          What the call does with the file: `read`, `write`, `delete`, `list`, `run` or `unknown`.
          Treat any other word as `unknown`.
      recursive:
        type: boolean
        description: Whether the call also uses what is below the path.
      exact:
        type: boolean
        description: >-
          False if the path is a pattern or holds an unknown expansion, if only some of what is
          below it is used, or if it is reached only when an earlier step fails. The files that a
          pattern matches now are listed too.

  NetworkEffect:
    description: One connection that a call makes.
    unknown_keys: ignore
    fields:
      host:
        type: string
        nullable: true
        description: The name or address of the other machine. Null if it cannot be told.
      sends:
        type: boolean
        description: Whether the connection carries data from this machine, as an upload does.
      url:
        type: string
        optional: true
        description: The URL, if the call gives one.

  McpEffect:
    description: The server and the tool of an MCP call, spelt the same on every host.
    unknown_keys: ignore
    fields:
      server:
        type: string
        nullable: true
        description: >-
          The name of the server. Null if it cannot be told, so that an allowlist fails closed.
      tool:
        type: string
        description: The server's own name for the tool.

  OpaqueEffect:
    description: A part of a call whose effects cannot be told.
    unknown_keys: ignore
    fields:
      kind:
        type: string
        description: >-
          What cannot be told: an `argument`, a `command`, inline `code`, a `script`, a `program`
          or a `tool`. It is `syntax` for text that does not parse, and `limit` if the analysis
          reached one. A later release may add kinds.
      text:
        type: string
        description: The part of the call that is meant.

  Effects:
    description: What a tool call does, as far as that can be told without running it.
    unknown_keys: ignore
    lazy: true
    fields:
      commands:
        type: CommandEffect
        many: true
        description: The programs that the call runs, those inside wrappers included.
      files:
        type: FileEffect
        many: true
        description: The local files and folders that the call uses.
      network:
        type: NetworkEffect
        many: true
        description: The connections that the call makes.
      mcp:
        type: McpEffect
        optional: true
        description: The server and the tool. Present exactly when the call is an MCP call.
      opaque:
        type: OpaqueEffect
        many: true
        description: >-
          Whatever cannot be told. If there is any, the call may do more than the other fields say.

  ToolCallEvent:
    description: One hook event, in the same shape for every host.
    schema: tool-call-event
    unknown_keys: ignore
    holds_native: true
    accessors: true
    fields:
      schema_version:
        type: version
        description: The version of the wire format.
      event:
        type: EventKind
        description: The moment at which the hook runs.
      tool:
        type: string
        nullable: true
        description: >-
          The canonical name of the tool, or the host's name for a tool that has none. Null when
          there is no tool.
      input:
        type: object
        description: The arguments of the tool. A submitted prompt is `input.prompt`.
      response:
        type: json
        optional: true
        description: The result of the tool, in the host's shape. Null differs from absent.
      this_call_vetoable:
        type: boolean
        description: >-
          False means that a deny is only advice. On `post_tool`, true means that this result can
          be withheld.
      meta:
        type: EventMeta
        description: Where the event came from.
      effects:
        type: Effects
        optional: true
        description: What the call does. It is sent only if the hook runs with `--effects`.
    rules:
      - description: An unknown event cannot be vetoable.
        if: {field: event, is: unknown}
        then: {field: this_call_vetoable, is: false}
      - description: An observe_only event cannot be vetoable.
        if: {field: meta.integration_mode, is: observe_only}
        then: {field: this_call_vetoable, is: false}
      - description: Only a post_tool event has a response.
        if: {field: response, present: true}
        then: {field: event, is: post_tool}
      - description: An event with no tool has no native_tool.
        if: {field: tool, is: null}
        then: {field: meta.native_tool, present: false}
      - description: An event with a tool has a native_tool.
        if: {field: meta.native_tool, present: false}
        then: {field: tool, is: null}

  Verdict:
    description: A judge's answer to one event.
    schema: verdict
    # A misspelt mutated_output must not pass for a plain allow.
    unknown_keys: refuse
    constructors: decision
    fields:
      decision:
        type: Decision
        description: What the judge decides.
      reason:
        type: string
        optional: true
        description: Why. The model reads the reason for a deny, and the person that for an ask.
      mutated_input:
        type: object
        optional: true
        content: true
        description: The whole new input of the tool, on `pre_tool`.
      mutated_output:
        type: json
        optional: true
        content: true
        description: >-
          What the model reads in place of the result, on `post_tool`. Null differs from absent.
      additional_context:
        type: string
        optional: true
        content: true
        description: Text to put before the model.
      user_message:
        type: string
        optional: true
        description: >-
          Text for the person alone, never the model. Dropped where the host has no such channel.
      keep_working:
        type: string
        optional: true
        only_with: allow
        description: >-
          Sends the agent back to work with this text, at a `turn_end` or a `subagent_end`. It
          counts only beside an allow.
      approve:
        type: boolean
        optional: true
        only_with: allow
        description: >-
          True skips the host's own prompt for this one call, on `pre_tool`. It counts only beside
          an allow, and only if the hook runs with `--may-approve`.
      rule:
        type: string
        optional: true
        description: >-
          The id of the rule behind this verdict, which the ledger keeps unencrypted. No host is
          sent it. An allow that changes nothing and names a rule is recorded as an alert.

  NativeResponse:
    description: A verdict in one host's protocol.
    unknown_keys: refuse
    fields:
      transport:
        type: IntegrationMode
        description: How the reply reaches the host.
      exit_code:
        type: integer
        description: The exit code of the hook process.
      enforced:
        type: boolean
        description: >-
          A promise that the host blocks. True only for a deny on a vetoable event, and never for
          an ask.
      stdout:
        type: object
        optional: true
        description: The JSON body to print.
      stderr:
        type: string
        optional: true
        description: Plain text for standard error.
      dropped:
        type: strings
        assumed_empty: true
        description: The content fields of the verdict that this reply does not carry.

# Canonical tool names. One with a `key` is modelled: that key of its input always holds a string.
# `list` is the key that names all the targets of a call that can have several. In Python, each key
# and each list is also a property of the event.
tools:
  Bash:
    key: command
    description: Runs a command line, in any shell. An argv list arrives as the equivalent line.
  Edit:
    key: file_path
    list: file_paths
    description: >-
      Changes, moves or deletes a file. `new_string` is the text being written, where the payload
      holds it.
  Write:
    key: file_path
    list: file_paths
    description: Creates or replaces a file. `content` is the text being written.
  Read:
    key: file_path
    list: file_paths
    description: Reads a file or views an image.
  WebFetch:
    key: url
    list: urls
    description: Fetches a URL.
  Grep:
    description: Searches inside files for `pattern`, below `path` if the call gives one.
  Glob:
    description: Finds files whose names match `pattern`, below `path` if the call gives one.
  WebSearch:
    description: Searches the web for `query`.

# The values of `meta.moment`. A host's description says which of its events each one is.
moments:
  turn_end: {description: The agent has answered and is about to stop., continues: true}
  subagent_start: {description: A subagent starts.}
  subagent_end: {description: A subagent has answered and is about to stop., continues: true}
  compaction: {description: The host is about to shorten the conversation.}
  session_end: {description: The session ends.}

# The rows of the host table, and the cases of `nox -s live`. A host has an ability if its
# declarations meet `needs`, unless it lists the ability under `lacks` or `unused`.
abilities:
  allow: {label: An allowed call runs, section: Allowing and blocking}
  abstain: {label: An allow leaves the host's own prompt in place}
  deny_shell: {label: Block a command, short: Block, needs: {event: pre_tool, coverage: builtin}}
  deny_write: {label: Block a file write, needs: {event: pre_tool, coverage: builtin}}
  deny_mcp: {label: Block an MCP call, needs: {event: pre_tool, coverage: mcp}}
  mcp_allowlist:
    label: Allow only named MCP servers
    needs: {event: pre_tool, coverage: mcp}
  deny_subagent: {label: Block a subagent's call, needs: {event: pre_tool, coverage: subagent}}
  deny_resumed:
    label: Block a call in a resumed conversation
    needs: {event: pre_tool, coverage: resumed}
  ask:
    label: Ask a person
    short: Ask
    section: Asking, approving and rewriting
    needs: {asks: true}
  approve: {label: Approve a call without a prompt, short: Approve, needs: {approves: true}}
  rewrite:
    label: Rewrite the input
    short: Rewrite
    needs: {event: pre_tool, carries: mutated_input}
  redact_shell:
    label: Redact a command's output
    short: Redact
    section: Results
    needs: {event: post_tool, carries: mutated_output}
  redact_file: {label: Redact a file, needs: {event: post_tool, carries: mutated_output}}
  redact_mcp: {label: Redact an MCP result, needs: {event: post_tool, carries: mutated_output}}
  redact_failed:
    label: Redact a failed command's output
    needs: {event: post_tool, carries: mutated_output}
  withhold: {label: Withhold a command's output, needs: {event: post_tool}}
  context_call:
    label: Add context to a call
    section: Context and prompts
    needs: {event: pre_tool, carries: additional_context}
  context_result:
    label: Add context to a result
    needs: {event: post_tool, carries: additional_context}
  context_prompt:
    label: Add context to a prompt
    needs: {event: prompt_submit, carries: additional_context}
  context_start:
    label: Add context at the start
    needs: {event: session_start, carries: additional_context}
  block_prompt: {label: Block a prompt, short: Block a prompt, needs: {event: prompt_submit}}
  keep_working:
    label: Send the agent back to work
    short: Keep working
    section: The end of a turn
    needs: {continues: turn_end}
  keep_subagent_working: {label: Send a subagent back to work, needs: {continues: subagent_end}}
  closed_crash:
    label: A guard that crashes blocks
    short: Fail closed
    section: Failures and managed hooks
    needs: {event: pre_tool}
  closed_hang: {label: A guard that hangs blocks, needs: {event: pre_tool}}
  closed_deleted: {label: A deleted guard blocks, needs: {event: pre_tool}}
  closed_uninstalled: {label: A deleted interpreter blocks, needs: {event: pre_tool}}
  managed: {label: A managed hook blocks, needs: {managed: true}}
  managed_holds: {label: A managed hook survives a project's off switch, needs: {managed: true}}

# Each is described in hosts/<id>.yaml.
hosts:
  - claude
  - codex
  - gemini
  - amp
  - cursor
  - copilot
  - qwen
  - opencode
  - amp-plugin
  - grok
  - kilo
  - pi
  - kimi
  - hermes
  - droid
  - vibe
  - goose
  - cline
  - openhands
  - vscode
  - devin
