"""The reader names each mistake, and the JSON Schema accepts and refuses the same files."""

import json
import os
import random
import tomllib

import pytest
from jsonschema import Draft7Validator

from acp_core import schema_path
from acp_core.rules import keys
from acp_core.rules.reading import RuleFile
from acp_core.rules.ruleset import RuleSet
from tests.rules.conftest import rule
from tests.support import ROOT, blocks

SCHEMA = Draft7Validator(json.loads(schema_path("rules.schema.json").read_bytes()))
GOOD = rule('command = "a"', "good")
OF_KEYS_AND_TYPES = {
    'comand = "a"': "unknown key comand. Did you mean command?",
    'files = "a"; use = "wrte"': "use is 'wrte'. Did you mean write?",
    'files = "a"; unless = { hots = "a" }': "unknown key unless.hots. Did you mean host?",
    'any = [{ tool = "a" }, { fils = "a" }]': "unknown key any[1].fils. Did you mean files?",
    'tool = "a"; stops = [{ raed = "a" }]': "unknown key stops[0].raed. Did you mean read?",
    'tool = "a"; stops = [{ read = "a", write = "a" }]': "stops[0] needs exactly one of",
    "command = 1979-05-27": "command must be text",
    'command = [["a"]]': "command must be text",
    "command = []": "command is empty",
    'command = " "': "command is empty",
    'host = "a"; sends = "yes"': "sends must be true or false",
    'tool = "a"; unless = {}': "unless is empty",
    'tool = "a"; unless = { options = {} }': "unless.options is empty",
    'use = "read"': "use needs files beside it",
    'tool = "a"; any = { tool = "b" }': "any[0].tool is given for the whole rule too",
    "": "it would match every call",
    'tool = "a"; "\\u001b[2J\\n" = 1': "unknown key \\x1b[2J\\n.",
}
OF_PATTERNS = {
    'command = "a | b"': "command: 'a | b' is a line of several commands",
    'command = "A=1 make"': "command: 'A=1 make' starts with a variable",
    'command = "a \'"': 'command: "a \'" cannot be split',
    'host = "https://a.example"': "host: 'https://a.example' is not a host name",
    "files = 'secrets\\key'": "files: 'secrets\\\\key' has a backslash",
    'command = "^make"': "command: '^make' reads like a regular expression",
    r"text = 'drop\s+table'": r"text: 'drop\\s+table' reads like a regular expression",
    'mcp = "mcp__slack__post"': "mcp: 'mcp__slack__post' is one host's name for it",
    'files = "../a"': "files: '../a' has .. in it",
    'files = "$HOME/.ssh"': "files: '$HOME/.ssh' starts with a variable",
    'files = "!a"': "files: every pattern starts with !",
    f'files = "{"{a,b}" * 40}"': "files: its braces stand for more than 1,000",
    f"text = {json.dumps(['{a,b}' * 9] * 300)}": "it stands for too many patterns",
}


def read(folder, content):
    file = folder / "team.toml"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return RuleFile(str(file))


