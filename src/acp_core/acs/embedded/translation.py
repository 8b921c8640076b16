"""Rewriting a policy as one module of plain statements, on which rego-cpp agrees with OPA.

Each statement does one thing, to variables that are already bound: it takes a member, iterates,
compares for equality, builds a collection or calls a function. `not` and `every` become
comprehensions. Only the rules that the query reaches are translated.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import count

from acp_core.acs.embedded import PolicyError, UnsupportedError
from acp_core.acs.embedded.functions import FUNCTIONS
from acp_core.acs.embedded.sources import Sources
from acp_core.acs.embedded.symbols import Symbols
from acp_core.acs.embedded.syntax import Branch, Module, Node, Rule
from acp_core.acs.embedded.values import type_name
from acp_core.acs.results import Json

Path = tuple[str, ...]

# rego-cpp cannot call Python. So `builtin` looks its answer up in the input, and if the answer is
# not there yet, prints the call and is undefined. Objects are searched from end to end, so the
# answers are filed under the first digits of a hash.
_PRELUDE = """package policy
builtin(call) := value if {
  hash := crypto.sha256(sprintf("%v", [call]))
  found := answer(hash, call)
  value := unpacked(found)
}
unpacked(found) := value if {
  value := found[0]
} else := value if {
  members := found.members
  value := {member | some member in members}
}
answer(hash, call) := found if {
  first := substring(hash, 0, 1)
  second := substring(hash, 1, 1)
  found := input.answers[first][second][hash]
} else := [] if {
  print("call", hash, call)
}
"""
QUERY = "data.policy.report"
"""It prints `results` and the array of the query's values."""


def translate(sources: Sources, query: Node, symbols: Symbols) -> str:
    """Return the module that evaluates a query."""
    program = _Program(sources, symbols)
    body = _Body(program, Module((), {}, []))
    results = body.value(Node("comprehension", query.place, "results", (query,)))
    body.lines.append(f'print("results", {results})')
    return "\n".join((_PRELUDE, *program.definitions, f"report if {{\n{body.text}\n}}"))


class _Program:
    """The rules of all modules, each of which is translated when it is first used."""

    def __init__(self, sources: Sources, symbols: Symbols) -> None:
        self.symbols = symbols
        self.definitions: list[str] = []
        self.rules: dict[Path, list[tuple[Module, Rule]]] = defaultdict(list)
        self.packages: set[Path] = {("data",)}
        """The path of each package, and of everything above one."""
        self._numbers = count()
        self._names: dict[Path, str] = {}
        self._in_progress: set[Path] = set()
        for module in sources.modules:
            package = ("data", *module.package)
            self.packages.update(package[:end] for end in range(1, len(package) + 1))
            for rule in module.rules:
                if rule.name in ("input", "data") or rule.name in module.imports:
                    raise UnsupportedError(f"a rule that hides {rule.name}", rule.place)
                self.rules[(*package, rule.name)].append((module, rule))
        for path in self.rules:
            if path in self.packages or _overlaps(sources.data, path[1:]):
                raise PolicyError(f"{'.'.join(path)} is a rule, and also a package or data")

    def new_name(self) -> str:
        return f"v{next(self._numbers)}"

    def rule(self, path: Path, arity: int, place: str) -> str:
        """Return the new name of a rule that is used with this many arguments."""
        if any(len(rule.parameters) != arity for _, rule in self.rules[path]):
            raise UnsupportedError(f"{path[-1]} with {arity} arguments", place)
        if path in self._in_progress:
            raise PolicyError(f"{place}: {path[-1]} is recursive")
        if path not in self._names:
            self._in_progress.add(path)
            self._names[path] = self._define(self.rules[path], arity)
            self._in_progress.remove(path)
        return self._names[path]

    def _define(self, rules: list[tuple[Module, Rule]], arity: int) -> str:
        """Translate every definition of one rule, and return its new name."""
        last = rules[-1][1]
        defaults = [(module, rule) for module, rule in rules if rule.is_default]
        if len(defaults) > 1 or any(rule.kind != last.kind for _, rule in rules):
            raise PolicyError(f"{last.place}: the definitions of {last.name} conflict")
        if any(rule.kind != "value" or rule.branches[0].body for _, rule in defaults):
            raise UnsupportedError("a default with a key or a body", last.place)
        name, arguments = self.new_name(), [self.new_name() for _ in range(arity)]
        signature = f"({', '.join(arguments)})" if arguments else ""
        sign = ":=" if last.kind == "value" else "contains"

        def branches(module: Module, rule: Rule) -> str:
            texts = (_Body(self, module).branch(rule, each, arguments) for each in rule.branches)
            return " else := ".join(texts)

        for module, rule in rules:
            if not rule.is_default or len(rules) == 1:
                self.definitions.append(f"{name}{signature} {sign} {branches(module, rule)}")
        if last.kind == "object":
            rest = f"builtin([{self.symbols.write('<object>')}, {name}])"
            otherwise = ""
        elif defaults and len(rules) > 1:
            rest, otherwise = name + signature, f" else := {branches(*defaults[0])}"
        else:
            return name
        outer, value = self.new_name(), self.new_name()
        self.definitions.append(
            f"{outer}{signature} := {value} if {{\n{value} := {rest}\n}}{otherwise}"
        )
        return outer


