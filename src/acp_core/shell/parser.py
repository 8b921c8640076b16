"""Walking the grammar's tree, and collecting the commands in it."""

from __future__ import annotations

import posixpath
from functools import cache

from acp_core.shell import wrappers
from acp_core.shell.options import Arguments
from acp_core.shell.script import Command, Redirection, Script, UnknownWord, Unresolved, Word, like
from acp_core.shell.tokens import ASSIGNMENT, MAX_DEPTH, Account, LimitError, Outline, Reader, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tree_sitter import Language, Node

    from acp_core.shell.words import Raw

MAX_LENGTH = 4 * 2**20
# After a syntax error, tree-sitter takes time that grows with the square of these counts.
MAX_PIPES, MAX_BLOCKS = 2000, 8000
_MAX_PATH = 1024
_SEPARATORS = (";", "&", "&&", "||", "\n")
_OWN_DIRECTORY = ("subshell", "pipeline", "function_definition")
_DECLARATIONS = ("export", "declare", "local", "readonly", "typeset")
_ELSEWHERE = UnknownWord("$OLDPWD")


def parse_shell(text: str) -> Script:
    """Work out what bash would do with `text`. This never runs anything, and never raises."""
    if len(text) > MAX_LENGTH:
        return Script(unresolved=(Unresolved("limit", f"longer than {MAX_LENGTH:,} characters"),))
    walk = _Walk(len(text))
    try:
        walk.code(text.replace("\0", ""), _Shell(Word(".")), 0)
    except LimitError as error:
        walk.note("limit", str(error))
    for each in walk.account.errors:
        walk.note("syntax", each)
    return Script(
        tuple(walk.commands),
        tuple(walk.redirections),
        tuple(walk.assignments),
        tuple(Unresolved(*each) for each in walk.unresolved),
    )


@cache
def _bash() -> Language:
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Language(tree_sitter_bash.language())


class _Shell:
    """What a `cd` changes. A subshell has its own."""

    def __init__(self, directory: Word) -> None:
        self.directory = directory

    def moved(self, path: Word) -> Word:
        if path[:1] == "/" or (not path.known and path[:1] in "~$`"):
            return path if len(path) < _MAX_PATH else _ELSEWHERE
        joined = f"{self.directory}/{path}".removeprefix("./")
        if len(joined) > _MAX_PATH:
            return _ELSEWHERE
        known = path.known and self.directory.known
        return Word(posixpath.normpath(joined or ".")) if known else UnknownWord(joined)