@pytest.mark.parametrize("conditions", [*OF_KEYS_AND_TYPES, *OF_PATTERNS], ids=lambda c: c[:50])
def test_a_mistake_names_the_file_the_rule_and_the_key(tmp_path, conditions):
    file = read(tmp_path, rule(conditions) + GOOD)
    (mistake,) = file.mistakes
    expected = (OF_KEYS_AND_TYPES | OF_PATTERNS)[conditions]
    assert mistake.startswith(f"{tmp_path}/team.toml: rule r: {expected}")
    assert [each.id for each in file.rules] == ["good"]
    assert SCHEMA.is_valid(tomllib.loads(rule(conditions))) == (conditions in OF_PATTERNS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a" + ".a" * 400_000 + " = 1", "too many dots"),
        ("[" + '"a".' * 200_000 + "a]", "too many dots"),
        ("a = " + "[" * 100_000, "recursion"),
        ("a = " + "1" * 100_000, "digits"),
        ('a = "\\ud800"', "Unicode"),
        (b"\xed\xa0\x80", "not UTF-8"),
        (GOOD.encode("utf-16"), "not UTF-8"),
        ("#" * 2**20 + "\n", "larger than 1 MiB"),
        ("[rule]", "two pairs of brackets"),
        ("[[rules]]", "Did you mean rule?"),
        ("rule = [" + "1," * 50_000 + "]", "those after it are left out"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_hostile_file_is_a_mistake(tmp_path, content, cause):
    mistakes = read(tmp_path, content).mistakes
    assert cause in mistakes[-1]
    assert len(mistakes) < 1000


def test_what_is_no_file_undoes_no_other(tmp_path):
    os.mkfifo(tmp_path / "a.toml")
    (tmp_path / "b.toml").symlink_to("b.toml")
    (tmp_path / "c.toml").symlink_to("/dev/zero")
    (tmp_path / os.fsdecode(b"d\xff\n.toml")).mkdir()
    read(tmp_path, "\ufeff" + GOOD.replace("\n", "\r\n"))
    rules = RuleSet()
    rules.add(str(tmp_path), "/project")
    assert [each.id for each in rules.own_rules()] == ["good"]
    assert [each.isprintable() for each in rules.mistakes_of_projects] == [True] * 4


def test_a_folder_that_is_the_users_and_a_projects_stays_in_force(tmp_path):
    read(tmp_path, GOOD)
    rules = RuleSet()
    rules.add(str(tmp_path))
    rules.add(str(tmp_path), "/project")
    assert ([each.id for each in rules.own_rules()], rules.mistakes_of_projects) == (["good"], [])


def test_the_schema_accepts_the_packs_and_the_manuals_rules(tmp_path):
    Draft7Validator.check_schema(SCHEMA.schema)
    packs = [file.read_text() for file in (ROOT / "contract/packs").glob("*.toml")]
    shown = blocks("docs/rules.md", "toml") + blocks("docs/approval.md", "toml")
    manual = [text for text in shown if "[[rule]]" in text]
    assert packs
    assert manual
    for text in (*packs, *manual):
        SCHEMA.validate(tomllib.loads(text))
    assert [mistake for text in manual for mistake in read(tmp_path, text).mistakes] == []


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value)


def random_table(chance, allowed, size):
    """Return a table that is mostly right. Its patterns are, since a schema cannot check those."""
    table = {}
    for name in chance.choices([*allowed, *(["files", "command"] * 3)], k=size):
        key = allowed.get(name)
        if key is None or chance.random() < 0.08:
            value = chance.choice([1, True, "", "a", [], {}, ["a"], [1], [{}], {"a": "b"}])
        elif key.kind in (keys.TABLES, keys.EXAMPLES):
            inner = {"any": keys.ALTERNATIVE, "unless": keys.EXEMPTION}.get(name, keys.EXAMPLE)
            tables = [random_table(chance, inner, chance.randrange(3)) for _ in range(2)]
            value = chance.choice([tables, tables[0]])
        else:
            text = chance.choice(key.values or ["a"])
            forms = {keys.TEXTS: [text, [text]], keys.BOOLEAN: [True], keys.OPTIONS: [{"a": "b"}]}
            value = chance.choice(forms.get(key.kind, [text]))
        table[name] = value
    return table


def test_the_schema_and_the_reader_agree_on_random_files(tmp_path):
    chance, accepted = random.Random(1), 0
    for _ in range(800):
        table = {"id": "r", "message": "m", "decision": "ask"}
        table |= random_table(chance, keys.RULE, chance.randrange(4))
        if chance.random() < 0.3:
            table |= random_table(chance, {"any": keys.RULE["any"]}, 3)
        if chance.random() < 0.2:
            del table[chance.choice(list(table))]
        defaults = chance.choice([{}, {"decision": "ask"}, {"unless": {"tool": "a"}}])
        text = f"defaults = {as_toml(defaults)}\nrule = [{as_toml(table)}]"
        is_valid = not read(tmp_path, text).mistakes
        assert SCHEMA.is_valid(tomllib.loads(text)) == is_valid, text
        accepted += is_valid
    assert 150 < accepted < 650
