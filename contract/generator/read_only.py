"""The allowlist behind `only_reads`, checked and made into JSON for the hook."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from contract.generator.documents import InvalidContractError

OUTPUT = "src/acp_core/rules/approval/allowlist.json"
_NOTICE = "Generated from contract/packs/read-only by `nox -s gen -- --write`. Do not edit."
_PATTERNS = ("never", "first_fits", "operands_fit")
_CHOICES = {"operands": ("read", "list", "text"), "use": ("read", "list")}
_SWITCHES = ("numbers", "single_dash", "no_options", "first", "one_operand")
_LISTS = """flags options attached first_from no_first operands_need recursive unless_set
    shows_content hides_content shows_content_anyway shows_settings
    keys paths globs directories switches""".split()


def allowlist_json(file: Path) -> str:
    """Return the allowlist with each `like` filled in, and each list of words split."""
    data = tomllib.loads(file.read_text(encoding="utf-8"))
    for section in ("programs", "tools"):
        entries = data[section]
        for name, entry in entries.items():
            own = {key: _value(name, key, value) for key, value in entry.items() if key != "like"}
            entries[name] = entries[entry["like"]] | own if "like" in entry else own
    return json.dumps({"$comment": _NOTICE, **data}, separators=(",", ":")) + "\n"


def _value(name: str, key: str, value: Any) -> object:
    if key in _PATTERNS:
        return re.compile(value).pattern
    if key in _LISTS and isinstance(value, str):
        return value.split()
    if (key in (*_SWITCHES, *_LISTS) and value is True) or value in _CHOICES.get(key, ()):
        return value
    raise InvalidContractError(f"read-only/allowlist.toml: {name}: {key} cannot be {value!r}")
