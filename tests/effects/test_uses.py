"""Whether a write discards what its file held, and whether a search shows any content."""

import pytest

PATCH = "*** Begin Patch\n*** {} File: README.md\n+a\n*** End Patch"


def replaces(analysis):
    writes = [file for file in analysis.files if file.path.endswith("/README.md")]
    (found,) = {file.use.replaces for file in writes if file.use.kind == "write"}
    return found


@pytest.mark.parametrize(
    ("tool", "discards", "keeps"),
    [
        ("Bash", "echo > @", "echo >> @"),
        ("Bash", "echo &> @", "echo &>> @"),
        ("Bash", "echo >| @", "echo 1<> @"),
        ("Bash", "tee @", "tee -a @"),
        ("Bash", "cp a @", "cp -n a @"),
        ("Bash", "mv a/@ .", "mv --backup a @"),
        ("Bash", "ln -sf a @", "ln -s a @"),
        ("Bash", "truncate -s 0 @", "truncate -s +1 @"),
        ("Bash", "dd of=@", "dd of=@ conv=notrunc"),
        ("Bash", "curl -o @ example.com", "sed -i s/a/b/ @"),
        ("Bash", "sort -o @ a", "touch @; chmod +x @"),
        ("Bash", "cmd /c 'echo > @'", "cmd /c 'echo >> @'"),
        ("Bash", "python -c \"open('@', 'w')\"", "python -c \"open('@', 'a')\""),
        (
            "Bash",
            "node -e \"fs.writeFileSync('@', 'a')\"",
            "node -e \"fs.writeFileSync('@', 'a', {flag: 'a'})\"",
        ),
        ("Bash", *(f"apply_patch <<E\n{PATCH.format(verb)}\nE" for verb in ("Add", "Update"))),
        ("PowerShell", "1 > @", "1 >> @"),
        ("PowerShell", "Set-Content @ a", "Add-Content @ a"),
        ("PowerShell", "1 | Out-File @", "1 | Out-File @ -Append"),
        ("PowerShell", "[IO.File]::WriteAllText('@', 1)", "[IO.File]::AppendAllText('@', 1)"),
    ],
)
def test_commands_that_replace_a_file(shared_project, tool, discards, keeps):
    assert replaces(shared_project.analysis(tool, command=discards.replace("@", "README.md")))
    assert not replaces(shared_project.analysis(tool, command=keeps.replace("@", "README.md")))


def test_tools_that_replace_a_file(shared_project):
    analysis = shared_project.analysis
    assert replaces(analysis("Write", file_path="README.md", content=""))
    assert not replaces(analysis("Edit", file_path="README.md", old_string="a", new_string=""))
    assert replaces(analysis("apply_patch", "codex", command=PATCH.format("Add")))
    assert not replaces(analysis("apply_patch", "codex", command=PATCH.format("Update")))


@pytest.mark.parametrize(
    ("call", "arguments", "is_quiet"),
    [
        (["Grep"], {}, True),
        (["Grep"], {"output_mode": "count"}, True),
        (["Grep"], {"output_mode": "content"}, False),
        (["Grep"], {"output_mode": "a mode of tomorrow"}, False),
        (["Grep", "copilot"], {"output_mode": "files_with_matches"}, True),
        (["grep_search", "gemini", "BeforeTool"], {}, False),
        (["grep_search", "gemini", "BeforeTool"], {"names_only": True}, True),
        (["grep_search", "qwen"], {}, False),
    ],
)
def test_a_search_is_quiet_unless_it_shows_lines(shared_project, call, arguments, is_quiet):
    analysis = shared_project.analysis(*call, pattern="KEY", glob=".env*", **arguments)
    assert {(file.use.kind, file.use.quiet) for file in analysis.files} == {("read", is_quiet)}
