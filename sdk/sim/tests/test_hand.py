import copy
import random
import re
from collections import Counter

import numpy as np
import pytest
from felt_arena_sim import Game, Hand, Range, Tables, card_text, cards
from games import GAMES, by_checksum, random_action, short_name, up_to_three_seats

from felt_arena import Engine, Situation


def walk(hand):
    yield hand
    for action in hand.legal_actions():
        yield from walk(hand.child(action))


@pytest.mark.parametrize(("game", "nodes", "keys"), [("kuhn", 58, 12), ("leduc", 9457, 936)])
def test_the_small_games_have_their_published_sizes(game, nodes, keys):
    hands = list(walk(Hand(game)))
    assert len(hands) == nodes
    assert len({hand.key() for hand in hands if hand.seat is not None}) == keys


def test_a_declaration_is_in_its_own_seats_key_before_it_is_in_the_others():
    game = Game("kkamkkami", seats=2)
    sides = [game.actions.index(side) for side in ("high", "low")]
    hand = Hand(game, seed=1)
    while sides[0] not in hand.legal_actions():
        hand.apply(hand.legal_actions()[0] or hand.legal_actions()[1])
    high, low = map(hand.child, sides)
    assert high.key(hand.seat) != low.key(hand.seat)
    assert high.key(1 - hand.seat) == low.key(1 - hand.seat)


def test_the_value_of_uniform_play_in_kuhn_is_an_eighth_of_an_ante():
    def value(hand):
        if hand.is_over:
            return hand.payoffs()[0]
        if hand.is_chance:
            return sum(chance * value(hand.child(card)) for card, chance in hand.chance_outcomes())
        return np.mean([value(hand.child(action)) for action in hand.legal_actions()])

    assert value(Hand("kuhn")) == pytest.approx(Game("kuhn").big_blind / 8)


def undealt(game, deal):
    """In a mix, the deal's number picks the game."""
    return Hand(game, deal=deal if "game" in game.fields else 1)


def random_line(game, deal, rng):
    """Plays a hand with explicit cards. Returns each move as (is_chance, number), and the hand before it."""
    hand, moves, hands = undealt(game, deal), [], []
    while not hand.is_over:
        moves.append((hand.is_chance, random_action(hand, rng)))
        hands.append(hand.clone())
        hand.apply(moves[-1][1])
    return moves, hands


def cards_seen(hand, seat):
    """The cards that the rules show a seat, read from its key, which the observation is not made from."""
    return set(cards(" ".join(re.findall("[2-9TJQKA][cdhs]", hand.key(seat)))).tolist())


@pytest.mark.parametrize("name", GAMES, ids=short_name)
def test_no_observation_changes_when_only_hidden_cards_do(name):
    game, rng, changed = up_to_three_seats(name), random.Random(1), 0
    for deal in range(1, 41):
        moves, hands = random_line(game, deal, rng)
        end = rng.choice([at for at, hand in enumerate(hands) if hand.seat is not None])
        seat, dealt = hands[end].seat, [card for is_chance, card in moves[:end] if is_chance]
        if len(set(dealt)) < len(dealt):
            continue  # The deck was reshuffled.
        # Unseen cards change places with each other, and with those in the deck.
        hidden = sorted(set(hands[0].legal_actions()) - cards_seen(hands[end], seat))
        swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
        other = undealt(game, deal)
        for (is_chance, number), before in zip(moves[:end], hands, strict=False):
            if is_chance:
                other.apply(swap.get(number, number))
            else:
                other.apply(same_choice(before, other, number, swap))
        assert other.key() == hands[end].key()
        assert np.array_equal(other.observation(), hands[end].observation())
        assert np.array_equal(other.mask(), hands[end].mask())
        changed += any(other.hole(each) != hands[end].hole(each) for each in range(game.seats))
    assert changed >= 10


def same_choice(hand, other, action, swap):
    """Returns the action in `other` that bets the same, or chooses the cards that took the place of these."""
    if not hand.describe(action).startswith("cards "):
        return action
    chosen = {swap.get(card, card) for card in cards(hand.describe(action)[6:]).tolist()}
    return next(each for each in other.legal_actions() if set(cards(other.describe(each)[6:])) == chosen)


