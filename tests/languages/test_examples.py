"""The same guard in each language, built and run by the commands in the docs."""

import json
import re
import shlex
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from ruamel.yaml import YAML

from acp_core.testing.agents import FIRST_RELEASE_AGENTS
from contract.generator.__main__ import main as generate
from tests.hooks import SCRIPTS, run
from tests.support import CASES, PINNED, ROOT, blocks, call, patch, shell

FOLDER = "examples/languages"
STEPS = blocks("docs/languages-reference.md", "sh")
TOKEN = "tok_0123456789"
MANY_FILES = [f"*** Delete File: {index}" for index in range(199)] + ["*** Delete File: ../last"]
PAYLOADS = [
    # A judge gets the same event from every host, so the fixtures of nine are variety enough.
    *(
        (agent, case["native"])
        for (agent, _), case in CASES.items()
        if agent in FIRST_RELEASE_AGENTS
    ),
    *((agent, shell(agent, c)) for agent in PINNED for c in ("rm -rf é\ud800", "npm install")),
    ("codex", call("codex", "apply_patch", {"command": patch(*MANY_FILES)})),
]


def replies(tree, spec):
    def reply(agent, payload):
        flags = ("--fail-closed", "--hook-timeout-ms=50000", "--judge", spec)
        env = {"PATH": tree.env["PATH"], "ACP_JUDGE_TOKEN": TOKEN}
        result = run(agent, payload, *flags, cwd=tree.root, env=env)
        return result.code, result.stdout and result.body, result.stderr

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(reply, *zip(*PAYLOADS, strict=True)))


@pytest.fixture(scope="module")
def expected(tree):
    return replies(tree, f"{FOLDER}/python/guard.py")


def follow_the_docs(tree, language):
    """Run the page's commands for a language, and return the SPEC that they end with."""
    (steps,) = (text for text in STEPS if f"{FOLDER}/{language}" in text)
    done = tree.attempt(f"set -e\n{steps}")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, "rm -rf is not allowed.")
    words = shlex.split(steps.splitlines()[-1])
    return words[words.index("--judge") + 1]


def test_the_payloads_reach_every_branch_of_the_guard(expected):
    said = json.dumps(expected)
    assert all(text in said for text in ("rm -rf is", "npm ci", "Write only", '"ask"'))
    assert "failed" not in said


@pytest.mark.parametrize("language", ["typescript", "go", "rust", "jq"])
def test_a_program_answers_as_the_python_guard_does(tree, expected, language):
    assert replies(tree, follow_the_docs(tree, language)) == expected


def test_the_jq_one_liner(tree):
    (line,) = (text for text in blocks("docs/languages.md", "console") if "exec:jq '" in text)
    words = shlex.split(line)
    spec, command = (words[words.index(flag) + 1] for flag in ("--judge", "--shell"))
    result = run(
        "claude", shell("claude", command), "--judge", spec, env={"PATH": tree.env["PATH"]}
    )
    assert (result.code, result.stderr) == (2, "no\n")


def test_the_service_answers_as_the_python_guard_does(tree, expected):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        argv = [SCRIPTS / "uvicorn", "service:app", "--fd", str(listener.fileno())]
        options = {"cwd": tree.root / FOLDER / "fastapi", "env": {"ACP_JUDGE_TOKEN": TOKEN}}
        with subprocess.Popen(argv, pass_fds=[listener.fileno()], **options) as server:
            try:
                assert replies(tree, url) == expected
                assert (
                    "HTTP status 401" in run("claude", shell("claude", "ls"), "--judge", url).stderr
                )
            finally:
                server.terminate()


@pytest.mark.parametrize(
    ("record", "field"),
    [("ToolCallEvent", "input"), ("EventMeta", "cwd"), ("Verdict", "mutated_input")],
)
def test_renaming_a_field_breaks_the_build_of_each_typed_example(tree, record, field):
    paths = ":".join(map(str, (tree.root / "generated", ROOT / "src", ROOT / "adapters")))
    mypy = f"MYPYPATH={shlex.quote(paths)} mypy --strict --follow-imports=silent"
    builds = {
        "typescript": ("npm install && npm run build", "guard.ts"),
        "go": ("go build -o guard .", "main.go"),
        "rust": ("cargo check", "src/main.rs"),
        "python": (f"{mypy} guard.py", "guard.py"),
        "fastapi": (f"{mypy} service.py", "service.py"),
    }
    for language, (line, _) in builds.items():
        tree.run(line, f"{FOLDER}/{language}")

    file, yaml = tree.root / "contract/contract.yaml", YAML()
    original = file.read_bytes()
    # The abilities name a content field too, in what they need.
    source = original.replace(b"mutated_input", b"renamed") if record == "Verdict" else original
    data = yaml.load(source)
    fields = data["types"][record]["fields"]
    if field in fields:
        fields["renamed"] = fields.pop(field)
    yaml.dump(data, file)
    try:
        assert generate(["--write", "--root", str(tree.root)]) == 0
        for language, (line, source_file) in builds.items():
            done = tree.attempt(line, f"{FOLDER}/{language}")
            report = done.stdout + done.stderr
            assert done.returncode != 0, language
            assert source_file in report
            assert re.search(field.replace("_", "_?"), report, re.IGNORECASE), report
    finally:
        file.write_bytes(original)
        generate(["--write", "--root", str(tree.root)])
