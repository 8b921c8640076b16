"""The front end for bash: walking the grammar's tree, and handing on each command in it."""

from __future__ import annotations

import re
from functools import cache

from acp_core.shell.context import ELSEWHERE, Failure, Input
from acp_core.shell.tokens import ASSIGNMENT, Reader
from acp_core.word import UnknownWord, joined, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from tree_sitter import Language, Node

    from acp_core.shell.context import Context
    from acp_core.shell.steps import Findings, Step
    from acp_core.shell.tokens import Outline, Run
    from acp_core.shell.words import Raw
    from acp_core.word import Word

    Follow = Callable[[Sequence[Word], Context, Input, int], Step]
    """Notes a command, at some depth of nesting, and goes on into whatever it runs."""

# After a syntax error, tree-sitter takes time that grows with the square of these counts.
MAX_PIPES, MAX_BLOCKS = 2000, 8000
_MAX_PLAIN_TOKENS, _MAX_NAME, _MAX_PUSHED = 1000, 100, 32
_ENDS, _PIPES = (";", "&", "\n"), ("|", "|&")
_SEPARATORS = (*_ENDS, "&&", "||")
_SUBSHELLS = ("subshell", "function_definition")
_CHAINS = ("program", "list", "pipeline", "redirected_statement", "negated_command")
# The nodes that hold statements, each of which runs even if the one before it fails.
_BLOCKS = ("program", "subshell", "compound_statement", "do_group", "else_clause", "case_item")
_CONDITIONALS = ("if_statement", "elif_clause", "while_statement")
_BRANCHES = ("if_statement", "case_statement", "while_statement", "for_statement")
_LATER_BRANCHES = ("elif_clause", "else_clause", "case_item")
# A failure counts as dealt with if one of these follows `||`.
_LEAVING = ("exit", "return", "break", "continue", "die")
# A `cd` that waits only for these, as in `mkdir -p a && cd a`, is taken to run.
_PREPARING = ("cd", "pushd", "mkdir", "mktemp", "rm", "cp", "touch", "git", "echo", "export", "set")
# What the redirections come to that do not replace their file.
_PLAIN_OPERATORS = {"<": ["<"], "<>": ["<", ">>"], ">>": [">>"], "&>>": [">>"]}
_DECLARATIONS = ("export", "declare", "local", "readonly", "typeset")


@cache
def _bash() -> Language:
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Language(tree_sitter_bash.language())


class _Pipes:
    """Where the pipes of an outline are, and each `&`.

    The tree cannot say: tree-sitter-bash 0.25 reads `a | b | c && d` as `a | (b | c && d)`.
    """

    def __init__(self, source: str) -> None:
        pipes = list(re.finditer(r"(?: >c\d+)? \|&? (?:\n )*", source))
        self._background = {found.start() for found in re.finditer(" & ", source)}
        self._starts, self._ends = {pipe.start() for pipe in pipes}, {pipe.end() for pipe in pipes}

    def feed(self, node: Node) -> bool:
        return node.start_byte in self._ends

    def fork(self, node: Node) -> bool:
        """Return whether a node gets a subshell, as part of a pipeline or in the background."""
        if node.end_byte in self._background:
            return True
        return node.type not in _CHAINS and (self.feed(node) or node.end_byte in self._starts)


class _EndOfStatement:
    """The point at which a failure in a statement is either dealt with or passed over."""

    def __init__(self, first_step: int, *, is_checked: bool) -> None:
        self.first_step, self.is_checked = first_step, is_checked


class _EndOfBranch:
    """The point after which the shell may also be where `other` is."""

    def __init__(self, other: Context) -> None:
        self.other = other


