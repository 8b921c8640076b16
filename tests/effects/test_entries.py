"""The grammars: that ours are well formed, and how a user adds one."""

import json
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from acp_core.cli import main
from acp_core.programs.catalogue import built_in
from acp_core.programs.check import check_entry
from tests.support import ROOT, blocks


def entries():
    for file in sorted((ROOT / "contract/programs").glob("*.toml")):
        found = {}
        for name, table in tomllib.loads(file.read_text("utf-8")).items():
            found.setdefault(name.partition(" ")[0], {})[name] = table
        yield pytest.param(found, id=file.name)


@pytest.mark.parametrize("programs", list(entries()))
def test_each_built_in_entry_passes_the_check_and_is_found_by_its_names(programs):
    assert programs
    for program, entry in programs.items():
        check_entry(program, entry, built_in)
        for name in (program, *entry[program].get("aliases", ())):
            assert name == name.lower()
            assert built_in(name) == (program, entry)


def describe(project, program, text):
    return project.write(f"../data/programs.d/{program}.toml", text).resolve()


def test_the_entry_in_the_docs_shows_what_a_wrapper_runs(project):
    line = "with-role --role admin terraform-ish destroy; with-role -c secrets/db.txt rm -r dist"
    assert "delete dist (recursive)" not in project.facts(line)
    describe(project, "with-role", blocks("docs/programs.md", "toml")[0])
    assert {"delete dist (recursive)", "read secrets/db.txt"} <= project.facts(line)
    assert "local: terraform-ish | destroy" in project.commands(line)


@pytest.mark.parametrize(
    "text", ['[k]\nlike = "kubectl"', '\ufeff# ours\r\n[k]\r\nlike = "kubectl"\r\n']
)
def test_an_entry_can_be_like_one_of_ours(project, text):
    describe(project, "k", text)
    assert "cluster: rm | x" in project.commands("k -n a exec web -- rm x")


def test_an_entry_cannot_replace_ours_or_come_from_the_project(project):
    describe(project, "rm", '[rm]\noperands = ["text..."]')
    describe(project, "grm", '[grm]\noperands = ["text..."]')
    for folder in ("programs.d", ".acp/programs.d"):
        project.write(f"{folder}/mine.toml", '[mine]\noperands = ["text..."]')
    assert project.facts("rm a; grm b; mine c") == {
        "delete a",
        "delete b",
        "unknown c",
        "opaque program",
    }


def test_a_call_reads_only_the_entries_that_it_needs(project):
    describe(project, "broken", "not TOML")
    assert project.facts("ls") == {"list ."}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[mine", "at the end of a table declaration"),
        (b"\xff\xfe[\0", "not UTF-8"),
        ("", "there is no table [mine]"),
        ("mine = 1", "must stand in a table"),
        ("[mine]\n[other]", "[other] is no subcommand"),
        ('[mine]\nopernads = ["a"]', "'opernads' is not one of"),
        ('[mine]\noperands = "a"', "operands must be a list of texts"),
        ('[mine]\nflags = [" "]', "flags must be a list of texts"),
        ('[mine]\nstyle = "dos"', "style 'dos' is not one of"),
        ('[mine]\naliases = ["rm"]', "needs a file of its own"),
        ('[mine]\nlike = "mine"', "leads in a circle"),
        ('[mine]\nlike = "nothing"', "'nothing' is neither"),
        ('[mine]\nreplaced_by = { a = "b" }', "replaced_by must be a table"),
        ("[mine]\nconditions.a = 1", "needs either any or every"),
        ("[mine]\nconditions.a.any = { b = '(' }", "b has a mistake"),
        ("[mine]\nconditions.a.every = { b = 'c' }", "conditions: the name 'b' is not one of"),
        ("[mine]\ndoes = [{ locates = [] }]", "locates needs the key as"),
        ("[mine]\ndoes = [{}]", "row 1: it needs exactly one of"),
        ('[mine]\ndoes = [{ reads = "files" }]', "reads: the name 'files' is not one of"),
        ('[mine]\ndoes = [{ reads = [], place = "x" }]', "'place' is not one of"),
        ('[mine]\ndoes = [{ reads = [], matching = "(" }]', "matching or becomes has a mistake"),
        ("[mine]\ndoes = [{ reads = [], matching = 'a', becomes = '\\1' }]", "has a mistake"),
    ],
)
def test_a_broken_entry_is_named_and_its_program_stays_unknown(project, text, cause):
    file = describe(project, "mine", text)
    effects = project.effects("mine secrets")
    assert any(str(file) in each.text and cause in each.text for each in effects.opaque)
    assert [each.use for each in effects.files] == ["unknown"]


def acp_programs(*args):
    return CliRunner().invoke(main, ["programs", *args], catch_exceptions=False)


def test_acp_programs_checks_each_file_and_names_those_that_no_call_reads(project):
    describe(project, "k", '[k]\nlike = "kubectl"')
    assert acp_programs().exit_code == 0
    describe(project, "mine", "[mine]\nflag = []")
    describe(project, "python3", "[python3]")
    describe(project, "Deploy", "[deploy]")
    result = acp_programs("--json")
    problems = {Path(e["file"]).stem: e["problem"] for e in json.loads(result.stdout)["entries"]}
    assert result.exit_code == 1
    assert problems["k"] is None
    assert "'flag' is not one of" in problems["mine"]
    assert "python is built in" in problems["python3"]
    assert "file named deploy.toml" in problems["Deploy"]


def test_acp_programs_prints_an_entry(project):
    assert json.loads(acp_programs("/bin/grm").stdout)["rm"]["operands"] == ["files..."]
    result = acp_programs("mine")
    assert result.exit_code == 2
    assert "programs.d/mine.toml" in result.stderr
