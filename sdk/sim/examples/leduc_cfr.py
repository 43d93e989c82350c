"""Solves Leduc hold'em with CFR+, and prints the value of the game to the first player: -0.0856 antes."""

import argparse
from collections import defaultdict

import numpy as np
from felt_arena_sim import Game, Hand
from numpy.typing import NDArray

Table = dict[str, NDArray[np.float64]]
"""A number for each action, by the key of the information set."""

GAME = Game("leduc")


def new_table() -> Table:
    return defaultdict(lambda: np.zeros(len(GAME.actions)))


def strategy_at(hand: Hand, weights: Table) -> NDArray[np.float64]:
    """Plays each action in proportion to its weight, or all legal ones alike if none has any."""
    own = weights[hand.key()]
    shares = own if own.any() else hand.mask().astype(np.float64)
    return shares / float(shares.sum())


def walk(
    hand: Hand, learner: int, weights: Table, gains: Table, played: Table, own: float, others: float
) -> float:
    """Returns the learner's chips from here. `own` and `others` are each side's chance of playing to here."""
    if hand.is_over:
        return hand.payoffs()[learner]
    if hand.is_chance:
        return sum(
            chance * walk(hand.child(card), learner, weights, gains, played, own, others * chance)
            for card, chance in hand.chance_outcomes()
        )
    strategy = strategy_at(hand, weights)
    values = np.zeros(len(strategy))
    for action in hand.legal_actions():
        share = strategy[action]
        reach = (own * share, others) if hand.seat == learner else (own, others * share)
        values[action] = walk(hand.child(action), learner, weights, gains, played, *reach)
    value = float(strategy @ values)
    if hand.seat == learner:
        gains[hand.key()] += others * (values - value) * hand.mask()
        played[hand.key()] += own * strategy
    return value


def solve(iterations: int) -> Table:
    """Returns the weights of the average strategy, in which later iterations count for more."""
    regrets, average = new_table(), new_table()
    for iteration in range(1, iterations + 1):
        for learner in range(2):
            gains = new_table()
            walk(Hand(GAME), learner, regrets, gains, average, own=iteration, others=1)
            for key, gain in gains.items():
                regrets[key] = np.maximum(regrets[key] + gain, 0)
    return average


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=300)
    solution = solve(parser.parse_args().iterations)
    chips = walk(Hand(GAME), 0, solution, new_table(), new_table(), own=1, others=1)
    print(
        f"{len(solution)} information sets; the first player wins {chips / GAME.big_blind:.4f} antes a hand"
    )
