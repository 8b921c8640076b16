"""The rules for a call that goes out after its conversation was flagged."""

from __future__ import annotations

import re

from acp_core.policy.catalogue import Hit
from acp_core.policy.conversation import HOST, LOGIN, SERVED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.policy.call import Call
    from acp_core.policy.config import Config
    from acp_core.policy.conversation import Conversation
    from acp_core.policy.sends import Send


def hits(
    call: Call, sends: list[Send], config: Config, conversation: Conversation
) -> Iterator[Hit]:
    """Yield the hits for going out after private data and untrusted text, or after a deny."""
    private, untrusted, denied = (conversation.flags[k] for k in ("private", "untrusted", "denied"))
    if not denied and not (private and untrusted):
        return
    after_both = (
        f"after the conversation has read private data ({private}) and untrusted text ({untrusted})"
    )
    after_deny = f"after an earlier deny ({denied})"
    for send in sends:
        if not _is_outbound(send, config) or _is_chosen_by_the_person(send, config, conversation):
            continue
        if private and untrusted:
            yield send.hit("lethal-trifecta", f"the call goes out ({send}) {after_both}")
        if denied:
            yield send.hit("post-denial", f"the call goes out ({send}) {after_deny}")
    for gap, argv in zip(call.hidden_code, call.code, strict=True):
        if gap.is_offline:
            continue
        what = f"the call runs code that cannot be inspected ({argv[0]})"
        # Code has no destination, so a yes covers only the same call.
        key = call.text if call.is_spelt_out(gap) else None
        if private and untrusted:
            yield Hit("trifecta-code", f"{what} {after_both}", command=argv, approval_key=key)
        if denied:
            yield Hit("post-denial", f"{what} {after_deny}", command=argv, approval_key=key)


def _is_chosen_by_the_person(send: Send, config: Config, conversation: Conversation) -> bool:
    """Return whether a destination was typed, or logged in to before any untrusted text came."""
    connection = send.connection
    if send.destination is None or config.distrusts(connection.host):
        return False
    if send.destination in conversation.marks(LOGIN):
        return True
    if send.destination not in conversation.marks(HOST):
        return False
    # To name a page for reading is no consent to send things to whoever wrote it.
    carries_data = connection.sends or _has_data_in(connection.url)
    return not (carries_data and send.destination in conversation.marks(SERVED))


def _is_outbound(send: Send, config: Config) -> bool:
    connection = send.connection
    if connection.publishes or _holds_opaque_value(connection.url):
        return True
    if config.may_download_from(connection.host):
        return connection.sends and not config.may_send_to(connection.host)
    return not connection.browses or _has_data_in(connection.url)


def _has_data_in(url: str) -> bool:
    authority = url.partition("://")[2].partition("/")[0]
    return "?" in url or "@" in authority or _holds_opaque_value(url)


def _holds_opaque_value(url: str) -> bool:
    """Return whether a URL has a long run that could be encoded data. A commit's id is none."""
    runs = re.findall(r"[A-Za-z0-9+=%]{24,}+", url)
    return any(re.search(r"\d", run) and not re.fullmatch("[0-9a-f]{40}", run) for run in runs)
