"""Reading a rule file, and saying exactly where a mistake in it is."""

from __future__ import annotations

import re

from acp_core.effects.patterns import escaped
from acp_core.programs.names import program_name
from acp_core.rules import keys
from acp_core.rules.budget import Budget, OverBudgetError, spend
from acp_core.rules.gitignore import path_patterns
from acp_core.rules.globs import PatternError, alternatives
from acp_core.rules.rule import Rule
from acp_core.toml_file import TomlError, parse_toml, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping
    from typing import Any

    from acp_core.rules.keys import Key
    from acp_core.rules.rule import Clause

_STEPS_OF_A_FILE, _STEPS_OF_A_MISTAKE = 200_000, 1000
_HOST = r"[\w.*?\[\]!-]+|[\da-f]*:[\da-f]*:[\da-f:]*"
_OFTEN_TAKEN_FOR_A_REGEX = ("command", "statement", "files", "url", "text", "content", "code")
_REGEX_SIGNS = re.compile(r"^\^\w|^\(\?i\)|\\[sdw]\+|\\s\*")


class MistakeError(ValueError):
    """A mistake in a rule file. The message names the key."""


class RuleFile:
    """The rules of one file. One with a mistake is left out, and undoes none of the others."""

    def __init__(self, path: str, *, is_pack: bool = False, content: bytes | None = None) -> None:
        """If `content` is given, it stands for what the file holds."""
        self.path = path
        self.rules: list[Rule] = []
        self.mistakes: list[str] = []
        """Each names the file, the rule and the key."""
        self.pack: Mapping[str, Any] = {}
        self.steps = 0
        """The work that it took to read the rules."""
        try:
            if content is None:
                content = read_bytes(path)
            data = parse_toml(content)
        except TomlError as error:
            self._note(str(error))
            return
        self._budget = Budget(_STEPS_OF_A_FILE + len(content))
        self.pack = data.pop("pack", {}) if is_pack else {}
        try:
            self._read(data)
        except MistakeError as error:
            self._note(str(error))
        self.steps = _STEPS_OF_A_FILE + len(content) - self._budget.left

    def _read(self, data: dict[str, Any]) -> None:
        """Add each rule of a parsed file, or its mistake. Raise if the rest cannot be read."""
        unknown = [key for key in data if key not in ("rule", "defaults", "$schema")]
        for key in unknown[:10]:
            self._budget.left -= _STEPS_OF_A_MISTAKE
            self._note(f"unknown key {key[:80]}. {nearest(key, ('rule', 'defaults'))}")
        defaults = _checked(data.get("defaults", {}), keys.DEFAULTS, "defaults.")
        tables = data.get("rule", [])
        if not isinstance(tables, list):
            raise MistakeError("a rule starts with [[rule]], in two pairs of brackets")
        for number, table in enumerate(tables, start=1):
            name = table.get("id") if isinstance(table, dict) else None
            where = (
                f"rule {name[:80]}" if isinstance(name, str) and name else f"rule number {number}"
            )
            if self._budget.left <= 0:
                raise MistakeError(f"too much to read: {where} and those after it are left out")
            try:
                with self._budget.for_one_rule():
                    self.rules.append(_rule(_checked(table, keys.RULE, ""), defaults, self.path))
            except (MistakeError, OverBudgetError) as error:
                self._budget.left -= _STEPS_OF_A_MISTAKE
                self._note(f"{where}: {str(error) or 'it stands for too many patterns'}")

    def _note(self, text: str) -> None:
        self.mistakes.append(mistake(self.path, text))


def mistake(path: str, text: str) -> str:
    """Return the line that reports a mistake. What a file's author wrote stays text in it."""
    line = f"{path}: {text[:600]}"
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


def _rule(own: dict[str, Any], defaults: dict[str, Any], path: str) -> Rule:
    """Return the rule of one `[[rule]]` table, whose types have been checked."""
    table = {**defaults, **own}
    for key in ("id", "decision", "message"):
        if key not in table:
            raise MistakeError(f"the key {key} is missing")
    if not re.fullmatch(keys.ID, table["id"], re.ASCII):
        raise MistakeError("id must be up to 80 letters, digits, dashes, underscores and dots")
    if len(table["message"]) > keys.MAX_MESSAGE:
        raise MistakeError(f"message has more than {keys.MAX_MESSAGE} characters")
    shared = {key: value for key, value in own.items() if key in keys.CONDITIONS}
    unless = [
        *_exemptions(defaults.get("unless", []), "defaults.unless"),
        *_exemptions(own.get("unless", []), "unless"),
    ]
    approves = table["decision"] == keys.APPROVE
    if "any" in own:
        clauses = [
            _clause(shared, each, unless, f"any[{index}].", approves)
            for index, each in enumerate(own["any"])
        ]
    else:
        clauses = [_clause(shared, {}, unless, "", approves)]
    wrong, right = ("stops", "approves") if approves else ("approves", "stops")
    if own.get(wrong):
        raise MistakeError(
            f"with decision {table['decision']}, the examples are {right} and passes"
        )
    for key in ("stops", "approves", "passes"):
        table[key] = [_example(each, f"{key}[{i}]") for i, each in enumerate(own.get(key, []))]
    return Rule({**table, "clauses": clauses}, path)


