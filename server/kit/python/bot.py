"""A first bot: it bets its good hands, calls small bets with fair ones, and folds the rest.

felt_arena/README.md lists all that a turn holds, and the other hooks that a bot may have.
"""

from felt_arena import Action, Bot, Card, Turn, run

# CHANGE THIS LINE first. The bot raises with a hand at least this strong, from 0 to 1.
RAISE_FROM = 0.6


def strength(hole: list[Card], board: list[Card]) -> float:
    """A rough guess from 0 to 1. It knows pairs and high cards, and misses straights and flushes."""
    ranks = [card.rank for card in hole + board]  # 2 to 14, the ace
    paired = [card.rank for card in hole if ranks.count(card.rank) > 1]
    if paired:
        return 0.5 + max(paired) / 28
    return max((card.rank for card in hole), default=0) / 28


class Mine(Bot):
    # Called for each decision. Many hands are in play at once, so keep notes on one in turn.memory.
    def act(self, turn: Turn) -> Action:
        mine = strength(turn.hole, turn.board)
        # Take chances from turn.rng, and the same seed plays the same match.
        if mine >= RAISE_FROM and turn.rng.random() < 0.9:
            # A raise names the total for this round. This one is moved to the nearest legal amount.
            return turn.raise_clamped(turn.bet + turn.to_call + turn.pot)
        # The share of the final pot that a call would pay.
        price = turn.to_call / (turn.pot + turn.to_call)
        if mine >= price + 0.1:
            return turn.check_or_call()
        return turn.fold()  # checks when that is free


if __name__ == "__main__":
    run(Mine())
