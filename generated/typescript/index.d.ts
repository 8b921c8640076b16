// Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.

/** Any JSON value. */
export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export declare const SCHEMA_VERSION: 1;
export declare const CONTROL_PLANE_SCHEMA: "control-plane/v1";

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
