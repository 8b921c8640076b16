"""Putting a keyed fingerprint in the place of each secret.

A value may hold a million short strings. So its strings are collected first and searched together,
and the value is then copied once, with the few that changed.
"""

from __future__ import annotations

import json
import re
from itertools import chain

from acp_core.secrets.finding import find_in_each, possible_labels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from acp_core.secrets import Secret

    Fingerprint = Callable[[str], str]

_SHORTEST, _LONGEST_LABELLED = 8, 4096
# A secret that is known, and stands with no label, is looked for among words of these forms.
_WORDS = (r"""[^\s"'`]{8,}+""", r"""[^\s"'`=&,;\\]{8,}+=*+""", r"[\w+/-]{8,}+=*+", r"[\w-]{8,}+")
_CONTAINERS = (dict, list, tuple)
# A record holds a result twice, as the host sent it and in the event. A container with this many
# items is worth remembering, so that it is gone through only once.
_LARGE = 64


def scrubbed(
    value: Any, fingerprint: Fingerprint, known: dict[str, int]
) -> tuple[Any, dict[str, int]]:
    """A JSON value without its secrets, and their fingerprints with their lengths.

    A secret is often labelled in one place and bare in the next, so those that are `known` or that
    the value has elsewhere go too. The value is never changed, and is returned as it is if it has
    no secret.
    """
    texts, objects = _contents(value)
    keys = dict.fromkeys(chain.from_iterable(objects))
    finder = _Finder(fingerprint)
    labelled = finder.labelled(list(dict.fromkeys(_under_labels(objects, possible_labels(keys)))))
    plain = finder.plain([text for text in texts | keys if len(text) >= _SHORTEST])
    # This only notes the fingerprints, by which the values are then found below.
    if pairs := list(_labelled_by_a_sibling(objects)):
        finder.plain(pairs)

    # Not the keys, or `TOKEN=tool_name` in a result would take that field from later records.
    rest = [plain.get(text, text) for text in texts if len(text) >= _SHORTEST]
    bare = _without_known([*rest, *labelled.values()], fingerprint, known | finder.found)

    def change(key: str, text: str) -> str:
        text = labelled.get((key, text)) or plain.get(text, text)
        return bare.get(text, text)

    if changing := {*plain, *bare, *(text for _, text in labelled)}:
        new_keys = {key: new for key, new in plain.items() if key in keys}
        value = _replaced(value, changing, change, new_keys)
    return value, finder.found


def _contents(value: Any) -> tuple[dict[str, None], list[dict[str, Any]]]:
    """The distinct strings of a value, without the keys, and the objects in it."""
    texts, objects, pending, seen = [], [], [value], set()
    for item in pending:
        if isinstance(item, str):
            texts.append(item)
        elif isinstance(item, _CONTAINERS):
            if len(item) >= _LARGE:
                if id(item) in seen:
                    continue
                seen.add(id(item))
            if isinstance(item, dict):
                objects.append(item)
                pending += item.values()
            else:
                pending += item
    return dict.fromkeys(texts), objects


def _under_labels(objects: list[dict[str, Any]], labels: set[str]) -> Iterator[tuple[str, str]]:
    """Yield each single word that stands under one of the keys `labels`, alone or in a list."""
    if not labels:
        return
    has_space = re.compile(r"\s").search
    for parent in objects:
        for key in filter(labels.__contains__, parent):
            pending = [parent[key]]
            for item in pending:
                if isinstance(item, list | tuple):
                    pending += item
                elif isinstance(item, str) and not has_space(item):
                    yield key, item


def _labelled_by_a_sibling(objects: list[dict[str, Any]]) -> Iterator[str]:
    """Yield as JSON each pair of a name and a value, and the data of each Kubernetes Secret."""
    for parent in objects:
        name, value = parent.get("name"), parent.get("value")
        if isinstance(name, str) and isinstance(value, str) and len(value) < _LONGEST_LABELLED:
            yield json.dumps({"name": name, "value": value})
        if parent.get("kind") == "Secret":
            for section in ("data", "stringData"):
                if isinstance(entries := parent.get(section), dict):
                    texts = {key: text for key, text in entries.items() if isinstance(text, str)}
                    yield json.dumps({"kind": "Secret", section: texts})


