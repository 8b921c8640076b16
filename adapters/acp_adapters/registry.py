"""The built-in adapters by id. Each is imported when it is first asked for."""

from __future__ import annotations

from collections.abc import Mapping

from acp_adapters.base import Adapter
from acp_contract._hosts import DECLARATIONS, GUESTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

AGENT_IDS = tuple(DECLARATIONS)


def adapter_for(agent: str) -> Adapter:
    """The adapter of a host. Raises `ValueError`, listing the known ids, for any other id."""
    if agent not in AGENT_IDS:
        raise ValueError(f"unknown agent {agent!r}; the known ones are {', '.join(AGENT_IDS)}")
    module = __import__(f"acp_adapters.{agent.replace('-', '_')}", fromlist=["adapter"])
    adapter: Adapter = module.adapter
    return adapter


class _Adapters(Mapping[str, Adapter]):
    def __getitem__(self, agent: str) -> Adapter:
        if agent not in AGENT_IDS:
            raise KeyError(agent)
        return adapter_for(agent)

    def __iter__(self) -> Iterator[str]:
        return iter(AGENT_IDS)

    def __len__(self) -> int:
        return len(AGENT_IDS)


ADAPTERS: Mapping[str, Adapter] = _Adapters()


def assert_registry_consistent(adapters: Mapping[str, Adapter] = ADAPTERS) -> None:
    """Raise `ValueError` unless each entry is an adapter that is filed under its own id."""
    for agent, adapter in adapters.items():
        if not isinstance(adapter, Adapter):
            raise ValueError(f"the entry for {agent!r} is not an Adapter")
        if (declared := getattr(adapter, "AGENT", None)) != agent:
            raise ValueError(f"the entry for {agent!r} declares AGENT = {declared!r}")


def sender_of(payload: Mapping[str, Any], adapter: Adapter) -> Adapter:
    """The adapter of the host that really sent a payload to the command of `adapter`."""
    for agent, marks in GUESTS.items():
        if marks["host"] != adapter.AGENT:
            continue
        from acp_adapters.envelope import EVENT_KEY

        if (
            all(key in payload for key in marks.get("has", ()))
            and not any(key in payload for key in marks.get("lacks", ()))
            and ("events" not in marks or payload.get(EVENT_KEY) in marks["events"])
        ):
            return adapter_for(agent)
    return adapter
