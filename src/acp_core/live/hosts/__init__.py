"""One description for each host that can run offline: how to start it, and its names for tools."""

from importlib import import_module
from importlib.util import find_spec

from acp_core.live.hosts.base import Driver


def driver_for(agent: str) -> type[Driver] | None:
    """None for a host that needs an account."""
    name = f"acp_core.live.hosts.{agent.replace('-', '_')}"
    return import_module(name).driver if find_spec(name) else None
