"""Checking a program's entry. The tests check ours with it, and a call checks a user's."""

from __future__ import annotations

import re

from acp_core.programs.grammar import MANY, OPTION_KINDS, names_in, option_name, with_likes
from acp_core.toml_file import TomlError, read_toml

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from acp_core.programs.grammar import Lookup, Row, Table, Tables

STYLES = ("posix", "gnu", "tar", "single-dash", "assignments", "powershell", "windows")
LANGUAGES = ("bash", "powershell", "cmd", "other-shell", "python", "node", "other")
DIALECTS = ("sql", "postgres", "mysql", "sqlite", "tsql", "bigquery", "cql", "redis", "javascript")

# The shapes of values. A name is that of an option or an operand.
_TEXT, _TEXTS, _TRUE = "text", "a list of texts", "true or false"
_TEXT_OR_LIST = "text, or a list of texts"
_NAMES, _NAME_OR_LIST = "a list of names", "a name, or a list of names"
_CONDITION = "true, or a list of names"
_TABLE, _ROWS, _NUMBER = "a table", "a list of tables", "a whole number"
_TYPES: dict[str, tuple[type, ...]] = {
    _TEXT: (str,),
    _TEXTS: (list,),
    _TRUE: (bool,),
    _TEXT_OR_LIST: (str, list),
    _NAMES: (list,),
    _NAME_OR_LIST: (str, list),
    _CONDITION: (bool, list),
    _TABLE: (dict,),
    _ROWS: (list,),
    _NUMBER: (int,),
}

TABLE_KEYS = {
    "aliases": _TEXTS,
    "like": _TEXT,
    "numbered": _TRUE,
    "style": _TEXT,
    **dict.fromkeys(OPTION_KINDS, _TEXTS),
    "plus_options": _TRUE,
    "negations": _TEXTS,
    "operands": _TEXTS,
    "replaced_by": _TABLE,
    "after": _TABLE,
    "options_end_at": _NAMES,
    "groups": _TRUE,
    "directory": _NAME_OR_LIST,
    "passes_on": _TRUE,
    "forge": _TEXT,
    "conditions": _TABLE,
    "does": _ROWS,
}
_ANY_ROW = {
    "when": _NAMES,
    "when_all": _NAMES,
    "unless": _NAMES,
    "matching": _TEXT,
    "becomes": _TEXT,
    "default": _TEXT_OR_LIST,
}
_ROUTE = {
    "hides_host": _CONDITION,
    "hides_destination": _CONDITION,
    "port": _NAME_OR_LIST,
    "default_port": _NUMBER,
}
_FILE_ROW = {
    **_ROUTE,
    "recursive": _CONDITION,
    "partial": _CONDITION,
    "filter": _NAMES,
    "narrowed_by": _NAMES,
    "within": _NAME_OR_LIST,
    "remote": _TEXT,
    "in_subfolders": _CONDITION,
    "piped_files": _TRUE,
}
_WRITE_ROW = {**_FILE_ROW, "replaces": _CONDITION, "keeps": _NAMES}
_COPY_ROW = {
    **_WRITE_ROW,
    "quiet": _CONDITION,
    "to": _NAME_OR_LIST,
    "default_to": _TEXT,
    "beside": _TRUE,
    "replaces_target": _CONDITION,
}
_COMMAND_ROW = {
    "place": _TEXT,
    "within": _NAME_OR_LIST,
    "same_shell": _TRUE,
    "unknown_directory": _TRUE,
    "adds_input": _TRUE,
    "placeholder": _NAME_OR_LIST,
}
# Each verb, with the keys that its row may have beside those of any row.
VERBS: dict[str, dict[str, str]] = {
    "reads": {**_FILE_ROW, "quiet": _CONDITION},
    "writes": _WRITE_ROW,
    **dict.fromkeys(("deletes", "lists", "loads", "touches"), _FILE_ROW),
    **dict.fromkeys(("copies", "moves", "links"), _COPY_ROW),
    "patches": {"within": _NAME_OR_LIST},
    "prints": {},
    "connects": {
        "sends": _CONDITION,
        "publishes": _CONDITION,
        "receives": _CONDITION,
        **_ROUTE,
        "shows_nothing": _CONDITION,
        "socket": _CONDITION,
        "credentials": _NAMES,
        "needs_address": _TRUE,
    },
    "locates": {"as": _TEXT, "every_remote": _CONDITION, "git_folder": _NAME_OR_LIST},
    "changes": {"what": _TEXT, "to": _NAME_OR_LIST},
    "forwards": {"local_port": _TEXT},
    "runs": {**_COMMAND_ROW, "skips_assignments": _TRUE, "reroutes": _TRUE},
    "evaluates": {
        **_COMMAND_ROW,
        "language": _TEXT,
        "each": _TRUE,
        "quotes_spaces": _TRUE,
        "prefix": _TEXT,
        "adds_arguments": _TRUE,
        "encoded": _TRUE,
    },
    "queries": {"dialect": _TEXT, "joins": _TRUE},
    "script": {"language": _TEXT},
}
_NEEDED_KEYS = {"locates": "as", "changes": "what"}
_CHOICES = {
    "style": STYLES,
    "language": LANGUAGES,
    "dialect": DIALECTS,
    "remote": ("network", "container"),
    "forge": ("github", "gitlab"),
    "as": ("push", "fetch", "clone", "repository", "item", "endpoint", "image"),
    "what": ("remote", "repository", "branch"),
}


class EntryError(ValueError):
    """A mistake in a program's entry. The message names the table and the key."""


