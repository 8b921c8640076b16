// Code generated from contract/contract.yaml by `nox -s gen -- --write`. DO NOT EDIT.

// Package acpcontract holds the control-plane/v1 types, with which one
// guardrail serves every coding agent.
//
// A field that is left out is nil. Where null is itself a value, the field is a
// [json.RawMessage] that holds null. Unknown keys are ignored.
package acpcontract

import (
	"encoding/json"
	"fmt"
	"os"
)

// SchemaVersion is the version of the wire format.
const SchemaVersion = 1

// ControlPlaneSchema names the wire format.
const ControlPlaneSchema = "control-plane/v1"

// The canonical tool names.
const (
	// ToolBash: Runs a command line, in any shell. An argv list arrives as the
	// equivalent line.
	ToolBash = "Bash"

	// ToolEdit: Changes, moves or deletes a file. new_string is the text being
	// written, where the payload holds it.
	ToolEdit = "Edit"

	// ToolWrite: Creates or replaces a file. content is the text being written.
	ToolWrite = "Write"

	// ToolRead: Reads a file or views an image.
	ToolRead = "Read"

	// ToolWebFetch: Fetches a URL.
	ToolWebFetch = "WebFetch"

	// ToolGrep: Searches inside files for pattern, below path if the call gives
	// one.
	ToolGrep = "Grep"

	// ToolGlob: Finds files whose names match pattern, below path if the call
	// gives one.
	ToolGlob = "Glob"

	// ToolWebSearch: Searches the web for query.
	ToolWebSearch = "WebSearch"
)

// ToolInputKeys gives, for each modelled tool, the key of its input that always
// holds a string.
var ToolInputKeys = map[string]string{
	ToolBash:     "command",
	ToolEdit:     "file_path",
	ToolWrite:    "file_path",
	ToolRead:     "file_path",
	ToolWebFetch: "url",
}

// EventKind: The moment at which a hook runs.
type EventKind string

// The values of [EventKind].
const (
	// EventKindPreTool: A tool is about to run, or the host is about to ask
	// permission for it.
	EventKindPreTool EventKind = "pre_tool"

	// EventKindPostTool: A tool has run or failed, and the model has not yet read
	// the result.
	EventKindPostTool EventKind = "post_tool"

	// EventKindPromptSubmit: A prompt is about to go to the model.
	EventKindPromptSubmit EventKind = "prompt_submit"

	// EventKindSessionStart: A session starts or resumes.
	EventKindSessionStart EventKind = "session_start"

	// EventKindUnknown: Any other event. Its name and its fields are kept in meta.
	EventKindUnknown EventKind = "unknown"
)

// Decision: What a judge decides.
type Decision string

// The values of [Decision].
const (
	// DecisionAllow: No objection. The host's own permission prompts still apply.
	DecisionAllow Decision = "allow"

	// DecisionDeny: Block the call or the prompt, or withhold the result.
	DecisionDeny Decision = "deny"

	// DecisionAsk: Hold the call for a person. Where nobody can be asked, this is
	// a deny.
	DecisionAsk Decision = "ask"
)

// IntegrationMode: How a guard is attached to its host.
type IntegrationMode string

// The values of [IntegrationMode].
const (
	// IntegrationModeExternalHook: The host starts a process and obeys its reply.
	IntegrationModeExternalHook IntegrationMode = "external_hook"

	// IntegrationModeInProcess: The host calls a plugin and obeys its reply.
	IntegrationModeInProcess IntegrationMode = "in_process"

	// IntegrationModeObserveOnly: The host reports the event, and nothing says
	// that it obeys.
	IntegrationModeObserveOnly IntegrationMode = "observe_only"
)

