"""The steps of a conversation: those of all its files, in order of time, and each only once."""

import hashlib
import heapq
from collections import deque
from collections.abc import Iterator

from acp_adapters.transcripts.formats import READERS
from acp_adapters.transcripts.reader import RecordError, Session, Step
from acp_core.transcripts.finding import Conversation, Transcript
from acp_core.transcripts.records import Unread, records_in

_LOOKAHEAD = 32
"""How many steps may wait for the outcome of a call, which tells whether a hook ever saw it."""


def steps_of(conversation: Conversation, unread: Unread, met: set[bytes]) -> Iterator[Step]:
    """Yield what a hook would have got in a conversation, from its start.

    `met` stands for the prompts and calls that were read before, and grows. They are left out,
    since a resumed or forked conversation's file repeats them.
    """
    session = Session(conversation.id, conversation.project)
    files = [_timed_steps(file, session, unread) for file in conversation.files]
    reader = READERS[conversation.agent](conversation.files[0].path, session)
    start: Step | None = reader.start(conversation.started)
    for _, step in heapq.merge(*files, key=lambda timed: timed[0]):
        if step is None or _is_repeat(step, met):
            continue
        if start:
            yield start
            start = None
        if step.reached_hook:
            yield step


def _is_repeat(step: Step, met: set[bytes]) -> bool:
    """Return whether a step has come before, and note that it has come now."""
    if step.call:
        return step.call.is_repeat
    if step.key:
        digest = hashlib.blake2b(step.key.encode(errors="replace"), digest_size=16).digest()
        step.is_repeat = digest in met
        met.add(digest)
    return step.is_repeat


def _timed_steps(
    file: Transcript, session: Session, unread: Unread
) -> Iterator[tuple[float, Step | None]]:
    """Yield each step of a file with its time.

    The first item has no step. It keeps the file closed until a merge has come to its start,
    since a conversation can have more subagents than a process may open files.
    """
    yield file.started, None
    waiting: deque[Step] = deque()
    for step in _steps_in(file, session, unread):
        waiting.append(step)
        while waiting and (not waiting[0].is_pending or len(waiting) > _LOOKAHEAD):
            yield waiting[0].time, waiting.popleft()
    for step in waiting:
        yield step.time, step


def _steps_in(file: Transcript, session: Session, unread: Unread) -> Iterator[Step]:
    reader = READERS[file.agent](file.path, session)
    try:
        for number, record in records_in(file.path, unread):
            for part in reader.split(record):
                try:
                    yield from reader.steps(part)
                except RecordError as error:
                    unread.add_line(file.path, number, str(error))
    except OSError as error:
        unread.add_file(file.path, str(error.strerror))
