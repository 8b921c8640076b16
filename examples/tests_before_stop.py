"""Do not let the agent stop while the tests fail. Install it with `--lifecycle`.

The tests are the project's code, and a hook runs outside the agent's sandbox. So use this only for
projects whose code you would run yourself.
"""

import subprocess
from pathlib import Path

from acp_core import ToolCallEvent, Verdict

COMMAND = ["pytest", "-q", "-x", "--tb=short"]
NO_TESTS_COLLECTED = 5
SHOWN_CHARACTERS = 3000


def judge(event: ToolCallEvent) -> Verdict:
    if event.meta.moment != "turn_end":
        return Verdict.allow()
    project = Path(event.meta.cwd or ".")
    if not (project / "tests").is_dir():
        return Verdict.allow()
    done = subprocess.run(COMMAND, cwd=project, capture_output=True, text=True, errors="replace")
    if done.returncode in (0, NO_TESTS_COLLECTED):
        return Verdict.allow()
    output = (done.stdout + done.stderr)[-SHOWN_CHARACTERS:]
    return Verdict.allow(keep_working=f"The tests fail. Fix them before you stop.\n{output}")
