"""The narrowest exceptions that lift a stop, as text for policy.toml."""

import os
import re
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from acp_core.effects.patterns import escaped
from acp_core.policy.catalogue import RULES, Hit, exception_keys
from acp_core.policy.config import NAME, Config
from acp_core.policy.stop_history import StoredHit

Table = dict[str, str]
_BOM = "\ufeff"
# The words of such a command do not say what it runs: an exception for `sh` would lift any pipe.
_ON_HIDDEN_CODE = ("secret-to-code", "sensitive-to-code", "trifecta-code", "unresolved-code")
# For these a path says all. For the others, an exception must also name a command or a place.
_ON_A_PATH = ("sensitive-read", "memory-write", "recursive-delete")


class NoExceptionError(ValueError):
    """No narrow exception can be written. The message says why."""


def narrowest(hits: Sequence[StoredHit]) -> list[Table]:
    """Return an exception for each hit, with every key that can say exactly what it is about."""
    tables: list[Table] = []
    for hit in hits:
        table = _exception_for(hit)
        if table not in tables:
            tables.append(table)
    return tables


def _exception_for(hit: StoredHit) -> Table:
    """Return the narrowest exception that lifts a hit, or raise `NoExceptionError`."""
    keys = exception_keys(hit.rule)
    subject = {key: value for key, value in hit.subject.items() if key in keys}
    if "destination" in subject:
        subject.pop("host", None)  # a host would cover its subdomains, and all its repositories
    has_place = "destination" in subject or "host" in subject
    if hit.rule in _ON_HIDDEN_CODE or (hit.rule == "post-denial" and not has_place):
        raise NoExceptionError(f"an exception to {hit.rule} would cover other code too")
    command = _command_pattern(subject.pop("command", None))
    for key, value in subject.items():
        if value is None or not _is_text(value):
            raise NoExceptionError(f"the {key} holds a secret, is too long, or is not UTF-8")
    path = subject.get("path", "")
    if "$" in path or "`" in path:
        raise NoExceptionError(f"what {path} is cannot be told")
    # A path in policy.toml has no escape for these. The exact command bounds what they match.
    if ("*" in path or "?" in path) and command is None:
        raise NoExceptionError(f"{path} would be a pattern, and cover other files too")
    if hit.rule not in RULES:  # such a rule is about all that its hit has
        is_bounded = bool(path) or has_place
    elif hit.rule in _ON_A_PATH:
        is_bounded = bool(path)
    else:  # without its path, a rule on files would be lifted for every file
        is_bounded = has_place and (bool(path) or "path" not in keys)
    if command is None and not is_bounded:
        raise NoExceptionError(
            f"an exception to {hit.rule} must name the command here, and this one has a secret, a "
            "variable or a space within a word, or does not hold all that the rule fired on"
        )
    return {"rule": hit.rule, **subject, **({"command": command} if command else {})}


def _command_pattern(words: list[str] | None) -> str | None:
    """Return a `command` that matches only these words, or None if there is none."""
    if not words or not all(re.fullmatch(r"[^\s$`]+", word) and _is_text(word) for word in words):
        return None
    return " ".join(map(escaped, words))


def _is_text(value: str) -> bool:
    return re.search("[\ud800-\udfff]", value) is None


def with_exceptions(before: bytes, tables: Sequence[Table]) -> bytes:
    """Return a policy.toml with exceptions added. Every byte of `before` stays."""
    try:
        text = before.decode()
        wanted = _parsed(text)
    except ValueError as error:
        raise NoExceptionError(f"the file cannot be read: {error}") from None
    old = wanted.get("exceptions", [])
    if not isinstance(old, list):
        raise NoExceptionError("exceptions must be a list")
    new = [table for table in tables if table not in old]
    if not new:
        return before
    for candidate in _edits(text, new):
        with suppress(tomllib.TOMLDecodeError):
            found = _parsed(candidate)
            if found in ({**wanted, "exceptions": both} for both in (old + new, new + old)):
                return candidate.encode()
    raise NoExceptionError("there is no place in the file where one can be added")


def _parsed(text: str) -> dict[str, Any]:
    return tomllib.loads(text.removeprefix(_BOM))


def _edits(text: str, tables: Sequence[Table]) -> Iterator[str]:
    """Yield the text with the tables at its end, and then at the start of each inline list."""
    newline = "\r\n" if "\r\n" in text else "\n"
    pairs = [[f"{key} = {_quoted(value)}" for key, value in table.items()] for table in tables]
    blocks = [newline.join(["[[exceptions]]", *lines, ""]) for lines in pairs]
    if not text.removeprefix(_BOM):
        yield text + newline.join(blocks)
    else:
        yield newline.join([text if text.endswith("\n") else text + newline, *blocks])
    items = "".join(f"{newline}  {{ {', '.join(lines)} }}," for lines in pairs)
    for start in re.finditer(r"""exceptions["']?[ \t]*=[ \t]*\[""", text):
        yield text[: start.end()] + items + text[start.end() :]


def _quoted(text: str) -> str:
    """Return a TOML string. What could steer or mislead a terminal is written as an escape."""
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in text) + '"'


def check(settings: bytes, hits: Sequence[StoredHit]) -> None:
    """Raise unless a hook would accept these settings, and would lift every hit under them."""
    with tempfile.TemporaryDirectory() as folder:
        file = os.path.join(folder, NAME)
        with open(file, "wb") as stream:
            stream.write(settings)
        config = Config(file, None)
    if config.problems:
        problem = config.problems[0].removeprefix(f"{file}: ")
        raise NoExceptionError(f"the file would not be valid: {problem}")
    for stored in hits:
        subject = {**stored.subject, "command": tuple(stored.subject.get("command") or ())}
        if config.level(Hit(stored.rule, stored.reason, **subject)) != "off":
            raise NoExceptionError(f"the narrowest one would not lift {stored.rule}")
