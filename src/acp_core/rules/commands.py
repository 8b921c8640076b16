"""Matching one command: its program, its words and its options."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import pairwise, takewhile

from acp_core.effects.routes import texts_of
from acp_core.programs.arguments import read_command
from acp_core.programs.grammar import VALUED, names_in
from acp_core.programs.names import program_name
from acp_core.rules.budget import spend
from acp_core.rules.globs import ANY_WORDS, END, MAYBE, NO, YES, could_become, fits_any
from acp_core.shell.context import LOCAL, moved
from acp_core.word import like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Sequence

    from acp_core.effects.analysis import Analysis
    from acp_core.programs.invocation import Invocation
    from acp_core.shell.steps import Step
    from acp_core.word import Word

    Words = Sequence[Sequence[str]]
    """A pattern for several words: for each word, its alternatives."""
    Options = list[tuple[Sequence[str], Sequence[str]]]
    """The options of a pattern: for each, its alternative spellings, and its values if any."""

_OF_ONE_SHELL = ("powershell:", "cmd:")
_SWITCHED_OFF = ("false", "$false", "none", "no", "off", "0", "f", "n", "")


def commands_of(analysis: Analysis) -> Iterator[Command]:
    """Yield each command of a call. A script is one too: `manage.py` in `python manage.py`."""
    for step in analysis.steps:
        invocation = step.invocation
        yield Command(analysis, step, invocation, step.argv[0])
        for row in invocation.rows():
            for script in invocation.values(*names_in(row.get("script")))[:1]:
                start = next((i for i, word in enumerate(step.argv) if word is script), 0)
                if start:
                    own = read_command(step.argv[start:], analysis.catalogue)
                    yield Command(analysis, step, own, script)


class Command:
    """One command, as rules match it.

    Where `strict` is true, a match would exempt the call, so it must hold for every reading.
    """

    def __init__(self, analysis: Analysis, step: Step, invocation: Invocation, name: Word) -> None:
        self._analysis, self.step, self.invocation = analysis, step, invocation
        names = [invocation.program, program_name(name)]
        if entry := analysis.catalogue.entry(invocation.program):
            usual, tables = entry  # `python`, for `python3.12`
            names += [usual, *tables[usual].get("aliases", ())]
        self.names = [each for each in dict.fromkeys(names) if not each.startswith(_OF_ONE_SHELL)]
        """Each name by which a rule may know the program, but for those of one shell alone."""
        self.has_unknown_program = invocation.program.startswith(("$", "`")) and None in texts_of(
            analysis, name
        )
        self._words = [*invocation.subcommand, *invocation.operands]
        self._texts: dict[int, list[str | None]] = {}
        self._aliases: dict[int, list[str]] | None = None

    @cached_property
    def running_code(self) -> list[str]:
        """The command's inline code that cannot be inspected, less what that code only quotes."""
        from acp_core.effects.code_tokens import without_quoted_code

        spend(sum(len(gap.text) for gap in self.step.unread) // 50)
        return [without_quoted_code(gap.text) for gap in self.step.unread]

    def spellings(self, operand: Word) -> list[Word]:
        """Return an operand and, after a `cd` on another machine, the path that it names there."""
        context = self.step.context
        if context.place == LOCAL or context.directory == ".":
            return [operand]
        path = moved(context.directory, operand)
        return [operand, like(path, path.replace("//", "/"))]

    def every_word(self) -> list[str] | None:
        """Return each text that a pattern is compared with, or None if the shell fills one in."""
        if not all(word.known for word in self.step.argv):
            return None
        subcommands = map(self._spellings_of_subcommand, range(len(self.invocation.subcommand)))
        return [*self.names, *self.step.argv, *(each for names in subcommands for each in names)]

    def is_like(self, pattern: Words, *, strict: bool) -> int:
        """Return how well the command fits one pattern of a rule's `command`."""
        if any(fits_any(name, pattern[0]) for name in self.names):
            return self._fit_arguments(pattern, strict=strict)
        # `$TF destroy` may be `terraform destroy`. A pattern with no plain word would fit too much.
        if self.has_unknown_program and any(word[0][:1].isalpha() for word in pattern[1:]):
            return MAYBE if self._fit_arguments(pattern, strict=True) == YES else NO
        return NO

    def _fit_arguments(self, pattern: Words, *, strict: bool) -> int:
        spend(5 + 3 * len(pattern) + len(self.invocation.args) // 2)
        # Of `--env prod` in a pattern, only the program's grammar tells whether it is one option.
        readings = [self._sorted(pattern[1:], guess_values=guess) for guess in (False, True)]
        if strict or readings[0] == readings[1]:
            del readings[1]
        return max(self._fit_reading(*reading, strict=strict) for reading in readings)

    def _fit_reading(self, words: Words, options: Options, *, strict: bool) -> int:
        """Return how well the command fits one reading of a pattern, as words and options."""
        possible_values = self._possible_values()

        def fit(index: int, alternatives: Sequence[str]) -> int:
            if strict and index in possible_values and "help" in alternatives:
                return NO  # `--name help` asks for no help
            if index >= len(self.invocation.subcommand):
                operand = self.invocation.operands[index - len(self.invocation.subcommand)]
                return self.fit(operand, alternatives, strict=strict)
            if any(fits_any(each, alternatives) for each in self._spellings_of_subcommand(index)):
                return YES
            word = next((each for each in self.invocation.args if each == self._words[index]), None)
            return self.fit(word, alternatives, strict=strict) if word else NO

        skippable = () if strict else possible_values
        result = words_fit(words, len(self._words), fit, skippable)
        for spellings, values in options:
            if result == NO:
                break
            if values:
                found = max(self.has_value(each, values, strict=strict) for each in spellings)
            else:
                found = max(self.has_flag(each, strict=strict) for each in spellings)
            result = min(result, found)
        return result

    def _sorted(self, pattern: Words, *, guess_values: bool) -> tuple[Words, Options]:
        """Return the plain words of a pattern, and its options.

        With `guess_values`, an option that the grammar lacks takes the next word as its value.
        """
        words: list[Sequence[str]] = []
        options: Options = []
        rest = list(pattern)
        while rest:
            word = rest.pop(0)
            spend(len(word))
            if not word[0].startswith("-") or word[0] == "-":
                words.append(word)
            elif "=" in word[0]:
                pairs = [each.partition("=") for each in word]
                spellings = list(dict.fromkeys(spelling for spelling, _, _ in pairs))
                options.append((spellings, [value.lower() for _, _, value in pairs]))
            elif word[0] != "--":
                kind = self._option(word[0])[1]
                takes_value = kind == VALUED or (guess_values and not kind)
                is_value = rest and not rest[0][0].startswith("-") and rest[0][0] != END
                options.append((word, rest.pop(0) if takes_value and is_value else []))
        return words, options

    def _spellings_of_subcommand(self, index: int) -> list[str]:
        if self._aliases is None:
            self._aliases = {}
            catalogue = self._analysis.catalogue
            found = catalogue.program(self.invocation.program)
            grammar = found[1] if found else None
            for position, word in enumerate(self.invocation.subcommand):
                if grammar and (listed := grammar.subcommand(word)):
                    self._aliases[position] = listed[1][listed[0]].get("aliases", [])
                    grammar = catalogue.grammar(*listed, grammar)
        return [self._words[index], *self._aliases.get(index, ())]

    def _possible_values(self) -> set[int]:
        """Return the positions of the words that may be the value of an option that we lack."""
        if not self.invocation.has_undeclared_option:
            return set()
        args, known = self.invocation.args, self.invocation.grammar.spellings
        followers = {
            id(word)
            for option, word in pairwise(args)
            if option.startswith("-") and "=" not in option and option not in known
        }
        return {index for index, word in enumerate(self._words) if id(word) in followers}

    def _option(self, spelling: str) -> tuple[str, str]:
        """Return the name and the kind of an option, however a rule spells it."""
        known = self.invocation.grammar.spellings
        bare = spelling.lstrip("-")
        others = (
            (spelling.lower(), f"--{bare}", f"-{bare}", f"-{bare.lower()}")
            if bare[1:]
            else (f"-{bare}",)
        )
        return next((known[each] for each in (spelling, *others) if each in known), (bare, ""))

    def has_flag(self, spelling: str, *, strict: bool) -> int:
        """Return whether an option is given, and is not switched off as by `--dry-run=false`."""
        spend(5)
        if "*" in spelling:  # `-?` is an option, and no pattern
            return self._has_flag_like(spelling, strict=strict)
        name, kind = self._option(spelling)
        if not self.invocation.has(name) and self.invocation.has(name.lower()) and name[1:]:
            name = name.lower()
        if strict and len(name) == 1 and self._is_letter_of_a_word(name):
            return NO
        if self.invocation.has(name):
            values = self.invocation.options.get(name, [])
            if values and strict and not values[-1].known:
                return NO
            if kind == VALUED and not strict:  # `--replicas 0` is given, and is no switch
                return YES
            return NO if values and values[-1].lower() in _SWITCHED_OFF else YES
        if not kind and not strict and self._has_one_dash_option(name):
            return YES
        is_cluster = not kind and re.fullmatch(r"-[A-Za-z]{2,}", spelling)
        if is_cluster and self.invocation.grammar.style in ("posix", "gnu", "tar"):
            return min(self.has_flag(f"-{letter}", strict=strict) for letter in spelling[1:])
        return MAYBE if not strict and self._may_hide_options else NO

    def _is_letter_of_a_word(self, letter: str) -> bool:
        """Return whether an option that the grammar lacks may be only the `h` of `-schema`."""
        invocation, spelling = self.invocation, f"-{letter}"
        if spelling in invocation.grammar.spellings or invocation.grammar.style == "windows":
            return False
        spend(len(invocation.args) // 5)
        words = [word for word in invocation.args if re.match("-[^-]", word) and letter in word]
        # Up to three letters are taken for a cluster, as in `-nv`.
        return bool(words) and all(len(word) > 4 for word in words)

    def _has_one_dash_option(self, name: str) -> bool:
        """Return whether a program that we do not know gets `-name`, which we read as letters."""
        if self.invocation.grammar.is_known or len(name) < 2:
            return False
        spend(len(self.invocation.args) // 5)
        return any(word.lower() == f"-{name.lower()}" for word in self.invocation.args)

    def _has_flag_like(self, pattern: str, *, strict: bool) -> int:
        """Return whether an option is given whose name fits a pattern, such as `--force*`."""
        bare = [pattern.lstrip("-").lower()]
        names = [n for n in self.invocation.flags if fits_any(n, bare) and "*" not in n]
        return max((self.has_flag(name, strict=strict) for name in names), default=NO)

    @cached_property
    def _may_hide_options(self) -> bool:
        """Whether the shell fills in the start of an argument, which may so become any option."""
        args = self.invocation.args
        before_dashes = {id(word) for word in takewhile(lambda word: word != "--", args)}
        return any(
            text is None or text.startswith("-")
            for word in self.invocation.operands
            if id(word) in before_dashes and word.startswith(("$", "`"))
            for text in self._texts_of(word)
        )

    def _texts_of(self, word: Word) -> list[str | None]:
        if id(word) not in self._texts:
            self._texts[id(word)] = texts_of(self._analysis, word)
        return self._texts[id(word)]

    def has_value(self, spelling: str, patterns: Sequence[str], *, strict: bool) -> int:
        """Return how well the value of an option, or an operand with this name, fits."""
        spend(5 + len(self.invocation.args) // 5)
        name = self._option(spelling)[0]
        values = self.invocation.values(name)
        if not values and name in self.invocation.flags:  # we did not know that it takes a value
            args = self.invocation.args
            values = [b for a, b in pairwise(args) if a.lstrip("-") == name]
        results = [self.fit(value, patterns, strict=strict) for value in values]
        return min(results, default=NO) if strict else max(results, default=NO)

    def fit(self, word: Word, patterns: Sequence[str], *, strict: bool) -> int:
        """Return how well one argument fits, whatever the shell may fill into it."""
        if word.known or "*" in patterns:
            return YES if fits_any(word, patterns) else NO
        results = []
        for text in self._texts_of(word):
            if text is not None:
                results.append(YES if fits_any(text, patterns) else NO)
            else:
                results.append(MAYBE if could_become(word, patterns) else NO)
        if strict:
            return min(results, default=NO)
        return YES if fits_any(word, patterns) else max(results, default=NO)


def words_fit(
    pattern: Words,
    count: int,
    fit: Callable[[int, Sequence[str]], int],
    skippable: Collection[int] = (),
) -> int:
    """Return how well the start of `count` words fits a pattern.

    `fit` compares the word at a position. `**` stands for any number of words, and `$` for the end.
    """
    reached = {0: YES}  # for each number of words used up so far, how well they have fitted
    for alternatives in pattern:
        spend(2 + len(skippable) + (count if alternatives[0] == ANY_WORDS else 0))
        for position in sorted(skippable):
            if position in reached:
                reached[position + 1] = max(reached[position], reached.get(position + 1, NO))
        following: dict[int, int] = {}
        if alternatives[0] == ANY_WORDS:
            best = NO
            for position in range(min(reached), count + 1):
                best = following[position] = max(best, reached.get(position, NO))
        elif alternatives[0] == END:
            following = {count: reached[count]} if count in reached else {}
        else:
            for position, so_far in reached.items():
                if position < count and (result := fit(position, alternatives)):
                    following[position + 1] = min(so_far, result)
        if not following:
            return NO
        reached = following
    return max(reached.values())
