"""The Engine service, through its wrapper, against the real `arena engine`."""

import re
import subprocess

import grpc
import pytest
from harness import SDK

from felt_arena import Card, Declaration, Engine, EngineError, Holding, Matchup, Situation


@pytest.fixture
def address(arena):
    with subprocess.Popen([arena.binary, "engine"], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()
    assert process.returncode == 0


@pytest.fixture
def engine(address):
    with Engine(address) as engine:
        yield engine


def test_holdings_are_ranked_in_order(engine):
    full, wheel, same = engine.rank(
        [Holding([Card("Ks"), Card("Kd")], "Kh9c9d"), "As2c3d4h5s", "ah 2D3d4c5c"]
    )
    assert full.name == "full house, kings full of nines"
    assert full.strength > wheel.strength == same.strength
    best, worse = engine.rank(["As2c3d4h", "As2c3d5h"], ranking="badugi")
    assert best.strength > worse.strength
    assert engine.rank([]) == []


def test_equities_are_exact_or_follow_from_their_seed(engine):
    draw = ["AsKs", "QhQd"], "2s7s9c3d"
    exact, *sampled = engine.equity(
        [Matchup(*draw), *(Matchup(*draw, samples=999, seed=n) for n in (1, 1, 2))]
    )
    # Nine spades, three aces and three kings.
    assert (exact.shares, exact.deals) == (pytest.approx((15 / 44, 29 / 44)), 44)
    assert sampled[0] == sampled[1] != sampled[2] and sampled[0].deals == 999


def test_hands_are_judged(engine):
    cards, board = ["AsAd", "KsKd", "QsQd"], "2c7d9hJc3s"
    raised, drawn, side_pot, declared = engine.judge(
        [
            Situation(
                {"small_blind": 1, "big_blind": 2, "betting": "pot-limit"}, cards=["AsKd"], actions=[6]
            ),
            Situation("draw", cards=["2c3c4c5c9dAs"], actions=["call", "check", ["9d"], []]),
            Situation(stacks=[1000, 3000, 5000], cards=cards, board=board, actions=[3000, "call", "call"]),
            Situation(
                "kkamkkami-1",
                cards=["AsAdAcKsKd", "2c3d4h5s7c"],
                actions=["check", "check", "", "", "check", "check", Declaration.LOW, "low"],
            ),
        ]
    )
    turn = raised.turn
    assert (turn.hole, turn.to_call, turn.min_raise_to, turn.max_raise_to) == (["As", "Kd"], 4, 10, 18)
    assert (drawn.turn.hole[-1], drawn.turn.discards) == ("As", ["9d"])
    assert (side_pot.turn, side_pot.payoffs, declared.payoffs) == (None, (2000, 1000, -3000), (-100, 100))
    assert engine.judge([Situation(turn.rules, actions=[6, turn.fold()])])[0].payoffs == (-2, 2)


WRONG = [
    ("rank", ["As2c3d4h5s", "As2c3d4hAs"], "holdings[1]: As is given twice"),
    ("rank", ["AsKd"], "ranks 5 to 7 cards, not 2"),
    ("rank", ["A\x1b"], r'hole is "A\u{1b}"'),
    ("equity", [Matchup(["AsKd", "AsQd"])], "As is given twice"),
    ("equity", [Matchup(["AsKd"])], "2 to 23 hands"),
    ("equity", [Matchup(["AsKd", "TT+, AKx"])], 'matchups[0]: hands[1]: "AKx" is not a hand'),
    ("equity", [Matchup(["AA"] * 3, samples=1)], "under one deal in 1,000 fits"),
    ("judge", [Situation(actions=[150])], "actions[0]: seat 1: a raise to 150 is below the minimum of 200"),
    ("judge", [Situation(actions=["fold", "fold"])], "actions[1]: the hand is over"),
    ("judge", [Situation(cards=["AsKd"], actions=[10_000, "call"])], "needs all the cards of seat 1"),
    ("judge", [Situation(cards=["AsKd"], board="2c3c4c5cAs")], "As is given twice"),
    ("judge", [Situation("omaha?")], "is not a known game; use one of holdem"),
    ("judge", [Situation({"seats": 2**32 - 1})], "2 to 23 players"),
    ("judge", [Situation({"big_blind": -(2**63)})], "a forced bet must be 0 to"),
]
TOO_MUCH = [
    ("rank", [""] * 10_001, "at most 10,000 questions"),
    ("rank", [" " * 2**20], "at most 1 MiB"),
    ("equity", [Matchup(["AsKd", "random"])], "at most 200,000,000 hands"),
    ("equity", [Matchup(["random"] * 23)], "at most 200,000,000 hands"),
    ("equity", [Matchup(["AsKd", "QQ"], samples=60_000_000)] * 2, "matchups[1]: a call ranks at most"),
    ("judge", [Situation({"seats": 23, "ante": 1})] * 10_000, "over 4 MiB"),
]


@pytest.mark.parametrize(("code", "cases"), [("invalid_argument", WRONG), ("resource_exhausted", TOO_MUCH)])
def test_a_refusal_names_the_question_and_the_cause(engine, code, cases):
    for method, questions, complaint in cases:
        with pytest.raises(EngineError, match=re.escape(complaint)) as refusal:
            getattr(engine, method)(questions)
        assert refusal.value.code == code


def test_bytes_that_are_no_call_are_refused(address):
    with grpc.insecure_channel(address) as channel, pytest.raises(grpc.RpcError) as refusal:
        channel.unary_unary("/arena.v1.Engine/Judge")(b"\x0a\x7f")
    assert refusal.value.code() is grpc.StatusCode.INVALID_ARGUMENT


def test_a_wrong_use_is_explained(engine, monkeypatch):
    with pytest.raises(TypeError, match="a list of questions"):
        engine.equity(Matchup(["AA", "KK"]))
    monkeypatch.delenv("ARENA_ADDRESS", raising=False)
    with pytest.raises(ValueError, match="start `arena engine`"):
        Engine()


def test_the_example_plays_the_same_over_the_network_as_the_rust_one_does_without(arena):
    ours = arena.clean_match(SDK / "examples/equity.py", "builtin:random", hands=100)
    rust = arena.clean_match(arena.rust_example("equity"), "builtin:random", hands=100)
    assert ours["digest"] == rust["digest"]
