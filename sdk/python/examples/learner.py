"""Learns from results whether bluffing pays against this opponent."""

from felt_arena import Action, Bot, HandResult, MatchEnd, Turn, run


class Learner(Bot):
    games = "holdem"

    def __init__(self) -> None:
        self.hands = {"bluff": 1, "give up": 1}
        self.chips = {"bluff": 0, "give up": 0}

    def act(self, turn: Turn) -> Action:
        ranks = [card.rank for card in turn.hole + turn.board]
        if not turn.board or any(ranks.count(card.rank) > 1 for card in turn.hole):
            return turn.check_or_call()
        if turn.to_call or "plan" in turn.memory:
            return turn.fold()
        explore = turn.rng.random() < 0.1
        plan = turn.memory["plan"] = turn.rng.choice(list(self.hands)) if explore else self.best_plan()
        return turn.raise_clamped(turn.pot) if plan == "bluff" else turn.check_or_call()

    def on_result(self, result: HandResult) -> None:
        if plan := result.memory.get("plan"):
            self.hands[plan] += 1
            self.chips[plan] += result.payoff

    def on_match_end(self, end: MatchEnd) -> None:
        print(f"after {end.hands} hands, the best plan without a pair is to {self.best_plan()}")

    def best_plan(self) -> str:
        return max(self.hands, key=lambda plan: self.chips[plan] / self.hands[plan])


run(Learner())
