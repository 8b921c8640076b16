"""The words of a hook's shell line, and which of them name the scripts that it runs.

`acp_core.shell` knows far more of the shell, but it does not say where in the line a word stands,
and its parser is too slow to import on every call.
"""

from __future__ import annotations

import os
import re
import shlex
from itertools import pairwise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence

_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
    | (?P<redirection>\d*+(?:&>|[<>])[<>&|]*+(?!\())
    | (?P<word>(?:[^\s'"\\;&|<>()`]++|\\[\s\S]|'[^']*+'|"(?:[^"\\]++|\\[\s\S])*+")++)
    | (?P<separator>[;&|()`\n])""",
    re.VERBOSE,
)
_QUOTED = r"""\\([\s\S])|'([^']*+)'|"((?:[^"\\]++|\\[\s\S])*+)\""""
_VARIABLE = r"\$(?:(\w+)|\{(\w+)(?::?-[^}]*)?\})"
_KEYWORDS = ("if", "then", "elif", "else", "while", "until", "do", "!", "{")
# Programs that run the rest of their line as a command.
_LAUNCHERS = (
    *("env", "exec", "command", "nice", "nohup", "time", "timeout", "sudo", "xargs"),
    *("uv", "uvx", "pipx", "poetry", "pdm", "npx", "bunx", "pnpm", "mise"),
)
_LAUNCHER_VERBS = ("run", "exec", "tool", "dlx")
_LAUNCHER_VALUED_OPTIONS = (
    "--with",
    "--from",
    "--spec",
    "--python",
    "--project",
    "--package",
    "-p",
)
_SHELLS = r"(?:ba|da|z|k)?sh"
_INTERPRETERS = (
    rf"{_SHELLS}|fish|source|\.|python[\d.]*|py|node|tsx|ts-node|bun|deno|ruby|perl|php|lua"
    r"|pwsh|powershell"
)
_INLINE_CODE_OPTION = r"-|-[a-z]*c|-m|--eval|-Command"
# Where these are options, they are followed by code too. To a shell they mean something else.
_EVAL_OPTION, _HAVE_EVAL_OPTION = r"-[a-z]*[ep]", ("node", "bun", "ruby", "perl", "lua")
_HAVE_SUBCOMMANDS = ("bun", "deno")
_FILTERS, _FILTER_OPTION = ("jq", "awk", "gawk", "sed"), r"-[a-z]*f|--from-file|--file"


class Word:
    """One word of a line: its text as written, and where that starts."""

    def __init__(self, written: str, start: int = 0) -> None:
        self.written, self.start = written, start
        self.text = re.sub(_QUOTED, lambda found: found[1] or found[2] or found[3] or "", written)
        """The word without its quotes. Variables are not expanded."""

    @property
    def program(self) -> str:
        """The word as the name of a program, with no folder and no `.exe`."""
        return re.split(r"[/\\]", self.text)[-1].removesuffix(".exe")

    def expanded(self, variables: Mapping[str, str]) -> str | None:
        """Return the word with `~` and the variables filled in, or None if that cannot be told."""
        if not re.search(r"[$`*?]", re.sub(r"'[^']*'|\\.", "", self.written)):
            return os.path.expanduser(self.text)
        names = [short or long for short, long in re.findall(_VARIABLE, self.text)]
        if re.search(r"[$`*?]", re.sub(_VARIABLE, "", self.text)) or set(names) - set(variables):
            return None
        return re.sub(_VARIABLE, lambda found: variables[found[1] or found[2]], self.text)


def commands_in(line: str) -> list[list[Word]]:
    """Return the words of each simple command in a line, without its redirections."""
    commands: list[list[Word]] = [[]]
    previous = None
    for token in _TOKEN.finditer(line):
        if token.lastgroup == "separator":
            commands.append([])
        elif token.lastgroup == "word" and previous != "redirection" and token[0] != "\\\n":
            commands[-1].append(Word(token[0], token.start()))
        previous = token.lastgroup
    return [words for words in commands if words]


def program_starts(words: Sequence[Word]) -> Iterator[int]:
    """Yield the index of a command's program, and then of each program that a launcher starts."""
    in_launcher = False
    for index, word in enumerate(words):
        if word.text in _KEYWORDS or re.match(r"\w+=", word.written):
            continue
        if in_launcher and (
            re.fullmatch(r"-.*|[\d.]+[smh]?", word.text)
            or word.text in _LAUNCHER_VERBS
            or words[index - 1].text in _LAUNCHER_VALUED_OPTIONS
        ):
            continue
        yield index
        if word.program not in _LAUNCHERS:
            return
        in_launcher = True


def script_words(words: Sequence[Word]) -> Iterator[Word]:
    """Yield the words of a command that name code to run, and not a file to work on."""
    for index in program_starts(words):
        program, arguments = words[index], words[index + 1 :]
        is_launched = index > 0 and words[index - 1].text not in _KEYWORDS
        if "/" in program.text or (is_launched and re.search(r"\w\.[a-z]+$", program.text)):
            yield program
        if program.program in _FILTERS:
            pairs = pairwise(arguments)
            yield from (file for flag, file in pairs if re.fullmatch(_FILTER_OPTION, flag.text))
        elif re.fullmatch(_INTERPRETERS, program.program):
            yield from _interpreted(program.program, arguments)


def _interpreted(program: str, arguments: Sequence[Word]) -> Iterator[Word]:
    """Yield the script among an interpreter's arguments, if there is one."""
    may_be_other = program in _HAVE_SUBCOMMANDS  # whether a bare word may be no script
    for word in arguments:
        is_eval = program in _HAVE_EVAL_OPTION and re.fullmatch(_EVAL_OPTION, word.text)
        if is_eval or re.fullmatch(_INLINE_CODE_OPTION, word.text):
            return
        if word.text.startswith("-") or word.text == "run":
            may_be_other = True
        elif not may_be_other or re.search(r"/|\w\.\w+$", word.text):
            yield word
            return
        elif program in _HAVE_SUBCOMMANDS:
            return
        else:  # the option's value
            may_be_other = False


def inner_line(words: Sequence[Word]) -> str | None:
    """Return the line that a command such as `bash -c LINE` runs."""
    for index in program_starts(words):
        rest = [word.text for word in words[index + 1 : index + 3]]
        is_shell = re.fullmatch(_SHELLS, words[index].program)
        if is_shell and len(rest) == 2 and re.fullmatch(r"-[a-z]*c", rest[0]):
            return rest[1]
    return None


def scripts_in(line: str, folder: str, variables: Mapping[str, str]) -> list[str]:
    """Return the absolute path of each script that a line runs in `folder`. Some may not exist."""
    found = []
    for words in commands_in(line):
        if words[0].text == "cd" and len(words) > 1:
            folder = os.path.join(folder, words[1].expanded(variables) or "")
        paths = filter(None, (word.expanded(variables) for word in script_words(words)))
        found += [os.path.abspath(os.path.join(folder, path)) for path in paths]
        if inner := inner_line(words):
            found += scripts_in(inner, folder, variables)
    return found


def with_scripts(line: str, spell: Callable[[Word], str | None]) -> str:
    """Return a line with the word of each script replaced by the path that `spell` gives, if any.

    From a `cd` on, a relative path means another file. In a `case` or a heredoc, a word may be no
    command at all. The rest of such a line stays as it is.
    """
    heredoc = re.search(r"(?<!<)<<(?!<)", line)
    changes: list[tuple[Word, str]] = []
    for words in commands_in(line[: heredoc.start()] if heredoc else line):
        if any(words[index].text in ("cd", "case") for index in program_starts(words)):
            break
        changes += [(word, path) for word in script_words(words) if (path := spell(word))]
    for word, path in reversed(changes):
        line = replaced(line, word, quoted(path))
    return line


def replaced(line: str, word: Word, text: str) -> str:
    """Return a line with other text in the place of one of its words."""
    return line[: word.start] + text + line[word.start + len(word.written) :]


def quoted(path: str) -> str:
    """Quote a path for the shell. A leading `~/` keeps its meaning."""
    return "~/" + shlex.quote(path[2:]) if path.startswith("~/") else shlex.quote(path)
