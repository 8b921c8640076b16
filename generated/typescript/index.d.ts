// Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.

/** Any JSON value. */
export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export declare const SCHEMA_VERSION: 1;
export declare const CONTROL_PLANE_SCHEMA: "control-plane/v1";

/** The canonical values of `tool`. Any other tool keeps its host's name. */
export declare const Tool: {
  /**
   * Runs a command line, in any shell. An argv list arrives as the equivalent
   * line.
   */
  readonly Bash: "Bash";
  /**
   * Changes, moves or deletes a file. `new_string` is the text being written,
   * where the payload holds it.
   */
  readonly Edit: "Edit";
  /** Creates or replaces a file. `content` is the text being written. */
  readonly Write: "Write";
  /** Reads a file or views an image. */
  readonly Read: "Read";
  /** Fetches a URL. */
  readonly WebFetch: "WebFetch";
  /**
   * Searches inside files for `pattern`, below `path` if the call gives one.
   */
  readonly Grep: "Grep";
  /**
   * Finds files whose names match `pattern`, below `path` if the call gives
   * one.
   */
  readonly Glob: "Glob";
  /** Searches the web for `query`. */
  readonly WebSearch: "WebSearch";
};
export type Tool = (typeof Tool)[keyof typeof Tool];

/** For each modelled tool, the key of its input that always holds a string. */
export declare const TOOL_INPUT_KEYS: {
  readonly Bash: "command";
  readonly Edit: "file_path";
  readonly Write: "file_path";
  readonly Read: "file_path";
  readonly WebFetch: "url";
};

/** The moment at which a hook runs. */
export declare const EventKind: {
  /** A tool is about to run, or the host is about to ask permission for it. */
  readonly PreTool: "pre_tool";
  /** A tool has run or failed, and the model has not yet read the result. */
  readonly PostTool: "post_tool";
  /** A prompt is about to go to the model. */
  readonly PromptSubmit: "prompt_submit";
  /** A session starts or resumes. */
  readonly SessionStart: "session_start";
  /** Any other event. Its name and its fields are kept in `meta`. */
  readonly Unknown: "unknown";
};
export type EventKind = (typeof EventKind)[keyof typeof EventKind];

/** What a judge decides. */
export declare const Decision: {
  /** No objection. The host's own permission prompts still apply. */
  readonly Allow: "allow";
  /** Block the call or the prompt, or withhold the result. */
  readonly Deny: "deny";
  /** Hold the call for a person. Where nobody can be asked, this is a deny. */
  readonly Ask: "ask";
};
export type Decision = (typeof Decision)[keyof typeof Decision];

/** How a guard is attached to its host. */
export declare const IntegrationMode: {
  /** The host starts a process and obeys its reply. */
  readonly ExternalHook: "external_hook";
  /** The host calls a plugin and obeys its reply. */
  readonly InProcess: "in_process";
  /** The host reports the event, and nothing says that it obeys. */
  readonly ObserveOnly: "observe_only";
};
export type IntegrationMode =
  (typeof IntegrationMode)[keyof typeof IntegrationMode];

/** Where an event came from. */
export interface EventMeta {
  /** The id of the host, such as `claude`. */
  agent: string;
  /**
   * The host's name for the event, verbatim. Empty if the payload names none.
   */
  native_event: string;
  /** How the guard is attached to the host. */
  integration_mode: IntegrationMode;
  /** Whether the host has a permission gate of its own. */
  primary_gate_present: boolean;
  /**
   * Every top-level field of the payload that the parse did not use, verbatim.
   */
  passthrough: JsonObject;
  /** The host's name for the tool. Present exactly when there is a tool. */
  native_tool?: string;
  /** The host's id for the conversation. */
  session_id?: string;
  /**
   * Where this call runs: the tool's own directory argument, else the host's
   * working directory, else the workspace root.
   */
  cwd?: string;
  /** The host's permission mode, verbatim. */
  permission_mode?: string;
  /** The file in which the host keeps the conversation. */
  transcript_path?: string;
  /**
   * The point in the agent's life that an `unknown` event marks: `turn_end`,
   * `subagent_start`, `subagent_end`, `compaction` or `session_end`. A later
   * release may add words. It is sent only if the hook runs with `--lifecycle`.
   */
  moment?: string;
  /**
   * What the model said last, at a `turn_end` or a `subagent_end`, where the
   * host tells.
   */
  last_message?: string;
  /**
   * At a `turn_end` or a `subagent_end`: how many times in a row a hook has
   * sent the agent back to work. It is 0 when the agent first wants to stop.
   */
  continuations?: number;
}

/**
 * One program that a call runs, with its arguments read by that program's
 * grammar.
 */
export interface CommandEffect {
  /** The name of the program in lower case, with no folder and no `.exe`. */
  program: string;
  /** The arguments after the name, in order and without their quotes. */
  args: string[];
  /** The words that name the subcommand, such as `stash` and `drop` for git. */
  subcommand: string[];
  /**
   * The long name of every option given, with or without a value, and without
   * its dashes: `force` for both `-f` and `--force`.
   */
  flags: string[];
  /**
   * The arguments that are neither the subcommand, an option nor an option's
   * value.
   */
  operands: string[];
  /** The directory in which the program runs. */
  directory: string;
  /**
   * Where the program runs: `local`, or another place such as `ssh`,
   * `container`, `cluster` or `wsl`. The paths of a command in another place
   * are not listed as files.
   */
  place: string;
  /** The values of each option that has any, by the option's long name. */
  options: { [key: string]: string[] | undefined };
  /** Whether every argument is known. False if one depends on an expansion. */
  exact: boolean;
  /** The text of a heredoc that the program reads. */
  stdin?: string;
}

