"""Editing JSON with comments, so that every byte outside the edit stays as it is."""

import json
import re
from collections.abc import Iterator
from typing import Any

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from acp_core.install.errors import SetupError

JsonPath = tuple[str | int, ...]

_BOM = b"\xef\xbb\xbf"
_COMMENT_MARK = re.compile(rb"//|/\*|\*/")
_PARSER = Parser(Language(tree_sitter_json.language()))


def decode(data: bytes) -> str:
    """Return UTF-8 as text, or raise an error that names the line."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SetupError(f"line {line}: not UTF-8 text") from None


def dumps(value: object, indent: str | None = None) -> str:
    """Return JSON in which no string holds a literal `//`, `/*` or `*/`.

    Cursor strips comments without regard to strings, and it reads other hosts' files too.
    """
    text = re.sub(r"/(?=/)|(?<=[/*])/", r"\\/", json.dumps(value, indent=indent))
    return text.replace("/*", r"/\u002a")


class Document:
    """One JSON object. `extensions` names what the text uses beyond strict JSON."""

    value: dict[str, Any]

    def __init__(self, data: bytes) -> None:
        self._bom = _BOM if data.startswith(_BOM) else b""
        self._newline = b"\r\n" if b"\r\n" in data else b"\n"
        self._load(data[len(self._bom) :])

    @property
    def data(self) -> bytes:
        return self._bom + self._text

    def _load(self, text: bytes) -> None:
        """Parse `text`, and make it the document's text."""
        decode(text)
        self.extensions = {"a byte order mark"} if self._bom else set[str]()
        # Blanks in place of comments and trailing commas give strict JSON with the same offsets.
        strict, tokens = bytearray(text), []
        self._comments: list[slice] = []
        for token in _leaves(_tree(text)):
            if token.type == "comment":
                self.extensions.add("comments")
                span = slice(token.start_byte, token.end_byte)
                self._comments.append(span)
                strict[span] = re.sub(rb"[^\r\n]", b" ", text[span])
            else:
                tokens.append(token)
        self._bare = bytes(strict)
        for before, comma, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if comma.type == "," and after.type in ("]", "}") and before.type not in ("[", "{"):
                self.extensions.add("trailing commas")
                strict[comma.start_byte] = ord(" ")
        if not strict.strip():
            gap = self._newline if text.strip() and not text.endswith(b"\n") else b""
            return self._load(text + gap + b"{}" + self._newline)
        try:
            # json takes NaN and Infinity. Spelt otherwise, they are errors that have a line.
            json.loads(strict.replace(b"NaN", b"NAN").replace(b"Infinity", b"INFINITY").decode())
            value = json.loads(strict.decode())
        except json.JSONDecodeError as error:
            raise SetupError(f"line {error.lineno}, column {error.colno}: {error.msg}") from None
        except (ValueError, RecursionError) as error:
            raise SetupError(str(error)) from None
        root = _tree(bytes(strict))
        self._text, self._root = text, root.children[0]
        if not isinstance(value, dict) or root.has_error:
            raise SetupError(f"line {self.line(())}: expected one JSON object")
        self.value = value

    def line(self, path: JsonPath) -> int:
        """Return the number of the line on which the item at `path` starts."""
        return self._text.count(b"\n", 0, self._find(path)[0].start_byte) + 1

    def strings_like_comments(self, path: JsonPath = ()) -> list[int]:
        """Return the lines, within the item at `path`, where a string holds `//`, `/*` or `*/`."""
        item = self._find(path)[0]
        marks = _COMMENT_MARK.finditer(self._bare, item.start_byte, item.end_byte)
        return sorted({self._text.count(b"\n", 0, mark.start()) + 1 for mark in marks})

    def _find(self, path: JsonPath) -> tuple[Node, Node]:
        """Return the array element or the pair at `path`, and its value."""
        item = node = self._root
        for step in path:
            if isinstance(step, int):
                item = node = node.named_children[step]
            else:  # of two equal keys, the last counts
                item = [pair for pair in node.named_children if self._key(pair) == step][-1]
                node = item.named_children[1]
        return item, node

    def _key(self, pair: Node) -> object:
        key = pair.named_children[0]
        return json.loads(self._text[key.start_byte : key.end_byte])

    def append(self, path: tuple[str, ...], value: object) -> None:
        """Add `value` to the list at `path`, making whatever is missing on the way."""
        found: Any = self.value
        for depth, key in enumerate(path):
            if key not in found:
                made: object = [value]
                for inner in reversed(path[depth + 1 :]):
                    made = {inner: made}
                return self.add(path[:depth], key, made)
            found, wanted = found[key], list if depth == len(path) - 1 else dict
            if not isinstance(found, wanted):
                place, kind = path[: depth + 1], "a list" if wanted is list else "an object"
                raise SetupError(f"line {self.line(place)}: {'.'.join(place)} must be {kind}")
        return self.add(path, None, value)

    def add(self, path: JsonPath, key: str | None, value: object) -> None:
        """Add a last member to the object or the list at `path`."""
        container, text = self._find(path)[1], self._text
        items, close = container.named_children, container.end_byte - 1
        end = len(text[:close].rstrip())
        inside = text[container.start_byte : close]
        one_line = b"\n" not in (inside if items else text.strip()) and bool(self.value)
        indent = self._indent(container) + self._indent_step()
        if items and self._starts_its_line(items[-1]):
            indent = self._indent(items[-1])
        new = b"" if key is None else json.dumps(key).encode() + b": "
        new += self._dumps(value, None if one_line else indent)
        if not one_line:
            new = self._newline + indent + new
        elif items:
            new = b" " + new
        if not items and not one_line and b"\n" not in text[end:close]:
            new += self._newline + self._indent(container)
        if not items:
            self._load(text[:end] + new + text[end:])
        elif b"," in self._bare[items[-1].end_byte : close]:
            self._load(text[:end] + new + b"," + text[end:])
        else:
            last = items[-1].end_byte
            self._load(text[:last] + b"," + text[last:end] + new + text[end:])

    def replace(self, path: JsonPath, value: object) -> None:
        """Put `value` at `path`. Comments inside the old value move in front of it."""
        self._move_comments_out(path)
        node, text = self._find(path)[1], self._text
        one_line = b"\n" not in text[node.start_byte : node.end_byte]
        new = self._dumps(value, None if one_line else self._indent(node))
        self._load(text[: node.start_byte] + new + text[node.end_byte :])

    def remove(self, path: JsonPath) -> None:
        """Remove the element or the pair at `path`. Comments inside it stay, in its place."""
        self._move_comments_out(path)
        item, container = self._find(path)[0], self._find(path[:-1])[1]
        text, bare = bytearray(self._text), self._bare
        start, end = len(self._text[: item.start_byte].rstrip()), item.end_byte
        after, before = len(bare) - len(bare[end:].lstrip()), len(bare[:start].rstrip()) - 1
        comma = after if bare[after] == ord(",") else before if bare[before] == ord(",") else None
        # A line comment before the item needs its line break, unless another one follows.
        rest = self._text[end:].split(b"\n")[0]
        if before + 1 < start and rest.strip(b", \t\r"):
            start = item.start_byte
        cuts = [(start, end)] if comma is None else [(start, end), (comma, comma + 1)]
        opening, close = container.start_byte + 1, container.end_byte - 1
        if not (self._text[opening:start] + self._text[end:close]).strip(b", \t\r\n"):
            cuts = [(opening, close)]
        for first, last in sorted(cuts, reverse=True):
            del text[first:last]
        self._load(bytes(text))

    def _move_comments_out(self, path: JsonPath) -> None:
        """Move the comments inside the item at `path` in front of it, in their order."""
        item, text = self._find(path)[0], self._text
        start, end = item.start_byte, item.end_byte
        line_break = self._newline + self._indent(item)
        has_own_line = self._starts_its_line(item)
        moved = b""
        for span in self._comments:
            if start <= span.start < end:
                comment = text[span].removesuffix(b"\r")
                ends_line = has_own_line or comment.startswith(b"//")
                moved += comment + (line_break if ends_line else b" ")
        if moved:
            self._load(text[:start] + moved + self._bare[start:end] + text[end:])

    def _line_before(self, node: Node) -> bytes:
        return self._text[self._text.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]

    def _starts_its_line(self, node: Node) -> bool:
        return not self._line_before(node).strip()

    def _indent(self, node: Node) -> bytes:
        line = self._line_before(node)
        return line[: len(line) - len(line.lstrip())]

    def _indent_step(self) -> bytes:
        return next(filter(None, map(self._indent, self._root.named_children)), b"  ")

    def _dumps(self, value: object, indent: bytes | None) -> bytes:
        if indent is None:
            return dumps(value).encode()
        text = dumps(value, self._indent_step().decode()).encode()
        return text.replace(b"\n", self._newline + indent)


def _tree(text: bytes) -> Node:
    # The grammar lacks the + of 1e+5. A zero has the same length.
    return _PARSER.parse(re.sub(rb"(?<=\d[eE])\+", b"0", text)).root_node


def _leaves(root: Node) -> Iterator[Node]:
    """Yield the tokens and comments of a tree in order. A string is one token."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.children and node.type != "string":
            stack += reversed(node.children)
        elif not node.is_missing:
            yield node
