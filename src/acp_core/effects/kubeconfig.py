"""Reading `current-context` from a kubeconfig file, with no YAML library."""

from __future__ import annotations

import json
import re

from acp_core.effects.git.config import UnreadableError, read_file

_KEY = "current-context"
_LINE = (
    rf"""(?P<quote>["']?){_KEY}(?P=quote)[ \t]*:"""
    r"""(?:[ \t]+(?:"(?P<double>[^"\\]*)"|'(?P<single>[^']*)'|(?P<plain>[\w/.][^\s]*+|~)))?"""
    r"(?:[ \t]++(?:#.*)?)?"
)


def current_context(path: str) -> str:
    """Return a file's current context, or an empty text if there is no file or it sets none.

    Raises `UnreadableError` for YAML that is not plain, such as an anchor or a folded value.
    """
    text = (read_file(path) or "").removeprefix("\ufeff")
    if text.lstrip().startswith("{"):
        return _from_json(text)
    lines = [line for line in re.split("\r\n|\r|\n", text) if line.strip()[:1] not in ("", "#")]
    numbers = [number for number, line in enumerate(lines) if _KEY in line]
    if not numbers:
        return ""
    found = re.fullmatch(_LINE, lines[numbers[0]])
    is_continued = any(line[0] in " \t" for line in lines[numbers[0] + 1 :][:1])
    if found is None or len(numbers) > 1 or is_continued:
        raise UnreadableError(f"{path} does not give {_KEY} in one plain line")
    if found["plain"] in ("null", "~"):
        return ""
    return found["double"] or found["single"] or found["plain"] or ""


def _from_json(text: str) -> str:
    try:
        value = json.loads(text).get(_KEY) or ""
    except (ValueError, RecursionError) as error:
        raise UnreadableError(str(error)) from None
    if not isinstance(value, str):
        raise UnreadableError(f"{_KEY} is not a text")
    return value
