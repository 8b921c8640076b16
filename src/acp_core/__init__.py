# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""One guardrail, enforced in every coding agent.

Every name here is loaded when it is first used, because each hook call is a new process.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_contract import (
        ABSENT,
        CONTENT_FIELDS,
        CONTROL_PLANE_SCHEMA,
        MODELED_TOOLS,
        SCHEMA_VERSION,
        TOOL_INPUT_KEYS,
        UNRENDERED_ON_UNKNOWN,
        CallClass,
        ContractError,
        Coverage,
        Decision,
        EventKind,
        EventMeta,
        IntegrationMode,
        NativeResponse,
        ToolCallEvent,
        Verdict,
        Judge,
        Tool,
        CommandEffect,
        FileEffect,
        NetworkEffect,
        McpEffect,
        OpaqueEffect,
        Effects,
    )
    from acp_adapters.base import Adapter
    from acp_adapters.registry import (
        ADAPTERS,
        AGENT_IDS,
        adapter_for,
        assert_registry_consistent,
        create_codex_adapter,
    )
    from acp_core.conformance.harness import ConformanceError, run_adapter_conformance
    from acp_core.effects import effects_of
    from acp_core.hook import run_hook_entry
    from acp_core.library import (
        emit,
        judge_event,
        read_stdin,
        render_escalated,
        render_hook_response,
    )
    from acp_core.runtime.redaction import redact
    from acp_core.schemas import TOOL_CALL_EVENT_SCHEMA, VERDICT_SCHEMA, schema_path

    claude_adapter: Adapter
    codex_adapter: Adapter
    gemini_adapter: Adapter
    amp_adapter: Adapter
    cursor_adapter: Adapter
    copilot_adapter: Adapter
    qwen_adapter: Adapter
    opencode_adapter: Adapter
    amp_plugin_adapter: Adapter
    grok_adapter: Adapter
    kilo_adapter: Adapter
    pi_adapter: Adapter
    kimi_adapter: Adapter
    hermes_adapter: Adapter
    droid_adapter: Adapter
    vibe_adapter: Adapter
    goose_adapter: Adapter
    cline_adapter: Adapter
    openhands_adapter: Adapter
    vscode_adapter: Adapter
    devin_adapter: Adapter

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
    "Judge",
    "Tool",
    "CommandEffect",
    "FileEffect",
    "NetworkEffect",
    "McpEffect",
    "OpaqueEffect",
    "Effects",
    "Adapter",
    "ADAPTERS",
    "AGENT_IDS",
    "adapter_for",
    "assert_registry_consistent",
    "create_codex_adapter",
    "ConformanceError",
    "run_adapter_conformance",
    "effects_of",
    "run_hook_entry",
    "emit",
    "judge_event",
    "read_stdin",
    "render_escalated",
    "render_hook_response",
    "redact",
    "TOOL_CALL_EVENT_SCHEMA",
    "VERDICT_SCHEMA",
    "schema_path",
    "claude_adapter",
    "codex_adapter",
    "gemini_adapter",
    "amp_adapter",
    "cursor_adapter",
    "copilot_adapter",
    "qwen_adapter",
    "opencode_adapter",
    "amp_plugin_adapter",
    "grok_adapter",
    "kilo_adapter",
    "pi_adapter",
    "kimi_adapter",
    "hermes_adapter",
    "droid_adapter",
    "vibe_adapter",
    "goose_adapter",
    "cline_adapter",
    "openhands_adapter",
    "vscode_adapter",
    "devin_adapter",
]

# Where the names live that are neither in acp_contract nor the adapter of a host.
_HOMES = {
    "Adapter": "acp_adapters.base",
    "ADAPTERS": "acp_adapters.registry",
    "AGENT_IDS": "acp_adapters.registry",
    "adapter_for": "acp_adapters.registry",
    "assert_registry_consistent": "acp_adapters.registry",
    "create_codex_adapter": "acp_adapters.registry",
    "ConformanceError": "acp_core.conformance.harness",
    "run_adapter_conformance": "acp_core.conformance.harness",
    "effects_of": "acp_core.effects",
    "run_hook_entry": "acp_core.hook",
    "emit": "acp_core.library",
    "judge_event": "acp_core.library",
    "read_stdin": "acp_core.library",
    "render_escalated": "acp_core.library",
    "render_hook_response": "acp_core.library",
    "redact": "acp_core.runtime.redaction",
    "TOOL_CALL_EVENT_SCHEMA": "acp_core.schemas",
    "VERDICT_SCHEMA": "acp_core.schemas",
    "schema_path": "acp_core.schemas",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'acp_core' has no attribute {name!r}")
        if name.endswith("_adapter") and name not in _HOMES:
            from acp_adapters.registry import adapter_for

            value = adapter_for(name.removesuffix("_adapter").replace("_", "-"))
        else:
            from importlib import import_module

            module = import_module(_HOMES.get(name, "acp_contract"))
            value = getattr(module, name)
        globals()[name] = value
        return value


def __dir__() -> list[str]:
    return list(__all__)
