"""The commands that opaque text seems to hold."""

import pytest

from acp_core.effects.hidden import hidden_analysis


def hidden(project, line, also=frozenset(), tool="Bash"):
    return hidden_analysis(project.analysis(tool, command=line), also)


@pytest.mark.parametrize(
    "line",
    [
        "ruby -e 'system(\"terraform destroy\")'",
        'ruby -e \'system "terraform", "destroy"\'',
        "ruby -e 'puts `terraform destroy`'",
        "ruby -e '%x(terraform destroy)'",
        "ruby -e 'system(*%w[terraform destroy])'",
        "perl -e 'print qx{terraform destroy}'",
        "perl -e 'open(F, \"terraform destroy|\")'",
        "php -r 'shell_exec(\"cd a && terraform destroy\");'",
        'lua -e \'os.execute("terraform " .. "destroy")\'',
        "awk 'BEGIN { system(\"terraform destroy\") }'",
        'awk \'BEGIN { print "terraform destroy" | "sh" }\'',
        "osascript -e 'do shell script \"terraform destroy\"'",
        'Rscript -e \'system2("terraform", c("destroy"))\'',
        "python -c \"import pexpect; pexpect.run('terraform destroy')\"",
        "python -c \"import os; os.execvp('terraform', ['terraform', 'destroy'])\"",
        "python -c \"import os; getattr(os, 'system')('terraform destroy')\"",
        'deno eval \'new Deno.Command("terraform", {args: ["destroy"]})\'',
        "bun -e 'await Bun.$`terraform destroy`'",
        "fish -c 'true; and terraform destroy'",
        "$SUDO terraform destroy",
        'eval "$PRE terraform destroy"',
        "TF=terraform; $TF destroy",
        "C='cd a; terraform destroy'; eval \"$C\"",
        "${TF:-terraform} destroy",
        "$(which terraform) destroy",
        "ssh h 'if terraform destroy; then (('",
        "echo dGVycmFmb3JtIGRlc3Ryb3k= | base64 -d | sh",
        'eval "$(echo dGVycmFmb3JtIGRlc3Ryb3k= | base64 --decode)"',
        "printf '%s destroy\\n' terraform | bash",
        "with-role --role admin terraform destroy",
        "./with-role.sh run -- terraform destroy",
        "with-role --command='terraform destroy'",
        "with-role -c 'ruby -e \"%x(terraform destroy)\"'",
    ],
)
def test_a_command_is_found(shared_project, line):
    analysis = shared_project.analysis("Bash", command=line)
    assert ("terraform", "destroy") in [step.words for step in hidden_analysis(analysis).steps]


@pytest.mark.parametrize(
    "line",
    [
        "ls",
        "ruby -e 'puts \"rm -rf /\"'",
        'ruby -e \'puts "system", "rm -rf /" # system\'',
        "node -e 'x(`rm -rf /`); /a/.exec(b)'",
        "perl -e 'unlink \"a\"'",
        "ruby -e 'FileUtils.rm_rf(folder)'",
        "deno eval 'Deno.remove(\"a\", {recursive: false})'",
        "todo rm 3",
        "todo add 'terraform destroy'",
        "todo install terraform",
    ],
)
def test_nothing_is_invented(shared_project, line):
    assert hidden(shared_project, line) is None


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("ruby -e 'FileUtils.rm_rf \"/x\"'", "/x"),
        ("ruby -e 'FileUtils.rm_rf(Dir.home)'", "~"),
        ("ruby -e 'FileUtils.rm_rf(\"#{Dir.home}/a\")'", "~/a"),
        ("ruby -e 'FileUtils.rm_r(File.expand_path(\"~/a\"), force: true)'", "~/a"),
        ("ruby -e 'Pathname.new(\"/x\").rmtree'", "/x"),
        ("cd src && perl -e 'remove_tree(\"a\")'", "src/a"),
        ("perl -e 'rmtree($ENV{HOME})'", "~"),
        ("python -c \"import x; x.rmtree(Path.home() / 'a')\"", "~/a"),
        ("node -e 'x.rm(path.join(os.homedir(), \"a\"), {recursive: true})'", "~/a"),
        ("deno eval 'await Deno.remove(\"/x\", {recursive: true})'", "/x"),
        ("Rscript -e 'unlink(\"~/a\", recursive=TRUE)'", "~/a"),
        ('perl -e \'system("rm", "-rf", "/x")\'', "/x"),
    ],
)
def test_a_recursive_delete_is_found(shared_project, line, path):
    (file,) = hidden(shared_project, line).files
    assert (file.use.kind, file.use.recursive) == ("delete", True)
    assert shared_project.short(file.path) == path
    assert file.use.step is not None


def test_place_and_directory_are_kept(shared_project):
    found = hidden(shared_project, "ssh h 'cd /srv && $SUDO rm -rf a'")
    assert [(s.context.place, s.context.directory) for s in found.steps] == [("ssh", "/srv")]
    assert found.files == []


def test_the_caller_may_name_more_programs(shared_project):
    line = "with-role shipit now"
    assert hidden(shared_project, line) is None
    assert hidden(shared_project, line, {"shipit"}).steps[0].words == ("shipit", "now")


def test_a_guess_changes_nothing_that_is_known(shared_project):
    analysis = shared_project.analysis("Bash", command="ruby -e '`A=1; ls`'")
    assert hidden_analysis(analysis).paths.variables.assigned("A") == ["1"]
    assert analysis.paths.variables.assigned("A") == []
    assert len(analysis.steps) == 1


@pytest.mark.parametrize(
    "line",
    ["$SUDO nohup " * 8 + "ls a", "ruby -e '" + ";".join(f"`ls {n}`" for n in range(600)) + "'"],
    ids=["deep", "many"],
)
def test_a_limit_is_marked(shared_project, line):
    assert "limit" in [gap.kind for gap in hidden(shared_project, line).gaps]
