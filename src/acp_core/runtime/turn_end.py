"""Counting how often a hook has sent an agent back to work, so that no guard can loop for ever.

Codex and Gemini CLI set no limit, and say only whether the agent was sent back, not how often. So
each entry keeps its count in a small file in the data folder, until the next turn ends.
"""

from __future__ import annotations

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from acp_adapters.moments import repeats_messages, subagent_of, with_moment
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


class _Count(NamedTuple):
    """What an entry remembers from the last time that an agent wanted to stop."""

    continuations: int = 0
    was_sent_back: bool = False
    message_length: int = 0
    message_digest: str = ""


def add_moment(call: HookCall) -> None:
    """Give the call's event its `meta.moment`, and at the end of a turn its `continuations`."""
    call.event = with_moment(call.adapter, call.event)
    if not call.can_continue:
        return
    meta, stored = call.event.meta, _read(call)
    if repeats_messages(call.adapter) and _extends(meta.last_message or "", stored):
        new_text = (meta.last_message or "")[stored.message_length :].strip()
        meta = replace(meta, continuations=stored.continuations, last_message=new_text or None)
    elif meta.continuations is None:  # the host does not tell
        meta = replace(meta, continuations=stored.continuations if stored.was_sent_back else 0)
    elif meta.continuations > 0:
        meta = replace(meta, continuations=max(meta.continuations, stored.continuations))
    call.event = replace(call.event, meta=meta)


def _extends(message: str, stored: _Count) -> bool:
    """Return whether `message` belongs to the same turn as the stored count.

    Some hosts give all the answers of a turn as its last message. Within one turn, each message
    therefore starts with the previous one, of which we store the length and the digest.
    """
    if _digest(message[: stored.message_length]) != stored.message_digest:
        return False
    return stored.was_sent_back or len(message) > stored.message_length


def count(call: HookCall) -> None:
    """Count the continuation that the judges ask for. Past the limit, tell the person instead."""
    so_far = call.event.meta.continuations or 0
    if call.tally.verdict().keep_working and so_far >= call.settings.max_continuations:
        times = "once" if so_far == 1 else f"{so_far} times"
        _let_it_stop(call, f"The agent stops now, because it has been sent back to work {times}.")
    if canary.is_trial(call.event):
        return
    sends_back = call.tally.verdict().keep_working is not None
    whole_message = with_moment(call.adapter, call.event).meta.last_message or ""
    continuations = so_far + 1 if sends_back else so_far
    try:
        # The count is kept even if the agent may stop, since another hook may send it back.
        _write(call, _Count(continuations, sends_back, len(whole_message), _digest(whole_message)))
    except OSError as error:
        if sends_back:
            remedy = remedies.for_os_error(error) or remedies.OTHER_FOLDER
            call.tally.fail(f"{_file(call).parent} cannot be written: {error.strerror}", remedy)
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
    return Path(data_folder(call.settings.home), FOLDER, _digest(identity))


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


def _read(call: HookCall) -> _Count:
    """Return the stored count. A file that is missing or damaged counts as none."""
    try:
        continuations, was_sent_back, length, digest = json.loads(_file(call).read_bytes())
        return _Count(int(continuations), bool(was_sent_back), int(length), str(digest))
    except (OSError, ValueError, TypeError, OverflowError):
        return _Count()


def _write(call: HookCall, count: _Count) -> None:
    """Store a count. One of 0 needs no file."""
    file = _file(call)
    if count.continuations == 0:
        file.unlink(missing_ok=True)
        return
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    _forget_old_counts(file.parent)
    file.write_text(json.dumps(count))


def _forget_old_counts(folder: Path) -> None:
    for entry in os.scandir(folder):
        with suppress(OSError):
            if time.time() - entry.stat().st_mtime > _FORGOTTEN_AFTER_SECONDS:
                os.unlink(entry.path)
