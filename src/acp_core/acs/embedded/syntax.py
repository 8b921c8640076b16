"""A parser for the subset of Rego v1 that the embedded engine runs. It refuses all else."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from acp_core.acs.embedded import UnsupportedError
from acp_core.acs.embedded.values import RegoSet, from_json
from acp_core.acs.results import Json

_TOKEN = re.compile(
    r"""(?P<gap>(?:[ \t\r\n]|\#[^\n]*)*+)
    (?: (?P<string>"(?:[^"\\\n]|\\.)*+") | (?P<raw>`[^`]*`)
      | (?P<number>\d+(?:\.\d+)?(?:[eE][-+]?\d+)?) | (?P<name>[A-Za-z_]\w*)
      | (?P<mark>:=|[=!<>]=|.) | (?P<end>\Z) )""",
    re.VERBOSE | re.ASCII,
)
_KEYWORDS = frozenset("as default else every if import in not package some with".split())
# These change nothing in Rego v1. A later keyword might.
_IDLE_IMPORTS = (
    "rego.v1",
    "future.keywords",
    *(f"future.keywords.{word}" for word in ("contains", "every", "if", "in")),
)
_CONSTANTS = {"true": True, "false": False, "null": None}
# From the loosest to the tightest.
_OPERATORS = (
    ("in",),
    ("==", "!=", "<", "<=", ">", ">="),
    ("|",),
    ("&",),
    ("+", "-"),
    ("*", "/", "%"),
)


class Node(NamedTuple):
    """An expression or a statement.

    | `kind` | `value` | `parts` |
    |---|---|---|
    | constant, name | the value, or the name | |
    | index | | the collection, the key |
    | call | the function's dotted name, or the operator | the arguments |
    | array, set, object | | the members; for an object, `[key, value]` arrays |
    | comprehension | array, set or object | the head, then the statements |
    | declare | | the names |
    | some, every | | the key, the value, the collection, then the statements of `every` |
    | not, with | | the statement |
    | :=, = | | the two sides |
    """

    kind: str
    place: str
    value: Json = None
    parts: tuple[Node, ...] = ()


class Branch(NamedTuple):
    """The head's value and the body of a rule, or of an `else`."""

    value: Node
    body: tuple[Node, ...]


class Rule(NamedTuple):
    """One definition of a rule. Its `kind` is value, set or object."""

    name: str
    place: str
    kind: str
    is_default: bool
    parameters: tuple[Node, ...]
    branches: list[Branch]


class Module(NamedTuple):
    """One file. `imports` has the path that each imported name stands for."""

    package: tuple[str, ...]
    imports: dict[str, tuple[str, ...]]
    rules: list[Rule]


class _Token(NamedTuple):
    kind: str
    text: str
    gap: str
    """The space and the comments in front."""
    place: str


def parse_module(text: str, file: str) -> Module:
    """Return the syntax tree of a Rego module. `file` names it in errors."""
    return _Parser(text, file).module()


def parse_query(text: str) -> Node:
    """Return the syntax tree of a Rego query."""
    return _Parser(text, "query").query()


def _tokens(text: str, file: str) -> Iterator[_Token]:
    line = 1
    for match in _TOKEN.finditer(text):
        kind = str(match.lastgroup)
        line += match["gap"].count("\n")
        yield _Token(kind, match[kind], match["gap"], f"{file}:{line}")
        line += match[kind].count("\n")


def _starts_with_union(node: Node) -> bool:
    is_operator = node.kind == "call" and any(node.value in level for level in _OPERATORS)
    if not (is_operator or node.kind in (":=", "=")):
        return False
    return node.value == "|" or _starts_with_union(node.parts[0])


class _Parser:
    """A recursive descent over the tokens of one text."""

    def __init__(self, text: str, file: str) -> None:
        self._tokens, self._position = list(_tokens(text, file)), 0

    @property
    def _next(self) -> _Token:
        return self._tokens[self._position]

    def _take(self) -> _Token:
        if self._next.kind == "end":
            raise self._unexpected()
        self._position += 1
        return self._tokens[self._position - 1]

    def _accept(self, *texts: str) -> bool:
        """Take the next token if it is one of these."""
        return self._next.text in texts and bool(self._take())

    def _accept_attached(self, text: str) -> bool:
        """Take the next token if it is this one, and has no space in front."""
        return not self._next.gap and self._accept(text)

    def _expect(self, text: str) -> None:
        if not self._accept(text):
            raise self._unexpected()

    def _unexpected(self) -> UnsupportedError:
        token = self._next
        what = "the end of the text" if token.kind == "end" else repr(token.text[:40])
        return UnsupportedError(f"{what} at this place", token.place)

    def _name(self, *, after_dot: bool = False) -> str:
        is_reserved = self._next.text in _KEYWORDS or self._next.text in _CONSTANTS
        if self._next.kind != "name" or (self._next.gap if after_dot else is_reserved):
            raise self._unexpected()
        return self._take().text

    def _path(self) -> tuple[str, ...]:
        names = [self._name()]
        while self._accept_attached("."):
            names.append(self._name(after_dot=True))
        return tuple(names)

    def query(self) -> Node:
        expression = self._expression()
        if self._next.kind != "end":
            raise self._unexpected()
        return expression

    def module(self) -> Module:
        self._expect("package")
        module = Module(self._path(), {}, [])
        while self._next.kind != "end":
            if "\n" not in self._next.gap:
                raise self._unexpected()
            if self._accept("import"):
                self._import(module.imports)
            else:
                module.rules.append(self._rule())
        return module

    def _import(self, imports: dict[str, tuple[str, ...]]) -> None:
        place, path = self._next.place, self._path()
        if ".".join(path) in _IDLE_IMPORTS:
            return
        name = self._name() if self._accept("as") else path[-1]
        if path[0] not in ("data", "input") or name in imports:
            raise UnsupportedError(f"the import of {'.'.join(path)}", place)
        imports[name] = path

    def _rule(self) -> Rule:
        place, is_default, name = self._next.place, self._accept("default"), self._name()
        kind, parameters = "value", tuple[Node, ...]()
        if self._next.text == ".":
            raise UnsupportedError("a rule with a dot in its name", place)
        if self._accept_attached("("):
            parameters = self._list(self._expression(), ")")
        if not parameters and self._accept("contains"):
            kind, branches = "set", [Branch(self._expression(), self._condition())]
        elif not parameters and self._accept_attached("["):
            key = self._expression()
            self._expect("]")
            value, body = self._branch()
            kind, branches = "object", [Branch(Node("array", place, None, (key, value)), body)]
        else:
            branches = [self._branch()]
            while self._accept("else"):
                branches.append(self._branch())
        return Rule(name, place, kind, is_default, parameters, branches)

    def _branch(self) -> Branch:
        if self._accept(":=", "="):
            return Branch(self._expression(), self._condition())
        if self._next.text not in ("if", "{"):
            raise self._unexpected()
        return Branch(Node("constant", self._next.place, True), self._condition())

    def _condition(self) -> tuple[Node, ...]:
        """Parse the `if` of a rule, if it has one."""
        if self._next.text == "{":
            raise UnsupportedError("a body without `if`, which is Rego v0", self._next.place)
        if not self._accept("if"):
            return ()
        if not self._accept("{"):
            return (self._statement(),)
        body = self._body("}")
        if _starts_with_union(body[0]):  # OPA reads `if { a | b }` as a comprehension
            raise UnsupportedError("a body that starts with a union", body[0].place)
        return body

    def _body(self, closer: str) -> tuple[Node, ...]:
        statements = [self._statement()]
        while not self._accept(closer):
            if not self._accept(";") and "\n" not in self._next.gap:
                raise self._unexpected()
            statements.append(self._statement())
        return tuple(statements)

    def _statement(self) -> Node:
        place = self._next.place
        if self._next.text in ("some", "every"):
            statement = self._quantifier()
        elif self._accept("not"):
            statement = Node("not", place, None, (self._equation(),))
        else:
            statement = self._equation()
        # Translation refuses `with`, but the policy's own tests may lie beside it and use it.
        while self._accept("with"):
            self._term()
            self._expect("as")
            self._expression()
            statement = Node("with", place, None, (statement,))
        return statement

    def _quantifier(self) -> Node:
        place, keyword = self._next.place, self._take().text
        names = [self._term()]
        while self._accept(","):
            names.append(self._term())
        if keyword == "some" and self._next.text != "in":
            return Node("declare", place, None, tuple(names))
        if len(names) > 2:
            raise self._unexpected()
        self._expect("in")
        key = names[0] if len(names) == 2 else Node("name", place, "_")
        parts = (key, names[-1], self._expression(1))
        if keyword == "some":
            return Node("some", place, None, parts)
        self._expect("{")
        return Node("every", place, None, (*parts, *self._body("}")))

    def _equation(self) -> Node:
        left = self._expression()
        if self._next.text not in (":=", "="):
            return left
        return Node(self._take().text, left.place, None, (left, self._expression()))

    def _expression(self, level: int = 0, first: Node | None = None) -> Node:
        """Parse operators from one level of precedence on. The `first` term may be parsed."""
        if level == len(_OPERATORS):
            return first or self._term()
        left = self._expression(level + 1, first)
        while self._next.text in _OPERATORS[level]:
            if "\n" in self._next.gap:
                raise UnsupportedError("a line that starts with an operator", self._next.place)
            left = Node("call", left.place, self._take().text, (left, self._expression(level + 1)))
        return left

    def _term(self) -> Node:
        """Parse an operand, with the keys and the arguments that follow it."""
        node = self._operand()
        dotted_name = node.value if node.kind == "name" else None
        while True:
            if self._accept_attached("."):
                key = Node("constant", node.place, self._name(after_dot=True))
                node = Node("index", node.place, None, (node, key))
                dotted_name = dotted_name and f"{dotted_name}.{key.value}"
            elif self._accept_attached("["):
                node = Node("index", node.place, None, (node, self._expression()))
                self._expect("]")
                dotted_name = None
            elif dotted_name and self._accept_attached("("):
                arguments = () if self._accept(")") else self._list(self._expression(), ")")
                if dotted_name == "set" and not arguments:
                    node = Node("constant", node.place, RegoSet(()))
                else:
                    node = Node("call", node.place, dotted_name, arguments)
                dotted_name = None
            else:
                return node

    def _operand(self) -> Node:
        """Parse a name, a constant, a collection or an expression in parentheses."""
        token = self._next
        if self._accept("("):
            inner = self._expression()
            self._expect(")")
            return inner
        if self._accept("["):
            return self._array(token.place)
        if self._accept("{"):
            return self._set_or_object(token.place)
        if self._accept(*_CONSTANTS):
            return Node("constant", token.place, _CONSTANTS[token.text])
        if token.kind == "raw":
            return Node("constant", token.place, self._take().text[1:-1])
        if token.kind == "name":
            return Node("name", token.place, self._name())
        sign = "-" if self._accept("-") else ""
        try:
            value = from_json(sign + self._next.text)
        except ValueError:
            raise self._unexpected() from None
        self._take()
        return Node("constant", token.place, value)

    def _list(self, first: Node, closer: str) -> tuple[Node, ...]:
        """Parse the rest of a list with commas."""
        members = [first]
        while self._accept(",") and self._next.text != closer:
            members.append(self._expression())
        self._expect(closer)
        return tuple(members)

    def _array(self, place: str) -> Node:
        if self._accept("]"):
            return Node("constant", place, [])
        first = self._term()
        if self._accept("|"):
            return Node("comprehension", place, "array", (first, *self._body("]")))
        return Node("array", place, None, self._list(self._expression(0, first), "]"))

    def _set_or_object(self, place: str) -> Node:
        """Parse what follows `{`: a set, an object, or a comprehension of either."""
        if self._accept("}"):
            return Node("constant", place, {})
        first = self._term()
        if self._accept("|"):
            return Node("comprehension", place, "set", (first, *self._body("}")))
        first = self._expression(0, first)
        if not self._accept(":"):
            return Node("set", place, None, self._list(first, "}"))
        value = self._term()
        if self._accept("|"):
            head = Node("array", place, None, (first, value))
            return Node("comprehension", place, "object", (head, *self._body("}")))
        pairs = [Node("array", place, None, (first, self._expression(0, value)))]
        while self._accept(",") and self._next.text != "}":
            key = self._expression()
            self._expect(":")
            pairs.append(Node("array", place, None, (key, self._expression())))
        self._expect("}")
        return Node("object", place, None, tuple(pairs))
