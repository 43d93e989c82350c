"""Run with: .venv/bin/python -m unittest"""

import unittest

from bot import strength
from felt_arena import Card


def cards(text: str) -> list[Card]:
    return [Card(card) for card in text.split()]


class Strength(unittest.TestCase):
    def test_a_pair_beats_a_high_card(self) -> None:
        board = cards("7c 9d 2s")
        self.assertGreater(strength(cards("7h 3h"), board), strength(cards("As Kd"), board))