// EventMeta: Where an event came from.
type EventMeta struct {
	// The id of the host, such as claude.
	Agent string `json:"agent"`

	// The host's name for the event, verbatim. Empty if the payload names none.
	NativeEvent string `json:"native_event"`

	// How the guard is attached to the host.
	IntegrationMode IntegrationMode `json:"integration_mode"`

	// Whether the host has a permission gate of its own.
	PrimaryGatePresent bool `json:"primary_gate_present"`

	// Every top-level field of the payload that the parse did not use, verbatim.
	Passthrough map[string]any `json:"passthrough"`

	// The host's name for the tool. Present exactly when there is a tool.
	NativeTool *string `json:"native_tool,omitzero"`

	// The host's id for the conversation.
	SessionID *string `json:"session_id,omitzero"`

	// Where this call runs: the tool's own directory argument, else the host's
	// working directory, else the workspace root.
	Cwd *string `json:"cwd,omitzero"`

	// The host's permission mode, verbatim.
	PermissionMode *string `json:"permission_mode,omitzero"`

	// The file in which the host keeps the conversation.
	TranscriptPath *string `json:"transcript_path,omitzero"`

	// The point in the agent's life that an unknown event marks: turn_end,
	// subagent_start, subagent_end, compaction or session_end. A later release may
	// add words. It is sent only if the hook runs with --lifecycle.
	Moment *string `json:"moment,omitzero"`

	// What the model said last, at a turn_end or a subagent_end, where the host
	// tells.
	LastMessage *string `json:"last_message,omitzero"`

	// At a turn_end or a subagent_end: how many times in a row a hook has sent the
	// agent back to work. It is 0 when the agent first wants to stop.
	Continuations *int64 `json:"continuations,omitzero"`
}

// GetNativeTool returns NativeTool, or "" if there is none.
func (e EventMeta) GetNativeTool() string {
	if e.NativeTool == nil {
		return ""
	}
	return *e.NativeTool
}

// GetSessionID returns SessionID, or "" if there is none.
func (e EventMeta) GetSessionID() string {
	if e.SessionID == nil {
		return ""
	}
	return *e.SessionID
}

// GetCwd returns Cwd, or "" if there is none.
func (e EventMeta) GetCwd() string {
	if e.Cwd == nil {
		return ""
	}
	return *e.Cwd
}

// GetPermissionMode returns PermissionMode, or "" if there is none.
func (e EventMeta) GetPermissionMode() string {
	if e.PermissionMode == nil {
		return ""
	}
	return *e.PermissionMode
}

// GetTranscriptPath returns TranscriptPath, or "" if there is none.
func (e EventMeta) GetTranscriptPath() string {
	if e.TranscriptPath == nil {
		return ""
	}
	return *e.TranscriptPath
}

// GetMoment returns Moment, or "" if there is none.
func (e EventMeta) GetMoment() string {
	if e.Moment == nil {
		return ""
	}
	return *e.Moment
}

// GetLastMessage returns LastMessage, or "" if there is none.
func (e EventMeta) GetLastMessage() string {
	if e.LastMessage == nil {
		return ""
	}
	return *e.LastMessage
}

// CommandEffect: One program that a call runs, with its arguments read by that
// program's grammar.
type CommandEffect struct {
	// The name of the program in lower case, with no folder and no .exe.
	Program string `json:"program"`

	// The arguments after the name, in order and without their quotes.
	Args []string `json:"args"`

	// The words that name the subcommand, such as stash and drop for git.
	Subcommand []string `json:"subcommand"`

	// The long name of every option given, with or without a value, and without
	// its dashes: force for both -f and --force.
	Flags []string `json:"flags"`

	// The arguments that are neither the subcommand, an option nor an option's
	// value.
	Operands []string `json:"operands"`

	// The directory in which the program runs.
	Directory string `json:"directory"`

	// Where the program runs: local, or another place such as ssh, container,
	// cluster or wsl. The paths of a command in another place are not listed as
	// files.
	Place string `json:"place"`

	// The values of each option that has any, by the option's long name.
	Options map[string][]string `json:"options"`

	// Whether every argument is known. False if one depends on an expansion.
	Exact bool `json:"exact"`

	// The text of a heredoc that the program reads.
	Stdin *string `json:"stdin,omitzero"`
}

