"""What the tests of `acp ledger ship` share. It examines the machine, so they make one up."""

import pytest

from tests.install.conftest import Sandbox
from tests.recorder.conftest import Home


class ShippingHome(Home):
    """A data folder on a machine with a new environment, and with no agent on it yet."""

    def __init__(self, box):
        super().__init__(box.top / "data")
        self.box = box

    def acp(self, *args, code=0):
        root = ("--root", self.box.root) if args[:2] == ("ledger", "ship") else ()
        return super().acp(*args, *root, code=code)


@pytest.fixture
def home(tmp_path, monkeypatch):
    made = ShippingHome(Sandbox(tmp_path, monkeypatch))
    (made.box.bin / "codex").unlink()
    monkeypatch.setenv("ACP_HOME", str(made.folder))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return made
