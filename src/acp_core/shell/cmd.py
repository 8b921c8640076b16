"""The cmd.exe front end: from text to a `Script`, by syntax alone."""

from __future__ import annotations

import re

from acp_core.shell.context import ELSEWHERE
from acp_core.shell.script import Command
from acp_core.shell.script_builder import DetailedScript, ScriptBuilder
from acp_core.word import UnknownWord, Word, like

_BLANKS = re.compile(r"[ \t]*+")
_BEFORE_A_COMMAND = re.compile(r"[ \t,;=@\v\f\xa0]*+")
_OPERATOR = re.compile(r"&&|\|\||[&|\n]")
_REST_OF_LINE = re.compile(r"[^\n]*+")
_COMMENT = re.compile(r"(?i):|rem(?![^\s,;=])")
_KEYWORD = re.compile(r"(?i)(if|for)(?=[ \t,;=])")
_ELSE = re.compile(r"(?i)[ \t]*+else(?=[ \t(])")
_IF_OPTIONS = re.compile(r"(?i)(?:[ \t]*+(?:/i|not)(?=[ \t]))*+[ \t]*+")
_UNARY_TEST = re.compile(r"(?i)(?:exist|defined|errorlevel|cmdextversion)[ \t]++")
_COMPARED = re.compile(r'(?:"[^"\n]*+"?|\^.|[^\s"=&|<>^])++')
_COMPARISON = re.compile(r"(?i)[ \t]*+(?:==|(?:equ|neq|lss|leq|gtr|geq)(?=[ \t]))[ \t]*+")
_FOR_HEADER = re.compile(
    r'(?i)((?:[ \t]++(?!%%?\S[ \t]++in\b)(?:"[^"\n]*+"|[^\s"&|])++)*+)'
    r"[ \t]++%%?(\S)[ \t]++in[ \t]*+\("
)
_FOR_SET = re.compile(r'((?:"[^"\n]*+"|\^.|[^")^]++)*+)\)\s*+(?i:do)(?=[ \t(@])')
_REDIRECTION = re.compile(r"(?:(?<![^\s,;=&|()\"])[0-9])?(?:[<>]&[0-9]|(>>?|<)[ \t,;=]*+)")
_QUOTED = re.compile(r'"[^"\n]*+"?')
_ESCAPED = re.compile(r"(?s)\^\n?(.?)")
_PLAIN = re.compile(r'[^ \t\n"^&|<>)]++')
# A built-in's name ends at punctuation too: `cd..`, `rd/s/q x`, `echo.`
_BUILT_IN = re.compile(
    r"(?i)(?:call|cd|chdir|copy|del|dir|echo|erase|md|mkdir|mklink|move|popd|pushd|rd|ren|rename"
    r'|rmdir|set|start|type)(?![^\s/\\.,;=:("+\[\]])(?!\.(?:exe|com|bat|cmd)\b)'
)
_TAKE_PATHS = frozenset("copy del dir erase md mkdir mklink move rd ren rename rmdir type".split())
# cmd.exe does not split the command that it is given into words.
_CMD = re.compile(r"(?:\A|[/\\])cmd(?:\.exe)?\Z")
_RUN_SWITCH = re.compile(r"(?i)/[ckr]")
# A switch needs no space before it, but `a/bc` is more likely a path than a mistaken switch.
_SWITCHES = r'(?i:/-?[a-z?](?::[^\s/]{0,16})?){1,8}(?![^\s,;="])'
_PATH_OR_SWITCH = re.compile(
    rf'(?={_SWITCHES})/[^\s,;=/"]++|(?:"[^"]*+"?|(?!{_SWITCHES})[^\s,;="])++'
)
_WINDOW_TITLE = re.compile(r'\A((?:\s*+(?:(?i:/d)\s++(?:"[^"]*+"|\S++)|/[^\s"]++))*+\s*+)"[^"]*+"')
_ARGUMENT = re.compile(r'(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*+"?|[^ \t"])++')
_QUOTE_IN_ARGUMENT = re.compile(r'(\\++)(")?|"')
_ITEM = re.compile(r'(?:"[^"]*+"?|[^\s,;="])++')
_VARIABLE = re.compile(r"%[^%\s]++%|![^!\s]++!|%[~*0-9]|%[A-Za-z_][^%\n]*+%")
_URL = re.compile(r"\w{2,}://")
_EXCERPT = 200


def read(text: str) -> DetailedScript:
    """List what cmd.exe may run of `text`. This never runs anything, and never raises."""
    found = ScriptBuilder()
    return found.collect(text, lambda: _Reader(text.replace("\r", ""), found, set()).commands())