class BashReader:
    """Reads bash into `findings`."""

    def __init__(self, findings: Findings, follow: Follow) -> None:
        self._findings, self._follow = findings, follow
        self._printed: Word | None = None
        """What the last command is known to print."""

    def read(self, text: str, context: Context, depth: int) -> None:
        """Read a bash script, and add its steps and its gaps to the findings."""
        self._outline(Reader(text, self._findings.account, depth).outline(), context, depth)

    def _outline(self, outline: Outline, context: Context, depth: int) -> None:
        """Follow each command of an outline, in the context that its place there gives it."""
        _mark_conditional_runs(outline)
        if tokens := _as_plain_list(outline.tokens):
            return self._plain_list(tokens, outline, context, depth)
        root = self._tree(outline, context)
        if root is None:  # bash runs the lines before a mistake, and we may be the mistaken one
            for run in outline.runs:
                self._run(run, context, depth, piped=False)
            return
        pipes = _Pipes(" ".join(outline.tokens))
        waiting: list[tuple[Node | _EndOfStatement | _EndOfBranch, Context]] = [(root, context)]
        while waiting:
            item, context = waiting.pop()
            if isinstance(item, _EndOfStatement):
                self._end_statement(context, item.first_step, is_checked=item.is_checked)
                continue
            if isinstance(item, _EndOfBranch):
                context.may_also_be_in(item.other.directory, len(self._findings.steps))
                context.environment = tuple(
                    each for each in context.environment if each in item.other.environment
                )
                continue
            outer = context
            if item.type in _SUBSHELLS or pipes.fork(item):
                context = context.copy()
            if item.type == "function_definition":  # it may be called anywhere after this
                waiting.append((_EndOfBranch(context), outer))
            if item.type == "command" or not item.child_count:
                executes = item.type == "command"
                for run in _runs(item, outline):
                    self._run(run, context, depth, piped=pipes.feed(item), executes=executes)
                continue
            if item.type == "for_statement":
                self._loop(item, outline)
            children = self._children(item, context, outline)
            waiting += [(child, context) for child in reversed(children)]

    def _plain_list(
        self, tokens: list[str], outline: Outline, context: Context, depth: int
    ) -> None:
        """Read commands with only operators between them, as most lines are.

        That needs no grammar, whose import takes longer than all the rest of the analysis.
        """
        first_step = len(self._findings.steps)
        operators = [";", *tokens[1::2], ""]
        for run, before, after in zip(outline.runs, operators, operators[1:], strict=False):
            if before == "||":
                self._end_statement(context, first_step, is_checked=_leaves([run]))
            forks = before in _PIPES or after in _PIPES
            self._run(run, context.copy() if forks else context, depth, piped=before in _PIPES)
            if after in (";", "\n"):
                self._end_statement(context, first_step, is_checked=False)
                first_step = len(self._findings.steps)

    def _end_statement(self, context: Context, first_step: int, *, is_checked: bool) -> None:
        context.end_statement(range(first_step, len(self._findings.steps)), is_checked=is_checked)

    def _children(
        self, node: Node, context: Context, outline: Outline
    ) -> list[Node | _EndOfStatement | _EndOfBranch]:
        """Return a node's children in order, with a mark after each statement and branch."""
        items: list[Node | _EndOfStatement | _EndOfBranch] = []
        first_step, is_condition = len(self._findings.steps), node.type in _CONDITIONALS
        not_taken = [_EndOfBranch(context.copy())] if node.type in _BRANCHES else []
        for child in node.children:
            if child.type in ("then", "do_group"):
                is_condition = False
            elif child.type in _LATER_BRANCHES:
                items += not_taken
            elif child.type == "||":
                is_checked = _leaves(_runs(node.children[-1], outline))
                items.append(_EndOfStatement(first_step, is_checked=is_checked))
            if child.is_named:
                items.append(child)
                if node.type in _BLOCKS or node.type in _CONDITIONALS:
                    items.append(_EndOfStatement(first_step, is_checked=is_condition))
        return items + not_taken

    def _tree(self, outline: Outline, context: Context) -> Node | None:
        """Parse an outline, in which `c0`, `c1` and so on stand for its runs of words."""
        from tree_sitter import Parser

        tokens = outline.tokens
        pipes = sum(token in _PIPES for token in tokens)
        plain = sum(
            now == "\n" or now[-1].isdigit() or (now in _SEPARATORS and before[-1].isdigit())
            for before, now in zip(["\n", *tokens], tokens, strict=False)
        )
        if pipes > MAX_PIPES or len(tokens) - plain > MAX_BLOCKS:
            limit = f"more than {MAX_PIPES:,} pipes or {MAX_BLOCKS:,} keywords and brackets"
            self._findings.note("limit", limit)
            return None
        root = Parser(_bash()).parse(" ".join([*tokens, "\n"]).encode()).root_node
        if root.has_error:
            self._findings.note("syntax", outline.source, context)
            return None
        return root

    def _words(self, raw: Raw) -> list[Word]:
        words = raw.words()
        self._findings.account.spend(len(words) - 1)
        return words

    def _loop(self, node: Node, outline: Outline) -> None:
        """Note each value of a `for` loop as an assignment."""
        names = _words_in_field(node, "variable", outline)
        if len(names) != 1:  # a mistake, such as a missing `in`
            self._findings.note("syntax", " ".join(["for", *(name.text for name in names)]))
            return
        (name,) = names
        if len(name.text) >= _MAX_NAME:  # its uses stay unknown, and so are marked
            return
        for raw in _words_in_field(node, "value", outline):
            self._findings.assignments += (
                like(word, f"{name.text}={word}") for word in self._words(raw)
            )

    def _run(
        self, run: Run, context: Context, depth: int, *, piped: bool, executes: bool = True
    ) -> None:
        """Follow one simple command: its substitutions, redirections, assignments and words."""
        printed, steps = self._printed, self._findings.steps
        source = len(steps) - 1 if piped and steps else None
        for raw in (*run.words, *(target for _, _, target in run.redirections)):
            for inner in raw.inner:
                self._outline(inner, context.copy(), depth + 1)
        heredoc = self._redirect(run, context)
        stdin = Input(heredoc, printed if piped else None, source, is_piped=piped)
        if heredoc is None and not piped and context.stdin:
            stdin = context.stdin
        self._printed = None
        if run.is_test or not executes:
            return
        argv: list[Word] = []
        assignments: list[Word] = []
        has_command = False
        for raw in run.words:
            if has_command or not ASSIGNMENT.match(raw.masked()):
                has_command = True
                argv += self._words(raw)
            else:
                assignments.append(raw.whole())
                self._assign(assignments[-1], context)
        if argv:
            start, environment = context.directory, context.environment
            context.set_variables(assignments)
            step = self._follow(argv, context, stdin, depth)
            if assignments:  # they hold for this command alone
                context.environment = environment
            self._builtin(step, context)
            if step.invocation.program == "export" and not run.may_be_skipped:
                context.set_variables(list(filter(ASSIGNMENT.match, step.invocation.args)))
            if run.may_be_skipped and context.directory != start:
                context.may_fail(Failure(len(steps) - 1, directory=start))

    def _redirect(self, run: Run, context: Context) -> Word | None:
        """Note the files, and return the text of a heredoc on stdin."""
        heredoc = None
        for descriptor, operator, raw in run.redirections:
            is_text = operator.startswith("<<")
            if operator[0] == "<" and descriptor in ("", "0"):
                heredoc = raw.whole() if is_text else None
            if is_text:
                continue
            for path in self._words(raw):
                if not path.known:
                    self._findings.note("argument", path, context)
                if _names_a_file(operator, path):
                    for plain in _PLAIN_OPERATORS.get(operator, [">"]):
                        self._findings.redirections.append((path, plain, context.copy()))
        return heredoc

    def _assign(self, assignment: Word, context: Context) -> None:
        self._findings.assignments.append(assignment)
        name, _, value = assignment.partition("=")
        context.forget_variable(name)
        if not assignment.known and value.startswith(("$(mktemp", "`mktemp")):
            context.may_fail(Failure(len(self._findings.steps) - 1, variable=name))

    def _builtin(self, step: Step, context: Context) -> None:
        """Do what a command does to the shell itself. `command cd` and its like count too."""
        if step.invocation.program in ("command", "builtin", "time"):
            wrapped = self._findings.steps[-1]
            step = wrapped if wrapped.wrapper is step.wrapper else step
        invocation = step.invocation
        program, operands = invocation.program, invocation.operands
        if program in _DECLARATIONS:
            for word in filter(ASSIGNMENT.match, invocation.args):
                self._assign(word, context)
        elif program == "unset":
            for name in invocation.args:
                context.forget_variable(name)
        elif program == "popd":
            context.go_back(context.pushed[-1] if context.pushed and not operands else ELSEWHERE)
            context.pushed = context.pushed[:-1]
        elif program in ("cd", "pushd"):
            if program == "pushd":
                context.pushed = (*context.pushed, context.directory)[-_MAX_PUSHED:]
            if operands in (["-"], ["~-"]):
                context.go_back(context.previous)
            else:
                target = operands[0] if operands else UnknownWord("~")
                context.cd(target, len(self._findings.steps) - 1)
        elif program == "set":
            if invocation.has("e") or "errexit" in invocation.values("o"):
                context.stops_on_error = True
            if "+e" in invocation.args or "errexit" in invocation.values("plus-o"):
                context.stops_on_error = False
        elif program in ("echo", "printf"):
            self._printed = joined(operands)
        elif program == "cat" and not invocation.args:
            self._printed = step.stdin.heredoc


