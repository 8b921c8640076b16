"""Reading git's small files, and the syntax of its configuration."""

from __future__ import annotations

import os
import re
import stat

MAX_SIZE = 2**20
_SKIPPED = r"(?:[ \t\r\n]++|[#;][^\n]*+)*+"
_SECTION = r'\[([A-Za-z0-9.-]++)(?:[ \t\r]++"((?:[^"\\\n]|\\.)*+)")?\]'
_NAME = r"([A-Za-z][A-Za-z0-9-]*+)[ \t]*+(?:(=)|(?=\n))"
_PIECE_OF_VALUE = r'(?s)\\.|[ \t\r]++|[^\\"#; \t\r\n]++|.'
_ESCAPES = {"\\\n": "", "\\t": "\t", "\\b": "\b", "\\n": "\n", "\\\\": "\\", '\\"': '"'}


class UnreadableError(ValueError):
    """One of git's files is there, but what git would make of it cannot be told."""


def read_file(path: str) -> str | None:
    """Return the text of a file, or None if there is none. A pipe or a device is never opened."""
    try:
        if path == os.devnull:
            return ""
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise UnreadableError(f"{path} is not a regular file")
        # The flag is for a pipe that has taken the file's place since.
        with open(os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0)), "rb") as stream:
            content = stream.read(MAX_SIZE + 1) or b""
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError) as error:
        raise UnreadableError(str(error)) from None
    if len(content) > MAX_SIZE or b"\0" in content:
        raise UnreadableError(f"{path} is not text of at most {MAX_SIZE:,} bytes")
    return content.decode("utf-8", "surrogateescape")


def parse_config(text: str) -> list[tuple[str, str]]:
    """Return the keys and values of a configuration file, as `git config --list` has them."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n") + "\n\n"
    skipped, section, name = map(re.compile, (_SKIPPED, _SECTION, _NAME))
    settings, prefix, position = [], "", 0
    while (gap := skipped.match(text, position)) and gap.end() < len(text):
        if found := section.match(text, gap.end()):
            prefix, position = f"{found[1].lower()}.", found.end()
            if found[2] is not None:
                prefix += re.sub(r"\\(.)", r"\1", found[2]) + "."
        elif found := name.match(text, gap.end()):
            value, position = _value(text, found.end()) if found[2] else ("true", found.end())
            settings.append((prefix + found[1].lower(), value))
        else:
            raise UnreadableError("a line is neither a section nor a setting")
    return settings


def _value(text: str, start: int) -> tuple[str, int]:
    """Return the value that starts at a position, and where its line ends."""
    pieces: list[str] = []
    spaces, is_quoted = "", False
    for found in re.compile(_PIECE_OF_VALUE).finditer(text, start):
        piece = found[0]
        if piece == "\n" or (piece in "#;" and not is_quoted):
            if is_quoted:
                break
            return "".join(pieces), text.index("\n", found.start())
        if piece[0] in " \t\r" and not is_quoted:
            spaces = piece if pieces else ""
            continue
        if piece == '"':
            is_quoted, piece = not is_quoted, ""
        elif piece[0] == "\\":
            if piece not in _ESCAPES:
                break
            piece = _ESCAPES[piece]
        if spaces or piece:
            pieces.append(spaces + piece)
        spaces = ""
    raise UnreadableError("a value has an open quote or an unknown escape")
