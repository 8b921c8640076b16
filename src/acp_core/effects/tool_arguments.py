"""Reading a tool's arguments as paths, filters and URLs, and guessing which ones are such."""

from __future__ import annotations

import re
import shlex

from acp_core.effects import network, routes
from acp_core.effects.addresses import Address, host_of
from acp_core.effects.analysis import READ, Connection, Use
from acp_core.effects.patterns import has_wildcard
from acp_core.word import UnknownWord, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence
    from typing import Any

    from acp_core.effects.analysis import Analysis

_PATH_KEY = r"path|(?<!pro)file|dir(?!ection)|folder|(?<!re)source|dest|target|attachment"
_URL_KEY = r"ur[il]s?$|^ws$"
_COMMAND_KEY = r"(?i)^(?:shell_?)?(?:command|cmd)(?:_?line|_?string)?(s?)$|^script$|^argv$"
_MAX_FILTERS, _MAX_GUESSES = 256, 5000


def tool_paths(texts: Iterable[str]) -> list[Word]:
    """Return the paths that some arguments can mean. No shell expands them.

    Some tools do expand a tilde, which an event has by then put below the working directory.
    """
    paths: list[Word] = []
    for text in texts:
        paths.append(Word(text))
        if "/~/" in f"/{text}/":
            below_home = f"/{text}/".partition("/~/")[2]
            paths.append(UnknownWord(f"~/{below_home}".rstrip("/")))
    return paths


def as_patterns(texts: Iterable[str]) -> list[Word]:
    """Return the paths that some arguments can mean, if each may also be a glob pattern."""
    from acp_core.shell.words import expand_braces

    paths = tool_paths(each for text in texts for each in expand_braces(text))
    return [UnknownWord(path) if has_wildcard(path) else path for path in paths]


def add_search(
    analysis: Analysis, use: Use, folders: Sequence[Word], filters: Sequence[str]
) -> None:
    """Add a search of some folders, for the files that glob patterns choose."""
    if not filters:
        return analysis.add(use, folders)
    from acp_core.effects.arguments import add_filtered

    names = _filter_names(filters)
    if len(names) * len(folders) > _MAX_FILTERS:
        analysis.note("limit", f"more than {_MAX_FILTERS} filters")
        names = []
    if not names:
        analysis.add(use, folders)
    for name in names:
        if name.startswith(("/", "~/")) or name[1:3] == ":/":
            analysis.add(use.but(recursive=False), as_patterns([name]))
        elif name.startswith("../"):
            outside = as_patterns(f"{folder}/{name}" for folder in folders)
            analysis.add(use.but(recursive=False), outside)
            continue
        # ripgrep takes a leading slash for the top of the folder.
        for folder in folders:
            add_filtered(analysis, use, [folder], [name.lstrip("/")])


def _filter_names(filters: Sequence[str]) -> list[str]:
    """Return the patterns that choose files. Some hosts split a filter at spaces and commas."""
    from acp_core.shell.words import expand_braces

    wholes = [each for text in filters for each in expand_braces(text)]
    pieces = [piece for whole in wholes for piece in re.split(r"[\s,]+", whole) if piece]
    unsplit = [whole for whole in wholes if " " in whole and not has_wildcard(whole)]
    return [name for name in dict.fromkeys([*pieces, *unsplit]) if not name.startswith("!")]


def add_fetch(analysis: Analysis, tool: str, url: str) -> None:
    """Add a tool's fetch of a URL, which for `file:` is a read."""
    if url.lstrip().lower().startswith("file:"):
        return analysis.add(Use(READ), [network.file_of(url.strip())])
    connection = Connection((tool,), host_of(url), url)
    connection.browses = connection.receives = True
    if url:
        routes.place(analysis, connection, Address(url, default_port=443))
    analysis.connections.append(connection)


def add_guesses(analysis: Analysis, tool: str, use: Use, arguments: Mapping[str, Any]) -> None:
    """Add the arguments whose keys suggest a path or a URL."""
    for count, (key, text) in enumerate(_named_strings(arguments)):
        if count == _MAX_GUESSES:
            analysis.note("limit", f"more than {_MAX_GUESSES:,} paths and URLs")
            return
        is_address = re.search(_URL_KEY, key.lower()) and re.search("[.:]", text)
        if is_address or re.match(r"(?i)(?:https?|file)://", text):
            add_fetch(analysis, tool, text)
        elif "\n" not in text:
            analysis.add(use, tool_paths([text]))


def guessed_commands(arguments: Mapping[str, Any]) -> list[str]:
    """Return the command lines in the arguments whose keys suggest one, at any depth.

    A list is the words of one command, unless its key is a plural such as `commands`.
    """
    lines: list[str] = []
    pending: list[tuple[str, Any]] = [*reversed(list(arguments.items()))]
    while pending:
        key, value = pending.pop()
        named = re.search(_COMMAND_KEY, key)
        is_words = isinstance(value, list) and all(isinstance(word, str) for word in value)
        if named and isinstance(value, str):
            lines.append(value)
        elif named and is_words and not named[1]:
            lines.append(shlex.join(value))
        elif isinstance(value, dict):
            pending += reversed(list(value.items()))
        elif isinstance(value, list):
            pending += [(key, item) for item in reversed(value)]
    return lines


def _named_strings(arguments: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield each string whose key suggests a path or a URL, at any depth, with that key."""
    pending: list[tuple[str, Any]] = [*reversed(list(arguments.items()))]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            # In `{"files": [{"name": "a"}]}` the name is that of a file.
            items = [(key if inner == "name" else inner, item) for inner, item in value.items()]
            pending += reversed(items)
        elif isinstance(value, list):
            pending += [(key, item) for item in reversed(value)]
        elif isinstance(value, str) and value and re.search(f"(?i){_PATH_KEY}|{_URL_KEY}", key):
            yield key, value
