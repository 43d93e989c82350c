"""Plays by its cards and by chance, as a first bot in Python does."""

from felt_arena import Action, Bot, Rank, Turn, run


class CardReader(Bot):
    def act(self, turn: Turn) -> Action:
        first, second = turn.hole
        board_ranks = [card.rank for card in turn.board]
        has_pair = first.rank == second.rank or first.rank in board_ranks or second.rank in board_ranks
        chance = turn.rng.random()
        if turn.can_raise and chance < (0.5 if has_pair else 0.1):
            return turn.raise_clamped(turn.pot)
        if has_pair or max(first.rank, second.rank) >= Rank.QUEEN or chance < 0.4:
            return turn.check_or_call()
        return turn.fold()


run(CardReader())
