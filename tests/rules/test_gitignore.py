"""`files` covers exactly the files that the real git ignores."""

import json
import random
import subprocess

import pytest

from tests.rules.conftest import rule

FOLDERS = ["", "a/", "b/", "a/b/", "a/b/a/", ".d/", "c.x/"]
NAMES = ["f", "f.x", ".f", "F1", "g h", "i ", "*", "[f]", "!f", "#f", "{f,g}"]
FILES = [folder + name for folder in FOLDERS for name in NAMES] + ["b/a", ".d/b"]
PARTS = [
    *"a a b b f .d * * ** ** *** ? *.x .* f* a**  [a-f] [!a] [^a]* []f] *[[:digit:]]".split(),
    *r"\* \[f] \[f\] \!f \#f \{f,g\} [[:upper:]]? [\*]".split(),
    *["g h", "i\\ ", "f  "],
]


def pattern(chance):
    text = "/".join(chance.choices(PARTS, k=chance.choice([1, 1, 2, 2, 3])))
    start = chance.choice(["", "", "/"])
    if text.startswith(("**/", "***/")) or text in ("**", "***"):
        start = "/"  # ours would start anywhere on the disk, and so above the project too
    return start + text + chance.choice(["", "", "/"])


@pytest.mark.parametrize("seed", range(4))
def test_git_agrees(project, seed):
    project.make(*FILES)
    subprocess.run(["git", "init", "-q"], cwd=project.root, check=True)
    events = {name: project.event(("Read", {"file_path": f"./{name}"})) for name in FILES}
    chance = random.Random(seed)
    for _ in range(25):
        patterns = [pattern(chance)]
        patterns += [chance.choice(["", "!"]) + pattern(chance) for _ in range(chance.randrange(5))]
        project.make(".gitignore", text="\n".join(patterns) + "\n")
        asked = "".join(f"./{name}\0" for name in FILES).encode()
        command = ["git", "check-ignore", "--stdin", "-z"]
        git = subprocess.run(command, cwd=project.root, input=asked, capture_output=True)
        assert git.returncode in (0, 1), git.stderr
        ignored = {name[2:] for name in git.stdout.decode().split("\0") if name}
        judge = project.judge(rule(f"files = {json.dumps(patterns)}"))
        stopped = {name for name in FILES if next(judge.answers(events[name])).decision == "deny"}
        assert stopped == ignored, patterns
