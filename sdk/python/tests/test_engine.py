"""The Engine service, through its wrapper, against the real `arena engine`."""

import re
import subprocess
import sys

import grpc
import pytest
from harness import SDK, write_bot

from felt_arena import Card, Declaration, Engine, EngineError, Holding, Matchup, Situation, StepKind, TurnUp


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


def test_a_game_starts_with_its_own_stack(engine):
    rulings = engine.judge([Situation(game) for game in ("holdem", "mit", "acpc-nolimit")])
    assert [ruling.turn.stack + ruling.turn.bet for ruling in rulings] == [10_000, 400, 20_000]


def test_each_situation_has_an_rng_of_its_own(engine):
    def rolls(*situations):
        return [ruling.turn.rng.random() for ruling in engine.judge(situations)]

    plain = [Situation(), Situation(cards=["AsKd"]), Situation(actions=[300])]
    with_a_seed = rolls(*plain, Situation(seed=1))
    assert len(set(with_a_seed)) == 4 and rolls(*plain) == with_a_seed[:3]


def test_a_mix_is_picked_by_the_seed(engine):
    turn = engine.judge([Situation()])[0].turn
    mix = turn.mix([(turn.fold(), 0.25), (turn.raise_to(300), 0.75)])
    rulings = engine.judge([Situation(actions=[mix], seed=seed) for seed in range(400)])
    assert 70 < sum(ruling.payoffs == (50, -50) for ruling in rulings) < 130
    assert {ruling.turn.to_call for ruling in rulings if ruling.turn} == {200}


def test_a_turn_or_its_history_is_where_a_situation_starts(engine):
    start = Situation("mit", cards=["", "AsKd"], board="Qh7c2d", actions=[6, "call", 10])
    turn = engine.judge([start])[0].turn
    from_history = Situation(turn.rules, cards=["", turn.hole], board=turn.board, actions=turn.history)
    assert [str(ruling.turn) for ruling in engine.judge([Situation(turn=turn), from_history])] == [
        str(turn)
    ] * 2
    all_in = Situation(turn=turn, cards=["QsJs"], board=[*turn.board, "3c", "4c"], actions=[394, "call"])
    assert engine.judge([all_in])[0].payoffs == (400, -400)
    for wrong, complaint in [
        (Situation(turn=turn, stacks=[400, 400]), "leave out `stacks`"),
        (Situation(turn=turn, board="3c4c5c"), "must begin with the turn's board"),
        (Situation(turn=turn, cards=["", "3c4c"]), "must begin with the turn's own cards"),
        (Situation("omaha", turn=turn), "leave out `rules`"),
    ]:
        with pytest.raises((EngineError, ValueError), match=complaint):
            engine.judge([wrong])


def test_a_bot_in_a_tournament_judges_from_the_turn_that_it_is_given(arena, tmp_path):
    body = """
        engine = Engine()
        def act(self, turn):
            assert str(self.engine.judge([Situation(turn=turn)])[0].turn) == str(turn)
            print("judged")
            return turn.raise_clamped(3 * turn.pot)
    """
    settings = {"format": "tournament", "game": "draw", "level_hands": 1, "repeat": 3}
    arena.room(write_bot(tmp_path, body), 3, settings)
    assert arena.logs().count("judged") > 5


def test_a_game_has_its_own_rankings_and_deck(engine):
    wheel, kings = engine.rank(["As2c3d4h5sKdKc", "KsKhQd9c9d8h2s"], game="stud-hilo")
    assert wheel.low_strength > kings.low_strength == 0 and wheel.low_name
    rules = engine.judge([Situation("short-deck")])[0].turn.rules
    flush, house = engine.rank(["6s7s9sJsKs", "AsAdAcKsKd"], game=rules)
    assert flush.strength > house.strength
    assert engine.rank(["6s7s9sJsKs"], "game:short-deck") == [flush]
    assert engine.equity([Matchup(["AsAd", "KsKd"], "6c7h9dTs")], rules)[0].deals == 36 - 8
    with pytest.raises(ValueError, match="leave out `ranking`"):
        engine.rank([], "badugi", game="razz")


def test_stud_is_judged_from_the_deal_a_turn_or_a_history(engine):
    cards = ["????2c", "AsKdQh"]
    turn = engine.judge([Situation("stud", cards=cards, actions=["check"])])[0].turn
    assert (turn.to_call, turn.up_cards(0), turn.down_cards) == (30, ["2c"], ["As", "Kd"])
    game = turn.rules.description
    deal, bet = game.steps[:2]
    assert (deal.kind, deal.cards, deal.up_cards, bet.opener) == (StepKind.DEAL, 3, 1, "low-card")
    assert (len(game.deck), game.rankings[0].name, game.round_names[0]) == (52, "high", "third street")
    same, from_history, later = engine.judge(
        [
            Situation(turn=turn),
            Situation(turn.rules, cards=cards, actions=turn.history),
            Situation(turn=turn, cards=["????2c2d", "AsKdQhJh"], actions=["call"]),
        ]
    )
    assert str(same.turn) == str(from_history.turn) == str(turn)
    assert (later.turn.seat, later.turn.up_cards(1)) == (0, ["Qh", "Jh"])


def test_cards_are_turned_up_in_a_game_that_is_given_as_text(engine):
    game = "{ante: 1, steps: [deal: 2, turn_up: 1, bet], showdown: {ranking: high, hand_size: 2}}"
    turn = engine.judge([Situation(game, cards=["AsKd"])])[0].turn
    answers = [TurnUp("Kd"), [Card("Kd")], turn.mix([("Kd", 1)])]
    rulings = engine.judge([Situation(turn=turn, actions=[answer]) for answer in answers])
    assert [(ruling.turn.up_cards(0), ruling.turn.cards_to_choose) for ruling in rulings] == [(["Kd"], 1)] * 3
    with pytest.raises(ValueError, match="which cards were turned up"):
        engine.judge([Situation(game, actions=rulings[0].turn.history)])


def test_a_matchs_rules_of_holdem_leave_room_for_a_full_call(arena, tmp_path):
    body = """
        def on_match_start(self, start):
            print("judged", len(Engine().judge([Situation(start.rules, actions=["fold"])] * 10_000)))
        def act(self, turn): return turn.fold()
    """
    arena.clean_match(write_bot(tmp_path, body), "builtin:call", hands=2, decision_time="off")
    assert "judged 10000" in arena.logs()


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
    monkeypatch.setitem(sys.modules, "felt_arena_sim._for_sdk", None)
    with pytest.raises(ValueError, match="start `arena engine`"):
        Engine()


def test_the_example_plays_the_same_over_the_network_as_the_rust_one_does_without(arena):
    ours = arena.clean_match(SDK / "examples/equity.py", "builtin:random", hands=100)
    rust = arena.clean_match(arena.rust_example("equity"), "builtin:random", hands=100)
    assert ours["digest"] == rust["digest"]
