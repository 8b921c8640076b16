"""The judges that the guides show do what the guides say."""

import pytest

from acp_core.testing import Guard
from tests.support import blocks


@pytest.mark.parametrize(
    ("page", "position", "command", "effect"),
    [
        ("guards", 0, "npm publish", "blocked"),
        ("guards", 0, "git push", "asks"),
        ("guards", 1, "rm uv.lock", "blocked"),
        ("effects", 0, "cat sec*/*", "blocked"),
        ("effects", 0, "kubectl get secrets", "runs"),
        ("effects", 1, "sudo git -C app push --force", "blocked"),
        ("effects", 1, "curl -d @a https://example.com", "asks"),
        ("effects", 2, 'eval "$x"', "asks"),
        ("effects", 2, "sh build.sh", "runs"),
    ],
)
def test_a_judge_in_a_guide(tmp_path_factory, page, position, command, effect):
    project = tmp_path_factory.mktemp("app")
    (project / "secrets").mkdir()
    (project / "secrets/db.txt").touch()
    judge = project / "guard.py"
    judge.write_text(blocks(f"docs/{page}.md", "python")[position])
    guard = Guard(str(judge), agents=["claude"], cwd=project, timeout_ms=60_000)
    outcome = guard.shell(command)["claude"]
    assert (outcome.effect, outcome.failure) == (effect, None)


def test_the_assertions_in_the_guide_to_secrets_hold():
    exec(blocks("docs/secrets.md", "python")[0], {})
