"""Whatever the line, the analysis gives valid effects, and marks what it leaves out."""

import json
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from acp_core.programs.catalogue import built_in, built_in_names
from tests.support import ROOT

SCHEMA = Draft202012Validator(
    json.loads((ROOT / "schema/control-plane/v1/effects.schema.json").read_bytes())
)
ODD_WORDS = [
    *"'' - -- + ; {} : :/ . .. / ~ ~x * ** [ ]( $ $x ${x:-a} `a`".split(),
    *"= a=b @ @a a:b C: C:/ %x% %".split(),
    *"file: file:///a http:// http://[ s3://a /dev/tcp/ /proc/self/cwd /proc/1/root".split(),
    *"| && || > < <<< \n cd T=$(mktemp) $T".split(" "),
    "\ud800",
    "$'\\0'",
    "a/" * 3000,
]


@st.composite
def commands(draw):
    """One of our programs, with its own options and subcommands among odd words."""
    program = draw(st.sampled_from(built_in_names()))
    name, table = draw(st.sampled_from(sorted(built_in(program)[1].items())))
    options = " ".join(each for key in ("flags", "options") for each in table.get(key, ())).split()
    words = draw(st.lists(st.sampled_from(ODD_WORDS + options), max_size=6))
    return " ".join([name.rpartition(":")[2], *words])


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=1500,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.lists(commands(), min_size=1, max_size=2), st.sampled_from(["Bash", "PowerShell"]))
def test_any_line_gives_effects_that_fit_the_schema(shared_project, lines, tool):
    SCHEMA.validate(shared_project.effects(" | ".join(lines), tool).to_dict())


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("ls " + "a " * 20_001, "limit"),
        ("sudo " * 30 + "cat secrets/db.txt", "limit"),
        ("ssh h " * 30 + "ls", "limit"),
        ("if " + "".join(f"a{n};" for n in range(2001)), "limit"),
        ("cat " + "./" * 3000 + "secrets/db.txt", "argument"),
        ("for f in {1..40}; do cat $f; done", "argument"),
        ("grep -r a . " + " ".join(f"--include=*.{n}" for n in range(100)), "argument"),
        ("cat secrets/db.txt; echo 'open", "syntax"),
        ("python3 - <<'E'\n" + "x = 1\n" * 20_000 + "E", "limit"),
        ("curl -F " + "a" * 5000 + "=@.env a.test", "argument"),
        ("git apply <<< '+++ b/a'; base64 -d x | git apply", "argument"),
        ("curl a.test | git apply", "argument"),
        ("pwsh -EncodedCommand ====x", "code"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_left_out_is_marked(shared_project, line, kind):
    assert f"opaque {kind}" in shared_project.facts(line)


def test_an_event_with_no_tool_has_no_effects(shared_project):
    from acp_core import claude_adapter, effects_of

    event = claude_adapter.parse({"hook_event_name": "UserPromptSubmit", "prompt": "cat .env"})
    assert effects_of(event).to_dict() == {"commands": [], "files": [], "network": [], "opaque": []}


def test_a_plain_list_is_read_as_it_is_inside_braces_which_need_the_grammar(shared_project):
    chance = random.Random(1)
    commands = ("cd build", "cd src", "rm x", "true", "exit", "ls src", "xargs cat", "echo a >b")
    for _ in range(300):
        line = chance.choice(commands)
        for _ in range(chance.randint(1, 4)):
            line += chance.choice((" ; ", "\n\n", " && ", " &&\n", " || ", " | ")) + chance.choice(
                commands
            )
        assert shared_project.effects(line) == shared_project.effects(f"{{ {line}\n}}"), line


def test_a_loop_that_lacks_its_in_is_marked_and_its_commands_are_listed(project):
    assert {"opaque syntax", "delete a"} <= project.facts("for p 1 2; do rm a; done")
