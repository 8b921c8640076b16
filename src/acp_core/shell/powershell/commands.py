"""What a PowerShell command's name changes: how its words are taken, and the directory."""

from __future__ import annotations

import re

from acp_core.shell.context import ELSEWHERE
from acp_core.shell.powershell.strings import joined
from acp_core.shell.script import Command
from acp_core.word import UnknownWord, Word, as_next_item, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from acp_core.shell.script_builder import ScriptBuilder

# The built-in aliases that take a path or a list.
_ALIASES = frozenset(
    """% ? ac cat cd chdir clc cli clp copy cp cpi cpp cvpa del dir echo epcsv erase fhx fl foreach
    ft gc gci gi gp gps gpv group icm ii ipcsv ipmo irm iwr kill ls md measure mi mkdir move mp mv
    ni ps pushd rd ren ri rm rmdir rni rnp rp rvpa saps sc select si sl sls sort sp spps start tee
    type where write""".split()
)
_VERB_NOUN = re.compile(
    """(?x)(?:add|clear|compare|compress|convert|convertfrom|convertto|copy|disable|enable|expand
    |export|foreach|format|get|group|import|install|invoke|join|measure|move|new|out|pop|push
    |register|remove|rename|resolve|restart|select|send|set|sort|split|start|stop|tee|test|unblock
    |uninstall|unregister|update|wait|where|write)-[a-z0-9]+"""
)
_TAKE_TEXT = frozenset("echo write write-output write-host invoke-expression iex".split())
_SET_LOCATION = frozenset("set-location cd chdir sl".split())
_PUSH_LOCATION = frozenset("push-location pushd".split())
_POP_LOCATION = frozenset("pop-location popd".split())
_SHORT_MOVES = {"cd..": Word(".."), "cd\\": Word("/"), "cd~": UnknownWord("~")}
_FOR_EACH = frozenset("foreach-object foreach %".split())
_RUN_BLOCKS_HERE = _FOR_EACH | {"where-object", "where", "?", "measure-command"}
_PATTERN = re.compile(r"[*?]|\A~|\A-\w+:~")
_URL = re.compile(r"\w{2,}://")
_PROSE = re.compile(r"[\s(]")
_LITERAL_PATH = re.compile(r"(?i)-(?:lp|pspath|li[a-z]*)(?::|\Z)")
_PATH_PARAMETER = re.compile(r"(?i)-(?:pat?h?|lp|pspath|l[a-z]*)(?::|\Z)")
_VALUE_PARAMETER = re.compile(r"(?i)-(?:st[a-z]*|ea|ev|wa|ov|(?:error|warning|out)[a-z]+)")
_STOPS_ON_ERROR = re.compile(r"(?i)-(?:ea|errora[a-z]*)[ :]stop\b")

HARMLESS_METHODS = frozenset(
    """add adddays addhours addminutes addmonths addseconds addyears compareto contains containskey
    endswith equals getbytes getenumerator getstring gettype indexof insert ismatch lastindexof
    match matches padleft padright replace split startswith substring toarray tochararray tolower
    tolowerinvariant tostring touniversaltime toupper toupperinvariant trim trimend
    trimstart""".split()
)
_COMMON_PROPERTIES = frozenset("basename count fullname id length line name path value".split())


def as_pattern(word: Word) -> Word:
    """Return `word`, unknown if it has a wildcard or starts with `~`."""
    has_wildcard = _PATTERN.search(word) or "]" in word.partition("[")[2]
    if not has_wildcard or _URL.match(word):
        return word
    return as_next_item(UnknownWord(word)) if word.continues_list else UnknownWord(word)


