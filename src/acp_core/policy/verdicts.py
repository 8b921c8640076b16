"""From hits to a verdict: the strictest decides, and each audience gets its own text."""

from __future__ import annotations

from dataclasses import replace

from acp_contract import Decision, Verdict
from acp_core.policy.call import scrubbed
from acp_core.policy.catalogue import CLEARED_BY_RESET, DESTRUCTIVE, RULES, TAMPERING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_adapters.origin import Origin
    from acp_core.policy.catalogue import Hit
    from acp_core.policy.conversation import Conversation

# The same for every rule, so that a model cannot learn the policy by trying it.
FOR_THE_MODEL = (
    "A security policy stopped this call. Do not work around it, and run no acp command yourself. "
    "Tell the user that, in a terminal of their own, `acp policy last` shows why and `acp policy "
    "allow` may let it run. Try it again, unchanged, only if they say so."
)
RESET = "If this is safe, `acp policy reset` clears what the conversation has read."
_SHOWN = 5


def verdict_for(hits: list[Hit], origin: Origin, conversation: Conversation) -> tuple[Verdict, str]:
    """Return the verdict for some hits, the strictest first, and the real reasons for it."""
    if not hits:
        return Verdict.allow(), ""
    hits = list({(hit.rule, hit.reason, hit.level): hit for hit in hits}.values())
    lines = [f"{hit.rule}: {scrubbed(hit.reason, conversation)}" for hit in hits[:_SHOWN]]
    if len(hits) > _SHOWN:
        lines.append(f"and {len(hits) - _SHOWN} more")
    if any(hit.rule in CLEARED_BY_RESET and hit.level != "alert" for hit in hits):
        lines.append(RESET)
    real, level = "\n".join(lines), hits[0].level
    if level == "alert":
        return Verdict.allow(user_message=real), real
    blocking = [hit for hit in hits if hit.level != "alert"]
    # An ask that nobody can answer may be released by a fallback, and tampering must not be.
    if not origin.can_ask and any(hit.family == TAMPERING for hit in blocking):
        level = "deny"
    if level == "ask" and origin.can_ask and origin.hides_asks:
        return Verdict.ask(real), real
    advised = [hit for hit in blocking if hit.family == DESTRUCTIVE]
    if advised and all(hit.family == DESTRUCTIVE or hit.incidental for hit in blocking):
        advice = "\n".join(_advice(hit, conversation) for hit in advised[:_SHOWN])
        return Verdict(Decision(level), advice), real
    return Verdict(Decision(level), FOR_THE_MODEL, user_message=real), real


def with_rules(verdict: Verdict, hits: list[Hit]) -> list[Verdict]:
    """Return a verdict that names its rule, then one with no text for each other rule that fired.

    A verdict names only one rule, and the ledger must count them all.
    """
    if not hits:
        return [verdict]
    verdicts = [replace(verdict, rule=hits[0].rule)]
    for hit in hits[1:]:
        decision = Decision.ALLOW if hit.level == "alert" else verdict.decision
        if all(each.rule != hit.rule for each in verdicts):
            verdicts.append(Verdict(decision, rule=hit.rule))
    return verdicts


def _advice(hit: Hit, conversation: Conversation) -> str:
    """Return what the model is told of a hit. A rule's own message does not say whose it is."""
    reason = scrubbed(hit.reason, conversation)
    return reason if hit.rule in RULES else f"{reason} (Rule {hit.rule}.)"
