"""PowerShell's statements: blocks, keywords, pipelines and a command's arguments."""

from __future__ import annotations

import re

from acp_core.shell.context import ELSEWHERE
from acp_core.shell.powershell.commands import as_pattern
from acp_core.shell.powershell.expressions import NUMBER, Expressions, Value, unknown
from acp_core.shell.powershell.scanner import (
    AT_WORD_END,
    DASHES,
    DOUBLE_QUOTES,
    SINGLE_QUOTES,
    WORD_ENDS,
)
from acp_core.shell.powershell.strings import VARIABLE, file_of, joined, name_of
from acp_core.shell.script import Command
from acp_core.word import UnknownWord, Word, as_next_item, like

_QUOTES = SINGLE_QUOTES + DOUBLE_QUOTES
_STATEMENT_ENDS = ("", "\r", "\n", ";", ")", "}")
_COMMAND_ENDS = (*_STATEMENT_ENDS, "|", "&")


def _keywords(names: str) -> re.Pattern[str]:
    return re.compile(f"(?ai:({names})){AT_WORD_END}")


_KEYWORD = _keywords(
    "if|while|do|for|foreach|switch|try|trap|function|filter|class|enum|using"
    r"|return|throw|exit|break|continue|param(?=\s*+\()"
    r"|(?:begin|process|end|clean|dynamicparam|data)(?=\s*+\{)"
)
_ELSE, _ELSE_IF = _keywords("else"), _keywords("elseif")
_CATCH, _FINALLY = _keywords("catch"), _keywords("finally")
_LOOP_TEST, _IN = _keywords("while|until"), re.compile(r"(?i)in\b")
_AFTER_ATTRIBUTES = _keywords("param|class|enum")
_LABEL = re.compile(r":\w++\s++(?=(?i:while|do|for|foreach|switch)\b)")
_CLASS_HEADER = re.compile(r"[\w\s:,.\[\]]*+")
_STARTS_AN_EXPRESSION = re.compile(
    rf"""[$@({{\[,{_QUOTES}]|[+!{DASHES}](?![^\W\d]|[./\\])|(?i:[{DASHES}](?:b?not|split|join)\b)
    |{NUMBER}(?![^{WORD_ENDS}{DASHES}!#%*+./<=>\]])""",
    re.VERBOSE,
)
_ASSIGNS = re.compile(rf"(?:[+*/%{DASHES}]|\?\?)?=")
_TARGET = re.compile(rf"(?:\[[\w.\[\]]*\]\s*+)*+({VARIABLE.pattern})\s*+")
_SCOPE = re.compile(r"(?i)\A(?:env|global|script|local|private|variable):")
_CHANGES_COMMANDS = re.compile(r"(?i)\$\{?(?:function:|alias:|PSDefaultParameterValues)")
_OWN_MODULE = re.compile(r"(?ai)\AMicrosoft\.PowerShell\.\w+\\(?=\w+-\w+\Z)")
_CHAIN = re.compile(r"&&|\|\|")
_PIPE = re.compile(r"\|(?!\|)")
_CALL = re.compile(rf"&(?!&)|\.(?![^{WORD_ENDS}{_QUOTES}$])")
_WORD_BY_ITSELF = re.compile(rf"\.(?=[{_QUOTES}$])|\]")
_REDIRECTION = re.compile(r"[1-6*]>&[12]|([1-6*]?>>?)")
_PARAMETER = re.compile(
    rf"[{DASHES}]((?:[^\W\d]|\?)[^{WORD_ENDS}{_QUOTES}.\[:]*+)(:|(?![{_QUOTES}]))"
)
_SPLAT = re.compile(r"@[\w:]++")
_PRIMARY = re.compile(
    rf"[({{{_QUOTES}]|\$\(|@[({{{_QUOTES}]|(?>{VARIABLE.pattern})(?![^{WORD_ENDS}.\[])"
)
_STOP_PARSING = re.compile(
    rf"--%{AT_WORD_END}((?:[^\r\n|&{DOUBLE_QUOTES}]++|&(?!&)"
    rf"|[{DOUBLE_QUOTES}][^\r\n{DOUBLE_QUOTES}]*+[{DOUBLE_QUOTES}]?)*+)"
)
_VERBATIM_WORD = re.compile(r'(?:[^\s"]++|"[^"]*+"?)++')
_PLAIN_LIST = re.compile(r"[\w ,.:=/\\*?+%~^!\[\]-]++")