def _runs(node: Node, outline: Outline) -> list[Run]:
    """Return the runs of words that a node of the outline stands for."""
    names = (node.text or b"").replace(b">", b" ").split()
    return [outline.runs[int(name[1:])] for name in names if name[1:].isdigit()]


def _words_in_field(node: Node, field: str, outline: Outline) -> list[Raw]:
    parts = node.children_by_field_name(field)
    return [raw for part in parts for run in _runs(part, outline) for raw in run.words]


def _as_plain_list(tokens: list[str]) -> list[str]:
    """Return the tokens without blank lines, if commands and operators alternate. Else none."""
    if len(tokens) > _MAX_PLAIN_TOKENS or "&" in tokens:
        return []
    kept: list[str] = []
    for token in tokens:
        wants_command = len(kept) % 2 == 0
        if wants_command and token == "\n":
            continue
        is_command = token.startswith("c") and token[1:].isdigit()
        if not (is_command if wants_command else token in _SEPARATORS or token in _PIPES):
            return []
        kept.append(token)
    return kept if len(kept) % 2 or (kept and kept[-1] in _ENDS) else []


def _leaves(runs: list[Run]) -> bool:
    """Return whether some commands end the script or the loop, as in `cd build || exit`."""
    return any(raw.text in _LEAVING for run in runs for raw in run.words[:1])


def _mark_conditional_runs(outline: Outline) -> None:
    """Note which commands may well be skipped, by the `&&` or `||` before them."""
    is_doubtful, before = False, ";"
    for token in outline.tokens:
        if token.startswith("c") and token[1:].isdigit():
            run = outline.runs[int(token[1:])]
            run.may_be_skipped = is_doubtful = before == "||" or (before == "&&" and is_doubtful)
            first_word = run.words[0].text if run.words else ""
            if first_word not in _PREPARING and not ASSIGNMENT.match(first_word):
                is_doubtful = True
        if token != "\n" or before not in ("&&", "||"):
            before = token


def _names_a_file(operator: str, word: Word) -> bool:
    """Return whether a redirection's word is a file, and not a descriptor or a process."""
    if operator == "<&" or (operator, word) == (">&", "-"):
        return False
    if operator.endswith("&") and word.removesuffix("-").isdigit():
        return False
    return word.known or not word.startswith(("<(", ">("))