// GetStdin returns Stdin, or "" if there is none.
func (c CommandEffect) GetStdin() string {
	if c.Stdin == nil {
		return ""
	}
	return *c.Stdin
}

// FileEffect: One use of a local file or folder.
type FileEffect struct {
	// The path, with forward slashes. It is absolute, unless it starts with an
	// expansion whose value cannot be told.
	Path string `json:"path"`

	// What the call does with the file: read, write, delete, list, run or unknown.
	// Treat any other word as unknown.
	Use string `json:"use"`

	// Whether the call also uses what is below the path.
	Recursive bool `json:"recursive"`

	// False if the path is a pattern or holds an unknown expansion, if only some
	// of what is below it is used, or if it is reached only when an earlier step
	// fails. The files that a pattern matches now are listed too.
	Exact bool `json:"exact"`
}

// NetworkEffect: One connection that a call makes.
type NetworkEffect struct {
	// The name or address of the other machine. Null if it cannot be told.
	Host *string `json:"host"`

	// Whether the connection carries data from this machine, as an upload does.
	Sends bool `json:"sends"`

	// The URL, if the call gives one.
	URL *string `json:"url,omitzero"`
}

// GetHost returns Host, or "" if there is none.
func (n NetworkEffect) GetHost() string {
	if n.Host == nil {
		return ""
	}
	return *n.Host
}

// GetURL returns URL, or "" if there is none.
func (n NetworkEffect) GetURL() string {
	if n.URL == nil {
		return ""
	}
	return *n.URL
}

// McpEffect: The server and the tool of an MCP call, spelt the same on every
// host.
type McpEffect struct {
	// The name of the server. Null if it cannot be told, so that an allowlist
	// fails closed.
	Server *string `json:"server"`

	// The server's own name for the tool.
	Tool string `json:"tool"`
}

// GetServer returns Server, or "" if there is none.
func (m McpEffect) GetServer() string {
	if m.Server == nil {
		return ""
	}
	return *m.Server
}

// OpaqueEffect: A part of a call whose effects cannot be told.
type OpaqueEffect struct {
	// What cannot be told: an argument, a command, inline code, a script, a
	// program or a tool. It is syntax for text that does not parse, and limit if
	// the analysis reached one. A later release may add kinds.
	Kind string `json:"kind"`

	// The part of the call that is meant.
	Text string `json:"text"`
}

// Effects: What a tool call does, as far as that can be told without running
// it.
type Effects struct {
	// The programs that the call runs, those inside wrappers included.
	Commands []CommandEffect `json:"commands"`

	// The local files and folders that the call uses.
	Files []FileEffect `json:"files"`

	// The connections that the call makes.
	Network []NetworkEffect `json:"network"`

	// The server and the tool. Present exactly when the call is an MCP call.
	MCP *McpEffect `json:"mcp,omitzero"`

	// Whatever cannot be told. If there is any, the call may do more than the
	// other fields say.
	Opaque []OpaqueEffect `json:"opaque"`
}

// ToolCallEvent: One hook event, in the same shape for every host.
type ToolCallEvent struct {
	// The version of the wire format.
	SchemaVersion int `json:"schema_version"`

	// The moment at which the hook runs.
	Event EventKind `json:"event"`

	// The canonical name of the tool, or the host's name for a tool that has none.
	// Null when there is no tool.
	Tool *string `json:"tool"`

	// The arguments of the tool. A submitted prompt is input.prompt.
	Input map[string]any `json:"input"`

	// The result of the tool, in the host's shape. Null differs from absent.
	Response json.RawMessage `json:"response,omitzero"`

	// False means that a deny is only advice. On post_tool, true means that this
	// result can be withheld.
	ThisCallVetoable bool `json:"this_call_vetoable"`

	// Where the event came from.
	Meta EventMeta `json:"meta"`

	// What the call does. It is sent only if the hook runs with --effects.
	Effects *Effects `json:"effects,omitzero"`
}

