"""No rule file and no call can make the work on rules outlast the hook, or undo another rule."""

import json

import pytest

from acp_core.programs.catalogue import Catalogue
from acp_core.rules.examples import matches_on
from acp_core.rules.ruleset import RuleSet
from tests.rules.conftest import rule

DESTROY = rule('command = "terraform destroy"', "destroy")
KINDS = (
    'command = "tool{n} ** drop --force"',
    'files = ["dir{n}/", "*.ext{n}"]',
    'host = "host{n}.example"',
    'content = "mark{n}?"',
    'statement = "DROP ** name{n}"',
)
MANY = "".join(rule(KINDS[n % 5].format(n=n), f"r{n}") for n in range(500))
SLOW_TEXT = f"text = {json.dumps(['a?' * 1500 + str(n) for n in range(20)])}"
HOSTILE_CALLS = {
    "files": "cat " + " ".join(f"dir{n}x/a.ext{n}x" for n in range(3000)),
    "commands": "; ".join(f"tool{n % 100 * 5} a b" for n in range(3000)),
    "words": "tool0 " + "--a $b " * 4000,
    "hosts": "curl " + " ".join(f"https://a{n}.example" for n in range(3000)),
    "folders": "rm -r " + " ".join(f"a{n}" for n in range(3000)),
    "depth": "cat " + " ".join(f"{'dir1x/' * 600}{n}" for n in range(100)),
    "text": "echo " + "mar" * 100_000 + " > a",
    "statements": "psql -c '" + "drop a b c d e;" * 3000 + "'",
    "unknown": "; ".join(f"$a{n} drop" for n in range(2000)),
}


@pytest.mark.parametrize("name", HOSTILE_CALLS)
def test_padding_lets_nothing_past_500_rules(project, name):
    call = f"{HOSTILE_CALLS[name]}; terraform destroy"
    assert project.decide(MANY + DESTROY, call) in ("deny", "ask")


def test_costly_alerts_hide_no_stop(project):
    alerts = "".join(rule('text = "*b?b"', f"r{n}", "alert") for n in range(500))
    assert project.decide(alerts + rule('text = "*a?a"'), f"echo {'a' * 300_000}") == "ask"


def test_500_rules_pass_ordinary_work(project):
    project.make(*(f"src/{n}/a.py" for n in range(200)))
    assert project.decide(MANY, "sed -i s/a/b/ src/*/a.py; cp -r src /tmp/a; rm -r src") == "allow"


def test_a_costly_rule_asks_and_leaves_room_for_the_next(project):
    call = f"echo {'a' * 100_000}"
    assert project.decide(rule(SLOW_TEXT), call) == "ask"
    assert project.decide(rule(SLOW_TEXT) + rule('text = "echo"', "next"), call) == "deny"


def test_a_projects_rules_cannot_use_up_the_users_time(project):
    hog = f"command = '*'; operands = {json.dumps([f'*{n}?' for n in range(50)])}"
    project.make("rules.toml", text="".join(rule(hog, f"r{n}") for n in range(100)))
    project.rules.write_text(DESTROY)
    rules = RuleSet()
    rules.add(str(project.root / "rules.toml"), str(project.root))
    rules.add(str(project.rules))
    found = matches_on({"shell": f"echo {'a ' * 2000}; terraform destroy"}, rules, Catalogue())
    assert [match.rule.id for match in found if match.decision == "deny"] == ["destroy"]
    assert "ask" in [match.decision for match in found]


def test_the_targets_of_a_call_share_one_bound(project):
    judge = project.judge(rule(f"text = {json.dumps([f'{n}?b' for n in range(50)])}"))
    event = project.event(("Write", {"file_path": "a", "content": "a" * 100_000}))
    assert {next(judge.answers(event)).decision for _ in range(12)} == {"allow"}
    with judge.for_many_targets() as shared:
        assert "ask" in {next(shared.answers(event)).decision for _ in range(12)}


@pytest.mark.parametrize(
    ("text", "count"),
    [("#" * 100_000, 3), (rule(f"text = {json.dumps(['{a,b}' * 9] * 20)}"), 20), ("", 500)],
    ids=["bytes", "patterns", "files"],
)
def test_what_a_project_has_too_much_of_is_reported(project, text, count):
    project.make(*(f"rules/{n:03}.toml" for n in range(count)), text=text)
    rules = RuleSet()
    rules.add(str(project.root / "rules"), str(project.root))
    assert "left out" in rules.mistakes_of_projects[-1]
    assert rules.mistakes == []
