"""Each function on the embedded engine's allowlist, against the real OPA, on seeded arguments."""

import itertools
import json
import os
import random
import subprocess

import pytest

from acp_core.acs.embedded import UnsupportedError, engine, functions
from acp_core.acs.embedded.values import RegoSet, without_sets
from acp_core.judges.manifest import find_opa

SEED = int(os.environ.get("ACP_TEST_SEED", "1"))
PUBLIC = [name for name in functions.FUNCTIONS if not name.startswith("<") or len(name) < 3]
PIECES = [
    *"aabbnAZ01 ./-\n\r\t\v\0\x1c\x7f\x85\xa0\"'`\\%$<&*éÉßİΣς😀",
    *"\u0131\u017f\u212a\u03c3\u01c5\u1fb3\u2028\ufeff\ufffd",
    *("rm -rf", "\\n", "\\u0041", '"s1"', "ab"),
]
NUMBERS = [
    0,
    0,
    1,
    1,
    2,
    3,
    -1,
    -7,
    10,
    0.5,
    -2.5,
    0.1,
    1e-7,
    0.30000000000000004,
    2**31,
    2**53 + 1,
]
REGEX = [
    *r"a b A . .* a* b+ a? a*? \s \S+ \w+ \W \d \b ^ $ \A \z (a|b) (a)(b)? [^a] [a-z]".split(),
    *r"(?i) (?s) (?m) (?U) \pL \p{Greek} [[:alpha:]] [[:space:]] \n \x00 \\ a{2} \Q.\E".split(),
    *r"(?P<n>a) (?=a) \B a{,2} [\w-] \. Σ ß | k s é ( \1".split(),
]
JSON = [
    *'{ } [ ] , : "a" "a" "\\n" "\\u00e9" "\\ud83d\\ude00" "\\ud83d" 1 -0 1.5 1e2'.split(),
    *("01", "null", "NaN"),
    *(" ", "\f", '"\t"', "\ufeff", '{"a":1,"a":2}', "[1,true]", "0.12345678901234567890", "+1"),
]
# The vocabulary of an argument that has a syntax of its own.
SYNTAX = {
    **{(f"regex.{name}", 0): REGEX for name in ("match", "split", "find_n")},
    ("regex.replace", 1): REGEX,
    ("regex.replace", 2): ["x", "$0", "$1", "${2}", "$$", "\\1", "-", "é"],
    ("glob.match", 0): ["*", "**", "*", "a", "b", "/", ".", "é", "\n"],
    ("glob.match", 2): ["a", "a", "b", "/", ".", "é", "\n"],
    ("json.unmarshal", 0): JSON,
    ("json.is_valid", 0): JSON,
    ("to_number", 0): ["1", "0", "-", ".5", "e2", " ", "x", "inf", "nan", "_"],
    ("sprintf", 0): ["%v", "%v", "%s", "%d", "%%", "a"],
}


def text(rng, pieces=PIECES):
    if pieces is PIECES and rng.random() < 0.4:
        pieces = "ab"
    return "".join(rng.choices(pieces, k=rng.choice([0, 1, 1, 1, 2, 2, 3, 5])))


def value(rng, kind, depth=2):
    if kind in ("array", "set", "object"):
        kinds = ["null", "boolean", "number", "string"] + ["array", "set", "object"] * bool(depth)
        kinds = kinds if rng.random() < 0.5 else [rng.choice([*kinds, "string"])]
        members = [
            value(rng, rng.choice(kinds), depth and depth - 1) for _ in range(rng.randrange(4))
        ]
        if kind == "object":
            return {text(rng): member for member in members}
        return members if kind == "array" else RegoSet(members)
    choices = {"null": [None], "boolean": [True, False], "number": NUMBERS, "string": [text(rng)]}
    return rng.choice(choices[kind])


def arguments(rng, name):
    made = []
    for position, types in enumerate(functions.FUNCTIONS[name].types):
        if (name, position) in SYNTAX:
            made.append(text(rng, SYNTAX[name, position]))
        elif (name, position) == ("glob.match", 1):
            made.append(rng.choice([None, [], ["/"], ["/", "."]]))
        else:
            made.append(value(rng, rng.choice(types if rng.random() < 0.9 else functions.TYPES)))
    return made


