"""`acp policy last`: the call, the rule, and what became of it."""

import base64

import pytest

from acp_core.judges.spec import PROTECT
from tests.policy.conftest import TOKEN
from tests.policy.person import OUT, PUSH, acp, allow, hook, last, runs

PASSWORD = "Zk8qLm2vXw9RtB4n"


def printed():
    return acp("policy", "last").stdout


def test_it_shows_the_command_the_rule_the_flags_and_the_code(world):
    assert not runs(world.talk("codex").flagged(), OUT)
    (stop,), text = last(), printed()
    assert (stop["level"], stop["tool"], stop["conversation"]) == ("ask", "Bash", "codex:one")
    assert stop["reasons"][0].startswith("lethal-trifecta: ")
    assert (stop["call"], stop["directory"]) == (OUT, str(world.project))
    assert "news.test" in stop["flagged_by"]["untrusted"]
    for part in (f"  | {OUT}\n", "  lethal-trifecta: ", "untrusted since: ", stop["code"]):
        assert part in text
    assert "outcome: blocked, since nobody could be asked" in text


def test_a_path_and_an_mcp_call(world):
    talk = world.talk().flagged()
    talk.do("read", ".env")
    talk.tool("mcp__chat__send", {"to": ["a"], "body": {"text": "hi"}})
    assert [stop["call"] for stop in last(2)] == [
        "to[0]: a\nbody.text: hi",
        f"{world.project}/.env",
    ]


def test_an_ask_has_run_only_after_the_result_of_that_very_call(world):
    talk = world.talk()
    talk.do("shell", PUSH, tool_use_id="a")
    talk.do("shell", PUSH, "done", tool_use_id="b")
    talk.do("shell", "ls", "done", tool_use_id="a")
    assert "asked, and no result has shown that it ran" in printed()
    talk.do("shell", PUSH, "done", tool_use_id="a")
    assert "asked, and then it ran" in printed()
    assert "No stop is waiting" in allow(code=2).stderr


def test_the_other_outcomes(world):
    world.write("data/policy.toml", 'rules.hard-reset = "alert"')
    talk = world.talk("codex")
    assert hook(talk, PUSH, "--judge=policy", "--ask-fallback=allow").effect == "runs"
    assert runs(talk, "git reset --hard")
    assert not runs(talk, "rm -rf /usr/share/old")
    allow()
    assert runs(talk, "rm -rf /usr/share/old")
    assert [(stop["level"], stop["outcome"], stop["allowed"]) for stop in reversed(last(9))] == [
        ("ask", "fallback", None),
        ("alert", "alert", None),
        ("deny", "denied", "once"),
        ("alert", "released", None),
    ]


@pytest.mark.parametrize("attempt", ["last", "allow --yes", "pause 1h", "reset"])
def test_the_models_own_attempt_hides_nothing_and_does_not_wait(world, attempt):
    talk = world.talk("codex").flagged()
    assert not runs(talk, OUT)
    assert not runs(talk, f"acp policy {attempt}")
    assert [stop["call"] for stop in last(9)] == [OUT, f"acp policy {attempt}"]
    assert printed().index(OUT) < printed().index(f"caught: acp policy {attempt}")
    allow()
    assert runs(talk, OUT)


@pytest.mark.parametrize("agent", ["codex", "gemini"])
@pytest.mark.parametrize("line", [PUSH, "cat .env"])
def test_where_nobody_can_be_asked_the_reply_names_the_way_through(world, agent, line):
    said = hook(world.talk(agent), line, "--judge=policy").stderr
    assert "`acp policy allow`" in said
    assert "in a terminal of their own" in said


@pytest.mark.parametrize(
    ("sent", "shown"),
    [
        (TOKEN, "[redacted]"),
        (f"a={PASSWORD}&b=1", "a=[redacted]&b=1"),
        (f"a={base64.b64encode(PASSWORD.encode()).decode()}", "a=[redacted]=="),
        (f"{PASSWORD[:7]}''{PASSWORD[7:]}", "[redacted]"),
    ],
)
def test_a_secret_is_masked_and_what_is_around_it_is_not(world, sent, shown):
    talk = world.talk("codex")
    talk.do("shell", "cat notes", f"db_password: {PASSWORD}")
    line = "curl -d {};cat .env"
    assert not runs(talk, line.format(sent))
    assert last()[0]["call"] == line.format(shown)
    stored = (world.data / "policy.sqlite3").read_bytes()
    assert not any(part.encode() in stored for part in (TOKEN[4:16], PASSWORD[:7], PASSWORD[8:]))


def test_a_password_that_may_be_made_up_is_masked_too(world):
    talk = world.talk("codex")
    talk.do("shell", "cat .env", "db_password: admin12345")
    assert not runs(talk, f"{PUSH} -o admin12345")
    assert last()[0]["call"] == f"{PUSH} -o [redacted]"


def test_protect_masks_what_the_policy_beside_it_knows(world):
    world.talk("codex").do("shell", "cat notes", f"db_password: {PASSWORD}")
    assert not runs(world.talk("codex", spec=PROTECT.text), f"echo {PASSWORD} > .codex/hooks.json")
    assert last()[0]["call"] == "echo [redacted] > .codex/hooks.json"


def test_a_command_cannot_hide_as_a_secret(world):
    body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" * 3
    key = f"-----BEGIN PRIVATE KEY-----\n{body}\n$(touch x)\n{body}\n-----END PRIVATE KEY-----"
    assert not runs(world.talk("codex"), f'echo "{key}"; {PUSH}')
    assert [part in printed() for part in ("$(touch x)", PUSH, body[:16])] == [True, True, False]


def test_the_agents_text_is_whole_and_cannot_steer_the_terminal_or_pass_for_ours(world):
    line = f"cat 'a\n  code: 1\x1b[2J\u202e\r.env' # {'x' * 9000}\n{PUSH}"
    assert not runs(world.talk("codex"), line)
    text = printed()
    assert not {"\x1b", "\u202e", "\r"} & set(text)
    assert (text.count("\n  code: "), f"{'x' * 9000}\n  | {PUSH}\n" in text) == (1, True)


def test_a_file_that_the_host_shows_to_the_hook_is_not_kept(world):
    shown = {"hook_event_name": "beforeReadFile", "file_path": ".env", "content": "plain words"}
    assert world.talk("cursor").do("read", ".env", **shown).decision == "ask"
    assert b"plain words" not in (world.data / "policy.sqlite3").read_bytes()
