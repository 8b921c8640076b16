"""The MCP servers that a host may have, from the places in the `mcp` section of its file."""

from __future__ import annotations

import json
import os
import re
import stat

from acp_adapters.mcp_names import SERVERS_VARIABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    Table = Mapping[str, Any]

_MAX_BYTES = 16 * 2**20
"""How much is read for one call, from all files together."""
_MAX_CACHE_FILES = 1000
_MAX_FOLDERS = 64

# Each matches a whole string too, so that what is inside one is left alone.
_STRING = r'("(?:[^"\\]|\\.)*+"?)'
_COMMENT = _STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)"
_TRAILING_COMMA = _STRING + r"|,(?=\s*+[\]}])"


class Servers:
    """The servers that are known so far. No method raises, whatever the files hold."""

    def __init__(self, section: Table, environ: Mapping[str, str]) -> None:
        self._section, self._environ = section, environ
        self._bytes_left = _MAX_BYTES
        self.tools: dict[str, set[str]] = {name: set() for name in section["builtin_servers"]}
        """The tools of each server. The set is empty if they are not known."""
        self.has_gaps = False
        """Whether something that may list a server could not be read."""
        self.are_reported = False
        """Whether `ACP_MCP_SERVERS` lists servers."""

    def read_variable(self) -> None:
        """Add what `ACP_MCP_SERVERS` lists: a JSON object with a list of tools for each server."""
        text = self._environ.get(SERVERS_VARIABLE)
        listed = self._parsed(text) if text else None
        if listed is None:
            return
        self.are_reported = True
        for server, tools in listed.items():
            self._add(server, tools if isinstance(tools, list) else ())

    def read_settings(self, folders: Iterable[str]) -> None:
        """Add the servers in the host's settings. A project's are in `folders`, or above them."""
        projects = list(dict.fromkeys(each for start in folders for each in self._upwards(start)))
        for place in self._section["settings"]:
            files = [file for name in place["files"] for file in self._expanded(name, projects)]
            documents = [self._document(file) for file in dict.fromkeys(files)]
            texts = [self._environ.get(name) for name in place["variables"]]
            documents += [self._parsed(text) for text in texts if text]
            for keys in place["at"]:
                for servers in _values_at(documents, keys):
                    for server in _names_in(servers, place["named_by"]):
                        self._add(server, ())

    def read_tool_cache(self) -> None:
        """Add the servers that the host has started before, with their tools."""
        cache = self._section["tool_cache"]
        if cache is None:
            return
        folders = [folder for name in cache["folders"] for folder in self._expanded(name, ())]
        for folder in dict.fromkeys(folders):
            for file in self._json_files(folder):
                document = self._document(file) or {}
                server, tools = document.get(cache["server"]), document.get(cache["tools"])
                if isinstance(server, str) and isinstance(tools, list):
                    self._add(
                        server, [each.get("name") for each in tools if isinstance(each, dict)]
                    )

    def _add(self, server: str, tools: Iterable[object]) -> None:
        self.tools.setdefault(server, set()).update(each for each in tools if isinstance(each, str))

    def _upwards(self, folder: str) -> list[str]:
        """Return a folder and those above it."""
        found = [folder]
        while (parent := os.path.dirname(found[-1])) not in ("", found[-1]):
            if len(found) == _MAX_FOLDERS:
                self.has_gaps = True
                break
            found.append(parent)
        return found

    def _expanded(self, name: str, projects: Sequence[str]) -> list[str]:
        """Return the paths that a name in the description stands for."""
        head, slash, rest = name.partition("/")
        if head == "~":
            home = self._environ.get("USERPROFILE" if os.name == "nt" else "HOME")
            return [f"{home or os.path.expanduser('~')}/{rest}"]
        if head.startswith("$"):
            value = self._environ.get(head[1:])
            return [value + slash + rest] if value else []
        return [os.path.join(folder, name) for folder in projects] if head else [name]

    def _json_files(self, folder: str) -> list[str]:
        try:
            names = [name for name in os.listdir(folder) if name.endswith(".json")]
        except (FileNotFoundError, NotADirectoryError):
            return []
        except (OSError, ValueError):
            self.has_gaps = True
            return []
        if len(names) > _MAX_CACHE_FILES:
            self.has_gaps = True
            return []
        return [f"{folder}/{name}" for name in names]

    def _document(self, file: str) -> dict[str, Any] | None:
        """Return the object in a file. None if there is no file, or if it cannot be read."""
        try:
            data = _read(file, self._bytes_left)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError):
            self.has_gaps = True
            return None
        self._bytes_left -= len(data)
        text = data.decode(errors="replace").removeprefix("\ufeff")
        return self._parsed(text, is_toml=file.endswith(".toml")) if text.strip() else None

    def _parsed(self, text: str, *, is_toml: bool = False) -> dict[str, Any] | None:
        """Return the object that a text holds, or None after noting that it holds none."""
        try:
            value = _toml(text) if is_toml else _json_with_comments(text)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            self.has_gaps = True
            return None
        return value


def _read(file: str, limit: int) -> bytes:
    """Return a file's bytes. Raises `ValueError` unless it is a regular file within the limit."""
    # Without O_NONBLOCK, to open a FIFO would wait for a writer.
    flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
    descriptor = os.open(file, flags)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode) or status.st_size > limit:
            raise ValueError(f"{file} is too large, or not a regular file")
        return os.read(descriptor, status.st_size)
    finally:
        os.close(descriptor)


def _toml(text: str) -> object:
    import tomllib

    return tomllib.loads(text)


def _json_with_comments(text: str) -> object:
    """Parse JSON that may have comments and trailing commas."""
    try:
        return json.loads(text)
    except ValueError:
        for extension in (_COMMENT, _TRAILING_COMMA):
            text = re.sub(extension, lambda found: found[1] or " ", text, flags=re.DOTALL)
        return json.loads(text)


def _values_at(values: list[Any], keys: Sequence[str]) -> list[Any]:
    """Return the values that `keys` lead to from each value. `*` stands for any key."""
    for key in keys:
        objects = [value for value in values if isinstance(value, dict)]
        if key == "*":
            values = [value for each in objects for value in each.values()]
        else:
            values = [each.get(key) for each in objects]
    return values


def _names_in(servers: object, named_by: str | None) -> list[str]:
    """Return the keys of an object of servers or, with `named_by`, the names in a list of them."""
    if named_by is None:
        return list(servers) if isinstance(servers, dict) else []
    names = _values_at(servers, [named_by]) if isinstance(servers, list) else []
    return [name for name in names if isinstance(name, str)]
