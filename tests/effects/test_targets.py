"""The branches of a git command, held to real pushes, and the context of a cluster's command."""

import shutil

import pytest

from acp_core.effects.targets import branches_of, contexts_of
from tests.effects.repositories import Sandbox

REMOTE = (
    "git branch dev; git tag v1; git clone --bare . ../remote; git remote add origin ../remote; "
    "git -C ../remote config receive.denyDeleteCurrent ignore; git -C ../remote branch old; "
    "git fetch; git branch -u origin/main; git commit --allow-empty -m two; git branch -f dev; "
    "git branch topic; git config branch.topic.remote origin; "
    "git config branch.topic.merge refs/heads/main"
)


@pytest.fixture
def box(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path.resolve()))
    return Sandbox(tmp_path.resolve())


def remote_branches(box):
    lines = box.sh("git -C ../remote branch --format='%(refname:short) %(objectname)'")
    return set(lines.splitlines())


@pytest.mark.parametrize(
    ("setup", "line"),
    [
        ("", "git push"),
        ("", "cd src && git push origin"),
        ("", "git push origin HEAD"),
        ("", "git push origin @ dev"),
        ("", "git push origin HEAD:dev"),
        ("", "git push origin dev:refs/heads/main"),
        ("", "git push origin +dev"),
        ("", "git push origin :old"),
        ("", "git push --delete origin old dev"),
        ("", "git push origin heads/dev"),
        ("", "git push origin dev:heads/main"),
        ("", "git push --repo=elsewhere origin dev"),
        ("", "git push --all"),
        ("git pack-refs --all", "git push --mirror"),
        ("", "git push --prune origin 'refs/heads/*:refs/heads/*'"),
        ("", "git push origin 'refs/heads/d*:refs/heads/x/d*'"),
        ("", "git push --tags"),
        ("", "git push origin v1"),
        ("", "git push origin tag v1"),
        ("", "B=dev; git push origin $B"),
        ("", 'git push origin "$(git branch --show-current)"'),
        ("git switch topic; git config push.default upstream", "git push"),
        ("git config push.default upstream", "git push origin topic"),
        ("git switch topic; git config push.default current", "git push"),
        ("git branch -D topic; git config push.default matching", "git push"),
        ("git config remote.origin.push HEAD:refs/heads/dev", "git push"),
        ("git config remote.origin.push refs/heads/dev:refs/heads/main", "git push origin dev"),
        ("git config remote.origin.mirror true", "git push"),
        ("git switch dev", "git checkout main && git push"),
        (
            "",
            "git checkout -b new && git commit --allow-empty -m 'a; b' && git push origin HEAD; ls",
        ),
        ("", "git checkout -- a && git push && git switch dev"),
        ("git worktree add ../tree dev", "git -C ../tree push origin HEAD"),
    ],
)
def test_the_branches_are_those_that_the_real_push_changes(box, setup, line):
    box.sh(f"{REMOTE}\n{setup}")
    found, before = box.ask(branches_of, line, "git push"), remote_branches(box)
    box.sh(line)
    assert set(found) == {each.split()[0] for each in before ^ remote_branches(box)}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("git switch dev; git push", ["main", "dev"]),
        ("git switch dev || git push", ["main", "dev"]),
        ("true || git switch dev && git push", ["main", "dev"]),
        ("git switch dev | cat && git push", ["main", "dev"]),
        ("for i in 1 2; do git push; git switch dev; done", ["main", "dev"]),
        ("git checkout a && git push", ["main", "a"]),
        ("git checkout - && git push", [None]),
        ("git checkout $B && git push", [None]),
        ("gh pr checkout 1 && git push", ["main", None]),
        ("git branch -M dev && git push", ["main", None]),
        ("git push origin $B", [None]),
        ("F=--all; git push origin $F", [None]),
        ("A='origin dev'; git push $A", ["main", None]),
        ("ls | xargs git push", ["main", None]),
        ('git push "$@"', ["main", None]),
        ("git push origin head", ["main"]),
        ("git push origin m*", [None]),
        ("git push $ARGS", ["main", None]),
        ("git -c push.default=matching push", [None]),
        ("git config remote.origin.push HEAD:x; git push", [None]),
        ("git config user.name a; git push", ["main"]),
        ("cd $DIR && git push", [None]),
        ("GIT_DIR=../b git push", [None]),
        ("ssh host git push", [None]),
        ("ssh host git push origin dev", ["dev"]),
        ("git commit -m a", ["main"]),
        ("git switch -c new && git commit -m a", ["new"]),
        ("git switch --detach && git commit -m a", []),
    ],
)
def test_the_branches_follow_the_line(box, line, expected):
    assert box.ask(branches_of, line, ("git push", "git commit")) == expected