/** One use of a local file or folder. */
export interface FileEffect {
  /**
   * The path, with forward slashes. It is absolute, unless it starts with an
   * expansion whose value cannot be told.
   */
  path: string;
  /**
   * What the call does with the file: `read`, `write`, `delete`, `list`, `run`
   * or `unknown`. Treat any other word as `unknown`.
   */
  use: string;
  /** Whether the call also uses what is below the path. */
  recursive: boolean;
  /**
   * False if the path is a pattern or holds an unknown expansion, if only some
   * of what is below it is used, or if it is reached only when an earlier step
   * fails. The files that a pattern matches now are listed too.
   */
  exact: boolean;
}

/** One connection that a call makes. */
export interface NetworkEffect {
  /** The name or address of the other machine. Null if it cannot be told. */
  host: string | null;
  /**
   * Whether the connection carries data from this machine, as an upload does.
   */
  sends: boolean;
  /** The URL, if the call gives one. */
  url?: string;
}

/** The server and the tool of an MCP call, spelt the same on every host. */
export interface McpEffect {
  /**
   * The name of the server. Null if it cannot be told, so that an allowlist
   * fails closed.
   */
  server: string | null;
  /** The server's own name for the tool. */
  tool: string;
}

/** A part of a call whose effects cannot be told. */
export interface OpaqueEffect {
  /**
   * What cannot be told: an `argument`, a `command`, inline `code`, a `script`,
   * a `program` or a `tool`. It is `syntax` for text that does not parse, and
   * `limit` if the analysis reached one. A later release may add kinds.
   */
  kind: string;
  /** The part of the call that is meant. */
  text: string;
}

/** What a tool call does, as far as that can be told without running it. */
export interface Effects {
  /** The programs that the call runs, those inside wrappers included. */
  commands: CommandEffect[];
  /** The local files and folders that the call uses. */
  files: FileEffect[];
  /** The connections that the call makes. */
  network: NetworkEffect[];
  /** The server and the tool. Present exactly when the call is an MCP call. */
  mcp?: McpEffect;
  /**
   * Whatever cannot be told. If there is any, the call may do more than the
   * other fields say.
   */
  opaque: OpaqueEffect[];
}

/** One hook event, in the same shape for every host. */
export interface ToolCallEvent {
  /** The version of the wire format. */
  schema_version: typeof SCHEMA_VERSION;
  /** The moment at which the hook runs. */
  event: EventKind;
  /**
   * The canonical name of the tool, or the host's name for a tool that has
   * none. Null when there is no tool.
   */
  tool: string | null;
  /** The arguments of the tool. A submitted prompt is `input.prompt`. */
  input: JsonObject;
  /** The result of the tool, in the host's shape. Null differs from absent. */
  response?: Json;
  /**
   * False means that a deny is only advice. On `post_tool`, true means that
   * this result can be withheld.
   */
  this_call_vetoable: boolean;
  /** Where the event came from. */
  meta: EventMeta;
  /** What the call does. It is sent only if the hook runs with `--effects`. */
  effects?: Effects;
}

/** A judge's answer to one event. */
export interface Verdict {
  /** What the judge decides. */
  decision: Decision;
  /**
   * Why. The model reads the reason for a deny, and the person that for an ask.
   */
  reason?: string;
  /** The whole new input of the tool, on `pre_tool`. */
  mutated_input?: JsonObject;
  /**
   * What the model reads in place of the result, on `post_tool`. Null differs
   * from absent.
   */
  mutated_output?: Json;
  /** Text to put before the model. */
  additional_context?: string;
  /**
   * Text for the person alone, never the model. Dropped where the host has no
   * such channel.
   */
  user_message?: string;
  /**
   * Sends the agent back to work with this text, at a `turn_end` or a
   * `subagent_end`. It counts only beside an allow.
   */
  keep_working?: string;
  /**
   * True skips the host's own prompt for this one call, on `pre_tool`. It
   * counts only beside an allow, and only if the hook runs with
   * `--may-approve`.
   */
  approve?: boolean;
  /**
   * The id of the rule behind this verdict, which the ledger keeps unencrypted.
   * No host is sent it. An allow that changes nothing and names a rule is
   * recorded as an alert.
   */
  rule?: string;
}

/** No objection. The host's own permission prompts still apply. */
export declare function allow(): Verdict;

/** Block the call or the prompt, or withhold the result. */
export declare function deny(reason: string): Verdict;

/** Hold the call for a person. Where nobody can be asked, this is a deny. */
export declare function ask(reason: string): Verdict;

export type Judge = (event: ToolCallEvent) => Verdict | Promise<Verdict>;

/**
 * Reads one event from stdin, and writes the judge's verdict to stdout. If it
 * rejects, let the process fail: the hook then follows its fail mode.
 */
export declare function runJudge(judge: Judge): Promise<void>;
