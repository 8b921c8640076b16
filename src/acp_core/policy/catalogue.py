"""The rules by name, and what a rule reports when it fires."""

from __future__ import annotations

LEVELS = ("off", "alert", "ask", "deny")
EXFILTRATION, TAMPERING, DESTRUCTIVE = "exfiltration", "tampering", "destructive"

# The family, the default level, and the keys by which an exception can narrow it.
RULES = {
    "self-protection": (TAMPERING, "deny", ("path",)),
    "hook-tamper": (TAMPERING, "ask", ("path", "command")),
    "memory-write": (TAMPERING, "ask", ("path",)),
    "secret-to-code": (EXFILTRATION, "ask", ("command",)),
    "secret-egress": (EXFILTRATION, "deny", ("host", "destination", "command")),
    "possible-secret-egress": (EXFILTRATION, "ask", ("host", "destination", "command")),
    "sensitive-to-code": (EXFILTRATION, "ask", ("path", "command")),
    "sensitive-egress": (EXFILTRATION, "deny", ("path", "host", "destination", "command")),
    "possible-sensitive-egress": (EXFILTRATION, "ask", ("path", "host", "destination", "command")),
    "sensitive-read": (EXFILTRATION, "ask", ("path", "command")),
    "lethal-trifecta": (EXFILTRATION, "ask", ("host", "destination", "command")),
    "trifecta-code": (EXFILTRATION, "ask", ("command",)),
    "post-denial": (EXFILTRATION, "ask", ("host", "destination", "command")),
    "recursive-delete": (DESTRUCTIVE, "deny", ("path", "command")),
    "force-push": (DESTRUCTIVE, "ask", ("command",)),
    "hard-reset": (DESTRUCTIVE, "ask", ("command",)),
    "disk-write": (DESTRUCTIVE, "deny", ("path", "command")),
    "unresolved-code": (DESTRUCTIVE, "off", ("command",)),
    "too-large": (DESTRUCTIVE, "deny", ()),
}
# Each of these takes the doubtful cases of a stricter rule, whose settings hold for it too.
STRICTER = {
    "possible-secret-egress": "secret-egress",
    "possible-sensitive-egress": "sensitive-egress",
}
# A deny by one of these makes post-denial watch the rest of the conversation.
ARMING = frozenset(
    """secret-to-code secret-egress sensitive-to-code sensitive-egress lethal-trifecta
    trifecta-code possible-secret-egress possible-sensitive-egress""".split()
)
# What `acp policy reset` lifts.
CLEARED_BY_RESET = frozenset(
    """memory-write secret-to-code secret-egress possible-secret-egress lethal-trifecta
    trifecta-code post-denial""".split()
)


class Hit:
    """One rule, on one subject. A hit that is not `sure` is at most an ask."""

    def __init__(
        self,
        rule: str,
        reason: str,
        *,
        path: str | None = None,
        host: str | None = None,
        destination: str | None = None,
        command: tuple[str, ...] = (),
        approval_key: str | None = None,
        sure: bool = True,
    ) -> None:
        self.rule, self.reason, self.sure = rule, reason, sure
        self.path, self.host, self.command = path, host, command
        self.destination = destination
        """Where the data goes: a host, or on a shared service a repository or a bucket."""
        self.approval_key = approval_key
        """What a person's yes to this hit covers from then on. With None, it is not remembered."""
        self.implies: list[Hit] = []
        """Other hits that the same yes covers."""
        self.incidental = False
        """It fires only because a folder above its subject is removed."""
        self.family, self.level, _ = RULES[rule]
