"""What `acp init` writes, and when it writes nothing. tests/languages runs the starters."""

import json
import resource
import shutil
import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner

from acp_core.cli import main
from tests.hooks import SCRIPTS
from tests.support import ROOT, blocks
from tests.wheels import build_wheel

STARTERS = ROOT / "src/acp_core/cli/starter"
TYPES = {
    "typescript": [
        "index.d.ts",
        "index.js",
        "package.json",
        "schema/effects.schema.json",
        "schema/tool-call-event.schema.json",
        "schema/verdict.schema.json",
    ],
    "go": ["contract.go", "go.mod"],
    "rust": ["Cargo.toml", "src/lib.rs"],
}
OWN_FILES = {
    "rules": ["rules.toml"],
    "python": ["guard.py", "test_guard.py"],
    "typescript": ["guard.test.ts", "guard.ts", "package.json", "tsconfig.json"],
    "go": ["go.mod", "guard.go", "guard_test.go"],
    "rust": ["Cargo.toml", "src/main.rs", "tests/guard.rs"],
}


def init(*arguments):
    return CliRunner().invoke(main, ["init", *map(str, arguments)])


def test_python_is_the_default_with_its_released_json(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert json.loads(init("--json").stdout) == {"files": ["guard.py", "test_guard.py"]}


@pytest.mark.parametrize("language", OWN_FILES)
def test_a_starter_is_its_own_files_and_the_generated_types(tmp_path, language):
    sources = {name: STARTERS / language / name for name in OWN_FILES[language]}
    for name in TYPES.get(language, []):
        sources[f"acp-contract/{name}"] = ROOT / "generated" / language / name
    listed = json.loads(init("--json", "--language", language, tmp_path).stdout)["files"]
    written = {str(path): path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert written == {str(tmp_path / name): file.read_bytes() for name, file in sources.items()}
    assert sorted(listed) == sorted(written)


@pytest.mark.parametrize("name", ["Cargo.toml", "acp-contract/src/lib.rs", "tests", "acp-contract"])
@pytest.mark.parametrize("is_link", [False, True])
def test_a_file_in_the_way_leaves_the_folder_as_it_was(tmp_path, name, is_link):
    obstacle = tmp_path / name
    obstacle.parent.mkdir(parents=True, exist_ok=True)
    if is_link:
        obstacle.symlink_to(tmp_path / "nowhere")
    else:
        obstacle.write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    result = init("--language", "rust", tmp_path)
    assert (result.exit_code, sorted(tmp_path.rglob("*"))) == (2, before)
    assert str(obstacle) in result.stderr
    assert "nothing was written" in result.stderr
    assert is_link or obstacle.read_text() == "mine"


def test_a_write_that_fails_halfway_leaves_nothing(tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    argv = [SCRIPTS / "acp", "init", "--language", "go", tmp_path / "new/guard"]
    env = {"HOME": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(argv, env=env, preexec_fn=limit_file_size, capture_output=True, text=True)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "contract.go: File too large" in done.stderr


@pytest.mark.parametrize(
    ("missing", "command"),
    [({"pytest"}, " -m pip install pytest\n"), ({"pytest", "pip"}, "  uv pip install --python ")],
)
def test_a_missing_pytest_is_installed_first(tmp_path, monkeypatch, missing, command):
    for name in missing:
        monkeypatch.setitem(sys.modules, name, None)
    printed = init(tmp_path).stdout
    assert printed.index(command) < printed.index("-m pytest")


@pytest.mark.parametrize("page", ["docs/testing.md", "docs/languages.md"])
def test_the_docs_show_what_it_prints(tmp_path, page):
    shown = blocks(page, "console")[0].replace("/home/user/acp/bin/python", sys.executable)
    shown = shown.replace("~", "/home/user").replace("/home/user", str(tmp_path))
    command, output = shown.split("\n", 1)
    assert init(*command.split()[3:]).stdout == output


def test_the_docs_show_the_typescript_judge():
    (shown,) = blocks("docs/languages.md", "typescript")
    assert shown in (STARTERS / "typescript/guard.ts").read_text("utf-8")


def from_a_git_url(folder):
    built = shutil.ignore_patterns("__pycache__", "target", "node_modules")
    for name in ("src", "adapters", "generated", "schema", "contract"):
        shutil.copytree(ROOT / name, folder / name, ignore=built)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "a"]):
        subprocess.run([*git, *arguments], check=True)
    return f"git+{folder.as_uri()}"


def from_an_sdist(folder):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    (sdist,) = folder.glob("*.tar.gz")
    return sdist


@pytest.mark.parametrize("source", [from_a_git_url, from_an_sdist])
def test_every_way_to_install_carries_the_starters_and_the_types(tmp_path, source):
    with zipfile.ZipFile(build_wheel(source(tmp_path / "source"), tmp_path / "wheel")) as wheel:
        packed = set(wheel.namelist())
    for folder, files in (("acp_core/cli/starter/", OWN_FILES), ("acp_core/generated/", TYPES)):
        expected = {f"{folder}{language}/{name}" for language in files for name in files[language]}
        assert {name for name in packed if name.startswith(folder)} == expected
