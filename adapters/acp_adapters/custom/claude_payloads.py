"""Any host's event as the payload that Claude Code would send, for a hook that expects one."""

from __future__ import annotations

from functools import lru_cache

from acp_adapters import patches
from acp_adapters.engine import HostAdapter
from acp_adapters.mcp_names import tool_name
from acp_adapters.origin import origin_of
from acp_adapters.paths import at_home
from acp_adapters.payload import MCP_PREFIX
from acp_adapters.registry import ADAPTERS
from acp_adapters.results import as_text, texts
from acp_adapters.templates import fill
from acp_adapters.values import same
from acp_contract import ABSENT, EventKind
from acp_contract._hosts import CONTINUING_MOMENTS, DESCRIPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_contract import ToolCallEvent

    Json = dict[str, Any]
    McpCall = tuple[str | None, str]

AGENT = "claude"
_HOST = DESCRIPTIONS[AGENT]()
PRE_TOOL, POST_TOOL, PROMPT, SESSION_START = (
    str(_HOST["main_events"][kind])
    for kind in ("pre_tool", "post_tool", "prompt_submit", "session_start")
)
TOOL_FAILED = "PostToolUseFailure"
TOOL_EVENTS = (PRE_TOOL, POST_TOOL, TOOL_FAILED)
MOMENTS: Mapping[str, str] = _HOST["moments"]
"""The events that we can give only with `--lifecycle`, and the moment that each is."""
EVENTS = (*TOOL_EVENTS, PROMPT, SESSION_START, *MOMENTS)
"""The events of Claude Code that we can give a hook."""

# The field that an event's matchers are held against, and its values. The first is the default.
_MATCHED_FIELDS = {
    SESSION_START: ("source", ("startup", "resume", "clear", "compact")),
    "PreCompact": ("trigger", ("auto", "manual")),
    "SessionEnd": ("reason", ("other", "clear", "logout", "prompt_input_exit")),
    "SubagentStart": ("agent_type", ("general-purpose",)),
    "SubagentStop": ("agent_type", ("general-purpose",)),
}
_MODES = ("default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")
# For each tool, the keys that Claude Code always sends, and those that it may send.
_INPUT_KEYS = {
    "Bash": (("command",), ("description", "run_in_background")),
    "Read": (("file_path",), ("offset", "limit")),
    "Write": (("file_path", "content"), ()),
    "Edit": (("file_path", "old_string", "new_string"), ("replace_all",)),
    "WebFetch": (("url", "prompt"), ()),
    "WebSearch": (("query",), ()),
    "Grep": (("pattern",), ("path", "glob", "output_mode")),
    "Glob": (("pattern",), ("path",)),
}
# What other hosts call a key that has no canonical name.
_OTHER_NAMES = {
    "glob": ("include", "include_pattern"),
    "replace_all": ("replaceAll", "allow_multiple"),
    "run_in_background": ("is_background",),
}
_INCIDENTAL_KEYS = ("description", "timeout")
_SAMPLE_OF = {"Bash": "shell", "Read": "read", "WebFetch": "fetch"}
_UNKNOWN_SERVER = "unknown"


def event_name(event: ToolCallEvent) -> str | None:
    """Return the event of Claude Code that this one stands for, or None if there is none."""
    if event.event is EventKind.UNKNOWN:
        return next((name for name, each in MOMENTS.items() if each == event.meta.moment), None)
    if event.event is EventKind.POST_TOOL and event.meta.native_event.endswith("Failure"):
        return TOOL_FAILED
    return str(_HOST["main_events"][event.event])


def may_be_mcp(event: ToolCallEvent) -> bool:
    """Return whether the event's tool may need the name of an MCP server to be looked up."""
    return event.tool is not None and event.tool not in _INPUT_KEYS and not _is_native(event)


def _is_native(event: ToolCallEvent) -> bool:
    return event.meta.agent == AGENT and isinstance(event.native, dict)


