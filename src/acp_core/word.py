"""One argument of a command, which knows whether its value is certain."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence


class Word(str):
    """A word with its quotes removed. An expansion stays in it as it was written."""

    __slots__ = ()

    known = True
    """False if only running the shell tells its value: `$x`, `$(date)`, `*.py`, `~`."""
    continues_list = False
    """True for the `b` of PowerShell's `a, b`, which goes to the same parameter as the `a`."""
    may_split = False
    """True if it has an expansion outside quotes, of which bash may make several words."""


class UnknownWord(Word):
    """A word whose value only running the shell would tell."""

    __slots__ = ()

    known = False


class UnquotedWord(UnknownWord):
    """A word with an expansion outside quotes."""

    __slots__ = ()

    may_split = True


class _NextItem(Word):
    __slots__ = ()

    continues_list = True


class _UnknownNextItem(UnknownWord):
    __slots__ = ()

    continues_list = True


def as_next_item(word: Word) -> Word:
    """Return `word` as one that continues a list."""
    return _NextItem(word) if word.known else _UnknownNextItem(word)


INPUT = UnknownWord("$INPUT")
"""Stands for the arguments that a command gets from the one before it, as with `xargs`."""


def like(word: Word, text: str) -> Word:
    """Return `text`, which was cut from `word`, as a word that is just as certain."""
    return type(word)(text)


def joined(words: Sequence[Word], separator: str = " ") -> Word:
    """Return several words as one, which is known only if they all are."""
    text = separator.join(words)
    return Word(text) if all(word.known for word in words) else UnknownWord(text)


def unique(words: Iterable[Word]) -> list[Word]:
    """Return each word once. A set would not do: `'*'` and `*` are equal, but only one is known."""
    return [word for word, _ in dict.fromkeys((word, word.known) for word in words)]
