"""The questions that the engine answers. Cards are text, such as "AsKd", or a list such as `turn.hole`."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

from ._action import CHECK_OR_CALL, FOLD, Action, Declaration, encode_declaration
from ._match import Rules, write_rules
from ._table import Event, EventKind
from ._turn import Turn
from .v1 import engine_pb2, referee_pb2, table_pb2


@dataclass(frozen=True)
class Holding:
    """One player's cards."""

    hole: Iterable[str]
    board: Iterable[str] = ""


@dataclass(frozen=True)
class Matchup:
    """Two or more players, and the cards that are known."""

    hands: Sequence[Iterable[str]]
    """Each player's cards, or range: "random", or a list such as "TT+, A2s+, KQo:0.5, 76s-54s"."""
    board: Iterable[str] = ""
    dead: Iterable[str] = ""
    samples: int = 0
    """How many deals to sample. 0 counts every deal, exactly."""
    seed: int = 0


@dataclass(frozen=True)
class TurnUp:
    """The action of turning these cards up, among the `actions` of a Situation."""

    cards: Iterable[str]


_Answer = Action | Event | TurnUp | SupportsIndex | Iterable[str]


@dataclass(frozen=True)
class Situation:
    """A hand, as far as it has gone. Seats count from the button's left."""

    rules: str | Rules | Mapping[str, Any] = "holdem"
    """A preset's name, a game file's text, `turn.rules`, or some fields: {"game": "holdem", "seats": 6}."""
    stacks: Sequence[int] = ()
    """Each seat's chips before the forced bets. By default, the rules' `stack`."""
    cards: Sequence[Iterable[str]] = ()
    """For each seat, its hole cards and then those that it gets later. Up-cards must be given."""
    board: Iterable[str] = ""
    actions: Sequence[_Answer] = ()
    """Each is "fold", "check", "call", a total to raise to, cards to throw, a TurnUp, Declaration or Action.

    An Action may be a mixed strategy. The events of a `history` will do too, and their forced bets are
    passed over.
    """
    turn: Turn | None = None
    """A turn to start from, in place of `rules` and `stacks`. `actions` then begin with the answer to it.

    `cards` are then those that each seat holds at that turn, followed by those that it gets later.
    """
    seed: int = 0
    """Another seed gives other picks from mixes, and another `rng` to the ruling's turn."""


_BETS = {"fold": FOLD, "check": CHECK_OR_CALL, "call": CHECK_OR_CALL, "check_or_call": CHECK_OR_CALL}


def write_holding(holding: Holding | Iterable[str]) -> engine_pb2.Holding:
    if isinstance(holding, Holding):
        return engine_pb2.Holding(hole="".join(holding.hole), board="".join(holding.board))
    return engine_pb2.Holding(hole="".join(holding))


def write_matchup(matchup: Matchup) -> engine_pb2.Matchup:
    if not isinstance(matchup, Matchup) or isinstance(matchup.hands, str):
        raise TypeError(f'equity() takes a list such as [Matchup(["AsKd", "QQ+"])], not one of {matchup!r}')
    return engine_pb2.Matchup(
        hands=map("".join, matchup.hands),
        board="".join(matchup.board),
        dead="".join(matchup.dead),
        samples=matchup.samples,
        seed=matchup.seed,
    )


def write_line(situation: Situation) -> engine_pb2.Line:
    if not isinstance(situation, Situation):
        raise TypeError(f"judge() takes a list such as [Situation(actions=[300])], not one of {situation!r}")
    rules = situation.rules
    turn = situation.turn
    if turn is not None:
        if not isinstance(turn, Turn):
            raise TypeError(f"a Situation's `turn` is a Turn that a bot was given, not {turn!r}")
        if rules not in (Situation.rules, turn.rules, turn.rules.game):
            raise ValueError("`turn` has the rules, so leave out `rules`")
        rules = turn.rules
    actions = [_write_action(action) for action in situation.actions if not _is_forced_bet(action)]
    # What `turn_up` returns looks like a discard, but the turn says what it answers.
    if actions and turn and turn._message.HasField("turn_up") and actions[0].action.HasField("discard"):
        actions[0].action.turn_up = actions[0].action.discard
    return engine_pb2.Line(
        rules=write_rules(rules),
        stacks=situation.stacks,
        cards=map("".join, situation.cards),
        board="".join(situation.board),
        actions=actions,
        turn=turn._message if turn else None,
        seed=situation.seed,
    )


def is_plain(line: engine_pb2.Line) -> bool:
    """Returns whether the protocol's Situation can say all that the line does."""
    return not (line.HasField("turn") or line.seed or any(action.mix for action in line.actions))


def write_situation(line: engine_pb2.Line) -> engine_pb2.Situation:
    actions = [reply.action for reply in line.actions]
    return engine_pb2.Situation(
        rules=line.rules, stacks=line.stacks, cards=line.cards, board=line.board, actions=actions
    )


def _is_forced_bet(action: object) -> bool:
    return isinstance(action, Event) and action.kind in (EventKind.ANTE, EventKind.BLIND, EventKind.BRING_IN)


def _write_action(action: _Answer) -> referee_pb2.Reply:
    if isinstance(action, Event):
        action = _action_of(action)
    if isinstance(action, str):
        if action.lower() in list(Declaration):
            return referee_pb2.Reply.FromString(encode_declaration(action.lower()))
        action = _BETS.get(action.lower(), action)
    if isinstance(action, Action):
        return referee_pb2.Reply.FromString(action._encoded)
    if isinstance(action, TurnUp):
        return referee_pb2.Reply(action=table_pb2.Action(turn_up="".join(action.cards)))
    if isinstance(action, Iterable):
        return referee_pb2.Reply(action=table_pb2.Action(discard="".join(action)))
    return referee_pb2.Reply(action=table_pb2.Action(raise_to=operator.index(action)))


def _action_of(event: Event) -> str | int:
    match event.kind:
        case EventKind.RAISE:
            return event.amount
        case EventKind.DRAW | EventKind.DISCARD:
            # A history tells how many cards were thrown, and never which.
            return "??" * event.amount
        case EventKind.TURN_UP:
            raise ValueError("an event does not tell which cards were turned up; give TurnUp(cards) for it")
        case EventKind.DECLARE:
            return str(event.declaration)
        case _:
            return str(event.kind)
