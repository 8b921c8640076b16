"""The bytes that a program or a service answers with."""

from __future__ import annotations

import json
import re
from itertools import islice

from acp_adapters.values import refuse_constant
from acp_core.judges import JudgeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_BYTES = 64 * 2**20
TOO_LARGE = f"its reply is larger than {MAX_BYTES // 2**20} MiB"

# Objections are looked for only this far, so that a flood of text is refused quickly.
_SEARCHED_CHARACTERS = 1 << 20
_SEARCHED_OBJECTS = 100


def _text(data: bytes | bytearray) -> str:
    return data.decode("utf-8-sig", "replace")


def answers(data: bytes | bytearray, problem: str | None = None) -> Iterator[object]:
    """The one JSON value in `data`. If there is none, or a `problem`: any objection, then raise."""
    if problem is None and not data.strip():
        problem = "it gave no verdict"
    if problem is None:
        try:
            value = json.loads(_text(data), parse_constant=refuse_constant)
        except (ValueError, RecursionError) as error:
            problem = f"its reply is not one JSON value: {error}"
        else:
            yield value
            return
    # A stray log line or a wrong exit code must not turn a no into a fail-open.
    text = _text(data[:_SEARCHED_CHARACTERS])
    for start in islice(re.finditer(r"(?:^|(?<=\}))\{", text, re.MULTILINE), _SEARCHED_OBJECTS):
        yield from _objection(text[start.start() :])
    raise JudgeError(problem)


def early_objection(data: bytearray) -> list[object]:
    """The deny or ask at the start of a reply that may not have ended yet."""
    return _objection(_text(data).lstrip()) if len(data) <= _SEARCHED_CHARACTERS else []


def _objection(text: str) -> list[object]:
    try:
        value = json.JSONDecoder().raw_decode(text)[0]
    except (ValueError, RecursionError):
        return []
    if not isinstance(value, dict) or value.get("decision") not in ("deny", "ask"):
        return []
    return [{key: value[key] for key in ("decision", "reason") if isinstance(value.get(key), str)}]
