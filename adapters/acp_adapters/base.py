"""The class that every adapter extends, ours and third parties' alike."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import replace
from types import MappingProxyType

from acp_contract import TOOL_INPUT_KEYS, Decision
from acp_contract._vocabulary import TARGET_LIST_KEYS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, ClassVar

    from acp_contract import (
        CallClass,
        Coverage,
        EventKind,
        IntegrationMode,
        NativeResponse,
        ToolCallEvent,
        Verdict,
    )


class Adapter(ABC):
    """Translates between one host's hook protocol and the contract.

    A subclass sets the first five attributes and writes `parse` and `render`. Every other member
    has a default, and so will any member that is added later.
    """

    __slots__ = ()

    AGENT: ClassVar[str]
    INTEGRATION_MODE: ClassVar[IntegrationMode]
    COVERAGE: ClassVar[Mapping[CallClass, Coverage]]
    UNRENDERED_FIELDS: ClassVar[Mapping[EventKind, frozenset[str]]]
    """For every event kind, the content fields that no event of that kind carries."""
    NATIVE_ASK_TIER: ClassVar[bool]
    """Whether a rendered ask holds the call for a person."""

    NATIVE_EVENT_FOR: ClassVar[Mapping[EventKind, str]] = MappingProxyType({})
    TOOL_ALIASES: ClassVar[Mapping[str, str]] = MappingProxyType({})
    """Native tool name to canonical name."""
    PROMPTLESS_MODES: ClassVar[frozenset[str]] = frozenset()
    """The permission modes in which an ask becomes a deny."""
    ALLOW_APPROVES: ClassVar[bool] = False
    """Whether even a plain allow skips the host's own prompt. `--shadow` is then refused."""
    ON_FAILURE: ClassVar[Decision] = Decision.ALLOW
    """The answer to a failure, unless the hook fails closed."""

    @abstractmethod
    def parse(self, native: object) -> ToolCallEvent:
        """Read a payload. This never raises, on any JSON value."""

    @abstractmethod
    def render(
        self, verdict: Verdict, event: ToolCallEvent, *, sole_gate: bool = False
    ) -> NativeResponse:
        """Write a verdict in the host's protocol. An allow approves only with `sole_gate`."""

    def payload(
        self,
        received: dict[str, Any],
        *,
        event_name: str | None,
        environ: Mapping[str, str],
        cwd: str | None,
    ) -> dict[str, Any]:
        """Build what `parse` takes from what a hook process was given."""
        return received

    def for_version(self, version: str) -> Adapter:
        """Return the adapter for the host version that the user pinned."""
        return self

    def can_ask(self, event: ToolCallEvent) -> bool:
        """Return whether an ask about this call would reach a person."""
        return self.NATIVE_ASK_TIER and event.meta.permission_mode not in self.PROMPTLESS_MODES

    def can_approve(self, event: ToolCallEvent) -> bool:
        """Return whether approving this call would skip the host's prompt, and do nothing more.

        Only then is a verdict's `approve` rendered, as an allow with `sole_gate`.
        """
        return False

    def can_keep_working(self, event: ToolCallEvent) -> bool:
        """Return whether `render` carries a verdict's `keep_working` for this event."""
        return False

    def is_from_stranger(self, event: ToolCallEvent) -> bool:
        """Return whether the sender is plainly an agent that only imitates this host."""
        return False

    def bare_block(self, reason: str) -> tuple[dict[str, Any] | None, int]:
        """Return the body and the exit code that block a call if `render` itself is broken."""
        return None, 2

    def fault(self, event: ToolCallEvent) -> str | None:
        """Return why a judge cannot be trusted with this event, or None if it can."""
        return None

    def targets(self, event: ToolCallEvent) -> list[dict[str, Any]]:
        """Return one input for each file or URL of the call, with the published key set to it."""
        return listed_targets(event)

    def rewritten(self, event: ToolCallEvent, mutated_input: dict[str, Any]) -> ToolCallEvent:
        """Return the event that the next judge sees after a rewrite."""
        return replace(event, input=mutated_input)

    def is_text(self, event: ToolCallEvent, parent: dict[str, Any], key: str) -> bool:
        """Return whether the string `parent[key]` of a result is text, not a tag or binary data."""
        from acp_adapters.results import is_block_text

        return is_block_text(parent, key)


def listed_targets(event: ToolCallEvent) -> list[dict[str, Any]]:
    """Return one input for each target in `file_paths` or `urls`, and in the published key."""
    tool = event.tool or ""
    listed = event.input.get(TARGET_LIST_KEYS[tool]) if tool in TARGET_LIST_KEYS else None
    if not isinstance(listed, list):
        return [event.input]
    key = TOOL_INPUT_KEYS[tool]
    names = [name for name in (event.input.get(key), *listed) if isinstance(name, str)]
    return [{**event.input, key: name} for name in dict.fromkeys(names)] or [event.input]
