import pytest
from harness import Arena, Referee


@pytest.fixture
def arena(tmp_path):
    return Arena.built(tmp_path)


@pytest.fixture
def referee(tmp_path):
    referee = Referee(tmp_path)
    yield referee
    referee.stop()
