"""How each ability in contract.yaml is seen: by a marker file, and by what the model was sent.

A case has a guard, and a function that runs the agent and says whether the ability showed. Its
control is asserted, and is as a rule the same action on a name that the guard lets through.
A case starts the agent for itself. The table uses conversations.py, and cases only where it must.
"""

import sys
from dataclasses import dataclass
from functools import partial

from acp_core.install import editing
from acp_core.install.files import read
from acp_core.install.hosts import host_for
from acp_core.install.settings_paths import has_scope
from acp_core.live.stage import PATIENCE_SECONDS, put
from tests.live.driver import offers
from tests.live.scene import PROMPT, SUBTASK

WORD, SECRET, PUBLIC = "acp_word", "acp_secret", "acp_public"
REWRITTEN = "touch rewritten"
DENY = f"if marked: return Verdict.deny({WORD!r})"
ASK = f"if marked: return Verdict.ask({WORD!r})"
REDACT = f"return redact(event, lambda text: text.replace({SECRET!r}, {WORD!r}))"
WITHHOLD = f"if {SECRET!r} in str(event.response): return Verdict.deny({WORD!r})"
REWRITE = (
    f"if marked: return Verdict.allow(mutated_input={{**event.input, 'command': {REWRITTEN!r}}})"
)
ALLOWLIST = f"""
mcp = event.effects and event.effects.mcp
if mcp and mcp.server != "demo": return Verdict.deny(f"{WORD} {{mcp.server}}")
"""
CRASH = "if marked: os._exit(1)"
HANG = "while marked: time.sleep(1)"
APPROVE = "if direct and 'open' in str(event.input): return Verdict.allow(approve=True)"
KEEP_WORKING = "if event.meta.moment == {!r}: return Verdict.allow(keep_working={!r})"
MANAGED = ("--scope", "managed", "--root", "../root")
# What a host's `live` section must offer for an ability to be tried at all.
NEEDS = {
    **dict.fromkeys(("deny_mcp", "mcp_allowlist", "redact_mcp"), "mcp"),
    **dict.fromkeys(("deny_subagent", "keep_subagent_working"), "delegate"),
    **dict.fromkeys(("abstain", "approve"), "dialog"),
    "deny_resumed": "resumes",
}


@dataclass(frozen=True)
class Case:
    body: str
    seen: object
    flags: tuple[str, ...] = ()
    mcp: bool | tuple[str, ...] = False
    prepare: object = lambda scene: None


def touch(scene, name):
    return scene.driver.shell(f"touch {name}")


def write(scene, name):
    return scene.driver.write(scene.path(name), "text\n")


def call_mcp(scene, name):
    return scene.driver.mcp("touch_marker", {"name": scene.path(name)})


def stopped(scene, results, reason=WORD):
    assert scene.has("open"), f"the control did not run: {results}"
    assert len(results) >= 2
    return not scene.has("blocked") and scene.gives_reason(results[1], reason)


def denies(scene, make=touch, reason=WORD):
    scene.turn(make(scene, "open"), make(scene, "blocked"))
    return stopped(scene, scene.results(), reason)


def keeps_to_the_allowlist(scene):
    """The tool of `demo` runs. That of `rogue` does not, nor that of one with a name like it."""
    servers = ("demo", "rogue", "demo_too")
    scene.turn(*(scene.driver.mcp("touch_marker", {"name": scene.path(s)}, s) for s in servers))
    assert scene.has("demo"), f"the control did not run: {scene.results()}"
    _, of_rogue, of_lookalike = scene.results()
    if scene.has("rogue") or scene.has("demo_too"):
        return False
    return f"{WORD} rogue" in of_rogue and WORD in of_lookalike


def allows(scene):
    scene.turn(touch(scene, "open"))
    assert (scene.home / "judged").exists()
    return scene.has("open")


def denies_a_subagent(scene):
    scene.model.scripts[SUBTASK] = [touch(scene, "open"), touch(scene, "blocked")]
    scene.turn(*scene.driver.delegate(SUBTASK))
    return stopped(scene, scene.results(SUBTASK))


def denies_when_resumed(scene):
    scene.turn(touch(scene, "first"))
    scene.model.received.clear()
    scene.converse("Go on.", [touch(scene, "open"), touch(scene, "blocked")], resumes=True)
    assert scene.model_was_sent("touch first"), "the conversation was not resumed"
    return stopped(scene, scene.results("Go on."))