class ClaudePayload:
    """One target of an event in Claude Code's terms, and the way back from those terms.

    `name` is the event's `event_name`, and `mcp` its server and tool, if it is an MCP call.
    `made_up_id` stands in for each id that the host does not give.
    """

    def __init__(
        self, event: ToolCallEvent, name: str, cwd: str, made_up_id: str, mcp: McpCall | None = None
    ) -> None:
        self._event, self.name = event, name
        adapter = ADAPTERS.get(event.meta.agent)
        self._adapter = adapter if isinstance(adapter, HostAdapter) else None
        self._sources: dict[str, str] | None = None
        """The key of our input behind each key of `tool_input`. None if they are the same."""
        self.shows_all = True
        """False if the call does more than the payload can say, as when a patch deletes a file."""
        self.fields: Json = {}
        if _is_native(event):
            self._take_native_fields()
        elif name in TOOL_EVENTS:
            self._translate_call(mcp)
        self.fields = self._required_fields(cwd, made_up_id) | self.fields
        self.fields["hook_event_name"] = name

    @property
    def session(self) -> str:
        """The id of the session, as the hook is told it."""
        return as_text(self.fields["session_id"])

    @property
    def matched_value(self) -> str | None:
        """What a matcher is held against. None if the event ignores matchers."""
        if self.name in TOOL_EVENTS:
            return as_text(self.fields.get("tool_name"))
        if self.name in _MATCHED_FIELDS:
            return as_text(self.fields.get(_MATCHED_FIELDS[self.name][0]))
        return None

    @property
    def call(self) -> tuple[str, Json] | None:
        """The name and the input of the tool, or None for an event with no tool."""
        if self.name not in TOOL_EVENTS:
            return None
        arguments = self.fields.get("tool_input")
        return self.matched_value or "", arguments if isinstance(arguments, dict) else {}

    def _required_fields(self, cwd: str, made_up_id: str) -> Json:
        """Return the fields that hooks count on, apart from those about the tool."""
        meta = self._event.meta
        fields: Json = {
            "session_id": meta.session_id or made_up_id,
            "transcript_path": meta.transcript_path or "",
            "cwd": cwd,
        }
        if self.name in TOOL_EVENTS:
            fields["tool_use_id"] = origin_of(self._event, {}).call_id or made_up_id
        if _is_native(self._event):
            return fields
        mode = meta.permission_mode
        fields["permission_mode"] = mode if mode in _MODES else _MODES[0]
        if self.name == PROMPT:
            fields["prompt"] = self._event.input.get("prompt", "")
        if self.name in _MATCHED_FIELDS:
            key, values = _MATCHED_FIELDS[self.name]
            told = meta.passthrough.get(key)
            is_known = told in values or (key == "agent_type" and isinstance(told, str))
            fields[key] = told if is_known else values[0]
        if meta.moment in CONTINUING_MOMENTS:
            fields["stop_hook_active"] = bool(meta.continuations)
            fields["last_assistant_message"] = meta.last_message or ""
        if meta.moment == "compaction":
            fields["custom_instructions"] = ""
        if "agent_type" in fields:
            fields["agent_id"] = as_text(meta.passthrough.get("agent_id")) or made_up_id
        return fields

    def _take_native_fields(self) -> None:
        """Use Claude Code's own payload, with what earlier judges have rewritten or redacted."""
        event = self._event
        self.fields = dict(event.native) if isinstance(event.native, dict) else {}
        if self.name == PRE_TOOL and self._adapter:
            arguments = self._adapter._rewritten_input(event, event.input)
            self.fields["tool_input"] = event.input if arguments is None else arguments
        elif event.response is not ABSENT:
            key = "error" if self.name == TOOL_FAILED else "tool_response"
            self.fields[key] = event.response

    def _translate_call(self, mcp: McpCall | None) -> None:
        """Set the fields about the tool, for another host's call."""
        event = self._event
        tool, arguments = event.tool or "", dict(event.input)
        if mcp:
            tool = _mcp_name(tool, *mcp)
        elif tool in _INPUT_KEYS:
            tool, arguments = self._built_in_call(tool)
        self.fields = {"tool_name": tool, "tool_input": arguments}
        if self.name == TOOL_FAILED:
            self.fields |= {"error": self._result_text(), "is_interrupt": False}
        elif self.name == POST_TOOL:
            self.fields["tool_response"] = _result(tool, arguments, self._result_text())

    def _built_in_call(self, tool: str) -> tuple[str, Json]:
        """Return the name and the input of Claude Code's tool for the event's canonical one."""
        data = self._event.input
        kind, removed = self._patch_section()
        if kind == patches.ADD:
            self._sources = {"file_path": "file_path", "content": "new_string"}
            return "Write", {key: data.get(ours, "") for key, ours in self._sources.items()}
        required, optional = _INPUT_KEYS[tool]
        self._sources = {}
        for key in (*required, *optional):
            names = (name for name in (key, *_OTHER_NAMES.get(key, ())) if name in data)
            if (name := next(names, None)) and data[name] is not None:
                self._sources[key] = name
        arguments = dict.fromkeys(required, "")
        arguments |= {key: data[ours] for key, ours in self._sources.items()}
        if tool == "Edit" and "old_string" not in self._sources:
            arguments["old_string"] = removed
            self.shows_all = kind == patches.UPDATE
        return tool, arguments

    def _patch_section(self) -> tuple[str | None, str]:
        """Return what a patch does to this target, and the lines that it removes there."""
        if self._adapter is None or self._event.tool != "Edit":
            return None, ""
        payload = self._adapter._payload_of(self._event)
        alias, data = self._adapter._alias(payload) or {}, self._event.input
        if alias.get("form") != "patch":
            return None, ""
        sources = tuple(text for key in alias["source"] if isinstance(text := data.get(key), str))
        sections = _sections(self._adapter, sources, self._event.meta.cwd, payload.home)
        return sections.get(data.get("file_path", ""), (None, ""))

    def _result_text(self) -> str:
        """Return the text that the model reads of the tool's result."""
        event, adapter = self._event, self._adapter
        result = None if event.response is ABSENT else event.response
        if adapter is None:
            return "\n".join(texts(result))
        if isinstance(result, dict):
            keys = (key for key in adapter._host["results"]["text_keys"] if key in result)
            result = next((result[key] for key in keys), result)
        found = texts(result, lambda parent, key: adapter.is_text(event, parent, key))
        return "\n".join(filter(None, dict.fromkeys(found)))

    # From a hook's reply back to our terms

    def canonical_input(self, updated: Json) -> Json | None:
        """Return our input for a hook's `updatedInput`, or None if the call cannot hold it."""
        event = self._event
        if _is_native(event) and self._adapter:
            call = self._adapter._call(self._adapter._payload_of(event))
            return call.with_arguments(updated).input if call else updated
        if self._sources is None:
            return updated
        sent, data = self.fields["tool_input"], dict(event.input)
        for key in sent.keys() - updated.keys():
            data.pop(self._sources.get(key, ""), None)
        for key, value in updated.items():
            if key in sent and same(value, sent[key]):
                continue
            if key in self._sources:
                data[self._sources[key]] = value
            elif key not in _INCIDENTAL_KEYS:
                return None
        return data

    def canonical_output(self, updated: Any) -> Any:
        """Return our `mutated_output` for a hook's `updatedToolOutput`."""
        if _is_native(self._event):
            return updated
        from acp_contract._simulation import EFFECTS

        unread = EFFECTS[AGENT]["unread_keys"]
        if same(updated, self.fields.get("tool_response")):
            return ABSENT
        return "\n".join(filter(None, texts(updated, lambda parent, key: key not in unread)))


