"""Prints one measurement of felt-arena-sim or of another library.

The game is heads-up no-limit with 100 big blinds, unless a function names another.
The argument names a function below. The other libraries have no types, so they are imported by name.
"""

import importlib
import random
import resource
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from felt_arena_sim import Hand, Range, Tables, range_equities

SECONDS = 1.0
TABLES = 4096
MEMORY_STEPS = 100_000_000
OPEN_SPIEL_GAME = (
    "universal_poker(betting=nolimit,numPlayers=2,numRounds=4,blind=100 50,firstPlayer=2 1 1 1,numSuits=4,"
    "numRanks=13,numHoleCards=2,numBoardCards=0 3 1 1,stack=10000 10000,bettingAbstraction=fcpa)"
)


def rate(work: Callable[[], int]) -> float:
    """Repeats work that returns how many things it did, and returns the things a second."""
    work()
    start, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < SECONDS:
        count += work()
    return count / elapsed


def random_steps() -> Callable[[], int]:
    """Returns a function that plays a random legal action at every table. The actions are OpenSpiel's."""
    tables = Tables("holdem", count=TABLES, seed=1, bets=[1.0])
    step, rng = tables.reset(), np.random.default_rng(1)

    def play() -> int:
        nonlocal step
        step = tables.step((rng.random(step.mask.shape, np.float32) + step.mask).argmax(axis=1))
        return TABLES

    return play


def tables() -> float:
    return rate(random_steps())


def open_spiel() -> float:
    game = importlib.import_module("pyspiel").load_game(OPEN_SPIEL_GAME)

    def play_hand() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor()
                state.legal_actions_mask()
                decisions += 1
            state.apply_action(random.choice(state.legal_actions()))
        state.returns()
        return decisions

    return rate(play_hand)


def rlcard() -> float:
    env = importlib.import_module("rlcard").make("no-limit-holdem", config={"seed": 1})

    def play_hand() -> int:
        (state, _), decisions = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(random.choice(list(state["legal_actions"])))
            decisions += 1
        env.get_payoffs()
        return decisions

    return rate(play_hand)


def pokers() -> float:
    library = importlib.import_module("pokers")

    def play_hand() -> int:
        state, decisions = library.State.from_seed(2, 0, 50, 100, 10_000, random.getrandbits(32)), 0
        while not state.final_state:
            kind = random.choice(state.legal_actions)
            state = state.apply_action(library.Action(kind, min(state.pot, 1000)))
            decisions += 1
        return decisions

    return rate(play_hand)


def clone_and_apply(state: Any, apply: Callable[[Any, int], None]) -> float:
    """Times a clone and a call, on a hand that stands at its first decision."""

    def work() -> int:
        for _ in range(1000):
            apply(state.clone(), 1)
        return 1000

    return rate(work)


def hand() -> float:
    return clone_and_apply(Hand("holdem", seed=1, bets=[1.0]), Hand.apply)


def open_spiel_hand() -> float:
    state = importlib.import_module("pyspiel").load_game(OPEN_SPIEL_GAME).new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    return clone_and_apply(state, type(state).apply_action)


def ranges() -> float:
    board = "Kd7h2c9s4d"
    mine = Range.parse("random", dead=board)
    theirs = Range(mine.hands, np.random.default_rng(1).random(len(mine)))
    return rate(lambda: len(range_equities(mine, theirs, board)) // 1081)


def open_spiel_cfr() -> float:
    """Returns the seconds that CFR+ takes until Leduc is exploitable for under 0.001 antes a hand."""
    library = importlib.import_module("pyspiel")
    game = library.load_game("leduc_poker")
    solver, seconds = library.CFRPlusSolver(game), 0.0
    while library.exploitability(game, solver.average_policy()) >= 0.001:
        start = time.perf_counter()
        for _ in range(25):
            solver.evaluate_and_update_policy()
        seconds += time.perf_counter() - start
    return seconds


def memory() -> float:
    """Returns the megabytes by which the peak grows after the first hundredth of the steps."""
    play, peaks = random_steps(), []
    for steps in (MEMORY_STEPS // 100, MEMORY_STEPS):
        for _ in range(steps // TABLES):
            play()
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
    return peaks[1] - peaks[0]


print(globals()[sys.argv[1]]())
