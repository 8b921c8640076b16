# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""Validation shared by the types."""

from __future__ import annotations

from enum import StrEnum

from acp_contract._vocabulary import SCHEMA_VERSION

# Importing typing would add to the start of every hook process.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    Json: TypeAlias = Any
else:
    Json = object

_NAMES = {str: "a string", bool: "true or false", int: "an integer", dict: "an object"}


class ContractError(ValueError):
    """A value that breaks the contract.

    `field` names the place, such as `Verdict.reason`. `subject` is the dict or the half-built
    instance that was refused.
    """

    def __init__(self, field: str, problem: str, subject: object = None) -> None:
        super().__init__(field, problem)
        self.field = field
        self.subject = subject

    def __str__(self) -> str:
        return ": ".join(self.args)


def _refusal(record: object, name: str, wanted: str) -> ContractError:
    value = getattr(record, name)
    shown = repr(value) if value is None or isinstance(value, str | int | float) else ""
    if not 0 < len(shown) <= 60:
        shown = f"a value of type {type(value).__name__}"
    return ContractError(
        f"{type(record).__name__}.{name}", f"expected {wanted}, got {shown}", record
    )


def check_type(record: object, name: str, kind: type, *, or_none: bool = False) -> None:
    value = getattr(record, name)
    if value is None and or_none:
        return
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise _refusal(record, name, _NAMES.get(kind, kind.__name__))


def check_version(record: object, name: str) -> None:
    value = getattr(record, name)
    if value != SCHEMA_VERSION or isinstance(value, bool):
        raise _refusal(record, name, str(SCHEMA_VERSION))


def check_word(record: object, name: str, words: type[StrEnum], *, or_none: bool = False) -> None:
    """Accept a member or its string, and store the member."""
    value = getattr(record, name)
    if isinstance(value, words) or (value is None and or_none):
        return
    if not isinstance(value, str) or value not in list(words):
        raise _refusal(record, name, f"one of {', '.join(words)}")
    object.__setattr__(record, name, words(value))


def check_strings(record: object, name: str, *, or_none: bool = False) -> None:
    """Accept a list or a tuple, and store a tuple."""
    value = getattr(record, name)
    if value is None and or_none:
        return
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise _refusal(record, name, "a list of strings")
    object.__setattr__(record, name, tuple(value))


def read_fields(
    record: str,
    data: object,
    *,
    required: tuple[str, ...],
    optional: tuple[str, ...],
    any_json: tuple[str, ...],
    refuse_unknown: bool,
) -> dict[str, Json]:
    """Pick the keys of a record from `data`. The constructor checks their values."""
    if not isinstance(data, dict):
        raise ContractError(record, f"expected an object, got {type(data).__name__}", data)
    for name in required:
        if name not in data:
            raise ContractError(f"{record}.{name}", "is missing", data)
    known = required + optional
    for name, value in data.items():
        if refuse_unknown and name not in known:
            raise ContractError(f"{record}.{name}", f"is not one of {', '.join(known)}", data)
        if value is None and name in optional and name not in any_json:
            raise ContractError(f"{record}.{name}", "is null; leave the key out instead", data)
    return {name: data[name] for name in known if name in data}