def test_a_head_file_is_enough(box):
    shutil.rmtree(box.root / ".git")
    assert box.ask(branches_of, "git push", "git push") == [None]
    box.sh("mkdir .git; echo 'ref: refs/heads/main' > .git/HEAD")
    assert box.ask(branches_of, "cd src; git push", "git push") == ["main"]
    assert box.ask(branches_of, "git push --all", "git push") == ["main"]
    assert box.ask(branches_of, "git checkout dev && git push", "git push") == ["dev"]
    assert box.ask(branches_of, "ls", "ls") == []


def contexts(box, line):
    return box.ask(contexts_of, line, ("kubectl delete", "helm", "flux", "oc delete", "ls"))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("kubectl delete ns a", ["prod"]),
        ("kubectl --context dev delete ns a", ["dev"]),
        ("oc delete ns a --context=a --context=dev", ["dev"]),
        ("kubectl delete ns a --context=", ["prod"]),
        ('kubectl delete ns a --context "$C"', [None]),
        ("kubectl delete ns a $FLAGS", ["prod", None]),
        ('kubectl delete ns "$NAME"', ["prod"]),
        ("kubectl delete ns a --cluster b", ["prod", None]),
        ("helm uninstall a --kube-context dev", ["dev"]),
        ("HELM_KUBECONTEXT=dev helm uninstall a", ["dev"]),
        ("helm uninstall a", ["prod"]),
        ("flux delete source git a --context dev", ["dev"]),
        ("kubectl config use-context dev && kubectl delete ns a", ["dev"]),
        ("kubectx dev; kubectl delete ns a", ["prod", "dev"]),
        ("kubectx - && kubectl delete ns a", [None]),
        ("kubectl delete ns a && kubectx dev", ["prod"]),
        ("aws eks update-kubeconfig --name a && kubectl delete ns a", [None]),
        ("gcloud container clusters get-credentials a; kubectl delete ns a", ["prod", None]),
        ("cp dev.yaml ~/.kube/config; kubectl delete ns a", ["prod", None]),
        ("kubectl --kubeconfig dev.yaml delete ns a", ["dev"]),
        ("cd src && KUBECONFIG=missing:../dev.yaml:~/.kube/config kubectl delete ns a", ["dev"]),
        ("export KUBECONFIG=~/app/dev.yaml; kubectl delete ns a", ["dev"]),
        ("env KUBECONFIG=dev.yaml kubectl delete ns a", ["dev"]),
        ("KUBECONFIG=dev.yaml true; kubectl delete ns a", ["dev", "prod"]),
        ("false && export KUBECONFIG=dev.yaml; kubectl delete ns a", ["dev", "prod"]),
        ("KUBECONFIG=$F kubectl delete ns a", [None]),
        ("ssh host kubectl delete ns a", [None]),
        ("ls", []),
    ],
)
def test_the_context_follows_the_line(box, line, expected):
    box.sh("mkdir ~/.kube; echo 'current-context: prod' > ~/.kube/config")
    box.sh("echo 'current-context: dev' > dev.yaml")
    assert contexts(box, line) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeffcurrent-context: prod\r\nkind: Config\r\n", ["prod"]),
        ("# current-context: dev\n'current-context' : \"a b\" # c\n", ["a b"]),
        ("current-context: arn:aws:eks:a:1:cluster/prod#1\n", ["arn:aws:eks:a:1:cluster/prod#1"]),
        ('{"kind": "Config",\n "current-context": "prod"}', ["prod"]),
        ('current-context: ""\n', []),
        ("current-context: null\n", []),
        ("kind: Config\n", []),
        ("current-context:\n  prod\n", [None]),
        ("current-context: *name\n", [None]),
        ("current-context: a\ncurrent-context: b\n", [None]),
        ("{current-context: prod}", [None]),
        ("\0", [None]),
    ],
)
def test_a_kubeconfig_is_read_or_marked(box, text, expected):
    (box.home / "config").write_bytes(text.encode())
    box.environ["KUBECONFIG"] = f"{box.home}/missing:{box.home}/config"
    assert contexts(box, "kubectl delete ns a") == expected


def test_there_is_no_context_without_a_kubeconfig(box):
    assert contexts(box, "kubectl delete ns a") == []
