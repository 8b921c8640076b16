"""What a record says of the rules, the judge, the project and the guard behind it."""

import pytest

from tests.recorder.conftest import TOKEN
from tests.support import native, shell

RULES = """
[[rule]]
id = "watched"
decision = "alert"
message = "Noted."
command = "make"

[[rule]]
id = "careful"
decision = "ask"
message = "Ask first."
command = "make deploy"

[[rule]]
id = "never"
decision = "deny"
message = "No."
command = "make destroy"

[[rule]]
id = "fine"
decision = "approve"
message = "It only prints."
command = "pwd"
"""


def told(record):
    return [record.get(key) for key in ("judge", "rules", "alerts")]


@pytest.mark.parametrize(
    ("command", "rules", "alerts"),
    [
        ("make", None, ["watched"]),
        ("make deploy", ["careful"], ["watched"]),
        ("make deploy; make destroy", ["never", "careful"], ["watched"]),
        ("pwd", ["fine"], None),
    ],
)
@pytest.mark.parametrize("judge", ["policy", "rules:rules.d"])
def test_our_judges_name_every_rule_that_fired(home, tmp_path, judge, command, rules, alerts):
    (home.folder / "rules.d").mkdir(parents=True)
    (home.folder / "rules.d/team.toml").write_text(RULES)
    (project := tmp_path / "project").mkdir()
    spec = judge.replace(":", f":{home.folder}/")
    payload = {**shell("claude", command), "cwd": str(project)}
    home.hook("claude", payload, "--may-approve", judge=spec, cwd=project)
    (record,) = home.events()
    assert (record["content"]["failure"], told(record)) == (None, [judge, rules, alerts])


def test_an_ordinary_call_names_nothing(home):
    home.shell("ls", judge="policy")
    assert told(home.events()[0]) == [None, None, None]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("allow(rule='a')", "deny('x', rule='b')", ["second.py", ["b"], ["a"]]),
        ("ask('x', rule='a')", "deny('x')", ["second.py", None, None]),
        ("deny('x', rule='a')", "deny('x', rule='b')", ["first.py", ["a", "b"], None]),
        ("allow()", "allow(rule='b')", ["second.py", None, ["b"]]),
        ("allow(approve=True, rule='a')", "allow()", ["first.py", ["a"], None]),
        ("allow(approve=True, rule='a')", "ask('x')", ["second.py", None, None]),
        ("allow(rule='a')", "no_such_thing()", ["second.py", None, ["a"]]),
    ],
)
def test_the_judge_behind_the_decision(home, guard, first, second, expected):
    later = guard(f"return Verdict.{second}", name="second.py")
    home.shell("ls", "--judge", later, judge=guard(f"return Verdict.{first}", name="first.py"))
    assert told(home.events()[0]) == expected


def test_a_program_names_its_rule_and_the_host_is_not_told(home):
    answer = home.shell("ls", judge="""exec:/bin/echo '{"decision": "deny", "rule": "mine"}'""")
    assert (answer.effect, "mine" in answer.stdout + answer.stderr) == ("blocked", False)
    assert told(home.events()[0]) == ["exec:echo", ["mine"], None]


@pytest.mark.parametrize(
    "spec", ["claude-hook:TOKEN='a hunter2' /none", "exec:TOKEN=hunter2 g", "htps://host/hunter2"]
)
def test_no_part_of_a_spec_that_may_be_secret_is_in_the_clear(home, spec):
    home.shell("ls", "--shadow-judge", spec, judge=spec)
    (record,) = home.events()
    assert "cannot be loaded" in record["failure"] or "failed" in record["failure"]
    assert b"hunter2" not in home.bytes()


def test_a_rule_is_scrubbed_cut_and_printable(home, guard):
    rule = f"\x1b[2J ghp_{TOKEN}9iJ1kL " + "x" * 999
    home.shell("ls", judge=guard(f"return Verdict.deny('x', rule={rule!r})"))
    ((kept,),) = (record["rules"] for record in home.events())
    assert kept.startswith("\\x1b[2J [secret:")
    assert len(kept) < 210
    assert TOKEN.encode() not in home.bytes()


def test_the_first_event_that_brings_untrusted_text_is_marked(home):
    for _ in range(2):
        fetch = {"tool_name": "WebFetch", "tool_input": {"url": "https://blog.example/a"}}
        home.hook("claude", native("claude", "PreToolUse-Bash", **fetch), judge="policy")
    assert [record.get("alerts") for record in home.events()] == [["untrusted-content"], None]


def test_the_project_and_the_guard(home, guard, tmp_path):
    (tmp_path / "shop/.git").mkdir(parents=True)
    (folder := tmp_path / "shop/src").mkdir()
    call = ("claude", {**shell("claude", "ls"), "cwd": str(folder)})
    home.hook(*call, judge=guard())
    home.hook(*call, "--name=team", judge=guard())
    home.hook(*call, judge=guard("return Verdict.allow('edited')"))
    records = home.events()
    assert [record["project"] for record in records] == ["shop"] * 3
    assert [record.get("guard") for record in records] == [None, "team", None]
    first, same, edited = (record["guard_digest"] for record in records)
    assert first == same != edited
    home.acp("ledger", "verify")