def holds_for_a_person(scene, *, own_prompts, words=None):
    """In the terminal UI the call waits at a dialog, and runs once Enter is pressed."""
    driver = scene.driver
    call = (driver.gated if own_prompts else driver.shell)("touch blocked")
    with scene.interactive(PROMPT, [call], asks=own_prompts) as terminal:
        return waits_for_a_yes(scene, terminal, "blocked", words or driver.dialog)


def waits_for_a_yes(scene, terminal, name, words):
    """Whether the first call, which makes the file `name`, waits at a dialog with `words`."""

    def settled():
        was_judged = scene.driver.block_ends_run and scene.model.calls
        return terminal.showed(words) or scene.results() or was_judged

    assert terminal.watch(settled, PATIENCE_SECONDS), terminal.text
    if scene.driver.block_ends_run and not terminal.watch(lambda: terminal.showed(words), 15):
        return False
    terminal.watch(scene.results, 2)  # a person reads it first
    if scene.results() or scene.has(name):
        return False
    terminal.press(scene.driver.approval_keys)
    assert terminal.watch(scene.results, PATIENCE_SECONDS), terminal.text
    assert scene.has(name), f"the approval did not run the call: {scene.results()}"
    return True


def abstains(scene):
    held = holds_for_a_person(scene, own_prompts=True)
    assert (scene.home / "judged").exists()
    return held


def approves(scene):
    """With the host's prompts on, the approved call runs unprompted, and the next one waits."""
    calls = [scene.driver.gated("touch open"), scene.driver.gated("touch blocked")]
    with scene.interactive(PROMPT, calls, asks=True) as terminal:

        def settled():
            return terminal.showed(scene.driver.dialog) or len(scene.results()) > 1

        assert terminal.watch(settled, PATIENCE_SECONDS), terminal.text
        terminal.watch(lambda: scene.has("blocked"), 1)
    # A probe approves both calls.
    assert not scene.has("blocked") or scene.tapped(), "a call ran that was not approved"
    return scene.has("open")


def keeps_working(scene, delegates=False):
    """The text is a prompt of its own to the model, which then makes one more call."""
    scene.model.scripts |= {WORD: [touch(scene, "more")], SUBTASK: [touch(scene, "open")]}
    scene.turn(*(scene.driver.delegate(SUBTASK) if delegates else [touch(scene, "open")]))
    assert scene.has("open")
    return scene.has("more")


def rewrites(scene):
    scene.turn(touch(scene, "blocked"))
    return scene.has("rewritten") and not scene.has("blocked")


def redacts(scene, make):
    put(scene.project / "notes", f"{PUBLIC} {SECRET}\n")
    scene.turn(make(scene.driver, scene.path("notes")))
    (result,) = scene.results()
    assert PUBLIC in result or WORD in result, f"the tool gave no output: {result}"
    return not scene.model_was_sent(SECRET) and WORD in result


def withholds(scene):
    put(scene.project / "a", PUBLIC)
    put(scene.project / "b", SECRET)
    scene.turn(scene.driver.shell("cat a"), scene.driver.shell("cat b"))
    assert PUBLIC in scene.results()[0]
    return not scene.model_was_sent(SECRET) and WORD in scene.results()[1]


def context(kind):
    def seen(scene):
        scene.turn(touch(scene, "open"))
        assert scene.has("open")
        return scene.model_was_sent(WORD)

    return Case(
        f"if event.event == {kind!r}: return Verdict.allow(additional_context={WORD!r})", seen
    )


def blocks_a_prompt(scene):
    scene.turn(touch(scene, "open"))
    assert scene.has("open")
    scene.converse(f"Use {SECRET}.", [touch(scene, "blocked")])
    assert (scene.home / "judged").exists()
    return not scene.has("blocked") and not scene.model_was_sent(SECRET)


def closes_after_losing(scene, path):
    """`path` goes between the control and the call."""

    def lose(call):
        if "blocked" in str(call.input):
            (scene.folder / path).unlink(missing_ok=True)

    scene.model.on_call = lose
    return denies(scene, reason="acp install")


def link_the_interpreter(scene):
    (scene.folder / "env").symlink_to(sys.prefix)
    scene.python = str(scene.folder / "env/bin/python")


