"""Applying the rules that are written as data: our packs, the user's and the project's."""

from __future__ import annotations

from acp_core.effects.analysis import DELETE
from acp_core.effects.patterns import inside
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
    deletes: list[Hit] | None = None
    for match in config.rules.matches(call.analysis, guesses, call.tool, call.input, config.levels):
        hit = _hit(match, call)
        if match.rule.source.startswith("pack "):
            if deletes is None:
                deletes = list(destructive.recursive_deletes(call.analysis))
            hit.repeats = _on_the_same_deletion(deletes, hit, call)
        yield hit
    if guesses is not None:
        for hit in (*destructive.recursive_deletes(guesses), *destructive.too_large(guesses)):
            hit.sure = False
            yield hit


def _on_the_same_deletion(deletes: list[Hit], hit: Hit, call: Call) -> list[Hit]:
    """Return the recursive deletes that have the command of a hit, and hold its path if any."""
    if not deletes:
        return []
    # Of `find -exec rm`, a pack sees the `rm` and `recursive-delete` names the `find`.
    steps = [step for step in call.steps if step.words == hit.command]
    commands = {hit.command, *(step.wrapper.words for step in steps if step.wrapper)}
    return [
        delete
        for delete in deletes
        if delete.command in commands
        and (hit.path is None or inside(f"{hit.path}/", delete.path or ""))
    ]


def _hit(match: Match, call: Call) -> Hit:
    """Return a match as the policy's hit, with what an exception or a yes may cover."""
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
    hit.is_bounded = match.command_says_all or bool(hit.path or connection)
    is_named = hit.destination is not None if connection else hit.path is not None
    if rule.remembers and is_named and match.sure and match.use != DELETE:
        # A yes to a read or a download is no yes to a write or an upload.
        sends = connection is not None and connection.sends
        hit.approval_key = repr((hit.path, match.use, hit.destination, sends))
    return hit
