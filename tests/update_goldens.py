"""Rewrite the `event` and `render` parts of every fixture from what the adapters do now.

    python -m tests.update_goldens

A golden value only shows that nothing changed, so read the diff before you commit it.
"""

import json

from acp_core import TOOL_INPUT_KEYS, EventKind, Verdict
from tests.support import CASES, FIXTURES, PINNED


def scenarios(event):
    verdicts = {"allow": Verdict.allow(), "deny": Verdict.deny("WHY")}
    if event.event is EventKind.PRE_TOOL:
        key = TOOL_INPUT_KEYS.get(event.tool, "added")
        new = {"file_path": "/home/user/project/other", "url": "https://example.com/other"}
        verdicts["ask"] = Verdict.ask("WHY")
        verdicts["rewrite"] = Verdict.allow(mutated_input={**event.input, key: new.get(key, "NEW")})
    if event.event is EventKind.POST_TOOL:
        verdicts["redact"] = Verdict.allow(mutated_output="NEW")
    verdicts["context"] = Verdict.allow(additional_context="CONTEXT", user_message="MESSAGE")
    return verdicts


def write(agent, name, case):
    event = PINNED[agent].parse(case["native"])
    kept = {key: value for key, value in case.items() if key not in ("name", "event", "render")}
    lines = [f'"{key}": {json.dumps(value)}' for key, value in kept.items()]
    lines.append(f'"event": {json.dumps(event.to_dict())}')
    rendered = ",\n".join(
        f'    "{key}": '
        + json.dumps({"verdict": v.to_dict(), "native": PINNED[agent].render(v, event).to_dict()})
        for key, v in scenarios(event).items()
    )
    lines.append(f'"render": {{\n{rendered}\n  }}')
    (FIXTURES / agent / f"{name}.json").write_text("{\n  " + ",\n  ".join(lines) + "\n}\n")


if __name__ == "__main__":
    for key, each in CASES.items():
        write(*key, each)