class _Body:
    """The statements of one rule or comprehension, and the variables that they have bound."""

    def __init__(self, program: _Program, module: Module, outer: _Body | None = None) -> None:
        self._program, self._module, self._outer = program, module, outer
        self._write = program.symbols.write
        self.lines: list[str] = []
        self._variables: dict[str, str | None] = {}
        """What stands for each variable. None means that it is declared and not yet bound."""
        self._bound_inside: set[str] = set()
        """The undeclared variables that comprehensions in this body have bound."""
        self._keeps_order = False
        self._last_loop = "0"
        self._has_iterated = False
        """Whether a reference in the current statement iterates."""
        self._is_negated = False

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def branch(self, rule: Rule, branch: Branch, arguments: list[str]) -> str:
        """Return `VALUE if { BODY }` for one branch of a rule."""
        self._declare(*rule.parameters)
        for parameter, argument in zip(rule.parameters, arguments, strict=True):
            self._match(parameter, argument)
        for statement in branch.body:
            self._statement(statement)
        value = self._assign(self.value(branch.value))
        return f"{value} if {{\n{self.text}\n}}"

    # Variables

    def _owner(self, name: str) -> _Body | None:
        """Return the innermost body that has a variable."""
        if name in self._variables:
            return self
        return self._outer._owner(name) if self._outer else None

    def _global_path(self, name: str) -> Path | None:
        """Return the path that a name stands for, unless the name is a variable."""
        if self._owner(name):
            return None
        if name in self._module.imports:
            return self._module.imports[name]
        if name in ("input", "data"):
            return (name,)
        path = ("data", *self._module.package, name)
        return path if path in self._program.rules else None

    def _is_unbound(self, node: Node) -> bool:
        if node.kind != "name":
            return False
        if owner := self._owner(node.value):
            return owner._variables[node.value] is None
        return self._global_path(node.value) is None

    def _has_unbound(self, pattern: Node) -> bool:
        if pattern.kind in ("array", "object"):
            return any(map(self._has_unbound, pattern.parts))
        return self._is_unbound(pattern)

    def _declare(self, *patterns: Node) -> None:
        for name, place in dict(pair for each in patterns for pair in _names(each)).items():
            if name in self._variables or name in ("input", "data"):
                raise UnsupportedError(f"declaring {name} again", place)
            self._variables[name] = None

    def _bind(self, node: Node, value: str) -> None:
        name, owner = node.value, self._owner(node.value)
        # OPA would reorder the statements, so that the comprehension sees the outer variable.
        if self._is_negated or name in self._bound_inside or owner not in (self, None):
            raise UnsupportedError(f"using {name} before it is bound", node.place)
        if name == "_":
            return
        self._variables[name] = value
        outer = self._outer
        while outer and not owner:
            outer._bound_inside.add(name)
            outer = outer._outer

    def _assign(self, expression: str) -> str:
        variable = self._program.new_name()
        self.lines.append(f"{variable} := {expression}")
        return variable

    def _match(self, pattern: Node, value: str) -> None:
        """Bind the unbound variables of a pattern to a value, and require the rest to be equal."""
        if self._is_unbound(pattern):
            return self._bind(pattern, value)
        if not self._has_unbound(pattern):
            return self.lines.append(f"{self.value(pattern)} == {value}")
        if pattern.kind != "array":
            raise UnsupportedError("a pattern that is an object", pattern.place)
        array = self._builtin("<array of>", value, str(len(pattern.parts)))
        for index, member in enumerate(pattern.parts):
            self._match(member, self._assign(f"{array}[{index}]"))

    # Statements

    def _statement(self, node: Node) -> None:
        """Translate one statement of a rule's body, and add it to `lines`."""
        self._has_iterated = False
        if node.kind == "declare":
            self._declare(*node.parts)
        elif node.kind == "some":
            self._iterate(node, self.value(node.parts[2]))
        elif node.kind == "every":
            self._every(node)
        elif node.kind == "not":
            self._not(node.parts[0])
        elif node.kind == ":=":
            value = self.value(node.parts[1])
            if node.parts[0].kind not in ("name", "array"):
                raise UnsupportedError("assigning to this", node.place)
            self._declare(node.parts[0])
            self._match(node.parts[0], value)
        elif node.kind == "=":
            left, right = node.parts
            pattern, other = (left, right) if self._has_unbound(left) else (right, left)
            self._match(pattern, self.value(other))
        elif self._is_builtin(node, "walk") and len(node.parts) == 2:
            pairs = self._builtin("<walk>", self.value(node.parts[0]))
            self._match(node.parts[1], self._members(pairs, in_order=self._keeps_order)[1])
        elif node.kind == "call" and node.value in ("==", "!="):
            left_value, right_value = map(self.value, node.parts)
            self.lines.append(f"{left_value} {node.value} {right_value}")
        elif not self._is_builtin(node, "print"):  # nobody would see what it prints
            self.lines.append(f"{self.value(node)} != false")

    def _is_builtin(self, node: Node, name: str) -> bool:
        return node.kind == "call" and node.value == name and not self._global_path(name)

    def _members(self, collection: str, *, in_order: bool) -> tuple[str, str]:
        """Iterate over a collection, and return the variables for its key and its value."""
        key, value = self._program.new_name(), self._program.new_name()
        if not in_order:
            # rego-cpp cannot parse `some key, value in` inside a comprehension.
            members = self._assign(collection)
            self.lines += [f"some {key}", f"{value} := {members}[{key}]"]
            return key, value
        # rego-cpp goes through sets and objects in the order of insertion, and OPA sorts them.
        pairs = self._builtin("<pairs>", collection)
        # It would also swap two loops, unless the second depends on the first.
        pairs = self._assign(f"[{pairs}, {self._last_loop}]") + "[0]"
        self._last_loop, pair = self._members(pairs, in_order=False)
        return self._assign(f"{pair}[0]"), self._assign(f"{pair}[1]")

    def _iterate(self, node: Node, collection: str) -> None:
        key, value = self._members(collection, in_order=self._keeps_order)
        self._declare(*node.parts[:2])
        self._match(node.parts[0], key)
        self._match(node.parts[1], value)

    def _inner(self) -> _Body:
        return _Body(self._program, self._module, self)

    def _require_failure(self, inner: _Body) -> None:
        successes = self._assign(f"[1 |\n{inner.text or 'true'}\n]")
        self.lines.append(f"{successes} == []")

    def _every(self, node: Node) -> None:
        if any(part.kind != "name" for part in node.parts[:2]):
            raise UnsupportedError("a pattern after `every`", node.place)
        collection = self._builtin("<collection>", self.value(node.parts[2]))
        counterexample = self._inner()
        counterexample._iterate(node, collection)
        body = counterexample._inner()
        for statement in node.parts[3:]:
            body._statement(statement)
        counterexample._require_failure(body)
        self._require_failure(counterexample)

    def _not(self, node: Node) -> None:
        """Negate a statement.

        OPA evaluates arguments and keys outside the negation, so `not f(input.missing)` fails.
        A reference that stands alone or beside `==` is inside, so `not input.missing == 1` holds.
        """
        inner = self._inner()
        inner._is_negated = self._is_negated = True
        if node.kind == "=" or (node.kind == "call" and node.value == "=="):
            left, right = (inner._operand(part, self) for part in node.parts)
            inner.lines.append(f"{left} == {right}")
        elif node.kind == "call":
            inner.lines.append(f"{inner._call(node, self)} != false")
        else:
            inner.lines.append(f"{inner._operand(node, self)} != false")
        self._is_negated = False
        self._require_failure(inner)

    def _operand(self, node: Node, outside: _Body) -> str:
        if node.kind in ("name", "index"):
            return self._reference(node, outside)
        return outside.value(node)

    # Expressions

    def value(self, node: Node) -> str:
        """Add the statements that evaluate an expression. Return a term that holds its value."""
        if node.kind == "constant":
            return self._write(node.value)
        if node.kind in ("name", "index"):
            return self._reference(node, self)
        if node.kind == "call":
            return self._call(node, self)
        if node.kind == "comprehension":
            return self._comprehension(node)
        if node.kind == "object":
            return self._object(node)
        if node.kind not in ("array", "set"):
            raise UnsupportedError(f"`{node.kind}` at this place", node.place)
        members = ", ".join(map(self.value, node.parts))
        return self._assign(f"[{members}]" if node.kind == "array" else f"{{{members}}}")

    def _object(self, node: Node) -> str:
        keys = [pair.parts[0] for pair in node.parts]
        plain = {key.value for key in keys if key.kind == "constant" and isinstance(key.value, str)}
        if len(plain) != len(keys):
            return self._builtin("<object>", self.value(node._replace(kind="array")))
        pairs = (": ".join(map(self.value, pair.parts)) for pair in node.parts)
        return self._assign("{" + ", ".join(pairs) + "}")

    def _comprehension(self, node: Node) -> str:
        head, *statements = node.parts
        inner = self._inner()
        inner._keeps_order = node.value == "array"
        for statement in statements:
            inner._statement(statement)
        inner._has_iterated = False
        member = inner._assign(inner.value(head))
        if node.value == "set":
            return self._assign(f"{{{member} |\n{inner.text}\n}}")
        array = self._assign(f"[{member} |\n{inner.text}\n]")
        return self._builtin("<object>", array) if node.value == "object" else array

    def _reference(self, node: Node, outside: _Body) -> str:
        """Evaluate `root[key][key]...`. The root and the keys are evaluated in `outside`."""
        keys: list[Node] = []
        while node.kind == "index":
            node, key = node.parts
            keys.insert(0, key)
        if node.kind != "name":
            value = outside._assign(outside.value(node))
        elif path := self._global_path(node.value):
            keys[:0] = [Node("constant", node.place, name) for name in path[1:]]
            value = self._document(path[0], keys, node.place)
        elif (owner := self._owner(node.value)) and (bound := owner._variables[node.value]):
            value = self._assign(bound) if keys else bound
        else:
            raise UnsupportedError(f"using {node.value} before it is bound", node.place)
        if self._keeps_order and any(map(self._is_unbound, keys)):
            if self._has_iterated:
                raise UnsupportedError("two loops in one statement that fills an array", node.place)
            self._has_iterated = True
        steps = ""
        for key in keys:
            if self._is_unbound(key):
                found, value = self._members(value + steps, in_order=self._keeps_order)
                self._bind(key, found)
                steps = ""
            else:
                steps += f"[{outside.value(key)}]"
        return self._assign(value + steps) if keys or not value.isalnum() else value

    def _document(self, root: str, keys: list[Node], place: str) -> str:
        """Return the input, the data or a rule. Remove the keys that lead to the rule."""
        if root == "input":
            return "input.given"
        path: Path = ("data",)
        for key in keys:
            if path not in self._program.packages or not isinstance(key.value, str):
                break
            if key.kind != "constant":
                break
            path = (*path, key.value)
        if path in self._program.packages:
            raise UnsupportedError(f"reading {'.'.join(path)} other than by a name in it", place)
        if path not in self._program.rules:
            return "input.stored"
        del keys[: len(path) - 1]
        return self._assign(self._program.rule(path, 0, place))

    def _call(self, node: Node, outside: _Body) -> str:
        """Call a function or an operator. The arguments are evaluated in `outside`."""
        name, arguments = node.value, [outside.value(part) for part in node.parts]
        if name in ("==", "!=", "in"):
            return self._assign(f"({arguments[0]} {name} {arguments[1]})")
        first, *rest = name.split(".")
        path = (*(self._global_path(first) or ()), *rest)
        if path in self._program.rules and arguments:
            if name in FUNCTIONS:
                raise UnsupportedError(f"a function that hides the built-in {name}", node.place)
            function = self._program.rule(path, len(arguments), node.place)
            return self._assign(f"{function}({', '.join(arguments)})")
        if name not in FUNCTIONS:
            raise UnsupportedError(f"the function {name}", node.place)
        if self._global_path(first):
            raise UnsupportedError(f"{name} where {first} is also a rule or an import", node.place)
        _check_arguments(node)
        return self._builtin(name, *arguments)

    def _builtin(self, name: str, *arguments: str) -> str:
        return self._assign(f"builtin([{', '.join((self._write(name), *arguments))}])")


