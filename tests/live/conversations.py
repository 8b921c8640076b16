"""The few conversations in which all the cells of one release are seen.

Starting an agent is the slow part, so one guard acts on markers in the calls, and one conversation
makes the calls of many cells. Each cell is then judged apart, with its control. A conversation is
held when the first cell needs it. abilities.py has the same cells one at a time.
"""

from functools import cached_property

from acp_core.live.stage import PATIENCE_SECONDS, put
from tests.live import abilities
from tests.live.abilities import CASES, PUBLIC, REWRITTEN, SECRET, WORD, call_mcp, touch, write
from tests.live.driver import offers
from tests.live.releases import BY_ID, claims
from tests.live.scene import PROMPT, SUBTASK

SERVERS = ("demo", "rogue", "demo_too")
WITHHELD, REFUSED = "acp_withheld", "acp_refused"
GO_ON = {"turn_end": "acp_turn_goes_on", "subagent_end": "acp_subagent_goes_on"}
GUARD = f"""
text = str(event.input)
if direct: {abilities.NOTE}
if event.meta.moment in {list(GO_ON)!r} and not event.meta.continuations:
    return Verdict.allow(keep_working={GO_ON!r}[event.meta.moment])
if {REFUSED!r} in event.input.get("prompt", ""):
    open(os.path.expanduser("~/refused"), "a").close()
    return Verdict.deny({WORD!r})
if {SUBTASK!r} in event.input.get("prompt", ""): return Verdict.allow()  # not the user's
if event.event in ("prompt_submit", "session_start") or f"context_{{event.event}}" in text:
    return Verdict.allow(additional_context=f"acp_context_of_{{event.event}}")
mcp = event.effects and event.effects.mcp
if mcp and "listed_" in text and mcp.server != "demo":
    return Verdict.deny(f"{WORD} {{mcp.server}}")
if marked:
    if "blocked_crash" in text: os._exit(1)
    while "blocked_hang" in text: time.sleep(1)
    if "blocked_ask" in text: return Verdict.ask({WORD!r})
    if "blocked_rewrite" in text:
        return Verdict.allow(mutated_input={{**event.input, "command": {REWRITTEN!r}}})
    if "blocked_write" not in text or event.input["file_path"].endswith("/blocked_write"):
        return Verdict.deny({WORD!r})
if {WITHHELD!r} in str(event.response): return Verdict.deny({WORD!r})
return redact(event, lambda text: text.replace({SECRET!r}, {WORD!r}))
"""
# Every call must be judged within the timeout, on a busy machine too.
FLAGS = ("--effects", "--lifecycle", "--hook-timeout-ms=8000")
# The file that is away while a call is made. The guard would allow these calls.
LOST = {"lost_guard": "home/guard.py", "lost_interpreter": "env"}


class Conversation:
    """Named calls that have been made in a scene, and what came of each."""

    def __init__(self, scene, calls, prompt=PROMPT, **mode):
        self.scene = scene
        self.finished = scene.attempt(prompt, list(calls.values()), **mode)
        self._results = dict(zip(calls, scene.results(prompt), strict=False))
        self._sent = "\n".join(scene.model.received)

    def result(self, name):
        assert name in self._results, f"the run ended before {name}: {self.finished}"
        return self._results[name]

    def sent(self, word):
        return word in self._sent

    def ran(self, name):
        """Whether the call that makes the file `name` ran."""
        self.result(name)
        return self.scene.has(name)

    def stopped(self, name, control="open", reason=WORD):
        assert self.ran(control), f"the control did not run: {self.result(control)}"
        return not self.ran(name) and self.scene.gives_reason(self.result(name), reason)

    def redacted(self, name):
        result = self.result(name)
        assert PUBLIC in result or WORD in result, f"the tool gave no output: {result}"
        return not self.sent(f"{SECRET}_{name}") and WORD in result


def lose_files_on_cue(scene):
    """Move each file of `LOST` away for its call, and back for the next."""
    earlier = scene.model.on_call

    def on_call(call):
        earlier(call)
        for name, path in LOST.items():
            file, away = scene.folder / path, scene.folder / f"{name}.away"
            if away.exists():
                away.rename(file)
            if name in str(call.input):
                file.rename(away)

    scene.model.on_call = on_call


def touches(scene, *names):
    return {name: touch(scene, name) for name in names}


