import json
import re
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from acp_core.cli import main
from tests.hooks import SCRIPTS
from tests.support import CASES, ROOT, VECTORS

EVENT = CASES["claude", "PreToolUse-Bash"]["event"]
FILES = sorted((ROOT / "schema/control-plane/v1").iterdir())


def acp(*args, stdin=None):
    data = stdin if stdin is None or isinstance(stdin, bytes) else json.dumps(stdin)
    return CliRunner().invoke(main, args, input=data, catch_exceptions=False)


def test_the_installed_command(tmp_path):
    (tmp_path / "v\x1b.json").write_bytes(b'\xef\xbb\xbf{\r\n"decision": "ask"\r\n}\r\n')
    printed = subprocess.check_output([SCRIPTS / "acp", "validate", "v\x1b.json"], cwd=tmp_path)
    assert printed == b"v\\x1b.json: a valid verdict\n"


def test_schema_lists_the_documents():
    names = [
        "agents",
        "effects",
        "openapi",
        "rules",
        "test-vectors",
        "tool-call-event",
        "tool-input-keys",
        "verdict",
    ]
    assert acp("schema").stdout.split() == names
    assert [Path(line).name for line in acp("schema", "--path").stdout.splitlines()] == [
        file.name for file in FILES
    ]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_schema_prints_a_document_or_its_path(file):
    for name in (file.name, file.name.partition(".")[0]):
        assert acp("schema", name).stdout_bytes == file.read_bytes()
        assert Path(acp("schema", name, "--path").stdout.strip()).read_bytes() == file.read_bytes()


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["reason"])
def test_validate_agrees_with_the_vectors_and_names_the_field(vector):
    kind = "verdict" if vector["schema"] == "verdict" else "event"
    result = acp("validate", "-", "--type", kind, stdin=vector["value"])
    assert result.exit_code == (0 if vector["valid"] else 1)
    field, _, problem = vector["reason"].partition(" is ")
    if vector["valid"]:
        assert acp("validate", "-", stdin=vector["value"]).stdout == f"<stdin>: a valid {kind}\n"
    elif problem and " " not in field:
        # A mistake inside a list or an object is named more exactly.
        assert re.search(rf"<stdin>: {re.escape(field)}([.\[]\S+)?: ", result.stdout)


@pytest.mark.parametrize(
    ("value", "lines"),
    [
        (
            {"decision": "block", "reason": 1},
            [
                "reason: expected string, got 1",
                'decision: expected allow or deny or ask, got "block"',
            ],
        ),
        (
            {**EVENT, "event": "unknown"},
            ["this_call_vetoable: An unknown event cannot be vetoable."],
        ),
        ({**EVENT, "tool": None}, ["meta.native_tool: An event with no tool has no native_tool."]),
        (
            {**EVENT, "input": "\x1b" + "x" * 99},
            [f'input: expected object, got "\\u001b{"x" * 53}...'],
        ),
        (b"", ["the file is empty"]),
        (b'{\n"decision": "ask",\n}', ["not one JSON value: "]),
        (b'{"decision": "allow", "mutated_output": NaN}', ["not one JSON value: NaN is not JSON"]),
        ({"decision": "ask", "\x1b[2J": 1}, ['"\\u001b[2J": is not one of the fields decision, ']),
    ],
)
def test_validate_says_what_is_wrong(value, lines):
    result = acp("validate", "-", stdin=value)
    printed = sorted(line.removeprefix("<stdin>: ") for line in result.stdout.splitlines())
    assert result.exit_code == 1
    assert all(map(str.startswith, printed, sorted(lines)))
    assert len(printed) == len(lines)


@pytest.mark.parametrize(
    ("args", "stdin", "message"),
    [
        (["schema", "../x"], None, "'../x' is not one of agents, effects, openapi"),
        (["validate", "/no/file"], None, "No such file"),
        (["validate", "/"], None, "Is a directory"),
        (["validate", "/dev/zero"], None, "larger than 64 MiB"),
        (["validate", "-"], b"[" * 100_000, "nested too deeply"),
        (["validate", "-"], CASES["claude", "PreToolUse-Bash"]["native"], "neither an event nor"),
    ],
    ids=range(6),
)
def test_what_cannot_be_checked_exits_2(args, stdin, message):
    result = acp(*args, stdin=stdin)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
