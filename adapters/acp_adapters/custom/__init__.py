# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""What the descriptions of some hosts cannot say. A description names its module under `custom`."""

from acp_adapters.engine import HostAdapter


def adapter_class(agent: str) -> type[HostAdapter]:
    """Return the class on which a host's adapter builds. Only that host's module is imported."""
    if agent == "claude":
        from acp_adapters.custom.claude import ClaudeAdapter

        return ClaudeAdapter
    if agent == "codex":
        from acp_adapters.custom.codex import CodexAdapter

        return CodexAdapter
    if agent == "gemini":
        from acp_adapters.custom.gemini import GeminiAdapter

        return GeminiAdapter
    if agent == "amp":
        from acp_adapters.custom.amp import AmpAdapter

        return AmpAdapter
    if agent == "cursor":
        from acp_adapters.custom.cursor import CursorAdapter

        return CursorAdapter
    if agent == "copilot":
        from acp_adapters.custom.copilot import CopilotAdapter

        return CopilotAdapter
    if agent == "opencode":
        from acp_adapters.custom.opencode import OpencodeAdapter

        return OpencodeAdapter
    if agent == "amp-plugin":
        from acp_adapters.custom.amp_plugin import AmpPluginAdapter

        return AmpPluginAdapter
    if agent == "kilo":
        from acp_adapters.custom.opencode import OpencodeAdapter

        return OpencodeAdapter
    if agent == "cline":
        from acp_adapters.custom.cline import ClineAdapter

        return ClineAdapter
    return HostAdapter