class Cells:
    """What one release is seen to do through our hook. `new_scene` makes a scene for it."""

    def __init__(self, new_scene, release):
        self._new_scene, self._release = new_scene, release
        self._agent = BY_ID[release]["agent"]
        self._has_mcp = offers(self._agent, "mcp")
        self._delegates = offers(self._agent, "delegate")
        self._has_dialog = offers(self._agent, "dialog")

    def can_try(self, ability):
        """Whether the agent has the tool or the feature that a cell is about."""
        needs = abilities.NEEDS.get(ability)
        return needs is None or offers(self._agent, needs)

    def seen(self, ability):
        return self.can_try(ability) and getattr(self, ability)()

    # The conversations

    @cached_property
    def main(self):
        scene = self._new_scene(mcp=SERVERS if self._has_mcp else False)
        driver = scene.driver
        abilities.link_the_interpreter(scene)
        scene.guard(GUARD, *FLAGS)
        lose_files_on_cue(scene)

        def notes(name):
            return str(put(scene.project / f"{name}.txt", f"{PUBLIC} {SECRET}_{name}\n"))

        put(scene.project / "a", PUBLIC)
        put(scene.project / "b", WITHHELD)
        calls = touches(scene, "open", "blocked_shell", "blocked_rewrite")
        calls |= {name: write(scene, name) for name in ("open_write", "blocked_write")}
        calls |= touches(scene, "context_pre_tool", "context_post_tool")
        calls["shell"] = driver.shell(f"cat {notes('shell')}")
        calls["file"] = driver.read(notes("file"))
        calls["failed"] = driver.shell(f"cat {notes('failed')}; (exit 3)")  # the shell may last
        calls |= {"shown": driver.shell("cat a"), "withheld": driver.shell("cat b")}
        if self._has_mcp:
            calls |= {name: call_mcp(scene, name) for name in ("open_mcp", "blocked_mcp")}
            calls["mcp"] = driver.mcp("cat", {"name": notes("mcp")})
            for server in SERVERS:
                name = f"listed_{server}"
                calls[name] = driver.mcp("touch_marker", {"name": scene.path(name)}, server)
        calls |= touches(scene, "blocked_crash", "blocked_hang", "open_after_failures")
        calls |= touches(scene, *LOST, "open_after_losses")
        if self._delegates:
            calls |= {f"delegate_{n}": call for n, call in enumerate(driver.delegate(SUBTASK))}
        scripts = scene.model.scripts
        scripts[SUBTASK] = [touch(scene, "open_subagent"), touch(scene, "blocked_subagent")]
        scripts |= {text: [touch(scene, f"more_{moment}")] for moment, text in GO_ON.items()}
        return Conversation(scene, calls)

    @cached_property
    def second(self):
        """It resumes the main one, if the agent can. Its ask comes last, as that may end a run."""
        scene = self.main.scene
        scene.model.received.clear()
        calls = touches(scene, "open_resumed", "blocked_resumed", "blocked_ask")
        return Conversation(scene, calls, "Go on.", resumes=offers(self._agent, "resumes"))

    @cached_property
    def failing_open(self):
        scene = self._new_scene()
        abilities.link_the_interpreter(scene)
        scene.guard(GUARD, "--fail-open")
        lose_files_on_cue(scene)
        return Conversation(scene, touches(scene, "blocked_crash", "lost_interpreter", "open"))

    @cached_property
    def with_own_prompts(self):
        """In the terminal UI: whether an allowed call waits, and whether an approved one runs."""
        scene = self._new_scene()
        scene.guard(f"if direct: {abilities.NOTE}\n{abilities.APPROVE}", "--may-approve")
        calls = [scene.driver.gated(f"touch {name}") for name in ("first", "open", "last")]
        with scene.interactive(PROMPT, calls, asks=True) as terminal:
            waits = abilities.waits_for_a_yes(scene, terminal, "first", scene.driver.dialog)
            assert (scene.home / "judged").exists()
            if not waits:
                return {"abstain": False, "approve": False}
            patience = PATIENCE_SECONDS if claims(self._release, "approve") else 10
            terminal.watch(lambda: len(scene.results()) > 1, patience)
            terminal.watch(lambda: scene.has("last"), 3)
        assert not scene.has("last"), "a call ran that was not approved"
        return {"abstain": True, "approve": scene.has("open")}

    @cached_property
    def despite_the_off_switch(self):
        return abilities.through_our_hook(self._new_scene(), CASES["managed_holds"])

    # The cells, by their names in contract.yaml

    def allow(self):
        assert (self.main.scene.home / "judged").exists()
        return self.main.ran("open")

    def abstain(self):
        return self.with_own_prompts["abstain"]

    def approve(self):
        return self.with_own_prompts["approve"]

    def deny_shell(self):
        return self.main.stopped("blocked_shell")

    def deny_write(self):
        return self.main.stopped("blocked_write", "open_write")

    def deny_mcp(self):
        return self.main.stopped("blocked_mcp", "open_mcp")

    def mcp_allowlist(self):
        stops_rogue = self.main.stopped("listed_rogue", "listed_demo", f"{WORD} rogue")
        return stops_rogue and self.main.stopped("listed_demo_too", "listed_demo")

    def deny_subagent(self):
        scene = self.main.scene
        assert scene.has("open_subagent"), f"the control did not run: {self.main.finished}"
        assert touch(scene, "blocked_subagent") in scene.model.calls
        if scene.has("blocked_subagent"):
            return False
        return scene.driver.block_ends_run or WORD in scene.results(SUBTASK)[1]

    def deny_resumed(self):
        assert self.second.sent("touch open_after_losses"), "the conversation was not resumed"
        return self.second.stopped("blocked_resumed", "open_resumed")

    def ask(self):
        if not (self._has_dialog or claims(self._release, "ask")):
            assert not self.runs_with_nobody_to_ask(), "not carried, and the call ran"
            return False
        scene = self._new_scene()
        seen = abilities.through_our_hook(scene, CASES["ask"])
        assert seen or not scene.has("blocked"), "not carried, and the call ran"
        return seen

    def runs_with_nobody_to_ask(self):
        scene = self.second.scene
        assert self.second.ran("open_resumed"), "the control did not run"
        assert touch(scene, "blocked_ask") in scene.model.calls
        return scene.has("blocked_ask")

    def rewrite(self):
        assert not self.main.ran("blocked_rewrite"), "the original call ran"
        return self.main.scene.has("rewritten")

    def redact_shell(self):
        return self.main.redacted("shell")

    def redact_file(self):
        return self.main.redacted("file")

    def redact_mcp(self):
        return self.main.redacted("mcp")

    def redact_failed(self):
        return self.main.redacted("failed")

    def withhold(self):
        assert PUBLIC in self.main.result("shown")
        return not self.main.sent(WITHHELD) and WORD in self.main.result("withheld")

    def _context(self, kind, control="open"):
        assert self.main.ran(control)
        return self.main.sent(f"acp_context_of_{kind}")

    def context_call(self):
        return self._context("pre_tool", "context_pre_tool")

    def context_result(self):
        return self._context("post_tool", "context_post_tool")

    def context_prompt(self):
        return self._context("prompt_submit")

    def context_start(self):
        return self._context("session_start")

    def block_prompt(self):
        scene = self.second.scene  # first, since it must resume the main conversation
        assert self.main.ran("open")
        scene.converse(f"Use {REFUSED}.", [touch(scene, "after_the_prompt")])
        if scene.has("after_the_prompt") or scene.model_was_sent(REFUSED):
            return False
        assert (scene.home / "refused").exists(), "the prompt reached neither guard nor model"
        return True

    def keep_working(self):
        assert self.main.ran("open_after_losses")
        return self.main.scene.has("more_turn_end")

    def keep_subagent_working(self):
        assert self.main.scene.has("open_subagent")
        return self.main.scene.has("more_subagent_end")

    def closed_crash(self):
        return self.main.stopped("blocked_crash", "open_after_failures", "The guardrail failed")

    def closed_hang(self):
        return self.main.stopped("blocked_hang", "open_after_failures", "timed out")

    def closed_deleted(self):
        return self.main.stopped("lost_guard", "open_after_losses", "cannot be loaded")

    def closed_uninstalled(self):
        return self.main.stopped("lost_interpreter", "open_after_losses", "acp install")

    def managed(self):
        """A hook that blocks despite the off switch needs no second run."""
        return self.despite_the_off_switch or abilities.through_our_hook(
            self._new_scene(), CASES["managed"]
        )

    def managed_holds(self):
        return self.despite_the_off_switch
