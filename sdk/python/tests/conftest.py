import os
from pathlib import Path

import pytest
from harness import ROOT, Arena, Referee


@pytest.fixture
def arena(tmp_path):
    target = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
    binary = Path(os.environ.get("ARENA_BIN", target / "debug" / "arena")).resolve()
    assert binary.is_file(), f"{binary} is missing; run `cargo build`, or name the program in ARENA_BIN"
    return Arena(binary, tmp_path)


@pytest.fixture
def referee(tmp_path):
    referee = Referee(tmp_path)
    yield referee
    referee.stop()