def _check_arguments(call: Node) -> None:
    """Raise for a call that can never work, which would otherwise just be undefined."""
    wanted = FUNCTIONS[call.value].types
    if len(wanted) != len(call.parts):
        raise UnsupportedError(f"{call.value} with {len(call.parts)} arguments", call.place)
    for types, argument in zip(wanted, call.parts, strict=True):
        given = type_name(argument.value) if argument.kind == "constant" else argument.kind
        if given not in (*types, "name", "index", "call", "comprehension"):
            problem = f"{call.value} takes {' or '.join(types)}, not {given}"
            raise PolicyError(f"{call.place}: {problem}")


def _names(pattern: Node) -> list[tuple[str, str]]:
    """Return the name and the place of each variable in a pattern."""
    if pattern.kind == "name":
        return [] if pattern.value == "_" else [(pattern.value, pattern.place)]
    if pattern.kind not in ("constant", "array"):
        raise UnsupportedError("a pattern of more than names, constants and arrays", pattern.place)
    return [pair for part in pattern.parts for pair in _names(part)]


def _overlaps(data: Json, path: Path) -> bool:
    """Return whether the data has a value at a path, or one that stands in the path's way."""
    if not path or not isinstance(data, dict):
        return True
    return path[0] in data and _overlaps(data[path[0]], path[1:])
