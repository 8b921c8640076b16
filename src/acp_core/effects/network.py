"""The `connects` rows of a grammar, and reading an address."""

from __future__ import annotations

import re
from itertools import product

from acp_core.effects import routes
from acp_core.effects.addresses import BUCKETS, Address, as_ssh_url, host_of
from acp_core.effects.analysis import READ, Connection, Use
from acp_core.programs.grammar import names_in
from acp_core.shell.context import LOCAL
from acp_core.word import Word, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis
    from acp_core.programs.grammar import Row
    from acp_core.shell.context import Context
    from acp_core.shell.steps import Step

NETWORK_CODE = (
    r"\b(?:urllib|requests\.\w+\(|httpx|aiohttp|http\.client|socket\b|smtplib|ftplib|fetch\(|axios"
    r"|XMLHttpRequest|https?\.(?:get|request)|net\.connect|Net::|LWP|open-uri|curl|wget|/dev/tcp/"
    r"|(?i:Invoke-(?:WebRequest|RestMethod)|iwr\b|irm\b|WebClient))"
)
"""Words that show that code may use the network."""
_URL = r"(?i)\b(?:https?|ftps?|wss?|ssh|git|s3|gs)://[^\s'\"`<>)]++"
_MAX_ADDRESSES = 100  # any more count as one host that cannot be told
_MAX_PORTS = 8


def file_of(url: str) -> Word:
    """Return the path of a `file:` URL."""
    from urllib.parse import unquote

    path = unquote(re.sub("(?i)^file:(//(localhost)?)?", "", url))
    return like(url, path) if isinstance(url, Word) else Word(path)


def url_in(word: Word) -> Word | None:
    """Return the URL in an argument. One in the middle of a sentence is only text."""
    found = re.search(_URL, word) if "://" in word and " " not in word else None
    return like(word, found[0]) if found else None


def is_remote(word: str) -> bool:
    """Return whether a word is a `host:path`. One letter before the colon is a drive."""
    return ":" in word and re.match(r"[^/\\$]{2,}?:|\$\{?\w+\}?(?<!\$env):", word) is not None


def add_device(analysis: Analysis, path: Word, context: Context) -> bool:
    """Add the socket that bash opens for /dev/tcp/HOST/PORT. Return whether the path is one."""
    if not path.startswith(("/dev/tcp/", "/dev/udp/")):
        return False
    address = path[len("/dev/tcp/") :]
    connection = Connection(("a redirection",), host_of(address), address)
    connection.sends = connection.receives = True
    if context.place == LOCAL and not context.is_rerouted:
        routes.place(analysis, connection, Address(address.replace("/", ":", 1)))
    analysis.connections.append(connection)
    return True


def add_address(
    analysis: Analysis,
    step: Step,
    address: Word,
    route: Row,
    *,
    sends: bool = False,
    receives: bool = False,
) -> None:
    """Add a connection to an address. `route` has the keys of a row that say where it leads."""
    row = {
        **route,
        "sends": sends,
        "receives": receives,
        "publishes": sends and address.startswith(BUCKETS),
    }
    _connect(analysis, step, row, [address])


def add_row(analysis: Analysis, step: Step, row: Row) -> None:
    """Add the connections of a `connects` row."""
    invocation = step.invocation
    addresses = invocation.subjects(row, "connects")
    files = [word for word in addresses if word.lower().startswith("file:")]
    if step.context.place == LOCAL:
        analysis.add(Use(READ, step=step), map(file_of, files), step.context)
    addresses = [word for word in addresses if not word.lower().startswith("file:")]
    if addresses or not (files or row.get("needs_address") or invocation.has("help")):
        _connect(analysis, step, row, addresses)


def _connect(analysis: Analysis, step: Step, row: Row, addresses: list[Word]) -> None:
    """Add a connection for each address and port of a grammar's `connects` row."""
    invocation = step.invocation
    credentials = invocation.values(*row.get("credentials", ()))
    hides_host = invocation.holds(row, "hides_host") or len(addresses) > _MAX_ADDRESSES
    is_to_own_service = not addresses and not hides_host
    hides_host = hides_host or analysis.paths.variables.sets_a_proxy
    sends = invocation.holds(row, "sends") or invocation.holds(row, "publishes")
    if not is_to_own_service and _has_filled_argument(step, credentials):
        sends = True
    receives = invocation.holds(row, "receives")
    if len(addresses) <= 1 and invocation.holds(row, "shows_nothing"):
        receives = False
    can_be_named = not hides_host and not invocation.holds(row, "hides_destination")
    can_be_named = can_be_named and routes.is_direct(analysis, step)
    is_to_socket = invocation.holds(row, "socket")
    ports = _ports(analysis, step, row)
    for address in addresses[:_MAX_ADDRESSES] or [Word("")]:
        texts = [address] if address.known else analysis.paths.variables.expand(address, ".")
        for text, port in product(texts, ports):
            host = None if hides_host or is_to_socket else host_of(text)
            connection = Connection(step.words, host, text)
            connection.sends, connection.credentials = sends, credentials
            connection.publishes = invocation.holds(row, "publishes")
            connection.receives = receives
            connection.is_to_own_service = is_to_own_service
            connection.step, connection.can_be_named = step, can_be_named
            if can_be_named and is_to_socket:
                connection.is_loopback = step.context.place == LOCAL
            elif can_be_named and text:
                url = as_ssh_url(text) if "remote" in row else text
                routes.place(analysis, connection, Address(url, port, row.get("default_port")))
            analysis.connections.append(connection)


def _ports(analysis: Analysis, step: Step, row: Row) -> list[str]:
    """Return each port that a command's options give, or an empty text if they give none."""
    words = step.invocation.values(*names_in(row.get("port")))[: _MAX_PORTS + 1]
    texts = [text or "?" for word in words for text in routes.texts_of(analysis, word)]
    return ["?"] if len(texts) > _MAX_PORTS else texts or [""]


def _has_filled_argument(step: Step, credentials: list[Word]) -> bool:
    """Return whether the shell fills in an argument, other than one that authenticates."""

    def is_filled(word: Word) -> bool:
        return not word.known and re.search(r"[$`{]|<\(|%\w+%", word) is not None

    return sum(map(is_filled, step.invocation.args)) > sum(map(is_filled, credentials))