class _Walk:
    def __init__(self, length: int) -> None:
        self.commands: list[Command] = []
        self.redirections: list[Redirection] = []
        self.assignments: list[Word] = []
        self.unresolved: dict[tuple[str, str], None] = {}
        self.account = Account()
        self._room = MAX_DEPTH * length + 4096
        """How much more text may be read, since code in a string is read once more."""
        self._printed: Word | None = None
        """What the last command is known to print."""

    def note(self, kind: str, text: str) -> None:
        self.unresolved[kind, str(text)] = None

    def code(self, text: str, shell: _Shell, depth: int) -> None:
        self._room -= len(text)
        if self._room < 0:
            raise LimitError(f"nested more than {MAX_DEPTH} levels deep")
        self._outline(Reader(text, self.account, depth).outline(), shell, depth)

    def _outline(self, outline: Outline, shell: _Shell, depth: int) -> None:
        if len(outline.tokens) == len(outline.runs) == 1:  # no grammar is needed for one command
            return self._run(outline.runs[0], shell, depth, piped=False)
        root = self._tree(outline)
        if root is None:  # bash runs the lines before a mistake, and we may be the mistaken one
            for run in outline.runs:
                self._run(run, shell, depth, piped=False)
            return
        # Each node with its shell, whether that is a new one, and whether a pipe feeds it.
        waiting = [(root, shell, False, False)]
        while waiting:
            node, shell, forks, piped = waiting.pop()
            shell = _Shell(shell.directory) if forks else shell
            kind = node.type
            if kind == "command" or not node.child_count:
                for run in _runs(node, outline):
                    self._run(run, shell, depth, piped=piped, executes=kind == "command")
                continue
            if kind == "for_statement":
                self._loop(node, outline)
            children = node.named_children
            waiting += [
                (
                    child,
                    shell,
                    kind == "pipeline" or child.type in _OWN_DIRECTORY,
                    kind == "pipeline" and i > 0,
                )
                for i, child in reversed(list(enumerate(children)))
            ]

    def _tree(self, outline: Outline) -> Node | None:
        from tree_sitter import Parser

        tokens = outline.tokens
        pipes = sum(token in ("|", "|&") for token in tokens)
        plain = sum(
            now == "\n" or now[-1].isdigit() or (now in _SEPARATORS and before[-1].isdigit())
            for before, now in zip(["\n", *tokens], tokens, strict=False)
        )
        if pipes > MAX_PIPES or len(tokens) - plain > MAX_BLOCKS:
            self.note(
                "limit", f"more than {MAX_PIPES:,} pipes or {MAX_BLOCKS:,} keywords and brackets"
            )
            return None
        root = Parser(_bash()).parse(" ".join([*tokens, "\n"]).encode()).root_node
        if root.has_error:
            self.note("syntax", outline.source)
        return None if root.has_error else root

    def _words(self, raw: Raw) -> list[Word]:
        words = raw.words()
        self.account.spend(len(words) - 1)
        return words

    def _loop(self, node: Node, outline: Outline) -> None:
        (name,), values = (
            [
                w
                for part in node.children_by_field_name(field)
                for r in _runs(part, outline)
                for w in r.words
            ]
            for field in ("variable", "value")
        )
        if len(name.text) < 100:
            words = (word for raw in values for word in self._words(raw))
            self.assignments += (like(word, f"{name.text}={word}") for word in words)

    def _run(
        self, run: Run, shell: _Shell, depth: int, *, piped: bool, executes: bool = True
    ) -> None:
        feed, raws = self._printed if piped else None, run.words
        for raw in (*raws, *(target for _, _, target in run.redirections)):
            for inner in raw.inner:
                self._outline(inner, _Shell(shell.directory), depth + 1)
        stdin = self._redirect(run, shell)
        self._printed = None
        if run.is_test or not executes:
            return
        count = next((i for i, r in enumerate(raws) if not ASSIGNMENT.match(r.masked())), len(raws))
        self.assignments += (raw.whole() for raw in raws[:count])
        argv = [word for raw in raws[count:] for word in self._words(raw)]
        for word in argv[1:]:
            if not word.known:
                self.note("argument", word)
        self._command(argv, shell, depth, stdin, feed)
        if argv[:1] in (["echo"], ["printf"]) or argv == ["cat"]:
            self._printed = (
                stdin if argv == ["cat"] else _joined(Arguments(argv[1:], in_order=True).operands)
            )

    def _redirect(self, run: Run, shell: _Shell) -> Word | None:
        """Note the files, and return the text on stdin."""
        stdin = None
        for descriptor, operator, raw in run.redirections:
            is_text = operator.startswith("<<")
            if operator[0] == "<" and descriptor in ("", "0"):
                stdin = raw.whole() if is_text else None
            for path in () if is_text else self._words(raw):
                duplicates = operator[-1] == "&" and path.removesuffix("-").isdigit()
                if not path.known:
                    self.note("argument", path)
                if (
                    duplicates
                    or operator == "<&"
                    or (operator, path) == (">&", "-")
                    or (path[:2] in ("<(", ">(") and not path.known)
                ):
                    continue
                ways = {"<": [False], "<>": [False, True]}.get(operator, [True])
                self.redirections += (Redirection(path, shell.directory, way) for way in ways)
        return stdin

    def _command(
        self, argv: Sequence[Word], shell: _Shell, depth: int, stdin: Word | None, feed: Word | None
    ) -> None:
        if not argv:
            return
        if depth > MAX_DEPTH:
            raise LimitError(f"nested more than {MAX_DEPTH} levels deep")
        command = Command(tuple(argv), shell.directory, stdin)
        self.commands.append(command)
        program = command.program
        if not argv[0].known and (argv[0][:2] != "~/" or _expands(argv[0][2:])):
            self.note("command", argv[0])
        elif not argv[0].known:
            self.note("argument", argv[0])
        if program in _DECLARATIONS:
            self.assignments += (word for word in argv[1:] if ASSIGNMENT.match(word))
        elif program in ("cd", "pushd", "popd"):
            target = next(iter(Arguments(argv[1:]).operands), UnknownWord("~"))
            returns = target == "-" or program == "popd"
            shell.directory = _ELSEWHERE if returns else shell.moved(target)

        inner = (
            shell if program in ("eval", "command", "builtin", "time") else _Shell(shell.directory)
        )
        for kind, words in wrappers.runs(command):
            if kind == "directory":
                inner.directory = inner.moved(words[0])
            elif kind == "argv":
                self.account.spend(len(words))
                for word in words[1:]:
                    if not word.known:
                        self.note("argument", word)
                self._command(words, inner, depth + 1, stdin, feed)
            elif kind in ("script", "foreign"):
                self.note("script" if kind == "script" else "code", " ".join(words))
            else:
                code = _joined(words) if kind == "code" else feed if stdin is None else stdin
                if code is None or not code.known or (kind == "stdin" and stdin is None):
                    self.note("code", " ".join(argv))
                if code:  # with an expansion in it, this is a guess, and better than none
                    self.code(code, inner, depth + 1)


def _runs(node: Node, outline: Outline) -> list[Run]:
    names = (node.text or b"").replace(b">", b" ").split()
    return [outline.runs[int(name[1:])] for name in names if name[1:].isdigit()]


def _joined(words: Sequence[Word]) -> Word:
    return (Word if all(word.known for word in words) else UnknownWord)(" ".join(words))


def _expands(text: str) -> bool:
    return any(char in text for char in "$`*?[{")
