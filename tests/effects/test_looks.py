"""The looks, on real repositories. The real git shows what a command destroys, and what it runs."""

import os
import shutil
import subprocess

import pytest

from acp_core.effects.git import process
from acp_core.effects.looks import LOOKS
from tests.effects.repositories import Sandbox

LOOK_FOR = {
    "uncommitted-changes": ("git reset", "git checkout", "git switch", "git restore", "git rm"),
    "untracked-files": ("git clean",),
    "worktree-changes": ("git worktree remove",),
    "stashes": ("git stash clear",),
}
OTHER = "git switch -c other; mkdir new; echo 2 | tee n new/n x.log; git add -f .; git commit -m 2"
OTHER += "; git switch main"
SUBMODULE = "git clone . ../lib; git submodule add ../lib lib; git commit -m lib"
WORKTREE = "git worktree add ../trees/wip"


@pytest.fixture
def box(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path.resolve()))
    monkeypatch.setattr(process, "MAX_SECONDS", 120)
    return Sandbox(tmp_path.resolve())


def may_lose(box, line, language="bash"):
    words = line.replace(";", " ").split()
    for name, commands in LOOK_FOR.items():
        if any(command.split()[1] in words for command in commands):
            return box.ask(LOOKS[name], line, commands, language)
    raise AssertionError(line)


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def holds_work(box):
    files = files_of(box.home)
    return any(b"WORK" in text for path, text in files.items() if ".git" not in path.parts)


@pytest.mark.parametrize(
    ("setup", "line", "loses"),
    [
        ("echo WORK > a", "git reset --hard", True),
        ("echo WORK > new; git add new", "git reset --hard HEAD", True),
        ("echo WORK > new", "git reset --hard", False),
        ("echo WORK > new; touch a", "git status && git reset -q --hard @ | tail -1", False),
        ("echo WORK > a", "cd src && git reset --hard", True),
        ("echo WORK > src/b", "git checkout src/", True),
        ("echo WORK > src/b", "git checkout docs/", False),
        ("echo WORK > src/b", "git checkout src docs", True),
        ("echo WORK > src/b", "git checkout HEAD -- docs a", False),
        ("echo WORK > src/b", "git -C src checkout .", True),
        ("echo WORK > src/b", "cd docs; git checkout .", False),
        ("echo WORK > src/b", "cd docs; git checkout :/", True),
        ("echo WORK > src/b", "git restore . ':!src'", False),
        ("echo WORK > src/b", "git restore s*", True),
        ("echo WORK > src/b", "git restore d*", False),
        ("echo WORK > a; echo a > list", "git restore --pathspec-from-file list", True),
        ("echo WORK > a", "git rm -f a", True),
        ("echo WORK > a", "git rm -rf src", False),
        ("echo WORK > a", "git checkout -f", True),
        ("git update-index --assume-unchanged a; echo WORK > a", "git checkout -- a", True),
        (f"{OTHER}; echo WORK > a", "git checkout other", False),
        (f"{OTHER}; echo WORK > a", "git checkout -b third", False),
        (f"{OTHER}; echo WORK > a", "touch b && git checkout other", False),
        ("git branch src; echo WORK > src/b", "git branch -D src; git checkout src", True),
        (f"{OTHER}; echo WORK > a", "git switch --discard-changes other", True),
        (f"{OTHER}; echo WORK > n", "git checkout -f -", True),
        (f"{OTHER}; echo WORK > new", "git checkout -f other", True),
        (f"{OTHER}; echo WORK > m", "git checkout -f other", False),
        (f"{OTHER}; echo WORK > x.log", "git checkout other .", True),
        (f"{OTHER}; echo WORK > n", "git checkout other -- src", False),
        (f"{OTHER}; echo WORK > n", "cd src; git restore -s other ..", True),
        (f"{SUBMODULE}; echo WORK > lib/a", "git reset --hard --recurse-submodules", True),
        (f"{SUBMODULE}; echo WORK > lib/new", "git reset --hard --recurse-submodules", False),
        (f"{SUBMODULE}; echo WORK > lib/new", "git rm -f lib", True),
        ("echo WORK > new", "git clean -fq", True),
        ("echo WORK > new", "git clean -f src", False),
        ("echo WORK > new", "git -C src clean -f", False),
        ("echo WORK > new", "git clean -f -e new", False),
        ("echo WORK > new", "git clean -fX", False),
        ("echo WORK > x.log", "git clean -fd", False),
        ("echo WORK > x.log", "git clean -fx", True),
        ("mkdir d; echo WORK > d/x", "git clean -f", False),
        ("mkdir d; echo WORK > d/x", "git clean -fd", True),
        ("git init d; echo WORK > d/x", "git clean -fd", False),
        ("git init d; echo WORK > d/x", "git clean -fd --force", True),
        (f"{WORKTREE}; echo WORK > a", "git worktree remove --force ../trees/wip", False),
        (f"{WORKTREE}; echo WORK > a", "git worktree remove --force wip", False),
        (f"{WORKTREE}; echo WORK > ../trees/wip/a", "git worktree remove -f trees/wip", True),
        (
            f"{WORKTREE}; git config status.showUntrackedFiles no; echo WORK > ../trees/wip/new",
            "git worktree remove -f wip",
            True,
        ),
    ],
)
def test_a_look_foretells_whether_git_destroys_work_and_changes_nothing(box, setup, line, loses):
    box.sh(setup)
    before = files_of(box.home)
    assert may_lose(box, line) is loses
    assert files_of(box.home) == before
    box.sh(line)
    assert holds_work(box) is not loses


