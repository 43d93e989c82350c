import multiprocessing
import pickle
import re
import threading

import numpy as np
import pytest
from felt_arena_sim import Game, Hand, Tables, cards
from games import GAMES, at_random, by_checksum, short_name, up_to_three_seats
from harness import ROOT


def assert_same(one, other):
    for name in ("observation", "mask", "seat", "deal", "player"):
        assert np.array_equal(getattr(one, name), getattr(other, name)), name


def play(tables, steps):
    step = tables.current()
    for _ in range(steps):
        step = tables.step(by_checksum(step.observation, step.mask))
    return step


def test_the_first_turn_of_holdem_reads_as_the_manual_says():
    tables = Tables("holdem", count=3, seed=1, bets=[0.5, 1.0])
    step = tables.reset()
    assert tables.game.actions == ["fold", "check or call", "0.5 pot", "1 pot", "largest raise"]
    assert [array.dtype for array in step[:5]] == [np.float32, bool, np.int64, bool, np.float64]
    assert (step.seat.tolist(), step.deal.tolist(), step.mask.all()) == ([1, 1, 1], [1, 2, 3], True)

    step = tables.step([3, 1, 0])
    field = {name: step.observation[0, place] for name, place in tables.game.fields.items()}
    assert set(np.flatnonzero(field["hole"])) == set(cards(Hand(seed=1).hole(0)))
    expected = {"position": [1, 0], "stacks": [0.99, 0.97], "bets": [0.01, 0.03], "pot": [0.04]}
    for name, values in {**expected, "to_call": [0.02], "pot_odds": [1 / 3]}.items():
        assert field[name] == pytest.approx(values), name
    assert field["actions"][:10] == pytest.approx([0, 0, 0, 1, 250 / 400, 0, 0, 0, 0, 0])
    assert (step.done.tolist(), step.reward[2].tolist()) == ([False, False, True], [50, -50])
    assert (step.deal.tolist(), tables.hands, tables.chips.tolist()) == ([1, 2, 4], 1, [50, -50])


@pytest.mark.parametrize("name", GAMES, ids=short_name)
def test_random_play_keeps_the_invariants_and_survives_pickle(name):
    game, rng = up_to_three_seats(name), np.random.default_rng(1)
    tables = Tables(game, count=64, seed=2)
    step, chips = tables.reset(), 0
    for _ in range(60):
        assert step.mask.any(axis=1).all()
        assert step.observation.min() >= 0 and step.observation.max() <= game.observation_high
        step = tables.step(np.where(step.mask[:, 1] & (rng.random(64) < 0.7), 1, at_random(step.mask, rng)))
        assert not step.reward.sum(axis=1).any() and not step.reward[~step.done].any()
        chips += step.reward.sum(axis=0)
    assert tables.hands > 0 and np.array_equal(chips, tables.chips)

    copy = pickle.loads(pickle.dumps(tables))
    assert_same(copy.current(), step)
    assert_same(play(copy, 20), play(tables, 20))
    assert (copy.hands, copy.chips.tolist()) == (tables.hands, tables.chips.tolist())


def test_the_manual_explains_every_field():
    page = (ROOT / "docs/training/arrays.md").read_text()
    assert {field for name in GAMES for field in Game(name).fields if f"| `{field}` |" not in page} == set()


def test_a_worker_goes_on_where_the_tables_stood_without_the_game_file(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("{steps: [deal: 5, bet, draw: 2, bet], showdown: high}")
    tables = Tables(file, count=8, seed=5, bots={0: "loose"}, rotate=True)
    tables.reset()
    file.unlink()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert_same(pool.apply(play, (tables, 30)), play(tables, 30))


def test_a_reset_goes_on_to_new_deals_unless_it_has_a_seed():
    tables = Tables(count=4)
    first = tables.reset()
    assert tables.reset().deal.tolist() == [5, 6, 7, 8]
    assert_same(tables.reset(tables.seed), first)
    assert tables.seed != Tables().seed


def test_another_thread_runs_during_a_step():
    tables = Tables("omaha", count=20_000, seed=1, bots={1: "tight"})
    # Only a thread that runs in the middle of a call finds the tables in use. That may take several calls.
    with pytest.raises(RuntimeError, match="borrowed"):
        for _ in range(100):
            resetting = threading.Thread(target=tables.reset)
            resetting.start()
            while resetting.is_alive():
                assert tables.hands >= 0
    resetting.join()


@pytest.mark.parametrize(
    ("actions", "error", "complaint"),
    [
        (
            [1, 0, 1],
            ValueError,
            "table 1: action 0 (fold) is not legal; the legal actions are 1 (check or call), 2",
        ),
        ([1, 1, 5], ValueError, "table 2: action 5 is not legal"),
        ([-1, 1, 1], ValueError, "table 0: action -1 is not legal"),
        (np.array([1, 1, 2**64 - 1], np.uint64), ValueError, "table 2"),
        ([1, 1], ValueError, "the shape (2,); give one whole number for each table"),
        ([[1], [1], [1]], ValueError, "the shape (3, 1)"),
        (None, ValueError, "the shape ()"),
        ([1.0, 1.0, 1.0], TypeError, "float64"),
        ([True] * 3, TypeError, "bool"),
        (["call"] * 3, TypeError, "whole number"),
    ],
)
def test_wrong_actions_change_no_table(actions, error, complaint):
    tables = Tables(count=3, seed=1)
    tables.reset()
    before = tables.step(np.ones(6, np.int8)[::2])
    with pytest.raises(error, match=re.escape(complaint)):
        tables.step(actions)
    assert_same(tables.current(), before)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"game": "holdm"}, "did you mean"),
        ({"game": "missing.yaml"}, "missing.yaml: cannot be read"),
        ({"count": 0}, "`count` is 0"),
        ({"count": 10**12}, "from 1 to 65,536"),
        ({"count": 2.5}, "`count` is 2.5"),
        ({"seed": 0.5}, "`seed` is 0.5"),
        ({"seats": 24}, "2 to 23 seats, not 24"),
        ({"bets": [1, 0.5]}, "from the smallest up"),
        ({"bets": [float("nan")]}, "shares of the pot"),
        ({"stack": 5}, "does not cover the big blind"),
        ({"blinds": (0, 0)}, "nothing to play for"),
        ({"game": "stud", "blinds": (1, 2)}, "has no blinds"),
        ({"game": Game(), "seats": 3}, "leave them out"),
        ({"bots": {2: "call"}}, "the seats are 0 to 1"),
        ({"bots": ["call"]}, '{1: "tight"}'),
        ({"bots": {1: "tigt"}}, "did you mean"),
        ({"bots": {0: "call", 1: "call"}}, "leaves you no seat"),
        ({"bots": {1: "fold"}}, "you had no turn in 10,000 hands"),
    ],
)
def test_wrong_arguments_are_named(arguments, complaint):
    with pytest.raises((ValueError, TypeError), match=re.escape(complaint)):
        Tables(**arguments).reset()


def test_a_step_needs_a_reset():
    with pytest.raises(RuntimeError, match="reset"):
        Tables().step([1])
