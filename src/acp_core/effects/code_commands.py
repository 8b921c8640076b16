"""Guessing which commands opaque code starts, and which folders it deletes."""

from __future__ import annotations

import re

from acp_core.effects.code_tokens import BACKTICKS, LIST, NAME, SIGN, STRING, joined_literal
from acp_core.word import UnknownWord, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from acp_core.effects.code_tokens import Token

_STARTERS = frozenset(
    """Command Open3 Popen ProcessBuilder Run ShellExecute capture2 capture2e capture3 check_call
    check_output create_subprocess_exec create_subprocess_shell doShellScript exec execFile
    execFileSync execSync execa execaCommand execaSync execl execlp execv execve execvp getline
    getoutput getstatusoutput open2 open3 passthru pcntl_exec pexpect popen popen2 popen3
    posix_spawn posix_spawnp proc_open readpipe shell_exec spawn spawnSync spawnl spawnlp spawnv
    spawnvp subprocess system system2""".split()
)
_STARTING_PAIRS = frozenset(
    {
        ("'", "execute"),
        ("shell", "script"),
        ("do", "script"),
        ("os", "execute"),
        ("$", "'"),
        ("Process", "Start"),
    }
)
_BEFORE_NAME = ("getattr", "__import__", "import_module", "require", "send")
_REMOVERS = frozenset(
    """del_dir_r dir_delete emptyDirSync remove_dir remove_entry remove_entry_secure remove_tree
    removeSync RemoveAll rimraf rimrafSync rm_r rm_rf rmtree""".split()
)
# These delete a whole folder only if they are told to.
_RECURSIVE_ON_REQUEST = frozenset("Delete remove rm rmSync rmdir rmdirSync unlink".split())
_HOME_NAMES = frozenset("HOME USERPROFILE home homedir".split())
# The names that may stand in a path that is still a literal one.
_PATH_NAMES = frozenset(
    """$ENV $_SERVER Deno Dir ENV File Path Pathname Sys abspath c env environ expand expand_path
    expanduser file get getenv glob join new os path pathlib process require resolve str""".split()
)
_HOME_IN_TEXT = (
    r"[#$]?\{(?:Dir\.home|(?:os\.)?homedir\(\)|Path\.home\(\)|process\.env\.HOME"
    r"""|ENV\[['"]HOME['"]\])\}|\$ENV\{['"]?HOME['"]?\}"""
)
_MAX_ARGUMENT_TOKENS = 48


def commands_in(
    tokens: list[Token], is_program: Callable[[str], bool], *, backticks_run: bool
) -> Iterator[Word | list[Word]]:
    """Yield the shell lines and argument lists in code, if it can start a program at all."""
    starters = {index for index in range(len(tokens)) if _starts_programs(tokens, index)}
    index = 0
    while index < len(tokens):
        token, start = tokens[index], index
        index += 1
        if token.kind == BACKTICKS and backticks_run:
            yield _as_word(token.text)
        elif starters and token.kind == LIST:
            words = [_as_word(each) for each in token.text.split()]
            if words and is_program(words[0]):
                yield words
        elif starters and token.is_literal:
            text, index = joined_literal(tokens, start)
            first, *others = text.strip("| \n").split(None, 1) or [""]
            is_passed = not starters.isdisjoint((start - 1, start - 2))
            if others and (is_passed or is_program(first)):
                yield _as_word(text.strip("| "))
            elif first and is_program(first):
                arguments, index = _arguments(tokens, index)
                if arguments[:1] == [first]:  # `execvp` takes the name twice
                    del arguments[0]
                if arguments or is_passed:
                    yield [_as_word(first), *arguments]