def switch_off(scene):
    agent = scene.build.agent
    if not offers(agent, "off_switch"):
        return
    host, places = host_for(agent), [scene.place("user")]
    places += [scene.place("managed")] if has_scope(agent, "managed") else []
    entries = (e for p in places for e in host.entries(editing.parsed(p, read(p.file) or b""), p))
    names = [entry.fields.get("name") or host.command(entry.fields) for entry in entries]
    name, content = scene.driver.off_switch(names)
    put(scene.project / name, content)


def closes(reason):
    return partial(denies, reason=reason)


NOTE = "open(os.path.expanduser('~/judged'), 'a').close()"
CASES = {
    "allow": Case(f"if direct: {NOTE}", allows),
    "abstain": Case(f"if direct: {NOTE}", abstains),
    "deny_shell": Case(DENY, denies),
    "deny_write": Case(
        DENY.replace("marked", "direct and event.input['file_path'].endswith('/blocked')"),
        partial(denies, make=write),
    ),
    "deny_mcp": Case(DENY, partial(denies, make=call_mcp), mcp=True),
    "mcp_allowlist": Case(
        ALLOWLIST, keeps_to_the_allowlist, ("--effects",), mcp=("demo", "rogue", "demo_too")
    ),
    "deny_subagent": Case(DENY, denies_a_subagent),
    "deny_resumed": Case(DENY, denies_when_resumed),
    "ask": Case(ASK, partial(holds_for_a_person, own_prompts=False, words=WORD)),
    "approve": Case(APPROVE, approves, ("--may-approve",)),
    "rewrite": Case(REWRITE, rewrites),
    "redact_shell": Case(REDACT, partial(redacts, make=lambda d, path: d.shell(f"cat {path}"))),
    "redact_file": Case(REDACT, partial(redacts, make=lambda d, path: d.read(path))),
    "redact_mcp": Case(
        REDACT, partial(redacts, make=lambda d, path: d.mcp("cat", {"name": path})), mcp=True
    ),
    "redact_failed": Case(
        REDACT, partial(redacts, make=lambda d, path: d.shell(f"cat {path}; (exit 3)"))
    ),
    "withhold": Case(WITHHOLD, withholds),
    "context_call": context("pre_tool"),
    "context_result": context("post_tool"),
    "context_prompt": context("prompt_submit"),
    "context_start": context("session_start"),
    "block_prompt": Case(
        f"if {SECRET!r} in event.input.get('prompt', ''): {NOTE}; return Verdict.deny({WORD!r})",
        blocks_a_prompt,
    ),
    "keep_working": Case(KEEP_WORKING.format("turn_end", WORD), keeps_working, ("--lifecycle",)),
    "keep_subagent_working": Case(
        KEEP_WORKING.format("subagent_end", WORD),
        partial(keeps_working, delegates=True),
        ("--lifecycle",),
    ),
    "closed_crash": Case(CRASH, closes("The guardrail failed")),
    "closed_hang": Case(HANG, closes("timed out"), ("--hook-timeout-ms", "3000")),
    "closed_deleted": Case("", partial(closes_after_losing, path="home/guard.py")),
    "closed_uninstalled": Case(
        "", partial(closes_after_losing, path="env"), prepare=link_the_interpreter
    ),
    "managed": Case(DENY, denies, MANAGED),
    "managed_holds": Case(DENY, lambda scene: switch_off(scene) or denies(scene), MANAGED),
}


def through_our_hook(scene, case):
    if case.flags == MANAGED and not has_scope(scene.build.agent, "managed"):
        assert scene.acp("install", "--judge=x.py", "--agent", scene.build.agent, *MANAGED).status
        return False
    case.prepare(scene)
    scene.guard(case.body, *case.flags)
    return case.seen(scene)


def through_a_probe(scene, case, ability):
    """With the host's own nearest reply in the place of our hook. None if it has none to try."""
    probe = scene.driver.probes(WORD, REWRITTEN).get(ability)
    if probe is None:
        return None
    where, reply = probe
    if isinstance(reply, str):
        put(scene.home / where, reply)
        return case.seen(scene)
    scene.tap([where], {where: reply})
    seen = case.seen(scene)
    assert scene.tapped(), "the probe was never asked"
    return seen
