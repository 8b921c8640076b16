"""Reading a repository from disk, held to what the real git says of it."""

import os
import random
import subprocess

import pytest

from acp_core.effects.git.config import MAX_SIZE, UnreadableError, parse_config
from acp_core.effects.git.layout import find_git_folder
from acp_core.effects.git.repository import Repository
from acp_core.effects.paths import enclosing_projects, project_folders


class Git:
    """The real git, with a home of its own and a repository `app` in it."""

    def __init__(self, home):
        self.home, self.root = home, home / "app"
        self.environ = {"PATH": os.environ["PATH"], "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
        self.create(self.root)

    def __call__(self, *args, cwd=None, check=True):
        settings = ["user.name=a", "user.email=a@example.com", "protocol.file.allow=always"]
        options = [word for each in settings for word in ("-c", each)]
        return subprocess.run(
            ["git", *options, *map(str, args)],
            cwd=cwd or self.root,
            env=self.environ,
            capture_output=True,
            check=check,
            encoding="utf-8",
        )

    def create(self, folder):
        self("init", "-b", "main", folder, cwd=self.home)
        self("commit", "--allow-empty", "-m", "a", cwd=folder)
        return folder

    def configure(self, text):
        with (self.root / ".git/config").open("a") as stream:
            stream.write(text + "\n")

    def read(self, folder=None):
        return Repository(find_git_folder(str(folder or self.root)), str(self.home), self.environ)


@pytest.fixture
def git(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path.resolve()))
    return Git(tmp_path.resolve())


