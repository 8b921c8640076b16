"""Counting how often a hook has sent an agent back to work, so that no guard can loop for ever.

Codex and Gemini CLI set no limit, and say only whether the agent was sent back, not how often. So
each entry keeps its count in a small file in the data folder, until the next turn ends.
"""

from __future__ import annotations

import hashlib
import os
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from acp_adapters.moments import subagent_of, with_moment
from acp_core import remedies
from acp_core.home import data_folder
from acp_core.runtime import canary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.runtime.call import HookCall

FOLDER = "continuations"
"""Where the counts are, below the data folder."""
# The last turn of a conversation can leave its file behind.
_FORGOTTEN_AFTER_SECONDS = 7 * 24 * 3600


def add_moment(call: HookCall) -> None:
    """Give the call's event its `meta.moment`, and at the end of a turn its `continuations`."""
    call.event = with_moment(call.adapter, call.event)
    told = call.event.meta.continuations
    if call.can_continue and told != 0:
        meta = replace(call.event.meta, continuations=max(told or 0, _stored_count(call)))
        call.event = replace(call.event, meta=meta)


def count(call: HookCall) -> None:
    """Count the continuation that the judges ask for. Past the limit, tell the person instead."""
    wanted, so_far = call.tally.verdict().keep_working, call.event.meta.continuations or 0
    if wanted and so_far >= call.settings.max_continuations:
        times = "once" if so_far == 1 else f"{so_far} times"
        _let_it_stop(call, f"The agent stops now, because it has been sent back to work {times}.")
    if canary.is_trial(call.event):
        return
    file = _file(call)
    if not call.tally.verdict().keep_working:
        # Another hook may still send the agent back, so the count stays until the next turn, if
        # the host tells when that has come.
        if not with_moment(call.adapter, call.event).meta.continuations:
            with suppress(OSError):
                file.unlink()
        return
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _forget_old_counts(file.parent)
        file.write_text(str(so_far + 1))
    except OSError as error:
        remedy = remedies.for_os_error(error) or remedies.OTHER_FOLDER
        call.tally.fail(f"{file.parent} cannot be written: {error.strerror}", remedy)
        _let_it_stop(call, "The agent stops now, because its continuations cannot be counted.")


def _let_it_stop(call: HookCall, why: str) -> None:
    """Take `keep_working` out of the tally, and add a notice that says why and what it held."""
    wanted = call.tally.verdict().keep_working
    call.tally.drop_keep_working()
    call.tally.notices.append(f"{why} A guardrail is not satisfied: {wanted}")


def _file(call: HookCall) -> Path:
    """Return the file of this entry's count, for this conversation or subagent."""
    meta = call.event.meta
    subagent = subagent_of(call.adapter, call.event)
    identity = (meta.agent, meta.session_id, subagent, meta.moment, list(call.settings.argv))
    name = hashlib.sha256(ascii(identity).encode()).hexdigest()[:32]
    return Path(data_folder(call.settings.home), FOLDER, name)


def _stored_count(call: HookCall) -> int:
    try:
        return int(_file(call).read_bytes())
    except (OSError, ValueError):
        return 0


def _forget_old_counts(folder: Path) -> None:
    for entry in os.scandir(folder):
        with suppress(OSError):
            if time.time() - entry.stat().st_mtime > _FORGOTTEN_AFTER_SECONDS:
                os.unlink(entry.path)
