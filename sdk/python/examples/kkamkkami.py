"""Plays Kkamkkami: draws to a low or to its pairs, and declares for what it made."""

from collections import Counter

from felt_arena import Action, Bot, Card, Declaration, Rank, Turn, run


def low_cards(hole: list[Card]) -> list[Card]:
    """One card of each rank from the ace to the eight."""
    return list({card.rank: card for card in hole if card.rank <= 8 or card.rank == Rank.ACE}.values())


def paired_cards(hole: list[Card]) -> list[Card]:
    counts = Counter(card.rank for card in hole)
    return [card for card in hole if counts[card.rank] > 1]


class Kkamkkami(Bot):
    games = "kkamkkami"

    def act(self, turn: Turn) -> Action:
        if len(low_cards(turn.hole)) == 5 or len(paired_cards(turn.hole)) >= 3:
            return turn.raise_clamped(turn.max_raise_to)
        draws_left = turn.round < len(turn.rules.draws)
        return turn.check_or_call() if draws_left or paired_cards(turn.hole) else turn.fold()

    def draw(self, turn: Turn) -> list[Card]:
        keep = max(paired_cards(turn.hole), low_cards(turn.hole), key=len)
        return [card for card in turn.hole if card not in keep][: turn.max_discards]

    def declare(self, turn: Turn) -> Declaration:
        return Declaration.HIGH if paired_cards(turn.hole) else Declaration.LOW


run(Kkamkkami())
