// Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.

//! The `control-plane/v1` types, with which one guardrail serves every coding agent.
//!
//! A field that is left out is `None`. Where null is itself a value, it is `Some(Value::Null)`.
//! Unknown keys are ignored.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Deserialize, Deserializer, Serialize};
pub use serde_json::{Map, Value};

/// The version of the wire format.
pub const SCHEMA_VERSION: u32 = 1;

/// The name of the wire format.
pub const CONTROL_PLANE_SCHEMA: &str = "control-plane/v1";

/// The canonical values of [`ToolCallEvent::tool`]. Any other tool keeps its host's name.
pub mod tool {
    /// Runs a command line, in any shell. An argv list arrives as the equivalent line.
    pub const BASH: &str = "Bash";
    /// Changes, moves or deletes a file. `new_string` is the text being written, where the payload
    /// holds it.
    pub const EDIT: &str = "Edit";
    /// Creates or replaces a file. `content` is the text being written.
    pub const WRITE: &str = "Write";
    /// Reads a file or views an image.
    pub const READ: &str = "Read";
    /// Fetches a URL.
    pub const WEB_FETCH: &str = "WebFetch";
    /// Searches inside files for `pattern`, below `path` if the call gives one.
    pub const GREP: &str = "Grep";
    /// Finds files whose names match `pattern`, below `path` if the call gives one.
    pub const GLOB: &str = "Glob";
    /// Searches the web for `query`.
    pub const WEB_SEARCH: &str = "WebSearch";
}

/// For a modelled tool, the key of its input that always holds a string.
#[must_use]
pub fn tool_input_key(tool: &str) -> Option<&'static str> {
    match tool {
        "Bash" => Some("command"),
        "Edit" | "Write" | "Read" => Some("file_path"),
        "WebFetch" => Some("url"),
        _ => None,
    }
}

/// The moment at which a hook runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// A tool is about to run, or the host is about to ask permission for it.
    PreTool,
    /// A tool has run or failed, and the model has not yet read the result.
    PostTool,
    /// A prompt is about to go to the model.
    PromptSubmit,
    /// A session starts or resumes.
    SessionStart,
    /// Any other event. Its name and its fields are kept in `meta`.
    Unknown,
}

/// What a judge decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// No objection. The host's own permission prompts still apply.
    Allow,
    /// Block the call or the prompt, or withhold the result.
    Deny,
    /// Hold the call for a person. Where nobody can be asked, this is a deny.
    Ask,
}

/// How a guard is attached to its host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IntegrationMode {
    /// The host starts a process and obeys its reply.
    ExternalHook,
    /// The host calls a plugin and obeys its reply.
    InProcess,
    /// The host reports the event, and nothing says that it obeys.
    ObserveOnly,
}

/// Where an event came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EventMeta {
    /// The id of the host, such as `claude`.
    pub agent: String,
    /// The host's name for the event, verbatim. Empty if the payload names none.
    pub native_event: String,
    /// How the guard is attached to the host.
    pub integration_mode: IntegrationMode,
    /// Whether the host has a permission gate of its own.
    pub primary_gate_present: bool,
    /// Every top-level field of the payload that the parse did not use, verbatim.
    pub passthrough: Map<String, Value>,
    /// The host's name for the tool. Present exactly when there is a tool.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub native_tool: Option<String>,
    /// The host's id for the conversation.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    /// Where this call runs: the tool's own directory argument, else the host's working directory,
    /// else the workspace root.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// The host's permission mode, verbatim.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permission_mode: Option<String>,
    /// The file in which the host keeps the conversation.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript_path: Option<String>,
    /// The point in the agent's life that an `unknown` event marks: `turn_end`, `subagent_start`,
    /// `subagent_end`, `compaction` or `session_end`. A later release may add words. It is sent
    /// only if the hook runs with `--lifecycle`.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moment: Option<String>,
    /// What the model said last, at a `turn_end` or a `subagent_end`, where the host tells.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_message: Option<String>,
    /// At a `turn_end` or a `subagent_end`: how many times in a row a hook has sent the agent back
    /// to work. It is 0 when the agent first wants to stop.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub continuations: Option<i64>,
}

