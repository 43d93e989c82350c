"""The scenarios' strategy, as in bot.js and bot.rs. Arguments: its form, and a folder for its record."""

import asyncio
import json
import os
import sys
from datetime import timedelta
from pathlib import Path

from felt_arena import (
    Action,
    Bot,
    Card,
    Declaration,
    Finish,
    HandResult,
    MatchEnd,
    MatchStart,
    RingSeat,
    RingState,
    Rules,
    TableMove,
    Tournament,
    Turn,
    run,
)

FORM, FOLDER = sys.argv[1:]


def record(*values: object) -> None:
    with Path(FOLDER, str(os.getpid())).open("a") as file:
        print(json.dumps(values, default=lambda time: time // timedelta(milliseconds=1)), file=file)


def record_hand(what: str, view: Turn | HandResult) -> None:
    record(what, view.hand, view.table, view.seat, view.button, view.position, view.big_blind)
    record("cards", "".join(view.hole), "".join(view.board), [(card.rank, card.suit) for card in view.hole])
    record("history", [(event.seat, event.kind, event.amount, event.round) for event in view.history])
    record("opponents", [view.opponent_id(seat) for seat in range(len(view.seats))])
    seats = range(len(view.seats))
    record("up", view.rules.game, ["".join(view.up_cards(seat)) for seat in seats])
    record("threw", ["".join(view.shown_discards(seat)) for seat in seats])
    record("declared", [event.declaration for event in view.history if event.declaration])
    record("memory", view.memory.get("rolls", []))


def record_tournament(event: Tournament) -> None:
    record(
        "tournament", event.number, event.level, event.level_hands_left, event.level_time_left, event.tickets
    )
    record("field", event.entrants, event.players_left, event.registration_open, event.on_bubble)
    record("money", event.stacks, event.prizes)
    for stakes in (event.stakes, event.next_stakes):
        record("stakes", stakes.small_blind, stakes.big_blind, stakes.ante, stakes.big_blind_ante)


def roll(what: str, turn: Turn) -> int:
    """Records the turn, and returns a number below 10 that depends on the hand's earlier ones."""
    record_hand(what, turn)
    with Path(FOLDER, f"{os.getpid()}.turns").open("a") as file:
        print(turn, end="\n\n", file=file)
    record("chips", turn.round, turn.pot, turn.stack, turn.bet, turn.rules.game)
    record("legal", turn.to_call, turn.can_raise, turn.min_raise_to, turn.max_raise_to, turn.max_discards)
    record("discards", "".join(turn.discards))
    record("choice", turn.cards_to_choose, turn.discard_to, "".join(turn.down_cards))
    record("seats", [(seat.player, seat.stack, seat.bet, seat.state) for seat in turn.seats])
    if turn.tournament:
        record_tournament(turn.tournament)
    record("rng", int(turn.rng.random() * 2**53), turn.rng.below(10**15))
    rolls: list[int] = turn.memory.setdefault("rolls", [])
    rolls.append(((rolls[-1] if rolls else 0) + turn.rng.below(10)) % 10)
    if rolls[-1] % 2 == 1:
        turn.note(f"rolled {rolls[-1]} ♠")
    elif rolls[-1] == 8:
        turn.note("♠" * 1000)
    return rolls[-1]


def bet(turn: Turn) -> Action:
    match roll("bet", turn):
        case 0:
            return turn.fold()
        case 1:
            return turn.raise_clamped(turn.rng.below(3 * turn.pot))
        case 2 if turn.can_raise:
            return turn.raise_to(turn.min_raise_to)
        case 3:
            raises = turn.mix([(turn.raise_clamped(0), 0.75), (turn.raise_clamped(turn.max_raise_to), 0.25)])
            mix = turn.mix([(turn.fold(), 0.125), (turn.check_or_call(), 0.375), (raises, 0.5)])
            record("mix", [(action.kind, action.amount, int(16 * odds)) for action, odds in mix.choices])
            record("passive", int(16 * mix.probability(turn.check_or_call())))
            return mix
        case _:
            return turn.check_or_call()


def choose(what: str, turn: Turn) -> list[Card] | Action:
    """Chooses the last cards that are face down, or mixes those with the first."""
    count = turn.cards_to_choose
    first, last = turn.down_cards[:count], turn.down_cards[-count:]
    return turn.mix([(first, 0.25), (last, 0.75)]) if roll(what, turn) < 5 else last


def record_rules(rules: Rules) -> None:
    record("game", rules.game, rules.family, rules.betting, rules.seats, rules.stack, rules.draws)
    record("forced", rules.small_blind, rules.big_blind, rules.straddle, rules.ante, rules.big_blind_ante)
    record("options", rules.min_bet, rules.cap, rules.muck, rules.quads_scoop)
    record("sizes", rules.big_bet, rules.bring_in, rules.button_blind, rules.hands_each)
    record("file", rules.game_file)
    for game in rules.mix:
        record_rules(game)


class Hooks(Bot):
    def draw(self, turn: Turn) -> list[Card]:
        return turn.down_cards[: roll("draw", turn) % (turn.max_discards + 1)]

    def declare(self, turn: Turn) -> Declaration:
        return (Declaration.HIGH, Declaration.LOW, Declaration.SWING)[roll("declare", turn) % 3]

    def on_match_start(self, start: MatchStart) -> None:
        buy_in = start.buy_in
        self.most_chips = buy_in.max if buy_in else 0
        record(
            "start", start.format, start.hands, start.tables, start.player, start.max_batch, start.seed_hash
        )
        record("told", start.max_note_bytes, start.opponent_ids[:2] or (None, None))
        record("terms", start.decision_time, start.time_bank, buy_in and (buy_in.min, buy_in.max))
        record_rules(start.rules)

    def on_result(self, result: HandResult) -> None:
        record_hand("result", result)
        record("payoff", result.payoff, result.tournament)
        for seat in result.seats:
            record("showed", seat.player, seat.payoff, "".join(seat.shown), seat.declaration)

    def between_hands(self, seat: RingSeat) -> None:
        record("ring", seat.state, seat.table, seat.stack, seat.bought_in, seat.hands)
        if seat.hands >= 50:
            seat.leave()
        elif 20 <= seat.hands < 26:
            seat.sit_out()
        elif seat.state is RingState.SITTING_OUT:
            seat.pay_fee(True)
            seat.come_back()
        elif seat.stack < self.most_chips // 2:
            seat.add_chips(self.most_chips - seat.stack)

    def on_table_move(self, move: TableMove) -> None:
        record("move", move.tournament, move.table)

    def on_finish(self, finish: Finish) -> None:
        record("finish", finish.tournament, finish.place, finish.prize, finish.ticket)

    def on_match_end(self, end: MatchEnd) -> None:
        record("end", end.hands, end.chips)


class Learner(Hooks):
    def act(self, turn: Turn) -> Action:
        return bet(turn)

    def discard(self, turn: Turn) -> list[Card] | Action:
        return choose("discard", turn)

    def turn_up(self, turn: Turn) -> list[Card] | Action:
        return choose("turn_up", turn)


class Plain(Learner):
    max_tables = 1024


class Batched(Plain):
    max_batch = 7

    def act_batch(self, turns: list[Turn]) -> list[Action]:
        if turns[0].rules.family == "holdem":
            record("batch", len(turns))
        return [bet(turn) for turn in turns]


class Async(Hooks):
    max_tables = 1024
    max_in_flight = 5

    async def act(self, turn: Turn) -> Action:
        action = bet(turn)
        await asyncio.sleep(0)
        return action

    async def discard(self, turn: Turn) -> list[Card] | Action:
        return choose("discard", turn)

    async def turn_up(self, turn: Turn) -> list[Card] | Action:
        return choose("turn_up", turn)


run({"learner": Learner, "plain": Plain, "batch": Batched, "async": Async}[FORM]())
