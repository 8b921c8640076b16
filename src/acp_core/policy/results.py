"""Where the result of a call comes from, which decides what a secret in it means."""

from __future__ import annotations

import re

from acp_core.effects.patterns import inside
from acp_core.policy.call import NAMES, RUNS, SHOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Connection
    from acp_core.policy.call import Call
    from acp_core.policy.config import Config
    from acp_core.shell.steps import Step

# With no file and no variable, these print only what they are given.
_FILTERS = frozenset(
    """cat cd cut echo egrep fold grep head jq json_pp rg sed sleep sort tail tee tr true uniq wc
    xmllint""".split()
)
_WEB_CLIENTS = ("curl", "wget", "http", "https", "xh", "invoke-webrequest", "invoke-restmethod")
_PRIVATE_DOMAINS = r"\.(?:internal|intranet|local|localdomain|localhost|lan|home|corp|svc|arpa)$"
_CREDENTIAL_IN_A_URL = (
    r"(?i)^[^/]*(?://)?[^/]*@|[?&;][\w.-]*(?:token|key|sig|secret|auth|pass|code)"
)
_TEST_DATA = (
    r"(?i)/(?:_*tests?_*|specs?|_*mocks?_*|_*fixtures?_*|testdata|examples?|samples?)/"
    r"|[._-](?:tests?|spec|example|sample)(?:\.\w+)?$|/test_[^/]*$"
)


def only_source(call: Call) -> list[Connection]:
    """Return the connections of a call whose result can come from nothing else, or else none."""
    if call.private or call.code or call.files_that_it(SHOWS, NAMES, RUNS):
        return []
    clients = [connection.step for connection in call.analysis.connections]
    if all(step in clients or _is_filter(step) for step in call.steps):
        return call.analysis.connections if call.analysis.mcp is None else call.connections
    return []


def _is_filter(step: Step) -> bool:
    invocation = step.invocation
    reads_variables = invocation.program == "jq" and "env" in " ".join(invocation.args).lower()
    return (
        invocation.program in _FILTERS
        and all(word.known for word in step.argv)
        and not reads_variables
    )


def is_public(call: Call, config: Config) -> bool:
    """Return whether a result was fetched from the public web, with no credentials."""
    connections = only_source(call) if call.analysis.mcp is None else []
    return bool(connections) and all(_is_anonymous(each, call, config) for each in connections)


def _is_anonymous(connection: Connection, call: Call, config: Config) -> bool:
    """Return whether a connection goes to a public host, with no login and no data."""
    if connection.browses and not connection.url:  # a search
        return True
    step = connection.step
    if step is not None:
        invocation = step.invocation
        logs_in = any(
            re.match(r"--(?:netrc|negotiate|aws|auth|session|load)|-[a-zA-Z]*n", word)
            for word in invocation.args
        )
        if invocation.program not in _WEB_CLIENTS or logs_in:
            return False
    if connection.sends or connection.credentials:
        return False
    host = connection.host or ""
    # An address in digits, or a name with no dot, is most often on a private network.
    is_public_name = re.search(r"\.[a-z][\w-]*$", host) and not re.search(_PRIVATE_DOMAINS, host)
    is_own = config.may_send_to(host)
    return (
        bool(is_public_name) and not is_own and not re.search(_CREDENTIAL_IN_A_URL, connection.url)
    )


def is_test_data(call: Call) -> bool:
    """Return whether all that a call shows is the project's tests, fixtures and examples."""
    paths, root = call.paths_that_it(SHOWS), call.paths.root
    if not paths or call.private or call.connections or call.code:
        return False
    if any(step.invocation.program not in _FILTERS for step in call.steps):
        return False
    return all(inside(path, root) and re.search(_TEST_DATA, path[len(root) :]) for path in paths)
