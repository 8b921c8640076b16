"""What a call to an MCP server means to the rules. All that we know of it is its names."""

from __future__ import annotations

import re

from acp_adapters.values import strings_in
from acp_contract import EventKind
from acp_core.effects.analysis import Analysis, Connection
from acp_core.effects.tool_arguments import add_fetch
from acp_core.effects.tools import verbs_in
from acp_core.policy.call import CHANGES, REPLACES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from acp_contract import ToolCallEvent
    from acp_core.policy.call import Call
    from acp_core.policy.config import Config
    from acp_core.policy.conversation import Conversation

_SENDING_VERBS = frozenset(
    """send post publish upload create push comment reply share submit email mail message tweet
    notify invite forward write put update add append insert request webhook fill type""".split()
)
_KEYS_OF_A_LOCAL_WRITE = frozenset("path file_path content edits source destination".split())
# An argument says where the data goes if its key has one of these words.
_ADDRESS_WORDS = frozenset(
    """owner org organization repo repository project workspace team space bucket database channel
    chat room conversation cc bcc recipient recipients attendees email emails address phone user
    users username url uri endpoint host webhook destination target public visibility""".split()
)
_BROWSERS = r"(?i)playwright|puppeteer|chrome|browser"
_WEB_ADDRESS = r"(?i)https?://[^\s'\"`<>)]++"
_ADDRESS_WITH_NO_SCHEME = r"['\"`](//[^\s'\"`<>)]++)"
_LOOPBACK, _UNKNOWN = "loopback", "unknown"


def add_server(
    call: Call, event: ToolCallEvent, config: Config, conversation: Conversation
) -> None:
    """Count an MCP call as a connection, which sends data if a verb in the tool's name says so."""
    tool, (server, _) = event.tool or "", call.analysis.mcp or (None, "")
    if server in config.lists["private_servers"] or config.lists_server("private_servers", tool):
        call.private.append(tool)
    page = _page_after(call, event, conversation) if re.search(_BROWSERS, server or "") else None
    if page == _LOOPBACK and not config.distrusts("localhost"):
        return
    # To write a file is not to send it, unless the tool says where to.
    writes_a_file = bool(call.files_that_it(CHANGES, REPLACES))
    is_local = writes_a_file and event.input.keys() <= _KEYS_OF_A_LOCAL_WRITE
    connection = Connection((tool,), None)
    connection.sends = connection.publishes = bool(verbs_in(tool) & _SENDING_VERBS) and not is_local
    connection.browses = not connection.publishes
    if page not in (None, _UNKNOWN):
        connection.destination = page
    elif addresses := sorted(set(_addresses(event.input))):
        connection.destination = " ".join([f"mcp:{server or tool}", *addresses])
    else:
        connection.destination = f"mcp:{tool}"
    call.connections.append(connection)
    # Only the name is left to go by if the server cannot be told.
    is_trusted = server is None and config.lists_server("trusted_servers", tool)
    if not is_trusted and server not in config.lists["trusted_servers"]:
        call.untrusted.append(connection)


def _addresses(arguments: dict[str, Any]) -> Iterator[str]:
    """Yield `key=value` for each argument, at any depth, that says where the data goes."""
    pending: list[Any] = [arguments]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            for key, item in value.items():
                if verbs_in(key) & _ADDRESS_WORDS or re.match("[Tt]o(?![a-z])", key):
                    yield f"{key}={item}"
                else:
                    pending.append(item)


def _page_after(call: Call, event: ToolCallEvent, conversation: Conversation) -> str:
    """Return where a browser's page is after this call, and keep that for the conversation.

    What is typed into a page goes to that page's site. A browser says in each result where it is,
    since a click can take it anywhere.
    """
    key = f"page {call.analysis.mcp and call.analysis.mcp[0]}"
    reported = re.findall(r"Page URL: (\S+)", "\n".join(strings_in(event.response)))
    given = "\n".join(strings_in(event.input))
    named = re.findall(_WEB_ADDRESS, given)
    named += [f"https:{each}" for each in re.findall(_ADDRESS_WITH_NO_SCHEME, given) if "." in each]
    visited = [each.url for each in call.analysis.connections]
    page = conversation.noted(key) or _UNKNOWN
    if visited or reported:
        page = _site_of([*visited, *reported], call, conversation)
        # A page that is only asked for may be refused, so only a result can make it loopback.
        if page != _LOOPBACK or event.event is EventKind.POST_TOOL:
            conversation.note(key, call.scrub(page))
    # Code for the page can name any site.
    if page == _LOOPBACK and named:
        return _site_of(named, call, conversation)
    return page


def _site_of(urls: list[str], call: Call, conversation: Conversation) -> str:
    """Return the one destination that some URLs have, apart from those on this machine."""
    visits = Analysis(call.paths, call.analysis.catalogue)
    for url in dict.fromkeys(urls):
        add_fetch(visits, "", url)
    sites = {
        call.destination_of(each)
        for each in visits.connections
        if not conversation.stays_here(each)
    }
    if not sites:
        return _LOOPBACK
    return (sites.pop() if len(sites) == 1 else None) or _UNKNOWN
