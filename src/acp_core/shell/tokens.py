"""Reading quotes, expansions and heredocs, and leaving an outline for the grammar.

tree-sitter-bash 0.25 splits some words otherwise than bash, with no error: it takes a line that
starts with a backslash for arguments of the line before, and misses backticks in a heredoc. So it
is given an outline such as `if c0; then c1 | c2; fi`, in which each name is a run of words.
"""

from __future__ import annotations

import re

from acp_core.shell.words import BARE, EXPANSION, QUOTED, Raw, ansi_c

MAX_DEPTH, MAX_WORDS = 24, 100_000
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*+(?:\[[^\]]*+\])?\+?=", re.ASCII)

_BLANK = re.compile(r"(?:[ \t]++|\\\n)*+(?:#[^\n]*+)?")
_REDIRECTION = re.compile(r"(\d++|\{\w++\})?(<<<|<<-|<<|<>|<&|>&|>>|>\||[<>](?!\())|()(&>>?)")
_OPERATOR = re.compile(r"&&|\|\||\|&|;;&|;;|;&|[;&|()\n]")
# Before a plain command these are wrappers like any other.
_BEFORE_A_BLOCK = re.compile(
    r"(?:time(?:[ \t]++-p)?|coproc(?:[ \t]++\w++)??)[ \t]*+"
    r"(?=\(|(?<=[ \t])(?:[{!]|if|for|while|until|case|\[\[)\s)"
)
_BARE = re.compile(r"""[^ \t\n;&|()<>'"\\$`]++""")
_IN_QUOTES = re.compile(r'[^"\\$`]++')
_IN_BRACKETS = re.compile(r"""[^'"\\$`(){}[\]]++""")
_NAME = re.compile(r"[A-Za-z_]\w*+|[\d@*#?$!-]", re.ASCII)
_ESCAPED = {end: re.compile(rf"((?:[^{end}\\]++|\\.)*+)({end})?", re.DOTALL) for end in "'`\n"}
_OPENERS = frozenset("if then else elif while until do { !".split())
_CLOSERS = frozenset("fi done esac }".split())
_HEADERS = frozenset("for select case function".split())


class LimitError(Exception):
    """The text is past a limit, which the message names."""


class Account:
    """What all the readers of one text share."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        """The text from each place at which bash would, or might, read otherwise."""
        self._words = 0

    def spend(self, words: int) -> None:
        """Count words against the limit, and raise `LimitError` once it is passed."""
        self._words += words
        if self._words > MAX_WORDS:
            raise LimitError(f"more than {MAX_WORDS:,} words and operators")


class Run:
    """Words and redirections with no operator between them."""

    def __init__(self) -> None:
        self.words: list[Raw] = []
        self.redirections: list[tuple[str, str, Raw]] = []
        """The descriptor, the operator and its word. That of a heredoc is filled in later."""
        self.is_test = False
        self.may_be_skipped = False


class Outline:
    """A script's operators and keywords, with a name in the place of each run of words."""

    def __init__(self) -> None:
        self.tokens: list[str] = []
        self.runs: list[Run] = []
        self.source = ""


