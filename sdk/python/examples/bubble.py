"""Plays tournaments, and tightens up on the bubble."""

from felt_arena import Action, Bot, Finish, Rank, TableMove, Turn, run


class Survivor(Bot):
    games = "holdem"

    def act(self, turn: Turn) -> Action:
        if turn.board:
            return turn.check_or_call()
        low, high = sorted(card.rank for card in turn.hole)
        if turn.tournament and turn.tournament.on_bubble:
            plays = low >= Rank.QUEEN
        else:
            plays = low >= Rank.NINE or low == high
        if not plays:
            return turn.fold()
        is_short = turn.stack <= 10 * turn.big_blind
        return turn.raise_clamped(turn.max_raise_to if is_short else 3 * turn.big_blind)

    def on_table_move(self, move: TableMove) -> None:
        print(f"tournament {move.tournament}: table {move.table}")

    def on_finish(self, finish: Finish) -> None:
        print(f"tournament {finish.tournament}: place {finish.place}, prize {finish.prize}")


run(Survivor())
