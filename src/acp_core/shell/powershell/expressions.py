"""PowerShell's expressions: operators, variables, members and .NET calls."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod

from acp_core.shell.powershell.commands import HARMLESS_METHODS, Commands
from acp_core.shell.powershell.scanner import DASHES, Scanner
from acp_core.shell.powershell.strings import Strings, joined
from acp_core.shell.script import Command
from acp_core.word import UnknownWord, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.shell.script_builder import ScriptBuilder

NUMBER = r"(?i:(?:0x[0-9a-f]++|0b[01]++|(?:[0-9]++(?:\.(?!\.)[0-9]*+)?|\.[0-9]++)(?:e[+-]?[0-9]++)?)(?:u?[lsy]|[udn])?(?:[kmgtp]b)?)"  # noqa: E501
NAME = re.compile(r"[^\W\d]\w*+")
_NUMBER = re.compile(NUMBER)
_INTEGER = re.compile("0|[1-9][0-9]{0,8}")
_DASH = f"[{DASHES}]"
_PREFIX = re.compile(rf"(?i){_DASH}(?:b?not|[ic]?split|join)(?![a-z])|{_DASH}(?![a-z])|[+!,]")
_STEP = re.compile(rf"\+\+|{_DASH}{{2}}")
_OPERATOR = re.compile(
    rf"""(?ix){_DASH}(?:[ic]?(?:eq|ne|[gl][et]|(?:not)?(?:like|match|contains|in)|replace|split)
    |is(?:not)?|as|b?(?:and|x?or)|join|f|sh[lr])(?![a-z])
    |\.\.|(?:[+*/%]|{_DASH}(?![a-z])|\?\??+)(?![=>])"""
)
_MEMBER = re.compile(r"::|\??\.(?!\.)")
_INDEX = re.compile(r"\??\[")
_TYPE_NAME = re.compile(r"[\w.`+,#\\= \t]++")
_STARTS_AN_OPERAND = re.compile(r"""[$@(\[{!'"\u2018-\u201e0-9]""")
# A cast calls a constructor, and these open the file or the service that they are given.
_TYPE_WITH_EFFECTS = re.compile("(?i)stream|writer|wmi|adsi")
# The type of an object is not followed, but these names are a good sign of it.
_WEB_CLIENT_METHOD = re.compile("(?i)(?:download|upload)(?:file|string|data)")
_CONSTANTS = {"$true": Word("True"), "$false": Word("False")}


class Value:
    """The words that an expression gives to a command."""

    def __init__(self, words: list[Word], *, is_text: bool = False) -> None:
        self.words = words
        self.is_text = is_text
        """Whether `+` joins text to it. A variable is taken for text."""


def unknown(source: str) -> Value:
    """Return the value of code that only running it tells, written as a subexpression."""
    source = source.strip()
    if source.startswith("(") and source.endswith(")"):
        return Value([UnknownWord(f"${source}")], is_text=True)
    return Value([UnknownWord(f"$({source})")], is_text=True)


class Expressions(ABC):
    """Reads expressions. Statements stand inside them, and the subclass reads those."""

    def __init__(self, text: str, found: ScriptBuilder) -> None:
        self.found = found
        self.scanner = Scanner(text, found)
        self.strings = Strings(self.scanner, self.until_end)
        self.commands = Commands(found)

    @abstractmethod
    def statements(self, closer: str) -> Value | None:
        """Read statements and then `closer`. Return their value, if it can be told."""

    @abstractmethod
    def statement(self) -> Value | None:
        """Read one statement. Return its value, if it can be told."""

    def until_end(self) -> Word | None:
        """Read the rest of the text. Return its value, if that is one text."""
        value = self.statements("")
        return value.words[0] if value and value.is_text else None

    def expression(self, *, commas: bool = True) -> Value:
        """Read operands with operators between them. A list or a sum of texts is worked out."""
        scanner, start = self.scanner, self.scanner.at
        operands, operators, open_choices = [self._operand()], set(), 0
        while True:
            scanner.skip_blanks()
            if commas and scanner.accept(","):
                operators.add(",")
            elif match := scanner.take(_OPERATOR):
                operators.add(match[0])
                open_choices += match[0] == "?"
            elif open_choices and scanner.expect(":"):
                open_choices -= 1
            else:
                break
            scanner.skip_lines()
            operands.append(self._operand())
        if not operators:
            return operands[0]
        words = [word for operand in operands for word in operand.words]
        if operators == {","}:
            return Value(words)
        if operators == {"+"} and all(operand.is_text for operand in operands):
            return Value([joined(words)], is_text=True)
        return unknown(scanner.since(start))

    def _operand(self) -> Value:
        """Read a primary expression with the operators and casts before it."""
        scanner, start, changed = self.scanner, self.scanner.at, False
        while True:
            if scanner.take(_PREFIX):
                changed = True
                scanner.skip_lines()
            elif scanner.peek() == "[":
                name = self.type_name()
                if scanner.sees(_MEMBER):
                    value = self.members(unknown(f"[{name}]"), start, of_type=name)
                    break
                if not self._is_cast():
                    return unknown(scanner.since(start))
                if _TYPE_WITH_EFFECTS.search(name):
                    self.found.note("code", scanner.excerpt(start))
                changed = changed or name.lower() not in ("string", "string[]")
            else:
                value = self.primary()
                break
        if scanner.take(_STEP):
            changed = True
        return unknown(scanner.since(start)) if changed else value

    def _is_cast(self) -> bool:
        """Say whether an operand follows the type that was just read."""
        self.scanner.skip_blanks()
        return bool(self.scanner.sees(_STARTS_AN_OPERAND))

    def type_name(self) -> str:
        """Read `[type]` or `[Attribute(arguments)]`, and return the name."""
        scanner, start, depth = self.scanner, self.scanner.at, 0
        while True:
            if scanner.accept("["):
                depth += 1
            elif scanner.accept("]"):
                depth -= 1
            elif scanner.accept("("):
                self.declarations(")")
            elif not scanner.take(_TYPE_NAME):
                scanner.error(start)
                break
            if not depth:
                break
        return scanner.since(start)[1:-1].strip()

    def declarations(self, closer: str) -> None:
        """Read parameters, an attribute's arguments or a class's members, for the code in them."""
        scanner = self.scanner
        self.found.descend()
        while scanner.skip_lines() not in (closer, ""):
            if scanner.peek() in ",;=:":
                scanner.accept(scanner.peek())
            elif scanner.take(NAME):
                if scanner.skip_blanks() == "(" and scanner.accept("("):
                    self.declarations(")")
            else:
                before = scanner.at
                self.expression(commas=False)
                if scanner.at == before:
                    scanner.skip_error()
        scanner.expect(closer)
        self.found.ascend()

    def primary(self, *, in_arguments: bool = False) -> Value:
        """Read a string, a variable, a number or brackets, with the members after it."""
        start = self.scanner.at
        return self.members(self._simple(), start, in_arguments=in_arguments)

    def _simple(self) -> Value:
        """Read a string, a variable, a number, or anything in brackets."""
        scanner, start = self.scanner, self.scanner.at
        if (text := self.strings.quoted()) is not None:
            return Value([text], is_text=True)
        if variable := self.strings.variable():
            constant = _CONSTANTS.get(variable.lower())
            return Value([constant or variable], is_text=not constant)
        if scanner.accept("@("):
            value = self.statements(")") or unknown(scanner.since(start + 1))
            return Value(value.words)
        if scanner.accept("(") or scanner.accept("$("):
            return self.statements(")") or unknown(scanner.since(start).removeprefix("$"))
        if scanner.accept("@{"):
            self._hash_table()
        elif scanner.accept("{"):
            self.statements("}")
        elif number := scanner.take(_NUMBER):
            return Value([Word(number[0])]) if _INTEGER.fullmatch(number[0]) else unknown(number[0])
        else:
            scanner.error()
        return Value([UnknownWord(scanner.since(start))])

    def _hash_table(self) -> None:
        scanner = self.scanner
        self.found.descend()
        while scanner.skip_lines() not in ("}", ""):
            if scanner.accept(";"):
                continue
            if not scanner.take(NAME):
                self._operand()
            if scanner.expect("="):
                scanner.skip_lines()
                self.statement()
            elif scanner.peek() != "}":
                scanner.skip_error()
        scanner.expect("}")
        self.found.ascend()

    def members(
        self, value: Value, start: int, *, of_type: str = "", in_arguments: bool = False
    ) -> Value:
        """Read the properties, calls and indexes after `value`, which began at `start`."""
        scanner, end = self.scanner, self.scanner.at
        while True:
            if scanner.take(_INDEX):
                self._nested_expressions("]")
            elif access := scanner.take(_MEMBER):
                if in_arguments and not scanner.peek().strip():
                    scanner.at = access.start()
                    break
                scanner.skip_lines()
                self._member(start, of_type if access[0] == "::" else "")
            else:
                break
            of_type = ""
        return value if scanner.at == end else unknown(scanner.since(start))

    def _member(self, start: int, of_type: str) -> None:
        """Read a member's name, and the arguments if it is called."""
        scanner = self.scanner
        match = scanner.take(NAME)
        name = Word(match[0]) if match else joined(self._simple().words)
        if scanner.peek() == "{":
            arguments = [self._simple()]
        elif scanner.accept("("):
            arguments = self._nested_expressions(")")
        else:
            return
        words = [word for argument in arguments for word in argument.words]
        if of_type:
            type_name = re.sub(r"(?i)\Asystem\.", "", of_type)
            method = joined([Word(f"[{type_name}]::"), name])
            # .NET knows nothing of Set-Location: its directory is that of the process.
            self.found.add(Command((method, *words), Word(".")))
        elif not _is_harmless(name, words):
            self.found.note("code", scanner.excerpt(start))
            if _WEB_CLIENT_METHOD.fullmatch(name):
                self.found.add(Command((Word(f"[Net.WebClient]::{name}"), *words), Word(".")))

    def _nested_expressions(self, closer: str) -> list[Value]:
        """Read expressions with commas between them, and then `closer`."""
        scanner, values = self.scanner, []
        self.found.descend()
        while scanner.skip_lines() != closer:
            values.append(self.expression(commas=False))
            scanner.skip_lines()
            if not scanner.accept(","):
                break
        scanner.expect(closer)
        self.found.ascend()
        return values


def _is_harmless(method: Word, arguments: list[Word]) -> bool:
    if method.lower() in ("foreach", "where"):  # given a name, ForEach calls that method
        return bool(arguments) and not arguments[0].known and arguments[0].startswith("{")
    return method.lower() in HARMLESS_METHODS