@pytest.mark.parametrize("name", GAMES, ids=short_name)
def test_a_seeded_hand_is_the_hand_of_the_tables(name):
    tables = Tables(up_to_three_seats(name), seed="x")
    step = tables.reset()
    for deal in range(1, 21):
        hand = Hand(tables.game, seed="x", deal=deal)
        while not hand.is_over:
            assert np.array_equal(hand.observation(), step.observation[0])
            assert hand.legal_actions() == np.flatnonzero(step.mask[0]).tolist()
            actions = by_checksum(step.observation, step.mask)
            hand.apply(actions[0])
            step = tables.step(actions)
        assert step.done[0] and hand.payoffs() == step.reward[0].tolist()


CHECKS_ITS_TURNS = """
import random
import numpy as np
from felt_arena import PolicyBot, run
from felt_arena_sim import Hand

seen = []

def policy(observations, masks):
    seen[:] = zip(observations, masks)
    return (masks + np.eye(masks.shape[1])[1] * 3 * masks) / (masks.sum(axis=1) + 3 * masks[:, 1])[:, None]

class Mine(PolicyBot):
    def act_batch(self, turns):
        actions = super().act_batch(turns)
        for turn, (observation, mask) in zip(turns, seen):
            hand = Hand.from_turn(turn)
            assert np.array_equal(hand.observation(), observation) and np.array_equal(hand.mask(), mask)
            while not hand.is_over:
                hand.apply(random.choice(hand.legal_actions()))
            assert sum(hand.payoffs()) == 0
        return actions

run(Mine(policy, {game!r}))
"""


@pytest.mark.parametrize("name", [name for name in GAMES if name != "horse"], ids=short_name)
def test_a_hand_built_from_a_live_turn_stands_where_the_turn_does(arena, name):
    script = arena.folder / "bot.py"
    script.write_text(CHECKS_ITS_TURNS.format(game=name))
    arena.clean_match(script, "builtin:call", game=name, hands=60)


@pytest.fixture
def turn():
    """The big blind, with the ace of spades, on the flop."""
    situation = Situation(cards=["AsKd"], board="Qh7c2d", actions=[300, "call"])
    return Engine().judge([situation])[0].turn


def test_unseen_cards_follow_the_seed_and_the_ranges(turn):
    assert Hand.from_turn(turn, seed=1).hole(1) == Hand.from_turn(turn, seed=1).hole(1)
    assert len({Hand.from_turn(turn, seed=seed).hole(1) for seed in range(50)}) > 40
    for held in ["AA, JJ:0.25", Range.parse("AA, JJ:0.25")]:
        ranks = Counter(Hand.from_turn(turn, ranges={1: held}, seed=seed).hole(1)[::2] for seed in range(900))
        # Three pairs of aces are left, and six of jacks at a quarter of the weight.
        assert set(ranks) == {"AA", "JJ"} and 550 < ranks["AA"] < 650


def test_later_cards_can_be_left_to_chance(turn):
    hand = Hand.from_turn(turn, ranges={1: "JsJc"}, chance=True).child(1).child(1)
    assert hand.is_chance and len(hand.chance_outcomes()) == 45
    assert "Js" not in card_text(hand.legal_actions())


@pytest.mark.parametrize(
    ("ranges", "complaint"),
    [({0: "AA"}, "not an opponent's"), ({1: "AsAh"}, "a card that is elsewhere"), ({1: "AX"}, "ranges[1]")],
)
def test_a_wrong_range_is_named(turn, ranges, complaint):
    with pytest.raises(ValueError, match=re.escape(complaint)):
        Hand.from_turn(turn, ranges=ranges)


def test_a_clone_is_apart_and_a_refusal_changes_nothing():
    hand = Hand(seed=1)
    key = hand.key()
    for clone in (hand.clone(), copy.copy(hand), copy.deepcopy(hand)):
        clone.raise_to(250)
        assert clone.key().endswith("r250")
    for wrong, complaint in [
        (lambda: hand.apply(9), "the legal actions are 0"),
        (lambda: hand.raise_to(101), "200"),
        (hand.payoffs, "not over"),
        (lambda: Hand(deal=3), "give `seed` too"),
        (lambda: hand.key(2), "no seat 2"),
        (lambda: hand.child(0).apply(1), "the hand is over"),
        (lambda: Hand("kuhn").apply(0), "the possible ones are"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            wrong()
    assert (hand.key(), hand.describe(3), hand.amount(3)) == (key, "raise to 300", 300)
