"""The built-in functions on text whose rules are Go's, and not Python's."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from acp_core.acs.embedded import UnsupportedError
from acp_core.acs.embedded.values import RegoSet, type_name, without_sets
from acp_core.acs.results import Json

SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_QUOTED = dict(zip('\a\b\f\n\r\t\v"\\', 'abfnrtv"\\', strict=True))
_ESCAPED_IN_JSON = {ord(each): f"\\u{ord(each):04x}" for each in "<>&\u2028\u2029"}


def lower(text: str) -> str:
    """Change case one character at a time, whatever its neighbours are."""
    return text.lower() if text.isascii() else "".join(each.lower()[0] for each in text)


def upper(text: str) -> str:
    """Change case one character at a time. `ß` has no single capital, and stays."""
    return text.upper() if text.isascii() else "".join(map(_capital, text))


def _capital(character: str) -> str:
    return next(
        each for each in (character.upper(), character.title(), character) if len(each) == 1
    )


def marshal(value: Json) -> str:
    """Return what Rego's `json.marshal` does."""
    plain = without_sets(value)
    text = json.dumps(plain, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return text.translate(_ESCAPED_IN_JSON)


def sprintf(template: str, values: list[Json]) -> str:
    """Format with `%v`, `%s` and `%d`."""
    unused = values[::-1]

    def fill(match: re.Match[str]) -> str:
        if match[0] == "%%":
            return "%"
        if not unused:
            raise UnsupportedError("sprintf with too few values")
        value = unused.pop()
        fitting_verb = {int: "%d", float: "%v"}.get(type(value), "%s")
        if match[0] not in ("%v", fitting_verb):
            raise UnsupportedError(f"sprintf of a {type_name(value)} with {match[0]!r}")
        return value if isinstance(value, str) else _shown(value)

    text = re.sub(r"(?s)%.?", fill, template)
    if unused:
        raise UnsupportedError("sprintf with too many values")
    return text


def _shown(value: Json) -> str:
    """Return a value as Rego source."""
    if isinstance(value, str):
        return '"' + "".join(map(_quoted, value)) + '"'
    if isinstance(value, list):
        return "[" + ", ".join(map(_shown, value)) + "]"
    if isinstance(value, RegoSet):
        return "{" + ", ".join(map(_shown, value)) + "}" if value else "set()"
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{_shown(key)}: {_shown(value[key])}" for key in sorted(value)) + "}"
        )
    if isinstance(value, float) and not 1e-4 <= abs(value) < 1e6:
        raise UnsupportedError("sprintf of a very large or very small fraction")
    return json.dumps(value)


def _quoted(character: str) -> str:
    if character in _QUOTED:
        return "\\" + _QUOTED[character]
    if character.isprintable():
        return character
    code = ord(character)
    if code < 0x80:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    """Compile a pattern with RE2, which has Go's syntax and takes linear time."""
    import re2

    # RE2 lets these two match inside a character.
    if {r"\B", r"\C"} & set(re.findall(r"(?s)\\.", pattern)):
        raise UnsupportedError(r"\B or \C in a regular expression")
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern.encode(), options)
    except re2.error:
        raise UnsupportedError(f"the regular expression {pattern[:80]!r}") from None


def _matches(pattern: str, data: bytes) -> Iterator[Any]:
    """Yield the matches in UTF-8 text. An empty match right after another does not count."""
    compiled, position, last_end = _compiled(pattern), 0, -1
    while position <= len(data) and (match := compiled.search(data, position)):
        if match.end() != last_end:
            yield match
        position = last_end = match.end()
        if match.start() == match.end():
            position += 1
            while position < len(data) and data[position] & 0xC0 == 0x80:  # inside a character
                position += 1


def regex_match(pattern: str, text: str) -> bool:
    """Return what Rego's `regex.match` does."""
    return _compiled(pattern).search(text.encode()) is not None


def regex_find_n(pattern: str, text: str, most: int) -> list[str]:
    """Return what Rego's `regex.find_n` does. A negative `most` means every match."""
    found = [match.group().decode() for match in _matches(pattern, text.encode())]
    return found if most < 0 else found[:most]


def regex_split(pattern: str, text: str) -> list[str]:
    """Return what Rego's `regex.split` does."""
    data, pieces, position, last_start = text.encode(), [], 0, 0
    for match in _matches(pattern, data):
        last_start = match.start()
        if match.end():
            pieces.append(data[position:last_start].decode())
        position = match.end()
    if pattern and not text:
        return [""]
    return pieces if last_start == len(data) else [*pieces, data[position:].decode()]


def regex_replace(text: str, pattern: str, replacement: str) -> str:
    """Replace each match. `$1` and `${1}` stand for a group, and `$$` for a dollar."""
    literals_and_groups = re.split(r"(\$\$|\$\d(?!\w)|\$\{\d\})", replacement)
    if any("$" in literal for literal in literals_and_groups[::2]):
        raise UnsupportedError("a $ in a replacement, other than $1, ${1} and $$")
    data, pieces, position = text.encode(), [], 0
    for match in _matches(pattern, data):
        pieces.append(data[position : match.start()])
        pieces += [_expanded(part, match) for part in literals_and_groups]
        position = match.end()
    return b"".join((*pieces, data[position:])).decode()


def _expanded(part: str, match: Any) -> bytes:
    if part == "$$":
        return b"$"
    if not part.startswith("$"):
        return part.encode()
    number = int(part.strip("${}"))
    return (number <= match.re.groups and match.group(number)) or b""


def glob_match(pattern: str, delimiters: list[str] | None, text: str) -> bool:
    """Match a pattern of plain text, `*` and `**`."""
    if re.search(r"[?\[\]{}\\]|\*{3}", pattern):
        raise UnsupportedError("a glob with more than * and **")
    if delimiters is None:
        delimiters = []
    elif not delimiters:
        delimiters = ["."]
    if not all(isinstance(each, str) and len(each) == 1 and each.isascii() for each in delimiters):
        raise UnsupportedError("a glob's delimiter that is not one ASCII character")
    # For OPA the two ends of such a pattern may overlap, so that `a/**/b` matches `a/b`.
    ends = re.fullmatch(r"([^*]+)(\*+)([^*]+)", pattern)
    if ends and (ends[2] == "**" or not delimiters):
        return text.startswith(ends[1]) and text.endswith(ends[3])
    star = f"[^{_literal(''.join(delimiters))}]*" if delimiters else ".*"
    wildcards = {"*": star, "**": ".*"}
    parts = [wildcards.get(part) or _literal(part) for part in re.split(r"(\*+)", pattern)]
    return regex_match(rf"(?s)\A{''.join(parts)}\z", text)


def _literal(text: str) -> str:
    return "".join(f"\\x{{{ord(character):x}}}" for character in text)
