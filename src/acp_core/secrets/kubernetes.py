"""Finding the values under `data` and `stringData` in a Kubernetes Secret, as YAML or as JSON.

The text is not parsed, since a tool's result may be part of a file, with a number on each line.
"""

from __future__ import annotations

import binascii
import re

from acp_core.secrets import values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.secrets.spans import Span

# A "kind" in double quotes is left to the reader of JSON.
_YAML_KIND = r"""kind(?<!"kind)["']?: ++["']?Secret\b"""
# A line of YAML: a number or a diff's sign, the indentation, a list's dash, a key, and the rest.
_LINE = (
    r"(?m)^(?: {0,8}+\d{1,7}+[\t?:|])?\+?(?P<indent> *+)(?P<dash>- ++)?"
    r"""(?:(?!"kind)["']?(?P<key>[\w./-]++)["']?:(?: ++|(?=\r?$)))?(?P<rest>.*+)"""
)
_SCALAR = r"""\"([^"]++)"|'([^']++)'|([^\s#]++(?: ++[^\s#]++)*+)"""
# A string, a brace, or the line between two texts. A string that holds JSON is read as JSON.
_JSON_PART = (
    r'(?m)\\?"(?!\{(?:\\n| ){0,40}+\\")(?P<string>(?:[^"\\\n]|\\[^"\n])*+)\\?"(?P<colon> ?:)?'
    r'|\{|\}(?:(?:\\n)?")?|^-----$'
)
_DATA_KEYS = ("data", "stringData")
_SHORTEST = 4
# A Secret also holds the settings that go with a password.
_PLAIN_KEYS = frozenset("user username host hostname port database name region crt type".split())

_Entry = tuple[str, str, int, int]
"""`data` or `stringData`, the key of an entry under it, and the start and the end of its value."""


def find(text: str) -> Iterator[Span]:
    """Yield each value of each Secret in a text."""
    entries = list(_in_yaml(text)) if re.search(_YAML_KIND, text) else []
    if '"Secret"' in text or '"Secret\\"' in text:
        entries += _in_json(text)
    for section, key, start, end in entries:
        if confidence := _confidence(section, key, text[start:end]):
            yield start, end, "assignment", confidence


def _confidence(section: str, key: str, value: str) -> str | None:
    """Return the confidence in one entry of a Secret, or None if it holds no secret."""
    if len(value) < _SHORTEST or values.is_no_secret(value):
        return None
    is_setting = not _PLAIN_KEYS.isdisjoint(values.words_of(key)[-1:])
    if section == "data":
        try:
            value = binascii.a2b_base64(value[:400], strict_mode=True).decode("ascii").strip()
        except ValueError:
            return "low" if is_setting else "medium"
    if is_setting:  # unless it is a random draw, as the password under a key `database` is
        return "medium" if value.isalnum() and values.alternates_character_classes(value) else "low"
    # A whole file of settings may have a word such as "example" or "local" beside a password.
    if len(value) > 40 or "://" in value:
        return "medium"
    return values.confidence_of(value, is_password=True) or "low"


class _Mapping:
    """A mapping that is being read. Its `kind` may come before its data or after it."""

    def __init__(self, indent: int = 0) -> None:
        self.indent = indent
        self.key = ""
        self.is_secret = False
        self.entries: list[_Entry] = []


def _close(mappings: list[_Mapping], indent: int = 0) -> Iterator[_Entry]:
    """End the mappings at `indent` and deeper, and yield the entries of those that are Secrets."""
    while mappings and mappings[-1].indent >= indent:
        mapping = mappings.pop()
        if mapping.is_secret:
            yield from mapping.entries


def _note(mappings: list[_Mapping], value: str, start: int) -> None:
    """Take note of the value of the innermost mapping's current key."""
    inner = mappings[-1]
    if inner.key == "kind":
        inner.is_secret = value == "Secret"
    # An entry that holds JSON has its values one level further in.
    for outer in mappings[-3:-1]:
        if outer.key in _DATA_KEYS:
            outer.entries.append((outer.key, inner.key, start, start + len(value)))


def _in_yaml(text: str) -> Iterator[_Entry]:
    """Yield the entries of the Secrets that are written as YAML in block style."""
    mappings: list[_Mapping] = []
    in_block = False  # within the lines that follow `key: |`
    scalar_at = re.compile(_SCALAR).match
    for line in re.finditer(_LINE, text):
        rest, indent = line["rest"].rstrip(), len(line["indent"])
        if not line["key"] and (not rest or rest.startswith("#")):
            continue
        if in_block and indent > mappings[-1].indent:
            start = line.end("indent")
            _note(mappings, text[start : line.end()].rstrip(), start)
            continue
        in_block = False
        if line["dash"]:
            indent += len(line["dash"])
            yield from _close(mappings, indent)
        if not line["key"]:
            if indent == 0 and rest.startswith(("---", "...")):
                yield from _close(mappings)
            continue
        yield from _close(mappings, indent + 1)
        if not mappings or mappings[-1].indent < indent:
            mappings.append(_Mapping(indent))
        elif line["key"] == "kind" and mappings[-1].is_secret:  # files were shown with no `---`
            yield from _close(mappings, indent)
            mappings.append(_Mapping(indent))
        mappings[-1].key = line["key"]
        if rest.startswith(("|", ">")):
            # Any other block may hold a manifest, so it is read as YAML.
            in_block = len(mappings) > 1 and mappings[-2].key in _DATA_KEYS
        elif scalar := scalar_at(text, line.start("rest"), line.end()):
            group = scalar.lastindex or 0
            _note(mappings, scalar[group], scalar.start(group))
    yield from _close(mappings)


def _in_json(text: str) -> Iterator[_Entry]:
    """Yield the entries of the Secrets that are written as JSON, even within a JSON string."""
    mappings: list[_Mapping] = []
    for part in re.finditer(_JSON_PART, text):
        if part[0] == "{":
            mappings.append(_Mapping(len(mappings)))
        elif part[0].startswith("}"):
            yield from _close(mappings, len(mappings) - 1)
        elif part["string"] is None:  # the end of one of several texts
            yield from _close(mappings)
        elif mappings and part["colon"]:
            mappings[-1].key = part["string"]
        elif mappings:
            _note(mappings, part["string"], part.start("string"))
    yield from _close(mappings)