def test_the_stash_is_looked_at(box):
    assert not may_lose(box, "git stash clear")
    box.sh("echo 2 > a; git stash")
    assert may_lose(box, "git stash clear")
    box.sh("rm .git/logs/refs/stash; git pack-refs --all")
    assert may_lose(box, "git stash clear")


@pytest.mark.parametrize(
    "setup",
    [
        "git update-index --skip-worktree a; echo 2 > a",
        "git rm --cached a",
        f"{OTHER}; git merge --no-ff --no-commit -s ours other",
        "git checkout --orphan new",
        "rm -rf .git",
        "echo broken > .git/index",
        "echo '[' >> .git/config",
        "git config 'filter.a=b.clean' cat",
    ],
)
def test_a_repository_in_an_odd_state_may_lose_something(box, setup):
    box.sh(setup)
    assert may_lose(box, "git reset --hard")


@pytest.mark.parametrize(
    "line",
    [
        "git reset --hard HEAD~1",
        "git reset --hard $TO",
        "git restore $FILES",
        "git clean -f $FLAGS",
        "git checkout -f nowhere",
        "git worktree remove -f nowhere",
        "ssh host git reset --hard",
        "cd $DIR && git reset --hard",
        "cd missing && git reset --hard",
        "GIT_DIR=../b/.git git reset --hard",
        "export GIT_WORK_TREE=..; git reset --hard",
        "git --work-tree=.. reset --hard",
        "git -c core.worktree=.. reset --hard",
        "git --icase-pathspecs restore A",
        "make && git reset --hard",
        "./ls; git reset --hard",
        "echo 2 > a; git reset --hard",
        "git diff --output=a; git reset --hard",
        "git stash pop; git reset --hard",
        "git stash; git stash clear",
        "echo $(make); git reset --hard",
        'sh -c "$X"; git reset --hard',
        "git reset --hard | make",
        "git reset --hard & make",
        "cat <(git reset --hard); make",
        "for i in 1 2; do git reset --hard; make; done",
        "f() { git reset --hard; }; make; f",
        "sh -c 'while true; do git reset --hard; make; done'",
        "trap 'git reset --hard' EXIT; make",
        "ls | xargs git restore",
    ],
)
def test_a_line_that_cannot_be_followed_may_lose_something_in_a_clean_tree(box, line):
    assert may_lose(box, line)


@pytest.mark.parametrize(
    "line",
    [
        "git reset --hard && make",
        "git reset --hard 2>/dev/null\ngit commit -m \"$(cat <<'E'\nfor; do\nE\n)\"",
        "cd src; pwd; git log -1 | cat; git branch; git reset --hard",
        "bash -c 'git reset --hard'; make",
        "git -C src/.. reset --hard",
        "git clean -n && git clean -fdx",
    ],
)
def test_what_only_reads_or_comes_later_does_not_count(box, line):
    assert not may_lose(box, line)


def test_powershell_is_looked_at_too(box):
    assert not may_lose(box, "Set-Location src; git reset --hard", "powershell")
    assert may_lose(box, "Set-Content a 2; git reset --hard", "powershell")


def test_a_parent_behind_a_link_is_not_mistaken(box):
    box.sh("git clone . ../b; echo 2 > ../b/a; ln -s ../b/src link")
    assert may_lose(box, "git -C link/.. reset --hard")


@pytest.mark.parametrize(("name", "value"), [("PATH", "/nowhere"), ("GIT_INDEX_FILE", "other")])
def test_looking_fails_in_some_environments(box, name, value):
    box.environ[name] = value
    assert may_lose(box, "git reset --hard")


def test_looking_fails_if_git_prints_too_much(box, monkeypatch):
    monkeypatch.setattr(process, "MAX_OUTPUT", 10)
    assert may_lose(box, "git reset --hard")


def test_a_git_that_hangs_is_ended(box, monkeypatch):
    box.sh("mkfifo ../pipe; git config include.path ~/pipe")
    started, start = [], subprocess.Popen

    def record(*args, **options):
        started.append(start(*args, **options))
        return started[-1]

    monkeypatch.setattr(process, "MAX_SECONDS", 0.2)
    monkeypatch.setattr(subprocess, "Popen", record)
    assert may_lose(box, "git reset --hard")
    assert [each.returncode for each in started] == [-9]


