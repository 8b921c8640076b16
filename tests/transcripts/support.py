"""Running `acp replay --transcripts` in a throwaway home, and comparing what its judge saw."""

import json
import os
import subprocess
from pathlib import Path

from tests.hooks import PATIENCE, SCRIPTS
from tests.support import PINNED

CAPTURED = Path(__file__).with_name("captured")
"""For each host, the home folder that a real run left, and in hook.json what its hook got."""
SPY = """\
import json, os
from acp_core import Verdict

def judge(event):
    with open(__file__ + ".log", "a") as log:
        print(json.dumps({**event.to_dict(), "home": os.path.expanduser("~")}), file=log)
    return Verdict.allow()
"""


class Machine:
    """A home folder, and an environment with nothing of the real machine's but PATH."""

    def __init__(self, folder):
        self.folder, self.home, self.temporary = folder, folder / "home", folder / "tmp"
        for each in (self.home, self.temporary):
            each.mkdir(parents=True, exist_ok=True)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.home)}
        self.env["TMPDIR"] = str(self.temporary)

    def argv(self, *arguments):
        return [SCRIPTS / "acp", "replay", "--transcripts", *map(str, arguments)]

    def run(self, *arguments):
        options = {"env": self.env, "cwd": self.folder, "timeout": 3 * PATIENCE}
        return subprocess.run(self.argv(*arguments), capture_output=True, text=True, **options)

    def report(self, *arguments, code=0):
        finished = self.run(*arguments, "--json")
        assert finished.returncode == code, finished
        return json.loads(finished.stdout)

    def shown(self, *arguments):
        """Return each event that a judge is shown."""
        spy, log = self.folder / "spy.py", self.folder / "spy.py.log"
        spy.write_text(SPY)
        log.write_text("")
        self.last_report = self.report(*arguments, "--judge", spy)
        return list(map(json.loads, log.read_text().splitlines()))


def hooked(agent, payloads):
    """Return the events that a real hook got. A transcript does not mark a resumed start."""
    events = [PINNED[agent].parse(payload).to_dict() for payload in payloads]
    return [each for each in events if each["meta"]["passthrough"].get("source") != "resume"]


def by_thread(events):
    """Return what must agree of events, apart for each subagent: it may run beside its parent."""
    threads = {}
    for event in events:
        meta, rest = event["meta"], event["meta"]["passthrough"]
        facts = {key: event.get(key) for key in ("event", "tool", "input", "this_call_vetoable")}
        facts |= {key: meta.get(key) for key in ("native_event", "native_tool", "cwd")}
        facts |= {"call": rest.get("tool_use_id"), "result": _result_text(event)}
        if event["event"] != "session_start":
            facts["mode"] = meta.get("permission_mode")
        threads.setdefault((meta["session_id"], rest.get("agent_id")), []).append(facts)
    return threads


def _result_text(event):
    """Return a result, or only its text where the host's transcript keeps no more."""
    result, meta = event.get("response"), event["meta"]
    if result is None:
        return None
    if meta["agent"] == "gemini":
        text = result["error"]["message"] if "error" in result else result["llmContent"]
        return text if isinstance(text, str) else "".join(part["text"] for part in text)
    if meta["agent"] == "claude" and "agent_id" in meta["passthrough"]:
        return result["stdout"] if event["tool"] == "Bash" else result["file"]["content"]
    if meta["native_tool"] == "apply_patch":
        return result.rpartition("Output:\n")[2]
    return result
