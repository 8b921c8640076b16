import json
import re
import subprocess
import sys

import pytest

from acp_contract._claims import ABILITIES
from contract.generator.documents import InvalidContractError
from contract.generator.host_pages import moved_links
from contract.generator.load import load
from contract.generator.render import render
from tests.checkouts import copy_checkout, edit, generate
from tests.live import abilities, test_origin, test_table
from tests.live.releases import BY_ID
from tests.support import ROOT

V1 = "schema/control-plane/v1"


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path)


@pytest.fixture(scope="module")
def contract():
    return load(ROOT / "contract")


def changed(checkout):
    """Return the generated files that would differ from those of the real checkout."""
    return {path for path, data in render(checkout).items() if data != (ROOT / path).read_bytes()}


# For each type: the field before which one is added, its schema, and code that sets the new field.
VERDICT = ("user_message", "verdict", "c.Verdict.deny(later={value}).to_dict()")
EVENT = (
    "response",
    "tool-call-event",
    "c.ToolCallEvent.from_dict(E | dict(later={value})).to_dict()",
)
META = (
    "cwd",
    "tool-call-event",
    "c.EventMeta.from_dict(E['meta'] | dict(later={value})).to_dict()",
)


@pytest.mark.parametrize(
    ("before", "schema", "check", "kind", "value"),
    [(*VERDICT, "integer", 7), (*EVENT, "json", None), (*META, "Decision", "ask")],
)
def test_a_new_optional_field_reaches_every_output(checkout, before, schema, check, kind, value):
    field = f"      later: {{type: {kind}, optional: true, description: 'Says \"a | b\".'}}\n"
    edit(checkout, f"      {before}:\n", f"{field}      {before}:\n")
    outputs = {
        "docs/contract.md",
        "generated/acp_contract/_types.py",
        f"generated/acp_contract/pydantic/_{schema.replace('-', '_')}.py",
        "generated/go/contract.go",
        "generated/rust/src/lib.rs",
        "generated/typescript/index.d.ts",
        f"generated/typescript/schema/{schema}.schema.json",
        f"generated/acp_contract/schema/{schema}.schema.json",
        *(f"{V1}/{name}.json" for name in (f"{schema}.schema", "openapi", "test-vectors")),
    }
    # Its first use outside Verdict brings Decision into the event's schema, and so its module.
    if kind == "Decision" and schema != "verdict":
        outputs.add("generated/acp_contract/pydantic/__init__.py")
    if schema == "verdict":  # its constructors take the field
        outputs.add("generated/acp_contract/pydantic/_models.py")
    written = generate(checkout, "--write")
    assert (written.returncode, set(re.findall(r"wrote (.*)", written.stdout))) == (0, outputs)
    described = (path for path in outputs if not path.endswith(("__init__.py", "_models.py")))
    assert all(
        "Says" in (checkout / path).read_text("utf-8") or "vectors" in path for path in described
    )

    golden = json.loads((ROOT / "tests/fixtures/claude/Stop.json").read_bytes())["event"]
    data = check.format(value=repr(value))
    code = f"import acp_contract as c; E = {golden!r}; print({data}['later'])"
    printed = subprocess.check_output(
        [sys.executable, "-S", "-c", code], cwd=checkout / "generated"
    )
    assert printed.decode().strip() == str(value)


def test_a_new_tool_gets_its_constants_and_its_property(checkout):
    edit(checkout, "  Grep:\n", "  RunSql: {key: query, description: Runs a query.}\n  Grep:\n")
    assert generate(checkout, "--write").returncode == 0
    constants = {
        "typescript/index.js": 'RunSql: "RunSql"',
        "go/contract.go": 'ToolRunSql = "RunSql"',
        "rust/src/lib.rs": 'RUN_SQL: &str = "RunSql"',
    }
    for path, constant in constants.items():
        assert constant in (checkout / "generated" / path).read_text("utf-8")

    golden = json.loads((ROOT / "tests/fixtures/claude/PreToolUse-Bash.json").read_bytes())["event"]
    data = f"{golden!r} | dict(tool=c.Tool.RUN_SQL, input=dict(query='DROP'))"
    code = f"import acp_contract as c; print(c.ToolCallEvent.from_dict({data}).query)"
    argv = [sys.executable, "-S", "-c", code]
    assert subprocess.check_output(argv, cwd=checkout / "generated", text=True) == "DROP\n"


