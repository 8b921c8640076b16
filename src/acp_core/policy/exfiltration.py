"""The rules on reading credentials and sending them out. The costly ones load on demand."""

from __future__ import annotations

from acp_core.policy.call import RUNS, SHOWS, opens_a_keychain
from acp_core.policy.catalogue import Hit
from acp_core.policy.conversation import SCRIPT
from acp_core.policy.scripts import network_scripts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.policy.call import Call
    from acp_core.policy.config import Config
    from acp_core.policy.conversation import Conversation


def sensitive_reads(call: Call) -> Iterator[Hit]:
    """Yield a `sensitive-read` hit for each file or store of credentials that a call reads."""
    for path in call.sensitive(SHOWS):
        reason = f"the call reads {path}, which may hold credentials"
        # `$FOLDER/.env` may be another file the next time.
        yield Hit("sensitive-read", reason, path=path, approval_key=None if "$" in path else path)
    for step in filter(opens_a_keychain, call.steps):
        reason = f"the call reads a keychain or a password store ({step.words[0]})"
        key = repr(step.words) if all(word.known for word in step.argv) else None
        yield Hit("sensitive-read", reason, command=step.words, approval_key=key)


def going_out(call: Call, config: Config, conversation: Conversation) -> Iterator[Hit]:
    """Yield the hits of the rules on what leaves the machine. Most calls have no way out."""
    may_run_own_script = call.paths_that_it(RUNS) and (
        conversation.marks(SCRIPT).lengths or network_scripts(call, conversation)
    )
    if not (call.connections or call.code or may_run_own_script):
        return
    from acp_core.policy import egress, trifecta
    from acp_core.policy.sends import sends_of

    sends = sends_of(call, conversation)
    yield from egress.of_files(call, sends, config)
    yield from egress.of_secrets(call, sends, config, conversation)
    yield from egress.of_copies(call, sends, conversation)
    yield from trifecta.hits(call, sends, config, conversation)
