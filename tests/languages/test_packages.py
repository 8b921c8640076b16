"""The generated packages: their languages' own checks, and the shared vectors."""

import json
import shlex

import pytest

from tests.support import CASES, ROOT, VECTORS

NODE = "echo/node/node_modules/.bin"
TSC = "npx tsc --noEmit --strict --exactOptionalPropertyTypes --module nodenext --types node"
STARTERS = shlex.quote(str(ROOT / "src/acp_core/cli/starter"))
EVENT = CASES["claude", "PreToolUse-Bash"]["event"]
ECHOES = {
    "node": ("true", "node echo.js"),
    "go": ("go build -o echo .", "./echo"),
    "rust": ("cargo build", "target/debug/echo"),
}


def text(value):
    return json.dumps(value, sort_keys=True).replace('"added_later": 1, ', "")


@pytest.fixture(scope="module", params=ECHOES)
def echo(request, tree):
    """Send a value through the language's judge runner, and so through its types."""
    build, program = ECHOES[request.param]
    tree.run(build, f"echo/{request.param}")
    return lambda value: tree.attempt(program, f"echo/{request.param}", json.dumps(value))


@pytest.mark.parametrize(
    ("folder", "line"),
    [
        (".", f"{NODE}/prettier --check generated/typescript examples/languages/typescript/*.*"),
        ("echo/node", f"cp ../../generated/typescript/index.* . && {TSC} index.d.ts"),
        ("echo/node", f"cp ../../generated/typescript/index.* . && {TSC} --checkJs index.js"),
        *(
            (f"{folder}/go", 'test -z "$(gofmt -l .)" && go vet .')
            for folder in ("generated", "examples/languages")
        ),
        (".", f"{NODE}/prettier --check {STARTERS}/typescript"),
        (".", f'test -z "$(gofmt -l {STARTERS}/go)"'),
        (".", f"rustfmt --check --edition 2021 {STARTERS}/rust/*/*.rs"),
        ("generated/rust", "cargo fmt --check && cargo clippy -- -D warnings -D clippy::pedantic"),
        ("generated/rust", "RUSTDOCFLAGS='-D warnings' cargo doc --no-deps"),
        ("examples/languages/rust", "cargo fmt --check && cargo clippy -- -D warnings"),
    ],
)
def test_the_languages_formatter_and_checker_pass(tree, folder, line):
    done = tree.attempt(line, folder)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_readable_vector_round_trips(echo):
    for vector in (vector for vector in VECTORS if vector["readable"]):
        value = vector["value"]
        if vector["schema"] == "verdict":
            back = json.loads(echo({**EVENT, "input": {"verdict": value}}).stdout)
        else:
            back = json.loads(echo(value).stdout)["mutated_output"]
        assert text(back) == text(value), vector["reason"]


def test_a_later_field_of_a_verdict_is_ignored(echo):
    done = echo({**EVENT, "input": {"verdict": {"added_later": 1, "decision": "ask"}}})
    assert text(json.loads(done.stdout)) == text({"decision": "ask"})


def test_an_event_as_deep_as_the_hook_allows_is_read(echo):
    event = {**EVENT, "input": {"deep": json.loads("[" * 198 + "]" * 198)}}
    assert json.loads(echo(event).stdout)["mutated_output"] == event


@pytest.mark.parametrize("value", [None, {}, {**EVENT, "schema_version": 2}])
def test_what_is_no_v1_event_is_a_failure_and_not_an_allow(echo, value):
    done = echo(value)
    assert (done.returncode, done.stdout) == (1, "")


def test_the_typescript_types_take_the_valid_vectors_and_refuse_the_malformed(tree):
    lines = ['import type { ToolCallEvent, Verdict } from "acp-contract";']
    for index, vector in enumerate(VECTORS):
        if not vector["valid"] and not vector["reason"].startswith("breaks the rule"):
            lines.append("// @ts-expect-error")
        kind = "Verdict" if vector["schema"] == "verdict" else "ToolCallEvent"
        lines.append(f"export const v{index}: {kind} = {json.dumps(vector['value'])};")
    (tree.root / "echo/node/vectors.ts").write_text("\n".join(lines))
    assert tree.run(f"{TSC} vectors.ts", "echo/node") == ""


def test_the_typescript_tool_constants_refuse_a_misspelling(tree):
    lines = [
        'import { Tool } from "acp-contract";',
        'export const fetches: "WebFetch" = Tool.WebFetch;',
        "// @ts-expect-error",
        "export const misspelt = Tool.bash;",
    ]
    (tree.root / "echo/node/tools.ts").write_text("\n".join(lines))
    assert tree.run(f"{TSC} tools.ts", "echo/node") == ""
    script = 'import { Tool } from "acp-contract"; console.log(Tool.WebFetch);'
    assert tree.run("node --input-type=module", "echo/node", script) == "WebFetch\n"


def test_ajv_in_strict_mode_agrees_on_every_vector(tree):
    answers = json.loads(tree.run("node ajv.js", "echo/node", json.dumps(VECTORS)))
    assert answers == [vector["valid"] for vector in VECTORS]
