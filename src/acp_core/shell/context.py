"""The state of a shell at one point of a script: where it is, and what may have gone wrong."""

from __future__ import annotations

import posixpath

from acp_core.word import UnknownWord, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

LOCAL = "local"
ELSEWHERE = UnknownWord("$OLDPWD")
"""Stands for a directory that cannot be told."""
MAX_DIRECTORY_LENGTH = 1024
_MAX_FAILURES, _MAX_VARIABLES = 8, 32


def moved(directory: Word, path: Word) -> Word:
    """Return the directory that `cd path` leads to from `directory`."""
    if _is_absolute(path):
        return path if len(path) < MAX_DIRECTORY_LENGTH else ELSEWHERE
    joined = f"{directory}/{path}".removeprefix("./")
    if len(joined) > MAX_DIRECTORY_LENGTH:
        return ELSEWHERE
    if path.known and directory.known:
        return Word(posixpath.normpath(joined or "."))
    return UnknownWord(joined)


def _is_absolute(path: Word) -> bool:
    has_drive = path[1:3] in (":/", ":\\")
    return path[:1] == "/" or has_drive or (not path.known and path[:1] in "~$`%")


class Input:
    """What a command gets on its standard input, as far as the line shows it."""

    def __init__(
        self,
        heredoc: Word | None = None,
        printed: Word | None = None,
        source: int | None = None,
        *,
        is_piped: bool = False,
    ) -> None:
        self.heredoc, self.is_piped = heredoc, is_piped
        self.text = printed if heredoc is None else heredoc
        """The heredoc, or else what the command before the pipe is known to print."""
        self.source = source
        """The number of the step that may feed it."""


class Failure:
    """One way in which earlier steps may have failed, or been skipped, while the script went on.

    With a `variable`, the command that should have set it left it empty. Otherwise the shell is in
    `directory`, since `cd` did not reach the folders in `missing`, or with none was not run at all.
    """

    def __init__(
        self,
        step: int,
        *,
        missing: tuple[Word, ...] = (),
        directory: Word | None = None,
        variable: str | None = None,
    ) -> None:
        self.step = step
        """The index of the step that may have failed."""
        self.missing, self.directory, self.variable = missing, directory, variable

    @property
    def was_skipped(self) -> bool:
        return self.variable is None and not self.missing

    def after_cd(self, path: Word) -> Failure:
        """Return this failure as it stands after a later `cd` that works."""
        if self.directory is None:
            return self
        return Failure(self.step, missing=self.missing, directory=moved(self.directory, path))


class Context:
    """What one shell knows. A subshell or a wrapped command gets a copy."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.place = LOCAL
        self.directory = Word(".")
        """Where the shell is if each `cd` has worked."""
        self.previous: Word = ELSEWHERE
        """Where `cd -` leads."""
        self.pushed: tuple[Word, ...] = ()
        """Where `popd` leads, the nearest last."""
        self.wrapper: int | None = None
        """The number of the step that started this shell or command."""
        self.stdin: Input | None = None
        """What a shell in another place is fed from this one."""
        self.failures: tuple[Failure, ...] = ()
        """The failures that the script has passed over."""
        self.pending: tuple[Failure, ...] = ()
        """The failures of the present statement, from which `&&` still shields its commands."""
        self.environment: tuple[Word, ...] = ()
        """The `NAME=value` that the line surely hands to a command here. The last one counts."""
        self.stops_on_error = False
        self.is_rerouted = False
        """Whether a wrapper, such as `torsocks`, decides where its connections lead."""

    def copy(self) -> Context:
        copied = Context(self.language)
        vars(copied).update(vars(self))
        return copied

    def set_variables(self, assignments: Sequence[Word]) -> None:
        """Put some `NAME=value` into the environment. Past a limit, the oldest are forgotten."""
        self.environment = (*self.environment, *assignments)[-_MAX_VARIABLES:]

    def forget_variable(self, name: str) -> None:
        """Take a variable out of the environment."""
        start = f"{name.removesuffix('+')}="
        self.environment = tuple(each for each in self.environment if not each.startswith(start))

    def move(self, path: Word) -> None:
        """Change the directory in a way that cannot fail unnoticed, as `git -C` does."""
        self.directory = moved(self.directory, path)
        self.failures, self.pending = (
            tuple(
                each.after_cd(path) for each in failures if each.variable or not _is_absolute(path)
            )
            for failures in (self.failures, self.pending)
        )

    def cd(self, path: Word, step: int) -> None:
        """Change the directory as `cd` does, which leaves the shell where it was if it fails."""
        starts: list[tuple[tuple[Word, ...], Word]] = [((), self.directory)]
        # An earlier `cd` may have failed as well. More than two in a row are not followed.
        earlier = [each for each in self.failures if len(each.missing) < 2]
        starts += [(each.missing, each.directory) for each in earlier if each.directory]
        self.previous = self.directory
        self.move(path)
        for missing, start in starts:
            self.may_fail(Failure(step, missing=(*missing, moved(start, path)), directory=start))

    def go_back(self, directory: Word) -> None:
        """Return to a directory that the shell was in before."""
        self.previous, self.directory = self.directory, directory
        self.failures, self.pending = (
            tuple(each for each in failures if each.variable)
            for failures in (self.failures, self.pending)
        )

    def may_also_be_in(self, directory: Word, step: int) -> None:
        """Note where the shell is if a branch or a function that moves it went the other way."""
        if directory != self.directory:
            self.failures = (*self.failures, Failure(step, directory=directory))[-_MAX_FAILURES:]

    def may_fail(self, failure: Failure) -> None:
        """Note that the current statement may fail in this way."""
        self.pending = (*self.pending, failure)[-_MAX_FAILURES:]

    def end_statement(self, steps: range, *, is_checked: bool = False) -> None:
        """Go on after a statement. Unless it `is_checked`, the script ignores its failures."""
        ended = [each for each in self.pending if each.step >= steps.start]
        self.pending = tuple(each for each in self.pending if each.step < steps.start)
        if self.stops_on_error:  # which does not hold for the left side of `&&`
            ended = [each for each in ended if each.step < steps.stop - 1 or each.was_skipped]
        if not is_checked:
            self.failures = (*self.failures, *ended)[-_MAX_FAILURES:]
