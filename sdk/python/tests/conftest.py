import signal

import pytest
from harness import Arena, Referee

# A shell's background jobs ignore Ctrl-C. The processes to which some tests send it must not inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def arena(tmp_path):
    return Arena.built(tmp_path)


@pytest.fixture(params=["native", "h2", "grpcio"])
def stream(request):
    """Runs a test on each of the streams that a bot may have."""
    return request.param


@pytest.fixture
def referee(tmp_path, stream, monkeypatch):
    monkeypatch.setenv("ARENA_NO_NATIVE", "" if stream == "native" else "1")
    if stream == "h2":
        monkeypatch.setenv("ARENA_MAX_TABLES", "1024")
    referee = Referee(tmp_path)
    yield referee
    referee.stop()
