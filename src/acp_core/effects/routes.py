"""Where a connection really leads: to this machine, to a destination, or through something else."""

from __future__ import annotations

import re

from acp_core.effects.addresses import Address, port_in
from acp_core.effects.variables import has_expansion
from acp_core.programs.grammar import names_in
from acp_core.shell.context import LOCAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis, Connection
    from acp_core.programs.grammar import Row
    from acp_core.shell.steps import Step
    from acp_core.word import Word

_PROXY_VARIABLES = ("http_proxy", "https_proxy", "all_proxy")
# The variables and the files that can send a client somewhere other than its address says.
_DETOUR_VARIABLES = (
    "CURL_HOME WGETRC HOSTALIASES LD_PRELOAD DYLD_INSERT_LIBRARIES PGHOSTADDR PGSERVICE RSYNC_RSH "
    "RSYNC_CONNECT_PROG AWS_ENDPOINT_URL AWS_ENDPOINT_URL_S3 AWS_CONFIG_FILE HTTPIE_CONFIG_DIR "
    "HOME XDG_CONFIG_HOME"
).split()
_PRINTS_ONE_WORD = (
    r"\$\((?:git branch --show-current|git rev-parse (?:--abbrev-ref |--short )?HEAD|date \+%s)\)"
)
_DETOUR_FILES = ("curlrc", "wgetrc", "/etc/hosts", "/.ssh/config", "/httpie/config.json")


def place(
    analysis: Analysis, connection: Connection, address: Address, *, keeps_path: bool = False
) -> None:
    """Give a connection the port and the destination of an address, which nothing hides."""
    from acp_core.effects.destinations import destination_of

    step = connection.step
    connection.port = address.port
    if not address.is_plain:
        return
    if address.is_loopback:
        is_elsewhere = step is not None and step.context.place != LOCAL
        if is_elsewhere or _is_proxied_by_environment(analysis, address.host or ""):
            return
        connection.is_loopback = True
    connection.destination = destination_of(address, keeps_path=keeps_path)


def is_direct(analysis: Analysis, step: Step) -> bool:
    """Return whether a command goes where its arguments say, as far as the line shows."""
    variables = analysis.paths.variables
    if step.context.is_rerouted or step.unread or variables.sets_a_proxy:
        return False
    if any(map(variables.assigned, _DETOUR_VARIABLES)):
        return False
    # Any option may hide in a value that is split at its spaces, or that starts an operand.
    loose = [word for word in step.invocation.args if word.may_split]
    open_ended = [word for word in step.invocation.operands if not word.known and word[:1] in "$`"]
    if any(text[:1] in "$`-" for word in open_ended for text in _shown(analysis, word) if text):
        return False
    texts = [text for word in loose for text in _shown(analysis, word)]
    return not any("$" in text or "`" in text or len(text.split()) > 1 for text in texts)


def texts_of(analysis: Analysis, word: Word) -> list[str | None]:
    """Return each text that a word can become, with None for one that cannot be told."""
    if word.known:
        return [str(word)]
    return [None if has_expansion(t) else t for t in analysis.paths.variables.expand(word, ".")]


def add_tunnels(analysis: Analysis, step: Step, row: Row) -> None:
    """Add the local ports of a `forwards` row. A value that `port` does not fit may be any port."""
    words = step.invocation.subjects(row, "forwards")
    if not names_in(row["forwards"]) and not words:
        analysis.tunnels.append(None)
    for word in words:
        for text in texts_of(analysis, word):
            found = re.search(row.get("local_port", "(.*)"), text[:1000]) if text else None
            analysis.tunnels.append(port_in(found[found.lastindex or 0]) if found else None)


def withdraw_detoured(analysis: Analysis) -> None:
    """Take the destination from each connection that the same line may send elsewhere."""
    has_new_settings = any(file.path.endswith(_DETOUR_FILES) for file in analysis.changed_files())
    tunnels = set(analysis.tunnels)
    for each in analysis.connections:
        may_be_forwarded = bool(tunnels) and (each.port is None or {None, each.port} & tunnels)
        if has_new_settings or (each.is_loopback and may_be_forwarded):
            each.is_loopback, each.destination = False, None


def _shown(analysis: Analysis, word: Word) -> list[str]:
    """Return what a word can become, with a stand-in for each command that prints one word."""
    texts = analysis.paths.variables.expand(word, ".")
    return [re.sub(_PRINTS_ONE_WORD, "word", text) if "$(" in text else text for text in texts]


def _is_proxied_by_environment(analysis: Analysis, host: str) -> bool:
    """Return whether the hook's own environment, which is the agent's, has a proxy for a host."""
    environ = analysis.paths.environ
    if not any(environ.get(name) or environ.get(name.upper()) for name in _PROXY_VARIABLES):
        return False
    line = (analysis.line or "").lower()
    if "no_proxy" in line or "noproxy" in line:  # it may empty the list of exceptions
        return True
    exceptions = environ.get("no_proxy") or environ.get("NO_PROXY") or ""
    names = [name.strip(" .[]").lower() for name in exceptions.split(",")]
    return names != ["*"] and not any(name and f".{host}".endswith(f".{name}") for name in names)