class Statements(Expressions):
    """Reads a script. After a syntax error it goes on with whatever comes next."""

    def statements(self, closer: str) -> Value | None:
        """Read statements up to `closer`. If there is only one, return its value."""
        scanner, values = self.scanner, []
        self.found.descend()
        while scanner.skip_lines() not in (closer, ""):
            if scanner.accept(";"):
                continue
            before = scanner.at
            values.append(self.statement())
            if closer != ")":
                self.found.end_statement()
            if scanner.at == before:
                scanner.skip_error()
        scanner.expect(closer)
        self.found.ascend()
        return values[0] if len(values) == 1 else None

    def statement(self) -> Value | None:
        """Read one statement, and return its value if it is a single expression."""
        scanner = self.scanner
        scanner.take(_LABEL)
        if keyword := scanner.take(_KEYWORD):
            self._keyword_statement(keyword[1].lower())
            return None
        value = self._pipeline()
        while operator := scanner.take(_CHAIN):
            if operator[0] == "||":
                self.found.end_statement(is_checked=True)
            scanner.skip_lines()
            self._pipeline()
            value = None
        scanner.accept("&")
        ended = (
            scanner.text.endswith("&", 0, scanner.at) or scanner.skip_blanks() in _STATEMENT_ENDS
        )
        if not ended and not scanner.sees(_AFTER_ATTRIBUTES):
            scanner.error()
        return value

    def _keyword_statement(self, keyword: str) -> None:
        """Read the rest of a statement that starts with a keyword, such as `if`."""
        scanner = self.scanner
        if keyword == "if":
            self._condition_and_block()
            while scanner.take_after_lines(_ELSE_IF):
                self._condition_and_block()
            if scanner.take_after_lines(_ELSE):
                self._block()
        elif keyword in ("while", "for"):
            self._condition_and_block()
        elif keyword == "do":
            self._block()
            if not scanner.take_after_lines(_LOOP_TEST):
                scanner.error()
            self._condition()
        elif keyword == "foreach":
            self._foreach()
        elif keyword == "switch":
            self._switch()
        elif keyword == "try":
            self._block()
            while scanner.take_after_lines(_CATCH):
                self._handler()
            if scanner.take_after_lines(_FINALLY):
                self._block()
        elif keyword == "trap":
            self._handler()
        elif keyword in ("function", "filter"):
            self._function()
        elif keyword in ("class", "enum"):
            scanner.take(_CLASS_HEADER)
            if scanner.expect("{"):
                directory = self.found.directory
                self.declarations("}")
                self._doubt_directory(directory)
        elif keyword == "param":
            scanner.expect("(")
            self.declarations(")")
        elif keyword == "using":
            words = self._arguments(for_cmdlet=True)
            if words and words[0].lower() != "namespace":
                self.found.note("script", " ".join(words[1:]))
        elif keyword in ("break", "continue"):
            self._arguments(for_cmdlet=True)
        elif keyword in ("return", "throw", "exit"):
            if scanner.skip_blanks() not in _STATEMENT_ENDS:
                self._nested_statement()
        else:
            self._block()

    def _nested_statement(self) -> Value | None:
        self.found.descend()
        value = self.statement()
        self.found.ascend()
        return value

    def _block(self) -> None:
        if self.scanner.expect("{"):
            self.statements("}")

    def _condition(self) -> None:
        if self.scanner.expect("("):
            self.statements(")")

    def _condition_and_block(self) -> None:
        self._condition()
        self._block()

    def _handler(self) -> None:
        """Read the types and the block of a `catch` or a `trap`."""
        while self.scanner.skip_lines() == "[":
            self.type_name()
            self.scanner.skip_lines()
            self.scanner.accept(",")
        self._block()

    def _foreach(self) -> None:
        scanner = self.scanner
        if not scanner.expect("("):
            return
        scanner.skip_lines()
        variable = scanner.take(VARIABLE)
        if not variable or not scanner.take_after_lines(_IN):
            scanner.error()
        start = scanner.at
        value = self.statements(")") or unknown(scanner.since(start)[:-1])
        if variable:
            self._assign(variable[0], value.words)
        self._block()

    def _switch(self) -> None:
        scanner = self.scanner
        while scanner.skip_lines() and (option := scanner.take(_PARAMETER)):
            if "file".startswith(option[1].lower()):
                scanner.skip_lines()
                self.found.redirect(as_pattern(joined(self._argument())), writes=False)
        if scanner.peek() == "(":
            self._condition()
        if not scanner.expect("{"):
            return
        while scanner.skip_lines() not in ("}", ""):
            if not scanner.accept(";"):
                self._argument()
                self._block()
        scanner.expect("}")

    def _function(self) -> None:
        scanner, directory = self.scanner, self.found.directory
        scanner.skip_lines()
        name = self.strings.bare()
        if scanner.skip_lines() == "(" and scanner.accept("("):
            self.declarations(")")
        self._block()
        self.commands.define(_SCOPE.sub("", name), moves=self.found.directory != directory)
        self.found.directory = directory

    def _doubt_directory(self, before: Word) -> None:
        """Forget the directory if code that may run later, or elsewhere, has changed it."""
        if self.found.directory != before:
            self.found.directory = ELSEWHERE

    def _pipeline(self) -> Value | None:
        """Read a pipeline or an assignment, and return its value if it is only an expression."""
        scanner, start = self.scanner, self.scanner.at
        if scanner.sees(_STARTS_AN_EXPRESSION):
            directory, is_block = self.found.directory, scanner.peek() == "{"
            value: Value | None = self.expression()
            if is_block:
                self._doubt_directory(directory)
            target = scanner.since(start)
            if operator := scanner.take(_ASSIGNS):
                self._assignment(target, operator[0])
                return None
            while self._redirection():
                scanner.skip_blanks()
            source = None
        else:
            value, source = self._command(None, None), self.commands.last
        while scanner.take_after_lines(_PIPE):
            scanner.skip_lines()
            self._command(_lines(value) if value else None, source)
            value, source = None, self.commands.last
        return value

    def _assignment(self, target: str, operator: str) -> None:
        scanner = self.scanner
        scanner.skip_lines()
        start = scanner.at
        words = (self._nested_statement() or unknown(scanner.since(start))).words
        if _CHANGES_COMMANDS.match(target):
            self.found.note("code", target.strip())
        if target.strip().lower() == "$erroractionpreference":
            self.found.stops_on_error = [word.lower() for word in words] == ["stop"]
        if match := _TARGET.fullmatch(target):
            changed = unknown(f"{match[1]} {operator} {scanner.since(start)}").words
            self._assign(match[1], words if operator == "=" else changed)
            return
        for variable in VARIABLE.findall(target):  # `$a, $b = ...` or `$a[0] = ...`
            self._assign(variable, unknown(scanner.excerpt(start)).words)

    def _assign(self, variable: str, words: list[Word]) -> None:
        if path := file_of(variable):
            self.found.redirect(path, writes=True)
        elif variable.lower() != "$null":
            self.found.assign(_SCOPE.sub("", name_of(variable)), map(as_pattern, words))

    def _command(self, stdin: Word | None, source: Command | None) -> Value | None:
        """Read a command. It runs after the code in its arguments, but for their script blocks."""
        scanner, found = self.scanner, self.found
        is_call = scanner.take(_CALL)
        if scanner.skip_blanks() in _COMMAND_ENDS:
            scanner.error()
            return None
        if is_call and scanner.peek() == "{":
            self.primary(in_arguments=True)
            self._arguments(for_cmdlet=True)
            self.commands.last = None
            return None
        if is_call and scanner.sees(_PRIMARY):
            name = joined(self.primary(in_arguments=True).words)
        else:
            if scanner.sees(_PRIMARY) or scanner.sees(_REDIRECTION) or scanner.peek() == "<":
                scanner.error()
            name = self.strings.bare()
        name = like(name, _OWN_MODULE.sub("", name))
        if name.startswith("~"):
            name = UnknownWord(name)
        blocks: list[tuple[int, Word]] = []
        arguments = self._arguments(for_cmdlet=self.commands.is_cmdlet(name), blocks=blocks)
        position, directory = blocks[0] if blocks else (len(found.commands), found.directory)
        if not self.commands.runs_blocks_here(name):
            self._doubt_directory(directory)
        output = self.commands.add(Command((name, *arguments), directory, stdin), position, source)
        return None if output is None else Value(output, is_text=len(output) == 1)

    def _arguments(
        self, *, for_cmdlet: bool, blocks: list[tuple[int, Word]] | None = None
    ) -> list[Word]:
        """Read up to a command's end. Add to `blocks` how things stood before each script block."""
        scanner, words = self.scanner, list[Word]()
        while scanner.skip_blanks() not in _COMMAND_ENDS:
            if scanner.peek() == "{" and blocks is not None:
                blocks.append((len(self.found.commands), self.found.directory))
            if self._redirection():
                continue
            if verbatim := scanner.take(_STOP_PARSING):
                rest = verbatim[1]
                words += [Word("--%"), Word(rest.lstrip())] if for_cmdlet else _verbatim_words(rest)
                self.found.account.spend(len(words))
            elif parameter := scanner.take(_PARAMETER):
                words += self._parameter(parameter, for_cmdlet)
            else:
                words += self._list(for_cmdlet)
        return words

    def _parameter(self, parameter: re.Match[str], for_cmdlet: bool) -> list[Word]:
        """Read the value of `-Name:value`, and return the two as one word."""
        name = Word("-" + parameter[0][1:] if for_cmdlet else parameter[0])
        if not parameter[2]:
            return [name]
        self.scanner.skip_lines()
        if self.scanner.at > parameter.end() and not for_cmdlet:
            return [name]
        values = self._list(for_cmdlet)
        return [joined([name, *values[:1]]), *values[1:]]

    def _list(self, for_cmdlet: bool) -> list[Word]:
        """Read `a` or `a, b`. A program gets such a list as it is written, with its commas."""
        scanner, start = self.scanner, self.scanner.at
        words = self._argument()
        first_end = end = scanner.at
        while scanner.skip_blanks() == "," and scanner.accept(","):
            scanner.skip_lines()
            words += self._argument()
            end = scanner.at
        if for_cmdlet:
            return _as_list(words)
        if end == first_end:
            return words
        if _PLAIN_LIST.fullmatch(scanner.text, start, end):
            return [as_pattern(Word(word)) for word in scanner.text[start:end].split()]
        return [UnknownWord(word) for word in words]

    def _argument(self) -> list[Word]:
        """Read one argument. It gives several words if it is an array."""
        scanner, start = self.scanner, self.scanner.at
        if scanner.sees(_PRIMARY):
            return list(self.primary(in_arguments=True).words)
        if scanner.take(_SPLAT):
            return unknown(scanner.since(start)).words
        if match := scanner.take(_WORD_BY_ITSELF):
            return [Word(match[0])]
        if scanner.peek() in ("<", "@"):
            scanner.error()
        word = self.strings.bare()
        if scanner.at == start:
            scanner.skip_error()
            return []
        return [as_pattern(word)]

    def _redirection(self) -> bool:
        """Read a redirection, if one comes next."""
        match = self.scanner.take(_REDIRECTION)
        if match and match[1]:
            self.scanner.skip_blanks()
            path = joined(self._argument())
            if path.known or path.lower() != "$null":
                self.found.redirect(as_pattern(path), writes=True, appends=">>" in match[0])
        return bool(match)


def _lines(value: Value) -> Word:
    """Return the text that a pipe carries of `value`."""
    known = all(word.known for word in value.words)
    return (Word if known else UnknownWord)("\n".join(value.words))


def _as_list(words: list[Word]) -> list[Word]:
    return [*words[:1], *map(as_next_item, words[1:])]


def _verbatim_words(text: str) -> list[Word]:
    """Split what follows `--%`. Only `%NAME%` expands there, and only Windows removes quotes."""
    words = [as_pattern(Word(word)) for word in _VERBATIM_WORD.findall(text) or [""]]
    return [
        UnknownWord(word.replace('"', "")) if re.search('[%"]', word) else word for word in words
    ]
