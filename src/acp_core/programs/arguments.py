"""Reading a command's arguments by its program's grammar."""

from __future__ import annotations

from collections import deque

from acp_core.programs.grammar import (
    ANY_WORD,
    ATTACHED,
    COMMAND,
    FLAG,
    MANY,
    PAIR,
    VALUED,
    Grammar,
)
from acp_core.programs.invocation import Invocation
from acp_core.programs.names import program_name
from acp_core.word import like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from acp_core.programs.catalogue import Catalogue
    from acp_core.word import Word

_NO_GRAMMAR = Grammar()
_UNKNOWN_CMDLET = Grammar([("", {"": {"style": "powershell"}})])
_MAX_GROUPS = 6


def read_command(argv: Sequence[Word], catalogue: Catalogue, language: str = "bash") -> Invocation:
    """Sort a command's arguments. `language` is the shell's, which has its own commands."""
    name, args = program_name(argv[0]), argv[1:]
    program = catalogue.program(name)
    # `curl.exe` and `/bin/rm` are programs, whatever the shell has under those names.
    is_bare = language != "bash" and argv[0].lower() == name
    if is_bare and (own := catalogue.program(f"{language}:{name}")):
        invocation = _Reader(*own, args, catalogue).read()
        # PowerShell's `rm` is Remove-Item on Windows only, so `rm -rf` is meant for the other.
        if not (program and (invocation.has_undeclared_option or invocation.unexplained)):
            return invocation
    # Modules bring thousands of these, and `-WhatIf` must not be read as six options.
    if not program and name.startswith("remove-"):
        program = name, _UNKNOWN_CMDLET
    return _Reader(*(program or (name, _NO_GRAMMAR)), args, catalogue).read()


