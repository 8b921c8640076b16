"""Reading a command's words by contract/packs/read-only/allowlist.toml, which explains the keys."""

from __future__ import annotations

import json
import os
import re
from collections import deque
from functools import cache

from acp_core.rules.approval import NotApprovedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any


@cache
def allowlist() -> Mapping[str, Any]:
    """Return the tables `programs`, `tools` and `git`."""
    with open(os.path.join(os.path.dirname(__file__), "allowlist.json"), "rb") as stream:
        data: dict[str, Any] = json.load(stream)
    return data


class GlobMatch(str):
    """A word that a glob has matched. Their number and order are not certain."""


def _looks_like_option(word: str) -> bool:
    return word.startswith("-") and word != "-"


class Arguments:
    """The words of a command that only reads. Raises if its entry does not allow one of them."""

    def __init__(self, name: str, words: Sequence[str]) -> None:
        if name not in allowlist()["programs"]:
            raise NotApprovedError(f"`{name}` is not known to only read")
        self.name = name
        self.entry: Mapping[str, Any] = allowlist()["programs"][name]
        self.given: dict[str, list[str]] = {}
        """The values of each option, by its spelling."""
        self.operands: list[str] = []
        self.after_dashes: list[str] = []
        """The operands that follow `--`."""
        self.late_words: list[str] = []
        """The options and values after an operand. BSD's programs take them for operands."""
        self._words = deque(words)
        for word in words:
            if "never" in self.entry and re.search(self.entry["never"], word):
                raise self._unknown(word)
        self._read()
        self._check_operands()

    def has(self, key: str) -> bool:
        """Return whether a key of the entry is true, or lists an option that is given."""
        value = self.entry.get(key, False)
        return value if isinstance(value, bool) else any(each in self.given for each in value)

    def _read(self) -> None:
        while self._words:
            word = self._words.popleft()
            is_option = _looks_like_option(word)
            if isinstance(word, GlobMatch) and (is_option or self.has("first")):
                self._check_glob(word)
            if self.has("no_options") or not (is_option or self._lists("flags", word)):
                self.operands.append(word)
            elif word == "--":
                self.after_dashes = list(self._words)
                self.operands += self._words
                return
            else:
                self.late_words += [word] if self.operands else []
                self._option(word)

    def _check_glob(self, word: str) -> None:
        if word.startswith("-") or not self.operands:
            raise NotApprovedError(f"a glob gives `{self.name}` the word `{word}`, not as a file")

    def _option(self, word: str) -> None:
        if self.has("numbers") and re.fullmatch("-[0-9]+", word):
            return
        if not word.startswith("-") or word.startswith("--") or self.has("single_dash"):
            spelling, equals, value = word.partition("=")
            self._take(spelling, value if equals else None)
            return
        for index, letter in enumerate(word[1:], start=2):
            if not self._lists("flags", f"-{letter}"):
                self._take(f"-{letter}", word[index:] or None)
                return
            self._take(f"-{letter}", None)

    def _take(self, spelling: str, value: str | None) -> None:
        """Record one option, or raise if the allowlist does not have it.

        `value` is the text attached to the option, as in `-n5` or `--lines=5`. An option that
        needs a value and has none attached takes the next word.
        """
        values = self.given.setdefault(spelling, [])
        if self._lists("options", spelling):
            if value is None:
                if not self._words or isinstance(self._words[0], GlobMatch):
                    raise NotApprovedError(f"`{self.name} {spelling}` has no plain value")
                value = self._words.popleft()
                self.late_words += [value] if self.operands else []
            values.append(value)
            return
        is_flag = value is None and self._lists("flags", spelling)
        if not is_flag and not self._lists("attached", spelling):
            raise self._unknown(spelling)

    def _lists(self, key: str, spelling: str) -> bool:
        return spelling in self.entry.get(key, ())

    def _check_operands(self) -> None:
        """Take away the pattern or script that comes first, and check it and the others."""
        entry = self.entry
        if self.has("first") and not self.has("no_first"):
            texts = [
                text for each in entry.get("first_from", ()) for text in self.given.get(each, ())
            ]
            if not texts and self.operands:
                texts = [self.operands.pop(0)]
            elif self.late_words and "first_fits" in entry:
                raise self._unknown(self.late_words[0])
            for text in texts:
                if isinstance(text, GlobMatch) or not re.fullmatch(
                    entry.get("first_fits", "(?s).*"), text
                ):
                    raise self._unknown(text)
        if "operands" not in entry or ("operands_need" in entry and not self.has("operands_need")):
            for word in self.operands:
                raise self._unknown(word)
        for word in self.operands:
            if word in self.after_dashes and _looks_like_option(word):  # as in `find -- . -delete`
                raise self._unknown(word)
            if "operands_fit" in entry and not re.fullmatch(entry["operands_fit"], word):
                raise self._unknown(word)
        if self.has("one_operand"):
            for word in (*self.operands[1:], *self.late_words):
                raise self._unknown(word)

    def _unknown(self, word: str) -> NotApprovedError:
        return NotApprovedError(f"`{self.name}` is not known to only read with `{word}`")
