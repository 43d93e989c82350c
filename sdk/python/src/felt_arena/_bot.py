"""The class that an author fills in."""

import sys
from collections.abc import Awaitable, Iterable, Sequence

from ._action import Action, Declaration
from ._match import Fault, MatchEnd, MatchStart
from ._result import HandResult
from ._ring import RingSeat
from ._tournament import Finish, TableMove
from ._turn import Turn

_FAULTS_PRINTED = 20


class Bot:
    """A poker bot. Override `act`, or `act_batch`; the rest is optional. Any method may be `async`.

    A bot has many hands in play at once, so what belongs to one hand goes in `turn.memory`, not on `self`.

    Where a game has players discard or turn cards up, a bot may also have `discard(self, turn)` and
    `turn_up(self, turn)`. Each returns exactly `turn.cards_to_choose` of `turn.down_cards`, or a `turn.mix`.
    Without them it chooses the first. This class does not define the two, so that a bot for other games may
    use the names as it likes.
    """

    games: str | Sequence[str] = "*"
    """The games that the bot plays: a game ("holdem-limit"), a family ("holdem"), "*", or a list of them."""

    version: str | None = None
    """The bot's version, in up to 40 characters. The default is the value of `ARENA_VERSION`."""

    max_tables: int | None = None
    """The most hands in play at once. The default is 1024, or 1 for a bot that overrides `on_result`."""

    max_batch: int = 256
    """The most turns in one call of `act_batch`. The host may grant fewer."""

    max_in_flight: int = 1
    """The most turns that an async bot works on at once. The host may grant fewer."""

    _faults_seen = 0

    def act(self, turn: Turn) -> Action | Awaitable[Action]:
        """Answers a betting turn."""
        raise NotImplementedError(f"{type(self).__name__} needs a method act(self, turn)")

    def act_batch(self, turns: list[Turn]) -> Iterable[Action] | Awaitable[Iterable[Action]]:
        """Answers many betting turns together, in their order. If overridden, it replaces `act`."""
        raise NotImplementedError(f"{type(self).__name__} has no method act_batch(self, turns)")

    def draw(self, turn: Turn) -> Iterable[str] | Action | Awaitable[Iterable[str] | Action]:
        """Returns up to `turn.max_discards` cards to throw, or a `turn.mix`. By default it stands pat."""
        return ()

    def declare(self, turn: Turn) -> Declaration | Action | Awaitable[Declaration | Action]:
        """Returns the side of the pot to play for, or a `turn.mix`. By default it declares high."""
        return Declaration.HIGH

    def on_match_start(self, start: MatchStart) -> Awaitable[None] | None:
        """Called before the first turn of each match."""
        return None

    def on_result(self, result: HandResult) -> Awaitable[None] | None:
        """Called after each hand. A bot that overrides this is learning: see `max_tables`."""
        return None

    def on_fault(self, fault: Fault) -> Awaitable[None] | None:
        """Called when the bot did something wrong. By default, prints the first 20 to standard error."""
        self._faults_seen += 1
        if self._faults_seen <= _FAULTS_PRINTED:
            print(f"fault: {fault}", file=sys.stderr)
        elif self._faults_seen == _FAULTS_PRINTED + 1:
            print("fault: further faults are not printed", file=sys.stderr)
        return None

    def between_hands(self, seat: RingSeat) -> Awaitable[None] | None:
        """Called in a ring game, before the first hand and between hands, for the bot to make requests."""
        return None

    def on_table_move(self, move: TableMove) -> Awaitable[None] | None:
        """Called in a tournament, when the bot gets its first seat and whenever it is moved."""
        return None

    def on_finish(self, finish: Finish) -> Awaitable[None] | None:
        """Called in a tournament, once the bot's place is certain."""
        return None

    def on_match_end(self, end: MatchEnd) -> Awaitable[None] | None:
        """Called after the last hand of each match."""
        return None


def overrides(bot: Bot, method: str, base: type[Bot] = Bot) -> bool:
    return getattr(getattr(bot, method), "__func__", None) is not getattr(base, method)
