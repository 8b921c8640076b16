"""Putting a keyed fingerprint in the place of each secret."""

from __future__ import annotations

import re

from acp_core.secrets import find_secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_SHORTEST = 8
# A secret that is known, and stands with no label, is looked for among words of these forms.
_WORDS = (r"""[^\s"'`]{8,}+""", r"""[^\s"'`=&,;\\]{8,}+=*+""", r"[\w+/-]{8,}+=*+", r"[\w-]{8,}+")
MARKER = r"\[(?:secret|private-key):([0-9a-f]{12})\]"


def scrubbed(
    value: Any, fingerprint: Callable[[str], str], known: dict[str, int]
) -> tuple[Any, dict[str, int]]:
    """A copy of a JSON value, and the fingerprints of its secrets with their lengths.

    A secret is often labelled in one place and bare in the next, so those that are `known` or that
    the value has elsewhere go too.
    """
    found: dict[str, int] = {}
    labelled: dict[tuple[str, str], str] = {}

    def first(key: str, text: str) -> str:
        # The key of {"password": "..."} is its label.
        label = f'{key[-40:]}: "' if len(text) < 4096 and not re.search(r"\s", text) else ""
        if (label, text) not in labelled:
            labelled[label, text] = "".join(_pieces(label, text, fingerprint, found))
        return labelled[label, text]

    value = _mapped(value, first, keys=True)
    known = known | found
    lengths, bare = set(known.values()), dict[str, str]()

    def hidden(word: str) -> str:
        for text in (word, word.rstrip("=")):
            if len(text) in lengths and (mark := fingerprint(text)) in known:
                return f"[secret:{mark}]{word[len(text) :]}"
        return word

    def second(key: str, text: str) -> str:
        if text not in bare:
            # Most text holds none, and its distinct words are far fewer than its words.
            rest, distinct = text, " ".join(set(text.split()))
            for form in _WORDS:
                if any(hidden(word) != word for word in set(re.findall(form, distinct))):
                    rest = re.sub(form, lambda match: hidden(match[0]), rest)
            bare[text] = rest
        return bare[text]

    # Not the keys, or `TOKEN=tool_name` in a result would take that field from later records.
    return _mapped(value, second, keys=False) if known else value, found


def _pieces(
    label: str, text: str, fingerprint: Callable[[str], str], found: dict[str, int]
) -> Iterator[str]:
    done = 0
    for secret in find_secrets(label + text):
        start, end = max(secret.start - len(label), 0), secret.end - len(label)
        if end > 0:
            mark = fingerprint(text[start:end])
            found[mark] = end - start
            yield text[done:start]
            yield f"[{'private-key' if secret.kind == 'private-key' else 'secret'}:{mark}]"
            done = end
    yield text[done:]


def _mapped(value: Any, change: Callable[[str, str], str], key: str = "", *, keys: bool) -> Any:
    if isinstance(value, dict):
        names = [_mapped(name, change, keys=keys) for name in value] if keys else value
        items = (_mapped(item, change, name, keys=keys) for name, item in value.items())
        return dict(zip(names, items, strict=True))
    if isinstance(value, list | tuple):
        return [_mapped(item, change, key, keys=keys) for item in value]
    return change(key, value) if isinstance(value, str) and len(value) >= _SHORTEST else value
