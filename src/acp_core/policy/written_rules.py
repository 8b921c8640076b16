"""Applying the rules that are written as data: our packs, the user's and the project's."""

from __future__ import annotations

from acp_core.policy import destructive
from acp_core.policy.catalogue import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.policy.call import Call
    from acp_core.policy.config import Config
    from acp_core.rules.rule import Match


def hits(call: Call, config: Config) -> Iterator[Hit]:
    """Yield a hit for each match, and for each recursive delete that opaque text seems to hold."""
    guesses = config.rules.guesses(call.analysis)
    for match in config.rules.matches(call.analysis, guesses, call.tool, call.input, config.levels):
        yield _hit(match, call)
    if guesses is not None:
        for hit in (*destructive.recursive_deletes(guesses), *destructive.too_large(guesses)):
            hit.sure = False
            yield hit


def _hit(match: Match, call: Call) -> Hit:
    rule, connection = match.rule, match.connection
    hit = Hit(
        rule.id,
        match.message,
        path=match.path,
        host=connection.host if connection else None,
        destination=call.destination_of(connection) if connection else None,
        command=match.command,
        sure=match.sure,
        level=rule.decision,
    )
    if not (hit.command or hit.path or connection):  # so that an exception can name the tool
        hit.command = (call.tool,)
    is_named = hit.destination is not None if connection else hit.path is not None
    if rule.remembers and is_named and match.sure and not match.destroys:
        hit.approval_key = repr((hit.path, hit.destination))
    return hit
