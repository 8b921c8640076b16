import pytest

from tests.transcripts.support import Machine


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)
