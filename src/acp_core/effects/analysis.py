"""What one call does, in more detail than `Effects` gives it. The built-in policy reads this."""

from __future__ import annotations

import os
from itertools import accumulate

from acp_adapters.paths import resolve
from acp_core.effects.git_settings import FORGE_VARIABLES, GIT_VARIABLES, is_git_setting
from acp_core.effects.paths import MAX_LISTED, MAX_PATH_LENGTH, is_unknown
from acp_core.effects.patterns import has_wildcard
from acp_core.effects.variables import NEW_TEMPORARY_FILE, has_expansion
from acp_core.shell.steps import Gap
from acp_core.word import Word, like, unique

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from acp_core.effects.paths import Paths
    from acp_core.programs.catalogue import Catalogue
    from acp_core.shell.context import Context
    from acp_core.shell.steps import Step

READ, WRITE, DELETE, LIST, RUN, UNKNOWN = "read", "write", "delete", "list", "run", "unknown"
_MAX_PATHS, _MAX_FOLDERS = 20_000, 64
_STREAMS = frozenset(
    f"/dev/{name}" for name in "null zero random urandom tty stdin stdout stderr".split()
)


class Use:
    """A way in which a call uses files."""

    def __init__(
        self,
        kind: str,
        *,
        recursive: bool = False,
        partial: bool = False,
        quiet: bool = False,
        moves: bool = False,
        replaces: bool = False,
        step: Step | None = None,
        code: str | None = None,
    ) -> None:
        self.kind, self.recursive = kind, recursive
        self.partial = partial
        """Only some of the files below the path are used, or the path itself may not be."""
        self.quiet = quiet
        """A read that neither shows nor copies the content, as by `wc` or `ssh -i`."""
        self.moves = moves
        """A delete that keeps the file elsewhere."""
        self.replaces = replaces
        """A write that discards what the file held, as `>` does and `>>` does not."""
        self.step = step
        self.code = code
        """For a path that was only seen in code which we cannot read, that code."""

    def but(self, **changes: str | bool) -> Use:
        """Return a copy with other values for some attributes."""
        copied = Use(self.kind)
        vars(copied).update(vars(self), **changes)
        return copied


class File:
    """One path that a call uses."""

    def __init__(
        self, path: Word, use: Use, *, after_failure: bool = False, origin: File | None = None
    ) -> None:
        self.path, self.use = path, use
        self.after_failure = after_failure
        """The path is reached only if an earlier step fails."""
        self.origin = origin
        """The pattern that matches this path, or the spelling whose links lead to it."""

    @property
    def is_exact(self) -> bool:
        """Whether the path is known, all of it is used, and no failure is needed to reach it."""
        return self.path.known and not self.use.partial and not self.after_failure

    @property
    def is_told_by_git(self) -> bool:
        """Whether it is git's use of its own settings, of which its grammar tells the effect."""
        invocation = self.use.step.invocation if self.use.step else None
        if invocation is None or invocation.program != "git":
            return False
        is_git_folder = self.use.kind == UNKNOWN and invocation.has("git-dir")
        return is_git_folder or invocation.subcommand[:1] == ["config"]


class Connection:
    """One use of the network. `host` is None if it cannot be told."""

    def __init__(self, command: tuple[str, ...], host: str | None, url: str = "") -> None:
        self.command, self.host, self.url = command, host, url
        self.sends = False
        """It has a body, or an argument that the shell fills in."""
        self.publishes = False
        """What it sends is kept where others can read it."""
        self.receives = False
        """The call's result shows what the other side wrote."""
        self.browses = False
        """It is an agent's tool that only fetches or searches."""
        self.is_to_own_service = False
        """It goes where the program's settings say, as that of `npm install` does."""
        self.credentials: list[Word] = []
        """The arguments that authenticate it."""
        self.step: Step | None = None
        """The command that makes it, if any."""
        self.port: int | None = None
        self.destination: str | None = None
        """Where the data goes, such as `example.com:8443` or `github.com/owner/name`."""
        self.remote: str | None = None
        """The name of a git remote that has no repository on this disk. The default one is ""."""
        self.is_loopback = False
        """It surely stays on this machine, unless an earlier call has made its port a tunnel."""
        self.can_be_named = True
        """False if an option, a variable or a wrapper may send the data past its address."""

    def copy(self) -> Connection:
        copied = Connection(self.command, self.host)
        vars(copied).update(vars(self))
        return copied

    def __str__(self) -> str:
        """Return the program and the host, as the call spelt it, since a secret may be in that."""
        start = self.url.lower().find(self.host or "")
        spelt = self.url[start : start + len(self.host or "")] if start >= 0 else ""
        return f"{self.command[0]} to {spelt}" if spelt else self.command[0]


