"""Reading a host's payload, as the `payload` section of its description says."""

from __future__ import annotations

from acp_adapters.paths import resolve
from acp_adapters.values import decoded
from acp_contract import ABSENT, EventKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    Table = Mapping[str, Any]

MCP_PREFIX = "mcp__"
"""How the canonical name of an MCP tool starts. The whole name is `mcp__<server>__<tool>`."""


class ParsedPayload:
    """What a host's payload says, under our own names. The tool's arguments are still the host's.

    Reading takes each field out of `rest`, but only if its value has the expected type. What is
    left becomes the event's passthrough, so nothing is lost.
    """

    def __init__(self, native: object) -> None:
        self.rest: dict[str, Any] = dict(native) if isinstance(native, dict) else {}
        self.event_name = ""
        self.kind = EventKind.UNKNOWN
        self.tool_name: str | None = None
        self.mcp_name: str | None = None
        """The name that judges see for an MCP tool. None for any other tool."""
        self.arguments: dict[str, Any] = {}
        self.input_is_cut_short = False
        """Whether the host sent only a part of the tool's input."""
        self.response: Any = ABSENT
        self.cwd: str | None = None
        self.home: str | None = None
        """The folder for which the host takes `~` in a path. None if it does not expand `~`."""
        self.session_id: str | None = None
        self.permission_mode: str | None = None
        self.transcript_path: str | None = None
        self.in_subagent = False
        self.parent_session: str | None = None

    def look_up(self, path: str) -> Any:
        """Return the value at a path such as `thread.id` or `roots.0`. None if there is none."""
        value: Any = self.rest
        for step in path.split("."):
            if isinstance(value, dict):
                value = value.get(step)
            elif isinstance(value, list) and step.isdigit() and int(step) < len(value):
                value = value[int(step)]
            else:
                return None
        return value

    def first_text(self, paths: Sequence[str]) -> str | None:
        """Return the first string that is not empty, and leave it where it is."""
        values = (self.look_up(path) for path in paths)
        return next((value for value in values if value and isinstance(value, str)), None)

    def fits(self, when: Table) -> bool:
        """Return whether the payload has one of the listed values at each path of `when`."""
        return all(self.look_up(path) in values for path, values in when.items())

    def fits_any(self, conditions: Sequence[Table]) -> bool:
        """Return whether the payload fits at least one of several conditions."""
        return any(self.fits(when) for when in conditions)

    def take_text(self, paths: Sequence[str]) -> str | None:
        """Take the first string that is not empty. A nested string also stays where it is."""
        for path in paths:
            value = self.look_up(path)
            if isinstance(value, str) and value:
                self.rest.pop(path, None)
                return value
        return None

    def take_fields(self, keys: Sequence[str]) -> dict[str, Any]:
        """Take those of `keys` that the payload has, and return them as one object."""
        return {key: self.rest.pop(key) for key in keys if key in self.rest}

    def take(self, path: str) -> Any:
        """Take the value at a path. A nested value also stays where it is."""
        value = self.look_up(path)
        self.rest.pop(path, None)
        return value

    def take_arguments(self, path: str) -> None:
        """Take the tool's arguments, which are an object or a string that encodes one."""
        given = self.look_up(path)
        value = decoded(given)
        if isinstance(value, dict):
            self.take(path)
            self.arguments = value
        elif isinstance(given, str) and given.startswith('{"'):
            # The text starts as a JSON object but does not decode, so its end is missing.
            self.input_is_cut_short = True

    def first_present(self, paths: Sequence[str]) -> str | None:
        """Return the first of `paths` that the payload has, whatever its value."""
        for path in paths:
            above, _, key = path.rpartition(".")
            parent = self.look_up(above) if above else self.rest
            if isinstance(parent, dict) and key in parent:
                return path
        return None


def payload_table(host: Table, event_name: str) -> Table:
    """Return the `payload` section of a host as it applies to one native event."""
    special = host["special_events"].get(event_name, {})
    return {**host["payload"], **special.get("payload", {})}


def read_payload(native: object, host: Table, *, decodes_bytes: bool = True) -> ParsedPayload:
    """Read any JSON value as a payload of the host that `host` describes. This never raises."""
    payload = ParsedPayload(native)
    payload.event_name = _take_event_name(payload, host)
    table = payload_table(host, payload.event_name)
    payload.kind = _kind_of(payload, host, table)
    _read_session(payload, table)

    if payload.kind is EventKind.PROMPT_SUBMIT:
        payload.arguments = {"prompt": _take_prompt(payload, table)}
    # A payload that names no event may well be a call, so the judge gets to see its tool.
    elif payload.kind in (EventKind.PRE_TOOL, EventKind.POST_TOOL) or not payload.event_name:
        _read_tool(payload, table)
        payload.mcp_name = _mcp_name(payload, table["mcp"])
        if "dispatcher" in table["mcp"]:
            _unwrap_arguments(payload, table["mcp"]["dispatcher"])
    if payload.kind is EventKind.POST_TOOL:
        payload.response = _take_result(payload, table)
        if decodes_bytes and host["results"]["byte_keys"]:
            from acp_adapters.results import bytes_as_text, bytes_in_json_as_text

            decode = bytes_in_json_as_text if isinstance(payload.response, str) else bytes_as_text
            payload.response = decode(payload.response, host["results"]["byte_keys"])
    if payload.tool_name is not None:
        payload.take_fields(table["copies"])
    return payload


