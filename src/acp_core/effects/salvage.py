"""Finding the commands behind the gaps of an analysis, for `hidden_analysis`."""

from __future__ import annotations

import re
from copy import copy

from acp_core.effects.analysis import DELETE, Analysis, Use
from acp_core.effects.known_text import KnownText
from acp_core.effects.lines import add_walked, follow_routes
from acp_core.programs.names import program_name
from acp_core.shell.context import LOCAL, Context, Input
from acp_core.shell.walk import walk_guess
from acp_core.word import UnknownWord, Word, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from acp_core.shell.steps import Gap, Step

_MAX_DEPTH, _MAX_COMMANDS, _MAX_WORDS, _MAX_NAMES = 4, 500, 20_000, 2000
_COMMAND_OPTION = r"-[a-z]?c|-[ex]|--?(?:command|cmd|exec|execute|run|shell|script)"
_WHICH = r"(?:\$\(|`)\s*+(?:which|command -v|type -[pP])\s++([\w./-]++)\s*+[)`]"
_KEYWORDS = frozenset("! { do elif else if then until while".split())
_BACKTICKS_RUN = ("perl", "php", "ruby")
# Programs whose names are also usual subcommands or plain words, as in `todo rm 3`.
_PLAIN_WORDS = frozenset(
    """alias anchor apply arch at basename cat cd clear code command copy coverage cp date diff dir
    do echo enable env environment eval ex exec exit export false file find fmt format ftp
    go hash head help history host hostname http https id info init install join kill kind
    less link ln local locale login logout ls make man migrate mkdir more mount move mv node
    open patch ping port pr print r read reboot rename render reset rm rmdir screen script
    service set sh shutdown sort source split start stat sync tail task test time timeout
    top touch tree true truncate type umount unlink unset view w wait watch which
    write yes""".split()
)


