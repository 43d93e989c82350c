"""The examples in short form, the manual's listings, and the type stubs."""

import re
import shlex
import subprocess
import sys

import pytest
from harness import ROOT

EXAMPLES = ROOT / "sdk/sim/examples"
PAGES = [ROOT / "sdk/sim/README.md", *sorted(ROOT.glob("docs/training/*.md"))]


def python(folder, *arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_cfr_nears_the_value_of_leduc(tmp_path):
    printed = python(tmp_path, EXAMPLES / "leduc_cfr.py", "--iterations", 60)
    assert float(re.search(r"wins (\S+)", printed)[1]) == pytest.approx(-0.0856, abs=0.005)


def test_a_network_trains_and_then_beats_tight_in_a_match(arena):
    python(arena.folder, EXAMPLES / "train_network.py", "--updates", 300)
    bot = shlex.join([sys.executable, str(EXAMPLES / "network.py"), str(arena.folder / "network.npz")])
    score = arena.clean_match(bot, "builtin:tight", hands=20_000)["bots"][0]
    assert score["ci95"][0] > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_listings_of_a_page_run(arena, page):
    listings = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    assert listings
    for listing in listings:
        script = arena.folder / "listing.py"
        script.write_text(listing)
        if re.search(r"^run\(", listing, re.MULTILINE):
            arena.clean_match(script, "builtin:call", hands=20)
        else:
            python(arena.folder, script)


def test_the_stubs_describe_the_native_module(tmp_path):
    assert "Success" in python(tmp_path, "-m", "mypy.stubtest", "felt_arena_sim._native")
