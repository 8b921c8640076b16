"""What a name, such as `DB_PASSWORD` or `nextPageToken`, says about the value that it labels."""

from __future__ import annotations

import re
from functools import lru_cache

from acp_core.secrets import known
from acp_core.secrets.values import words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# What a name labels.
PASSWORD = "a secret that a person may have chosen"
TOKEN = "a secret that is generated"
UNSURE = "a secret or something else, as `stripeKey` and `rowKey` do"

_ENDINGS = known.NAMES_SECRET | known.NAMES_PASSWORD | known.NAMES_SHORT | {"key"}
ENDINGS = sorted(ending.replace(" ", "_") for ending in _ENDINGS)
"""A name that labels a secret ends in one of these, once it is in lower case."""

_HARMLESS_ENDINGS = tuple(" " + ending for ending in known.NAMES_HARMLESS_ENDINGS)


def possible_labels(names: Iterable[str]) -> set[str]:
    """Return the names, such as the keys of a JSON object, that may mark a value as a secret."""
    holds_an_ending = re.compile("|".join(ENDINGS)).search
    return {name for name in names if holds_an_ending(name.lower())}


@lru_cache(maxsize=256)
def meaning_of(name: str, ending: str) -> str | None:
    """Return PASSWORD, TOKEN or UNSURE, or None if the name labels no secret.

    `ending` is the one of `ENDINGS` that the name has.
    """
    words = words_of(name.rpartition(".")[2])
    phrase = " ".join(words)
    if phrase in known.NAMES_HARMLESS or f" {phrase}".endswith(_HARMLESS_ENDINGS):
        return None
    before = name[: -len(ending)].lower()
    if ending == "key":
        if before.rstrip("_.-").endswith(tuple(known.NAMES_BEFORE_KEY)):
            return TOKEN
        return UNSURE if len(words) > 1 and words[-1] == ending else None
    if ending in known.NAMES_SHORT:
        if before.endswith(("_", "--", "ssh")):
            return PASSWORD if ending in ("pass", "pwd") else TOKEN
        return UNSURE if words[-1:] == (ending,) else None
    return PASSWORD if ending in known.NAMES_PASSWORD else TOKEN


@lru_cache(maxsize=256)
def lowers_confidence(name: str) -> bool:
    """Return whether a name says that its value is made up or published, as `mockToken` does."""
    return not known.NAMES_LOW.isdisjoint(words_of(name.rpartition(".")[2]))