def _starts_programs(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    before = [each.word for each in tokens[max(0, index - 4) : index]]
    if token.kind == STRING:
        is_piped = before[-1:] == ["|"] and before[-2:] != ["|", "|"]  # awk's `print | "sh"`
        is_opened = "open" in before or token.text in ("-|", "|-")
        if is_piped or (is_opened and "|" in (token.text[:1], token.text[-1:])):
            return True
        further_back = tokens[max(0, index - 8) : index]
        if token.text in _STARTERS and any(each.word in _BEFORE_NAME for each in further_back):
            return True
    if token.kind == NAME and token.text in _STARTERS:
        return before[-2:] not in (["'", "."], ["platform", "."])  # `/x/.exec(text)` starts nothing
    names = [word for word in before[-3:] if word not in (".", ":", "]")]
    return bool(names) and (names[-1], token.word) in _STARTING_PAIRS


def _arguments(tokens: list[Token], index: int) -> tuple[list[Word], int]:
    """Return the arguments that follow a program's name in a list or a call, and where they end."""
    words: list[Word] = []
    while index < len(tokens) and tokens[index].word == ",":
        index += 1
        ahead = [token.word for token in tokens[index : index + 4]]
        for opening in (["["], ["c", "("], ["{", "args", ":", "["], ["args", "=", "c", "("]):
            if not words and ahead[: len(opening)] == opening:
                index += len(opening)
        if index == len(tokens):
            break
        if tokens[index].is_literal:
            text, index = joined_literal(tokens, index)
            words.append(_as_word(text))
            continue
        argument = _first_argument(tokens, index)
        if not argument or any(token.word in ("=", ":") for token in argument):
            break
        words.append(_path_of(argument) or UnknownWord("${UNKNOWN}"))
        index += len(argument)
    return words, index


def _as_word(text: str) -> Word:
    """Return a literal as a shell would have it, with a variable for each interpolation."""
    text = re.sub(_HOME_IN_TEXT, "${HOME}", text)
    text = re.sub(r"#\{[^{}]*+\}|\$\{(?!HOME\})[^{}]*+\}|(?<!\$)\{\w++\}", "${UNKNOWN}", text)
    return UnknownWord(text) if re.search(r"^~|[$*]", text) else Word(text)


def deleted_folders(tokens: list[Token]) -> Iterator[Word]:
    """Yield the literal path of each plain recursive delete."""
    for index, token in enumerate(tokens):
        is_remover = token.word in _REMOVERS or _is_rimraf_sync(tokens, index)
        if not is_remover and token.word not in _RECURSIVE_ON_REQUEST:
            continue
        start = index + 1
        while start < min(index + 3, len(tokens)) and tokens[start].word in ("(", "[", "!"):
            start += 1
        if token.word in _RECURSIVE_ON_REQUEST and not _asks_for_recursion(tokens, start):
            continue
        paths: list[Word] = []
        while len(paths) < _MAX_ARGUMENT_TOKENS and (argument := _first_argument(tokens, start)):
            if not (path := _path_of(argument)):
                break
            paths.append(path)
            start += len(argument) + 1
            if start > len(tokens) or tokens[start - 1].word != ",":
                break
        yield from paths or _receiver(tokens, index)


def _is_rimraf_sync(tokens: list[Token], index: int) -> bool:
    """Return whether a token is the `sync` of `rimraf.sync` or `require("rimraf").sync`."""
    before = tokens[max(0, index - 3) : index]
    return tokens[index].word == "sync" and any(each.text == "rimraf" for each in before)


def evaluated_strings(tokens: list[Token]) -> Iterator[str]:
    """Yield each string that goes straight to `eval` or `exec`, and so may be more code."""
    for index, token in enumerate(tokens):
        before = [each.word for each in tokens[max(0, index - 2) : index] if each.word != "("]
        if token.kind == STRING and before[-1:] in (["eval"], ["exec"]):
            yield token.text


def _receiver(tokens: list[Token], index: int) -> list[Word]:
    """Return the path in Ruby's `Pathname.new("a").rmtree`."""
    before = tokens[max(0, index - 5) : index]
    words = [token.word for token in before]
    if words[1:] == ["(", "'", ")", "."] and words[0] in ("new", "Pathname", "Path"):
        return [_as_word(before[2].text)]
    return []


def _asks_for_recursion(tokens: list[Token], start: int) -> bool:
    start += len(_first_argument(tokens, start))
    words = [token.word.lower() for token in tokens[start : start + 12]]
    words = words[: words.index(")")] if ")" in words else words
    if words in ([",", "true"], [",", "$true"]):
        return True
    return "recursive" in words and "false" not in words[words.index("recursive") :][:3]


def _first_argument(tokens: list[Token], start: int) -> list[Token]:
    """Return the tokens up to the comma or the bracket that ends an argument."""
    depth, argument = 0, list["Token"]()
    for token in tokens[start : start + _MAX_ARGUMENT_TOKENS]:
        if token.word in ("(", "[", "{"):
            depth += 1
        elif token.word in (")", "]", "}"):
            depth -= 1
        is_next_statement = token.kind == NAME and argument and argument[-1].kind != SIGN
        if depth < 0 or (depth == 0 and (token.word in (",", ";") or is_next_statement)):
            break
        argument.append(token)
    return argument


def _path_of(argument: list[Token]) -> Word | None:
    """Return the path that literals and the home folder make up, or None if there is more to it."""
    path, separator = "", ""
    for index, token in enumerate(argument):
        is_module = index > 1 and argument[index - 2].word == "require"
        is_home = token.text in _HOME_NAMES and (token.kind == NAME or token.text.isupper())
        if is_home:
            path = "${HOME}"
        elif token.is_literal and not is_module:
            path += (separator if path else "") + token.text
            separator = ""
        elif token.word in (",", "/"):
            separator = "/"
        elif token.kind == NAME and token.text not in _PATH_NAMES:
            return None
    word = _as_word(path)
    return word if word and "${UNKNOWN}" not in word else None