class _Reader:
    """Reads commands, blocks, `if` and `for`. After a syntax error it goes on."""

    def __init__(self, text: str, found: ScriptBuilder, loop_variables: set[str]) -> None:
        self._text, self._at, self._found = text, 0, found
        self._loop_variables = loop_variables
        self._open_blocks = 0

    def commands(self) -> None:
        """Read up to the end of the text, or of the block."""
        found, source, stdin = self._found, None, None
        while self._at < len(self._text) and not self._at_block_end():
            directory, count = found.directory, len(found.commands)
            printed = self._statement(stdin)
            added = found.commands[count:]
            if source:
                for command in added:
                    found.pipe(source, command)
            self._take(_BLANKS)
            operator = self._take(_OPERATOR)
            pipes = operator is not None and operator[0] == "|"
            if not operator or operator[0] != "&&":
                found.end_statement(is_checked=operator is not None and operator[0] == "||")
            if pipes or source:  # each side of a pipe is a process of its own
                found.directory = directory
            source, stdin = (added[-1], printed) if pipes and added else (None, None)
            if not operator and self._at < len(self._text) and not self._at_block_end():
                self._error(self._at)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self._text, self._at)
        if match and match[0]:
            self._found.account.spend(1)
            self._at = match.end()
        return match

    def _peek(self) -> str:
        return self._text[self._at : self._at + 1]

    def _at_block_end(self) -> bool:
        return self._open_blocks > 0 and self._peek() == ")"

    def _error(self, start: int) -> None:
        self._found.syntax_error(self._text[start : start + _EXCERPT])

    def _statement(self, stdin: Word | None) -> Word | None:
        """Read one statement. Return what it prints, if that can be told."""
        self._take(_BEFORE_A_COMMAND)
        while self._redirection():
            self._take(_BEFORE_A_COMMAND)
        start = self._at
        if self._take(_COMMENT):
            self._comment(start)
        elif self._peek() == "(":
            self._block()
        elif keyword := self._take(_KEYWORD):
            self._found.descend()
            understood = self._if() if keyword[1].lower() == "if" else self._for()
            self._found.ascend()
            if not understood:
                self._error(start)
        else:
            return self._command(self._command_text(), stdin)
        return None

    def _comment(self, start: int) -> None:
        """Pass over a `rem` or a label. cmd has cases in which it runs what follows a label."""
        rest = self._take(_REST_OF_LINE)
        if self._text[start] == ":" and rest and "&" in rest[0]:
            self._error(start)

    def _block(self) -> None:
        start = self._at
        self._at += 1
        self._found.descend()
        self._open_blocks += 1
        self.commands()
        self._open_blocks -= 1
        self._found.ascend()
        if self._peek() != ")":
            self._error(start)
            return
        self._at += 1
        while self._take(_BLANKS) and self._redirection():
            pass

    def _if(self) -> bool:
        self._take(_IF_OPTIONS)
        if not self._take(_UNARY_TEST) and not (self._take(_COMPARED) and self._take(_COMPARISON)):
            return False
        if not self._take(_COMPARED):
            return False
        self._statement(None)
        if self._take(_ELSE):
            self._statement(None)
        return True

    def _for(self) -> bool:
        """Read a `for` loop. Return False if its header is malformed."""
        header = self._take(_FOR_HEADER)
        body = self._take(_FOR_SET) if header else None
        if not header or not body:
            return False
        options, name, items = header[1].lower(), header[2], _unescaped(body[1]).strip()
        values: list[Word] = [UnknownWord(f"$({items})")]
        if "/f" in options:
            self._lines_of(items, back_quotes="useback" in options)
            # `tokens=1-3` sets the next letters too.
            self._loop_variables.update(chr(code) for code in range(ord(name[0]), 127))
        elif "/r" in options:
            root = _ITEM.findall(header[1][options.index("/r") + 2 :]) or ["."]
            folder = root[0].replace('"', "")[:_EXCERPT]
            values = [UnknownWord(f"{folder}\\**\\{item}") for item in self._items(items)]
        elif "/l" not in options:
            values = self._items(items)
        self._found.assign(name, values)
        self._loop_variables.add(name)
        self._statement(None)
        return True

    def _lines_of(self, items: str, *, back_quotes: bool) -> None:
        """Read the source of a `for /f`: a command, a string or files."""
        command_quote, string_quote = ("`", "'") if back_quotes else ("'", '"')
        if items.startswith(command_quote):
            directory, code = self._found.directory, items[1:].removesuffix(command_quote)
            _Reader(code, self._found, self._loop_variables).commands()
            self._found.directory = directory
        elif not items.startswith(string_quote):
            for path in self._items(items):
                self._found.redirect(path, writes=False)

    def _items(self, text: str, pattern: re.Pattern[str] = _ITEM) -> list[Word]:
        return [self._word(match[0].replace('"', "")) for match in pattern.finditer(text)]

    def _redirection(self) -> bool:
        """Read a redirection, if one comes next."""
        match = self._take(_REDIRECTION)
        if match and match[1]:
            parts = []
            while part := self._part():
                parts.append(part)
            path = self._word("".join(parts).replace('"', ""))
            if not path:
                self._error(match.start())
            elif path.lower().removesuffix(":") not in ("nul", "con"):
                self._found.redirect(path, writes=match[1] != "<", appends=">>" in match[0])
        return bool(match)

    def _part(self) -> str:
        """Read a piece of a word. It keeps its quotes and loses its caret."""
        if match := self._take(_QUOTED) or self._take(_PLAIN):
            return match[0]
        if match := self._take(_ESCAPED):
            return match[1]
        if self._peek() == ")" and not self._open_blocks:
            self._found.account.spend(1)
            self._at += 1
            return ")"
        return ""

    def _command_text(self) -> str:
        """Read up to the command's end, and return it without its carets and redirections."""
        parts: list[str] = []
        while True:
            if self._redirection():
                continue
            blanks = self._take(_BLANKS)
            part = (blanks[0] if blanks else "") or self._part()
            if not part:
                return "".join(parts)
            parts.append(part)

    def _command(self, text: str, stdin: Word | None) -> Word | None:
        """List a command. Return what it prints, if it is an `echo`."""
        text = text.lstrip()
        built_in = _BUILT_IN.match(text)
        first = built_in or _ITEM.match(text)
        if not first:
            return None
        name, rest = self._word(first[0].replace('"', "")), text[first.end() :]
        key = name.lower()
        if key in ("cd", "chdir", "pushd"):
            arguments = self._directory_arguments(rest)
        elif key in _TAKE_PATHS:
            arguments = self._items(rest, _PATH_OR_SWITCH)
        elif _CMD.search(key) and (switch := _RUN_SWITCH.search(rest)):
            code = self._word(_without_outer_quotes(rest[switch.end() :]), is_path=False)
            arguments = [*self._items(rest[: switch.end()], _PATH_OR_SWITCH), code]
        elif key in ("echo", "set"):
            line = rest[1:] if key == "echo" else rest.lstrip()
            arguments = [self._word(line, is_path=False)] if line else []
        else:
            if key == "start":  # only its quotes tell a window's title from a program
                rest = _WINDOW_TITLE.sub(r"\1", rest)
            arguments = [self._word(_unquoted(each[0])) for each in _ARGUMENT.finditer(rest)]
        self._found.add(Command((name, *arguments), self._found.directory, stdin))
        if key == "set" and arguments:
            self._set(arguments[0])
        if key == "copy":
            self._joined_files(arguments)
        self._follow_directory(key, arguments)
        return arguments[0] if key == "echo" and arguments else None

    def _joined_files(self, arguments: list[Word]) -> None:
        """List the files that `copy a+b c` reads."""
        for word in arguments:
            if "+" in word:
                for path in filter(None, word.split("+")):
                    self._found.account.spend(1)
                    self._found.redirect(like(word, path), writes=False)

    def _directory_arguments(self, text: str) -> list[Word]:
        """Split the arguments of `cd`, whose path needs no quotes around its spaces."""
        text = text.replace('"', "").strip().lstrip(",;=")
        parts = [text[:2], text[2:].strip()] if text[:2].lower() == "/d" else [text]
        return [self._word(part) for part in parts if part]

    def _follow_directory(self, key: str, arguments: list[Word]) -> None:
        found = self._found
        if key == "popd":
            found.pop_directory()
        elif re.fullmatch("[a-z]:", key):
            found.directory = ELSEWHERE
        elif key in ("cd", "chdir", "pushd") and arguments and arguments[-1].lower() != "/d":
            if key == "pushd":
                found.push_directory()
            found.change_directory(arguments[-1], "%!")

    def _set(self, argument: Word) -> None:
        text = str(argument)
        computed = text[:2].lower() in ("/a", "/p")
        if computed:
            text = text[2:].lstrip()
        if text.startswith('"'):
            text = text[1:].rpartition('"')[0] or text[1:]
        name, equals, value = text.partition("=")
        if computed:
            self._found.assign(name.rstrip("+-*/% "), [UnknownWord(f"$(set {argument})")])
        elif equals:
            self._found.assign(name, [like(self._word(value), value)])

    def _word(self, text: str, *, is_path: bool = True) -> Word:
        """Return `text` as a word: unknown if it has a variable, or as a path a wildcard."""
        self._found.account.spend(1)
        expands = _VARIABLE.search(text) or (
            "%" in text and any(f"%{name}" in text for name in self._loop_variables)
        )
        is_pattern = is_path and ("*" in text or "?" in text) and not _URL.match(text)
        return UnknownWord(text) if expands or (is_pattern and text != "/?") else Word(text)


def _unescaped(text: str) -> str:
    """Remove the carets outside quotes."""
    return re.sub(r'(?s)("[^"\n]*+")|\^(.)', r"\1\2", text)


def _without_outer_quotes(code: str) -> str:
    """Remove the first quote and the last, as `cmd /c` does if its command starts with one."""
    code = code.strip()
    return "".join(code[1:].rsplit('"', 1)) if code.startswith('"') else code


def _unquoted(argument: str) -> str:
    """Remove quotes as a program's C runtime does: a backslash counts only before a quote."""

    def replace(match: re.Match[str]) -> str:
        backslashes = match[1] or ""
        if not match[2]:
            return backslashes
        return backslashes[: len(backslashes) // 2] + '"' * (len(backslashes) % 2)

    return _QUOTE_IN_ARGUMENT.sub(replace, argument)
