"""Read and check what contract/secrets says about the forms that secrets take."""

import re
import tomllib
from pathlib import Path
from typing import Any

from contract.generator.documents import InvalidContractError, check_shape

_DEFAULTS = {"lead": "", "starts_a_word": False, "must_look_generated": False, "confidence": "high"}
_ESCAPE_OR_CLASS = r"\\.|\[(?:\\.|[^\]\\])+\]"
_UNBOUNDED = r"\*|(?<![}?])\+|,\}"
# An unbounded repeat cannot fail, and so cannot be retried, if only padding may follow it.
_LAST_REPEAT = r"\{\d+,\}\+(?:=\{0,3\})?$"


def load(contract: Path) -> dict[str, Any]:
    """Return the tables of every file in contract/secrets, with the defaults filled in."""
    tables: dict[str, Any] = {}
    for file in sorted(contract.glob("secrets/*.toml")):
        try:
            tables |= tomllib.loads(file.read_text(encoding="utf-8"))
        except tomllib.TOMLDecodeError as error:
            raise InvalidContractError(f"secrets/{file.name}: {error}") from None
    check_shape(tables, contract / "secrets.schema.json", "secrets")
    tables["format"] = [_DEFAULTS | entry for entry in tables["format"]]
    for entry in tables["format"]:
        _check_format(entry)
    return tables


def _check_format(entry: dict[str, Any]) -> None:
    """Raise unless a format's patterns are valid, take linear time and match its examples."""
    where = f"secrets/formats.toml: {entry['kind']}"
    for key, example in (("lead", entry.get("example_lead", "")), ("rest", entry["example"])):
        try:
            matches = re.fullmatch(entry[key], example)
        except re.error as error:
            raise InvalidContractError(f"{where}: `{key}` is no pattern: {error}") from None
        if not matches:
            raise InvalidContractError(f"{where}: `{key}` does not match its example")
        outline = re.sub(_ESCAPE_OR_CLASS, "c", entry[key])
        if re.search(_UNBOUNDED, re.sub(_LAST_REPEAT, "", outline)):
            raise InvalidContractError(
                f"{where}: `{key}` has an unbounded repeat before its end. Give it a maximum."
            )
