# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""The control-plane/v1 types and tables, on the standard library alone."""

from acp_contract._checks import ContractError
from acp_contract._types import EventMeta, NativeResponse, ToolCallEvent, Verdict
from acp_contract._vocabulary import (
    ABSENT,
    CONTENT_FIELDS,
    CONTROL_PLANE_SCHEMA,
    MODELED_TOOLS,
    SCHEMA_VERSION,
    TOOL_INPUT_KEYS,
    UNRENDERED_ON_UNKNOWN,
    CallClass,
    Coverage,
    Decision,
    EventKind,
    IntegrationMode,
)

__all__ = [
    "ABSENT",
    "CONTENT_FIELDS",
    "CONTROL_PLANE_SCHEMA",
    "MODELED_TOOLS",
    "SCHEMA_VERSION",
    "TOOL_INPUT_KEYS",
    "UNRENDERED_ON_UNKNOWN",
    "CallClass",
    "ContractError",
    "Coverage",
    "Decision",
    "EventKind",
    "EventMeta",
    "IntegrationMode",
    "NativeResponse",
    "ToolCallEvent",
    "Verdict",
]
