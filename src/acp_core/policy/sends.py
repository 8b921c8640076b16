"""The ways by which one call can take data off this machine, and what a yes to each covers."""

from __future__ import annotations

import re

from acp_core.effects.analysis import Connection
from acp_core.policy.call import RUNS
from acp_core.policy.catalogue import Hit
from acp_core.policy.conversation import REMOTES, SCRIPT
from acp_core.policy.scripts import network_scripts, version_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.policy.call import Call
    from acp_core.policy.conversation import Conversation
    from acp_core.shell.steps import Step

_SECRET_VARIABLE = r"(?i)\$(?:\{|env:)?(\w*(?:key|token|secret|pass|pwd|credential)\w*)"
_MAX_STEPS = 20
_SWITCH = r"-[yqv]|--(?:yes|force|quiet|verbose|debug|json|allow-dirty|remote-only|no-[\w-]+)"


class Send:
    """A connection to another machine, or a script that the conversation wrote to make one."""

    def __init__(self, connection: Connection, call: Call, conversation: Conversation) -> None:
        self.connection, self.step = connection, connection.step
        self.destination = call.destination_of(connection)
        """Where the data goes, if that can be told."""
        self.approval_scope = self.destination or self._stand_in(call, conversation)
        """What a person's yes covers. With None, a yes is not remembered."""
        self.script: str | None = None
        words = self.step.invocation.args if self.step else ()
        self.filled = [w for w in words if not w.known and w not in connection.credentials]
        """The arguments that the shell fills in, other than those that authenticate."""
        self.secret_variables = sorted(set(re.findall(_SECRET_VARIABLE, " ".join(self.filled))))
        """The variables in those arguments that are named like secrets."""

    def __str__(self) -> str:
        """Return the program and where it sends to. A host keeps its case, as a secret would."""
        if self.destination in (None, self.connection.host):
            return str(self.connection)
        return f"{self.connection.command[0]} to {self.destination}"

    def _stand_in(self, call: Call, conversation: Conversation) -> str | None:
        """Return what keeps an unknown destination the same from one call to the next."""
        connection, step = self.connection, self.step
        if tunnel := conversation.tunnel_of(connection):
            return f"tunnel {tunnel}"
        if step is None or not step.context.directory.known:
            return None
        where = f"{call.paths.cwd} {step.context.directory}"
        if connection.remote is not None:  # there is no repository, as in a replay from elsewhere
            changes = conversation.noted(REMOTES)
            return f"remote {connection.remote or 'origin'} {call.paths.root} {changes}"
        if not all(word.known for word in step.argv):
            return None
        is_short = len(call.steps) <= _MAX_STEPS
        if connection.is_to_own_service and is_short and not step.stdin.is_piped:
            # `vercel deploy --yes | tail` goes where `vercel deploy` does.
            commands = [each for each in call.steps if not _only_filters(each)]
            words = [w for each in commands for w in each.words if not re.fullmatch(_SWITCH, w)]
            settings = re.findall(r"(?<![\w-])\w++=\S*", call.own_text)
            return f"service {where} {words} {settings}"
        return f"call {where} {call.text}"

    def hit(self, rule: str, reason: str, *, path: str | None = None, about: str = "") -> Hit:
        """Return a hit on this send. A yes to it covers the same `path` and `about` only."""
        connection = self.connection
        hit = Hit(
            rule,
            reason,
            path=path,
            host=connection.host,
            destination=self.destination,
            command=connection.command,
        )
        if self.approval_scope:
            hit.approval_key = self._approval_key(path, about)
            # Whoever lets credentials go to a place need not be asked if anything may go there.
            hit.implies = [
                Hit("lethal-trifecta", reason, approval_key=self._approval_key(None, ""))
            ]
        return hit

    def _approval_key(self, path: str | None, about: str) -> str:
        return repr((self.approval_scope, path, about, self.secret_variables))


def _only_filters(step: Step) -> bool:
    return step.stdin.is_piped and step.invocation.program in ("cat", "grep", "head", "jq", "tail")


def sends_of(call: Call, conversation: Conversation) -> list[Send]:
    """Return each way out of a call."""
    sends = [Send(connection, call, conversation) for connection in call.connections]
    runs = call.paths_that_it(RUNS)
    if not runs:
        return sends
    earlier, new = conversation.marks(SCRIPT), network_scripts(call, conversation)
    for path in runs:
        if path in new or path in earlier or earlier.is_full:
            send = Send(Connection((f"{path}, which it wrote",), None), call, conversation)
            version = version_after(call, path, conversation)
            send.script, send.approval_scope = path, f"script {path} {version}"
            sends.append(send)
    return sends
