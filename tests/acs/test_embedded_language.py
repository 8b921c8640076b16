"""The Rego that the embedded engine accepts, against the real OPA."""

import json
import os
import random
import tomllib
from pathlib import Path

import pytest

from acp_core.acs.canonical import canonical
from acp_core.acs.opa import Opa
from acp_core.acs.posting import Poster
from acp_core.acs.results import Fault
from acp_core.judges.manifest import find_opa

SEED = int(os.environ.get("ACP_TEST_SEED", "1"))
CASES = tomllib.loads(Path(__file__).with_name("rego_cases.toml").read_text("utf-8"))
INPUT = {
    "text": 'true\nrm -rf \0é😀\\"',
    "quoted": '"a"',
    "digits": "5000",
    "big": 2**53 + 1,
    "fraction": 0.30000000000000004,
    "zero": 0,
    "yes": True,
    "off": False,
    "nothing": None,
    "empty": [],
    "list": [3, 1, 2],
    "object": {"b": 1, "a": 2},
    "keywords": {"not": 1},
    "rows": [{"name": "a", "tags": ["x", "y"]}, {"tags": []}, {"name": "c", "tags": ["x"]}],
}


@pytest.fixture(autouse=True)
def _patience(monkeypatch):
    monkeypatch.setenv("ACS_OPA_TIMEOUT_MS", "120000")


def on_both(query, given=INPUT, bundle=None, data=()):
    """The answers of OPA and of the embedded engine: JSON text, `undefined` or `error: ...`."""
    invocation = {"query": query, "canonical_input": canonical(given)}
    invocation |= {"adapter_config": {"data": list(map(str, data))}}
    invocation |= {"bundle": str(bundle)} if bundle else {}
    answers = []
    for dispatcher in (Opa(find_opa(None, {}), Poster()), Opa(None, Poster(), embedded=True)):
        try:
            answers.append(json.dumps(dispatcher.evaluate(invocation), sort_keys=True))
        except Fault as fault:
            answers.append("undefined" if "Give the rule" in str(fault) else f"error: {fault}")
    return answers


@pytest.fixture
def both(tmp_path):
    def evaluate(rules, given=INPUT):
        (tmp_path / "t.rego").write_text(f"package t\n{rules}", "utf-8")
        return on_both("data.t.p", given, data=[tmp_path / "t.rego"])

    return evaluate


@pytest.mark.parametrize("rules", CASES["agree"])
def test_both_engines_agree(both, rules):
    theirs, ours = both(rules)
    assert not theirs.startswith("error")
    assert ours == theirs


@pytest.mark.parametrize("rules", CASES["both_fail"])
def test_a_mistake_fails_on_both(both, rules):
    assert [answer[:5] for answer in both(rules)] == ["error", "error"]


@pytest.mark.parametrize("rules", CASES["refused"])
def test_what_is_not_known_to_agree_is_refused(both, rules):
    theirs, ours = both(rules)
    assert not theirs.startswith("error")
    assert "install OPA" in ours


