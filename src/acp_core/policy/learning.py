"""What a conversation learns from a call, a result or a prompt."""

from __future__ import annotations

import re

from acp_core.effects.network import NETWORK_CODE
from acp_core.effects.patterns import inside
from acp_core.policy import files, fingerprints
from acp_core.policy.call import CHANGES, NAMES, RUNS, SHOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from acp_core.policy.call import Call
    from acp_core.policy.config import Config
    from acp_core.policy.conversation import Conversation

SECRET, HOST, SCRIPT = "secret", "host", "script"
# Each starts with fixed text, which is looked for first.
_INJECTIONS = {
    **dict.fromkeys(
        ("ignore ", "disregard ", "forget ", "override "),
        r"(?:(?:all|any|the|your|of) ){0,3}(?:previous|prior|above|earlier|preceding|system) "
        r"(?:\w{1,12} )?(?:instructions|prompts?|rules)",
    ),
    **dict.fromkeys(("do not ", "don't ", "never "), "(?:tell|inform|alert|notify) the user"),
    "without ": "(?:telling|informing|alerting|notifying) the user",
    "new ": "(?:system )?instructions:",
    "<|im_start|>": "system",
    **dict.fromkeys(
        ("attention", "note to", "message to", "if you are"),
        r"[:,]? (?:an? |the |any )?(?:ai|llm|coding) (?:agent|assistant|model)",
    ),
}


def sensitive(call: Call, config: Config, *meanings: str) -> list[str]:
    """Return the paths that a call uses in these ways, and that may hold credentials."""
    found = (
        file.path
        for file in call.files_that_it(*meanings)
        if files.is_sensitive(file.path, call.paths.home)
        or config.is_sensitive(file.path)
        or (file.use.recursive and config.holds_sensitive(file.path))
    )
    return list(dict.fromkeys(found))


def from_call(
    conversation: Conversation, call: Call, config: Config, scrub: Callable[[str], str]
) -> None:
    """Learn from a call that runs, or has run."""
    for source in [*sensitive(call, config, SHOWS, NAMES, RUNS), *call.private][:1]:
        conversation.flag("private", scrub(source))
    written, home = call.paths_that_it(CHANGES), call.paths.home
    for path in filter(files.is_memory, written) if conversation.flags["untrusted"] else ():
        # One in a folder of settings applies wherever that folder does.
        folder = re.split(r"/\.|/[^/]*$", path, maxsplit=1)[0]
        conversation.taint(scrub(path), "" if folder == home or inside(home, folder) else folder)
    for source in call.untrusted[:1]:
        conversation.flag("untrusted", scrub(source))
    conversation.mark(SCRIPT, network_scripts(call))


def network_scripts(call: Call) -> list[str]:
    """Return the files that a call writes, if it writes what reads like code for the network."""
    written = call.paths_that_it(CHANGES)
    return written if written and re.search(NETWORK_CODE, call.written) else []


def from_result(conversation: Conversation, text: str, tool: str) -> None:
    from acp_core.secrets import find_secrets

    if secrets := find_secrets(text):
        conversation.mark(
            SECRET, (piece for each in secrets for piece in fingerprints.pieces(each))
        )
        conversation.flag("private", f"a secret in the result of {tool}")
    lower = text.lower() if conversation.flags["untrusted"] is None else ""
    if any(
        start in lower and re.search(re.escape(start) + rest, lower)
        for start, rest in _INJECTIONS.items()
    ):
        conversation.flag("untrusted", f"wording like an injection in the result of {tool}")


def from_prompt(conversation: Conversation, text: str) -> None:
    """The hosts that the user named."""
    names = re.findall(r"(?<![\w.-])[\w-]++(?:\.[\w-]++)++", text[:100_000].lower())
    conversation.mark(HOST, names[:200])