def test_a_hosts_declaration_reaches_every_output(checkout):
    edit(checkout, "resumed: unknown", "resumed: partial", "hosts/amp.yaml")
    assert changed(checkout) == {
        "generated/acp_contract/_claims.py",
        "generated/acp_contract/_hosts.py",
        f"{V1}/agents.json",
        "docs/hosts.md",
        "docs/hosts/amp.md",
    }


def test_a_commands_help_reaches_the_manual_even_if_its_generated_imports_are_broken(checkout):
    command = checkout / "src/acp_core/cli/doctor.py"
    command.write_text(command.read_text("utf-8").replace("Exits 1 on", "Exits one on"), "utf-8")
    (checkout / "generated/acp_contract/_hosts.py").unlink()
    (checkout / "src/acp_core/__init__.py").write_text("<<<<<<< HEAD")
    assert changed(checkout) == {"docs/cli.md"}


def test_a_lost_ability_reaches_both_tables_and_the_live_tests(checkout):
    edit(checkout, "\nlacks:\n", "\nlacks:\n  ask: WHY\n", "hosts/claude.yaml")
    written = re.findall(r"wrote (.*)", generate(checkout, "--write").stdout)
    assert written == [
        "README.md",
        "docs/hosts.md",
        "docs/hosts/claude.md",
        "generated/acp_contract/_claims.py",
    ]
    readme = (checkout / "README.md").read_text("utf-8")
    assert "| [Claude Code](docs/hosts/claude.md) | 2.1.358 | ✓ | · |" in readme
    page = (checkout / "docs/hosts/claude.md").read_text("utf-8")
    assert "| Ask a person | no |" in page
    assert "- Ask a person: no. WHY" in page


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("mcp.md#cursor", "../mcp.md#cursor"),
        ("../examples/a.py", "../../examples/a.py"),
        ("hosts.md#claude-code", "claude.md"),
        ("#codex", "codex.md"),
        ("hosts.md#results", "../hosts.md#results"),
        ("#settings", "#settings"),
        ("https://a.test/b.md", "https://a.test/b.md"),
    ],
)
def test_a_link_in_a_hosts_prose_works_from_its_page(contract, written, shown):
    assert moved_links(contract, f"See [this]({written}).") == f"See [this]({shown})."


