"""Prints the seconds that pokerkit takes to read and replay a .phhs file."""

import sys
import time

from pokerkit import HandHistory

start = time.perf_counter()
with open(sys.argv[1], "rb") as file:
    for history in HandHistory.load_all(file):
        *_, last = history
        assert not last.status
print(time.perf_counter() - start)