def read_entry(file: str, program: str, built_in: Lookup) -> Tables:
    """Read and check the file in which a user describes one program."""
    try:
        entry = read_toml(file)
    except TomlError as error:
        raise EntryError(str(error)) from None
    check_entry(program, entry, built_in)
    if "aliases" in entry[program]:
        raise EntryError(f"[{program}] aliases: a program's other name needs a file of its own")
    return entry


def check_entry(program: str, entry: Tables, built_in: Lookup) -> None:
    """Raise `EntryError` at the first mistake in the tables of one program."""
    if program not in entry:
        raise EntryError(f"there is no table [{program}], named as the file is, in lower case")
    for name, table in entry.items():
        if not isinstance(table, dict):
            raise EntryError(f"{name} must stand in a table, such as [{program}]")
        if name != program and name.rpartition(" ")[0] not in entry:
            raise EntryError(f"[{name}] is no subcommand of a table in this entry")
        _check_shapes(f"[{name}]", table, TABLE_KEYS)
        for key, condition in table.get("conditions", {}).items():
            _check_condition(f"[{name}] conditions.{key}:", condition)
        for index, row in enumerate(table.get("does", ()), start=1):
            _check_row(f"[{name}] does, row {index}:", row)
    for name, table in entry.items():
        _check_names(name, table, _declared_names(name, entry, built_in))


def _check_row(where: str, row: Row) -> None:
    verbs = [key for key in row if key in VERBS]
    if len(verbs) != 1:
        raise EntryError(f"{where} it needs exactly one of {', '.join(VERBS)}")
    _check_shapes(where, row, _row_keys(row))
    if (needed := _NEEDED_KEYS.get(verbs[0])) and needed not in row:
        raise EntryError(f"{where} {verbs[0]} needs the key {needed}")
    _check_pattern(f"{where} local_port", row.get("local_port", ""))
    try:
        re.compile(row.get("matching", "")).sub(row.get("becomes", ""), "")
    except (re.error, IndexError, RecursionError, OverflowError) as error:
        raise EntryError(f"{where} matching or becomes has a mistake: {error}") from None


def _check_condition(where: str, condition: Any) -> None:
    is_table = isinstance(condition, dict) and list(condition) in (["any"], ["every"])
    tests = next(iter(condition.values())) if is_table else None
    if not tests or not isinstance(tests, dict):
        raise EntryError(f"{where} needs either any or every, with a table of patterns")
    for name, pattern in tests.items():
        if not isinstance(pattern, bool):
            _check_pattern(f"{where} {name}", pattern)


def _check_pattern(where: str, pattern: Any) -> None:
    try:
        re.compile(pattern)
    except (re.error, TypeError, RecursionError, OverflowError) as error:
        raise EntryError(f"{where} has a mistake: {error}") from None


def _row_keys(row: Row) -> dict[str, str]:
    verb = next(key for key in row if key in VERBS)
    return {verb: _NAME_OR_LIST, **_ANY_ROW, **VERBS[verb]}


def _check_shapes(where: str, table: Table, shapes: dict[str, str]) -> None:
    for key, value in table.items():
        _check_choice(f"{where} the key", key, shapes)
        shape = shapes[key]
        if not isinstance(value, _TYPES[shape]) or not _has_fitting_items(key, value, shape):
            raise EntryError(f"{where} {key} must be {shape}")
        if key in _CHOICES:
            _check_choice(f"{where} {key}", str(value), _CHOICES[key])


def _has_fitting_items(key: str, value: Any, shape: str) -> bool:
    if shape == _ROWS:
        return all(isinstance(item, dict) for item in value)
    if key == "conditions":  # see `_check_condition`
        return True
    if key == "replaced_by":
        return all(
            isinstance(v, list) and _has_fitting_items("", v, _NAMES) for v in value.values()
        )
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return all(isinstance(item, str) and item.strip() for item in items)


def _check_choice(what: str, value: str, known: Collection[str]) -> None:
    if value not in known:
        raise EntryError(f"{what} {value!r} is not one of {', '.join(known)}")


def _check_names(name: str, table: Table, declared: set[str]) -> None:
    """Raise if a table refers to an option or an operand that it does not have."""
    used = [(key, table[key]) for key in ("options_end_at", "directory") if key in table]
    for operand, options in table.get("replaced_by", {}).items():
        used.append(("replaced_by", [operand, *options]))
    for condition in table.get("conditions", {}).values():
        used += [("conditions", list(tests)) for tests in condition.values()]
    for row in table.get("does", ()):
        for key, shape in _row_keys(row).items():
            if shape in (_NAMES, _NAME_OR_LIST, _CONDITION) and not isinstance(row.get(key), bool):
                used.append((key, row.get(key)))
    for key, value in used:
        for each in names_in(value):
            _check_choice(f"[{name}] {key}: the name", each, sorted(declared))


def _declared_names(name: str, entry: Tables, built_in: Lookup) -> set[str]:
    """Return the names of the options and operands of a table and of those above it."""
    names = {"subcommand", "stdin"}
    while name:
        try:
            tables = [holder[liked] for liked, holder in with_likes(name, entry, built_in)]
        except LookupError as error:
            raise EntryError(f"[{name}] like: {error}") from None
        for table in tables:
            names.update(operand.removesuffix(MANY) for operand in table.get("operands", ()))
            names.update(table.get("after", {}).values(), table.get("conditions", ()))
            for kind in OPTION_KINDS:
                names.update(map(option_name, table.get(kind, ())))
        name = name.rpartition(" ")[0]
    return names
