"""A network with one hidden layer. Run as a bot, it plays the weights that train_network.py saved."""

import sys
from typing import NamedTuple

import numpy as np
from felt_arena_sim import Game
from numpy.typing import NDArray

from felt_arena import PolicyBot, run

Floats = NDArray[np.float32]
Weights = dict[str, Floats]

GAME = Game("holdem", bets=[0.5, 1.0])


class Outputs(NamedTuple):
    hidden: Floats
    probabilities: Floats
    value: Floats
    """What the network expects to win from here."""


def forward(weights: Weights, observation: Floats, mask: NDArray[np.bool_]) -> Outputs:
    hidden = np.maximum(observation @ weights["hidden"], 0)
    scores = np.where(mask, hidden @ weights["policy"], -np.inf)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return Outputs(hidden, odds / odds.sum(axis=1, keepdims=True), hidden @ weights["value"])


if __name__ == "__main__":
    saved = dict(np.load(sys.argv[1] if len(sys.argv) > 1 else "network.npz"))
    run(PolicyBot(lambda observation, mask: forward(saved, observation, mask).probabilities, GAME))
