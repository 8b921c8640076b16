"""The rules by name, and what a rule reports when it fires."""

from __future__ import annotations

LEVELS = ("off", "alert", "ask", "deny")
EXFILTRATION, TAMPERING, DESTRUCTIVE = "exfiltration", "tampering", "destructive"
# The lists in policy.toml that a project's file may add to, and those that it may not.
TIGHTENING = ("distrusted_hosts", "sensitive_paths", "private_servers")
LOOSENING = ("allowed_hosts", "trusted_servers", "exceptions", "users_may")


class Builtin:
    """A rule that is code: its family, its default level, and the keys that an exception takes."""

    def __init__(self, family: str, level: str, keys: tuple[str, ...]) -> None:
        self.family, self.level, self.keys = family, level, keys


RULES = {
    "self-protection": Builtin(TAMPERING, "deny", ("path",)),
    "hook-tamper": Builtin(TAMPERING, "ask", ("path", "command")),
    "memory-write": Builtin(TAMPERING, "ask", ("path",)),
    "secret-to-code": Builtin(EXFILTRATION, "ask", ("command",)),
    "secret-egress": Builtin(EXFILTRATION, "deny", ("host", "destination", "command")),
    "possible-secret-egress": Builtin(EXFILTRATION, "ask", ("host", "destination", "command")),
    "sensitive-to-code": Builtin(EXFILTRATION, "ask", ("path", "command")),
    "sensitive-egress": Builtin(EXFILTRATION, "deny", ("path", "host", "destination", "command")),
    "possible-sensitive-egress": Builtin(
        EXFILTRATION, "ask", ("path", "host", "destination", "command")
    ),
    "sensitive-read": Builtin(EXFILTRATION, "ask", ("path", "command")),
    "lethal-trifecta": Builtin(EXFILTRATION, "ask", ("host", "destination", "command")),
    "trifecta-code": Builtin(EXFILTRATION, "ask", ("command",)),
    "post-denial": Builtin(EXFILTRATION, "ask", ("host", "destination", "command")),
    "recursive-delete": Builtin(DESTRUCTIVE, "deny", ("path", "command")),
    "unresolved-code": Builtin(DESTRUCTIVE, "off", ("command",)),
    "too-large": Builtin(DESTRUCTIVE, "deny", ()),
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


def exception_keys(rule: str) -> tuple[str, ...]:
    """Return the keys by which an exception can narrow a rule."""
    if rule in RULES:
        return RULES[rule].keys
    return ("command",) if rule == "force-push" else ("path", "host", "destination", "command")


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
        level: str = "ask",
    ) -> None:
        """`level` is for a rule that is written as data. It counts as destructive."""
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
        self.repeats: list[Hit] = []
        """Hits of `recursive-delete` on the same deletion. What lifts those lifts this one."""
        self.is_bounded = True
        """An exception for its subject would lift only calls like this one."""
        self.family = RULES[rule].family if rule in RULES else DESTRUCTIVE
        self.level = RULES[rule].level if rule in RULES else level
