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

  ToolCallEvent:
    description: One hook event, in the same shape for every host.
    schema: tool-call-event
    unknown_keys: ignore
    holds_native: true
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
        description: The content fields of the verdict that this reply does not carry.

# Canonical tool names. One with a `key` is modelled: that key of its input always holds a string.
# `list` is the key that names all the targets of a call that can have several.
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

hosts:
  claude:
    name: Claude Code
    measured_on: 2.1.358
    integration_mode: external_hook
    native_ask_tier: true
    promptless_modes: [bypassPermissions, dontAsk]
    coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}
    events:
      pre_tool:
        names: [PreToolUse, PermissionRequest]
        vetoable: true
        carries: [mutated_input, additional_context]
      post_tool:
        names: [PostToolUse, PostToolUseFailure]
        vetoable: true
        carries: [mutated_output, additional_context]
      prompt_submit: {names: [UserPromptSubmit], vetoable: true, carries: [additional_context]}
      session_start: {names: [SessionStart], carries: [additional_context]}
    aliases:
      Bash: {tool: Bash}
      PowerShell: {tool: Bash}
      Monitor: {tool: Bash, unless: ws}
      Read: {tool: Read}
      Write: {tool: Write}
      Edit: {tool: Edit}
      MultiEdit: {tool: Edit, form: edit_list, source: [edits]}
      NotebookEdit: {tool: Edit, keys: {file_path: [notebook_path], new_string: [new_source]}}
      WebFetch: {tool: WebFetch}
    settings:
      program: claude
      user: [$CLAUDE_CONFIG_DIR/settings.json, ~/.claude/settings.json]
      project: .claude/settings.json
      project_variable: CLAUDE_PROJECT_DIR
      managed:
        linux: /etc/claude-code/managed-settings.json
        darwin: /Library/Application Support/ClaudeCode/managed-settings.json
        win32: C:/Program Files/ClaudeCode/managed-settings.json
      register: [PreToolUse, PostToolUse, PostToolUseFailure, UserPromptSubmit, SessionStart]
      example: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30, "onFailure": "block",
          "command": "/opt/acp/bin/acp-claude-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse"}]}]}}
      notes: >-
        Add one such entry for each event that the guard should see. Keep `onFailure` off the
        prompt event, where a broken hook would refuse every prompt. One bad value elsewhere can
        drop every hook in the file.
    limits:
      - >-
        The output of a failed tool, such as a command that exits non-zero, cannot be redacted or
        withheld. The person is told instead.
      - >-
        Withholding is promised for MCP tools, the tools in the table above, `Grep`, `Glob`,
        `WebSearch` and `Agent`, except `Monitor`, `MultiEdit` and `PowerShell`. For any other tool
        it is tried, and the event is not vetoable.
      - >-
        The hook sees the first 30,000 characters of a command's output. The rest is saved to a
        file that the model may read in a later call.
      - A permission request carries neither a rewrite nor context.
      - "`@file` in a prompt puts the file before the model with no tool call."
      - A project's `disableAllHooks` switches off the user's hooks, and so does `--bare`.
      - In a headless run nobody can answer an ask, so Claude Code denies the call.
      - >-
        GitHub Copilot CLI runs a project's Claude Code hooks with its own input keys. It has no
        adapter, so its file tools count as a failure.

  codex:
    name: Codex
    measured_on: 0.177.3
    integration_mode: external_hook
    native_ask_tier: false
    # 0.130.0 blocks too. This is the threshold of the JavaScript package, kept on purpose.
    enforces_from: 0.135.0
    coverage: {builtin: partial, mcp: covered, subagent: covered, resumed: covered}
    guest_of: {host: claude, has: [turn_id, model], lacks: [prompt_id]}
    events:
      pre_tool:
        names: [PreToolUse, PermissionRequest]
        vetoable: true
        carries: [mutated_input, additional_context]
      post_tool:
        names: [PostToolUse]
        vetoable: true
        carries: [mutated_output, additional_context]
      prompt_submit: {names: [UserPromptSubmit], vetoable: true, carries: [additional_context]}
      session_start: {names: [SessionStart], carries: [additional_context]}
    aliases:
      Bash: {tool: Bash}
      exec_command: {tool: Bash, keys: {command: [cmd]}, directory: [workdir]}
      shell: {tool: Bash, directory: [workdir]}
      shell_command: {tool: Bash, directory: [workdir]}
      apply_patch: {tool: Edit, form: patch, source: [command, input]}
      view_image: {tool: Read, keys: {file_path: [path]}}
      web_search: {tool: WebSearch}
    settings:
      program: codex
      user: [$CODEX_HOME/hooks.json, ~/.codex/hooks.json]
      project: .codex/hooks.json
      managed:
        linux: /etc/codex/requirements.toml
        darwin: /etc/codex/requirements.toml
        win32: C:/ProgramData/OpenAI/Codex/requirements.toml
      register: [PreToolUse, PostToolUse, UserPromptSubmit, SessionStart]
      example: |
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 30, "onFailure": "block",
          "command": "/opt/acp/bin/acp-codex-hook --judge /opt/acp/guard.py --fail-closed --event PreToolUse --codex-version 0.177.3"}]}]}}
      notes: >-
        Then start `codex` and trust the hook when it asks. An untrusted hook is skipped in
        silence, and any edit to the entry voids the trust. Payloads carry no version: without
        `--codex-version` events are `observe_only`, and each verdict prints, at exit 0, the body
        that a current Codex honours.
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

  gemini:
    name: Gemini CLI
    measured_on: 0.72.0
    integration_mode: external_hook
    # Its ask hangs a headless run, and nothing tells a hook that a run is headless.
    native_ask_tier: false
    coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: covered}
    guest_of: {host: claude, events: [BeforeTool, AfterTool, BeforeAgent]}
    events:
      pre_tool: {names: [BeforeTool], vetoable: true, carries: [mutated_input]}
      post_tool: {names: [AfterTool], vetoable: true, carries: [mutated_output, additional_context]}
      prompt_submit: {names: [BeforeAgent], vetoable: true, carries: [additional_context]}
      session_start: {names: [SessionStart], carries: [additional_context]}
    aliases:
      run_shell_command: {tool: Bash, directory: [dir_path, directory]}
      read_file: {tool: Read, keys: {file_path: [file_path, absolute_path]}}
      read_many_files: {tool: Read, form: path_list, source: [paths, include]}
      write_file: {tool: Write}
      save_memory: {tool: Write, keys: {content: [fact]}, form: memory}
      replace: {tool: Edit}
      web_fetch: {tool: WebFetch, form: url_text, source: [prompt]}
      glob: {tool: Glob, keys: {path: [dir_path]}}
      grep_search: {tool: Grep, keys: {path: [dir_path]}}
      search_file_content: {tool: Grep, keys: {path: [dir_path]}}
      google_web_search: {tool: WebSearch}
    settings:
      program: gemini
      user: [$GEMINI_CLI_HOME/.gemini/settings.json, ~/.gemini/settings.json]
      project: .gemini/settings.json
      project_variable: GEMINI_PROJECT_DIR
      managed:
        linux: /etc/gemini-cli/settings.json
        darwin: /Library/Application Support/GeminiCli/settings.json
        win32: C:/ProgramData/gemini-cli/settings.json
      register: [BeforeTool, AfterTool, BeforeAgent, SessionStart]
      example: |
        {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "timeout": 30000,
          "command": "/opt/acp/bin/acp-gemini-hook --judge /opt/acp/guard.py --fail-closed --event BeforeTool"}]}]}}
      notes: The timeout is in milliseconds. In a folder that is not trusted, no hook runs.
    limits:
      - A redacted result reaches the model as the error of the call.
      - A deny exits 2, so Gemini also warns the person that a hook failed.
      - >-
        Gemini decodes `%2e`, drops NUL and may drop a leading `@` in a path. The judge sees each
        reading of such a path.
      - >-
        When `replace` is given a relative path that does not exist, Gemini edits a file elsewhere
        in the workspace whose path ends the same way. The judge sees the path as given.
      - Gemini itself refuses to write `.env` and `.env.local`, before any hook runs.
      - The targets of `read_many_files` can be glob patterns, which are not expanded.
      - "`@file` in a prompt is no tool call. The content of the file is part of the prompt."
      - A trusted project's `hooksConfig.enabled` switches off the user's hooks.

  amp:
    name: Amp (delegate)
    measured_on: 0.0.1790142911-g7618fb
    integration_mode: external_hook
    native_ask_tier: true
    on_failure: ask
    coverage: {builtin: covered, mcp: covered, subagent: covered, resumed: unknown}
    events:
      pre_tool: {names: [delegate], vetoable: true}
    aliases:
      shell_command: {tool: Bash, directory: [workdir]}
      Bash: {tool: Bash, keys: {command: [cmd]}, directory: [cwd]}
      apply_patch: {tool: Edit, form: patch, source: [patchText]}
      edit_file:
        tool: Edit
        keys: {file_path: [path], old_string: [old_str], new_string: [new_str]}
      undo_edit: {tool: Edit, keys: {file_path: [path]}}
      create_file: {tool: Write, keys: {file_path: [path]}}
      Read: {tool: Read, keys: {file_path: [path]}}
      read_web_page: {tool: WebFetch}
      glob: {tool: Glob, keys: {pattern: [filePattern]}}
      web_search: {tool: WebSearch}
    settings:
      program: amp
      user: [$AMP_SETTINGS_FILE, $XDG_CONFIG_HOME/amp/settings.json, ~/.config/amp/settings.json]
      project: .amp/settings.json
      managed:
        linux: /etc/ampcode/managed-settings.json
        darwin: /Library/Application Support/ampcode/managed-settings.json
        win32: C:/ProgramData/ampcode/managed-settings.json
      register: [delegate]
      example: |
        {"amp.permissions": [{"tool": "*", "action": "delegate", "to": "/opt/acp/bin/acp-amp-hook"}]}
      notes: >-
        Amp passes no arguments, so start it with `ACP_JUDGE=/opt/acp/guard.py` and
        `ACP_FAIL_CLOSED=1` in its environment. The first matching rule wins: put your own rules
        above this one.
    limits:
      - >-
        The delegate cannot abstain. An allow approves the call and skips Amp's built-in asks, such
        as the one for `git push`.
      - >-
        Measured with `amp permissions test`, which runs the real delegate. A real turn needs an
        account, so what the model reads is taken from documents.
      - Every text read is a `Bash` call in the default tool set.
      - An ask shows no reason, and a failure asks without showing its cause.

  cursor:
    name: Cursor
    integration_mode: external_hook
    # An ask on preToolUse lets the tool run, and users report the same for the other events.
    native_ask_tier: false
    coverage: {builtin: partial, mcp: covered, subagent: covered, resumed: unknown}
    guest_of: {host: claude, has: [cursor_version]}
    events:
      pre_tool:
        names: [preToolUse, beforeShellExecution, beforeMCPExecution, beforeReadFile]
        vetoable: true
        carries: [mutated_input]
      post_tool:
        names:
          [postToolUse, postToolUseFailure, afterShellExecution, afterMCPExecution, afterFileEdit]
        vetoable: true
        carries: [mutated_output, additional_context]
      prompt_submit: {names: [beforeSubmitPrompt], vetoable: true}
      session_start: {names: [sessionStart], carries: [additional_context]}
    aliases:
      Shell: {tool: Bash, directory: [cwd, working_directory]}
      Read: {tool: Read, keys: {file_path: [file_path, path]}}
      Write: {tool: Write, keys: {file_path: [file_path, path]}}
      Edit: {tool: Edit, form: edit_list, source: [edits]}
      Delete: {tool: Edit, keys: {file_path: [file_path, path, target_file]}}
      Grep: {tool: Grep, keys: {path: [file_path]}}
    settings:
      program: cursor-agent
      user: [~/.cursor/hooks.json]
      project: .cursor/hooks.json
      project_variable: CURSOR_PROJECT_DIR
      managed:
        linux: /etc/cursor/hooks.json
        darwin: /Library/Application Support/Cursor/hooks.json
        win32: C:/ProgramData/Cursor/hooks.json
      register:
        - preToolUse
        - beforeMCPExecution
        - beforeReadFile
        - postToolUse
        - postToolUseFailure
        - beforeSubmitPrompt
        - sessionStart
      example: |
        {"version": 1, "hooks": {"preToolUse": [{"timeout": 30, "failClosed": true,
          "command": "/opt/acp/bin/acp-cursor-hook --judge /opt/acp/guard.py --fail-closed --event preToolUse"}]}}
      notes: >-
        Add `beforeMCPExecution` and `beforeReadFile` too: they alone carry the name of the server
        and the content of the file. Such a call is then judged twice.
    limits:
      - Only a shell call on `preToolUse` can be rewritten. Any other rewrite is a deny.
      - Only the result of an MCP tool on `postToolUse` can be redacted or withheld.
      - "On `preToolUse` an MCP tool is `MCP:<tool>`: the payload does not name the server."
      - An edit arrives as a `Write` of the whole file. A `Grep` that only lists files is a `Glob`.
      - No hook is documented for a web fetch or a web search.
      - >-
        The model reads Cursor's `user_message` on tool events, so a message for the person is
        dropped there, and the cause of a failure goes to stderr alone.