class Salvage:
    """Builds a second analysis out of what the gaps of a first one seem to hold."""

    def __init__(self, analysis: Analysis, also: Collection[str]) -> None:
        self._analysis, self._also = analysis, also
        paths = copy(analysis.paths)
        paths.variables = paths.variables.copy()  # a guess must not change what is known
        self._hidden = Analysis(paths, analysis.catalogue)
        self._known = KnownText(self._hidden)
        self._seen: set[object] = set()
        self._programs: dict[str, bool] = {}
        self._words = 0
        self._is_cut_short = False

    def run(self) -> Analysis:
        """Return an analysis of the commands that the opaque text seems to hold."""
        hidden, steps, gaps = self._hidden, self._analysis.steps, self._analysis.gaps
        for gap in gaps:
            self._gap(gap)
        done = 0
        for _ in range(_MAX_DEPTH + 1):
            for before, step in zip([None, *steps], steps, strict=False):
                self._step(step, before)
            steps, done = hidden.steps[done:], len(hidden.steps)
        if steps or self._is_cut_short or self._known.is_cut_short:
            hidden.note("limit", "opaque text with too many commands, or too deeply nested")
        if hidden.connections:
            follow_routes(hidden, hidden.steps)
        return hidden

    def _add(
        self, command: Word | Sequence[Word], context: Context, stdin: Word | None = None
    ) -> None:
        """Add a shell line or an argument list, once for each place and directory."""
        words = (command,) if isinstance(command, str) else tuple(command)
        key = (isinstance(command, str), words, context.place, context.directory, stdin)
        if key in self._seen or not words:
            return
        size = sum(map(len, words)) + len(stdin or "")
        if len(self._seen) >= _MAX_COMMANDS or self._words > _MAX_WORDS:
            self._is_cut_short = True
        elif self._known.spend(size):
            self._seen.add(key)
            findings = walk_guess(command, context, Input(stdin), self._hidden.catalogue)
            self._words += sum(len(step.argv) for step in findings.steps)
            add_walked(self._hidden, [findings])

    def _is_program(self, word: str) -> bool:
        if not re.fullmatch(r"(?:[\w~$.{}/-]{0,200}/s?bin/)?[a-z][\w.+-]{0,40}", word):
            return False
        name = program_name(word)
        if name not in self._programs:
            if len(self._programs) >= _MAX_NAMES:
                self._is_cut_short = True
                return False
            self._programs[name] = name in self._also or bool(self._hidden.catalogue.entry(name))
        return self._programs[name]

    def _gap(self, gap: Gap) -> None:
        """Salvage a gap that belongs to no command."""
        context = Context("bash")
        context.place = gap.place
        if gap.kind == "syntax":
            for piece in re.split(r"[\n;&|()`]", gap.text):
                words = [word.strip("'\"") for word in piece.split()]
                start = next((i for i, word in enumerate(words) if word not in _KEYWORDS), None)
                if start is not None and self._is_program(words[start]):
                    self._add([_as_word(word) for word in words[start:]], context)
        elif gap.kind == "code" and not gap.argv and "line" not in self._seen:
            self._seen.add("line")  # a call of a method in PowerShell
            self._code(self._analysis.line or "", None, context)

    def _step(self, step: Step, before: Step | None) -> None:
        invocation = step.invocation
        for gap in step.unread:
            is_shell = any(row.get("language") == "other-shell" for row in invocation.rows())
            for code in self._known.values(gap.code):
                if is_shell:
                    self._add(Word(re.sub(r"(?<=[;\n]) *+(?:and|or) ", "", code)), _bash(step))
                else:
                    self._code(code, step, _bash(step))
        if not invocation.grammar.is_known:
            if not step.argv[0].known:
                self._unknown_command(step, before)
            self._arguments(step)
        elif step.piped_from and any(row.get("evaluates") == "stdin" for row in invocation.rows()):
            text = self._known.input_of(step)
            if text and text != step.stdin.text:
                self._add(step.argv, step.context, text)

    def _code(self, code: str, step: Step | None, context: Context) -> None:
        from acp_core.effects.code_commands import commands_in, deleted_folders, evaluated_strings
        from acp_core.effects.code_tokens import tokens_of

        if not self._known.spend(len(code)):
            return
        tokens = tokens_of(code)
        tokens += [token for text in evaluated_strings(tokens) for token in tokens_of(f";{text}")]
        backticks_run = step is not None and step.invocation.program.startswith(_BACKTICKS_RUN)
        for command in commands_in(tokens, self._is_program, backticks_run=backticks_run):
            self._add(command, context)
        if context.place == LOCAL and step:
            use = Use(DELETE, recursive=True, step=step)
            self._hidden.add(use, deleted_folders(tokens), context)

    def _unknown_command(self, step: Step, before: Step | None) -> None:
        """Add what a command may be whose first word the shell fills in."""
        first, *rest = step.argv
        if found := re.fullmatch(_WHICH, first):
            return self._add([Word(found[1]), *rest], step.context)
        if before and before.invocation.program == "base64" and "base64" in first:
            encoded = self._known.input_of(before)
            if encoded and (line := self._known.decoded(encoded)):
                self._add(line, step.context)
        for value in self._known.values(first):
            if value != first and not rest:  # as `eval` reads it
                self._add(Word(value), step.context)
            elif value != first:
                self._add([*map(_as_word, value.split()), *rest], step.context, step.stdin.text)
        if rest and self._is_program(rest[0]) and re.search(r"(?i)sudo|pre|run|wrap", first):
            self._add(rest, step.context, step.stdin.text)

    def _arguments(self, step: Step) -> None:
        """Add the command among the arguments of a program that may be a wrapper."""
        argv = step.argv
        # What follows an unlisted subcommand of a program that we know is seldom a command.
        is_subcommand = bool(step.invocation.subcommand)
        for index in range(1, len(argv)):
            word, before = argv[index], argv[index - 1]
            if word.startswith("-") and "=" in word:
                option, _, value = word.partition("=")
                before, word = Word(option), like(word, value)
            first, space, _ = word.partition(" ")
            if space:
                is_command = before == "--" or re.fullmatch(_COMMAND_OPTION, before)
                if is_command and self._is_program(first):
                    self._add(word, step.context)
            elif is_subcommand and before != "--":
                continue
            elif word is argv[index] and _may_start_command(argv, index) and self._is_program(word):
                return self._add(argv[index:], step.context, self._known.input_of(step))


def _may_start_command(argv: Sequence[Word], index: int) -> bool:
    """Return whether a program's name at this place is more likely a command than a plain word."""
    if argv[index - 1] == "--":
        return True
    following = argv[index + 1 : index + 2]
    if not following:
        return False
    if argv[index] not in _PLAIN_WORDS:
        return True
    if argv[index] == "rm":
        return re.fullmatch("-[a-zA-Z]*[rR][a-zA-Z]*|--recursive", following[0][:20]) is not None
    if argv[index] == "node":
        return following[0] in ("-e", "--eval", "-p")
    return argv[index] in ("find", "sh", "truncate") and following[0][:1] in ("-", "/", "~", ".")


def _bash(step: Step) -> Context:
    """Return the context of a shell that a step's code starts."""
    context = step.context.copy()
    context.language = "bash"
    return context


def _as_word(text: str) -> Word:
    return UnknownWord(text) if re.search(r"^~|[$*`]", text) else Word(text)
