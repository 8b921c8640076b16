"""An adapter's fixtures, parsed once, and the made-up events that fill their gaps."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from acp_adapters.base import Adapter
from acp_contract import (
    ABSENT,
    EventKind,
    EventMeta,
    IntegrationMode,
    NativeResponse,
    ToolCallEvent,
    Verdict,
)


@dataclass(frozen=True)
class Scenario:
    """One verdict of a fixture, with the response that the adapter rendered for it."""

    name: str
    verdict: Verdict
    response: NativeResponse


@dataclass(frozen=True)
class Case:
    """One fixture: its golden event, the event that was parsed, and its scenarios."""

    name: str
    call_class: str | None
    golden: dict[str, Any]
    event: ToolCallEvent
    """What the adapter made of the payload."""
    scenarios: list[Scenario]


class Suite:
    """An adapter's fixtures, parsed and rendered, for the conformance rules to check."""

    def __init__(self, adapter: Adapter, fixtures: Mapping[str, Any]) -> None:
        self.adapter = adapter
        self.agent = fixtures.get("agent")
        self.cases: list[Case] = []
        self.malformed: list[str] = []
        self.unparsed: list[str] = []
        for index, entry in enumerate(fixtures.get("cases") or ()):
            try:
                self._add(entry)
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                self.malformed.append(f"case {index} is malformed: {type(error).__name__}: {error}")

    def _add(self, entry: dict[str, Any]) -> None:
        name, native, golden = entry["name"], entry["native"], entry["event"]
        scenarios = [
            Scenario(key, Verdict.from_dict(s["verdict"]), NativeResponse.from_dict(s["native"]))
            for key, s in entry.get("render", {}).items()
        ]
        try:
            event = self.adapter.parse(deepcopy(native))
        except Exception as error:
            self.unparsed.append(f"{name}: parse raised {type(error).__name__}: {error}")
        else:
            self.cases.append(Case(name, entry.get("call_class"), golden, event, scenarios))

    def of_kind(self, kind: EventKind) -> list[tuple[str, ToolCallEvent]]:
        """Return the name and the event of each case of one kind."""
        return [(case.name, case.event) for case in self.cases if case.event.event is kind]

    def made_up(self, kind: EventKind) -> tuple[str, ToolCallEvent]:
        """An event of a kind that no fixture has."""
        adapter = self.adapter
        tool = "Bash" if kind in (EventKind.PRE_TOOL, EventKind.POST_TOOL) else None
        inputs = {"prompt": "probe"} if kind is EventKind.PROMPT_SUBMIT else {}
        gates = adapter.INTEGRATION_MODE != IntegrationMode.OBSERVE_ONLY
        return f"a made-up {kind} event", ToolCallEvent(
            event=kind,
            tool=tool,
            input={"command": "true"} if tool else inputs,
            response="probe" if kind is EventKind.POST_TOOL else ABSENT,
            this_call_vetoable=gates and kind is EventKind.PRE_TOOL,
            meta=EventMeta(
                agent=adapter.AGENT,
                native_event=adapter.NATIVE_EVENT_FOR.get(kind, "ConformanceProbe"),
                integration_mode=adapter.INTEGRATION_MODE,
                primary_gate_present=True,
                passthrough={},
                native_tool=tool,
            ),
        )
