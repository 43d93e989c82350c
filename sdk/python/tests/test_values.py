"""Cards, random numbers, amounts and settings, with no referee."""

import copy
import math
import pickle
import random
from fractions import Fraction

import pytest
from harness import turn as message

from felt_arena import Bot, Card, Rank, Rng, Suit, run
from felt_arena._match import read_rules
from felt_arena._turn import read_turns
from felt_arena._view import Tables
from felt_arena.v1 import table_pb2

# The first words of the reference SplitMix64 from the seed 1234567.
WORDS = [6457827717110365317, 3203168211198807973, 9817491932198370423]


def turn(**fields):
    return next(read_turns([message(1, **fields)], Tables(read_rules(table_pb2.Rules(big_blind=100)), {})))


def test_a_card_is_its_text_and_sorts_by_rank():
    card = Card("Td")
    assert (str(card), f"{card}", card.rank, card.suit) == ("Td", "Td", Rank.TEN, Suit.DIAMONDS)
    assert (card, card.rank, card.suit, f"{card.suit}") == ("Td", 10, "d", "d")
    assert sorted(turn(hole="AsKd2cTh9h").hole) == ["2c", "9h", "Th", "Kd", "As"]
    assert Card("As") > card >= card and Card("9s") < card <= card
    with pytest.raises(ValueError, match="'10d' is not a card"):
        Card("10d")


def test_the_rng_is_splitmix64():
    rng = turn(random_seed=1234567).rng
    assert rng.random() == (WORDS[0] >> 11) / 2**53
    assert rng.below(1000) == WORDS[1] * 1000 >> 64
    assert rng.getrandbits(64) == WORDS[2]
    assert Rng(1234567).choice(range(1000)) == Rng(1234567).randrange(1000) == WORDS[0] * 1000 >> 64
    assert Rng(1234567).getrandbits(100) == (WORDS[0] << 64 | WORDS[1]) >> 28


def test_the_whole_random_interface_follows_the_seed():
    def draws(rng):
        deck = list(range(52))
        rng.shuffle(deck)
        picks = rng.sample(deck, 5), rng.choices("abc", [1, 2, 3], k=9), rng.randint(0, 10**40)
        return deck, picks, rng.gauss(0, 1), rng.betavariate(2, 3), rng.uniform(1, 2), rng.randbytes(9)

    rng = Rng(7)
    assert isinstance(rng, random.Random)
    assert draws(rng) == draws(Rng(7)) != draws(Rng(8))
    assert draws(copy.copy(rng)) == draws(rng)
    rng.seed(7)
    assert draws(rng) == draws(Rng(7))
    with pytest.raises(IndexError):
        rng.choice([])
    with pytest.raises(ValueError, match="1 or more"):
        rng.below(0)


def test_raise_to_takes_any_whole_number_and_changes_none():
    spot = turn()
    assert spot.raise_to(300.0) == spot.raise_to(Fraction(300)) == spot.raise_to(300)
    assert spot.raise_to(199) != spot.raise_to(200)
    for amount in (300.5, "300", math.nan, 2**63):
        with pytest.raises(ValueError):
            spot.raise_to(amount)


def test_raise_clamped_moves_to_the_nearest_legal_action():
    spot = turn()
    for wanted, nearest in [
        (-5, 200),
        (250.6, 251),
        (Fraction(901, 3), 300),
        (10**400, 10_000),
        (math.inf, 10_000),
    ]:
        assert spot.raise_clamped(wanted) == spot.raise_to(nearest)
    assert turn(bet=table_pb2.LegalBet(to_call=50)).raise_clamped(500) == spot.check_or_call()
    with pytest.raises(ValueError, match="NaN"):
        spot.raise_clamped(math.nan)


def test_fold_checks_when_that_is_free():
    assert turn(bet=table_pb2.LegalBet()).fold() == turn().check_or_call() != turn().fold()


@pytest.mark.parametrize(
    "names",
    ["BB BTN", "SB BB BTN", "SB BB UTG BTN", "SB BB UTG HJ CO BTN", "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN"],
)
def test_positions(names):
    seats = [table_pb2.Seat() for _ in names.split()]
    assert [turn(seat=seat, seats=seats).position for seat in range(len(seats))] == names.split()


def test_a_turn_can_be_changed_and_sent_to_another_process():
    spot = turn()
    spot.hole.sort()
    spot.rng.random()
    twin = pickle.loads(pickle.dumps(spot))
    assert (twin.hole, twin.rng.random()) == (["Kd", "As"], spot.rng.random())
    assert pickle.loads(pickle.dumps(twin.fold())) == spot.fold()
    assert turn().hole == ["As", "Kd"]


def test_a_bot_that_cannot_play_is_told_before_it_connects():
    class Tableless(Bot):
        max_tables = 0

        def act(self, turn):
            return turn.fold()

    with pytest.raises(TypeError, match=r"run\(Mine\(\)\)"):
        run(Tableless)
    with pytest.raises(TypeError, match="needs a method act"):
        run(Bot())
    with pytest.raises(ValueError, match=r"Tableless\.max_tables is 0"):
        run(Tableless())