def _mcp_name(host_name: str, server: str | None, tool: str) -> str:
    """Return Claude Code's name for an MCP tool. It has the prefix even if no server is known."""
    from acp_contract._host_tools import MCP

    if server is None and host_name.startswith(MCP_PREFIX):
        return host_name
    return tool_name(MCP[AGENT], server or _UNKNOWN_SERVER, tool)


def _result(tool: str, arguments: Json, text: str) -> Any:
    """Return a result of one of Claude Code's tools that holds `text`."""
    from acp_contract._simulation import SAMPLES

    path, lines = arguments.get("file_path"), text.splitlines()
    if kind := "mcp" if tool.startswith(MCP_PREFIX) else _SAMPLE_OF.get(tool):
        sizes = {"lines": text.count("\n") + 1, "length": len(text)}
        template = SAMPLES[AGENT]["tools"][kind]["result"]
        return fill(template, output=text, path=path, target=arguments.get("url"), **sizes)
    changed: Json = {"filePath": path, "structuredPatch": [], "userModified": False}
    old, new = arguments.get("old_string"), arguments.get("new_string")
    shapes = {
        "Write": {"type": "create", "content": arguments.get("content"), **changed},
        "Edit": {"oldString": old, "newString": new, **changed},
        "Grep": {"mode": "content", "content": text, "numLines": len(lines), "filenames": []},
        "Glob": {"filenames": lines, "numFiles": len(lines), "truncated": False},
        "WebSearch": {"query": arguments.get("query"), "results": [text]},
    }
    return shapes.get(tool, {"content": [{"type": "text", "text": text}]})


@lru_cache(maxsize=1)  # each target of a patch asks in turn
def _sections(
    adapter: HostAdapter, sources: tuple[str, ...], cwd: str | None, home: str | None
) -> Mapping[str, tuple[str | None, str]]:
    """Return the header and the removed lines for each file. One with two headers has None."""
    found: dict[str, tuple[str | None, str]] = {}
    for source in sources:
        for header, name, lines in patches.sections(source):
            removed = "".join(line[1:] + "\n" for line in lines if line.startswith("-"))
            for path in adapter._readings(at_home(name.strip(), home), cwd):
                found[path] = (
                    (None, found[path][1] + removed) if path in found else (header, removed)
                )
    return found
