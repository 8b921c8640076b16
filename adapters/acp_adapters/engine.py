"""The adapter of every built-in host. What differs between hosts comes from their descriptions.

A description is a file in contract/hosts, which the generator turns into a dict. Where a table
cannot say what a host does, a subclass in `custom/` overrides one of the methods at the end.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from types import MappingProxyType

from acp_adapters.base import Adapter
from acp_adapters.calls import AliasedCall, listed_commands
from acp_adapters.marks import bears_marks
from acp_adapters.paths import at_home, cleaned, resolve
from acp_adapters.payload import ParsedPayload, read_payload
from acp_adapters.reply import keeps_working, reason_of, render_reply, reply_table
from acp_contract import (
    ABSENT,
    TOOL_INPUT_KEYS,
    CallClass,
    Coverage,
    Decision,
    EventKind,
    EventMeta,
    IntegrationMode,
    ToolCallEvent,
)
from acp_contract._hosts import DESCRIPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, ClassVar

    from acp_contract import NativeResponse, Verdict

    Table = Mapping[str, Any]

_BLOCKABLE_COVERAGE = (Coverage.COVERED, Coverage.PARTIAL)


class HostAdapter(Adapter):
    """Parses and renders by the description of one host.

    The registry makes a subclass for each host, as `class X(HostAdapter, agent="id")`.
    """

    __slots__ = ("_is_trusted", "_version")

    _host: ClassVar[Table]
    """The host's description. contract/host.schema.json explains its keys."""

    def __init_subclass__(cls, agent: str | None = None) -> None:
        """Set the declarations that `Adapter` asks for, from the description of `agent`."""
        if agent is None:
            return
        host = cls._host = DESCRIPTIONS[agent]()
        cls.AGENT = agent
        cls.INTEGRATION_MODE = IntegrationMode(host["integration_mode"])
        cls.NATIVE_ASK_TIER = host["native_ask_tier"]
        cls.PROMPTLESS_MODES = frozenset(host["promptless_modes"])
        cls.ALLOW_APPROVES = host["allow_approves"]
        cls.ON_FAILURE = Decision(host["on_failure"])
        cls.COVERAGE = MappingProxyType(
            {CallClass(key): Coverage(value) for key, value in host["coverage"].items()}
        )
        cls.UNRENDERED_FIELDS = MappingProxyType(
            {EventKind(kind): frozenset(fields) for kind, fields in host["unrendered"].items()}
        )
        cls.NATIVE_EVENT_FOR = MappingProxyType(
            {EventKind(kind): name for kind, name in host["main_events"].items()}
        )
        cls.TOOL_ALIASES = MappingProxyType(
            {name: alias["tool"] for name, alias in host["aliases"].items()}
        )

    def __init__(self, version: str | None = None) -> None:
        """`version` is the host version that the user pinned. It matters with `enforces_from`."""
        self._version = version
        self._is_trusted = version is not None and self._enforces(version)

    def _enforces(self, version: str) -> bool:
        """Return whether a version is trusted to block. Raises `ValueError` if it is unreadable."""
        from acp_adapters.versions import pinned_version_order, version_order

        first_trusted = version_order(self._host["enforces_from"])
        return pinned_version_order(self.AGENT, version) >= first_trusted

    def _mode(self) -> IntegrationMode:
        """Return the mode of this adapter's events, which can depend on the pinned version."""
        if self._host["enforces_from"] and not self._is_trusted:
            return IntegrationMode.OBSERVE_ONLY
        return self.INTEGRATION_MODE

    def for_version(self, version: str) -> Adapter:
        if self._host["enforces_from"] and self._version is None:
            return type(self)(version)
        return self

    # From a payload to an event

    def payload(
        self,
        received: dict[str, Any],
        *,
        event_name: str | None,
        environ: Mapping[str, str],
        cwd: str | None,
    ) -> dict[str, Any]:
        """Add the name from `--event` to a payload that does not name its event.

        On a host whose payloads may name no directory, add that of the hook's process too, and
        likewise its home folder.
        """
        table = self._host["payload"]
        if table["cwd_from_process"] and cwd and not received.get(table["cwd"][0]):
            received = {**received, table["cwd"][0]: cwd}
        if table["home_from_process"] and environ.get("HOME"):
            received = {**received, table["home"][0]: environ["HOME"]}
        key = self._event_key()
        if key is None or not event_name:
            return received
        named = received.get(key)
        return received if named and isinstance(named, str) else {**received, key: event_name}

    def parse(self, native: object) -> ToolCallEvent:
        payload = self._read(native)
        tool, data, cwd = payload.mcp_name or payload.tool_name, payload.arguments, payload.cwd
        call = self._call(payload)
        if call and call.input is not None:
            tool, data, cwd = call.tool, call.input, call.cwd
        meta = EventMeta(
            agent=self.AGENT,
            native_event=payload.event_name,
            integration_mode=self._mode(),
            primary_gate_present=True,
            passthrough=payload.rest,
            native_tool=payload.tool_name,
            session_id=payload.session_id,
            cwd=cwd,
            permission_mode=payload.permission_mode,
            transcript_path=payload.transcript_path,
        )
        return ToolCallEvent(
            event=payload.kind,
            tool=tool,
            input=dict(data),
            response=payload.response,
            this_call_vetoable=self._is_vetoable(payload),
            meta=meta,
            native=native,
        )

    def _event_key(self) -> str | None:
        """Return the key under which a payload names its event. None if the host has one event."""
        keys: list[str] = self._host["payload"]["event"]
        return keys[0] if keys else None

    def _special(self, event_name: str) -> Table:
        """Return how one native event differs from the others of its kind."""
        special: Table = self._host["special_events"].get(event_name, {})
        return special

    def _is_vetoable(self, payload: ParsedPayload) -> bool:
        """Return whether the host would obey a deny of this payload."""
        if payload.kind not in self._host["vetoable_kinds"]:
            return False
        if not self._special(payload.event_name).get("vetoable", True):
            return False
        if self._mode() is IntegrationMode.OBSERVE_ONLY:
            return False
        call_class = CallClass.MCP if payload.mcp_name else CallClass.BUILTIN
        if self.COVERAGE[call_class] not in _BLOCKABLE_COVERAGE:
            return False
        if payload.in_subagent and self.COVERAGE[CallClass.SUBAGENT] not in _BLOCKABLE_COVERAGE:
            return False
        return payload.kind is not EventKind.POST_TOOL or self._can_withhold(payload)

    def _call(self, payload: ParsedPayload) -> AliasedCall | None:
        """Return the call under its canonical name and keys, or None if the tool has no alias."""
        alias = self._alias(payload)
        if alias is None:
            return None
        memory = self._memory_file(payload)
        readings = partial(self._readings_with_home, payload.home)
        return AliasedCall(alias, payload.arguments, payload.cwd, readings, memory, payload.home)

    def _readings_with_home(self, home: str | None, path: str, cwd: str | None) -> list[str]:
        """Return the files that a path may mean, expanding a `~` that shows only once cleaned.

        Grok CLI 1.0.41 strips the quotes from `'~/.env'`, which leaves a path in `home`.
        """
        used = cleaned(path, **self._host["paths"])
        expanded = at_home(used, home)
        return self._readings(path, cwd) if expanded == used else [resolve(expanded, cwd)]

    def _payload_of(self, event: ToolCallEvent) -> ParsedPayload:
        """Return the payload behind an event. It is rebuilt if the event came over the wire."""
        if event.native is not None:
            return self._read(event.native)
        payload = ParsedPayload(None)
        payload.tool_name, payload.arguments = event.meta.native_tool, event.input
        payload.cwd, payload.transcript_path = event.meta.cwd, event.meta.transcript_path
        alias = _variant(self._host["aliases"].get(payload.tool_name), event.input)
        if alias and alias["tool"] == event.tool:
            payload.arguments = AliasedCall.arguments_for(alias, event.input)
        elif event.tool != payload.tool_name:
            payload.mcp_name = event.tool
        return payload

    # What the runtime and the policy ask about an event

    def can_ask(self, event: ToolCallEvent) -> bool:
        if not self._special(event.meta.native_event).get("can_ask", True):
            return False
        return super().can_ask(event) and not self.is_from_stranger(event)

    def is_from_stranger(self, event: ToolCallEvent) -> bool:
        strangers = self._host["strangers"]
        if strangers is None or not isinstance(event.native, dict):
            return False
        # The `matches` rows test the tool's name. Skip them for a known tool or none, since
        # compiling a regular expression slows the hook.
        if event.meta.native_tool in self._host["aliases"] or event.tool is None:
            rows = [row for row in strangers["marks"] if "matches" not in row]
            return bears_marks(event.native, rows, {})
        return bears_marks(event.native, strangers["marks"], {})

    def bare_block(self, reason: str) -> tuple[dict[str, Any] | None, int]:
        reply = self._host["bare_block"]
        if reply is None:
            return super().bare_block(reason)
        # Not `templates.fill`: this runs when our code is broken, so it must need no import.
        body = {
            key: reason if value == "$message" else value for key, value in reply["stdout"].items()
        }
        return body, reply["exit_code"]

    def can_approve(self, event: ToolCallEvent) -> bool:
        approval = self._host["approval"]
        if approval is None or event.meta.native_event not in approval["events"]:
            return False
        if self.is_from_stranger(event):
            return False
        return not ParsedPayload(event.to_dict()).fits_any(approval["unless"])

    def can_keep_working(self, event: ToolCallEvent) -> bool:
        return keeps_working(reply_table(self._host, event), event)

    def fault(self, event: ToolCallEvent) -> str | None:
        if event.tool is None:
            return "the payload names no tool" if event.event is EventKind.PRE_TOOL else None
        payload = self._payload_of(event)
        if payload.input_is_cut_short:
            return f"the agent cut the input of this {event.meta.native_tool} call short"
        alias = self._alias(payload)
        key = TOOL_INPUT_KEYS.get(alias["tool"]) if alias else None
        if not alias or key not in ("command", "file_path"):
            return None
        if event.tool == alias["tool"] and isinstance(event.input.get(key), str):
            return None
        return f"no {key} can be read from the input of this {event.meta.native_tool} call"

    def targets(self, event: ToolCallEvent) -> list[dict[str, Any]]:
        """Return one input for each target. For a patch, each has that file's own new text."""
        alias = self._host["aliases"].get(event.meta.native_tool, {})
        if alias.get("form") == "command_list" and event.tool == alias["tool"]:
            # Each runs in a shell of its own, so an open quote in one does not reach the next.
            commands = listed_commands(alias, event.input)
            return [{**event.input, "command": each} for each in commands] or [event.input]
        inputs = super().targets(event)
        if len(inputs) == 1:
            return inputs
        payload = self._payload_of(event)
        alias = self._alias(payload) or {}
        if alias.get("form") != "patch":
            return inputs
        call = AliasedCall(alias, event.input, event.meta.cwd, self._readings, home=payload.home)
        return [call.for_target(data, data["file_path"]) for data in inputs]

    def rewritten(self, event: ToolCallEvent, mutated_input: dict[str, Any]) -> ToolCallEvent:
        """Return the event as the host would read the rewrite, with its paths and its targets."""
        call = self._call(self._payload_of(event))
        arguments = call.native_arguments(mutated_input) if call else None
        if call and arguments is not None:
            new_call = call.with_arguments(arguments)
            if new_call.input is not None:
                meta = replace(event.meta, cwd=new_call.cwd)
                return replace(event, tool=new_call.tool, input=new_call.input, meta=meta)
        return replace(event, input=mutated_input)

    def is_text(self, event: ToolCallEvent, parent: dict[str, Any], key: str) -> bool:
        return key not in self._host["results"]["tag_keys"] and super().is_text(event, parent, key)

    # From a verdict to a reply

    def render(
        self, verdict: Verdict, event: ToolCallEvent, *, sole_gate: bool = False
    ) -> NativeResponse:
        rows = reply_table(self._host, event)
        content = self._content(rows, verdict, event)
        return render_reply(self._host, rows, verdict, event, content, sole_gate=sole_gate)

    def _content(self, rows: Table, verdict: Verdict, event: ToolCallEvent) -> dict[str, Any]:
        """Return those of `$input`, `$output` and `$withheld` that this reply can carry."""
        content: dict[str, Any] = {}
        may_run = verdict.decision is not Decision.DENY
        # A stranger may ignore a rewrite, and run the original.
        takes_rewrite = may_run and "rewrite" in rows and not self.is_from_stranger(event)
        if takes_rewrite and verdict.mutated_input is not None:
            content["input"] = self._rewritten_input(event, verdict.mutated_input)
        if "redact" in rows:
            if verdict.decision is not Decision.ALLOW:
                content["withheld"] = self._withheld_result(event, reason_of(verdict))
            elif verdict.mutated_output is not ABSENT:
                content["output"] = self._redacted_result(event, verdict.mutated_output)
        return {name: value for name, value in content.items() if value is not None}

    def _in_original_shape(self, event: ToolCallEvent, wanted: Any) -> dict[str, Any] | None:
        """Return a new result in the shape of the original. None if that is not an object."""
        from acp_adapters.results import as_text, map_text, never_blank, text_as_bytes

        original = event.response
        if not isinstance(original, dict):
            return None
        if not (isinstance(wanted, dict) and wanted.keys() == original.keys()):
            text = never_blank(as_text(wanted))
            wanted = map_text(original, lambda _: text, partial(self.is_text, event))
        as_sent = read_payload(event.native, self._host, decodes_bytes=False).response
        result: dict[str, Any] = text_as_bytes(wanted, as_sent)
        return result

    def _stand_in(self, payload: ParsedPayload, reason: str) -> Any:
        """Return what can replace a result whose shape is lost, or None if nothing can."""
        from acp_adapters.templates import fill

        template = self._host["results"]["stand_ins"].get(
            "mcp" if payload.mcp_name else payload.tool_name
        )
        return None if template is None else fill(template, reason=reason)

    # What a module in custom/ may override

    def _read(self, native: object) -> ParsedPayload:
        """Read a payload."""
        return read_payload(native, self._host)

    def _alias(self, payload: ParsedPayload) -> Table | None:
        """Return the entry of `aliases` that applies to the payload's tool, if there is one."""
        alias = _variant(self._host["aliases"].get(payload.tool_name), payload.arguments)
        if alias is None or payload.mcp_name is not None:
            return None
        key = TOOL_INPUT_KEYS.get(alias["tool"])
        if alias.get("unless") in payload.arguments and key not in payload.arguments:
            return None
        return alias

    def _readings(self, path: str, cwd: str | None) -> list[str]:
        """Return the files that the host may take `path` to mean, the likeliest first."""
        used = cleaned(path, **self._host["paths"])
        return [resolve(name, cwd) for name in dict.fromkeys((used, path))]

    def _memory_file(self, payload: ParsedPayload) -> str | None:
        """Return the file that a tool with the alias form `memory` writes."""
        return None

    def _can_withhold(self, payload: ParsedPayload) -> bool:
        """Return whether a deny keeps the result of this tool from the model."""
        if self._host["results"]["keeps_shape"] and not isinstance(payload.response, dict):
            # The host has cut the result short, and its shape is lost.
            return self._stand_in(payload, "") is not None
        tools = self._host["results"]["withheld_tools"]
        return tools is None or payload.mcp_name is not None or payload.tool_name in tools

    def _rewritten_input(self, event: ToolCallEvent, wanted: dict[str, Any]) -> Any:
        """Return `$input`: a rewrite under the host's own keys. None if the host cannot take it."""
        payload = self._payload_of(event)
        dispatcher = self._host["payload"]["mcp"].get("dispatcher", {})
        if "tool" in dispatcher and payload.mcp_name:
            return {dispatcher["tool"]: payload.tool_name, dispatcher["input"]: wanted}
        call = self._call(payload)
        arguments = call.native_arguments(wanted) if call else wanted
        if arguments is not None and self._host["merges_rewrites"]:
            # The host merges a rewrite into the original, so a rewrite cannot remove a key.
            return None if payload.arguments.keys() - arguments.keys() else arguments
        return arguments

    def _redacted_result(self, event: ToolCallEvent, wanted: Any) -> Any:
        """Return `$output`: a redaction in the host's shape. None if the host cannot take it."""
        from acp_adapters.results import model_text

        results = self._host["results"]
        if results["keeps_shape"]:
            return self._in_original_shape(event, wanted)
        return model_text(wanted, results["text_keys"], results["media_key"])

    def _withheld_result(self, event: ToolCallEvent, reason: str) -> Any:
        """Return `$withheld`: what replaces a denied result. None if nothing can replace it."""
        if not self._host["results"]["keeps_shape"]:
            return reason
        in_shape = self._in_original_shape(event, reason)
        return in_shape or self._stand_in(self._payload_of(event), reason)


def _variant(alias: Table | None, arguments: dict[str, Any]) -> Table | None:
    """Return the variant of an alias that a call's arguments choose, or else the alias itself."""
    variants: list[Table] = alias.get("variants", []) if alias else []
    return next((each for each in variants if ParsedPayload(arguments).fits(each["when"])), alias)