class Commands:
    """Lists commands, and follows the directory through them."""

    def __init__(self, found: ScriptBuilder) -> None:
        self._found = found
        self.last: Command | None = None
        """The command that was read last."""
        self._functions: dict[str, bool] = {}
        """The functions that the text defines, and whether each changes the directory."""

    def define(self, name: str, *, moves: bool) -> None:
        """Note a function of the script, and whether it changes the directory."""
        self._functions[name.lower()] = moves

    def is_cmdlet(self, name: str) -> bool:
        """Say whether `name` is PowerShell's own, and not a program."""
        key = name.lower()
        return key in _ALIASES or key in self._functions or bool(_VERB_NOUN.fullmatch(key))

    def runs_blocks_here(self, name: str) -> bool:
        """Say whether a `cd` in a script block that is given to `name` is sure to last."""
        return name.lower() in _RUN_BLOCKS_HERE

    def add(self, command: Command, position: int, source: Command | None) -> list[Word] | None:
        """List a command at `position`. Return what it puts out, if that can be told.

        `source` is the command before its pipe. Those after `position` are of its script blocks.
        """
        name, key = command.argv[0], command.argv[0].lower()
        arguments = self._with_patterns(key, command.argv[1:])
        self.last = Command((name, *arguments), command.directory, command.stdin)
        for inner in self._found.commands[position:]:
            self._found.pipe(self.last, inner)
        self._found.add(self.last, position)
        if source:
            self._found.pipe(source, self.last)
        if key in _FOR_EACH:
            self._mark_member_call(command.argv)
        if key not in self._functions:
            self._follow_directory(key, arguments, command.stdin or (ELSEWHERE if source else None))
            return _output(key, arguments)
        if self._functions[key]:
            self._found.directory = ELSEWHERE
        return None

    def _with_patterns(self, key: str, arguments: Sequence[Word]) -> list[Word]:
        """Mark quoted patterns. Cmdlets expand them, and so do many programs on Windows."""
        if key in _TAKE_TEXT:
            return list(arguments)
        is_cmdlet, before, words = self.is_cmdlet(key), "", []
        for word in arguments:
            if is_cmdlet:
                named = _LITERAL_PATH.match(word) or _LITERAL_PATH.fullmatch(before)
                literal = bool(named) and not word.startswith("~")
            else:
                literal = bool(_PROSE.search(word))
            words.append(word if literal else as_pattern(word))
            before = word
        return words

    def _mark_member_call(self, argv: Sequence[Word]) -> None:
        """Mark `ForEach-Object Delete`, which calls that method of each object."""
        first = next((word for word in argv[1:] if word[:1] != "-" or ":" in word), "{")
        member = first.lower()
        if first[:1] != "{" and member not in HARMLESS_METHODS | _COMMON_PROPERTIES:
            self._found.note("code", " ".join(argv))

    def _follow_directory(self, key: str, arguments: Sequence[Word], stdin: Word | None) -> None:
        found, target = self._found, None
        if key in _SET_LOCATION:
            target = _location(arguments) or stdin or UnknownWord("~")
        elif key in _PUSH_LOCATION:
            found.push_directory()
            target = _location(arguments) or stdin
        elif key in _POP_LOCATION:
            found.pop_directory()
        elif key in _SHORT_MOVES:
            target = _SHORT_MOVES[key]
        elif re.fullmatch("[a-z]:", key):
            target = ELSEWHERE
        if target:
            found.change_directory(ELSEWHERE if target in ("-", "+") else target, "~$")
            if _STOPS_ON_ERROR.search(" ".join(arguments)):
                found.end_statement(is_checked=True)


def _location(arguments: Sequence[Word]) -> Word | None:
    """Return the path among the arguments of Set-Location."""
    before = ""
    for word in arguments:
        if parameter := _PATH_PARAMETER.match(word):
            if value := word[parameter.end() :]:
                return like(word, value)
        elif (word == "-" or word[:1] != "-") and not _VALUE_PARAMETER.fullmatch(before):
            return word
        before = word
    return None


def _output(key: str, arguments: Sequence[Word]) -> list[Word] | None:
    """Return what `echo` or one of the cmdlets for paths puts out."""
    if key in ("get-location", "pwd", "gl") and not arguments:
        return [UnknownWord("$PWD")]
    names = [word.lower() for word in arguments if word.startswith("-")]
    values = [word for word in arguments if not word.startswith("-")]
    if key in ("echo", "write", "write-output") and not names:
        return values
    if len(values) == 1 and set(names) <= {"-path", "-literalpath", "-force", "-file", "-recurse"}:
        if key in ("resolve-path", "rvpa", "convert-path", "cvpa", "get-item", "gi"):
            return [UnknownWord(values[0])]
        if key in ("get-childitem", "gci", "dir", "ls"):  # the path may be a file or a folder
            below = "**/*" if "-recurse" in names else "*"
            return [UnknownWord(values[0]), UnknownWord(f"{values[0]}/{below}")]
    in_order = not names or (arguments[0].lower() == "-path" and names[1:] in ([], ["-childpath"]))
    if key == "join-path" and in_order and len(values) > 1:
        parts = [like(values[0], values[0].rstrip("/\\"))]
        for value in values[1:]:
            parts += [Word("/"), like(value, value.lstrip("/\\"))]
        return [joined(parts)]
    return None