FILTERED = "echo '* filter=X.y' > $(git rev-parse --git-dir)/info/attributes"
PARTIAL = (
    "git config core.repositoryFormatVersion 1; git config extensions.partialClone origin; "
    "git config remote.origin.promisor true; git rm --cached a; "
    "rm -f .git/objects/$(git rev-parse HEAD^{tree} | sed 's,..,&/,')"
)
# What makes git run `~/mark`, and a command of plain git that then does.
TRAPS = {
    "fsmonitor": ("git config core.fsmonitor ~/mark", "git status"),
    "clean": (f"{FILTERED}; git config filter.X.y.clean ~/mark", "git status"),
    "process": (f"{FILTERED}; git config filter.X.y.process ~/mark", "git status"),
    "included": (
        f"{FILTERED}; git config -f ../more filter.X.y.clean ~/mark; "
        "git config includeIf.onbranch:main.path ~/more",
        "git status",
    ),
    "submodule's filter": (
        f"{SUBMODULE}; cd lib; {FILTERED}; git config filter.X.y.clean ~/mark",
        "git status",
    ),
    "submodule's fsmonitor": (
        f"{SUBMODULE}; git -C lib config core.fsmonitor ~/mark",
        "git status",
    ),
    "worktree's own settings": (
        "git config extensions.worktreeConfig true; cd ../trees/wip; "
        "echo '* filter=w' > .gitattributes; git config --worktree filter.w.clean ~/mark",
        "git -C ../trees/wip status",
    ),
    "hook": ("cp ~/mark .git/hooks/post-index-change", "git status"),
    "textconv": (
        "echo '* diff=x' > .git/info/attributes; git config diff.x.textconv ~/mark",
        "git diff HEAD other",
    ),
    "external diff": ("git config diff.external ~/mark", "git diff HEAD other"),
    "pager": (
        "git config pager.status ~/mark",
        """python3 -c 'import pty; pty.spawn(["git", "status"])' < /dev/null""",
    ),
    "alias": ("for a in st status ls-files; do git config alias.$a '!~/mark'; done", "git st"),
    "fetch by ssh": (
        f"{PARTIAL}; git config remote.origin.url a.invalid:; git config core.sshCommand ~/mark",
        "git status",
    ),
    "fetch by a helper": (
        f"{PARTIAL}; git config remote.origin.url ext::$HOME/mark; "
        "git config protocol.allow always",
        "git status",
    ),
    "fetch from a folder": (
        f"{PARTIAL}; git config remote.origin.url .; git config remote.origin.uploadPack ~/mark",
        "git status",
    ),
    "trace2": ("git config --global trace2.eventTarget ~/marker", "git status"),
}


def write_mark(box):
    (box.home / "mark").write_text(f"#!/bin/sh\n: > {box.home}/marker\nexit 1\n")
    (box.home / "mark").chmod(0o755)
    return box.home / "marker"


def look_in_every_way(box):
    lines = ["git reset --hard", "git checkout other .", "git checkout src", "git clean -fdx"]
    for line in [*lines, "git worktree remove -f wip", "git stash clear"]:
        may_lose(box, line)


@pytest.mark.parametrize("trap", TRAPS)
def test_looking_runs_nothing_that_the_settings_name(box, trap):
    setup, control = TRAPS[trap]
    marker = write_mark(box)
    box.sh(f"{OTHER}; {WORKTREE}")
    box.sh(setup)
    for file in box.home.rglob("a"):  # git must now read the file to tell whether it has changed
        os.utime(file, (1, 1))
    marker.unlink(missing_ok=True)
    look_in_every_way(box)
    assert not marker.exists()
    box.sh(control, check=False)
    assert marker.exists()


def test_a_git_that_would_fetch_what_it_lacks_is_allowed_no_protocol(box, monkeypatch):
    marker = write_mark(box)
    box.sh(TRAPS["fetch by a helper"][0])
    monkeypatch.delitem(process._VARIABLES, "GIT_NO_LAZY_FETCH")
    assert may_lose(box, "git reset --hard")
    assert not marker.exists()


def test_a_required_filter_does_not_make_looking_fail(box):
    box.sh(f"{FILTERED}; git config filter.X.y.clean cat; git config filter.X.y.required true")
    os.utime(box.root / "a", (1, 1))
    assert not may_lose(box, "git reset --hard")


@pytest.mark.parametrize("entry", ["", ".", "{root}", "{home}/link", "{home}/bin"])
def test_a_git_in_the_project_is_not_run(box, monkeypatch, entry):
    marker = write_mark(box)
    shutil.copy(box.home / "mark", box.root / "git")
    box.sh("ln -s app ../link; mkdir ../bin; ln -s ../app/git ../bin/git")
    monkeypatch.chdir(box.root)
    box.environ["PATH"] = f"{entry.format(root=box.root, home=box.home)}:{os.environ['PATH']}"
    assert not may_lose(box, "git reset --hard")
    assert not marker.exists()
    box.sh("git status", check=False)
    assert marker.exists()
