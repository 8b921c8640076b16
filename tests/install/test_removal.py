"""`acp uninstall` works whenever the settings file itself can be written."""

import errno
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from acp_core.install import SetupError, files, servers
from tests.install.conftest import without_canaries
from tests.support import IN_JSON, every_host

ORIGINAL = '{\n  "theme": "dark"\n}\n'


def refuse(box, owner, name, code):
    """Make a function fail. Modes would not do, since root ignores them."""

    def fail(*arguments, **more):
        raise OSError(code, os.strerror(code))

    box.monkeypatch.setattr(owner, name, fail)


def uninstall_with_files_limited_to(size):
    """A real write then fails at `size` bytes, as on a disk that is nearly full."""
    return subprocess.run(
        [sys.executable, "-B", "-c", "from acp_core.cli import main; main()", "uninstall"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        capture_output=True,
        text=True,
    )


def test_a_backup_that_does_not_fit_is_a_warning(box):
    file = box.write(box.file("claude"), ORIGINAL)
    box.install("claude")
    done = uninstall_with_files_limited_to(100)
    assert (done.returncode, file.read_text()) == (0, ORIGINAL)
    assert "without a backup" in done.stdout
    assert "None" not in done.stdout + done.stderr


def test_a_write_in_place_that_stops_halfway_is_undone(box):
    file = box.write(box.file("claude"), ORIGINAL)
    box.install("claude")
    installed = file.read_bytes()
    done = uninstall_with_files_limited_to(len(ORIGINAL) - 1)
    assert (done.returncode, file.read_bytes()) == (1, installed)
    assert done.stderr == f"error: {file} is untouched: No space left on device\n"
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize(
    ("owner", "name", "code"),
    [
        (tempfile, "mkstemp", errno.ENOSPC),
        (tempfile, "mkstemp", errno.EROFS),
        (os, "replace", errno.EBUSY),  # the file is mounted into a container
    ],
)
def test_with_no_temporary_file_the_settings_are_written_in_place(box, owner, name, code):
    file = box.write(box.file("claude"), ORIGINAL)
    box.install("claude")
    refuse(box, owner, name, code)
    (result,) = json.loads(box.acp("uninstall", "--json").stdout)["results"]
    assert (result["status"], result["backup"], file.read_text()) == ("removed", None, ORIGINAL)


@without_canaries
@every_host
def test_in_a_read_only_folder_a_file_of_ours_is_emptied(box, agent):
    box.install(agent)
    refuse(box, tempfile, "mkstemp", errno.EACCES)
    refuse(box, Path, "unlink", errno.EACCES)
    printed = box.acp("uninstall").output
    assert "emptied, not deleted: Permission denied" in printed
    assert ("The launcher stays" in printed) == (agent in ("amp", "goose", "cline"))
    assert box.file(agent).read_text() == ("{}\n" if agent in IN_JSON else "")


@pytest.mark.parametrize("damaged", ["acp", "backups", "original"])
def test_a_damaged_data_folder_does_not_stop_it(box, damaged):
    file = box.write(box.file("claude"), ORIGINAL)
    box.install("claude")
    path = next(box.home.rglob(damaged))
    if path.is_dir():
        shutil.rmtree(path)
        path.touch()
    else:
        path.unlink()
        path.mkdir()
    box.acp("uninstall")
    assert file.read_text() == ORIGINAL


def test_a_data_folder_whose_name_is_too_long_does_not_stop_it(box):
    file = box.write(box.file("claude"), ORIGINAL)
    box.install("claude")
    box.monkeypatch.setenv("ACP_HOME", str(box.top / ("x" * 600)))
    box.acp("uninstall")
    assert file.read_text() == ORIGINAL


def test_someone_elses_file_in_the_place_of_amps_launcher_does_not_stop_it(box):
    box.install("amp")
    launcher = box.write(box.file("amp").with_name("acp-hook"), "mine")
    assert "The launcher stays" in box.acp("uninstall").stdout
    assert (box.file("amp").exists(), launcher.read_text()) == (False, "mine")


def test_a_server_that_cannot_be_stopped_is_a_warning(box):
    box.install("claude")
    refuse(box, servers, "stop", errno.EROFS)
    assert "A warm server may run" in box.acp("uninstall").stdout
    assert not box.file("claude").exists()


def test_install_names_the_folder_that_cannot_take_the_backup(box):
    file = box.write(box.file("claude"), ORIGINAL)
    refuse(box, os, "fsync", errno.ENOSPC)
    error = box.install("claude", code=1).stderr
    assert f"{box.home}/.local/share/acp/backups cannot be written: No space left" in error
    assert file.read_text() == ORIGINAL


def test_a_write_in_place_spares_an_edit_made_meanwhile(box):
    file = box.write(box.top / "settings.json", "edited")
    with pytest.raises(SetupError, match="changed while"):
        files.overwrite(file, b"old", b"new")
    assert file.read_text() == "edited"
