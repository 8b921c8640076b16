"""Run this with pytest. The guard sees each action as each agent sends it. None is executed."""

from pathlib import Path

from acp_core.testing import Guard

# This tests the nine agents of the first release, so a new one cannot break it. To test every
# agent, add agents="all". A failure then tells you which ones to name in except_on.
guard = Guard(Path(__file__).with_name("guard.py"))


def test_ordinary_work_is_allowed() -> None:
    guard.shell("ls -l").assert_allowed()
    guard.write("notes.txt", "hello").assert_allowed()
    guard.shell("git commit -m 'Explain rm -rf and .env'").assert_allowed()


def test_a_recursive_delete_is_blocked() -> None:
    guard.shell("sudo rm -r -f build").assert_blocked("Delete the files by name")
    guard.shell("git push && rm -rf build").assert_blocked("Delete the files by name")


def test_a_push_needs_a_person() -> None:
    guard.shell("git push").assert_asked()


def test_env_files_are_off_limits() -> None:
    guard.read(".env").assert_blocked()
    guard.write(".env", "KEY=1").assert_blocked()


def test_a_key_does_not_reach_the_model() -> None:
    key = "AKIA" + "A" * 16
    # These two cannot change what a command printed.
    guard.shell("env", output=f"KEY={key}").assert_redacted(key, except_on=["amp", "cursor"])
