"""Plays each legal action of a fixed-limit game equally often."""

from felt_arena import Action, Bot, Turn, run


class Uniform(Bot):
    def act(self, turn: Turn) -> Action:
        actions = list(dict.fromkeys([turn.fold(), turn.check_or_call(), turn.raise_clamped(0)]))
        return turn.mix([(action, 1 / len(actions)) for action in actions])


run(Uniform())