class Writer:
    """Writes random rules, whose values have no type that OPA could check beforehand."""

    def __init__(self, seed):
        self.rng, self.count, self.rules, self.functions = random.Random(seed), 0, [], []

    def fresh(self):
        self.count += 1
        return f"x{self.count}"

    def term(self, names, depth=2):
        pick, kind = self.rng.choice, self.rng.randrange(10 if depth else 4)
        if kind < 2 and names:
            return pick(names) + pick(["", "", "", ".name", ".tags", "[0]"])
        if kind < 4:
            return "input." + pick([*INPUT, "no", "rows[0]", "list[1]", "rows", "list", "object"])
        if kind == 4 and self.rules:
            return f"id({pick(self.rules)})"
        one, two = self.term(names, depth - 1), self.term(names, depth - 1)
        if kind == 5 and self.functions:
            return f"id({pick(self.functions)}({one}))"
        if kind == 6:
            body, inner = self.body(names, depth - 1)
            opener, closer = pick(["[]", "{}"])
            return f"id({opener}{self.term(inner, 0)} | {body}{closer})"
        forms = ["[{}, {}]", "{{{}, {}}}", '{{"name": {}, "tags": {}}}', "{} == {}", "{} in {}"]
        return f"id({pick([*forms, 'count({})', '{} < {}']).format(one, two)})"

    def body(self, names, depth):
        names, lines = list(names), []
        for _ in range(self.rng.randint(1, 3)):
            kind, new = self.rng.randrange(8 if depth else 7), self.fresh()
            one, two = self.term(names, depth), self.term(names, 0)
            collection = self.rng.choice([one, "input.rows", "input.list", "input.object"])
            if kind < 3:
                forms = [f"some {new} in {collection}", f"{new} := {collection}[_]"]
                lines.append([*forms, f"{new} := {one}"][kind] + f"; [{new}]")  # OPA wants it used
                names.append(new)
            elif kind < 7:
                test = self.rng.choice(["{}", "{} == {}", "{} != {}", "{} in {}", "{} > {}"])
                lines.append(self.rng.choice(["", "not "]) + test.format(one, two))
            else:
                inner = self.body([*names, new], depth - 1)[0]
                lines.append(f"every {new} in {collection} {{ [{new}]; {inner} }}")
        return "; ".join(lines), names

    def rule(self):
        name, kind = self.fresh(), self.rng.randrange(3)
        given = ["arg"] if kind == 2 else []
        (first, names), (second, _) = self.body(given, 2), self.body(given, 1)
        if kind == 0:
            text = f"{name} contains {self.term(names, 1)} if {{ {first} }}"
        else:
            values = [self.term(given, 1) for _ in range(2)]
            text = f"{name}{'(arg)' * (kind == 2)} := {values[0]} if {{ {first} }}"
            text += f" else := {values[1]} if {{ {second} }}"
        (self.functions if kind == 2 else self.rules).append(name)
        return text

    def policy(self):
        rules = [self.rule() for _ in range(8)]
        calls = [f"{name}(input.rows[_])" for name in self.functions]
        results = ", ".join(f"[y | y := {each}]" for each in (*self.rules, *calls))
        return "\n".join(["id(x) := x", *rules, f"p := [{results}]"])


@pytest.mark.parametrize("number", range(15))
def test_random_policies_agree(both, number):
    rules = Writer(f"{SEED} {number}").policy()
    theirs, ours = both(rules)
    assert not theirs.startswith("error")
    assert ours == theirs, rules


FILES = {
    "a/rules.rego": "package a\nimport data.b.lib\np := [lib.f(1), lib.q, data.a.limits, data.top]",
    "b/lib.rego": "package b.lib\r\nf(x) := x + 1\r\nq contains `a\r\nb`\r\n",
    "b/more.rego": "package b.lib\nq contains 2",
    "a/limits/data.json": '{"most": 0.1, "text": "a\\nb"}',
    "a/limits/other.json": '{"more": 1}',
    "data.json": '{"top": [1]}',
    "notes.txt": "not read",
}


@pytest.mark.parametrize("how", ["bundle", "data"])
@pytest.mark.parametrize(
    ("extra", "is_refused"),
    [
        ({}, False),
        ({".manifest": '{"revision": "1", "roots": [""]}'}, False),
        ({"c/data.yaml": "on: yes"}, True),
    ],
)
def test_a_folder_is_read_as_opa_reads_it(tmp_path, how, extra, is_refused):
    for name, content in (FILES | extra).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode())
    theirs, ours = on_both("data.a.p", **{how: tmp_path if how == "bundle" else [tmp_path]})
    assert theirs.startswith("[2, ")
    assert "install OPA" in ours if is_refused else ours == theirs
    assert "install OPA" in on_both("data.b[input.text]", bundle=tmp_path)[1]