class _Reader:
    """Goes once through the arguments of one command."""

    def __init__(
        self, program: str, grammar: Grammar, args: Sequence[Word], catalogue: Catalogue
    ) -> None:
        self._found = Invocation(program, args, grammar)
        self._grammar, self._catalogue = grammar, catalogue
        self._words = deque(args)
        self._positional: list[Word] = []
        self._options_ended = self._is_negated = False
        if grammar.style == "tar" and args and not args[0].startswith("-"):
            self._words[0] = like(args[0], f"-{args[0]}")

    def read(self) -> Invocation:
        while self._words:
            word = self._words.popleft()
            if word in self._grammar.after:
                self._take_the_rest(self._grammar.after[word])
            elif self._options_ended or word.continues_list:
                self._operand(word)
            elif word in self._grammar.negations:
                self._is_negated = True
            elif word == "--":
                # In an expression, as `find` has, the words after `--` are still its options.
                self._options_ended = not self._grammar.negations
            elif not self._option(word):
                self._operand(word)
        self._name_the_operands()
        self._found.grammar = self._grammar
        return self._found

    # Options

    def _option(self, word: Word) -> bool:
        """Take a word as one or more options. Return False if it is none."""
        style = self._grammar.style
        if style == "powershell" and word.lower() in self._grammar.spellings:
            self._powershell_parameter(word)
        elif word in self._grammar.spellings:
            self._take(word, None)
        elif style == "windows":
            return self._windows_switches(word)
        elif style == "assignments" and "=" in word:
            name, _, value = word.partition("=")
            self._take(f"{name}=", like(word, value))
        elif word.startswith("+") and self._grammar.plus_options:
            self._take(word, None)
        elif not word.startswith("-") or word == "-":
            return False
        elif style == "powershell":
            self._powershell_parameter(word)
        elif word.startswith("--") or style == "single-dash" or word[1:].isdigit():
            self._long_option(word)
        else:
            self._cluster(word)
        return True

    def _long_option(self, word: Word) -> None:
        spelling, equals, value = word.partition("=")
        if self._grammar.style == "single-dash" and spelling not in self._grammar.spellings:
            name = spelling.lstrip("-")  # Go's programs take one dash or two
            spelling = f"-{name}" if spelling.startswith("--") else f"--{name}"
        elif self._grammar.style in ("gnu", "tar"):
            spelling = self._completed(spelling)
        self._take(spelling, like(word, value) if equals else None)

    def _cluster(self, word: Word) -> None:
        """Take `-abc`, where the letters after an option with a value are that value."""
        for index, letter in enumerate(word[1:], start=2):
            _, kind = self._grammar.spellings.get(f"-{letter}", ("", FLAG))
            rest = word[index:]
            is_old_tar = self._grammar.style == "tar" and word not in self._found.args
            if kind == FLAG or is_old_tar:  # in `tar cfz a.tgz`, each value is a word of its own
                self._take(f"-{letter}", None)
            else:
                self._take(f"-{letter}", like(word, rest) if rest else None)
                return

    def _powershell_parameter(self, word: Word) -> None:
        spelling, _, value = word.partition(":")
        completed = self._completed(spelling.lower())
        kind = self._grammar.spellings.get(completed, ("", FLAG))[1]
        if len(spelling) == 2 and kind != FLAG:  # `cat -s a` is more likely Unix's than -Stream
            self._found.has_undeclared_option = True
        if kind != FLAG or value.lower() not in ("false", "$false"):
            self._take(completed, like(word, value) if value else None)

    def _windows_switches(self, word: Word) -> bool:
        """Take `/s`, `/s/q` or `/a:h`. Any other word with a slash in front is a path."""
        spellings = self._grammar.spellings
        switches, colon, value = word.partition(":")
        if switches.lower() in spellings:
            given = [switches.lower()]
        else:
            first, *names = switches.lower().split("/")
            given = [f"/{name}" for name in names]
            if first or not given or not all(len(s) == 2 or s in spellings for s in given):
                return False
        for spelling in given[:-1]:
            self._take(spelling, None)
        self._take(given[-1], like(word, value) if colon else None)
        return True

    def _completed(self, start: str) -> str:
        """Return the spelling that `start` is short for, if it can mean only one option."""
        spellings = self._grammar.spellings
        if start in spellings:
            return start
        longer = {spellings[each]: each for each in spellings if each.startswith(start)}
        return longer.popitem()[1] if len(longer) == 1 else start

    def _take(self, spelling: str, value: Word | None) -> None:
        """Note one option. `value` is what was attached to it, and it may take further words."""
        if spelling in self._grammar.spellings:
            name, kind = self._grammar.spellings[spelling]
            values = self._values(name, kind, value)
        else:
            name, values = spelling.strip("-/="), self._values_of_undeclared(value)
            self._found.has_undeclared_option = True
            self._found.unexplained += values
            if name.startswith("no-"):  # `--no-dry-run` undoes an earlier `--dry-run`
                self._found.flags.pop(name.removeprefix("no-"), None)
        if self._is_negated:
            name, self._is_negated = f"not-{name}", False
        self._found.flags[name] = None
        if values:
            self._found.options.setdefault(name, []).extend(values)
        if name in self._grammar.options_end_at:
            self._options_ended = True

    def _values(self, name: str, kind: str, attached: Word | None) -> list[Word]:
        words, values = self._words, [] if attached is None else [attached]
        if kind == COMMAND:
            while words and (word := words.popleft()) != ";":
                if word == "+" and values[-1:] == ["{}"]:
                    break
                values.append(word)
            self._found.commands.setdefault(name, []).append(values)
        elif kind == ATTACHED and not values and words and words[0] == "":
            words.popleft()  # BSD's `sed -i ''`
        while words and len(values) < {VALUED: 1, PAIR: 2}.get(kind, 0):
            values.append(words.popleft())
        while values and words and words[0].continues_list:
            values.append(words.popleft())
        return values

    def _values_of_undeclared(self, attached: Word | None) -> list[Word]:
        """Return the value of an option that the grammar lacks, so that it hides no subcommand."""
        if attached is not None:
            return [attached]
        words, subcommand = self._words, self._grammar.subcommand
        if self._positional or len(words) < 2 or words[0].startswith("-"):
            return []
        return [words.popleft()] if subcommand(words[1]) and not subcommand(words[0]) else []

    # Subcommands and operands

    def _operand(self, word: Word) -> None:
        if not self._positional and self._subcommand(word):
            return
        self._positional.append(word)
        self._found.operands.append(word)
        if self._grammar.options_end_at and not self._options_ended:
            names = self._operand_names()[: len(self._positional)]
            ends = self._grammar.options_end_at
            self._options_ended = any(name.removesuffix(MANY) in ends for name in names)

    def _subcommand(self, word: Word) -> bool:
        """Take a word as the next subcommand. Return False if it is an operand."""
        grammar, subcommand = self._grammar, self._found.subcommand
        if listed := grammar.subcommand(word):
            subcommand.append(listed[0].rpartition(" ")[2])
            self._grammar = self._catalogue.grammar(*listed, grammar)
            return True
        if grammar.groups and len(subcommand) < _MAX_GROUPS:
            subcommand.append(word)
        elif listed := grammar.subcommand(ANY_WORD):
            subcommand.append(word)
            self._grammar = self._catalogue.grammar(*listed, grammar)
        elif grammar.has_subcommands() and not grammar.operands:
            subcommand.append(word)
            self._grammar = Grammar(parent=grammar)
        else:
            return False
        if "/" in word or "." in word:  # it is not listed, and may be a file: `dotnet app.dll`
            self._found.unexplained.append(word)
        return True

    def _take_the_rest(self, name: str) -> None:
        if self._words:
            self._found.named[name] = list(self._words)
        self._found.operands += self._words
        self._words.clear()

    def _operand_names(self) -> list[str]:
        """Return the grammar's operands, less each single one that an option has supplied."""
        replaced_by, flags = self._grammar.replaced_by, self._found.flags
        return [
            name
            for name in self._grammar.operands
            if not any(option in flags for option in (name, *replaced_by.get(name, ())))
        ]

    def _name_the_operands(self) -> None:
        """Give each name one operand. A name that ends in `...` gets all that the others leave."""
        names, words = self._operand_names(), self._positional
        for index, name in enumerate(names):
            count = 1
            if name.endswith(MANY):
                name = name.removesuffix(MANY)
                at_least = 0 if name in self._found.flags else 1
                count = max(len(words) - len(names[index + 1 :]), at_least)
            while count < len(words) and words[count].continues_list:
                count += 1
            if taken := words[:count]:
                self._found.named[name] = taken + self._found.named.get(name, [])
            words = words[count:]
        self._found.unexplained += words