class RemoteChanges:
    """What the commands of a line do to git's remotes. Their order is not followed."""

    def __init__(self) -> None:
        self.is_any = False
        self.is_unclear = False
        """Whether one of them does more than to give a remote a plain URL."""
        self.urls: dict[str, list[str]] = {}
        """The new URLs, by the remote's name."""
        self.switches_branch = False


class Analysis:
    """The commands, files and connections of one call, and what cannot be told of it."""

    def __init__(self, paths: Paths, catalogue: Catalogue) -> None:
        self.paths, self.catalogue = paths, catalogue
        self.steps: list[Step] = []
        self.files: list[File] = []
        self.files_by_step: dict[Step | None, list[File]] = {}
        """The files that each command names itself."""
        self.connections: list[Connection] = []
        self.tunnels: list[int | None] = []
        """The local ports that it forwards to another machine. None may be any port."""
        self.remote_changes = RemoteChanges()
        self.gaps: list[Gap] = []
        self.mcp: tuple[str | None, str] | None = None
        """The server and the tool of an MCP call."""
        self.mcp_arguments: object = None
        self.line: str | None = None
        """The command line, if the call has one."""
        self._room = _MAX_PATHS
        self.is_full = False
        """Whether a path has been refused, since there were too many."""
        self._made: set[str] = set()
        """Each path that the line has written so far, and the folders above it."""
        self._deleted: set[str] = set()

    @property
    def changes_remotes(self) -> bool:
        """Whether the call may change where one of git's remotes leads."""
        is_chosen = self.paths.variables.assigns_any(FORGE_VARIABLES)
        return self.remote_changes.is_any or is_chosen or self.changes_git_settings()

    def changes_git_settings(self) -> bool:
        """Return whether the call changes a file of git's settings, or one of its variables."""
        if self.paths.variables.assigns_any(GIT_VARIABLES):
            return True
        return any(
            is_git_setting(file.path, recursive=file.use.recursive) and not file.is_told_by_git
            for file in self.changed_files()
        )

    def changed_files(self) -> list[File]:
        """Return the files that the call may write or delete."""
        return [file for file in self.files if file.use.kind in (WRITE, DELETE, UNKNOWN)]

    def directories_of(self, context: Context) -> list[Word]:
        """Return each directory that a command may run in. A `cd` may be skipped, or fail."""
        found = self.paths.absolute(context.directory)
        for failure in context.failures:
            if failure.directory and all(map(self._is_missing, failure.missing)):
                found += self.paths.absolute(failure.directory)
        return unique(found)

    def note(self, kind: str, text: str, argv: tuple[str, ...] = ()) -> Gap:
        """Add something that cannot be told, and return it."""
        self.gaps.append(Gap(kind, text, argv=argv))
        return self.gaps[-1]

    def add(self, use: Use, words: Iterable[Word], context: Context | None = None) -> None:
        """Add the files that some words name. `context` is that of their shell, if any."""
        directory = context.directory if context else Word(".")
        for word in unique(words):
            if self.is_full:
                return
            if len(word) >= MAX_PATH_LENGTH:
                self.note("argument", word)
            elif word:
                for path in self.paths.absolute(word, directory):
                    self.add_path(path, use, word)
                if ".." in word.split("/") and (word.known or not has_expansion(word)):
                    self._add_past_links(use, word, directory)
                if context:
                    self._add_after_failures(use, word, context)

    def add_path(
        self, path: Word, use: Use, word: str = "", *, after_failure: bool = False
    ) -> None:
        """Add one absolute path, with what it matches and where its links lead."""
        if use.kind != DELETE and (path in _STREAMS or path.removeprefix("/dev/fd/").isdigit()):
            return
        if path.startswith(("/dev/fd/", "/proc/self/fd/")):  # what is open there cannot be told
            self.note("argument", path)
        if self._room == 0:
            if not self.is_full:
                self.note("limit", f"more than {_MAX_PATHS:,} paths")
            self.is_full = True
            return
        self._room -= 1
        file = File(path, use, after_failure=after_failure)
        self.files.append(file)
        self.files_by_step.setdefault(use.step, []).append(file)
        if use.kind == WRITE:
            self._made.update(_with_folders(path))
        elif use.kind == DELETE and not use.partial:
            self._deleted.add(path)
            self._made.discard(path)
        if is_unknown(path):
            self.note("argument", word or path)
            return
        # To remove a link leaves what it leads to, unless a slash follows it.
        follows_link = use.kind != DELETE or word.endswith(("/", "/."))
        found = self._matches(file) if not path.known else []
        for each in [path, *found]:
            found += self.paths.other_spellings(each, follows_link=follows_link)
        for each in dict.fromkeys(found):
            if each != path:
                is_pattern = not path.known and has_wildcard(each) and not os.path.lexists(each)
                spelling = type(path)(each) if is_pattern else Word(each)
                self.files.append(File(spelling, use, after_failure=after_failure, origin=file))

    def _add_past_links(self, use: Use, word: Word, directory: Word) -> None:
        """Add where `link/../name` leads, which is not to `name`."""
        for folder in self.paths.absolute(directory):
            real = self.paths.real(os.path.join(folder, word))
            if os.path.isabs(folder) and real != self.paths.real(resolve(word, folder)):
                self.add_path(like(word, real), use)

    def _matches(self, file: File) -> list[str]:
        """Return the files that a pattern matches. What is not searched is added as a folder."""
        pattern = file.path
        found, is_complete = self.paths.matching(pattern, as_shell="/**/" not in pattern)
        if not is_complete:
            gap = self.note("limit", f"patterns that search more than {MAX_LISTED:,} names")
            gap.hides_commands = False
        if not is_complete or "/**" in pattern:
            names = pattern.split("/")
            count = next(index for index, name in enumerate(names) if has_wildcard(name))
            folder = Word("/".join(names[:count]) or "/")
            use = file.use.but(recursive=True, partial=True)
            self.files.append(File(folder, use, after_failure=file.after_failure, origin=file))
        return found

    def _add_after_failures(self, use: Use, word: Word, context: Context) -> None:
        """Add what a word names if a `cd` or a `mktemp` has failed and the script went on.

        A `cd` that may be skipped, or whose folder is missing, counts for any use. A failure that
        is only possible counts for a delete.
        """
        if not context.failures:
            return
        usual = self.paths.absolute(word, context.directory)
        for failure in context.failures:
            states = [self._is_missing(folder) for folder in failure.missing]
            is_likely = failure.variable is None and all(states)
            if False in states or not (is_likely or use.kind == DELETE):
                continue
            directory = failure.directory or context.directory
            for path in self.paths.absolute(word, directory, failure.variable):
                if path not in usual:
                    self.add_path(path, use, word, after_failure=True)

    def _is_missing(self, folder: Word) -> bool | None:
        """Return whether a `cd` to a folder fails, or None if that cannot be told."""
        paths = self.paths.absolute(folder)
        if not all(path.known for path in paths):
            return None
        return not all(map(self._is_there, paths))

    def _is_there(self, folder: str) -> bool:
        """Return whether a folder exists after the commands so far."""
        if folder in self._made or folder.startswith(NEW_TEMPORARY_FILE):
            return True
        return os.path.isdir(folder) and self._deleted.isdisjoint(_with_folders(folder))


def _with_folders(path: str) -> list[str]:
    """Return a path and each folder above it."""
    return list(accumulate(path.split("/", _MAX_FOLDERS), lambda folder, name: f"{folder}/{name}"))