class _Finder:
    """Finds secrets by their form or their label, and notes the fingerprint of each."""

    def __init__(self, fingerprint: Fingerprint) -> None:
        self._fingerprint = fingerprint
        self.found: dict[str, int] = {}

    def plain(self, texts: list[str]) -> dict[str, str]:
        """Return the scrubbed form of each text that has a secret."""
        return {
            texts[index]: self._marked(texts[index], secrets, 0)
            for index, secrets in find_in_each(texts).items()
        }

    def labelled(self, pairs: list[tuple[str, str]]) -> dict[tuple[str, str], str]:
        """Return the scrubbed text of each (key, text) pair whose key marks it as a secret."""
        pairs = [(key, text) for key, text in pairs if _SHORTEST <= len(text) < _LONGEST_LABELLED]
        lines = [f'{key[-40:]}: "{text}' for key, text in pairs]
        changed = {}
        for index, secrets in find_in_each(lines).items():
            key, text = pairs[index]
            changed[key, text] = self._marked(text, secrets, len(lines[index]) - len(text))
        return changed

    def _marked(self, text: str, secrets: list[Secret], label_length: int) -> str:
        """Return `text` with a marker in the place of each secret, and note the fingerprints."""
        pieces, done = list[str](), 0
        for secret in secrets:
            start, end = max(secret.start - label_length, 0), secret.end - label_length
            if end > 0:
                mark = self._fingerprint(text[start:end])
                self.found[mark] = end - start
                kind = "private-key" if secret.kind == "private-key" else "secret"
                pieces += (text[done:start], f"[{kind}:{mark}]")
                done = end
        return "".join([*pieces, text[done:]])


def _without_known(
    texts: list[str], fingerprint: Fingerprint, known: dict[str, int]
) -> dict[str, str]:
    """The new form of each text in which a word is one of the `known` secrets."""
    if not known:
        return {}
    lengths = set(known.values())

    def hidden(word: str) -> str | None:
        for text in (word, word.rstrip("=")) if word.endswith("=") else (word,):
            if len(text) in lengths and (mark := fingerprint(text)) in known:
                return f"[secret:{mark}]{word[len(text) :]}"
        return None

    # Most text holds none, and its distinct words are far fewer than its words.
    distinct = " ".join(set(" ".join(texts).split()))
    words = {form: set(re.findall(form, distinct)) for form in _WORDS}
    fitting = (
        word
        for word in set[str]().union(*words.values())
        if len(word) in lengths or word.endswith("=")
    )
    marks = {word: mark for word in fitting if (mark := hidden(word))}
    changed: dict[str, str] = {}
    for form in _WORDS:
        if present := words[form] & marks.keys():
            pattern = re.compile(form)
            for text in texts:
                new = changed.get(text, text)
                if not present.isdisjoint(pattern.findall(new)):
                    changed[text] = pattern.sub(lambda word: marks.get(word[0], word[0]), new)
    return changed


def _replaced(
    value: Any, changing: set[str], change: Callable[[str, str], str], new_keys: dict[str, str]
) -> Any:
    """A copy of a value, with `change` applied to the key and text of each string in `changing`."""
    large: dict[tuple[int, str], Any] = {}

    def copy_of(item: Any, key: str) -> Any:
        if isinstance(item, str):
            return change(key, item) if item in changing else item
        if not isinstance(item, _CONTAINERS):
            return item
        if len(item) >= _LARGE and (id(item), key) in large:
            return large[id(item), key]
        if isinstance(item, dict):
            copy: Any = {}
            for name, inner in item.items():
                copy[new_keys.get(name, name)] = copy_of(inner, name)
        else:
            copy = [copy_of(inner, key) for inner in item]
        if len(item) >= _LARGE:
            large[id(item), key] = copy
        return copy

    return copy_of(value, "")
