"""Asks an async bot for its answers, on one event loop that lasts as long as the stream."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterable, Iterator

from ._bot import Bot
from ._player import Argument, Player
from ._stream import Outbox
from ._turn import Turn
from .v1 import referee_pb2


class AsyncPlayer(Player):
    """A Player for a bot with async methods, which may work on several turns at once."""

    def __init__(self, bot: Bot, outbox: Outbox) -> None:
        super().__init__(bot, outbox)
        self._loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)

    def receive(self, responses: Iterator[bytes]) -> referee_pb2.PlayResponse | None:
        # The bot's background tasks keep running while it waits for the referee.
        return self._loop.run_until_complete(self._loop.run_in_executor(None, super().receive, responses))

    def close(self) -> None:
        tasks = asyncio.all_tasks(self._loop)
        for task in tasks:
            task.cancel()
        self._loop.run_until_complete(asyncio.gather(*tasks, return_exceptions=True))
        self._loop.run_until_complete(self._loop.shutdown_asyncgens())
        asyncio.set_event_loop(None)
        self._loop.close()

    def _call(self, method: Callable[[Argument], object], argument: Argument) -> object:
        return self._loop.run_until_complete(_outcome(method, argument))

    def _await_choice(self, answer: Awaitable[object]) -> object:
        return answer  # The worker that asked for it awaits it.

    def _answer_each(self, turns: Iterable[Turn]) -> None:
        self._loop.run_until_complete(self._answer_concurrently(list(turns)))

    async def _answer_concurrently(self, turns: list[Turn]) -> None:
        waiting = iter(turns)
        workers = [
            self._work(waiting) for _ in range(min(self._bot.max_in_flight, self.max_batch, len(turns)))
        ]
        await asyncio.gather(*workers)

    async def _work(self, waiting: Iterator[Turn]) -> None:
        for turn in waiting:
            if self.failed_in:
                return
            ask, encode = self._handlers[turn._message.WhichOneof("legal")]
            try:
                self._outbox.reply(turn._message.id, encode(await _outcome(ask, turn)))
            except BaseException:
                self.failed_in = self.failed_in or [turn]
                raise


async def _outcome(method: Callable[[Argument], object], argument: Argument) -> object:
    """Calls a method and awaits its result if need be, since an async bot may have plain methods too."""
    outcome = method(argument)
    return await outcome if inspect.isawaitable(outcome) else outcome
