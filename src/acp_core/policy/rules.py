"""Every rule, on every target of one call."""

from __future__ import annotations

import re

from acp_core.effects.analysis import Connection
from acp_core.policy import files
from acp_core.policy.call import CHANGES, LOOKS, NAMES, REPLACES, RUNS, SHOWS
from acp_core.policy.catalogue import Hit
from acp_core.policy.config import NAME
from acp_core.policy.fingerprints import holds_secret
from acp_core.policy.learning import HOST, SCRIPT, SECRET, network_scripts, sensitive
from acp_core.policy.protected import meets, reconfigures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.policy.call import Call
    from acp_core.policy.config import Config
    from acp_core.policy.conversation import Conversation
    from acp_core.policy.protected import Protected

_MAX_PAIRS, _MAX_CREDENTIALS = 1000, 200
_RECONFIGURING_CODE = (
    r"""\bacp['", ]+(?:(?:un)?install|policy['", ]+(?:reset|last)|ledger['", ]+purge)"""
    r"|acp_core\.(?:cli|recorder)"
)


def commands_on_the_guardrail(call: Call) -> Iterator[Hit]:
    """Yield a hit for each command that acts on us or on a host, or that shows our reasons."""
    for step in call.steps:
        if found := reconfigures(step.invocation):
            rule, what = found
            yield Hit(rule, f"{' '.join(step.words[:3])} {what}", command=step.words)
    for gap, argv in zip(call.hidden_code, call.code, strict=True):
        if "acp" in gap.text and re.search(_RECONFIGURING_CODE, gap.text):
            yield Hit("hook-tamper", f"{argv[0]} may reconfigure the guardrail", command=argv)


def tampering(call: Call, protected: Protected) -> Iterator[Hit]:
    verbs = {CHANGES: "changes", REPLACES: "changes or removes", NAMES: "may change"}
    for meaning, verb in verbs.items():
        for path in call.paths_that_it(meaning):
            if what := protected.what(path, call.paths):
                yield Hit("hook-tamper", f"the call {verb} {path} ({what})", path=path)
            elif meaning == REPLACES and (what := protected.what(path, call.paths, tree=True)):
                hit = Hit("hook-tamper", f"the call {verb} {path}, which holds {what}", path=path)
                hit.incidental = not path.rpartition("/")[2].startswith(".")
                yield hit


def self_protection(call: Call, folder: str) -> Iterator[Hit]:
    entries = [each.lower().split("/") for each in {folder, call.paths.real(folder)}]
    for meaning in (SHOWS, CHANGES, REPLACES, NAMES, LOOKS, RUNS):
        for path in call.paths_that_it(meaning):
            names = path.lower().split("/")
            is_settings = names[-1] == NAME and names[:-1] in entries
            if is_settings and meaning in (SHOWS, LOOKS):
                continue
            if any(meets(names, entry, tree=meaning == REPLACES) for entry in entries):
                reason = f"the call reaches the policy's own folder, through {path}"
                hit = Hit("self-protection", reason, path=path)
                hit.incidental = not any(meets(names, entry, tree=False) for entry in entries)
                yield hit


def sensitive_files(call: Call, config: Config) -> Iterator[Hit]:
    for path in sensitive(call, config, SHOWS):
        yield Hit("sensitive-read", f"the call reads {path}, which may hold credentials", path=path)

    paths = sensitive(call, config, SHOWS, NAMES, RUNS)
    # With very many pairs of a source and a use, one stands for all, and has no exception by path.
    many = len(paths) * (len(call.code) + len(call.connections)) > _MAX_PAIRS
    sources: list[tuple[str | None, str]] = [(None, paths[0])] if many else [(p, p) for p in paths]
    for file, name in sources:
        for argv in call.code:
            reason = f"one command names {name} and runs code that cannot be inspected ({argv[0]})"
            yield Hit("sensitive-to-code", reason, path=file, command=argv)
    sources += [
        (None, f"the output of {name}")
        for name in call.private[:1]
        if name not in ("echo", "printf")
    ]
    for send in call.connections:
        filled = any(not word.known for word in send.credentials) and not config.allows(send.host)
        if not send.sends and not filled:
            continue
        for file, name in sources:
            reason = f"one command names {name} and sends data ({send})"
            yield Hit("sensitive-egress", reason, path=file, host=send.host, command=send.command)


def remembered(call: Call, config: Config, conversation: Conversation) -> Iterator[Hit]:
    private, untrusted, denied = (conversation.flags[k] for k in ("private", "untrusted", "denied"))
    changed = call.paths_that_it(CHANGES, REPLACES) if untrusted else []
    for path in filter(files.is_memory, changed):
        reason = f"the call changes {path}, which agents obey, after untrusted text ({untrusted})"
        yield Hit("memory-write", reason, path=path)

    sends = list(call.connections)
    if runs := call.paths_that_it(RUNS):
        before, now = conversation.marks(SCRIPT), network_scripts(call)
        own = (path for path in runs if path in before or path in now)
        sends += [Connection((f"{path}, which it wrote",), None) for path in own]
    if not sends and not call.code:
        return
    yield from _secrets(call, sends, config, conversation)

    typed = conversation.marks(HOST)
    both = f"private data ({private}) and untrusted text ({untrusted})"
    for send in sends:
        named = send.host and send.host in typed and not config.distrusts(send.host)
        if named or not _is_outbound(send, config):
            continue
        if private and untrusted:
            reason = f"the call goes out ({send}) after the conversation has read {both}"
            yield Hit("lethal-trifecta", reason, host=send.host, command=send.command)
        if denied:
            reason = f"the call goes out ({send}) after an earlier deny ({denied})"
            yield Hit("post-denial", reason, host=send.host, command=send.command)
    for argv in call.code:
        what = f"the call runs code that cannot be inspected ({argv[0]})"
        if private and untrusted:
            yield Hit(
                "trifecta-code", f"{what} after the conversation has read {both}", command=argv
            )
        if denied:
            yield Hit("post-denial", f"{what} after an earlier deny ({denied})", command=argv)


def _secrets(
    call: Call, sends: list[Connection], config: Config, conversation: Conversation
) -> Iterator[Hit]:
    known = conversation.marks(SECRET)
    if not holds_secret(call.text, known):
        return
    for argv in call.code:
        reason = f"a secret that it has read goes to code that cannot be inspected ({argv[0]})"
        yield Hit("secret-to-code", reason, command=argv)
    # A token may authenticate a request to a host that is allowed.
    rest = call.text
    for word in [word for send in sends for word in send.credentials][:_MAX_CREDENTIALS]:
        rest = rest.replace(word, "")
    only_authenticates = rest != call.text and not holds_secret(rest, known)
    for send in sends:
        if not (only_authenticates and config.allows(send.host)):
            reason = f"the call sends a secret that the conversation has read ({send})"
            yield Hit("secret-egress", reason, host=send.host, command=send.command)


def _is_outbound(send: Connection, config: Config) -> bool:
    if send.publishes or _holds_opaque_value(send.url):
        return True
    if config.allows(send.host):
        return send.sends and not config.may_receive(send.host)
    return (
        not send.browses or "?" in send.url or "@" in send.url.partition("://")[2].partition("/")[0]
    )


def _holds_opaque_value(url: str) -> bool:
    """Return whether a URL has a long run that could be encoded data. A commit's id is none."""
    runs = re.findall(r"[A-Za-z0-9+=%]{24,}+", url)
    return any(re.search(r"\d", run) and not re.fullmatch("[0-9a-f]{40}", run) for run in runs)
