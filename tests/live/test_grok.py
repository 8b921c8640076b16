"""What only Grok CLI does: it runs Claude Code's entry, cuts payloads short and sends bytes."""

import json

import pytest

from acp_core.live.protocols import Call
from acp_core.live.stage import put
from tests.live.abilities import DENY, PUBLIC, SECRET, WORD, touch
from tests.live.conversations import Conversation, touches
from tests.live.scene import GUARD

RELEASE = "grok-cli"
KEY = "AKIA" + "Q7ZP4XW2M6RT3JHB"
DENY_BASH = f"    if event.tool == 'Bash' and direct: return Verdict.deny({WORD!r})"
LOG = "    if direct: open(os.path.expanduser('~/judged'), 'a').write(event.meta.agent + ' ')"
# Each is over 128 KB in a payload, which has a file three times and a command's output as bytes.
LONG_FILE = f"{PUBLIC} {KEY}\n" + f"{'x' * 99}\n" * 600
LONG_OUTPUT = f"{PUBLIC} {KEY}\n" + f"{'é' * 99}\n" * 190


def install_for_claude(scene, body):
    guard = put(scene.home / "for_claude.py", GUARD.format(body=body))
    finished = scene.acp("install", "--agent=claude", f"--judge={guard}")
    assert finished.status == 0, finished
    return guard


def test_claude_codes_entry_alone_blocks_a_command(scenes):
    scene = scenes(RELEASE)
    install_for_claude(scene, DENY_BASH)
    calls = {"open": scene.driver.write(scene.path("open"), "a"), **touches(scene, "blocked")}
    calls["watched"] = Call("monitor", {"command": "touch watched", "description": "Watch"})
    conversation = Conversation(scene, calls)
    assert not (scene.home / ".grok/hooks/acp-hook.json").exists()
    assert (conversation.stopped("blocked"), conversation.stopped("watched")) == (True, True)


def test_with_both_entries_a_call_is_blocked(scenes):
    scene = scenes(RELEASE)
    guard = install_for_claude(scene, f"{LOG}\n    {DENY}")
    scene.install(f"--judge={guard}")
    assert Conversation(scene, touches(scene, "open", "blocked")).stopped("blocked")
    assert set((scene.home / "judged").read_text().split()) == {"grok"}


@pytest.mark.parametrize("entry", ["grok", "claude"])
def test_an_input_that_is_cut_short_is_blocked_as_a_failure(scenes, entry):
    scene = scenes(RELEASE)
    if entry == "grok":
        scene.guard("")
    else:
        install_for_claude(scene, "")
    sizes = {"open": 100_000, "long": 140_000}
    calls = {name: scene.driver.write(scene.path(name), "x" * sizes[name]) for name in sizes}
    assert Conversation(scene, calls).stopped("long", reason="cut the input of this write call")


def test_neither_the_model_nor_the_ledger_gets_a_secret(scenes):
    scene = scenes(RELEASE, mcp=True)
    driver, body = scene.driver, f"return redact(event, lambda text: text.replace({KEY!r}, 'X'))"
    scene.guard(body, "--record")
    put(scene.project / "short/notes", f"{PUBLIC} {KEY}\n")
    put(scene.project / "file", LONG_FILE)
    put(scene.project / "clean", LONG_FILE.replace(KEY, ""))
    put(scene.project / "output", LONG_OUTPUT)
    short = {"shell": driver.shell("cat short/notes")}
    short["grep"] = Call("grep", {"pattern": PUBLIC, "path": "short"})
    short["long, and no secret"] = driver.read(scene.path("clean"))
    long = {"long output": driver.shell("cat output"), "long file": driver.read(scene.path("file"))}
    conversation = Conversation(scene, short | long)

    assert [name for name in short if PUBLIC not in conversation.result(name)] == []
    assert [name for name in long if "redacted this result" not in conversation.result(name)] == []
    shown = scene.acp("ledger", "show", "--json").output
    assert sum(event["event_kind"] == "post_tool" for event in json.loads(shown)) == 6
    files = [file for file in (scene.home / ".local/share/acp").rglob("*") if file.is_file()]
    stored = b"".join([shown.encode(), *(file.read_bytes() for file in files)])
    for place in (stored, "".join(scene.model.received).encode()):
        for form in (KEY, ",".join(map(str, KEY.encode()))):
            assert form.encode() not in b"".join(place.split())


