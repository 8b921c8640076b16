"""The text that a command gets, as far as its line shows it: in a word, or on its input."""

from __future__ import annotations

import re
from binascii import a2b_base64
from itertools import dropwhile

from acp_core.shell.words import ansi_c
from acp_core.word import UnknownWord, Word, joined, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis
    from acp_core.shell.steps import Step

MAX_CHARACTERS = 2**19
_MAX_VALUES, _MAX_DEPTH, _MAX_PIPELINE = 32, 4, 50
_VARIABLE = r"\$(?:env:)?(\w++)|\$\{(\w++)(?::?[-=]([^{}]*+)|:?\?[^{}]*+)?\}"
_HEREDOC = r"""(?s)\$\(\s*+cat\s*+<<-?\s*+['"\\]?(\w++)['"]?[ \t]*+\n(.*)\n\s{0,16}\1\s*+\)"""
_ECHO = r"""\$\(\s*+echo\s++(?:"([^"]*+)"|'([^']*+)'|([^"'|;&()]*+))\s*+\)"""


class KnownText:
    """Works out texts for one call, up to `MAX_CHARACTERS` in all."""

    def __init__(self, analysis: Analysis) -> None:
        self._variables = analysis.paths.variables
        self._room = MAX_CHARACTERS
        self.is_cut_short = False
        """Whether some value was left out, since there were too many or they were too long."""

    def spend(self, count: int) -> bool:
        """Count some characters, and return whether there was room for them."""
        self._room -= count
        self.is_cut_short |= self._room < 0
        return self._room >= 0

    def values(self, word: Word, depth: int = 0) -> list[str]:
        """Return each text that a word may be. A variable that the line does not set stays."""
        if word.known or depth >= _MAX_DEPTH or not self.spend(len(word)):
            return [str(word)]
        if found := re.fullmatch(_HEREDOC, word) or re.fullmatch(_ECHO, word):
            word = UnknownWord(found[found.lastindex or 0])
        choices: list[dict[str, str]] = [{}]
        variables = {found[0]: found for found in re.finditer(_VARIABLE, word)}
        for written, found in variables.items():
            given = [*dict.fromkeys(self._variables.assigned(found[1] or found[2]))]
            given += [found[3]] if found[3] else []
            if len(given) * len(choices) > _MAX_VALUES:
                self.is_cut_short = True
                given = given[: _MAX_VALUES // len(choices)]
            values = [text for each in given for text in self.values(UnknownWord(each), depth + 1)]
            if values and self.spend(len(values) * len(choices) * (len(choices[0]) + 1)):
                self.is_cut_short |= len(values) * len(choices) > _MAX_VALUES
                choices = [{**each, written: value} for each in choices for value in values]
                del choices[_MAX_VALUES:]
        return [self._filled(word, choice) for choice in choices]

    def _filled(self, word: str, choice: dict[str, str]) -> str:
        def value(found: re.Match[str]) -> str:
            text = choice.get(found[0], found[0])
            return text if self.spend(len(text)) else found[0]

        return re.sub(_VARIABLE, value, word) if choice and self.spend(len(word)) else str(word)

    def input_of(self, step: Step, depth: int = 0) -> Word | None:
        """Return what a heredoc, `echo` or `printf` feeds a command, through any filters."""
        while step.stdin.text is None and not step.piped_from and step.wrapper:
            step = step.wrapper
        if step.stdin.heredoc is not None or step.piped_from is None or depth > _MAX_PIPELINE:
            return step.stdin.text
        feeder = step.piped_from.invocation
        if feeder.program in ("echo", "write-output"):
            # To echo, `-- a comment` is text. Some shells' echo expands `\n` without `-e`.
            text = joined([*dropwhile(re.compile("-[neE]+").fullmatch, feeder.args)])
            return like(text, re.sub(r"\\[nt]", lambda found: ansi_c(found[0]), text))
        if feeder.program == "printf" and feeder.operands:
            return self._printed(feeder.operands[0], feeder.operands[1:])
        decodes = feeder.program == "base64" and feeder.has("decode")
        if not (decodes or feeder.grammar.passes_on or feeder.program == "envsubst"):
            return step.stdin.text
        fed = self.input_of(step.piped_from, depth + 1)
        return self.decoded(fed) if fed and decodes else fed

    def decoded(self, word: Word) -> Word | None:
        """Return what `base64 -d` makes of a text, or None if it is not base64."""
        try:
            return Word(a2b_base64(f"{self.values(word)[0]}==").decode(errors="replace"))
        except ValueError:
            return None

    def _printed(self, template: Word, arguments: list[Word]) -> Word:
        """Return what `printf` prints. It uses its format again while arguments are left."""
        first, *rest = re.split(r"%[-\d.]{0,8}[sbdq]", ansi_c(template))
        parts = [first]
        for index, argument in enumerate(arguments if rest else ()):
            if not self.spend(len(first) + len(rest[index % len(rest)])):
                break
            if index and index % len(rest) == 0:
                parts.append(first)
            parts += [argument, rest[index % len(rest)]]
        if rest and (len(arguments) % len(rest) or not arguments):
            parts += rest[len(arguments) % len(rest) :]
        return like(joined([template, *arguments]), "".join(parts))
