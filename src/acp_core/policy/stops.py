"""A call on which rules have fired: whether the person has let it through, and its record.

A hook imports this only when a rule fires.
"""

from __future__ import annotations

import json
import re
import sqlite3
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b

from acp_contract import Decision
from acp_core.policy import call_identity, pause, post_denial, releases
from acp_core.policy.catalogue import ARMING, LEVELS
from acp_core.policy.conversation import DOUBTFUL, SECRET
from acp_core.policy.masking import Masker
from acp_core.runtime import canary
from acp_core.storage import faults

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from acp_adapters.origin import Origin
    from acp_contract import ToolCallEvent, Verdict
    from acp_core.judges import LoadOptions
    from acp_core.judges.spec import PolicySpec
    from acp_core.policy.catalogue import Hit
    from acp_core.policy.config import Config
    from acp_core.policy.conversation import Conversation
    from acp_core.policy.state import Store

# What the policy did with a call, the mildest first.
OUTCOMES = ("alert", "paused", "released", "fallback", "asked", "blocked", "denied")
# Why a call cannot be released. `memory-write` is not among them: to edit AGENTS.md is work.
TAMPERS, UNREAD, TOO_LONG = "tampering", "unread", "too long"
_NEVER_LIFTED = {"hook-tamper": TAMPERS, "self-protection": TAMPERS, "too-large": UNREAD}
MAX_SHOWN, MAX_HITS = 65_536, 500
_MAX_FIELD, _MAX_REASON_LINES = 2000, 20
_WAY_FOR_THE_PERSON = "To let this call run, use `acp policy allow` in a terminal of your own."
_WAY_THROUGH_THE_MODEL = (
    "If the user wants this very call, they can let it run with `acp policy allow` in a terminal "
    "of their own. Do not run that yourself."
)
# What a model runs if it takes a message to the person for one to itself.
_OUR_ADVICE = r"\bpolicy\W++(?:last|allow|pause|reset)\b"