class Reader:
    """Splits the text of a bash script into an `Outline`."""

    def __init__(self, text: str, account: Account, depth: int = 0) -> None:
        self._text, self._at, self._account, self._depth = text, 0, account, depth
        self._heredocs: list[tuple[Raw, bool]] = []

    def outline(self, *, nested: bool = False) -> Outline:
        """Read up to the end or, if `nested`, up to the closing parenthesis."""
        found, start, waiting, self._heredocs = Outline(), self._at, self._heredocs, []
        tokens, run, opened = found.tokens, None, list[str]()
        while self._skip_blanks():
            if run is None and self._take(_BEFORE_A_BLOCK):
                continue
            redirection = _REDIRECTION.match(self._text, self._at)
            arithmetic = run is None and self._text.startswith("((", self._at)
            if not redirection and not arithmetic and (operator := self._take(_OPERATOR)):
                run = None
                if operator == "\n":
                    self._read_heredocs(nested)
                elif operator == "(":
                    opened.append("(")
                elif operator == ")" and opened[-1:] == ["("]:
                    opened.pop()
                elif operator == ")" and nested and not opened:
                    break
                tokens.append(operator)
                continue
            word = None if redirection else self._word(first=run is None)
            keyword = word.keyword if word else None
            if keyword and _is_keyword(keyword, tokens, run):
                tokens.append(keyword)
                run = None
                if keyword == "case":
                    opened.append("case")
                elif keyword == "esac" and opened[-1:] == ["case"]:
                    opened.pop()
                continue
            if run is None:
                follows_a_block = (tokens[-1:] and tokens[-1] in _CLOSERS) or _ends_subshell(
                    found, opened
                )
                tokens.append(f"{'>' if redirection and follows_a_block else ''}c{len(found.runs)}")
                found.runs.append(run := Run())
                if word and (arithmetic or keyword == "[["):
                    run.is_test = True
                    self._words_until("]]" if keyword else None, word)
            if word:
                run.words.append(word)
            elif redirection:
                run.redirections.append(self._redirection(redirection))
        else:
            if nested:
                self._error(start)
        self._heredocs = (
            waiting + self._heredocs if waiting and self._heredocs else waiting or self._heredocs
        )
        if not nested:
            self._read_heredocs(nested)
        found.source = self._text[start : min(self._at, start + 200)]
        return found

    def _skip_blanks(self) -> bool:
        self._account.spend(1)
        self._take(_BLANK)
        return self._at < len(self._text)

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._at)
        self._at = found.end() if found else self._at
        return found[0] if found else ""

    def _peek(self, count: int = 1) -> str:
        return self._text[self._at : self._at + count]

    def _error(self, start: int) -> None:
        self._account.errors.append(self._text[start : start + 200])

    def _descend(self) -> int:
        if self._depth >= MAX_DEPTH:
            raise LimitError(f"nested more than {MAX_DEPTH} levels deep")
        self._depth += 1
        return self._depth

    def _redirection(self, found: re.Match[str]) -> tuple[str, str, Raw]:
        self._at, operator = found.end(), found[2] or found[4]
        self._skip_blanks()
        word = self._word()
        if not word.parts:
            self._error(found.start())
        if operator in ("<<", "<<-"):
            self._heredocs.append((word, operator == "<<-"))
        return found[1] or "", operator, word

    def _read_heredocs(self, nested: bool) -> None:
        """Put each heredoc's text in the place of its delimiter."""
        waiting, self._heredocs = self._heredocs, []
        for word, strips_tabs in waiting:
            delimiter, lines = word.text, []
            expands = all(kind != QUOTED for kind, _ in word.parts)
            while self._at < len(self._text):
                start, end = self._at, self._text.find("\n", self._at) + 1 or len(self._text)
                if expands:  # a backslash at the end joins two lines
                    end = start + len(self._take(_ESCAPED["\n"])) or end
                    end = max(end, start + 1)
                line, self._at = self._text[start:end], end
                line = line.replace("\\\n", "") if expands and "\\\\\n" not in line else line
                line = line.lstrip("\t") if strips_tabs else line
                if line.removesuffix("\n") == delimiter:
                    break
                if nested and line.startswith(delimiter) and ")" in line:
                    self._at = end - len(line) + len(delimiter)  # bash ends it here, with a warning
                    break
                lines.append(line)
            word.parts, word.inner = [(QUOTED, "" if expands else "".join(lines))], []
            if expands:
                Reader("".join(lines), self._account, self._depth)._in_quotes(word, closed=False)

    def _word(self, *, first: bool = False) -> Raw:
        """Read one word, with its quotes and expansions. `first` if it starts a command."""
        word = Raw()
        while self._at < len(self._text):
            start, two = self._at, self._peek(2)
            if bare := self._take(_BARE):
                word.parts.append((BARE, bare))
            elif two[0] in "'\"\\$`":
                self._special(word)
                if two[0] in "$`" and two not in ("$'", '$"') and word.parts[-1][0] == EXPANSION:
                    word.may_split = True
            elif two in ("<(", ">("):
                self._at += 1
                self._substitution(word, start)
            elif two == "((" and first and not word.parts:
                self._arithmetic(word, start)
                break
            elif two[0] != "(" or not word.parts or word.parts[-1][0] != BARE:
                break
            elif len(word.parts) == 1 and ASSIGNMENT.fullmatch(word.parts[0][1]):
                self._at += 1
                self._words_until(")", word)
                word.parts.append((EXPANSION, self._text[start : self._at]))
            elif word.parts[-1][1][-1] in "?*+@!" and not first:  # an extended glob
                self._brackets(word)
                word.parts.append((EXPANSION, self._text[start : self._at]))
            else:
                break
        return word

    def _words_until(self, end: str | None, into: Raw) -> None:
        """Pass over an array or a `[[ ]]` test, keeping the substitutions in it."""
        start = self._at
        self._descend()
        while end:
            if not self._skip_blanks() or self._peek() == ";":
                self._error(start)
                break
            word = self._word()
            into.inner += word.inner
            self._at += not word.parts
            if (word.keyword if word.parts else self._text[self._at - 1]) == end:
                break
        self._depth -= 1

    def _special(self, word: Raw) -> None:
        """Read what starts with a quote, a backslash, a dollar or a backtick, outside quotes."""
        start, two = self._at, self._peek(2)
        if two[0] == "\\":
            self._at += len(two)
            word.parts += [(QUOTED, two[-1])] if two != "\\\n" else []
        elif two[0] == "'":
            end = self._text.find("'", start + 1)
            if end < 0:
                self._error(start)
                end = len(self._text)
            word.parts.append((QUOTED, self._text[start + 1 : end]))
            self._at = end + 1
        elif two == "$'":
            self._at += 2
            word.parts.append((QUOTED, ansi_c(self._up_to("'"))))
        elif two[0] == '"' or two == '$"':
            self._at += two.index('"') + 1
            self._in_quotes(word)
        else:
            self._expansion(word)

    def _up_to(self, end: str) -> str:
        start = self._at
        found = _ESCAPED[end].match(self._text, start)
        assert found  # it can match nothing
        self._at = found.end()
        if not found[2]:
            self._error(start - 1)
        return found[1]

    def _in_quotes(self, word: Raw, *, closed: bool = True) -> None:
        """The inside of double quotes, or if not `closed` that of a heredoc."""
        start, escapable = self._at, '$`\\"' if closed else "$`\\"
        word.parts.append((QUOTED, ""))
        while self._at < len(self._text):
            two = self._peek(2)
            if text := self._take(_IN_QUOTES):
                word.parts.append((QUOTED, text))
            elif two[0] == '"' and closed:
                self._at += 1
                return
            elif two[0] in "$`":
                self._expansion(word, escapable)
            elif two == "\\\n":
                self._at += 2
            else:
                escapes = two[0] == "\\" and two[1:] != "" and two[1] in escapable
                word.parts.append((QUOTED, two[escapes]))
                self._at += 1 + escapes
        if closed:
            self._error(start - 1)

    def _expansion(self, word: Raw, escapable: str = "$`\\") -> None:
        """Read what starts with `$` or a backtick, and add it to `word`."""
        start = self._at
        self._at += 1
        while self._text[start] == "$" and self._peek(2) == "\\\n":
            self._at += 2
        if self._text[start] == "`":
            code = re.sub(rf"\\([{re.escape(escapable)}])", r"\1", self._up_to("`"))
            word.inner.append(Reader(code, self._account, self._descend()).outline())
            self._depth -= 1
        elif self._peek(2) == "((":
            return self._arithmetic(word, start)
        elif self._peek() == "(":
            return self._substitution(word, start)
        elif self._peek() in ("{", "["):
            if self._peek(2) in ("{ ", "{\t", "{\n", "{|"):  # bash 5.3 runs this as a command
                self._error(start)
            self._brackets(word)
        elif not self._take(_NAME):
            return word.parts.append((QUOTED, "$"))
        word.parts.append((EXPANSION, self._text[start : self._at]))

    def _substitution(self, word: Raw, start: int) -> None:
        self._at += 1
        self._descend()
        word.inner.append(self.outline(nested=True))
        self._depth -= 1
        word.parts.append((EXPANSION, self._text[start : self._at]))

    def _arithmetic(self, word: Raw, start: int) -> None:
        self._at += 1
        self._brackets(word)
        if self._peek() != ")":  # it was a subshell in a subshell
            self._error(start)
        self._at += 1
        word.parts.append((EXPANSION, self._text[start : self._at]))

    def _brackets(self, word: Raw) -> None:
        """Pass over an opening bracket and all up to its partner, keeping the substitutions."""
        start, opener, inside, depth = self._at, self._peek(), Raw(), 1
        closer = {"(": ")", "{": "}", "[": "]"}[opener]
        self._descend()
        self._at += 1
        while depth and self._at < len(self._text):
            char, quoted_from = self._peek(), self._at
            if char in "'\"\\$`":
                self._special(inside)
                # Whether single quotes protect anything in here depends on what is around them.
                if char == "'" and re.search(r"\$\(|`", inside.parts[-1][1]):
                    self._error(quoted_from)
            elif not self._take(_IN_BRACKETS):
                depth += (char == opener != "{") - (char == closer)
                self._at += 1
        if depth:
            self._error(start)
        word.inner += inside.inner
        self._depth -= 1


def _is_keyword(word: str, tokens: list[str], run: Run | None) -> bool:
    if run is not None:  # `for x in`, `for x do`, `case x in` and `function f {`
        heads = len(run.words) == 1 and len(tokens) > 1 and tokens[-2] in _HEADERS
        return heads and word in ("in", "do", "{")
    last = tokens[-1] if tokens else ""
    if last == "in" or last in _HEADERS:
        return word == "esac" and tokens[-3:-2] == ["case"]
    return word in _OPENERS or word in _CLOSERS or word in _HEADERS


def _ends_subshell(outline: Outline, opened: list[str]) -> bool:
    """Return whether the last token closes a subshell. In a `case`, `)` ends a pattern."""
    return outline.tokens[-1:] == [")"] and opened[-1:] != ["case"]
