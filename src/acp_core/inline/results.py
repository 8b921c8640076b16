"""Working out what a function returns, for those that build paths and commands."""

from __future__ import annotations

from acp_core.inline import values
from acp_core.inline.values import UNKNOWN, Items, Matches, Value, as_word
from acp_core.word import UnknownWord, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from acp_core.inline.call import Call


def variable(name: Value) -> Word:
    """Return the value of an environment variable, as the shell would write it."""
    if isinstance(name, Word) and name.isascii() and name.isidentifier():
        return UnknownWord(f"${name}")
    return UNKNOWN


def _first(call: Call) -> Word:
    return as_word(call.get((0, None)))


def _words(call: Call) -> list[Word]:
    return [as_word(value) for value in call.arguments]


def _same(call: Call) -> Value:
    """Return the first argument, for a function that only converts it."""
    value = call.get((0, None))
    return value if isinstance(value, Word) and len(call.arguments) == 1 else None


def _same_items(call: Call) -> Value:
    """Return the paths that a function copies or sorts."""
    value = call.get((0, None))
    return Matches(value.pattern, call.origin) if isinstance(value, Matches) else None


def _node_join(call: Call) -> Word:
    """Return `path.join(...)`, which keeps a final slash."""
    path = values.append_paths(_words(call))
    normal = values.normalised(path)
    if path.endswith("/") and not normal.endswith("/"):
        return values.concatenate([normal, Word("/")])
    return normal


def _absolute(call: Call) -> Word:
    return values.normalised(values.resolve(call.directory(), values.join_paths(_words(call))))


def _dirname(call: Call) -> Word:
    """Return `os.path.dirname(...)`, which is empty for a bare name."""
    parent = values.parent_of(_first(call))
    return Word("") if parent == "." and "/" not in _first(call) else parent


def _expand_user(call: Call) -> Word:
    path = _first(call)
    return UnknownWord(path) if path.startswith("~") else path


def _expand_variables(call: Call) -> Word:
    path = _first(call)
    return UnknownWord(path) if "$" in path else path


def _getenv(call: Call) -> Word:
    """Return an environment variable. With a default, the value may be either."""
    has_default = len(call.arguments) + len(call.keywords) > 1
    return UNKNOWN if has_default else variable(call.get((0, "key")))


def _new_temporary_folder(call: Call) -> Word:
    """Return the folder that `tempfile.mkdtemp` makes, as the shell would write it.

    The folder is unknown if it may lie outside the system's temporary folder: when `dir` is given,
    or when the prefix or the suffix may hold a slash.
    """
    if call.has((2, "dir")):
        return UNKNOWN
    for argument in (*call.arguments, *call.keywords.values()):
        if not isinstance(argument, Word) or not argument.known or "/" in argument:
            return UNKNOWN
    return UnknownWord("$(mktemp -d)")


def _new_folder_with_prefix(call: Call) -> Word:
    """Return the folder that `fs.mkdtemp` makes: its argument, then six random characters."""
    return values.concatenate([_first(call), UnknownWord("XXXXXX")])


def _glob(call: Call) -> Matches:
    pattern = values.as_pattern(as_word(call.get((0, "pathname"))))
    if call.has((None, "cwd")):
        pattern = values.join_paths([as_word(call.get((None, "cwd"))), pattern])
    return Matches(pattern, call.origin)


def _below(call: Call, *folders: Word) -> Matches:
    """Return the paths that `folder.glob(pattern)` finds, with `folders` put between the two."""
    pattern = values.as_pattern(as_word(call.get((1, "pattern"))))
    return Matches(values.append_paths([_first(call), *folders, pattern]), call.origin)


def _split(call: Call) -> Value:
    """Split plain words at their spaces, as `"git status".split()` and `shlex.split` do."""
    text = _first(call)
    if len(call.arguments) > 1 or call.keywords or not text.known:
        return None
    if not text.isascii() or any(sign in text for sign in "'\"\\"):
        return None
    return Items([Word(word) for word in text.split()], call.origin)


RESULTS: dict[str, Callable[[Call], Value]] = {
    "first": _first,
    "same": _same,
    "same items": _same_items,
    "joined": lambda call: values.join_paths(_words(call)),
    "path": lambda call: values.tidied(values.join_paths(_words(call))),
    "normalised": lambda call: values.normalised(_first(call)),
    "appended": _node_join,
    "absolute": _absolute,
    "anchored": lambda call: values.resolve(call.directory(), _first(call)),
    "dirname": _dirname,
    "parent": lambda call: values.parent_of(_first(call)),
    "working directory": lambda call: call.directory(),
    "start directory": lambda call: values.START,
    "home": lambda call: UnknownWord("~"),
    "temporary folder": lambda call: UnknownWord("/tmp"),
    "new temporary folder": _new_temporary_folder,
    "new folder with a prefix": _new_folder_with_prefix,
    "user expanded": _expand_user,
    "variables expanded": _expand_variables,
    "variable": _getenv,
    "matches": _glob,
    "matches below": _below,
    "matches at any depth": lambda call: _below(call, UnknownWord("**")),
    "split": _split,
    "python": lambda call: Word("python"),
    "node": lambda call: Word("node"),
}
