"""Vibe runs only the first hook of each name, and a project's only if it trusts the folder."""

import pytest

from tests.install.conftest import without_canaries

pytestmark = without_canaries
HOOK = '[[hooks]]\nname = "{}"\ntype = "post_agent"\ncommand = "true"\n'


def codes(box):
    return [finding["code"] for finding in box.doctor()["findings"]]


def test_a_projects_hook_matters_only_if_it_has_the_name_of_ours(box):
    box.install("vibe")
    box.write(box.file("vibe", "project"), HOOK.format("lint"))
    assert codes(box) == []
    box.write(box.file("vibe", "project"), HOOK.format(box.entries("vibe")[0].fields["name"]))
    (finding,) = box.doctor()["findings"]
    assert finding["code"] == "switched-off"
    assert finding["problem"].startswith(str(box.file("vibe", "project")))


def test_in_one_file_the_earlier_hook_of_a_name_wins(box):
    box.install("vibe")
    ours, namesake = (
        box.file("vibe").read_text(),
        HOOK.format(box.entries("vibe")[0].fields["name"]),
    )
    box.write(box.file("vibe"), ours + namesake)
    assert codes(box) == []
    box.write(box.file("vibe"), namesake + ours)
    assert codes(box) == ["switched-off"]


@pytest.mark.parametrize(
    ("decisions", "found"),
    [
        ("", ["untrusted"]),
        ('trusted = ["{top}"]', []),
        ('trusted = ["{top}"]\nuntrusted = ["{top}/project"]', ["untrusted"]),
        ('trusted = ["{top}/project"]\nuntrusted = ["{top}"]', []),
    ],
)
def test_the_nearest_decision_on_a_folder_counts(box, decisions, found):
    box.install(
        "vibe", "--scope=project", judge=box.write(box.project / "g.py", box.guard.read_text())
    )
    box.write(box.home / ".vibe/trusted_folders.toml", decisions.format(top=box.top))
    assert codes(box) == found
