# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""The vocabularies and tables of control-plane/v1."""

from enum import Enum, StrEnum
from types import MappingProxyType

SCHEMA_VERSION = 1
CONTROL_PLANE_SCHEMA = "control-plane/v1"

TOOL_INPUT_KEYS = MappingProxyType(
    {
        "Bash": "command",
        "Edit": "file_path",
        "Write": "file_path",
        "Read": "file_path",
        "WebFetch": "url",
    }
)
"""For each modelled tool, the key of its input that always holds a string."""

MODELED_TOOLS = tuple(TOOL_INPUT_KEYS)

TARGET_LIST_KEYS = MappingProxyType(
    {
        "Edit": "file_paths",
        "Write": "file_paths",
        "Read": "file_paths",
        "WebFetch": "urls",
    }
)
"""For each tool that can have several targets, the key of its input that lists them."""

CONTENT_FIELDS = ("mutated_input", "mutated_output", "additional_context")
"""The fields of a verdict that a reply must carry or report as dropped."""

UNRENDERED_ON_UNKNOWN = frozenset(CONTENT_FIELDS)


class Absent(Enum):
    """The type of `ABSENT`."""

    ABSENT = "ABSENT"

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return "ABSENT"

    __str__ = __repr__


ABSENT = Absent.ABSENT
"""Stands for a key that is left out, where None means JSON's null."""


class EventKind(StrEnum):
    """The moment at which a hook runs."""

    PRE_TOOL = "pre_tool"
    """A tool is about to run, or the host is about to ask permission for it."""
    POST_TOOL = "post_tool"
    """A tool has run or failed, and the model has not yet read the result."""
    PROMPT_SUBMIT = "prompt_submit"
    """A prompt is about to go to the model."""
    SESSION_START = "session_start"
    """A session starts or resumes."""
    UNKNOWN = "unknown"
    """Any other event. Its name and its fields are kept in `meta`."""


class Decision(StrEnum):
    """What a judge decides."""

    ALLOW = "allow"
    """No objection. The host's own permission prompts still apply."""
    DENY = "deny"
    """Block the call or the prompt, or withhold the result."""
    ASK = "ask"
    """Hold the call for a person. Where nobody can be asked, this is a deny."""


class IntegrationMode(StrEnum):
    """How a guard is attached to its host."""

    EXTERNAL_HOOK = "external_hook"
    """The host starts a process and obeys its reply."""
    IN_PROCESS = "in_process"
    """The host calls a plugin and obeys its reply."""
    OBSERVE_ONLY = "observe_only"
    """The host reports the event, and nothing says that it obeys."""


class CallClass(StrEnum):
    """The route by which a tool call reaches a hook."""

    BUILTIN = "builtin"
    """One of the host's own tools."""
    MCP = "mcp"
    """A tool of an MCP server."""
    SUBAGENT = "subagent"
    """A call that a subagent makes."""
    RESUMED = "resumed"
    """A call in a resumed conversation."""


class Coverage(StrEnum):
    """Whether a host's hooks see a class of calls."""

    COVERED = "covered"
    """Every call is seen and can be blocked."""
    PARTIAL = "partial"
    """Some calls fire no hook. Those that do can be blocked."""
    UNCOVERED = "uncovered"
    """No call can be blocked."""
    UNKNOWN = "unknown"
    """Nobody has shown that calls can be blocked, so none is vetoable."""
