"""Which hosts a `Guard` tests, and in what order."""

from collections.abc import Iterable

from acp_adapters.registry import AGENT_IDS, adapter_for

# Never add to this. An assertion fails on a host that cannot do what it asserts, so a new host
# among the defaults would break tests that pass today.
FIRST_RELEASE_AGENTS = (
    "claude",
    "codex",
    "gemini",
    "amp",
    "cursor",
    "copilot",
    "qwen",
    "opencode",
    "amp-plugin",
)
# The first release's hosts come first, so the rows of `acp try` keep their released order.
ALL_AGENTS = tuple(dict.fromkeys((*FIRST_RELEASE_AGENTS, *AGENT_IDS)))


def chosen_agents(agents: Iterable[str]) -> list[str]:
    """Return the ids that `Guard(agents=...)` asks for. Raises `ValueError` for an unknown one."""
    if agents == "all":
        return list(ALL_AGENTS)
    if isinstance(agents, str):
        raise ValueError(f'agents takes "all" or a list of ids, such as [{agents!r}]')
    return [adapter_for(agent).AGENT for agent in agents]