def _clause(
    shared: dict[str, Any], alternative: object, unless: list[Clause], where: str, approves: bool
) -> Clause:
    """Return one way in which a rule can match: its own conditions, and one table of `any`."""
    spend(20 + len(unless))
    own = _checked(alternative, keys.ALTERNATIVE, where)
    unless = [*unless, *_exemptions(own.pop("unless", []), f"{where}unless")]
    for key in own.keys() & shared.keys():
        raise MistakeError(f"{where}{key} is given for the whole rule too. Keep one of the two")
    clause = {**_prepared(shared, ""), **_prepared(own, where)}
    if not clause:
        raise MistakeError("it would match every call. Give it command, files, host or mcp")
    for key, needed in keys.NEEDS.items():
        if key in clause and needed not in clause:
            raise MistakeError(f"{where}{key} needs {needed} beside it")
    if approves:
        clause |= _of_an_approval({**shared, **own}, where)
    elif "only_reads" in clause:
        raise MistakeError(f'{where}only_reads needs decision = "approve"')
    return {**clause, "unless": unless}


def _of_an_approval(conditions: dict[str, Any], where: str) -> dict[str, Any]:
    """Check the conditions of an approve rule. Return its commands, with their words as written."""
    import shlex

    for key in conditions:
        if key not in keys.OF_AN_APPROVAL:
            raise MistakeError(f"{where}{key} cannot approve a call. It may stand in unless")
    if conditions.get("only_reads") is False:
        raise MistakeError(f"{where}only_reads can only be true")
    if conditions.keys().isdisjoint(keys.SUBJECTS_OF_AN_APPROVAL):
        raise MistakeError(
            f"an approve rule needs one of {', '.join(keys.SUBJECTS_OF_AN_APPROVAL)}"
        )
    commands = []
    for text in conditions.get("command", ()):
        words = shlex.split(re.sub(r"\s", " ", text))
        if re.search(r"[*?[]", words[0]) or {"**", "$"} & set(words[:-1]):
            raise MistakeError(
                f"{where}command: {text[:80]!r} must name its program, and have ** or $ only last"
            )
        commands.append([alternatives(word) for word in words])
    return {"command": commands} if commands else {}


def _exemptions(tables: list[object], where: str) -> list[Clause]:
    """Return the clause of each table of an `unless`."""
    found: list[Clause] = []
    for index, table in enumerate(tables):
        spend(10)
        place = f"{where}." if len(tables) == 1 else f"{where}[{index}]."
        conditions = _checked(table, keys.EXEMPTION, place)
        if not conditions:
            raise MistakeError(f"{place[:-1]} is empty, so the rule would never fire")
        found.append(_prepared(conditions, place))
    return found


def _prepared(conditions: dict[str, Any], where: str) -> dict[str, Any]:
    """Return conditions as the engine takes them, with their braces expanded."""
    prepared = {}
    for key, value in conditions.items():
        try:
            prepared[key] = _prepared_value(key, value)
        except PatternError as error:
            raise MistakeError(f"{where}{key}: {error}") from None
    return prepared


def _prepared_value(key: str, value: Any) -> object:
    """Return one condition's value as the engine takes it. Refuse what could never match."""
    if key in _OFTEN_TAKEN_FOR_A_REGEX:
        for text in filter(_REGEX_SIGNS.search, value):
            raise PatternError(
                f"{text[:80]!r} reads like a regular expression. Use *, ? and {{a,b}}"
            )
    if key in ("command", "piped_from"):
        return [_command(text) for text in value]
    if key == "statement":
        return [[_patterns([word]) for word in _statement_words(text)] for text in value]
    if key == "options":
        return {name: _patterns(texts) for name, texts in value.items()}
    if key == "files":
        return path_patterns(value)
    if key in ("flags", "holds"):  # in these, case counts
        return [each for text in value for each in alternatives(text)]
    if key in ("content", "text", "code", "calls"):
        patterns = _patterns(value)
        # Whoever looks for `env["KEY"]` means these very signs, and not a set.
        patterns += [escaped(each) for each in patterns if "[" in each]
        return [f"*{each}*" for each in patterns]
    if key == "mcp":
        for text in value:
            if text.startswith("mcp__"):
                raise PatternError(f"{text[:80]!r} is one host's name for it. Write SERVER/TOOL")
        return [each if "/" in each else f"{each}/*" for each in _patterns(value)]
    if key == "host":
        for text in _patterns(value):
            if not re.fullmatch(_HOST, text):
                raise PatternError(f"{text!r} is not a host name such as example.com")
        return [each.removesuffix(".") for each in _patterns(value)]
    return _patterns(value) if isinstance(value, list) else value