def cells(page):
    """Return the row's name, the column's heading and the text of each cell in a page's tables."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", (ROOT / page).read_text("utf-8"), re.MULTILINE):
        header, _, *rows = (re.split(r"(?<!\\)\|", line)[1:-1] for line in table.splitlines())
        for name, *row in rows:
            for heading, cell in zip(header[1:], row, strict=True):
                found.append((name.strip(), heading.strip(), cell.strip()))
    return found


def test_the_index_names_the_event_of_each_moment():
    index = cells("docs/hosts.md")
    assert ("[Gemini CLI](hosts/gemini.md#lifecycle)", "`turn_end`", "`AfterAgent`") in index
    assert ("[Gemini CLI](hosts/gemini.md#lifecycle)", "`compaction`", "·") in index
    assert ("[opencode](hosts/opencode.md#lifecycle)", "`subagent_end`", "`session.idle`") in index


def test_a_hosts_page_has_its_abilities_and_its_approvals():
    page = cells("docs/hosts/opencode.md")
    assert [cell for name, _, cell in page if name == "Ask a person"] == ["no", "**proved**"]
    assert ("Block a command", "Cursor", "documented") in cells("docs/hosts/cursor.md")
    qwen = (ROOT / "docs/hosts/qwen.md").read_text("utf-8")
    assert 'at `PermissionRequest`, but not where:\n\n- `meta.permission_mode` is `"plan"`' in qwen


def test_no_proved_cell_lacks_a_live_test():
    proved = {
        (re.match(r"\[(.*?)\]", link)[1], label)
        for link, label, cell in cells("docs/hosts.md")
        if cell == "✓"
    }
    marks = test_table.test_the_agent_does_what_the_contract_says.pytestmark
    cases = {mark.args[0]: mark.args[1] for mark in marks}
    must_be_seen = {
        (BY_ID[release]["name"], ABILITIES[ability])
        for release in cases["release"]
        for ability in cases["ability"]
        if ability in abilities.CASES and ability not in BY_ID[release]["unclaimed"]
    }
    for release, _ in test_origin.CLAIMED_MODES:
        must_be_seen.add((BY_ID[release]["name"], "A result shows that a person said yes"))
    assert proved == must_be_seen != set()


def test_drift_fails_with_a_diff_and_write_mends_it(checkout):
    page = (ROOT / "docs/hosts.md").read_bytes()
    (checkout / V1 / "agents.json").write_text("{}\n")
    (checkout / "docs/hosts.md").write_bytes(page.replace(b"\n", b"\r\n"))
    (checkout / "generated/acp_contract/_types.py").unlink()
    (checkout / "generated/acp_contract/old.py").write_text("x = 1\n")
    (checkout / "docs/old.md").write_bytes(page)
    (checkout / "docs/hosts/amp.md").rename(checkout / "docs/hosts/gone.md")

    result = generate(checkout)
    assert result.returncode == 1
    assert set(re.findall(r"^(\w+): (.*)\n--- \2\n", result.stdout, re.MULTILINE)) == {
        ("stale", f"{V1}/agents.json"),
        ("stale", "docs/hosts.md"),
        ("missing", "generated/acp_contract/_types.py"),
        ("leftover", "generated/acp_contract/old.py"),
        ("leftover", "docs/old.md"),
        ("leftover", "docs/hosts/gone.md"),
        ("missing", "docs/hosts/amp.md"),
    }
    assert (checkout / "docs/old.md").exists()
    assert generate(checkout, "--write").returncode == 0
    assert generate(checkout).returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("type: boolean", "type: bool", "types.EventMeta.fields.primary_gate_present.type: 'bool'"),
        ("optional: true", "optinal: true", "types.EventMeta.fields.native_tool: Additional"),
        ("      cwd:", "      class:", "types.EventMeta.fields.class: the name"),
        ("      cwd:", "      agent:", 'duplicate key "agent"'),
        ("is: unknown", "is: unkown", "types.ToolCallEvent.rules.0.if.is: 'unkown'"),
        ("field: response", "field: meta.nope", "types.ToolCallEvent.rules.2.if.field: 'nope'"),
        ("field: response", "field: input", "rules.2.if.present: input is always present"),
        ("type: FileEffect", "type: string", "types.Effects.fields.files: `many` needs"),
        ("many: true", "assumed_empty: true", "types.Effects.fields.commands: only a list of"),
        ("type: string_lists", "type: string_lists\n        optional: true", "fields.options: "),
        ("key: command", "key: meta", "tools.Bash: 'meta' cannot be a property"),
        ("list: urls", "list: file_paths", "tools.WebFetch: 'file_paths' cannot be a property"),
        ("constructors: decision", "constructors: reason", "types.Verdict.constructors"),
        ("{event: pre_tool, cov", "{event: pre, cov", "abilities.deny_shell.needs.event: 'pre'"),
        ("  - qwen\n", "", "hosts: qwen has a file, and is not in the list"),
        ("  - qwen\n", "  - qwen\n  - other\n", "other.yaml"),
        ("wire:\n", "wire: [\n", "line "),
    ],
)
def test_a_mistake_names_its_entry(checkout, old, new, message):
    edit(checkout, old, new)
    with pytest.raises(InvalidContractError) as caught:
        load(checkout / "contract")
    assert message in str(caught.value)


def test_a_mistake_writes_nothing_and_shows_no_traceback(checkout):
    edit(checkout, "version: 1", "version: one")
    result = generate(checkout, "--write")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.splitlines()[1:] == ["wire.version: 'one' is not of type 'integer'"]


def test_a_contract_saved_on_windows_gives_the_same_files(checkout):
    for file in checkout.glob("contract/**/*.yaml"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert changed(checkout) == set()
