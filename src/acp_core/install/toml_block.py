"""Our entries in a TOML file: for each guard, one block between two marker comments.

TOML lets an array of tables grow at the end of the file, so no other byte has to move.
"""

import json
import re
import tomllib
from typing import Any

from acp_core.install.errors import SetupError
from acp_core.install.jsonc import decode
from acp_core.install.names import MARK, marked

# A table of ours stands above a block. Once the administrator adds a line to it, it is theirs.
_TABLE = rf"\[\w+\] # {MARK}\r?\n\w+ = \w+\r?\n"
_ANY_BEGIN = re.compile(rf"^# {MARK}(?:-[\w-]+)?: begin\r?$".encode(), re.MULTILINE)
_BREAK_AND_BLOCK = re.compile(rf"\r?\n(?:{_TABLE})?# {MARK}(?:-[\w-]+)?: begin".encode())
# Strings are matched too, so that a # inside one is not taken for a comment.
_STRING_OR_COMMENT = re.compile(
    rb'"""(?:[^\\]|\\.)*?"""|\'\'\'.*?\'\'\'|"(?:[^"\\\n]|\\.)*"|\'[^\'\n]*\'|(#[^\r\n]*)',
    re.DOTALL,
)
_HOOK_START = re.compile(rb"^(?=[ \t]*\[\[hooks\.\w+\.hooks\]\])", re.MULTILINE)
# Any table header starts a section, except that of a hook inside its event's group.
_SECTION_START = re.compile(rb"^(?=[ \t]*\[(?!\[hooks\.\w+\.hooks\]\]))", re.MULTILINE)


def parsed(data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(data).removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise SetupError(str(error)) from None


def removed(data: bytes, guard: str) -> bytes:
    """Return the file without a guard's block. What the administrator wrote inside it stays.

    Our table above the block goes to another guard's block, if there is one.
    """
    found, rest = _block(guard).search(data), _without_block(data, guard)
    heir = _ANY_BEGIN.search(rest)
    if not (found and found["table"] and heir):
        return rest
    return rest[: heir.start()] + found["table"] + rest[heir.start() :]


def _without_block(data: bytes, guard: str) -> bytes:
    """Return the file without a guard's block, and without our table above that."""
    newline = _newline(data)
    data = _with_additions_moved_out(data, guard)
    result, *pieces = _block(guard).split(data)[::3]  # the other items are the pattern's groups
    for piece in pieces:
        # The block's own line break may be all that parts the text above it from the text below.
        if result and piece and not result.endswith(b"\n") and not _BREAK_AND_BLOCK.match(piece):
            result += newline
        result += piece
    return result


def written(
    data: bytes, hooks: dict[str, dict[str, Any]], tables: dict[str, dict[str, Any]], guard: str
) -> bytes:
    """Return the file with a block that holds `hooks`, and with those of `tables` that it lacks."""
    theirs = parsed(_without_block(data, guard))
    found = _block(guard).search(data)
    text_above = data[: found.start()] if found else data
    rows = [""] if text_above else []
    for name, table in tables.items():
        if name not in theirs:
            rows += [f"[{name}] # {MARK}", *_rows(table)]
    begin, end = _markers(guard)
    rows.append(begin)
    for event, fields in hooks.items():
        rows += [f"[[hooks.{event}]]", f"[[hooks.{event}.hooks]]", *_rows(fields)]
    block = _newline(data).join(row.encode() for row in [*rows, end, ""])
    if not found:
        return data + block
    # In place, since what the administrator wrote below the block must not move above it.
    result = _block(guard).sub(lambda _: block, _with_additions_moved_out(data, guard), count=1)
    return data if parsed(result) == parsed(data) else result


def _markers(guard: str) -> tuple[str, str]:
    """Return the comments that begin and end a guard's block."""
    return f"# {marked(guard)}: begin", f"# {marked(guard)}: end"


def _block(guard: str) -> re.Pattern[bytes]:
    """Return the pattern of a guard's block, with the line break and our table above it."""
    begin, end = _markers(guard)
    pattern = rf"(?:\r?\n)?(?P<table>{_TABLE})?{begin}\r?\n(?P<body>.*?){end}\r?\n?"
    return re.compile(pattern.encode(), re.DOTALL)


def _with_additions_moved_out(data: bytes, guard: str) -> bytes:
    """Copy the comments and the tables that someone added inside the block to just below it."""
    newline = _newline(data)

    def with_additions_below(block: re.Match[bytes]) -> bytes:
        sections = _SECTION_START.split(block["body"])
        additions = b"".join(_additions_in(section, newline) for section in sections)
        if additions and not block[0].endswith(b"\n"):
            additions = newline + additions
        return block[0] + additions

    return _block(guard).sub(with_additions_below, data)


def _additions_in(section: bytes, newline: bytes) -> bytes:
    """Return what someone else wrote in a section: a table, a hook in our group, or comments."""
    if _is_their_table(section):
        return section
    group, *hooks = _HOOK_START.split(section)
    if not any(map(_is_their_table, hooks)):
        return _comments_in(section, newline)
    kept = (hook if _is_their_table(hook) else _comments_in(hook, newline) for hook in hooks)
    return group + b"".join(kept)


def _is_their_table(text: bytes) -> bool:
    code = _STRING_OR_COMMENT.sub(lambda found: b"" if found[1] else found[0], text)
    return code.lstrip().startswith(b"[") and MARK.encode() not in code


def _comments_in(text: bytes, newline: bytes) -> bytes:
    return b"".join(comment + newline for comment in _STRING_OR_COMMENT.findall(text) if comment)


def _newline(data: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in data else b"\n"


def _rows(table: dict[str, Any]) -> list[str]:
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]
