"""Prints the seconds that each of a few calls takes, of 1,000 equities of 1,000 samples each."""

import itertools
import subprocess
import sys
import time

from felt_arena import Engine, Matchup

arena, opponent = sys.argv[1:]
deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
holes = list(itertools.combinations(deck, 2))[:1000]

with subprocess.Popen([arena, "engine"], stdout=subprocess.PIPE, text=True) as server:
    assert server.stdout
    try:
        engine = Engine(server.stdout.readline())
        for seed in range(5):
            start = time.perf_counter()
            answers = engine.equity([Matchup([hole, opponent], samples=1000, seed=seed) for hole in holes])
            print(time.perf_counter() - start)
            assert sum(answer.deals for answer in answers) == 1_000_000
    finally:
        server.terminate()
