"""A turn in words, complete enough to be a language model's whole prompt.

Every SDK writes the same text, so a change here is one in `describe.rs` and `describe.ts` too.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby

from ._cards import read_cards
from ._description import Description
from ._match import Betting, Rules
from ._table import Event, EventKind, has_blinds, position_name, read_history
from .v1 import formats_pb2, table_pb2

_STREETS = ("pre-flop", "flop", "turn", "river")
_FAMILIES = {
    "holdem": "Each player has 2 cards, and all share a board of 5. The best high hand of any 5 wins.",
    "omaha": "Each player has 4 cards, and all share a board of 5. "
    "The best high hand of exactly 2 own cards and 3 of the board wins.",
    "draw": "Each player has 5 cards. The best high hand wins.",
    "lowball": "Each player has 5 cards. "
    "The lowest hand wins; aces are low, and straights and flushes do not count.",
    "deuce-to-seven": "Each player has 5 cards. "
    "The lowest hand wins; aces are high, and straights and flushes count.",
    "kkamkkami": "Each player has 5 cards, and declares high, low or swing at the end. "
    "The best high hand and the best ace-to-five low split the pot.",
    "badugi": "Each player has 4 cards. "
    "The most cards of different ranks and suits win, and then the lowest; aces are low.",
    "badugi-high": "Each player has 4 cards. "
    "The most cards of different ranks and suits win, and then the highest; aces are high.",
    "badugi-hilo": "Each player has 4 cards, and declares high, low or swing at the end. "
    "The best high badugi and the best low badugi split the pot, "
    "but A-2-3-4 or J-Q-K-A in four suits takes it all.",
}
_STATES = {table_pb2.SEAT_STATE_ALL_IN: ", all-in", table_pb2.SEAT_STATE_FOLDED: ", folded"}
_EVENT_TEXTS = {
    EventKind.ANTE: "antes {}",
    EventKind.BLIND: "posts {}",
    EventKind.FOLD: "folds",
    EventKind.CHECK: "checks",
    EventKind.CALL: "calls {}",
    EventKind.RAISE: "raises to {}",
    EventKind.DRAW: "draws {}",
    EventKind.BRING_IN: "brings it in for {}",
    EventKind.DISCARD: "discards {}",
    EventKind.TURN_UP: "turns up {}",
    EventKind.UNKNOWN: "acts",
}
_DESTINATIONS = {table_pb2.DESTINATION_VIEW: "in view of all", table_pb2.DESTINATION_BOARD: "onto the board"}


def describe_turn(turn: table_pb2.Turn, rules: Rules) -> str:
    lines = _game(turn, rules) + _cards_and_chips(turn, rules) + _history(turn, rules) + _legal_actions(turn)
    return "\n".join(lines)


def _own_description(rules: Rules) -> Description | None:
    """Returns the referee's description, for a game that its family's name does not describe."""
    return None if rules.family in _FAMILIES else rules.description


def _game(turn: table_pb2.Turn, rules: Rules) -> list[str]:
    lines = [f"Game: {rules.game} poker, {_betting(turn, rules)}"]
    if rules.family in _FAMILIES:
        scoop = " Four of a kind or better takes it all." if rules.quads_scoop else ""
        lines.append(f"Rules: {_FAMILIES[rules.family]}{scoop}")
    if description := _own_description(rules):
        lines.append(f"Rules: {description.summary}")
    elif rules.draws:
        lines.append(f"Most cards to throw in each draw: {_listed(rules.draws)}")
    lines.append(f"Stakes: {_stakes(turn, rules)}")
    if turn.tournament.number:
        lines.append(_tournament(turn.tournament))
    if turn.hand:
        lines.append(f"Hand: {turn.hand}")
    return lines


def _betting(turn: table_pb2.Turn, rules: Rules) -> str:
    if rules.betting is not Betting.FIXED_LIMIT:
        return rules.betting
    big_bet = _at_this_level(turn, rules, rules.big_bet) if rules.big_bet else 2 * turn.big_blind
    sizes = f"{turn.big_blind} and later {big_bet}"
    return f"fixed-limit, with bets of {sizes}, at most {rules.cap} in a round"


def _at_this_level(turn: table_pb2.Turn, rules: Rules, chips: int) -> int:
    """Returns an amount of the rules at this hand's level, which in a tournament may be higher."""
    return chips * turn.big_blind // max(rules.min_bet, 1)


def _forced_bet(turn: table_pb2.Turn, rules: Rules, kind: table_pb2.EventKind, chips: int) -> int:
    """Returns a forced bet at this hand's level. It is read from the history, as the rules may round it."""
    if turn.tournament.number:
        has_chips = {index for index, seat in enumerate(turn.seats) if seat.stack > 0}
        for event in turn.history:
            if event.kind == kind and event.seat in has_chips:
                return event.amount
    return _at_this_level(turn, rules, chips)


def _stakes(turn: table_pb2.Turn, rules: Rules) -> str:
    if _own_description(rules) and not has_blinds(turn, rules):
        # Such a game does not post a level's blinds. Its own amounts rise with them.
        own = [
            ("ante", table_pb2.EVENT_KIND_ANTE, rules.ante),
            ("bring-in", table_pb2.EVENT_KIND_BRING_IN, rules.bring_in),
            ("button blind", table_pb2.EVENT_KIND_BLIND, rules.button_blind),
        ]
        return _listed(
            f"{name} {_forced_bet(turn, rules, kind, chips)}" for name, kind, chips in own if chips > 0
        )
    level = turn.tournament.stakes if turn.tournament.number else rules
    bets = {
        "small blind": level.small_blind,
        "big blind": level.big_blind,
        "straddle": rules.straddle,
        "ante": level.ante,
        "big-blind ante": level.big_blind_ante,
    }
    return _listed(f"{name} {chips}" for name, chips in bets.items() if chips > 0)


