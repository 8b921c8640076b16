"""The answer of a hook whose command names no agent that we know."""

from __future__ import annotations

import os
from contextlib import suppress
from time import monotonic

from acp_adapters.registry import AGENT_IDS
from acp_adapters.reply import plain
from acp_adapters.senders import event_name_in, kinds_of
from acp_core import remedies
from acp_core.runtime.escalation import BLOCKABLE, FAILED
from acp_core.runtime.settings import HELP, Settings
from acp_core.runtime.stdio import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from acp_core.runtime.stdio import Output, Stdio


def refuse(agent: str, argv: Sequence[str], stdio: Stdio) -> Output:
    """Name the mistake. With no protocol to answer in, exit 2 is the likeliest block."""
    if agent.startswith("-"):  # the name was left out, and this is the first flag
        agent, argv = "", [agent, *argv]
    settings = Settings(argv, os.environ)
    if settings.wants_help:
        return 0, HELP.encode(), b""
    mistake = f"unknown agent {agent!r}" if agent else "no agent is named"
    message = (
        f"{FAILED}{mistake}; the first argument must be one of {', '.join(AGENT_IDS)}\n"
        f"{remedies.HEADING}{remedies.MEND_COMMAND}\n"
    )
    can_block = _can_block(settings, stdio)
    if settings.shadow:
        return 0, b"", plain(message).encode()
    return 2 if settings.fail_closed and can_block else 1, b"", plain(message).encode()


def _can_block(settings: Settings, stdio: Stdio) -> bool:
    """Read the payload, and return whether exit 2 would block. On Stop it means "keep working"."""
    payload = {}
    with suppress(InputError):
        payload = stdio.read_payload(monotonic(), settings.timeout_ms)
    name = event_name_in(payload) or settings.event
    if not isinstance(name, str) or name in BLOCKABLE:
        return True
    return not kinds_of(name).isdisjoint(BLOCKABLE)
