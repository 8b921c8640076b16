"""Kimi Code, which drops every hook in its file if one of them is malformed. Seen on 2.1.0."""

from collections.abc import Iterator
from typing import Any

from acp_core.install.hosts.host import Host
from acp_core.install.hosts.malformed import Mistake, expect
from acp_core.install.json_values import as_dict, is_number

_KEYS = ("event", "matcher", "command", "timeout")
_EVENTS = """
    PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionResult UserPromptSubmit
    UserPromptQueued TurnStarted Stop StopFailure Interrupt SessionStart SessionEnd SessionHeartbeat
    SubagentStart SubagentStop TaskStarted PreCompact PostCompact Notification
""".split()


class Kimi(Host):
    """Adds the checks that Kimi Code makes of each hook."""

    def mistakes(self, value: dict[str, Any]) -> Iterator[Mistake]:
        yield from super().mistakes(value)
        longest = self.max_timeout_ms // 1000
        for hook in self.hooks(value):
            fields = as_dict(hook.fields)
            for key in fields:
                if key not in _KEYS:
                    yield (*hook.path, key), f"must be one of the keys {', '.join(_KEYS)}"
            if hook.event not in _EVENTS:
                yield (*hook.path, "event"), "must name an event, such as PreToolUse"
            command, timeout = fields.get("command"), fields.get("timeout", longest)
            if not (isinstance(command, str) and command):
                yield hook.path, "needs a command"
            if not (is_number(timeout) and 1 <= timeout <= longest and timeout % 1 == 0):
                yield (*hook.path, "timeout"), f"must be a whole number from 1 to {longest}"
            yield from expect(value, (*hook.path, "matcher"), "string")