def _command(text: str) -> list[list[str]]:
    """Return the alternatives for each word of a command. An option keeps its case."""
    import shlex

    spend(10 + len(text))
    try:
        program, *words = shlex.split(re.sub(r"\s", " ", text))  # also a pasted no-break space
    except ValueError as error:
        raise PatternError(f"{text!r} cannot be split into words: {error}") from None
    if not {"|", "&&", "||", ";", ">", ">>", "<"}.isdisjoint(words):
        raise PatternError(
            f"{text!r} is a line of several commands, or has a redirection. Name one command"
        )
    if re.match(r"\w+=", program):
        raise PatternError(f"{text!r} starts with a variable. Start with the program")
    names = [program_name(each) for each in alternatives(program)]
    rest = [
        alternatives(word) if word.startswith(("-", "{-")) else _patterns([word]) for word in words
    ]
    return [names, *rest]


def _patterns(texts: list[str]) -> list[str]:
    return [each.lower() for text in texts for each in alternatives(text)]


def _statement_words(text: str) -> list[str]:
    """Return the words of a statement's pattern. Punctuation is a word, as in a statement."""
    spend(len(text) * (1 + text.count("[") // 100))
    return re.findall(r"(?:\{[^{}]*\}|\[[^\]]+\]|[\w*?$@#-])+|\S", text)


def _example(example: object, where: str) -> dict[str, Any]:
    table = _checked(
        {"shell": example} if isinstance(example, str) else example, keys.EXAMPLE, f"{where}."
    )
    if len(table.keys() & set(keys.ACTIONS)) != 1:
        raise MistakeError(f"{where} needs exactly one of {', '.join(keys.ACTIONS)}")
    return table


def _checked(table: object, allowed: Mapping[str, Key], where: str) -> dict[str, Any]:
    """Return a table in which each value has its key's type, with a list around a single item."""
    if not isinstance(table, dict):
        raise MistakeError(f"{where[:-1] or 'it'} must be a table")
    for name in table:
        if name not in allowed:
            raise MistakeError(f"unknown key {where}{name[:80]}. {nearest(name, allowed)}")
    return {name: _value(value, allowed[name], where + name) for name, value in table.items()}


def _value(value: object, key: Key, where: str) -> object:
    if key.kind == keys.TEXT:
        return _text(value, key, where)
    if key.kind == keys.BOOLEAN and isinstance(value, bool):
        return value
    if key.kind == keys.OPTIONS and isinstance(value, dict):
        if not value and key is not keys.EXAMPLE["input"]:
            raise MistakeError(f"{where} is empty")
        return {name: _texts(each, key, f"{where}.{name}") for name, each in value.items()}
    if key.kind == keys.TEXTS:
        return _texts(value, key, where)
    if key.kind == keys.EXAMPLES or (key.kind == keys.TABLES and value != []):
        return value if isinstance(value, list) else [value]
    raise MistakeError(f"{where} must be {'' if key.kind == keys.BOOLEAN else 'a '}{key.kind}")


def _texts(value: object, key: Key, where: str) -> list[str]:
    if value == []:
        raise MistakeError(f"{where} is empty")
    return [_text(each, key, where) for each in (value if isinstance(value, list) else [value])]


def _text(value: object, key: Key, where: str) -> str:
    spend(1)
    if not isinstance(value, str):
        raise MistakeError(f"{where} must be text, in quotes")
    if not value.strip():
        raise MistakeError(f"{where} is empty")
    if len(value) > keys.MAX_TEXT:
        raise MistakeError(f"{where} has more than {keys.MAX_TEXT:,} characters")
    if key.values and value not in key.values:
        raise MistakeError(f"{where} is {value[:80]!r}. {nearest(value, key.values)}")
    return value


def nearest(word: str, valid: Collection[str]) -> str:
    """Return a sentence that names the valid word nearest to a wrong one, or else all of them."""
    from difflib import get_close_matches

    close = get_close_matches(word[:80].lower(), valid, n=1)
    return f"Did you mean {close[0]}?" if close else f"Use one of {', '.join(valid)}."
