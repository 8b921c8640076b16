"""One call of a hook, as one record."""

from __future__ import annotations

import json
import os
import time

from acp_adapters import samples
from acp_adapters.origin import origin_of, project_start
from acp_adapters.registry import ADAPTERS
from acp_adapters.reply import plain
from acp_adapters.results import bytes_as_text
from acp_contract import EventKind
from acp_contract._hosts import DESCRIPTIONS
from acp_core.effects.paths import project_root, slashed
from acp_core.home import data_folder
from acp_core.recorder import chain, store
from acp_core.recorder.attribution import attribution, said
from acp_core.recorder.scrub import scrubbed
from acp_core.recorder.vault import Packed, Vault
from acp_core.runtime import canary
from acp_core.runtime.call import HookCall
from acp_core.runtime.escalation import names_no_event, response_to
from acp_core.runtime.settings import DEFAULT_NAME
from acp_core.runtime.stdio import MAX_DEPTH
from acp_core.storage.clock import DAY, confirmed_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_contract import NativeResponse, ToolCallEvent
    from acp_core.recorder import Record
    from acp_core.runtime.call import Tally

_MAX_FIELD = 200
_MAX_SHADOW_VALUE, _TOO_LARGE = 2**17, "(too large to record)"


def record(
    call: HookCall, response: NativeResponse, seconds: float, wait: float, guard_digest: str
) -> None:
    """Append the call to the ledger. A canary goes the same way, and is then taken back.

    `seconds` is what the call has taken so far, and `wait` how long the lock may take.
    """
    if canary.only_loads(call.event) and not call.settings.home:
        return  # the entry is for other users, who have data folders of their own
    folder = data_folder(call.settings.home)
    if canary.session_of(call.event):
        opening = store.dry_run(folder, wait)
    else:
        opening = store.opened(folder, creates=True, wait=wait)
    with opening as ledger:
        record_in(ledger, call, response, seconds, guard_digest)


def record_in(
    ledger: store.Ledger,
    call: HookCall,
    response: NativeResponse,
    seconds: float,
    guard_digest: str,
) -> None:
    """Append the call to an open ledger, and purge what has passed its retention."""
    event, settings = call.event, call.settings
    vault, verdict = Vault(ledger), call.tally.verdict()
    session = origin_of(event, {}).parent_session or event.meta.session_id or ""
    names = {
        "agent": event.meta.agent,
        "session_id": session or "none-" + chain.timestamp(time.time())[:10],
        "agent_id": event.meta.session_id if event.meta.session_id != session else None,
        "event": event.meta.native_event,
        "tool_name": event.tool,
        "project": _project_of(event),
        "guard": None if settings.name == DEFAULT_NAME else settings.name,
        **attribution(call.tally, event, settings.specs()),
    }
    shadow_names: Record = {}
    if call.shadow_tally:
        shadow_names = _bounded(attribution(call.shadow_tally, event, settings.shadow_specs()))
    payload = {
        "event": event.to_dict(),
        "native": event.native if call.is_readable else None,
        "verdict": verdict.to_dict(),
        "failure": call.tally.cause() or None,
        "reply": {"stdout": response.stdout, "stderr": response.stderr},
    }
    if call.shadow_tally:
        payload["shadow_judges"] = {
            "verdict": _bounded(call.shadow_tally.verdict().to_dict()),
            "failure": call.shadow_tally.cause() or None,
        }
    describe = DESCRIPTIONS.get(event.meta.agent)
    if describe and (byte_keys := describe()["results"]["byte_keys"]):
        payload = bytes_as_text(payload, byte_keys)  # a secret would not be found among numbers
    fingerprint = ledger.keys.fingerprint
    own = _fields(scrubbed(names, fingerprint, {})[0])
    known = vault.fingerprints(own["agent"], own["session_id"])
    (names, shadow_names, payload), secrets = scrubbed(
        [names, shadow_names, payload], fingerprint, known
    )
    # These words are our own, whatever a conversation has passed off as a secret.
    payload["event"]["event"] = event.event
    payload["event"]["meta"]["integration_mode"] = event.meta.integration_mode
    fields = {
        **_fields(names),
        "agent": own["agent"],
        "session_id": own["session_id"],
        "event_kind": event.event.value,
        "decision": said(verdict, event),
        "delivered": _delivered(event, response),
        "exit_code": response.exit_code,
        "enforced": response.enforced,
        "duration_ms": round(seconds * 1000),
        "guard_digest": guard_digest,
    }
    if call.is_shadow:
        fields |= {"shadow": True, "would_deliver": _would_deliver(call, call.tally)}
    if call.shadow_tally:
        fields["shadow_judges"] = {
            **_fields(shadow_names),
            "decision": said(call.shadow_tally.verdict(), event),
            "would_deliver": _would_deliver(call, call.shadow_tally),
        }
    packed = Packed(payload)
    with ledger.writing():
        now = confirmed_time(ledger.run, time.time())
        vault.append(fields, packed, secrets)
        if settings.retain_days:
            before = now - settings.retain_days * DAY
            vault.purge(vault.find(before=before), {"before": chain.timestamp(before)})
        vault.sweep()


def _fields(names: Record) -> Record:
    """Return the names that are set, as short and printable fields of a record."""
    fields: Record = {}
    for key, value in names.items():
        if value and isinstance(value, list):
            fields[key] = [plain(text[:_MAX_FIELD]) for text in value]
        elif value:
            fields[key] = plain(value[:_MAX_FIELD])
    return fields


def _bounded(fields: Record) -> Record:
    """Return what shadow judges said, with a note in the place of each very large value.

    Searching such a value for secrets could fail or make the record late, which can block the call.
    """
    return {key: _TOO_LARGE if _is_too_large(value) else value for key, value in fields.items()}


def _is_too_large(value: object) -> bool:
    """Return whether a JSON value is very long, or nested more deeply than a payload may be."""
    level = [value]
    for _ in range(MAX_DEPTH):
        containers = (
            item.values() if isinstance(item, dict) else item
            for item in level
            if isinstance(item, dict | list)
        )
        level = [item for container in containers for item in container]
    return bool(level) or len(json.dumps(value)) > _MAX_SHADOW_VALUE


def _project_of(event: ToolCallEvent) -> str | None:
    """Return the name of the project's top folder, or None if the working directory is gone."""
    try:
        start = slashed(project_start(event, os.environ))
    except OSError:
        return None
    return os.path.basename(project_root(start))


def _would_deliver(call: HookCall, tally: Tally) -> str:
    """Return what the host would have been told, had the findings in `tally` been enforced."""
    enforced = HookCall(call.adapter, call.settings, call.event, tally, is_readable=True)
    return _delivered(call.event, response_to(enforced))


def _delivered(event: ToolCallEvent, response: NativeResponse) -> str:
    """Return what the reply tells the host to do."""
    kind = EventKind.PRE_TOOL if names_no_event(event) else event.event
    if kind is EventKind.UNKNOWN:
        return "runs"
    if event.meta.agent not in ADAPTERS:
        return "blocked" if response.enforced else "unknown"
    answer = samples.Answer(response.exit_code, dict(response.stdout or {}), response.stderr or "")
    return samples.effect_of(event.meta.agent, kind, answer)[0]
