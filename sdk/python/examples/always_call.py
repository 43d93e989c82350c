"""The smallest bot: it checks or calls, stands pat and declares high."""

from felt_arena import Action, Bot, Turn, run


class AlwaysCall(Bot):
    def act(self, turn: Turn) -> Action:
        return turn.check_or_call()


run(AlwaysCall())
