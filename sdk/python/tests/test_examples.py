"""Every bot that the manual shows is played, and every other Python listing is run."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from harness import EVERY_TURN, PATIENCE_S, ROOT, SDK

GAMES = {"kkamkkami.py": "kkamkkami-2", "any_game.py": "horse"}
SEEDS = ROOT / "docs/reference/seeds.md"
PAGES = [SDK / "README.md", *ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]


def listings(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def output_of(listing, *arguments, folder=None):
    command = [sys.executable, "-c", listing, *arguments]
    return subprocess.check_output(command, cwd=folder, text=True, timeout=PATIENCE_S)


def project(arena):
    """A new bot's folder, with the files that the manual has had its reader make."""
    folder = arena.folder / "project"
    arena.run("new", folder, "--lang", "python")
    arena.clean_match("builtin:call", "builtin:random")
    (folder / "decisions.csv").write_text(arena.run("export", arena.out, "--format", "csv").stdout)
    hands = arena.run("export", arena.out, "--format", "csv", "--rows", "hands")
    (folder / "hands.csv").write_text(hands.stdout)
    (folder / "spot.json").write_text(arena.run("spot", "--hole", "AsAd", "--actions", "raise 300").stdout)
    return folder


@pytest.mark.parametrize("example", sorted(SDK.glob("examples/*.py")), ids=lambda path: path.name)
def test_an_example_plays_without_faults(arena, example):
    arena.clean_match(example, "builtin:random", game=GAMES.get(example.name, "holdem"))
    assert f"(examples/{example.name})" in (SDK / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page != SEEDS and listings(page)],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_the_listings_of_a_page_run(arena, tmp_path, page):
    for listing in listings(page):
        if re.search(r"^\s*run\(", listing, re.MULTILINE):
            (tmp_path / "bot.py").write_text(listing, encoding="utf-8")
            arena.clean_match(tmp_path / "bot.py", "builtin:random")
        else:
            output_of(listing, folder=project(arena))


@pytest.mark.parametrize(("seed", "deal"), [("42", 1), ("42", 2_944_535), ("42", 2**64 - 1), ("깜깜이 ♠", 1)])
def test_the_seeds_listing_prints_the_vectors_of_its_page(seed, deal):
    (listing,) = listings(SEEDS)
    seed_hash, *deck = output_of(listing, seed, str(deal)).split()
    page = SEEDS.read_text(encoding="utf-8")
    assert len(set(deck)) == 52
    assert f"`{seed_hash}`" in page and f"`{' '.join(deck[:16])}`" in page


@pytest.mark.parametrize(
    "game",
    ["holdem-limit", "draw", "kkamkkami-3", "badugi-hilo", "horse", EVERY_TURN],
    ids=lambda game: Path(game).stem,
)
def test_the_defaults_play_as_the_built_in_caller_does(arena, game):
    ours = arena.clean_match(SDK / "examples/always_call.py", "builtin:random", game=game)
    theirs = arena.clean_match("builtin:call", "builtin:random", game=game)
    assert ours["digest"] == theirs["digest"]


@pytest.mark.parametrize("game", ["razz", EVERY_TURN], ids=lambda game: Path(game).stem)
def test_the_example_for_any_game_plays_the_same_in_every_sdk(arena, game):
    script = ROOT / "sdk/typescript/examples/any-game.js"
    bots = [SDK / "examples/any_game.py", arena.rust_example("any_game"), shlex.join(["node", str(script)])]
    assert (
        len({arena.clean_match(bot, "builtin:random", game=game, hands=100)["digest"] for bot in bots}) == 1
    )