def source(given):
    if isinstance(given, dict):
        return (
            "{" + ", ".join(f"{source(key)}: {source(each)}" for key, each in given.items()) + "}"
        )
    if isinstance(given, list):
        return "[" + ", ".join(map(source, given)) + "]"
    if isinstance(given, RegoSet):
        return "{" + ", ".join(map(source, given)) + "}" if given else "set()"
    return json.dumps(given)


def types_in(given):
    members = given.values() if isinstance(given, dict) else given
    is_collection = isinstance(given, dict | list | RegoSet)
    return {type(given)}.union(*map(types_in, members if is_collection else ()))


def query(name, calls):
    """A query for the answer to each call. The argument of `opaque` has no type for OPA."""
    operands = [f"opaque(call[{n}])" for n in range(len(calls[0]))]
    applied = f"{name}({', '.join(operands)})" if name[0].isalpha() else f" {name} ".join(operands)
    answers = f"[answer | some call in {source(calls)}; answer := [x | x := {applied}]]"
    opaque = "opaque(x) := object.get({}, 0, x)"
    return f"package t\n{opaque}\nanswers := {answers}"


def plain(given):
    """JSON in which `true` is not 1, and 1.0 is."""
    return json.dumps(json.loads(json.dumps(given), parse_int=float), sort_keys=True), given


@pytest.mark.parametrize("name", PUBLIC)
def test_a_function_agrees_with_opa_or_is_refused(name, tmp_path):
    rng, calls, ours = random.Random(f"{SEED} {name}"), [], []
    for _ in range(1000 if any(key[0] == name for key in SYNTAX) else 200):
        given = arguments(rng, name)
        try:
            ours.append(without_sets(functions.call(name, given)))
        except UnsupportedError:
            continue
        calls.append(given)
    assert sum(map(len, ours)) >= 20, "too few calls have a value"
    (file := tmp_path / "t.rego").write_text(query(name, calls))
    argv = [find_opa(None, {}), "eval", "--format=json", f"--data={file}", "data.t.answers"]
    reply = json.loads(subprocess.run(argv, capture_output=True).stdout)
    assert "errors" not in reply
    theirs = reply["result"][0]["expressions"][0]["value"]
    compared = zip(calls, ours, theirs, strict=True)
    assert [(source(call), a, b) for call, a, b in compared if plain(a) != plain(b)][:5] == []

    # The same through rego-cpp, which cannot be handed an object inside a set.
    chosen = [n for n, call in enumerate(calls) if not {dict, RegoSet} <= types_in(call)]
    calls, theirs = [calls[n] for n in chosen], [theirs[n] for n in chosen]
    file.write_text(query(name, calls[:10]))
    (whole,) = engine.evaluate("data.t.answers", None, [str(file)], "{}", 120_000)
    assert plain(whole) == plain(theirs[:10])


def on_opa(expression, given):
    argv = [find_opa(None, {}), "eval", "--format=json", "--stdin-input", expression]
    done = subprocess.run(argv, input=json.dumps(given).encode(), capture_output=True, check=True)
    return json.loads(done.stdout)["result"][0]["expressions"][0]["value"]


@pytest.mark.parametrize("delimiters", [["/"], None])
def test_every_short_glob_agrees(delimiters):
    def words(letters, most):
        return [
            "".join(each) for n in range(most + 1) for each in itertools.product(letters, repeat=n)
        ]

    patterns = [each for each in words("*é/", 5) if "***" not in each]
    given = {"patterns": patterns, "delimiters": delimiters, "texts": words("é/", 3)}
    row = "[glob.match(pattern, input.delimiters, text) | some text in input.texts]"
    theirs = on_opa(f"[{row} | some pattern in input.patterns]", given)
    differing = [
        (pattern, each)
        for pattern, answers in zip(patterns, theirs, strict=True)
        for each, answer in zip(given["texts"], answers, strict=True)
        if functions.call("glob.match", [pattern, delimiters, each]) != [answer]
    ]
    assert differing == []
