"""The HTML report: one page that needs nothing else. Recorded text reaches it only as JSON data."""

import json
import time
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

from acp_core.recorder import chain
from acp_core.recorder.report_chain import ChainStatus
from acp_core.recorder.report_events import MAX_TEXT, shown_events
from acp_core.recorder.store import Ledger

# They become one script, in this order. Each uses only those before it.
_SCRIPTS = ("basics.js", "filters.js", "chart.js", "overview.js", "events.js", "main.js")


def page(records: Iterable[dict[str, Any]], ledger: Ledger, status: ChainStatus, note: str) -> str:
    """Return the HTML report of these records of a ledger. `note` says which were left out."""
    data = {
        "made": chain.timestamp(time.time()),
        "note": note,
        "max_text": MAX_TEXT,
        "chain": status.banner(),
        "events": shown_events(records, ledger, status),
    }
    style = _source("report.css")
    script = "\n".join(map(_source, _SCRIPTS))
    return Template(_source("report.html")).substitute(
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _source(name: str) -> str:
    return files("acp_core.recorder").joinpath(f"page/{name}").read_text("utf-8")


def _hash(text: str) -> str:
    """Return the digest by which the content security policy admits a style or a script."""
    return b64encode(sha256(text.encode()).digest()).decode()