def _tournament(tournament: formats_pb2.Tournament) -> str:
    """Describes the tournament, without the time that is left of a level, which differs from run to run."""
    field = f"{tournament.players_left} of {tournament.entrants} players left"
    prizes = f"; prizes from first place down: {_listed(tournament.prizes)}" if tournament.prizes else ""
    return f"Tournament: level {tournament.level}, {field}{prizes}"


def _cards_and_chips(turn: table_pb2.Turn, rules: Rules) -> list[str]:
    round_name = _round_name(rules, turn.round)
    is_described = _own_description(rules) is not None
    if not is_described and rules.draws and turn.round > 0:
        after = "" if turn.HasField("draw") else "after "
        round_name = f"{after}{round_name} of {len(rules.draws)}"
    lines = [
        f"Round: {round_name}",
        f"You are {_position(turn, rules, turn.seat)}, holding {turn.hole or 'unknown cards'}",
    ]
    if turn.board if is_described else not rules.draws:
        lines.append(f"Board: {turn.board or 'none'}")
    if turn.discards if is_described else rules.draws:
        lines.append(f"Your discards: {turn.discards or 'none'}")
    lines += [f"Pot: {turn.pot}, with this round's bets", "Players, from the button's left:"]
    for index, seat in enumerate(turn.seats):
        you = " (you)" if index == turn.seat else ""
        state = _STATES.get(seat.state, "")
        for label, texts in (("showing", turn.up_cards), ("threw", turn.shown_discards)):
            if cards := _of_seat(texts, index):
                state += f", {label} {cards}"
        lines.append(f"  {_position(turn, rules, index)}{you}: stack {seat.stack}, bet {seat.bet}{state}")
    return lines


def _of_seat(texts: Sequence[str], seat: int) -> str:
    return texts[seat] if seat < len(texts) else ""


def _history(turn: table_pb2.Turn, rules: Rules) -> list[str]:
    lines = ["Play so far:"]
    for number, events in groupby(read_history(turn.history), key=lambda event: event.round):
        texts = []
        has_bet = False
        for event in events:
            texts.append(f"{_position(turn, rules, event.seat)} {_event_text(event, has_bet)}")
            has_bet |= event.kind in (EventKind.BLIND, EventKind.BRING_IN, EventKind.RAISE)
        lines.append(f"  {_round_name(rules, number)}: {_listed(texts)}")
    return lines


def _event_text(event: Event, has_bet: bool) -> str:
    if event.kind is EventKind.RAISE and not has_bet:
        return f"bets {event.amount}"
    if event.kind is EventKind.DRAW and event.amount == 0:
        return "stands pat"
    if event.kind is EventKind.DECLARE:
        return f"declares {event.declaration or '?'}"
    return _EVENT_TEXTS[event.kind].format(event.amount)


def _legal_actions(turn: table_pb2.Turn) -> list[str]:
    lines = []
    match turn.WhichOneof("legal"):
        case "bet":
            lines.append(f"To call: {turn.bet.to_call}")
            actions = _bets(turn)
        case "draw":
            actions = ["stand pat", f"throw up to {turn.draw.max_cards} of your cards, and draw as many"]
        case "declare":
            swing = "declare swing, which takes the whole pot if it wins both ways outright"
            actions = ["declare high", "declare low", swing]
        case "discard":
            destination = _DESTINATIONS.get(turn.discard.to, "unseen")
            actions = [f"discard exactly {turn.discard.cards} of {_down_cards(turn)}, {destination}"]
        case "turn_up":
            actions = [f"turn up exactly {turn.turn_up.cards} of {_down_cards(turn)}"]
        case _:
            return []
    return [*lines, "Legal actions:", *(f"  {action}" for action in actions)]


def _down_cards(turn: table_pb2.Turn) -> str:
    up_cards = read_cards(_of_seat(turn.up_cards, turn.seat))
    return "".join(card for card in read_cards(turn.hole) if card not in up_cards)


def _bets(turn: table_pb2.Turn) -> list[str]:
    legal = turn.bet
    own = turn.seats[turn.seat]
    actions = ["check"]
    if legal.to_call:
        actions = ["fold", f"call {legal.to_call}{_all_in(legal.to_call == own.stack)}"]
    if legal.min_raise_to > 0:
        has_bet = legal.to_call > 0 or any(seat.bet > 0 for seat in turn.seats)
        verb = "raise to" if has_bet else "bet"
        least, most = legal.min_raise_to, legal.max_raise_to
        amount = most if least == most else f"any amount from {least} to {most}"
        actions.append(f"{verb} {amount}{_all_in(most == own.stack + own.bet)}, as your total for this round")
    return actions


def _all_in(is_all_in: bool) -> str:
    return " (all-in)" if is_all_in else ""


def _position(turn: table_pb2.Turn, rules: Rules, seat: int) -> str:
    """Names a seat, or returns "?" for one that the table does not have, as may be in a spot's file."""
    return position_name(seat, len(turn.seats), has_blinds(turn, rules)) if seat < len(turn.seats) else "?"


def _round_name(rules: Rules, number: int) -> str:
    description = _own_description(rules)
    if description and number < len(description.round_names):
        return description.round_names[number]
    if rules.draws:
        return f"draw {number}" if number else "pre-draw"
    return _STREETS[number] if number < len(_STREETS) else f"round {number}"


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items)) or "none"
