import pytest
from harness import Arena, Referee


@pytest.fixture
def arena(tmp_path):
    return Arena.built(tmp_path)


@pytest.fixture(params=["native", "grpcio"])
def either_stream(request, monkeypatch):
    """Runs a test on each of the two streams that a bot may have."""
    monkeypatch.setenv("ARENA_NO_NATIVE", "1" if request.param == "grpcio" else "")
    return request.param


@pytest.fixture
def referee(tmp_path, either_stream):
    referee = Referee(tmp_path)
    yield referee
    referee.stop()
