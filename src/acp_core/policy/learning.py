"""What a conversation learns from a call, a result or a prompt."""

from __future__ import annotations

import re

from acp_core.effects.patterns import inside
from acp_core.policy import files
from acp_core.policy.call import CHANGES, NAMES, RUNS, SHOWS
from acp_core.policy.conversation import (
    COPY,
    DOUBTFUL,
    HOST,
    LATEST_COPY,
    LOGIN,
    PUBLIC,
    REMOTES,
    SCRIPT,
    SECRET,
    SERVED,
)
from acp_core.policy.scripts import network_scripts, version_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from acp_adapters.origin import Origin
    from acp_core.policy.call import Call
    from acp_core.policy.config import Config
    from acp_core.policy.conversation import Conversation
    from acp_core.secrets import Secret

_TYPING_HAS_ENDED = "prompts may come from a machine"
_LOGIN_PROGRAMS = ("ssh", "autossh", "mosh", "scp", "sftp", "rsync")
_ADDRESS = r"(?<![\w.-])[\w-]++(?:\.[\w-]++)++(?:/[\w./-]*+)?"
# Each of these endings is a top-level domain too, where anyone can register `deploy.sh`.
_FILE_NAME = r"(?i)[\w.-]+\.(?:ac|am|cc|in|java|md|mk|ml|mm|mov|pl|pm|ps|pub|py|rs|sh|so|tf|zip)\.*"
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


def from_call(conversation: Conversation, call: Call, origin: Origin) -> None:
    """Learn from a call that runs, or has run."""
    if call.sensitive(SHOWS, NAMES, RUNS) or call.private:
        conversation.flag("private", call.summary)
    _from_writes(conversation, call)
    _from_connections(conversation, call)
    if origin.ends_typing:
        conversation.note(_TYPING_HAS_ENDED, "yes")


def _from_connections(conversation: Conversation, call: Call) -> None:
    if not conversation.flags["untrusted"]:  # so no hostile text has chosen these
        logins = (each for each in call.connections if each.command[0] in _LOGIN_PROGRAMS)
        conversation.mark(LOGIN, (each.host for each in logins if each.host))
    if call.untrusted:
        conversation.flag("untrusted", call.summary)
        pages = [each for each in call.untrusted if not each.sends]
        conversation.mark(SERVED, filter(None, map(call.destination_of, pages)))
    for port in call.analysis.tunnels:
        conversation.remember_tunnel(port, call.text)
    if call.analysis.changes_remotes:
        conversation.note(REMOTES, conversation.digest(call.text).hex())


def _from_writes(conversation: Conversation, call: Call) -> None:
    written = call.paths_that_it(CHANGES)
    if not written:
        return
    if conversation.own_untrusted_text:
        for path in filter(files.is_memory, written):
            conversation.taint(call.scrub(path), _folder_that_obeys(path, call))
    conversation.mark(SCRIPT, network_scripts(call, conversation))
    known = conversation.marks(SCRIPT)
    for path in (path for path in written if path in known):
        if version := version_after(call, path, conversation):
            conversation.note(f"script {path}", version)
    copies = copies_of_secrets(call, conversation)
    conversation.mark(COPY, copies)
    if path_in_project := next((each for each in copies if inside(each, call.paths.root)), None):
        conversation.note(LATEST_COPY, call.scrub(path_in_project))


def _folder_that_obeys(path: str, call: Call) -> str:
    """Return the folder in which agents load an instruction file, or "" if they do so anywhere."""
    # A file in a folder of settings, such as `.claude`, applies to the folder above that one.
    start = call.paths.root if inside(path, call.paths.root) else ""
    folder = start + re.split(r"/\.|/[^/]*$", path[len(start) :], maxsplit=1)[0]
    return "" if inside(f"{call.paths.home}/", folder) else folder


def copies_of_secrets(call: Call, conversation: Conversation) -> list[str]:
    """Return the ordinary files into which a call may put credentials."""
    guarded = set(call.sensitive(CHANGES))
    written = [path for path in call.paths_that_it(CHANGES) if path not in guarded]
    if not written or call.sensitive(SHOWS) or call.private:
        return written
    copies, known = conversation.marks(COPY), conversation.marks(SECRET)
    if any(path in copies for path in call.paths_that_it(SHOWS)):
        return written
    if not known.lengths:
        return []
    from acp_core.policy.fingerprints import Search

    # A secret that the file has already is not new there.
    is_new = Search(call.written, known).found - Search(call.replaced, known).found
    return written if is_new else []


def from_result(conversation: Conversation, result: object, call: Call, config: Config) -> None:
    """Learn the secrets in a result, and whether it reads like an injection."""
    from acp_core.secrets import find_secrets
    from acp_core.secrets.structured import searchable_text

    text = searchable_text(result)
    if secrets := find_secrets(text):
        _from_secrets(conversation, secrets, call, config)
    lower = text.lower() if conversation.own_untrusted_text is None else ""
    if any(
        start in lower and re.search(re.escape(start) + rest, lower)
        for start, rest in _INJECTIONS.items()
    ):
        conversation.flag("untrusted", f"wording like an injection in the result of {call.summary}")


def _from_secrets(
    conversation: Conversation, secrets: list[Secret], call: Call, config: Config
) -> None:
    """Remember the secrets in a result, each as public, doubtful or real."""
    from acp_core.policy import results

    if results.is_public(call, config):
        return conversation.mark(PUBLIC, _pieces(secrets))
    if call.is_edit:  # what the model has made up itself is no secret
        secrets = [each for each in secrets if each.value not in call.written]
    is_credentials_file = bool(call.sensitive(SHOWS, NAMES))
    is_test_data = not is_credentials_file and results.is_test_data(call)
    real = [each for each in secrets if each.confidence != "low" and not is_test_data]
    # A weak password is often a word that ordinary text has too, such as the project's name.
    doubtful = [each for each in secrets if re.search(r"[^A-Za-z_.-]", each.value)]
    conversation.mark(
        DOUBTFUL,
        _pieces(each for each in doubtful if each.confidence != "low" or is_credentials_file),
    )
    conversation.mark(SECRET, _pieces(real))
    sources = {call.destination_of(each) for each in results.only_source(call)}
    if len(sources) == 1 and None not in sources:
        conversation.mark(conversation.kind_for_source(str(*sources)), _pieces(secrets))
    if real and not call.is_edit:  # the result of an edit repeats what was read before it
        conversation.flag("private", f"a secret in the result of {call.summary}")


def _pieces(secrets: Iterable[Secret]) -> list[str]:
    from acp_core.policy.fingerprints import pieces

    return [piece for secret in secrets for piece in pieces(secret)]


def from_prompt(conversation: Conversation, prompt: str, origin: Origin) -> None:
    """Learn the secrets in a prompt, and the destinations in the part that the person typed."""
    from acp_core.effects.addresses import Address
    from acp_core.effects.destinations import destination_of
    from acp_core.secrets import find_secrets

    secrets = [each for each in find_secrets(prompt) if each.confidence != "low"]
    conversation.mark(DOUBTFUL, _pieces(secrets))
    typed = "" if conversation.noted(_TYPING_HAS_ENDED) else origin.typed
    if origin.ends_typing:
        conversation.note(_TYPING_HAS_ENDED, "yes")
    addresses = [
        found[0]
        for found in re.finditer(_ADDRESS, typed[:100_000])
        if typed.endswith("://", 0, found.start()) or not re.fullmatch(_FILE_NAME, found[0])
    ]
    named = (Address(f"https://{each.rstrip('.')}") for each in addresses[:200])
    conversation.mark(HOST, filter(None, map(destination_of, named)))
