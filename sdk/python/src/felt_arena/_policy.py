"""A bot that is a function on the arrays of `felt_arena_sim`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._action import Action, any_answer
from ._bot import Bot
from ._match import MatchStart
from ._turn import Turn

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
        self._sim = _for_sdk
        self._policy = policy
        self._game = Game.of(game, **options)

    def on_match_start(self, start: MatchStart) -> None:
        rules = start.rules
        files = [game.game_file for game in rules.mix or [rules]]
        self._sim.check_match(self._game, rules.game, files, rules.seats)

    def act_batch(self, turns: list[Turn]) -> list[Action]:
        messages = [turn._message.SerializeToString() for turn in turns]
        return [any_answer(reply) for reply in self._sim.answer_turns(self._game, self._policy, messages)]

    def act(self, turn: Turn) -> Action:
        return self.act_batch([turn])[0]

    # The policy's actions cover every kind of turn.
    draw = discard = turn_up = declare = act
