"""The published schemas, as installed files and as Python objects."""

import json
from pathlib import Path
from typing import Any

from acp_contract import CONTROL_PLANE_SCHEMA

_PACKAGE = Path(__file__).resolve().parent
# The wheel holds a copy of schema/. An editable install runs from the checkout.
_ROOT = _PACKAGE if (_PACKAGE / "schema").is_dir() else _PACKAGE.parents[1]
_FOLDER = _ROOT / "schema" / CONTROL_PLANE_SCHEMA


def published() -> list[Path]:
    """Return the installed files of all published documents."""
    return sorted(_FOLDER.iterdir())


def schema_path(name: str) -> Path:
    """The installed file of a published document, such as `verdict.schema.json`."""
    names = [file.name for file in published()]
    if name not in names:
        raise ValueError(f"no published document {name!r}; there are {', '.join(names)}")
    return _FOLDER / name


TOOL_CALL_EVENT_SCHEMA: dict[str, Any] = json.loads(
    schema_path("tool-call-event.schema.json").read_bytes()
)
VERDICT_SCHEMA: dict[str, Any] = json.loads(schema_path("verdict.schema.json").read_bytes())
