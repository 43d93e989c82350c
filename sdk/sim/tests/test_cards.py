import os
import re
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from felt_arena_sim import Range, card_text, cards, equities, range_equities, rank
from harness import PATIENCE_S

from felt_arena import Card, Engine, EngineError, Holding, Matchup, Situation


@pytest.fixture
def served(arena):
    with subprocess.Popen([arena.binary, "engine"], stdout=subprocess.PIPE, text=True) as server:
        with Engine(server.stdout.readline()) as engine:
            yield engine
        server.terminate()


def deal(rows, count, rng):
    return np.array([rng.permutation(52)[:count] for _ in range(rows)])


def places(strengths):
    return np.unique(strengths, return_inverse=True)[1].tolist()


def test_cards_may_be_text_numbers_or_the_sdks():
    for hand in ["As2c", "as 2C", [51, 0], np.array([51, 0]), [Card("As"), Card("2c")]]:
        assert cards(hand).tolist() == [51, 0]
    assert cards(["AsKd", [0, 1]]).tolist() == [[51, 45], [0, 1]]
    assert card_text([51, 45]) == "AsKd"


@pytest.mark.parametrize(
    ("game", "hole", "board"), [("holdem", 2, 5), ("omaha-hilo", 4, 5), ("stud-hilo", 7, 0), ("badugi", 4, 0)]
)
def test_ranks_are_in_the_order_of_the_served_engine(served, game, hole, board):
    dealt = deal(300, hole + board, np.random.default_rng(1))
    hands, boards = dealt[:, :hole], dealt[:, hole:]
    ranked = served.rank(map(Holding, map(card_text, hands), map(card_text, boards)), game=game)
    assert places(rank(hands, boards, game)) == places([each.strength for each in ranked])
    if game.endswith("hilo"):
        assert places(rank(hands, boards, game, low=True)) == places([each.low_strength for each in ranked])


def test_aces_against_kings_have_their_published_equity():
    assert equities([["AsAh", "KdKc"]])[0] == pytest.approx([0.8126, 0.1874], abs=1e-4)
    assert equities([["AsAh", "KdKc"]], samples=20_000, seed=1)[0, 0] == pytest.approx(0.8126, abs=0.01)


@pytest.mark.parametrize(
    ("game", "board", "held"),
    [
        ("holdem", "Kd7h2c9s4d", "random"),
        ("holdem", "AhKhQhJhTh", "random"),
        ("holdem", "Kd7h7c9s", "22+, AQs+:0.5, KJo:0.25"),
        ("holdem", "Kd7h2c", "TT+, 76s"),
        ("short-deck", "Kd7h6c9s", "random"),
        ("omaha-hilo", "Kd7h2c4s9d", "AsAh3c5d, QsQhJsTh:0.5"),
    ],
)
def test_each_hand_against_a_range_is_what_the_engine_counts_for_it_alone(served, game, board, held):
    mine = Range.parse("random", game, dead=board)
    shares = range_equities(mine, held, board, game)
    picks = [at for at in np.random.default_rng(2).permutation(len(mine))[:60] if not np.isnan(shares[at])]
    counted = served.equity([Matchup([card_text(mine.hands[at]), held], board) for at in picks], game)
    assert len(picks) > 40
    assert shares[picks] == pytest.approx([each.shares[0] for each in counted], abs=1e-7)


def test_a_hand_that_cannot_be_held_has_no_share():
    shares = range_equities(["KdKs", "AsQs", "3c3d"], "AsAh", "Kd7h2c9s4d")
    assert np.isnan(shares).tolist() == [True, True, False]


def test_weights_may_be_changed_in_place():
    held = Range(["AsAh", "3c3d"])
    held.weights[1] = 3
    assert range_equities(["QsQh"], held, "Kd7h2c9s4d").tolist() == [0.75]


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: cards("AsXx"), "AsXx"),
        (lambda: cards([52]), "52 is no card"),
        (lambda: cards([1.5]), "float64"),
        (lambda: cards(["AsKd", "Qh"]), "different numbers of cards"),
        (lambda: rank("AsKd", "2c3c4c"), "give [hands, cards]"),
        (lambda: rank(["AsKd"]), "cannot rank 2 hole cards with 0"),
        (lambda: rank(["AsKd", "QsQs"], "2c3c4c"), "hands[1]: Qs is there twice"),
        (lambda: rank(["AsKd"], "2c3c4c", "omaha"), "cannot rank 2 hole cards with 3"),
        (lambda: rank(["As2c"], "2c3c4c"), "2c is on the board too"),
        (lambda: rank(np.full((1, 2), 200, np.uint8), "2c3c4c"), "200 is no card"),
        (lambda: rank(["AsKd"], "2c3c4c", "short-deck"), "not in this game's deck"),
        (lambda: rank(["AsKd"], "2c3c4c", "horse"), "is a mix"),
        (lambda: equities([["AsKd", "AsQd"]]), "hands[0]"),
        (lambda: equities([["AsKd"]]), "2 to 23"),
        (lambda: equities([["AsKd", "QsQd"]], samples=-1), "`samples` is -1"),
        (lambda: range_equities("AA", Range(["KsKd"], [-1]), "2c3c4c"), "against.weights[0] is -1"),
        (lambda: range_equities("AA", "KX", "2c3c4c"), "KX"),
        (lambda: Range(["KsKd"], [1, 2]), "1 hands"),
    ],
)
def test_wrong_cards_are_named(call, complaint):
    with pytest.raises((ValueError, TypeError), match=re.escape(complaint)):
        call()


def test_an_engine_with_no_server_answers_as_a_served_one(served):
    situations = [Situation(cards=["AsKd"], actions=[300], seed=1), Situation("kuhn", actions=[1, "fold"])]
    answers = [
        (
            engine.rank(["AsKsQsJsTs"]),
            engine.equity([Matchup(["AsKd", "TT+"], samples=500, seed=3)]),
            [
                (str(ruling.turn), ruling.payoffs)
                for ruling in engine.judge(situations) + engine.judge(situations[1:])
            ],
        )
        for engine in (Engine(), served)
    ]
    assert answers[0] == answers[1]
    with pytest.raises(EngineError, match=re.escape("matchups[0]: As is given twice")) as refusal:
        Engine().equity([Matchup(["AsKd", "AsQd"])])
    assert refusal.value.code == "invalid_argument"


@pytest.mark.parametrize(
    "endless",
    [
        "range_equities('random', 'random')",
        "equities([['AsKd', 'QsQd']] * 100, samples=2**32 - 1)",
        "Engine().equity([Matchup(['random', 'random'], samples=2**32 - 1)] * 100)",
    ],
)
def test_ctrl_c_ends_a_long_count(endless):
    script = f"from felt_arena import *\nfrom felt_arena_sim import *\nprint(flush=True)\n{endless}"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test that runs in the background of a shell inherits an ignored SIGINT.
    script = f"import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n{script}"
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        process.stdout.readline()
        time.sleep(0.3)
        os.kill(process.pid, signal.SIGINT)
        try:
            assert "KeyboardInterrupt" in process.communicate(timeout=PATIENCE_S / 6)[1]
        finally:
            process.kill()