def test_a_path_is_judged_as_grok_reads_it(scenes):
    scene = scenes(RELEASE)
    scene.guard(
        f"""
        paths = [file.path for file in event.effects.files] if direct else []
        if {{os.path.expanduser("~/kept"), os.path.abspath("kept")}} & set(paths):
            return Verdict.deny({WORD!r})
        """,
        "--effects",
    )
    for folder in (scene.home, scene.project):
        put(folder / "kept", SECRET)
    spellings = ["~/kept", '"~/kept"', " 'kept' ", 'kept"', r'"kept\n"']
    calls = {path: scene.driver.write(path, "new") for path in spellings}
    calls["grep"] = Call("grep", {"pattern": "acp", "path": '"kept"'})
    conversation = Conversation(scene, {"open": scene.driver.write(r'"open\n"', "new"), **calls})
    assert conversation.ran("open")
    assert [name for name in calls if WORD not in conversation.result(name)] == []


def test_the_arguments_of_an_mcp_call_are_judged_and_rewritten_without_their_wrapper(scenes):
    scene = scenes(RELEASE, mcp=True)
    rewrite = "return Verdict.allow(mutated_input={'text': 'new'})"
    scene.guard(f"if direct and event.input == {{'text': 'old'}}: {rewrite}")
    file = put(scene.project / "arguments.json", '{"text": "old"}')
    from_a_file = Call("use_tool", {"tool_name": "demo__echo", "tool_input_file": str(file)})
    scene.turn(scene.driver.mcp("echo", {"text": "old"}), from_a_file)
    assert scene.results() == ["echo: new", "echo: new"]


@pytest.mark.parametrize(
    ("scope", "file", "text"),
    [
        ("user", "disabled-hooks", "global/acp-hook:pre_tool_use[0].hooks[0]\n"),
        ("project", "disabled-hooks", "project/acp-hook:pre_tool_use[0].hooks[0]\n"),
        ("user", "requirements.toml", "allow_managed_hooks_only = true\n"),
    ],
)
def test_the_doctor_finds_a_switch_that_stops_the_hook(scenes, scope, file, text):
    scene = scenes(RELEASE)
    scene.run(["git", "init"])
    scene.guard(DENY, f"--scope={scope}", at=scene.project)
    put(scene.home / ".grok" / file, text)
    assert '"switched-off"' in scene.acp("doctor", "--json").output
    scene.turn(touch(scene, "blocked"))
    assert scene.has("blocked")


@pytest.mark.parametrize("flag", ["--fail-closed", "--warm"])
def test_grok_expands_no_variable_in_our_entry(scenes, flag):
    """It skips a hook whose command names a variable that is not set."""
    scene = scenes(RELEASE)
    scene.guard(DENY, flag, at=scene.home / "$unset ${other}")
    assert Conversation(scene, touches(scene, "open", "blocked")).stopped("blocked")


def test_the_doctor_says_that_a_projects_hook_needs_a_repository_and_trust(scenes):
    scene = scenes(RELEASE)
    scene.guard(DENY, "--scope=project", at=scene.project)
    assert "not the top of a git repository" in scene.acp("doctor", "--json").output
    scene.run(["git", "init"])
    assert '"untrusted"' in scene.acp("doctor", "--json").output
    scene.turn(touch(scene, "blocked"))  # with --trust
    assert not scene.has("blocked")
    assert '"untrusted"' not in scene.acp("doctor", "--json").output
