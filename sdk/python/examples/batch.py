"""Scores many turns in one call, as a neural network on a GPU would."""

from felt_arena import Action, Bot, Turn, run

WEIGHTS = [0.5, 0.3, 0.4, -0.6]


def features(turn: Turn) -> list[float]:
    low, high = sorted(turn.hole)
    return [high.rank / 14, low.rank / 14, low.rank == high.rank, turn.to_call / turn.pot]


def model(rows: list[list[float]]) -> list[float]:
    """One linear layer. Put your network's forward pass here."""
    return [sum(weight * value for weight, value in zip(WEIGHTS, row, strict=True)) for row in rows]


def choose(turn: Turn, score: float) -> Action:
    if score > 0.7:
        return turn.raise_clamped(turn.bet + turn.to_call + turn.pot * 0.75)
    return turn.check_or_call() if score > 0.2 else turn.fold()


class Batched(Bot):
    games = "holdem"
    max_batch = 128

    def act_batch(self, turns: list[Turn]) -> list[Action]:
        scores = model([features(turn) for turn in turns])
        return [choose(turn, score) for turn, score in zip(turns, scores, strict=True)]


run(Batched())