class Stop:
    """One call with hits. If it has several targets, `event` is the first, and stands for all."""

    def __init__(
        self,
        event: ToolCallEvent,
        origin: Origin,
        store: Store,
        conversation: Conversation,
        spec: PolicySpec,
        options: LoadOptions,
        file: str,
    ) -> None:
        self._event, self._origin = event, origin
        self._store, self._conversation = store, conversation
        self._spec, self._options = spec, options
        self._settings = file if spec.file else ""
        """The administrator's file, if the entry names one."""
        self._flags = {name: why for name, why in conversation.flags.items() if why}
        self._key: bytes | None = None
        self._call_digest: str | None = None
        self._released: set[str] = set()
        self._lifted: dict[Hit, tuple[str, str]] = {}
        """For each hit that became an alert, its own level, and `paused` or `released`."""
        self._masker: Masker | None = None
        self._decision: int | None = None
        self._level, self._outcome = "alert", "alert"
        self._obstacle: str | None = None
        self._reasons: dict[str, None] = {}
        self._hit_count, self._is_cut = 0, False

    def lift(self, hits: list[Hit], config: Config) -> None:
        """Make alerts of the hits if the person has paused the policy, or has released them all."""
        blocking = [hit for hit in hits if hit.level != "alert"]
        is_real = self._options.is_real and not canary.is_trial(self._event)
        if not blocking or not is_real or self._obstacle or self._obstacle_in(blocking):
            return
        # A memory that fails must leave the stop standing. `record` then reports the fault.
        with suppress(*faults.ERRORS):
            if self._user_may("pause", config) and pause.seconds_left(self._store):
                self._make_alerts(blocking, "paused")
            elif self._user_may("allow", config) and self._is_released(blocking):
                self._make_alerts(blocking, "released")

    def _make_alerts(self, hits: list[Hit], outcome: str) -> None:
        for hit in hits:
            self._lifted[hit] = (hit.level, outcome)
            hit.level = "alert"

    def _user_may(self, command: str, config: Config) -> bool:
        return not self._settings or command in config.users_may

    def _obstacle_in(self, blocking: Iterable[Hit]) -> str | None:
        found = {_NEVER_LIFTED.get(hit.rule) for hit in blocking}
        if TAMPERS in found:
            return TAMPERS
        return UNREAD if UNREAD in found else None

    def _is_released(self, hits: list[Hit]) -> bool:
        wanted = set(map(self._hit_digest, hits))
        if not wanted <= self._released:  # an earlier target may have claimed the release
            user = self._digest(self._options.entry, self._spec.text, self._event.meta.native_event)
            self._released |= releases.claim(
                self._store, self._conversation.id, self._call(), wanted, self._origin.call_id, user
            )
        return wanted <= self._released

    def with_advice(self, verdict: Verdict, hits: list[Hit], config: Config) -> Verdict:
        """Tell the person why a call runs all the same, or how they can let it run."""
        if outcome := self._how_lifted(hits):
            command = "pause" if outcome == "paused" else "allow"
            told = f"{verdict.user_message}\nIt is not stopped, because of `acp policy {command}`."
            return replace(verdict, user_message=told)
        is_blocked = self._outcome_of(verdict, hits) in ("blocked", "denied")
        can_allow = self._options.is_real and self._user_may("allow", config)
        blocking = (hit for hit in hits if hit.level != "alert")
        if not is_blocked or not can_allow or self._obstacle_in(blocking):
            return verdict
        if verdict.user_message:  # the model's fixed text names the way too
            return replace(verdict, user_message=f"{verdict.user_message}\n{_WAY_FOR_THE_PERSON}")
        return replace(verdict, reason=f"{verdict.reason}\n{_WAY_THROUGH_THE_MODEL}")

    def _how_lifted(self, hits: list[Hit]) -> str | None:
        return next((self._lifted[hit][1] for hit in hits if hit in self._lifted), None)

    def _outcome_of(self, verdict: Verdict, hits: list[Hit]) -> str:
        if verdict.decision is Decision.ALLOW:
            return self._how_lifted(hits) or "alert"
        if verdict.decision is Decision.ASK and self._origin.can_ask:
            return "asked"
        if verdict.decision is Decision.ASK and self._options.allows_unasked:
            return "fallback"
        return "denied" if any(hit.level == "deny" for hit in hits) else "blocked"

    def record(self, verdict: Verdict, hits: list[Hit], reasons: str) -> None:
        """Keep the call for `acp policy last`. A later target adds to the record of the first."""
        level = "alert" if verdict.decision is Decision.ALLOW else str(verdict.decision)
        self._level = max(self._level, level, key=LEVELS.index)
        self._outcome = max(self._outcome, self._outcome_of(verdict, hits), key=OUTCOMES.index)
        blocking = [hit for hit in hits if hit.level != "alert"]
        room = max(MAX_HITS - self._hit_count, 0)
        self._hit_count += len(hits)
        if self._obstacle != TAMPERS:
            self._obstacle = self._obstacle_in(blocking) or self._obstacle
        # Masking takes time, so it comes before the lock.
        shown = self._shown() if self._decision is None else ("", "", "")
        rows = [self._row_of(hit) for hit in hits[:room]]
        if len(self._reasons) <= _MAX_REASON_LINES:
            self._reasons |= dict.fromkeys(map(self._masked, reasons.split("\n")))
        with self._store.writing():
            if self._decision is None:
                self._decision = self._insert(shown, is_aside=any(map(_follows_advice, blocking)))
            self._update(rows)
            if any(hit.level == "deny" and hit.rule in ARMING for hit in hits):
                deny = post_denial.deny_of(self._call(), self._settings)
                was_armed = "denied" in self._flags
                post_denial.note_arming(
                    self._store, self._conversation.id, deny, was_armed=was_armed
                )

    def _shown(self) -> tuple[str, str, str]:
        """Return the call, its directory and the conversation's flags, with secrets masked."""
        text = call_identity.as_text(self._event)
        searched = text if len(text) <= MAX_SHOWN else text[: 5 * _MAX_FIELD]
        known = [self._conversation.marks(kind) for kind in (SECRET, DOUBTFUL)]
        self._masker = Masker(known, searched)
        shown = self._masker.masked(searched)
        self._is_cut = searched != text
        if self._is_cut:
            shown = f"{shown[:_MAX_FIELD]}\n[cut: the call has {len(text):,} characters]"
        flags = {name: self._masked(why) for name, why in self._flags.items()}
        return shown, self._masked(self._event.meta.cwd or ""), json.dumps(flags)

    def _masked(self, text: str) -> str:
        """Return a short text with its secrets masked, and cut with a mark if it is not short."""
        assert self._masker is not None
        masked = self._masker.masked(text[: 2 * _MAX_FIELD])
        return masked if len(text) <= _MAX_FIELD else f"{masked[:_MAX_FIELD]} [cut]"

    def _row_of(self, hit: Hit) -> tuple[str, ...]:
        """Return a hit as it is stored. In its subject, None is what no exception may name."""
        subject: dict[str, object] = {}
        for key, value in _subject_of(hit).items():
            text = value if isinstance(value, str) else " ".join(value)
            subject[key] = value if hit.is_bounded and self._masked(text) == text else None
        level = self._lifted[hit][0] if hit in self._lifted else hit.level
        return self._hit_digest(hit), hit.rule, level, self._masked(hit.reason), json.dumps(subject)

    def _insert(self, shown: tuple[str, str, str], *, is_aside: bool) -> int:
        tool = self._masked(self._event.tool or "")
        decision = self._store.record(self._conversation.id, tool, self._level, "")
        self._store.run(
            "INSERT INTO stops VALUES (?, ?, ?, ?, ?, ?, ?, '', NULL, ?, 0, NULL)",
            *(decision, self._call(), self._origin.call_id, self._settings, *shown, is_aside),
        )
        return decision

    def _update(self, hit_rows: list[tuple[str, ...]]) -> None:
        lines = list(self._reasons)
        if len(lines) > _MAX_REASON_LINES:
            lines[_MAX_REASON_LINES:] = ["and more"]
        self._store.run(
            "UPDATE decisions SET level = ?, reasons = ? WHERE id = ?",
            *(self._level, "\n".join(lines), self._decision),
        )
        is_incomplete = self._is_cut or self._hit_count > MAX_HITS
        self._store.run(
            "UPDATE stops SET outcome = ?, obstacle = ? WHERE decision = ?",
            self._outcome,
            self._obstacle or (TOO_LONG if is_incomplete else None),
            self._decision,
        )
        rows = ((self._decision, *row) for row in hit_rows)
        self._store.run_many("INSERT OR IGNORE INTO hits VALUES (?, ?, ?, ?, ?, ?)", rows)

    def note_result(self) -> None:
        """Note that the call has run. A host may reuse an id, so only the latest record counts."""
        self._store.run(
            "UPDATE stops SET has_run = 1 WHERE decision IN"
            " (SELECT max(decision) FROM stops WHERE call_id = ? AND call = ? GROUP BY settings)",
            *(self._origin.call_id, self._call()),
        )

    def _call(self) -> str:
        """Return the name of this call in this conversation, which a retry has too."""
        if self._call_digest is None:
            self._call_digest = self._digest(
                self._conversation.id, call_identity.identity(self._event)
            )
        return self._call_digest

    def _hit_digest(self, hit: Hit) -> str:
        return self._digest(hit.rule, _subject_of(hit))

    def _digest(self, *values: object) -> str:
        """Return a hash that nobody can compute without the memory's key."""
        if self._key is None:
            rows = self._store.run("SELECT value FROM hash_key")
            if not rows or not isinstance(rows[0][0], bytes):
                raise sqlite3.DatabaseError("its hash key is damaged")
            self._key = rows[0][0][:64]
        text = json.dumps(values, sort_keys=True, default=repr)
        return blake2b(text.encode(), key=self._key, digest_size=16).hexdigest()


def _subject_of(hit: Hit) -> dict[str, str | tuple[str, ...]]:
    """Return what a hit is about, under the keys of an exception."""
    fields: dict[str, str | tuple[str, ...] | None] = {
        "path": hit.path,
        "host": hit.host,
        "destination": hit.destination,
        "command": hit.command,
    }
    return {key: value for key, value in fields.items() if value}


def _follows_advice(hit: Hit) -> bool:
    """Return whether a hit is on the agent running a command that was meant for the person."""
    is_tampering = _NEVER_LIFTED.get(hit.rule) == TAMPERS
    return is_tampering and re.search(_OUR_ADVICE, " ".join(hit.command)) is not None
