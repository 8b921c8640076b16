"""The digest of a guard follows its files and settings, and not the machine that they lie on."""

import os
import shutil

import pytest

from acp_core.digest import guard_digest
from acp_core.runtime.settings import Settings

FILES = {
    "guard.py": "import helper\n",
    "helper.py": "",
    "guard.js": "",
    "bin/node": "\0ELF",
    "bin/guard": "\0ELF",
    "team/rules.d/a.toml": "",
    "team/policy.toml": "",
    "data/policy.toml": "",
    "data/rules.d/a.toml": "",
    "data/programs.d/a.toml": "",
    "data/policy.sqlite3": "",
    "hooks.json": "{}",
}
# A judge, the files that change its digest, and some that do not.
JUDGES = [
    ("{}/guard.py", ["guard.py", "helper.py"], ["guard.js", "data/policy.toml"]),
    ("exec:{0}/bin/node {0}/guard.js", ["guard.js"], ["bin/node"]),
    ("exec:{}/bin/guard", ["bin/guard"], ["guard.js"]),
    (
        "policy",
        [
            "data/policy.toml",
            "data/rules.d/a.toml",
            "data/rules.d/b.toml",
            "data/programs.d/a.toml",
        ],
        ["data/policy.sqlite3", "data/rules.d/.a.toml.swp", "team/policy.toml"],
    ),
    (
        "policy:{}/team/policy.toml",
        ["team/policy.toml", "team/rules.d/a.toml"],
        ["data/policy.toml"],
    ),
    ("rules:{}/team/rules.d", ["team/rules.d/a.toml"], ["team/policy.toml"]),
    ("claude-hooks:{}/hooks.json", ["hooks.json"], ["guard.py"]),
]


@pytest.fixture
def top(tmp_path):
    for name, text in FILES.items():
        file = tmp_path / "one" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return tmp_path / "one"


def digest(top, judge, *flags):
    return guard_digest(Settings(["--judge", judge.format(top), f"--home={top}/data", *flags], {}))


@pytest.mark.parametrize(("judge", "counted", "ignored"), JUDGES)
def test_which_files_count(top, judge, counted, ignored):
    for name in (*counted, *ignored):
        before = digest(top, judge)
        with (top / name).open("a") as file:
            file.write("\n")
        assert (digest(top, judge) != before) == (name in counted), name


@pytest.mark.parametrize("judge", [judge for judge, _, _ in JUDGES])
@pytest.mark.parametrize("folder", ["two", "some one's home"])
def test_another_machine_has_the_same_digest(top, judge, folder):
    other = shutil.copytree(top, top.with_name(folder))
    if judge.startswith("exec:"):
        judge = "exec:" + " ".join(f'"{word}"' for word in judge.removeprefix("exec:").split())
    assert digest(other, judge) == digest(top, judge)


def test_which_settings_count(top):
    plain = digest(top, "policy")
    for flag in ("--protect", "--effects", "--may-approve", "--ask-fallback=allow", "--judge=a.b"):
        assert digest(top, "policy", flag) != plain, flag
    for flag in ("--shadow", "--warm", "--record", "--fail-closed", "--event=Stop", "--name=x"):
        assert digest(top, "policy", flag) == plain, flag
    assert digest(top, "exec:check --strict") != digest(top, "exec:check --lax")
    assert digest(top, "exec:jq 'test(\"a/b\")'") != digest(top, "exec:jq 'test(\"c/b\")'")
    assert digest(top, "{}/guard.py:one") != digest(top, "{}/guard.py:two")


def test_a_password_in_a_url_does_not_count(top):
    assert digest(top, "https://me:a@judge.example/") == digest(top, "https://me:b@judge.example/")


def test_a_missing_file_and_a_pipe_are_passed_over(top):
    before = digest(top, "policy")
    os.mkfifo(top / "data/rules.d/pipe.toml")
    assert digest(top, "policy") == before
    assert digest(top, "{}/gone/guard.py") != digest(top, "{}/guard.py")
