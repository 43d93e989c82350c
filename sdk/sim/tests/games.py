"""The games that the tests play, and ways to play them."""

import zlib

import numpy as np
from felt_arena_sim import Game
from harness import EVERY_TURN, ROOT

PRESETS = sorted(file.stem for file in (ROOT / "crates/engine/presets").glob("*.yaml"))
FILES = [*map(str, sorted((ROOT / "examples/games").glob("*.yaml"))), EVERY_TURN]
GAMES = PRESETS + FILES


def short_name(game):
    return str(game).rsplit("/", 1)[-1]


def up_to_three_seats(game):
    try:
        return Game(game, seats=3)
    except ValueError:
        return Game(game)


def at_random(mask, rng):
    return (rng.random(mask.shape) + mask).argmax(axis=-1)


def checksum(observation, mask):
    return zlib.crc32(observation.tobytes() + mask.tobytes())


def by_checksum(observations, masks):
    """A policy whose action changes with any bit of the arrays. It calls often, to reach the later rounds."""
    actions = []
    for observation, mask in zip(observations, masks, strict=True):
        legal = [*np.flatnonzero(mask), *[1] * 3 * int(mask[1])]
        actions.append(legal[checksum(observation, mask) % len(legal)])
    return np.array(actions)


def random_action(hand, rng):
    legal = hand.legal_actions()
    return 1 if not hand.is_chance and 1 in legal and rng.random() < 0.6 else rng.choice(legal)
