"""The JSON records of a file, read in bounded memory, and a count of what could not be read."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

from acp_adapters.transcripts.reader import Json
from acp_adapters.values import finite_float, refuse_constant

MAX_RECORD_BYTES = 64 * 2**20
_TOO_LONG = f"it is over {MAX_RECORD_BYTES // 2**20} MiB"
_KEPT_PLACES = 100


@dataclass
class Unread:
    """What was left out of a replay, and why."""

    lines: int = 0
    first_lines: list[Json] = field(default_factory=list)
    """The file, the number and the cause of the first few of those lines."""
    files: list[Json] = field(default_factory=list)
    """Each file or folder that could not be read at all, with the cause."""
    other_files: int = 0
    """How many JSON files in the folders are not transcripts."""

    def add_line(self, path: str, number: int, cause: str) -> None:
        """Count a line that cannot be read, and keep the places of the first such lines."""
        self.lines += 1
        if len(self.first_lines) < _KEPT_PLACES:
            self.first_lines.append({"file": path, "line": number, "cause": cause})

    def add_file(self, path: str, cause: str) -> None:
        """Note a file that cannot be read at all."""
        self.files.append({"file": path, "cause": cause})


def records_in(path: str, unread: Unread) -> Iterator[tuple[int, Json]]:
    """Yield each JSON object in a file with the number of its line. Raises `OSError`.

    A file has one object on each line, or else is one object that is spread over many lines.
    """
    with open(path, "rb") as file:
        is_one_object = file.read(1024).removeprefix(BOM_UTF8).lstrip().startswith((b"{\n", b"{\r"))
        file.seek(0)
        pieces = [file.read(MAX_RECORD_BYTES + 1)] if is_one_object else _lines(file)
        for number, data in enumerate(pieces, 1):
            if not data.removeprefix(BOM_UTF8).strip():
                continue
            try:
                record = _parsed(data)
            except ValueError as error:
                unread.add_line(path, number, str(error))
            else:
                yield number, record


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """Yield each line. Of one that is too long, only enough is kept to show that."""
    while line := file.readline(MAX_RECORD_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = file.readline(2**20)
        yield line


def _parsed(data: bytes) -> Json:
    """Return the object that `data` holds. Raises `ValueError`, which quotes none of it."""
    if len(data) > MAX_RECORD_BYTES:
        raise ValueError(_TOO_LONG)
    try:
        text = data.decode("utf-8-sig")
        record = json.loads(text, parse_float=finite_float, parse_constant=refuse_constant)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8") from None
    except ValueError:
        raise ValueError("it is not JSON") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")
    return record
