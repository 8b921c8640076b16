"""A comment inside something that we remove or replace stays in the file."""

import json
import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acp_core.install.jsonc import Document
from tests.install.conftest import without_canaries
from tests.support import IN_JSON

pytestmark = without_canaries
every_line_ending = pytest.mark.parametrize("newline", ["\n", "\r\n"])
COMMENT = r'// note \d+, "}|/\* note \d+ \] \*/'


def commented(text, newline):
    """Add a numbered comment to every line, of both kinds in turn."""
    forms = ('// note {}, "}}', "/* note {} ] */")
    rows = [f"{row} {forms[n % 2].format(n)}" for n, row in enumerate(text.splitlines())]
    return newline.join([*rows, ""])


@pytest.mark.parametrize("agent", IN_JSON)
@every_line_ending
def test_a_comment_on_every_line_survives_a_reinstall_and_an_uninstall(box, agent, newline):
    box.install(agent, "--record")
    file = box.file(agent)
    text = commented(file.read_text(), newline)
    box.write(file, text)

    box.install(agent, "--hook-timeout-ms=5000")
    assert re.findall(COMMENT, file.read_text()) == re.findall(COMMENT, text)
    assert {entry.settings.timeout_ms for entry in box.entries(agent)} == {5000}

    box.acp("uninstall")
    left = file.read_bytes().decode()
    assert re.findall(COMMENT, left) == re.findall(COMMENT, text)
    assert json.loads(re.sub(COMMENT, "", left)) == {}
    assert set(re.findall(r"\r*\n", left)) == {newline}


def test_a_comment_takes_the_place_of_the_hooks_that_it_stood_in(box):
    file = box.write(box.file("gemini"), '{\n  "a": 1\n}\n')
    box.install("gemini")
    file.write_text(file.read_text().replace('"AfterTool"', '// ask Pat first\n    "AfterTool"'))
    box.acp("uninstall")
    assert file.read_text() == '{\n  "a": 1\n  // ask Pat first\n}\n'


gaps = st.sampled_from(["", " ", "\n", "\r\n\t", "/* , */", " // ]\n", "// ]\r\n"])


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(gaps, min_size=17, max_size=17), st.sampled_from(["remove", "replace"]))
def test_any_comment_inside_an_edited_item_stays(spaces, edit):
    tokens = '{ "a" : { "b" : [ "//" , 2 ] } , "c" : 3 }'.split()
    text = "".join(token + space for token, space in zip(tokens, spaces, strict=True))
    document = Document(text.encode())
    document.remove(("a",)) if edit == "remove" else document.replace(("a",), 1)
    result, comment = document.data.decode(), r"/\* , \*/|// \](?=\r?\n)"
    assert re.findall(comment, result) == re.findall(comment, text)
    expected = {"c": 3} if edit == "remove" else {"a": 1, "c": 3}
    assert json.loads(re.sub(comment, "", result)) == expected


@every_line_ending
@pytest.mark.parametrize("reinstall", [False, True])
def test_comments_and_tables_inside_the_toml_block_stay(box, newline, reinstall):
    scope = ("--scope=managed", "--root", box.root)
    guard = box.write(box.home / "a # b/guard.py", box.guard.read_text())
    box.install("codex", *scope, judge=guard)
    file = box.file("codex", "managed")
    text = file.read_text().replace("begin\n", "begin\n# Pat's acp-hook\n")
    text = text.replace("timeout = 30\n", 'timeout = 30 # "enough"\n', 1)
    theirs = "[[hooks.Stop]] # mine\n[[hooks.Stop.hooks]]\ncommand = 'notify'\n"
    text = text.replace("[[hooks.SessionStart]]\n", f"{theirs}[[hooks.SessionStart]]\n")
    box.write(file, text.replace("\n", newline))
    assert "unchanged" in box.install("codex", *scope, judge=guard).stdout
    if reinstall:
        box.install("codex", *scope, "--hook-timeout-ms=5000")
        hooks = tomllib.loads(file.read_text())["hooks"]
        assert hooks["PreToolUse"][0]["hooks"][0]["timeout"] == 25
    box.acp("uninstall", *scope)
    expected = f'# Pat\'s acp-hook\n# "enough"\n{theirs}'
    assert file.read_bytes().decode() == expected.replace("\n", newline)


@pytest.mark.parametrize("reinstall", [False, True])
def test_a_hook_that_was_added_to_our_toml_group_stays(box, reinstall):
    scope = ("--scope=managed", "--root", box.root)
    box.install("codex", *scope)
    file = box.file("codex", "managed")
    theirs = "[[hooks.PreToolUse.hooks]]\ntype = 'command'\ncommand = 'audit'\n"
    next_group = "[[hooks.PostToolUse]]\n"
    box.write(file, file.read_text().replace(next_group, theirs + next_group))
    if reinstall:
        box.install("codex", *scope, "--hook-timeout-ms=5000")
    box.acp("uninstall", *scope)
    assert file.read_text() == f"[[hooks.PreToolUse]]\n{theirs}"
