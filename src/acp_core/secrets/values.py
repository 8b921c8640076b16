"""Judging a labelled value by how it reads: generated, chosen by a person, made up, or no secret.

Only the start of a value is read, so the time does not grow with its length.
"""

from __future__ import annotations

import re
from functools import lru_cache
from operator import sub

from acp_core.secrets import known

_READ = 100
_PLACEHOLDER_PARTS = (
    *("${", "{{", "#{", "\\(", "xxxx", "***", "...", "example", "placeholder", "redacted"),
    *("changeme", "change-me", "change_me", "change me", "replaceme", "replace-me", "replace_me"),
    *("your_", "your-", "your "),
)
# How a variable, a path or a template starts. So does one generated secret in ten.
_REFERENCE_STARTS = tuple("$%<{([/~.@*")
_OTHER_THING = (
    r"\$\(|<.*>$|__\w+__$|.*[_-]here$"  # a command's output, or a blank to fill in
    r"|(?:https?|file|op|vault|arn|env|ref\+\w++):|enc[(\[]"  # where the secret is kept
    r"|(?:[\^~=v]|[<>]=?|workspace:.?)?\d{1,4}\.\d{1,4}\.[\dx]{1,8}+(?:$|[-+ ,)])"  # a version
    r"|[a-z.:/-]++v?\d{1,3}\.\d{1,3}\.\d{1,3}$"  # a package and its version
    r"|(?:sha\d{1,3}|md5|h1)[-:=][\w+/]{20}"  # an integrity hash
    r"|0x[a-f0-9]{40}$|[a-f0-9]{12}\]$"  # a blockchain address, or the end of a ledger's marker
    r"|\d{4}-\d\d-\d\d(?:$|t\d\d:)"  # a date
    r"|[\d_.,]{1,11}+[km]?[.)}\]]*+$|\d{1,3}(?:[_,]\d{3})++$"  # a count
    r"|[\w./-]+\.(?:pem|key|crt|p8|p12|pfx|jks|json|ya?ml|toml|txt|env|[jt]sx?|py|go|rs|md)(?::|$)"
)
_VOCABULARY = known.VALUES_TEST | known.VALUES_CODE | known.VALUES_FILLER


@lru_cache(maxsize=64)
def confidence_of(value: str, *, is_password: bool) -> str | None:
    """Return "medium" or "low" for a value that its label calls secret, or None if it is none.

    A password may be words that a person chose. A token or a key is always generated.
    """
    if is_no_secret(value):
        return None
    start = value[:_READ]
    in_sequence = _share_in_sequence(start)
    if in_sequence > 0.9:
        return None
    if in_sequence > 0.5 or start.startswith(("$2a$", "$2b$", "$2y$", "$argon2")):
        return "low"
    if looks_generated(start):
        return "medium"
    if is_made_up(start) or (not is_password and reads_as_words(start)):
        return "low"
    return "medium"


def is_no_secret(value: str) -> bool:
    """Return whether a value is a placeholder, a reference, a published example, a version..."""
    lower = value[:_READ].lower()
    if value.removeprefix("0x") in known.PUBLISHED or lower in known.VALUES_DEFAULTS:
        return True
    if any(map(lower.__contains__, _PLACEHOLDER_PARTS)) or re.match(_OTHER_THING, lower):
        return True
    is_reference = lower.startswith(_REFERENCE_STARTS) or "$(" in lower
    return is_reference and not alternates_character_classes(value)


def words_of(text: str) -> tuple[str, ...]:
    """Return the words of a name or a value in lower case. Signs, digits and capitals part them."""
    return tuple(map(str.lower, re.findall("[A-Z]?[a-z]++|[A-Z]+(?![a-z])", text[:_READ])))


def is_made_up(value: str) -> bool:
    """Return whether a value has a word such as "test", or only words like "my secret"."""
    if any(map(value[:_READ].lower().__contains__, known.VALUES_FRAGMENTS)):
        return True
    words = [part for word in words_of(value) for part in _parts_of(word)]
    for word in words:
        # Two letters turn up by chance in a short generated password.
        if word in known.VALUES_TEST and (len(word) > 2 or reads_as_words(value)):
            return True
        if word.startswith(("test", "fake", "dummy", "mock")):
            return True
    if not any(len(word) > 2 for word in words) or not _VOCABULARY.issuperset(words):
        return False
    # With nothing but words of code, it is a name such as `api_key`.
    return not known.VALUES_CODE.issuperset(words) or re.search(r"\d", value[:_READ]) is not None


@lru_cache(maxsize=256)
def _parts_of(word: str) -> tuple[str, ...]:
    """Split a word such as "mytestpass" into known words, or else return it alone."""
    if word not in _VOCABULARY and len(word) <= 24:
        for cut in range(len(word) - 2, 1, -1):
            if word[:cut] in _VOCABULARY and _VOCABULARY.issuperset(rest := _parts_of(word[cut:])):
                return (word[:cut], *rest)
    return (word,)


def has_code_word(value: str) -> bool:
    """Return whether a value has a word such as "key" or "config", as the name of a secret has."""
    return not known.VALUES_CODE.isdisjoint(words_of(value))


def looks_generated(value: str) -> bool:
    """Return whether a value, or a long part of it, is a random draw and not words."""
    start = value[:_READ]
    if len(start) < 16 or " " in start:
        return False
    if not reads_as_words(start):
        return True
    return not all(map(reads_as_words, re.findall("[A-Za-z0-9]{16,}+", start)))


def reads_as_words(value: str) -> bool:
    """Return whether most letters of a value are in words that a person could say."""
    start = value[:_READ]
    if len(re.findall(r"\d[A-Za-z]", start)) > 2:
        return False
    # Short words that stand apart, such as "e2e" and "for", count for neither side.
    words = words_of(re.sub(r"(?<![^\W_])[a-z][a-z\d]{0,2}(?![^\W_])", "", start))
    in_words = sum(len(word) for word in words if _is_word(word))
    return in_words > 0.65 * sum(map(len, words)) and 2 * in_words > len(re.findall(r"\d", start))


def _is_word(letters: str) -> bool:
    if letters in _VOCABULARY:
        return len(letters) > 2
    if len(letters) < 4 or not letters.strip("abcdef"):
        return False
    vowels = sum(map(letters.count, "aeiouy"))
    return 5 * vowels >= len(letters) and not re.search("[^aeiouy]{5}|q[^ul]|[jvxz][jqxz]", letters)


def alternates_character_classes(value: str) -> bool:
    """Return whether letters, digits and signs take turns as they do in a random draw.

    This is stricter than `looks_generated`, for a value that otherwise reads as code or a path.
    """
    start = value[:_READ]
    if len(start) < 16 or " " in start:
        return False
    if re.fullmatch(r"[$@~]?[\w./-]++", start):  # a path or a name may do so too, in one case
        rarer = min(len(re.findall(case, start)) for case in ("[a-z]", "[A-Z]"))
        if 5 * rarer < len(start):
            return False
    return len(re.findall(r"[a-z]++|[A-Z]++|\d++|[\W_]++", start)) > 0.45 * len(start)


def _share_in_sequence(value: str) -> float:
    """Return the share of characters that repeat the one before, or follow it as in "123abc"."""
    codes = value.removeprefix("0x").lower().encode()
    steps = list(map(sub, codes[1:], codes))
    wraps = sum(map(codes.count, (b"90", b"9a", b"0a", b"f0", b"f1", b"z0", b"z1")))
    return (steps.count(0) + steps.count(1) + wraps) / max(len(steps), 1)