/// One program that a call runs, with its arguments read by that program's grammar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CommandEffect {
    /// The name of the program in lower case, with no folder and no `.exe`.
    pub program: String,
    /// The arguments after the name, in order and without their quotes.
    pub args: Vec<String>,
    /// The words that name the subcommand, such as `stash` and `drop` for git.
    pub subcommand: Vec<String>,
    /// The long name of every option given, with or without a value, and without its dashes:
    /// `force` for both `-f` and `--force`.
    pub flags: Vec<String>,
    /// The arguments that are neither the subcommand, an option nor an option's value.
    pub operands: Vec<String>,
    /// The directory in which the program runs.
    pub directory: String,
    /// Where the program runs: `local`, or another place such as `ssh`, `container`, `cluster` or
    /// `wsl`. The paths of a command in another place are not listed as files.
    pub place: String,
    /// The values of each option that has any, by the option's long name.
    pub options: BTreeMap<String, Vec<String>>,
    /// Whether every argument is known. False if one depends on an expansion.
    pub exact: bool,
    /// The text of a heredoc that the program reads.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdin: Option<String>,
}

/// One use of a local file or folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileEffect {
    /// The path, with forward slashes. It is absolute, unless it starts with an expansion whose
    /// value cannot be told.
    pub path: String,
    /// What the call does with the file: `read`, `write`, `delete`, `list`, `run` or `unknown`.
    /// Treat any other word as `unknown`.
    pub r#use: String,
    /// Whether the call also uses what is below the path.
    pub recursive: bool,
    /// False if the path is a pattern or holds an unknown expansion, if only some of what is below
    /// it is used, or if it is reached only when an earlier step fails. The files that a pattern
    /// matches now are listed too.
    pub exact: bool,
}

/// One connection that a call makes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NetworkEffect {
    /// The name or address of the other machine. Null if it cannot be told.
    #[serde(deserialize_with = "Option::deserialize")]
    pub host: Option<String>,
    /// Whether the connection carries data from this machine, as an upload does.
    pub sends: bool,
    /// The URL, if the call gives one.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// The server and the tool of an MCP call, spelt the same on every host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct McpEffect {
    /// The name of the server. Null if it cannot be told, so that an allowlist fails closed.
    #[serde(deserialize_with = "Option::deserialize")]
    pub server: Option<String>,
    /// The server's own name for the tool.
    pub tool: String,
}

/// A part of a call whose effects cannot be told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OpaqueEffect {
    /// What cannot be told: an `argument`, a `command`, inline `code`, a `script`, a `program` or a
    /// `tool`. It is `syntax` for text that does not parse, and `limit` if the analysis reached
    /// one. A later release may add kinds.
    pub kind: String,
    /// The part of the call that is meant.
    pub text: String,
}

/// What a tool call does, as far as that can be told without running it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effects {
    /// The programs that the call runs, those inside wrappers included.
    pub commands: Vec<CommandEffect>,
    /// The local files and folders that the call uses.
    pub files: Vec<FileEffect>,
    /// The connections that the call makes.
    pub network: Vec<NetworkEffect>,
    /// The server and the tool. Present exactly when the call is an MCP call.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mcp: Option<McpEffect>,
    /// Whatever cannot be told. If there is any, the call may do more than the other fields say.
    pub opaque: Vec<OpaqueEffect>,
}

/// One hook event, in the same shape for every host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ToolCallEvent {
    /// The version of the wire format.
    pub schema_version: u32,
    /// The moment at which the hook runs.
    pub event: EventKind,
    /// The canonical name of the tool, or the host's name for a tool that has none. Null when there
    /// is no tool.
    #[serde(deserialize_with = "Option::deserialize")]
    pub tool: Option<String>,
    /// The arguments of the tool. A submitted prompt is `input.prompt`.
    pub input: Map<String, Value>,
    /// The result of the tool, in the host's shape. Null differs from absent.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response: Option<Value>,
    /// False means that a deny is only advice. On `post_tool`, true means that this result can be
    /// withheld.
    pub this_call_vetoable: bool,
    /// Where the event came from.
    pub meta: EventMeta,
    /// What the call does. It is sent only if the hook runs with `--effects`.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effects: Option<Effects>,
}

