"""A bot that is a function on the arrays of `felt_arena_sim`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeGuard

from ._action import Action, any_answer
from ._bot import Bot, overrides
from ._match import MatchStart
from ._player import Player
from ._stream import Outbox
from ._turn import Turn, read_turns
from ._view import Tables
from .v1 import referee_pb2, table_pb2

if TYPE_CHECKING:
    from felt_arena_sim._arguments import GameLike, GameOptions
    from felt_arena_sim._for_sdk import Policy
    from typing_extensions import Unpack


class PolicyBot(Bot):
    """Plays a policy that was trained on `felt_arena_sim.Tables`, and gives it the same arrays in a match."""

    def __init__(self, policy: Policy, game: GameLike = "holdem", **options: Unpack[GameOptions]) -> None:
        """`policy(observations, masks)` returns an action for each row, or a row of probabilities for each.

        `game` and `options`, such as `seats` and `bets`, must be those of the training.
        """
        try:
            from felt_arena_sim import Game, _for_sdk
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError("a PolicyBot needs felt-arena-sim; `pip install ./sdk/sim`") from error
        if not callable(policy):
            raise TypeError(f"PolicyBot() takes a function of observations and masks, not {policy!r}")
        if overrides(self, "act", PolicyBot) and not overrides(self, "act_batch", PolicyBot):
            raise TypeError("a PolicyBot bets through act_batch(), so override that in place of act()")
        self._sim = _for_sdk
        self._policy = policy
        self._game = Game.of(game, **options)

    def on_match_start(self, start: MatchStart) -> None:
        rules = start.rules
        files = [game.game_file for game in rules.mix or [rules]]
        self._sim.check_match(self._game, rules.game, files, rules.seats)

    def act_batch(self, turns: list[Turn]) -> list[Action]:
        messages = [turn._message.SerializeToString() for turn in turns]
        _, replies = self._sim.answer_turns(self._game, self._policy, messages)
        return [any_answer(reply) for reply in replies]

    def act(self, turn: Turn) -> Action:
        return self.act_batch([turn])[0]

    # The policy's actions cover every kind of turn.
    draw = discard = turn_up = declare = act


def is_plain_policy(bot: Bot) -> TypeGuard[PolicyBot]:
    """Returns whether the bot's policy answers every turn, with no code of the author's in between."""
    methods = ("act_batch", "act", "draw", "discard", "turn_up", "declare")
    return isinstance(bot, PolicyBot) and not any(overrides(bot, name, PolicyBot) for name in methods)


class PolicyPlayer(Player):
    """A Player that passes turns to the native code as they came, since a `Turn` takes long to make."""

    _bot: PolicyBot

    def __init__(self, bot: PolicyBot, outbox: Outbox) -> None:
        super().__init__(bot, outbox)
        self._encoded_turns: list[bytes] = []

    def receive(self, responses: Iterator[bytes]) -> referee_pb2.PlayResponse | None:
        if (response := next(responses, None)) is None:
            return None
        rest, self._encoded_turns = self._bot._sim.take_turns(response)
        return referee_pb2.PlayResponse.FromString(rest)

    def answer(self, batch: referee_pb2.Batch, tables: Tables) -> bool:
        bot, turns, reply = self._bot, self._encoded_turns, self._outbox.reply
        # When time runs out, the referee blames the first `max_batch` open turns, so go by the same groups.
        for start in range(0, len(turns), self.max_batch):
            group = turns[start : start + self.max_batch]
            try:
                turn_ids, actions = bot._sim.answer_turns(bot._game, bot._policy, group)
            except BaseException:
                self.failed_in = list(read_turns(map(table_pb2.Turn.FromString, group), tables))
                raise
            for turn_id, action in zip(turn_ids, actions, strict=True):
                reply(turn_id, action)
        return bool(turns)
