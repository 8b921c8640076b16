"""Editing a TOML or YAML settings file through a library that keeps its comments and its order.

Both documents have the methods of `jsonc.Document` that the installer uses.
"""

import difflib
import io
import re
from abc import ABC, abstractmethod
from collections import Counter
from typing import Any

from acp_core.install.errors import SetupError
from acp_core.install.jsonc import JsonPath, decode

_BOM = "\ufeff"
# A string of any of the four kinds, or a comment.
_TOML_STRING_OR_COMMENT = (
    r'"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"|' r"'''.*?'{3,5}|'[^']*'|(?P<comment>#[^\n]*)"
)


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

    @abstractmethod
    def _comment_starts(self, text: str) -> list[int]:
        """Return the index of the `#` of each comment in a valid text."""

    def _child(self, parent: Any, step: str | int) -> Any:
        """Return a part of the tree that is about to be edited."""
        return parent[step]

    def strings_like_comments(self, path: JsonPath = ()) -> list[int]:
        """Return none: only some hosts' readers of JSON mistake a string for a comment."""
        return []

    def append(self, path: tuple[str, ...], value: object) -> None:
        """Add an item to the list at `path`, which is made if it is missing."""
        parent = self._tree
        for key in path[:-1]:
            if parent.get(key) is None:
                parent[key] = {}
            parent = self._child(parent, key)
            if not isinstance(parent, dict):
                raise SetupError(f"{key} is not a mapping")
        items = parent.get(path[-1])
        if items is not None and not isinstance(items, list):
            raise SetupError(f"{'.'.join(path)} is not a list")
        self._append(parent, path[-1], value)
        self._save()

    @abstractmethod
    def _append(self, parent: Any, key: str, value: object) -> None:
        """Add an item to the list under a key, which may be missing or null."""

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
            parent = self._child(parent, step)
        return parent

    def _save(self) -> None:
        """Write the tree out and read it again, so that no edit can leave a file that is broken."""
        self._text = self._with_lost_comments(self._dump())
        self.data = (self._bom + self._text.replace("\n", self._newline)).encode()
        self._tree = self._load()

    def _with_lost_comments(self, new: str) -> str:
        """Return a new text with each comment that it has lost, on a line where that one stood.

        Both libraries take a comment for a part of a value near it, and remove it with that value.
        The line is not indented, or it could become a part of a block of text above it.
        """
        comments = self._comments(self._text)
        lost = Counter(comments.values()) - Counter(self._comments(new).values())
        if not lost:
            return new
        old_lines = self._text.removesuffix("\n").split("\n")
        new_lines = new.removesuffix("\n").split("\n") if new else []
        lines: list[str] = []
        matcher = difflib.SequenceMatcher(None, old_lines, new_lines, autojunk=False)
        for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            for number in range(old_start, old_end):
                if change != "equal" and number in comments and lost[comments[number]]:
                    lost[comments[number]] -= 1
                    lines.append(comments[number])
            lines += new_lines[new_start:new_end]
        return "".join(f"{line}\n" for line in lines)

    def _comments(self, text: str) -> dict[int, str]:
        """Return each comment in a text, by the index of its line."""
        return {
            text.count("\n", 0, start): text[start:].partition("\n")[0].rstrip()
            for start in self._comment_starts(text)
        }


class TomlDocument(RoundTripDocument):
    def _load(self) -> Any:
        import tomlkit

        try:
            # Without a final newline, tomlkit would start a new table on the last line.
            is_open = self._text and not self._text.endswith("\n")
            tree = tomlkit.parse(self._text + "\n" if is_open else self._text)
            self.value = tree.unwrap()
        except (tomlkit.exceptions.TOMLKitError, RecursionError) as error:
            raise SetupError(f"it is not valid TOML: {error}") from None
        return tree

    def _dump(self) -> str:
        text: str = self._tree.as_string()
        return text if text.strip() else ""

    def _comment_starts(self, text: str) -> list[int]:
        found = re.finditer(_TOML_STRING_OR_COMMENT, text, re.DOTALL)
        return [each.start() for each in found if each["comment"]]

    def _append(self, parent: Any, key: str, value: object) -> None:
        if parent.get(key):
            parent[key].append(value)
        else:  # also in the place of `hooks = []`, which no `[[hooks]]` may follow
            parent[key] = [value]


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
            value = YAML(typ="safe", pure=True).load(self._text)  # in plain types
        except (YAMLError, ValueError, RecursionError) as error:
            raise SetupError(f"it is not valid YAML: {' '.join(str(error).split())}") from None
        if not isinstance(tree, dict | None):
            raise SetupError("its top level is not a mapping")
        offset = dash_offset or 0
        self._yaml.indent(mapping=offset or indent or 2, sequence=offset + 2, offset=offset)
        self.value = value or {}
        return {} if tree is None else tree

    def _dump(self) -> str:
        if not self._tree:
            return ""
        stream = io.StringIO()
        self._yaml.dump(self._tree, stream)
        return stream.getvalue()

    def _comment_starts(self, text: str) -> list[int]:
        from ruamel.yaml import YAML
        from ruamel.yaml.tokens import ScalarToken

        outside_scalars = list(text)
        for token in YAML(typ="safe", pure=True).scan(text):
            if isinstance(token, ScalarToken):
                start, end = token.start_mark.index, token.end_mark.index
                outside_scalars[start:end] = re.sub(".", "x", text[start:end])
        return [found.start() for found in re.finditer(r"(?<!\S)#.*", "".join(outside_scalars))]

    def _append(self, parent: Any, key: str, value: object) -> None:
        if parent.get(key):
            self._child(parent, key).append(value)
        else:
            parent[key] = [value]

    def _child(self, parent: Any, step: str | int) -> Any:
        """Return a part of the tree, as a copy if an alias or a merge may share it."""
        child = parent[step]
        has_anchor = getattr(getattr(child, "anchor", None), "value", None)
        if has_anchor or getattr(parent, "merge", None):
            parent[step] = _unshared(child)
        return parent[step]

    def remove(self, path: JsonPath) -> None:
        container = self._parent_of(path)
        if len(path) == 1 or len(container) > 1:
            super().remove(path)
            return
        # ruamel.yaml writes an empty container that has comments as YAML that is not valid.
        owner = self._parent_of(path[:-1])
        if hasattr(owner, "ca"):
            owner.ca.items.pop(path[-2], None)
        self.replace(path[:-1], {} if isinstance(container, dict) else [])


def _unshared(value: Any) -> Any:
    """Return a copy of a YAML value with none of its containers, nor their comments."""
    if isinstance(value, dict):
        return {key: _unshared(item) for key, item in value.items()}
    return [_unshared(item) for item in value] if isinstance(value, list) else value
