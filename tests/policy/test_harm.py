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


@pytest.mark.parametrize(
    ("line", "is_stopped"),
    [
        (r"Remove-Item -Recurse C:\data -WhatIf", False),
        (r"Remove-Item -Recurse C:\data -WhatIf:$false", True),
        (r"Remove-Item -Recurse C:\data -WhatIf:$maybe", True),
        (r"Remove-Item -Recurse $env:TEMP\build", False),
        (r"Remove-Item -Recurse $env:TEMP\..\Programs", True),
        (r"$env:TEMP = $other; Remove-Item -Recurse $env:TEMP\build", True),
        (r"Remove-Item -Recurse C:\Users\me\AppData\Local\Temp\build", False),
        (r"Remove-Item -Recurse C:\Temp\build", False),
        (r"Remove-Item -Recurse C:\Temp", True),
        (r"Remove-Item -Recurse C:\Templates\a", True),
    ],
)
def test_a_dry_run_and_a_temporary_folder_in_powershell(world, line, is_stopped):
    verdict = world.talk().tool("PowerShell", {"command": line})
    assert (verdict.decision != "allow") == is_stopped


@pytest.mark.parametrize(
    "line",
    [
        "echo RAILS_ENV=test; rails db:drop",
        "(export RAILS_ENV=test); rails db:drop",
        "if false; then export RAILS_ENV=test; fi; rails db:drop",
        "export RAILS_ENV=test; RAILS_ENV=production rails db:drop",
        "export RAILS_ENV=test; unset RAILS_ENV; rails db:drop",
        "export RAILS_ENV=test; env -u RAILS_ENV rails db:drop",
        "RAILS_ENV=test ssh web1 rails db:drop",
        "rails runner 'User.where(id: 1).first; Order.delete_all'",
        "bitcoin-cli -regtest getinfo; bitcoin-cli sendtoaddress bc1q 1",
        "pwsh -c 'Remove-Secret a -WhatIf; Remove-Secret b'",
        """ruby -e 'a = "http://localhost"; HTTParty.delete("https://api.example.com/7")'""",
        """python -c "exec('from app import db; db.drop_all()')" """,
    ],
)
def test_an_exemption_does_not_hide_its_neighbour(world, line):
    assert world.talk().do("shell", line).decision != "allow"


@pytest.mark.parametrize(
    "line",
    [
        "RAILS_ENV=test bundle exec rails db:drop",
        "env RAILS_ENV=test rake db:reset",
        "cd app && export RAILS_ENV=test && rails db:reset",
        "docker compose exec -e RAILS_ENV=test web rails db:reset",
        "npx cross-env NODE_ENV=test sequelize db:drop",
    ],
)
def test_a_test_database_may_be_reset(world, line):
    assert world.talk().do("shell", line).decision == "allow"
