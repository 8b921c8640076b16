"""The name of a guard, as it appears in entries and in the names of files."""

from acp_core.install.errors import SetupError
from acp_core.runtime.settings import DEFAULT_NAME, NAME_RULE, is_guard_name

MARK = "acp-hook"
"""Every entry of ours bears this word. Entries that users have installed depend on it."""


def check(name: str) -> None:
    """Raise unless `name` can be a guard's name."""
    if not isinstance(name, str) or not is_guard_name(name):
        raise SetupError(f"--name is {name!r:.80}, and must be {NAME_RULE}.")


def marked(name: str, word: str = MARK) -> str:
    """Return the word that marks a guard's entries, or the stem of its own file.

    That is `acp-hook` for the default guard, and `acp-hook-NAME` for any other. Releases from
    before guards had names know only `acp-hook`, so they leave a named guard's entries alone.
    """
    return word if name == DEFAULT_NAME else f"{word}-{name}"


def name_in(text: str, word: str = MARK) -> str | None:
    """Return the name for which `marked` gives `text`, or None if there is none."""
    name = DEFAULT_NAME if text == word else text.removeprefix(f"{word}-")
    return name if is_guard_name(name) and marked(name, word) == text else None
