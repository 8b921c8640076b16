"""The scripts with network code that a conversation writes, and when a yes to one lapses."""

from __future__ import annotations

import re

from acp_core.effects.network import NETWORK_CODE
from acp_core.policy.call import CHANGES, REPLACES, SHOWS
from acp_core.policy.conversation import SCRIPT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.policy.call import Call
    from acp_core.policy.conversation import Conversation

# What may name a host, a file or a variable. A method that is called is none of those.
_NAME = r"(?<![\w.-])[\w-]*+(?:\.[\w-]++)++(?!\()|\$\{?\w+|\benv(?:iron)?\b|://|@"
_COPIERS = ("cp", "mv", "install", "ln", "cat", "copy-item", "move-item")


def network_scripts(call: Call, conversation: Conversation) -> list[str]:
    """Return the files that a call writes, if it writes network code or copies such a script."""
    written = call.paths_that_it(CHANGES)
    if not written or re.search(NETWORK_CODE, call.written):
        return written
    copied = [
        file.path
        for file in call.files_that_it(SHOWS, REPLACES)
        if file.use.step and file.use.step.invocation.program in _COPIERS
    ]
    return written if any(path in conversation.marks(SCRIPT) for path in copied) else []


def version_after(call: Call, path: str, conversation: Conversation) -> str | None:
    """Return a name for a script's text after a call. It changes with what the script may send."""
    version = conversation.noted(f"script {path}")
    if not _may_change_what_is_sent(call, path):
        return version
    # An edit leaves the rest of the file, so the same edit need not give the same script.
    return conversation.digest(f"{version if call.replaced else ''} {call.written}").hex()


def _may_change_what_is_sent(call: Call, path: str) -> bool:
    changes = [file for file in call.files_that_it(CHANGES) if file.path == path]
    if all(file.use.step and file.use.step.invocation.program == "chmod" for file in changes):
        return False
    if not call.replaced or re.search(NETWORK_CODE, call.written):
        return True
    return set(re.findall(_NAME, call.written)) != set(re.findall(_NAME, call.replaced))
