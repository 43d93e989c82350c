"""The referee's own rules, over the `Engine` service."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ._engine_calls import LocalCalls, RemoteCalls
from ._match import Rules, read_rules
from ._questions import (
    Holding,
    Matchup,
    Situation,
    is_plain,
    write_holding,
    write_line,
    write_matchup,
    write_situation,
)
from ._turn import Turn, read_turns
from ._view import Tables
from .v1 import engine_pb2


@dataclass(frozen=True)
class Ranked:
    """A holding's place in a ranking."""

    strength: int
    """The rank of the holding, from 1. The greater wins, in low games too, and equals tie.

    It is 0 if the holding does not meet a game's qualifier.
    """
    name: str
    """The hand's name as a player would say it, such as "full house, kings full of nines"."""
    low_strength: int = 0
    """In a game with a split pot, the strength for the low half."""
    low_name: str = ""


@dataclass(frozen=True)
class Equities:
    """The result of a Matchup."""

    shares: tuple[float, ...]
    """Each player's mean share of the pot."""
    deals: int
    """The deals that were counted or sampled."""


@dataclass(frozen=True)
class Ruling:
    """The state of a hand after a Situation's actions."""

    turn: Turn | None
    """The next turn, as a bot would get it, or None once the hand is over."""
    payoffs: tuple[int, ...]
    """Once the hand is over, each seat's chips won less chips put in."""


class Engine:
    """Ranks cards, counts equities and judges hands. Each call takes a list, and answers in its order.

    A call costs far more than a question, so ask many at once. Calls block, and threads may share an Engine.
    """

    def __init__(self, address: str | None = None) -> None:
        """Connects to `address`, or else to `ARENA_ADDRESS`. Only that one is sent `ARENA_TOKEN`.

        With neither, it answers in this process, which needs the package felt-arena-sim.
        """
        referee, token = (os.environ.get(name, "").strip() for name in ("ARENA_ADDRESS", "ARENA_TOKEN"))
        address = (address or referee).strip()
        self._calls = RemoteCalls(address, token if address == referee else "") if address else LocalCalls()

    def rank(
        self,
        holdings: Iterable[Holding | Iterable[str]],
        ranking: str = "high",
        *,
        game: str | Rules | None = None,
    ) -> list[Ranked]:
        """Ranks holdings by "high", "omaha", "ace-to-five", "deuce-to-seven", "badugi" or "badugi-high".

        With a `game`, which is given as in `equity`, they are ranked by that game's own rankings instead.
        Bare cards will do for a holding, unless a set number of hole cards must play, as in Omaha.
        """
        if game is not None:
            if ranking != "high":
                raise ValueError("`game` has the rankings, so leave out `ranking`")
            ranking = f"game:{_game_text(game)}"
        call = engine_pb2.RankRequest(ranking=ranking, holdings=map(write_holding, _require_list(holdings)))
        answer = self._calls.call("Rank", call)
        return [Ranked(each.strength, each.name, each.low_strength, each.low_name) for each in answer.ranked]

    def equity(self, matchups: Iterable[Matchup], game: str | Rules = "holdem") -> list[Equities]:
        """Returns each player's share of the pot, if all stay in to the showdown.

        `game` is a preset's name, the text of a game file, or `turn.rules`.
        """
        call = engine_pb2.EquityRequest(
            game=_game_text(game), matchups=map(write_matchup, _require_list(matchups))
        )
        answer = self._calls.call("Equity", call)
        return [Equities(tuple(each.shares), each.deals) for each in answer.equities]

    def judge(self, situations: Iterable[Situation]) -> list[Ruling]:
        """Returns what is legal after each situation's actions, or who gets what."""
        lines = [write_line(situation) for situation in _require_list(situations)]
        # Every version of the engine has Judge, so that is used wherever it will do.
        if all(map(is_plain, lines)):
            answer = self._calls.call(
                "Judge", engine_pb2.JudgeRequest(situations=map(write_situation, lines))
            )
        else:
            answer = self._calls.call("JudgeLines", engine_pb2.JudgeLinesRequest(lines=lines))
        return [_read_ruling(ruling) for ruling in answer.rulings]

    def close(self) -> None:
        self._calls.close()

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _game_text(game: str | Rules) -> str:
    return game.game_file if isinstance(game, Rules) else game


def _require_list(questions: Iterable[Any]) -> Iterable[Any]:
    if isinstance(questions, str) or not isinstance(questions, Iterable):
        raise TypeError(f"the engine takes a list of questions; write [{questions!r}]")
    return questions


def _read_ruling(ruling: engine_pb2.Ruling) -> Ruling:
    if not ruling.HasField("turn"):
        return Ruling(None, tuple(ruling.payoffs))
    return Ruling(next(read_turns([ruling.turn], Tables(read_rules(ruling.rules), {}))), ())
