"""Reading the small part of the shell's language in which a call can be approved.

That is plain words, quotes, `*` and `?`, joined by `;`, `&&`, `||` and `|`. It means the same in
bash and in zsh. A redirection may only discard output, or join the two output streams.
"""

from __future__ import annotations

import re

from acp_core.effects.patterns import escaped
from acp_core.rules.approval import NotApprovedError

_MAX_LENGTH, _MAX_COMMANDS = 10_000, 50
_SPACE = re.compile(r"(?:[ \t]|\A\\\n)(?:[ \t]|\\\n)*")
_COMMENT = re.compile(r"#[^\n]*")
_OPERATOR = re.compile(r"&&|\|\||[|;\n]")
# They must end their command: in plain sh, a word after `&>/dev/null` would start another.
_REDIRECTIONS = re.compile(
    r"(?:(?:[12]?>&[12]|(?:[12&]?>>?|<) */dev/null)(?:[ \t]+|(?=[\n;|&])|\Z))++(?=[\n;|]|&&|\Z)"
)
_PIECE = re.compile(
    r"""'(?P<single>[^']*)'
    | "(?P<double>(?:[^"\\$`!]|\\[^\n]|\$(?=["|]|\\\|))*)"
    | \\(?P<escaped>[^\n])
    | (?P<bare>(?:[\w./:,+%@=^~*?-]|(?<=[@^])\{\w*\})+)""",
    re.VERBOSE,
)
_END_OF_WORD = " \t\n;|&"


class PlainCommand:
    """One command of a line."""

    def __init__(self, after: str) -> None:
        self.after = after
        """The operator before it. A new line, and the start, count as `;`."""
        self.words: list[str] = []
        self.globs: dict[int, str] = {}
        """The pattern of each word that the shell expands, by the word's position."""


def plain_commands(line: str) -> list[PlainCommand]:
    """Return the commands of a line. Raise if it has any other syntax."""
    if len(line) > _MAX_LENGTH:
        raise NotApprovedError(f"the line has more than {_MAX_LENGTH:,} characters")
    if not line.replace("\n", "").replace("\t", "").isprintable():
        raise NotApprovedError("the line has a control character")
    commands, position = [PlainCommand(";")], 0
    while position < len(line):
        command = commands[-1]
        skipped = _SPACE.match(line, position) or _COMMENT.match(line, position)
        if command.words and not skipped:
            skipped = _REDIRECTIONS.match(line, position)
        if skipped:
            position = skipped.end()
        elif found := _OPERATOR.match(line, position):
            if command.words:
                commands.append(PlainCommand(found[0].replace("\n", ";")))
            elif found[0] != "\n":
                raise _not_plain(line, position)
            position = found.end()
        else:
            position = _add_word(command, line, position)
    if not commands[-1].words and commands.pop().after != ";":
        raise NotApprovedError("the line ends with an operator")
    if not 0 < len(commands) <= _MAX_COMMANDS:
        raise NotApprovedError(f"the line has no command, or more than {_MAX_COMMANDS}")
    return commands


def _add_word(command: PlainCommand, line: str, start: int) -> int:
    """Add the word that starts at a position, and return where it ends."""
    text, pattern, is_glob, position = "", "", False, start
    while piece := _PIECE.match(line, position):
        position = piece.end()
        value = piece[piece.lastgroup or 0]
        if piece.lastgroup == "double":
            value = re.sub(r'\\(["\\$`])', r"\1", value)
        if piece.lastgroup == "bare":
            # `~` is the home folder, and zsh makes a path of `=ls`.
            if re.search(r"^[~^]|[=:]~", value) or (value.startswith("=") and not text):
                raise _not_plain(line, start)
            is_glob = is_glob or "*" in value or "?" in value
        text += value
        pattern += value if piece.lastgroup == "bare" else escaped(value)
    if position == start or line[position : position + 1] not in _END_OF_WORD:
        raise _not_plain(line, position)
    if not command.words and (is_glob or "=" in text):
        raise NotApprovedError(f"`{text}` sets a variable, or is no plain name of a program")
    if is_glob:
        command.globs[len(command.words)] = pattern
    command.words.append(text)
    return position


def _not_plain(line: str, position: int) -> NotApprovedError:
    return NotApprovedError(f"the shell syntax at `{line[position : position + 20]}` is not plain")
