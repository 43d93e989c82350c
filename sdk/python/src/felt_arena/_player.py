"""Asks a plain bot for its answers, on the thread that called `run`."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from ._action import (
    Action,
    WrongAnswer,
    encode_action,
    encode_declaration,
    encode_discard,
    encode_draw,
    encode_turn_up,
)
from ._bot import Bot, overrides
from ._stream import Outbox
from ._turn import Turn, read_turns
from ._view import HandView, Tables
from .v1 import referee_pb2, table_pb2

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

Argument = TypeVar("Argument")
Handler = tuple[Callable[[Turn], object], Callable[[Any], bytes]]


class Player:
    """Calls a bot's methods, and puts its answers in the outbox."""

    def __init__(self, bot: Bot, outbox: Outbox) -> None:
        self.failed_in: list[HandView] = []
        """The hands that the bot was working on when it raised an exception."""
        self.max_batch = 1
        """The turns that the bot may work on together, as the host granted."""
        self._bot = bot
        self._outbox = outbox
        self._batches = overrides(bot, "act_batch")
        self._choice_loop: AbstractEventLoop | None = None
        self._handlers: dict[str | None, Handler] = {
            "bet": (bot.act, encode_action),
            "draw": (bot.draw, encode_draw),
            "discard": (partial(self._choose_cards, "discard"), encode_discard),
            "turn_up": (partial(self._choose_cards, "turn_up"), encode_turn_up),
            "declare": (bot.declare, encode_declaration),
            # A kind of turn that is newer than this SDK gets no action, so the referee plays the default.
            None: (lambda _: b"", bytes),
        }

    def receive(self, responses: Iterator[bytes]) -> referee_pb2.PlayResponse | None:
        response = next(responses, None)
        return None if response is None else referee_pb2.PlayResponse.FromString(response)

    def call_hook(self, hook: Callable[[Argument], object], argument: Argument) -> None:
        self._call(hook, argument)

    def answer(self, batch: referee_pb2.Batch, tables: Tables) -> bool:
        """Answers the turns of a batch, and returns whether it has any."""
        if not (messages := batch.turns[:]):
            return False
        answer = self._answer_in_groups if self._batches else self._answer_each
        answer(read_turns(messages, tables))
        return True

    def close(self) -> None:
        if self._choice_loop:
            self._choice_loop.close()

    def _answer_in_groups(self, turns: Iterator[Turn]) -> None:
        # When time runs out, the referee blames the first `max_batch` open turns, so go by the same groups.
        while group := list(islice(turns, self.max_batch)):
            bets: list[Turn] = []
            others: list[Turn] = []
            for turn in group:
                (bets if turn._message.HasField("bet") else others).append(turn)
            if others:
                self._answer_each(others)
            if bets:
                self._answer_together(bets)

    def _choose_cards(self, name: str, turn: Turn) -> object:
        # The method is looked up only now, because a bot for other games may use its name for anything.
        method = getattr(self._bot, name, None)
        if not callable(method):
            return turn.down_cards[: turn.cards_to_choose]
        answer = method(turn)
        return self._await_choice(answer) if isinstance(answer, Awaitable) else answer

    def _await_choice(self, answer: Awaitable[object]) -> object:
        """Waits for an async `discard` or `turn_up` of a bot that has no other async method."""
        import asyncio  # A plain bot starts sooner without it.

        self._choice_loop = self._choice_loop or asyncio.new_event_loop()
        return self._choice_loop.run_until_complete(answer)

    def _call(self, method: Callable[[Argument], object], argument: Argument) -> object:
        return method(argument)

    def _answer_each(self, turns: Iterable[Turn]) -> None:
        act = self._bot.act
        reply = self._outbox.reply
        has_field = table_pb2.Turn.HasField
        for turn in turns:
            message = turn._message
            try:
                # Most turns are bets, and this loop is where a simple bot spends its time.
                if has_field(message, "bet"):
                    action = act(turn)
                    reply(message.id, action._encoded if type(action) is Action else encode_action(action))
                else:
                    ask, encode = self._handlers[message.WhichOneof("legal")]
                    reply(message.id, encode(ask(turn)))
            except BaseException:
                self.failed_in = [turn]
                raise

    def _answer_together(self, turns: list[Turn]) -> None:
        self.failed_in = list(turns)
        answer = self._call(self._bot.act_batch, list(turns))
        if not isinstance(answer, Iterable):
            raise WrongAnswer(f"act_batch() returned {answer!r}; return a list with an action for each turn")
        actions = list(answer)
        if len(actions) != len(turns):
            raise WrongAnswer(f"act_batch() returned {len(actions)} actions for {len(turns)} turns")
        for turn, action in zip(turns, actions, strict=True):
            self.failed_in = [turn]
            self._outbox.reply(turn._message.id, encode_action(action))
        self.failed_in = []
