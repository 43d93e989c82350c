"""Independent readers, pokerkit and pandas, get the right results from what `arena export` writes."""

import io
import json
import re

import pytest
from harness import ROOT, write_bot
from pokerkit import HandHistory

HANDS = 120
GAMES_OF_POKERKIT = [
    *["holdem", "holdem-limit", "omaha", "badugi", "deuce-to-seven"],
    *["short-deck", "omaha-hilo", "stud", "stud-hilo", "razz"],
]


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("game", GAMES_OF_POKERKIT)
def test_pokerkit_replays_an_export_to_the_same_stacks(arena, game, seats):
    bots = ["builtin:random", "builtin:call", "builtin:random", "builtin:raise"][:seats]
    arena.clean_match(*bots, game=game, hands=HANDS)
    export = arena.run("export", arena.out, "--format", "phh")
    assert export.returncode == 0, export.stderr
    histories = list(HandHistory.load_all(io.BytesIO(export.stdout.encode())))
    assert len(histories) == HANDS
    for history in histories:
        steps = list(history.state_actions)
        state = steps[-1][0]
        assert not state.status
        assert [action for _, action in steps if action] == history.actions
        assert sum(state.stacks) == sum(history.finishing_stacks)
        # pokerkit gives all the odd chips of a shared pot to one player.
        for theirs, ours in zip(state.stacks, history.finishing_stacks, strict=True):
            assert abs(theirs - ours) < seats, history.dumps()


def test_the_manuals_recipe_for_pandas_gives_the_rates_of_the_report(arena, monkeypatch):
    # One bot has hands with no turn, one forfeits, and pandas would take one name for a missing value.
    crasher = write_bot(arena.folder, "def act(self, turn):\n    import os\n    os._exit(1)")
    bots = [{"name": "NA", "run": "builtin:random"}, "builtin:fold", "builtin:call", arena.command(crasher)]
    (arena.folder / "arena.yaml").write_text(json.dumps({"seed": 1, "hands": 200, "bots": bots}))
    standings = json.loads(arena.run("run", "--json").stdout)["standings"]
    assert standings[-1]["forfeited"]
    (arena.folder / "hands.csv").write_text(arena.run("export", "--format", "csv", "--rows", "hands").stdout)
    (arena.folder / "decisions.csv").write_text(arena.run("export", "--format", "csv").stdout)

    monkeypatch.chdir(arena.folder)
    page = (ROOT / "docs/experiments/exports.md").read_text(encoding="utf-8")
    variables = {}
    for recipe in re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        exec(recipe, variables)
    for bot in standings:
        rates = variables["bb_per_100"].loc[bot["name"]]
        assert rates["corrected_chips"] == pytest.approx(bot["bb_per_100"], abs=1e-9)
        assert rates["chips"] == pytest.approx(bot["raw_bb_per_100"], abs=1e-9)
