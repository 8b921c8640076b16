"""Following each command into what it runs: a wrapped command, or code in any language."""

from __future__ import annotations

import re

from acp_core.programs.arguments import read_command
from acp_core.programs.grammar import names_in
from acp_core.shell.bash import BashReader
from acp_core.shell.context import ELSEWHERE, Context, Failure, Input, moved
from acp_core.shell.steps import Findings, Step
from acp_core.shell.tokens import MAX_DEPTH, LimitError
from acp_core.word import INPUT, UnknownWord, Word, joined, like, unique

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from acp_core.programs.catalogue import Catalogue
    from acp_core.programs.grammar import Row
    from acp_core.programs.invocation import Invocation
    from acp_core.shell.script_builder import DetailedScript

MAX_LINE_LENGTH = 4 * 2**20
_READABLE_SHELLS = ("bash", "powershell", "cmd")
_SHELLS = (*_READABLE_SHELLS, "other-shell")
_ENVIRONMENT = Word("environment")
_STREAMS = ("-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
_PLACEHOLDER = r"\{[/.]*\}"  # `{}`, and the `{.}` or `{/}` of fd and parallel


def walk(text: str, language: str, catalogue: Catalogue, *, for_effects: bool) -> Findings:
    """Find what a command line would run. This never runs anything, and never raises.

    `for_effects` goes further than a `Script` does: into other places and other languages, and to
    the variables that a wrapper such as `env` sets.
    """
    findings = Findings()
    if len(text) > MAX_LINE_LENGTH:
        findings.note("limit", f"longer than {MAX_LINE_LENGTH:,} characters")
        return findings
    try:
        walker = _Walker(findings, catalogue, for_effects, room=MAX_DEPTH * len(text) + 4096)
        walker.shell_code(text.replace("\0", ""), Context(language), 0)
        if for_effects and findings.assignments:
            walker.environment()
    except LimitError as error:
        findings.note("limit", str(error))
    for each in findings.account.errors:
        findings.note("syntax", each)
    return findings


def walk_guess(
    command: Word | Sequence[Word], context: Context, stdin: Input, catalogue: Catalogue
) -> Findings:
    """Find what a shell line or an argument list would run, if it were started in `context`."""
    findings, context = Findings(), context.copy()
    context.wrapper = context.stdin = None  # they refer to the steps of another walk
    size = len(command) if isinstance(command, str) else sum(map(len, command))
    walker = _Walker(findings, catalogue, True, MAX_DEPTH * (size + len(stdin.text or "")) + 4096)
    try:
        if isinstance(command, str):
            walker.shell_code(command.replace("\0", ""), context, 0)
        else:
            walker.command(command, context, stdin, 0)
    except LimitError as error:
        findings.note("limit", str(error))
    return findings


class _Walker:
    """Adds each command of one line to `findings`, and then whatever that command runs."""

    def __init__(
        self, findings: Findings, catalogue: Catalogue, for_effects: bool, room: int
    ) -> None:
        self._findings, self._catalogue, self._for_effects = findings, catalogue, for_effects
        self._room = room
        """How much more text may be read, since code in a string is read once more."""
        self._bash = BashReader(findings, self.command)

    def shell_code(self, text: str, context: Context, depth: int) -> None:
        """Read code in the language of `context`."""
        self._spend(text)
        if context.language == "bash":
            self._bash.read(text, context, depth)
        else:
            self._take_script(_read_windows_shell(text, context.language), context, depth)

    def environment(self) -> None:
        """Add a step for each variable that makes programs do something, such as `GIT_EDITOR`."""
        known = read_command([_ENVIRONMENT], self._catalogue).grammar.spellings
        for each in unique(self._findings.assignments):
            if f"{each.partition('=')[0]}=" in known:
                self.command([_ENVIRONMENT, each], Context("bash"), Input(), 0)

    def _spend(self, text: str) -> None:
        self._room -= len(text)
        if self._room < 0:
            raise LimitError("too much code inside strings")

    def _take_script(self, script: DetailedScript, context: Context, depth: int) -> None:
        """Add what the front end of PowerShell or cmd has found."""
        findings, numbers = self._findings, list[int]()
        findings.assignments += script.assignments
        for gap in script.unresolved:
            findings.note(gap.kind, gap.text, context)
        for each, operator in zip(script.redirections, script.operators, strict=True):
            findings.redirections.append((each.path, operator, _in(context, each.directory)))
        details = zip(script.commands, script.sources, script.unchecked_moves, strict=True)
        for command, source, moves in details:
            findings.account.spend(len(command.argv))
            stdin = Input(command.stdin, source=None if source is None else numbers[source])
            numbers.append(len(findings.steps))
            inner = _in(context, command.directory)
            for move in moves:
                start, missing = (moved(context.directory, each) for each in move)
                inner.failures += (Failure(numbers[-1], missing=(missing,), directory=start),)
            self.command(command.argv, inner, stdin, depth)

    def command(self, argv: Sequence[Word], context: Context, stdin: Input, depth: int) -> Step:
        """Note one command, and follow what its grammar says that it runs."""
        if depth > MAX_DEPTH:
            raise LimitError(f"nested more than {MAX_DEPTH} levels deep")
        findings, number = self._findings, len(self._findings.steps)
        invocation = read_command(argv, self._catalogue, context.language)
        invocation.has_stdin = stdin.text is not None or stdin.is_piped
        step = Step(tuple(argv), invocation, context, stdin, findings.steps)
        findings.steps.append(step)
        for word in argv[1:]:
            if not word.known:
                findings.note("argument", word, context)
        if not argv[0].known:
            is_below_home = argv[0].startswith("~/") and not re.search(r"[$`*?[{]", argv[0])
            findings.note("argument" if is_below_home else "command", argv[0], context)

        for row in invocation.rows():
            if "place" in row and not self._for_effects:
                continue
            if "runs" in row:
                for words in _wrapped_commands(invocation, row):
                    self._wrapped(words, row, _inner(step, number, row, context), stdin, depth)
            elif "evaluates" in row:
                for code, is_certain in _codes(step, row):
                    inner = _inner(step, number, row, context)
                    if row["evaluates"] == "stdin":
                        inner.stdin = None
                    self._code(step, code, is_certain, row.get("language", "bash"), inner, depth)
            elif "script" in row:
                self._script(step, row, _inner(step, number, row, context), depth)
        return step

    def _wrapped(
        self, argv: list[Word], row: Row, context: Context, stdin: Input, depth: int
    ) -> None:
        self._findings.account.spend(len(argv))
        if row.get("skips_assignments"):
            count = next((i for i, w in enumerate(argv) if not re.match("[^=/]+=", w)), len(argv))
            if self._for_effects:
                self._findings.assignments += argv[:count]
            if not row.get("same_shell"):  # `sudo` and `env -i` drop what was set before them
                context.environment = tuple(argv[:count])
            argv = argv[count:]
        if argv:
            self.command(argv, context, stdin, depth + 1)

    def _script(self, step: Step, row: Row, context: Context, depth: int) -> None:
        """Note a file of code, which is not read. `sh -` and `sh /dev/stdin` name no file."""
        language = row.get("language", "other")
        # With `script = []` the project defines the code, as for `make`: the command stands for it.
        paths = step.invocation.subjects(row, "script") if row["script"] else [joined(step.argv)]
        for path in paths:
            if path in _STREAMS:
                context.stdin = None
                self._code(step, *_code_on_stdin(step), language, context, depth)
            elif self._for_effects or language in _SHELLS:
                kind = "code" if path.startswith("<(") else "script"
                self._findings.note(kind, path, context, step.words)

    def _code(
        self,
        step: Step,
        code: Word,
        is_certain: bool,
        language: str,
        context: Context,
        depth: int,
    ) -> None:
        """Read the code that a command is given. If it is not certain, a guess beats nothing."""
        if not self._for_effects and language not in _SHELLS:
            return
        is_readable = language in _READABLE_SHELLS and (
            self._for_effects or language == context.language
        )
        if not is_readable and self._for_effects:
            return self._other_code(step, code, is_certain, language, context, depth)
        if not is_readable or not is_certain:
            self._findings.note("code", " ".join(step.argv), context, step.words)
        if is_readable and code:
            if language != context.language:
                context = context.copy()
                context.language = language
            self.shell_code(code, context, depth + 1)

    def _other_code(
        self,
        step: Step,
        code: Word,
        is_certain: bool,
        language: str,
        context: Context,
        depth: int,
    ) -> None:
        """Read the plain cases of inline Python and Node. The rest of such code is a gap."""
        is_complete = False
        if code and language in ("python", "node"):
            is_complete = self._inline(step, code, language, context, depth)
        if not (is_complete and is_certain):
            text = code or " ".join(step.argv)
            count = len(self._findings.gaps)
            gap = self._findings.note("code", text, context, step.words)
            gap.code = code
            step.unread.append(gap)
            # Two commands with the same text share a gap, which must then be offline for both.
            may_be_offline = gap.is_offline or len(self._findings.gaps) > count
            gap.is_offline = may_be_offline and is_certain and _is_offline(code, language)

    def _inline(self, step: Step, code: Word, language: str, context: Context, depth: int) -> bool:
        """Read inline code, and follow its commands. Return whether all of it was understood."""
        from acp_core.inline import read_code

        self._spend(code)
        reading = read_code(language, code)
        step.readings.append(reading)
        if reading.limit:
            self._findings.note("limit", reading.limit, context, step.words).hides_commands = False
        for command, directory in reading.commands:
            inner = _in(context, directory or Word("."))
            inner.language = "bash"
            if isinstance(command, Word):
                self._code(step, command, command.known, "bash", inner, depth)
            else:
                self._wrapped(list(command), {}, inner, Input(), depth)
        return reading.is_complete


def _is_offline(code: Word, language: str) -> bool:
    if language != "python" or not code:
        return False
    from acp_core.inline.offline import is_offline

    return is_offline(code)


def _read_windows_shell(text: str, language: str) -> DetailedScript:
    if language == "cmd":
        from acp_core.shell import cmd

        return cmd.read(text)
    from acp_core.shell import powershell

    return powershell.read(text)


def _in(context: Context, directory: Word) -> Context:
    """Return a copy of `context` in another directory."""
    context = context.copy()
    context.move(directory)
    return context


def _inner(step: Step, number: int, row: Row, shell: Context) -> Context:
    """Return the context of what a row runs. `number` is that of the step, and `shell` ran it."""
    if row.get("same_shell"):
        return shell
    if "place" in row:
        inner = Context("bash")
        inner.place, inner.stdin = row["place"], step.stdin
        inner.set_variables(step.invocation.values("env"))
    else:
        inner = step.context.copy()
    inner.wrapper, inner.stops_on_error = number, False
    inner.is_rerouted |= row.get("reroutes", False)
    if row.get("unknown_directory"):
        inner.move(ELSEWHERE)
    for folder in step.invocation.values(*names_in(row.get("within"))):
        inner.move(folder)
    return inner


def _wrapped_commands(invocation: Invocation, row: Row) -> list[list[Word]]:
    """Return each command that a `runs` row names, with a mark where its input goes."""
    names = names_in(row["runs"])
    commands = [words for name in names for words in invocation.commands.get(name, ())]
    commands = commands or [invocation.subjects(row, "runs")]
    takes_input = invocation.commands or row.get("adds_input")
    return [_with_input(w, invocation, row) if takes_input else w for w in commands if w]


def _with_input(words: list[Word], invocation: Invocation, row: Row) -> list[Word]:
    """Return a command's words with each placeholder unknown, or else with `$INPUT` added."""
    options = names_in(row.get("placeholder"))
    for mark in invocation.values(*options)[-1:]:
        if mark and mark != "{}":  # `@` or `%` would pass for part of a name
            return [UnknownWord(w.replace(mark, INPUT)) if mark in w else w for w in words]
    marked = {word for word in words if "{" in word and re.search(_PLACEHOLDER, word)}
    if row.get("adds_input") and not marked and not invocation.has(*options):
        return [*words, INPUT]
    return [UnknownWord(word) if word in marked else word for word in words]


def _codes(step: Step, row: Row) -> list[tuple[Word, bool]]:
    """Return each piece of code that an `evaluates` row names, and whether it is certain."""
    if row["evaluates"] == "stdin":
        return [_code_on_stdin(step)]
    words = step.invocation.subjects(row, "evaluates")
    if words and not row.get("each"):
        is_certain = all(word.known for word in words)
        if row.get("adds_input"):
            words = [_as_variables(word) for word in _with_input(words, step.invocation, row)]
        if row.get("quotes_spaces") and len(words) > 1:
            words = [like(word, f'"{word}"') if " " in word else word for word in words]
        words = [(Word if is_certain else UnknownWord)(" ".join(words))]
    if row.get("encoded"):
        words = [_decoded(word) for word in words]
    if "prefix" in row:
        words = [like(word, f"{row['prefix']} {word}") for word in words]
    if row.get("adds_arguments"):
        words = [joined([word, *_quoted_arguments(step.invocation)]) for word in words]
    return [(word, word.known) for word in words]


def _quoted_arguments(invocation: Invocation) -> list[Word]:
    """Return the arguments after a subcommand that is not listed, as code that gives them again."""
    for index, word in enumerate(invocation.args):
        if invocation.subcommand and word is invocation.subcommand[0]:
            return [
                Word("'" + each.replace("'", "'\\''") + "'") if each.known else each
                for each in invocation.args[index + 1 :]
            ]
    return []


def _as_variables(word: Word) -> Word:
    """Return code with its placeholders as variables, which are still unknown once it is read."""
    return like(word, re.sub(_PLACEHOLDER, "${PART_OF_INPUT}", word.replace("{}", INPUT)))


def _code_on_stdin(step: Step) -> tuple[Word, bool]:
    heredoc = step.stdin.heredoc
    return step.stdin.text or Word(""), heredoc is not None and heredoc.known


def _decoded(word: Word) -> Word:
    """Return the code in PowerShell's `-EncodedCommand`, which is UTF-16 in base64."""
    from binascii import a2b_base64

    try:
        return like(word, a2b_base64(word).decode("utf-16-le"))
    except ValueError:
        return UnknownWord("")