def test_any_configuration_is_read_as_git_reads_it_or_refused_as_git_refuses_it(git):
    starts = ["[a]\n", '[A "b.C"] ', "[a.B]\n", '[a "x\\"\\y"]\r\n', "\ufeff[a]"]
    pieces = ["k = ", "\nK-2=", "\nflag\n", "v", "w", " ", "  ", '"', '""', '" x;# "', "\\\n"]
    pieces += ["\\n", '\\"', "\\\\", "\\q", " # c", ";", "\n", "\r\n", "\n[b]", "=", "é", "["]
    chance, file, accepted = random.Random(16), git.home / "sample", 0
    for _ in range(250):
        text = (
            chance.choice(starts) + "k=" + "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        )
        file.write_bytes(text.encode())
        listed = git("config", "--file", file, "--list", "-z", check=False)
        if listed.returncode:
            with pytest.raises(UnreadableError):
                parse_config(text)
            continue
        items = [each.partition("\n") for each in listed.stdout.split("\0")[:-1]]
        expected = [(key, value if has_value else "true") for key, has_value, value in items]
        assert parse_config(text) == expected, text
        accepted += 1
    assert accepted > 80


ORIGIN = '[remote "origin"]\nurl = a.test:one\n'


@pytest.mark.parametrize(
    ("local", "user"),
    [
        (ORIGIN, ""),
        (ORIGIN + "url = a.test:two", ""),
        (ORIGIN + "pushurl = b.test:one\npushurl = c.test:one", ""),
        (ORIGIN, '[url "b.test:"]\ninsteadOf = a.\n[url "c.test:"]\ninsteadOf = a.test:'),
        (ORIGIN + "url = z.test:two", '[url "b.test:"]\npushInsteadOf = a.test:'),
        (ORIGIN + "pushurl = a.test:two", '[url "b.test:"]\npushInsteadOf = a.test:'),
        (ORIGIN + "pushurl = z.test:two", '[url "b.test:"]\ninsteadOf = z.test:'),
        (ORIGIN, '[remote "origin"]\npushurl = b.test:one'),
        (ORIGIN + "[include]\npath = ../../more", ""),
        (ORIGIN, "[include]\npath = ~/more"),
        (ORIGIN, '[includeIf "gitdir:~/app/"]\npath = more'),
        (ORIGIN, '[includeIf "gitdir:~/other/"]\npath = more'),
        (ORIGIN, '[includeIf "gitdir/i:~/APP/"]\npath = more'),
        (ORIGIN, '[includeIf "onbranch:x"]\npath = missing'),
        ("[Remote.ORIGIN]\nURL = a.test:one", ""),
    ],
)
def test_a_remote_has_the_urls_that_git_gives_it(git, local, user):
    git.configure(local)
    (git.home / ".gitconfig").write_text(user)
    (git.home / "more").write_text('[url "included.test:"]\ninsteadOf = a.test:')
    pushed_to = git("remote", "get-url", "--push", "--all", "origin").stdout.split()
    assert git.read().urls("origin", pushes=True) == pushed_to
    assert git.read().urls("origin", pushes=False) == git("ls-remote", "--get-url").stdout.split()


@pytest.mark.parametrize(
    "settings",
    [
        "",
        '[branch "main"]\nremote = b',
        '[branch "other"]\nremote = b',
        '[branch "main"]\nremote = b\n[remote]\npushDefault = c',
        '[branch "main"]\npushRemote = b\n[remote]\npushDefault = c',
    ],
)
def test_a_bare_push_goes_where_git_sends_it(git, settings):
    for name in ("origin", "b", "c"):
        git("init", "--bare", git.home / name)
        git("remote", "add", name, git.home / name)
    git.configure(f"{settings}\n[push]\ndefault = current")
    (remote,) = git.read().default_remotes(pushes=True)
    assert f"To {git.home / remote}\n" in git("push", "--porcelain").stdout


def test_a_linked_worktree_has_the_shared_settings_and_its_own(git):
    git.configure(ORIGIN + "[extensions]\nworktreeConfig = true")
    linked = git.home / "wip"
    git("worktree", "add", "-b", "wip", linked)
    git("config", "--worktree", "remote.origin.pushurl", "b.test:one", cwd=linked)
    (linked / "src").mkdir()
    assert git.read(linked / "src").branch == "wip"
    assert git.read(linked / "src").urls("origin", pushes=True) == ["b.test:one"]
    assert git.read().urls("origin", pushes=True) == ["a.test:one"]


def test_a_git_folder_that_git_passes_over_is_passed_over(git):
    (git.root / "src/.git").mkdir(parents=True)
    found = git("rev-parse", "--absolute-git-dir", cwd=git.root / "src").stdout.strip()
    assert find_git_folder(str(git.root / "src")) == found


@pytest.mark.parametrize("kind", ["pipe", "huge", "circle", "condition"])
def test_settings_that_cannot_be_read_are_refused(git, kind):
    file = git.root / ".git/more"
    git.configure('[includeIf "onbranch:m*"]\npath = more')
    if kind == "pipe":
        os.mkfifo(file)
    else:
        texts = {"huge": "#" * (MAX_SIZE + 1), "circle": "[include]\npath = more"}
        file.write_text(texts.get(kind, ORIGIN))
    with pytest.raises(UnreadableError):
        git.read()


def test_the_project_folders_are_the_worktrees_that_git_lists(git):
    assert project_folders(str(git.root)) == [str(git.root)]
    for folder in (git.home / "wip", git.root / ".worktrees/2"):
        git("worktree", "add", folder)
    lines = git("worktree", "list", "--porcelain").stdout.splitlines()
    listed = sorted(line.split(" ", 1)[1] for line in lines if line.startswith("worktree "))
    assert len(listed) == 3
    for each in listed:
        assert project_folders(each)[0] == each
        assert sorted(project_folders(each)) == listed


@pytest.mark.parametrize("is_repository", [False, True])
def test_a_forged_entry_makes_no_folder_a_worktree(git, is_repository):
    documents = git.home / "Documents"
    git.create(documents) if is_repository else documents.mkdir()
    entry = git.root / ".git/worktrees/a"
    entry.mkdir(parents=True)
    (entry / "gitdir").write_text(f"{documents}/.git\n")
    (entry / "commondir").write_text("../..\n")
    git.configure(f"[core]\nworktree = {documents}")
    assert project_folders(str(git.root)) == [str(git.root)]


@pytest.mark.parametrize("target", ["app/.git", "app/.git/worktrees/wip", "forged/own"])
def test_a_forged_git_file_joins_no_repository(git, target):
    git("worktree", "add", git.home / "wip")
    forged = git.home / "forged"
    (forged / "own").mkdir(parents=True)
    (forged / "own/commondir").write_text(f"{git.root}/.git\n")
    (forged / "own/gitdir").write_text(f"{forged}/.git\n")
    (forged / ".git").write_text(f"gitdir: {git.home / target}\n")
    assert project_folders(str(forged)) == [str(forged)]


def test_the_home_folder_is_never_a_project_folder(git):
    git.create(git.home)
    git("worktree", "add", git.home / "wip", cwd=git.home)
    assert project_folders(str(git.home / "wip")) == [str(git.home / "wip")]


def test_the_enclosing_projects_are_the_superprojects_that_git_names(git):
    inner, middle = git.create(git.home / "inner"), git.create(git.home / "middle")
    git("submodule", "add", inner, "deps/inner", cwd=middle)
    git("commit", "-m", "a", cwd=middle)
    git("submodule", "add", middle, "lib")
    git("submodule", "update", "--init", "--recursive")
    start = git.root / "lib/deps/inner"
    first = git("rev-parse", "--show-superproject-working-tree", cwd=start).stdout.strip()
    assert enclosing_projects(str(start)) == [first, str(git.root)]
    assert enclosing_projects(str(git.create(git.root / "unrelated"))) == []
