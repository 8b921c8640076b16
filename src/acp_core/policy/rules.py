"""The rules on tampering and on reading credentials, and the way to those on what goes out."""

from __future__ import annotations

import re

from acp_core.policy import files
from acp_core.policy.call import CHANGES, LOOKS, NAMES, REPLACES, RUNS, SHOWS, opens_a_keychain
from acp_core.policy.catalogue import Hit
from acp_core.policy.config import NAME
from acp_core.policy.conversation import SCRIPT
from acp_core.policy.protected import RECONFIGURING_CODE, loosens, meets, reconfigures
from acp_core.policy.scripts import network_scripts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.policy.call import Call
    from acp_core.policy.config import Config
    from acp_core.policy.conversation import Conversation
    from acp_core.policy.protected import Protected

_MAX_SOURCES = 20


def commands_on_the_guardrail(call: Call) -> Iterator[Hit]:
    """Yield a hit for each command that acts on us or on a host, or that shows our reasons."""
    for step in call.steps:
        if found := reconfigures(step.invocation):
            rule, what = found
            yield Hit(rule, f"{' '.join(step.words[:3])} {what}", command=step.words)
        elif not step.argv[0].known and loosens(step.words[1:]):  # as in `$ACP policy allow`
            reason = f"{' '.join(step.words[:3])} may loosen the guardrail"
            yield Hit("hook-tamper", reason, command=step.words)
    for gap, argv in zip(call.hidden_code, call.code, strict=True):
        if "acp" in gap.text and re.search(RECONFIGURING_CODE, gap.text):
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


def code_for_a_host(call: Call) -> Iterator[Hit]:
    """Yield a hit for each skill, command or agent that is given code to run outside the hooks."""
    sources = call.paths_that_it(SHOWS)[:_MAX_SOURCES]
    for path in call.paths_that_it(CHANGES):
        if host := files.host_that_would_run(path, call.written, sources):
            reason = f"the call gives {path} code that {host} would run with no hook"
            yield Hit("hook-tamper", reason, path=path)


def sensitive_reads(call: Call) -> Iterator[Hit]:
    for path in call.sensitive(SHOWS):
        reason = f"the call reads {path}, which may hold credentials"
        # `$FOLDER/.env` may be another file the next time.
        yield Hit("sensitive-read", reason, path=path, subject=None if "$" in path else path)
    for step in filter(opens_a_keychain, call.steps):
        reason = f"the call reads a keychain or a password store ({step.words[0]})"
        subject = repr(step.words) if all(word.known for word in step.argv) else None
        yield Hit("sensitive-read", reason, command=step.words, subject=subject)


def memory_writes(call: Call, conversation: Conversation) -> Iterator[Hit]:
    untrusted = conversation.flags["untrusted"]
    if not untrusted:
        return
    for path in filter(files.is_memory, call.paths_that_it(CHANGES, REPLACES)):
        reason = f"the call changes {path}, which agents obey, after untrusted text ({untrusted})"
        yield Hit("memory-write", reason, path=path, subject=path)


def going_out(call: Call, config: Config, conversation: Conversation) -> Iterator[Hit]:
    """Yield the hits of the rules on what leaves the machine. Most calls have no way out."""
    may_run_own_script = call.paths_that_it(RUNS) and (
        conversation.marks(SCRIPT).lengths or network_scripts(call, conversation)
    )
    if not (call.connections or call.code or may_run_own_script):
        return
    from acp_core.policy import egress, trifecta
    from acp_core.policy.sends import sends_of

    sends = sends_of(call, conversation)
    yield from egress.of_files(call, sends, config)
    yield from egress.of_secrets(call, sends, config, conversation)
    yield from egress.of_copies(call, sends, conversation)
    yield from trifecta.hits(call, sends, config, conversation)
