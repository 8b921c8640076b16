"""The bytes that a program or a service answers with."""

from __future__ import annotations

import json
import re
from itertools import islice

from acp_adapters.values import refuse_constant
from acp_core.judges import JudgeError
from acp_core.judges.objections import objection_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

MAX_BYTES = 64 * 2**20
NO_VERDICT = "it gave no verdict"
TOO_LARGE = f"its reply is larger than {MAX_BYTES // 2**20} MiB"

# Objections are looked for only this far, so that a flood of text is refused quickly.
_SEARCHED_CHARACTERS = 1 << 20
_SEARCHED_OBJECTS = 100


def _text(data: bytes | bytearray) -> str:
    return data.decode("utf-8-sig", "replace")


class _Decoder(json.JSONDecoder):
    """Reads JSON, and notes a repeated key. `json` would keep the last value in silence."""

    def __init__(self, parse_constant: Callable[[str], object] | None = None) -> None:
        super().__init__(object_pairs_hook=self._object, parse_constant=parse_constant)
        self.saw_repeated_key = False

    def _object(self, pairs: list[tuple[str, object]]) -> dict[str, object]:
        """Build one JSON object. Of a repeated `decision`, the strictest counts."""
        value = dict(pairs)
        if len(value) < len(pairs):
            self.saw_repeated_key = True
            decisions = [item for key, item in pairs if key == "decision"]
            if "deny" in decisions:
                value["decision"] = "deny"
            elif any(decision != "allow" for decision in decisions):
                value["decision"] = "ask"
        return value


def answers(data: bytes | bytearray, problem: str | None = None) -> Iterator[object]:
    """Yield the one JSON value in `data`.

    If there is none, or the caller has met a `problem`, yield any objection and then raise.
    """
    if problem is None and not data.strip():
        problem = NO_VERDICT
    if problem is None:
        decoder = _Decoder(refuse_constant)
        try:
            value = decoder.decode(_text(data))
        except (ValueError, RecursionError) as error:
            problem = f"its reply is not one JSON value: {error}"
        else:
            if decoder.saw_repeated_key:
                yield from _objection(value)
                raise JudgeError("its reply has the same key twice in one object")
            yield value
            return
    # A stray log line or a wrong exit code must not turn a no into a fail-open.
    for found in objects_in(data):
        yield from _objection(found)
    raise JudgeError(problem)


def objects_in(data: bytes | bytearray) -> Iterator[dict[str, Any]]:
    """Yield each JSON object that starts a line or follows another, whatever stands around it."""
    text = _text(data[:_SEARCHED_CHARACTERS]).lstrip()
    for start in islice(re.finditer(r"(?:^|(?<=\}))\{", text, re.MULTILINE), _SEARCHED_OBJECTS):
        if isinstance(value := _first_value(text[start.start() :]), dict):
            yield value


def whole_object(text: str) -> dict[str, Any] | None:
    """Return the JSON object that is all of `text`, or None."""
    try:
        value = json.loads(text, parse_constant=refuse_constant)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def early_objection(data: bytearray) -> list[object]:
    """Return the deny or ask at the start of a reply that may not have ended yet."""
    if len(data) > _SEARCHED_CHARACTERS:
        return []
    return _objection(_first_value(_text(data).lstrip()))


def _first_value(text: str) -> object:
    """Return the JSON value that `text` starts with, or None."""
    try:
        return _Decoder().raw_decode(text)[0]
    except (ValueError, RecursionError):
        return None


def _objection(value: object) -> list[object]:
    """Return the deny or ask in a value, even a malformed one, as a list of one answer or none."""
    if not isinstance(value, dict):
        return []
    if value.get("decision") in ("deny", "ask"):
        keys = ("decision", "reason")
        return [{key: value[key] for key in keys if isinstance(value.get(key), str)}]
    malformed = objection_in(value, "A guardrail objected, in a reply that is not a verdict.")
    return [malformed] if malformed else []
