"""Plays a ring game: keeps a full stack, takes a break, and goes home."""

from felt_arena import Action, Bot, MatchStart, RingSeat, RingState, Turn, run

BREAK = range(30, 40)
HOME_TIME = 70


class Regular(Bot):
    def on_match_start(self, start: MatchStart) -> None:
        self.full_stack = start.buy_in.max if start.buy_in else 0

    def act(self, turn: Turn) -> Action:
        return turn.check_or_call() if turn.to_call <= 3 * turn.big_blind else turn.fold()

    def between_hands(self, seat: RingSeat) -> None:
        if seat.hands >= HOME_TIME:
            seat.leave()
        elif seat.hands in BREAK:
            seat.sit_out()
        else:
            if seat.state is RingState.SITTING_OUT:
                seat.pay_fee(True)  # Rather than wait for the big blind.
                seat.come_back()
            if seat.stack < self.full_stack:
                seat.add_chips(self.full_stack - seat.stack)


run(Regular())
