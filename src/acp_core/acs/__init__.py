"""The Agent Control Specification: one manifest for coding agents and for your own agent code.

No SDK is imported until you wrap one of its objects.
"""

from acp_core.acs.approval import ApprovalResolution
from acp_core.acs.control import AgentControl
from acp_core.acs.opa import OpaServer
from acp_core.acs.results import (
    Blocked,
    Interruption,
    InterventionPointResult,
    Limits,
    ManifestError,
    PolicyVerdict,
    RunResult,
    Suspended,
)
from acp_core.acs.wrappers import wrap_runnable, wrap_tool
from acp_core.acs.wrappers.clients import wrap_anthropic, wrap_openai
from acp_core.acs.wrappers.mcp import mcp_client_middleware, mcp_server_middleware, wrap_mcp
from acp_core.acs.wrappers.models import model_middleware, wrap_model

__all__ = [
    "AgentControl",
    "ApprovalResolution",
    "Blocked",
    "Interruption",
    "InterventionPointResult",
    "Limits",
    "ManifestError",
    "OpaServer",
    "PolicyVerdict",
    "RunResult",
    "Suspended",
    "mcp_client_middleware",
    "mcp_server_middleware",
    "model_middleware",
    "wrap_anthropic",
    "wrap_mcp",
    "wrap_model",
    "wrap_openai",
    "wrap_runnable",
    "wrap_tool",
]
