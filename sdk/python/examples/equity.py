"""Asks the referee's engine for the equity of all its open hands at once, and plays the pot odds."""

from felt_arena import Action, Bot, Engine, Matchup, Turn, run


class Counter(Bot):
    games = "holdem"

    def __init__(self) -> None:
        self.engine = Engine()

    def act_batch(self, turns: list[Turn]) -> list[Action]:
        answers = self.engine.equity([against_anything(turn) for turn in turns])
        return [decide(turn, answer.shares[0]) for turn, answer in zip(turns, answers, strict=True)]


def against_anything(turn: Turn) -> Matchup:
    opponents = sum(seat.state != "folded" for seat in turn.seats) - 1
    hands = [turn.hole, *["random"] * opponents]
    return Matchup(hands, turn.board, samples=200, seed=turn.rng.below(2**32))


def decide(turn: Turn, equity: float) -> Action:
    turn.note(f"equity {equity:.2f}")
    if equity > 0.75:
        return turn.raise_clamped(turn.pot)
    return turn.check_or_call() if equity * (turn.pot + turn.to_call) >= turn.to_call else turn.fold()


run(Counter())