// GetTool returns Tool, or "" if there is none.
func (t ToolCallEvent) GetTool() string {
	if t.Tool == nil {
		return ""
	}
	return *t.Tool
}

// Verdict: A judge's answer to one event.
type Verdict struct {
	// What the judge decides.
	Decision Decision `json:"decision"`

	// Why. The model reads the reason for a deny, and the person that for an ask.
	Reason *string `json:"reason,omitzero"`

	// The whole new input of the tool, on pre_tool.
	MutatedInput map[string]any `json:"mutated_input,omitzero"`

	// What the model reads in place of the result, on post_tool. Null differs from
	// absent.
	MutatedOutput json.RawMessage `json:"mutated_output,omitzero"`

	// Text to put before the model.
	AdditionalContext *string `json:"additional_context,omitzero"`

	// Text for the person alone, never the model. Dropped where the host has no
	// such channel.
	UserMessage *string `json:"user_message,omitzero"`

	// Sends the agent back to work with this text, at a turn_end or a
	// subagent_end. It counts only beside an allow.
	KeepWorking *string `json:"keep_working,omitzero"`

	// True skips the host's own prompt for this one call, on pre_tool. It counts
	// only beside an allow, and only if the hook runs with --may-approve.
	Approve *bool `json:"approve,omitzero"`

	// The id of the rule behind this verdict, which the ledger keeps unencrypted.
	// No host is sent it. An allow that changes nothing and names a rule is
	// recorded as an alert.
	Rule *string `json:"rule,omitzero"`
}

// GetReason returns Reason, or "" if there is none.
func (v Verdict) GetReason() string {
	if v.Reason == nil {
		return ""
	}
	return *v.Reason
}

// GetAdditionalContext returns AdditionalContext, or "" if there is none.
func (v Verdict) GetAdditionalContext() string {
	if v.AdditionalContext == nil {
		return ""
	}
	return *v.AdditionalContext
}

// GetUserMessage returns UserMessage, or "" if there is none.
func (v Verdict) GetUserMessage() string {
	if v.UserMessage == nil {
		return ""
	}
	return *v.UserMessage
}

// GetKeepWorking returns KeepWorking, or "" if there is none.
func (v Verdict) GetKeepWorking() string {
	if v.KeepWorking == nil {
		return ""
	}
	return *v.KeepWorking
}

// GetRule returns Rule, or "" if there is none.
func (v Verdict) GetRule() string {
	if v.Rule == nil {
		return ""
	}
	return *v.Rule
}

// Allow: No objection. The host's own permission prompts still apply.
func Allow() Verdict {
	return Verdict{Decision: DecisionAllow}
}

// Deny: Block the call or the prompt, or withhold the result.
func Deny(reason string) Verdict {
	return Verdict{Decision: DecisionDeny, Reason: &reason}
}

// Ask: Hold the call for a person. Where nobody can be asked, this is a deny.
func Ask(reason string) Verdict {
	return Verdict{Decision: DecisionAsk, Reason: &reason}
}

// RunJudge reads one event from stdin, and writes the judge's verdict to stdout.
// Numbers in the event are [json.Number], so a rewrite loses no digits. On an
// error, exit non-zero: the hook then follows its fail mode.
func RunJudge(judge func(ToolCallEvent) (Verdict, error)) error {
	decoder := json.NewDecoder(os.Stdin)
	decoder.UseNumber()
	var event ToolCallEvent
	if err := decoder.Decode(&event); err != nil {
		return fmt.Errorf("reading the event: %w", err)
	}
	if event.SchemaVersion != SchemaVersion {
		return fmt.Errorf("stdin is not a %s event", ControlPlaneSchema)
	}
	verdict, err := judge(event)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(verdict)
}