def _take_event_name(payload: ParsedPayload, host: Table) -> str:
    """Return the host's name for the event, or "" if the payload does not tell."""
    table = host["payload"]
    if not table["event"]:  # the host has one event, and no need to name it
        return str(host["main_events"]["pre_tool"])
    if name := payload.take_text(table["event"]):
        return name
    for row in table["implied_events"]:
        if all(key in payload.rest for key in row["has"]):
            return str(row["event"])
    return ""


def _kind_of(payload: ParsedPayload, host: Table, table: Table) -> EventKind:
    kind = EventKind(host["event_kinds"].get(payload.event_name, "unknown"))
    mark = table["typed_prompt_mark"]
    if kind is EventKind.PROMPT_SUBMIT and mark and mark not in payload.rest:
        is_empty = any(payload.rest.get(key) == "" for key in table["prompt"])
        if is_empty:
            return EventKind.UNKNOWN
    return kind


def _read_session(payload: ParsedPayload, table: Table) -> None:
    """Read the fields that say in which conversation and folder the event happens."""
    payload.session_id = payload.take_text(table["session"])
    if cwd := payload.take_text(table["cwd"]):
        payload.cwd = resolve(cwd, None)
    payload.home = payload.take_text(table["home"])
    payload.permission_mode = payload.take_text(table["permission_mode"])
    payload.transcript_path = payload.take_text(table["transcript"])
    # The event has no field for these two, so they stay in the passthrough.
    payload.in_subagent = any(payload.look_up(path) is not None for path in table["subagent"])
    parents = (payload.look_up(path) for path in table["parent_session"])
    payload.parent_session = next((each for each in parents if isinstance(each, str)), None)


def _take_prompt(payload: ParsedPayload, table: Table) -> str:
    for key in table["prompt"]:
        if isinstance(payload.look_up(key), str):
            return str(payload.take(key))
    # Parts hold more than text, so they stay in the passthrough.
    return "\n".join(part["text"] for part in prompt_parts(payload, table["prompt_parts"]))


def prompt_parts(payload: ParsedPayload, keys: Sequence[str]) -> list[dict[str, Any]]:
    """Return those parts of a prompt that have text. The first of `keys` that holds any counts."""
    for key in keys:
        parts = payload.rest.get(key)
        if isinstance(parts, dict):
            parts = [parts]
        if isinstance(parts, list):
            objects = (part for part in parts if isinstance(part, dict))
            return [part for part in objects if isinstance(part.get("text"), str)]
    return []


def _read_tool(payload: ParsedPayload, table: Table) -> None:
    """Read the name and the arguments of the tool."""
    if table["implied_tool"]:
        payload.tool_name = table["implied_tool"]
        payload.arguments = payload.take_fields(table["input_fields"])
        return
    payload.tool_name = payload.take_text(table["tool"])
    key = payload.first_present(table["input"])
    if payload.tool_name is None or key is None:
        return
    payload.take_arguments(key)
    if payload.fits_any(table["input_cut_short"]):
        payload.input_is_cut_short = True
    argument = table["bare_input"].get(payload.tool_name)
    if argument and (text := payload.take_text([key])):
        payload.arguments = {argument: text}


def _mcp_name(payload: ParsedPayload, mcp: Table) -> str | None:
    """Return the name that judges see for the tool if it is an MCP server's, and else None."""
    name = payload.tool_name
    if name is None:
        return None
    if "unless_prefix" in mcp and name.startswith(mcp["unless_prefix"]):
        return name
    is_marked = "marked_by" in mcp and isinstance(payload.look_up(mcp["marked_by"]), dict)
    if is_marked or "always" in mcp:
        server = payload.take_text([mcp["server"]])
        tool = payload.take_text([mcp["tool"]]) if "tool" in mcp else None
        return f"{MCP_PREFIX}{server}__{tool or name}" if server else name
    if "separator" in mcp:
        server, _, tool = name.partition(mcp["separator"])
        if tool:
            return f"{MCP_PREFIX}{server}__{tool}" if server else name
    return name if name.startswith((MCP_PREFIX, mcp.get("prefix", MCP_PREFIX))) else None


def _unwrap_arguments(payload: ParsedPayload, dispatcher: Table) -> None:
    """Replace the arguments of a wrapped MCP call with those that the MCP tool itself gets.

    A dispatcher is the host's wrapper. Grok CLI 1.0.41 sends `{tool_name, tool_input}`.
    """
    inner = decoded(payload.arguments.get(dispatcher["input"]))
    if "when" in dispatcher:
        is_wrapped = ParsedPayload(payload.arguments).fits(dispatcher["when"])
    else:
        is_wrapped = payload.mcp_name is not None and dispatcher["tool"] in payload.arguments
    if is_wrapped and isinstance(inner, dict):
        payload.arguments = inner


def _take_result(payload: ParsedPayload, table: Table) -> Any:
    """Return the result of the tool, or `ABSENT`."""
    if table["result_fields"]:
        return payload.take_fields(table["result_fields"])
    key = payload.first_present(table["result"])
    if key is None:
        return ABSENT
    result = payload.take(key)
    return decoded(result) if table["result_is_json"] else result
