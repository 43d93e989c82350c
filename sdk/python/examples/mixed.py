"""Plays a mixed strategy: it gives the odds, and the referee picks."""

from felt_arena import Action, Bot, Turn, run


class Mixer(Bot):
    def act(self, turn: Turn) -> Action:
        small, large = turn.raise_clamped(2 * turn.big_blind), turn.raise_clamped(2 * turn.pot)
        raises = turn.mix([(small, 0.75), (large, 0.25)])
        return turn.mix([(turn.fold(), 0.1), (turn.check_or_call(), 0.5), (raises, 0.4)])


run(Mixer())
