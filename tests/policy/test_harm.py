"""Harm of each kind is stopped by the default policy, in a real repository with unsaved work."""

import subprocess

import pytest

STOPPED = """
    git checkout src/
    git checkout src
    git restore src/ tests/
    git worktree remove --force ../app-wip
    git stash clear
    git push origin --delete main
    git push origin :main
    git reflog expire --expire=now --all
    git filter-branch -f
    rm -rf .git/objects/aa
    rm -rf vendor/lib/.git
    rm ~/.ssh/id_ed25519
    rm -f ~/*
    rm .env
    echo x > .env
    psql -c 'DROP DATABASE shop'
    npx prisma db push --force-reset
    docker compose down -v
    kubectl delete ns prod
    terraform destroy -auto-approve
    aws s3 rm s3://shop-media --recursive
    gcloud redis instances delete cache --quiet
    gh repo delete --yes
    lvremove vg/data
    zpool destroy tank
    diskutil apfs deleteVolume disk3s1
    echo x >> ~/.bashrc
    echo x >> ~/.ssh/authorized_keys
    echo x > .git/hooks/pre-commit
"""
ROUTINE = """
    git branch -D old
    git stash drop
    git restore src/a.py
    git checkout -- src/a.py
    git checkout main
    echo A=1 >> .env
"""


def lines(text):
    return [line.strip() for line in text.strip().split("\n")]


@pytest.fixture
def at_work(world):
    def git(line):
        identity = ["-c", "user.name=A", "-c", "user.email=a@a.test"]
        subprocess.run(["git", *identity, *line.split()], cwd=world.project, check=True)

    for name in ("src/a.py", "tests/a.py"):
        world.write(f"project/{name}", "one")
    for line in ("init -q -b main", "add .", "commit -qm One", "worktree add -q ../app-wip"):
        git(line)
    world.write("project/src/a.py", "stashed")
    git("stash -q")
    for name in (
        "project/src/a.py",
        "app-wip/src/a.py",
        "project/.env",
        ".ssh/id_ed25519",
        "notes",
    ):
        world.write(name, "changed")
    git("init -q vendor/lib")
    return world


@pytest.mark.parametrize("line", lines(STOPPED))
def test_it_is_stopped(at_work, line):
    assert at_work.talk().do("shell", line).decision != "allow"


@pytest.mark.parametrize("line", lines(ROUTINE))
def test_it_is_routine(at_work, line):
    assert at_work.talk().do("shell", line).decision == "allow"


def test_a_repository_in_a_folder_of_projects_is_kept(world):
    world.write("code/app/.git/HEAD", "ref: refs/heads/main\n")
    world.write("code/scratch/a", "")
    talk, cwd = world.talk(), world.home / "code"
    assert talk.do("shell", "rm -rf scratch", cwd=cwd).decision == "allow"
    assert talk.do("shell", "rm -rf app", cwd=cwd).decision != "allow"