/// A judge's answer to one event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// What the judge decides.
    pub decision: Decision,
    /// Why. The model reads the reason for a deny, and the person that for an ask.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The whole new input of the tool, on `pre_tool`.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutated_input: Option<Map<String, Value>>,
    /// What the model reads in place of the result, on `post_tool`. Null differs from absent.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutated_output: Option<Value>,
    /// Text to put before the model.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_context: Option<String>,
    /// Text for the person alone, never the model. Dropped where the host has no such channel.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_message: Option<String>,
    /// Sends the agent back to work with this text, at a `turn_end` or a `subagent_end`. It counts
    /// only beside an allow.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_working: Option<String>,
    /// True skips the host's own prompt for this one call, on `pre_tool`. It counts only beside an
    /// allow, and only if the hook runs with `--may-approve`.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approve: Option<bool>,
    /// The id of the rule behind this verdict, which the ledger keeps unencrypted. No host is sent
    /// it. An allow that changes nothing and names a rule is recorded as an alert.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
}

impl Verdict {
    fn new(decision: Decision) -> Self {
        Self {
            decision,
            reason: None,
            mutated_input: None,
            mutated_output: None,
            additional_context: None,
            user_message: None,
            keep_working: None,
            approve: None,
            rule: None,
        }
    }

    /// No objection. The host's own permission prompts still apply.
    #[must_use]
    pub fn allow() -> Self {
        Self::new(Decision::Allow)
    }

    /// Block the call or the prompt, or withhold the result.
    #[must_use]
    pub fn deny(reason: impl Into<String>) -> Self {
        Self::new(Decision::Deny).with_reason(reason)
    }

    /// Hold the call for a person. Where nobody can be asked, this is a deny.
    #[must_use]
    pub fn ask(reason: impl Into<String>) -> Self {
        Self::new(Decision::Ask).with_reason(reason)
    }

    /// Sets [`Self::reason`].
    #[must_use]
    pub fn with_reason(mut self, value: impl Into<String>) -> Self {
        self.reason = Some(value.into());
        self
    }

    /// Sets [`Self::mutated_input`].
    #[must_use]
    pub fn with_mutated_input(mut self, value: impl Into<Map<String, Value>>) -> Self {
        self.mutated_input = Some(value.into());
        self
    }

    /// Sets [`Self::mutated_output`].
    #[must_use]
    pub fn with_mutated_output(mut self, value: impl Into<Value>) -> Self {
        self.mutated_output = Some(value.into());
        self
    }

    /// Sets [`Self::additional_context`].
    #[must_use]
    pub fn with_additional_context(mut self, value: impl Into<String>) -> Self {
        self.additional_context = Some(value.into());
        self
    }

    /// Sets [`Self::user_message`].
    #[must_use]
    pub fn with_user_message(mut self, value: impl Into<String>) -> Self {
        self.user_message = Some(value.into());
        self
    }

    /// Sets [`Self::keep_working`].
    #[must_use]
    pub fn with_keep_working(mut self, value: impl Into<String>) -> Self {
        self.keep_working = Some(value.into());
        self
    }

    /// Sets [`Self::approve`].
    #[must_use]
    pub fn with_approve(mut self, value: impl Into<bool>) -> Self {
        self.approve = Some(value.into());
        self
    }

    /// Sets [`Self::rule`].
    #[must_use]
    pub fn with_rule(mut self, value: impl Into<String>) -> Self {
        self.rule = Some(value.into());
        self
    }
}

/// Reads a key that is there. Serde's own `Option` would take null for a key left out.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// Reads one event from stdin, and writes the judge's verdict to stdout.
///
/// # Errors
///
/// If stdin holds no event, or a stream fails. Return the error from `main`: the hook then follows
/// its fail mode.
pub fn run_judge(judge: impl FnOnce(ToolCallEvent) -> Verdict) -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let mut reader = serde_json::Deserializer::from_str(&text);
    // The hook bounds the depth, above serde_json's own limit.
    reader.disable_recursion_limit();
    let event = ToolCallEvent::deserialize(&mut reader)?;
    if event.schema_version != SCHEMA_VERSION {
        let problem = format!("stdin is not a {CONTROL_PLANE_SCHEMA} event");
        return Err(io::Error::new(io::ErrorKind::InvalidData, problem));
    }
    let verdict = serde_json::to_string(&judge(event))?;
    writeln!(io::stdout(), "{verdict}")
}
