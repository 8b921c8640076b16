"""Reading a TOML file that a person wrote."""

from __future__ import annotations

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_BYTES = 2**20
# The time that tomllib takes grows with the square of the dots in one key.
_DEEP_KEY = rb"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}"""


class TomlError(ValueError):
    """The file cannot be read. The message gives the cause, without the file's name."""


def read_bytes(file: str) -> bytes:
    """Return the bytes of a file of at most 1 MiB."""
    if not os.path.isfile(file):  # to open a FIFO would hang
        raise TomlError("there is no such regular file")
    try:
        with open(file, "rb") as stream:
            data = stream.read(_MAX_BYTES + 1)
    except OSError as error:
        raise TomlError(str(error.strerror)) from None
    if len(data) > _MAX_BYTES:
        raise TomlError("it is larger than 1 MiB")
    return data


def read_toml(file: str) -> dict[str, Any]:
    """Return the content of a TOML file of at most 1 MiB."""
    return parse_toml(read_bytes(file))


def parse_toml(content: bytes) -> dict[str, Any]:
    """Return the tables that the bytes of a TOML file hold."""
    import tomllib

    if len(content) > _MAX_BYTES:
        raise TomlError("it is larger than 1 MiB")
    if re.search(_DEEP_KEY, content):
        raise TomlError("a key has too many dots")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise TomlError("it is not UTF-8") from None
    except (ValueError, RecursionError) as error:  # also for a number of thousands of digits
        raise TomlError(str(error)) from None
