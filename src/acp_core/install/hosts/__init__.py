"""One description for each host: the shape of its entries, and what can switch them off."""

from importlib import import_module

from acp_core.install.hosts.base import Host


def host_for(agent: str) -> Host:
    host: Host = import_module(f"acp_core.install.hosts.{agent.replace('-', '_')}").host
    return host
