"""The `*** Begin Patch` format of Codex, which other hosts took over.

A file that the host writes and we miss would be a fail-open, so wherever the two could differ,
this reader names more files rather than fewer.
"""

from __future__ import annotations

from acp_adapters.paths import JS_SPACE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

ADD, UPDATE, DELETE, MOVE = _HEADERS = (
    "*** Add File:",
    "*** Update File:",
    "*** Delete File:",
    "*** Move to:",
)


def _headers(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """Yield the index, kind and path of each header."""
    in_hunk = False
    for index, line in enumerate(lines):
        # Codex 0.177.3 takes an indented header, except where it is a context line of an update.
        if "***" not in line or (in_hunk and line.startswith(" ")):
            continue
        text = line.strip(JS_SPACE + "\x85")  # which also covers the trim of Rust
        if text == "*** End of File":
            in_hunk = False
        elif text.startswith(_HEADERS):
            kind, path = text.partition(":")[0], line.partition(":")[2]
            in_hunk = f"{kind}:" in (UPDATE, MOVE)
            yield index, f"{kind}:", path.removeprefix(" ")


def _respelled(line: str) -> list[str]:
    """Return the lines that a line stands for, in the spelling of Codex.

    Hermes 0.19.0 takes any white space between the words of a header, and `Move File: A -> B`.
    """
    if not line.startswith("***") or line.startswith(_HEADERS):
        return [line]
    head, _, path = line.removeprefix("***").partition(":")
    kind, path = f"*** {' '.join(head.split())}:", path.strip()
    if kind == "*** Move File:" and (arrow := path.find("->", 1)) > 0:
        return [f"{UPDATE} {path[:arrow].strip()}", f"{MOVE} {path[arrow + 2 :].strip()}"]
    return [f"{kind} {path}"] if kind in (ADD, UPDATE, DELETE) else [line]


def sections(patch: str) -> list[tuple[str, str, list[str]]]:
    """Return the kind and path of each header, with the lines between it and the next."""
    lines = [each for line in patch.replace("\r\n", "\n").split("\n") for each in _respelled(line)]
    headers = list(_headers(lines))
    ends = [index for index, _, _ in headers[1:]] + [len(lines)]
    return [
        (kind, path, lines[start + 1 : end])
        for (start, kind, path), end in zip(headers, ends, strict=False)
    ]


def files(patch: str) -> list[tuple[str, str | None]]:
    """Return each path that a patch touches, with the lines added there, or None if it goes."""
    found, parts = [], sections(patch)
    following_kinds = [kind for kind, _, _ in parts[1:]] + [""]
    for (kind, path, lines), following in zip(parts, following_kinds, strict=False):
        text = None
        added = [line[1:] + "\n" for line in lines if line.startswith("+")]
        if added or (kind != DELETE and following != MOVE):
            text = "".join(added)
        found += [(name, text) for name in dict.fromkeys(_trimmings(path))]
    return found


def changes(patch: str) -> list[tuple[str, str]]:
    """Return each path that a patch touches, with `written`, `deleted` or `moved` (away)."""
    found, parts = [], sections(patch)
    following_kinds = [kind for kind, _, _ in parts[1:]] + [""]
    for (kind, path, _), following in zip(parts, following_kinds, strict=False):
        change = "deleted" if kind == DELETE else "written"
        if kind == UPDATE and following == MOVE:
            change = "moved"
        found += [(name, change) for name in dict.fromkeys(_trimmings(path))]
    return found


def _trimmings(path: str) -> tuple[str, ...]:
    """Return a path trimmed in each of the ways in which the hosts trim it."""
    by_rust = path.strip(JS_SPACE.replace("\ufeff", "") + "\x85")
    return path.rstrip(), by_rust, path.strip(JS_SPACE), path.strip()


def edited(patch: str, path: str | None, text: str | None) -> str:
    """Return a patch of one file with a new path or new content. Only an added file has content."""
    lines = patch.split("\n")
    for index, kind, _ in list(_headers(lines))[::-1]:
        if path is not None:
            lines[index] = f"{kind} {path}"
        if text is not None and kind == ADD:
            end = index + 1
            while end < len(lines) and lines[end].startswith("+"):
                end += 1
            new = text.removesuffix("\n").split("\n") if text else []
            lines[index + 1 : end] = [f"+{line}" for line in new]
    return "\n".join(lines)
