"""Mixed strategies, picked by the real referee."""

from collections import Counter

import pytest
from harness import SDK, turn, write_bot

from felt_arena.v1 import table_pb2

EXAMPLE = SDK / "examples/mixed.py"


def assert_frequencies(seen, odds):
    """Within four standard errors."""
    counts, total = Counter(seen), len(seen)
    assert total >= 500 and counts.keys() == odds.keys()
    for outcome, chance in odds.items():
        assert abs(counts[outcome] / total - chance) < 4 * (chance * (1 - chance) / total) ** 0.5, counts


def test_the_example_opens_as_often_as_it_says_and_as_the_rust_one_does(arena):
    rust = arena.clean_match(arena.rust_example("mixed"), "builtin:call", hands=1200)
    report = arena.clean_match(EXAMPLE, "builtin:call", hands=1200)
    assert report["digest"] == rust["digest"]
    opens = [hand["actions"][2] for hand in arena.hands() if hand["players"][1] != "call"]
    assert_frequencies(opens, {"p2 f": 0.1, "p2 cc": 0.5, "p2 cbr 200": 0.3, "p2 cbr 300": 0.1})


def test_the_example_scores_zero_against_itself(arena):
    bots = arena.clean_match(EXAMPLE, EXAMPLE)["bots"]
    assert [(bot["chips"], bot["bb_per_100"]) for bot in bots] == [(0, 0), (0, 0)]


def test_draws_and_declarations_mix_too(arena, tmp_path):
    body = """
        max_tables = 1024
        def act(self, turn): return turn.check_or_call()
        def draw(self, turn): return turn.mix([([], 0.25), (turn.hole[:1], 0.75)])
        def declare(self, turn): return turn.mix({Declaration.HIGH: 0.2, Declaration.LOW: 0.8})
        def on_result(self, result):
            own = [event for event in result.history if event.seat == result.seat]
            print(next(e.amount for e in own if e.kind == "draw"), result.seats[result.seat].declaration)
    """
    arena.clean_match(write_bot(tmp_path, body), "builtin:call", game="kkamkkami-2", hands=600)
    assert_frequencies(
        arena.logs().splitlines(), {"0 high": 0.05, "0 low": 0.2, "1 high": 0.15, "1 low": 0.6}
    )


@pytest.mark.parametrize(
    "choices",
    [
        "[]",
        "{turn.check_or_call(): 0.9}",
        "{turn.check_or_call(): 1.5, turn.fold(): -0.5}",
        "{turn.check_or_call(): float('nan')}",
        "{turn.check_or_call(): 0.5, turn.raise_to(1): 0.5}",
        "[(turn.check_or_call(), 1 / 65)] * 65",
    ],
)
def test_a_malformed_mix_is_a_fault(arena, tmp_path, choices):
    bot = write_bot(tmp_path, f"def act(self, turn): return turn.mix({choices})")
    faults = arena.match(bot, "builtin:call", hands=2)["bots"][0]["faults"]
    assert arena.logs().count("fault: malformed_mix") == faults > 0


@pytest.mark.parametrize("legal", [{}, {"min_raise_to": 200, "max_raise_to": 200}], ids=["check", "limit"])
def test_actions_that_come_to_the_same_keep_their_places_in_a_list(referee, legal):
    referee.seat("""
        def act(self, turn):
            actions = [turn.fold(), turn.check_or_call(), turn.raise_clamped(1), turn.raise_clamped(1)]
            print(mix := turn.mix(zip(actions, [0, 0.5, 0.125, 0.375])))
            return mix
    """)
    referee.ask(turn(1, bet=table_pb2.LegalBet(**legal)))
    bet = "raise to 200" if legal else "check or call"
    assert referee.end()[1] == f"<Action: 0 check or call, 0.5 check or call, 0.125 {bet}, 0.375 {bet}>\n"


def test_a_dict_that_lost_a_key_is_explained(referee):
    referee.seat("def act(self, turn): return turn.mix({turn.fold(): 0.25, turn.check_or_call(): 0.75})")
    referee.ask(turn(1, bet=table_pb2.LegalBet()))
    assert "give mix() a list of (action, probability) pairs" in referee.end()[2]
