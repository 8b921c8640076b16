"""Editing a TOML or YAML settings file through a library that keeps its comments and its order.

Both documents have the methods of `jsonc.Document` that the installer uses.
"""

import difflib
import io
from abc import ABC, abstractmethod
from typing import Any

from acp_core.install.errors import SetupError
from acp_core.install.jsonc import JsonPath, decode

_BOM = "\ufeff"


class RoundTripDocument(ABC):
    """A settings file. `data` is its bytes and `value` what it holds, after the edits so far."""

    value: dict[str, Any]

    def __init__(self, data: bytes) -> None:
        self.data = data
        text = decode(data)
        self._bom = _BOM if text.startswith(_BOM) else ""
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._text = text.removeprefix(_BOM).replace("\r\n", "\n")
        self._tree = self._load()

    @abstractmethod
    def _load(self) -> Any:
        """Set `value` from the text, and return the library's own tree. Raises `SetupError`."""

    @abstractmethod
    def _dump(self) -> str:
        """Return the text of the library's tree."""

    def strings_like_comments(self, path: JsonPath = ()) -> list[int]:
        """Return none: only some hosts' readers of JSON mistake a string for a comment."""
        return []

    def append(self, path: tuple[str, ...], value: object) -> None:
        """Add an item to the list at `path`, which is made if it is missing."""
        parent = self._tree
        for key in path[:-1]:
            if parent.get(key) is None:
                parent[key] = {}
            parent = parent[key]
            if not isinstance(parent, dict):
                raise SetupError(f"{key} is not a mapping")
        items = parent.get(path[-1])
        if items is not None and not isinstance(items, list):
            raise SetupError(f"{'.'.join(path)} is not a list")
        if items:
            items.append(value)
        else:
            parent[path[-1]] = [value]
        self._save()

    def add(self, path: JsonPath, key: str, value: object) -> None:
        """Add a key to the mapping at `path`."""
        self.replace((*path, key), value)

    def replace(self, path: JsonPath, value: object) -> None:
        self._parent_of(path)[path[-1]] = value
        self._save()

    def remove(self, path: JsonPath) -> None:
        del self._parent_of(path)[path[-1]]
        self._save()

    def _parent_of(self, path: JsonPath) -> Any:
        parent = self._tree
        for step in path[:-1]:
            parent = parent[step]
        return parent

    def _save(self) -> None:
        """Write the tree out and read it again, so that no edit can leave a file that is broken."""
        self._text = _with_lost_comments(self._text, self._dump())
        self.data = (self._bom + self._text.replace("\n", self._newline)).encode()
        self._tree = self._load()


def _with_lost_comments(old: str, new: str) -> str:
    """Return `new` with each comment line of `old` that it lacks, where that line stood.

    Both libraries take a comment for a part of the value above it, and remove it with that value.
    """
    old_lines, new_lines = old.splitlines(), new.splitlines()
    kept = {line.strip() for line in new_lines}
    lines: list[str] = []
    matcher = difflib.SequenceMatcher(None, old_lines, new_lines, autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        comments = [line for line in old_lines[old_start:old_end] if line.lstrip().startswith("#")]
        lines += [line for line in comments if line.strip() not in kept]
        lines += new_lines[new_start:new_end]
    if len(lines) == len(new_lines):
        return new
    return "".join(f"{line}\n" for line in lines)


class TomlDocument(RoundTripDocument):
    def _load(self) -> Any:
        import tomlkit

        try:
            tree = tomlkit.parse(self._text)
            self.value = tree.unwrap()
        except (tomlkit.exceptions.TOMLKitError, RecursionError) as error:
            raise SetupError(f"it is not valid TOML: {error}") from None
        return tree

    def _dump(self) -> str:
        text: str = self._tree.as_string()
        return text if text.strip() else ""


class YamlDocument(RoundTripDocument):
    def _load(self) -> Any:
        from ruamel.yaml import YAML
        from ruamel.yaml.error import YAMLError
        from ruamel.yaml.util import load_yaml_guess_indent

        self._yaml = YAML()
        self._yaml.preserve_quotes = True
        self._yaml.width = 1 << 20  # a long line stays one line
        try:
            tree, indent, dash_offset = load_yaml_guess_indent(self._text, yaml=self._yaml)
        except (YAMLError, ValueError, RecursionError) as error:
            raise SetupError(f"it is not valid YAML: {' '.join(str(error).split())}") from None
        if not isinstance(tree, dict | None):
            raise SetupError("its top level is not a mapping")
        offset = dash_offset or 0
        self._yaml.indent(mapping=offset or indent or 2, sequence=offset + 2, offset=offset)
        self.value = {} if tree is None else tree
        return self.value

    def _dump(self) -> str:
        if not self._tree:
            return ""
        stream = io.StringIO()
        self._yaml.dump(self._tree, stream)
        return stream.getvalue()
