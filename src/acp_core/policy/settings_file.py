"""Reading one policy.toml, and naming the key of a mistake in it."""

from __future__ import annotations

import re

from acp_core.judges import JudgeError
from acp_core.policy.catalogue import LEVELS, LOOSENING, TIGHTENING, exception_keys
from acp_core.toml_file import read_toml

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any

_WAYS_THROUGH = ("allow", "pause")


def read_settings(file: str, check_id: Callable[[str, str], None]) -> dict[str, Any]:
    """Return the checked content of a file. Raises `JudgeError` or `TomlError`.

    `check_id` is given each rule's id, and the start of a message that says where it stands.
    """
    data = read_toml(file)
    _known(data, "", ("rules", "packs", *TIGHTENING, *LOOSENING))
    data["rules"] = _by_id(_typed(data.get("rules", {}), "rules", dict))
    for rule, level in data["rules"].items():
        check_id(rule, f"unknown key rules.{rule}")
        if level not in LEVELS:
            raise JudgeError(f"rules.{rule} is {level!r}, not one of {', '.join(LEVELS)}")
    if "packs" in data:
        from acp_core.rules import packs

        _known(_typed(data["packs"], "packs", dict), "packs.", packs.defaults())
        for name, is_on in data["packs"].items():
            _typed(is_on, f"packs.{name}", bool)
    for key in data.keys() - {"rules", "packs"}:
        for index, item in enumerate(_typed(data[key], key, list)):
            where = f"{key}[{index}]"
            if key == "exceptions":
                _check_exception(_typed(item, where, dict), where, check_id)
            elif key == "users_may" and item not in _WAYS_THROUGH:
                raise JudgeError(f"{where} is {item!r}, not allow or pause")
            else:
                _check_text(item, where, is_host=key.endswith("hosts"))
    return data


def _by_id(levels: dict[str, Any]) -> dict[str, Any]:
    """Return levels by their rules' ids. TOML reads `databases.drop = "deny"` as two tables."""
    flat: dict[str, Any] = {}
    for name, value in levels.items():
        if isinstance(value, dict) and value:
            flat |= {f"{name}.{rest}": level for rest, level in value.items()}
        else:
            flat[name] = value
    return flat


def _check_exception(
    exception: dict[str, Any], where: str, check_id: Callable[[str, str], None]
) -> None:
    rule = _typed(exception.get("rule"), f"{where}.rule", str)
    check_id(rule, f"{where}.rule is {rule!r}, which is no rule")
    _known(exception, f"{where}.", ("rule", *exception_keys(rule)))
    for key, value in exception.items():
        _check_text(value, f"{where}.{key}", is_host=key == "host")
    if len(exception) == 1:
        raise JudgeError(f'{where} would except everything. Narrow it, or set the rule to "off"')


def _check_text(value: object, where: str, *, is_host: bool) -> None:
    text = _typed(value, where, str)
    if not text.strip():
        raise JudgeError(f"{where} is empty")
    if is_host and not re.fullmatch(r"(\*\.)?[\w-]+(\.[\w-]+)*|[\da-f]*:[\da-f]*:[\da-f:]*", text):
        raise JudgeError(f"{where} is {text!r}, not a host name such as example.com")


def _known(table: dict[str, Any], where: str, keys: Collection[str]) -> None:
    """Raise if a table has a key that is not among `keys`."""
    for key in table:
        if key not in keys:
            raise JudgeError(f"unknown key {where}{key}; the keys here are {', '.join(keys)}")


def _typed(value: Any, where: str, kind: type) -> Any:
    """Return a value, or raise if it is not of this type."""
    names: dict[type, str] = {dict: "a table", list: "a list", str: "text", bool: "true or false"}
    if not isinstance(value, kind):
        raise JudgeError(f"{where} must be {names[kind]}")
    return value
