"""All that is found in a command line. `Script` is the part of it that is public."""

from __future__ import annotations

from acp_core.shell.context import LOCAL
from acp_core.shell.tokens import Account
from acp_core.word import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.inline import Reading
    from acp_core.programs.invocation import Invocation
    from acp_core.shell.context import Context, Input


class Step:
    """One command that may run."""

    def __init__(
        self,
        argv: tuple[Word, ...],
        invocation: Invocation,
        context: Context,
        stdin: Input,
        earlier: list[Step],
    ) -> None:
        self.argv, self.invocation, self.stdin = argv, invocation, stdin
        self.words: tuple[str, ...] = (argv[0].rpartition("/")[2], *argv[1:])
        """The command as it was written, less the folder of its program."""
        self.wrapper = None if context.wrapper is None else earlier[context.wrapper]
        """The command that starts this one, as `sudo` or `xargs` does."""
        self.piped_from = None if stdin.source is None else earlier[stdin.source]
        self.shell_directory = context.directory
        self.context = context.copy()
        """The shell's state at the time, with the directory that an option such as `-C` gives."""
        for folder in invocation.values(*invocation.grammar.directory):
            self.context.move(folder)
        self.readings: list[Reading] = []
        """What its inline Python or Node does."""
        self.unread: list[Gap] = []
        """Its code that could not be read in full, in a language that is not a shell's."""


class Gap:
    """Something that cannot be told without running it."""

    def __init__(
        self, kind: str, text: str, *, place: str = LOCAL, argv: tuple[str, ...] = ()
    ) -> None:
        self.kind, self.text, self.place = kind, str(text), place
        self.code = Word("")
        """For the gap of a step's `unread`, the code, which the shell may have yet to expand."""
        self.argv = argv
        """The command that it belongs to, if any."""
        self.hides_commands = kind == "limit"
        """Whether part of the line itself went unread, so that it could hold anything."""
        self.is_offline = False
        """True for code that surely cannot use the network, start a program or change a file."""


class Findings:
    """What the readers of one line have found so far."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.redirections: list[tuple[Word, str, Context]] = []
        """The file, its operator (`<`, `>` or `>>`), and the shell's state at the time."""
        self.assignments: list[Word] = []
        self.gaps: dict[tuple[str, str, str], Gap] = {}
        self.account = Account()

    def note(
        self, kind: str, text: str, context: Context | None = None, argv: tuple[str, ...] = ()
    ) -> Gap:
        """Add a gap, unless the same one is there, and return it."""
        gap = Gap(kind, text, place=context.place if context else LOCAL, argv=argv)
        return self.gaps.setdefault((kind, gap.text, gap.place), gap)
