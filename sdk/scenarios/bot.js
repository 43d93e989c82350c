// The scenarios' strategy, as in bot.py and bot.rs. Arguments: its form, and a folder for its record.

import { appendFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";

import { Bot, Declaration, RingState, run } from "felt-arena";

const [form, folder] = process.argv.slice(2);

function record(...values) {
  appendFileSync(`${folder}/${process.pid}`, `${JSON.stringify(values)}\n`);
}

function recordHand(what, view) {
  record(what, view.hand, view.table, view.seat, view.button, view.position, view.bigBlind);
  record(
    "cards",
    view.hole.join(""),
    view.board.join(""),
    view.hole.map((card) => [card.rank, card.suit]),
  );
  record(
    "history",
    view.history.map((event) => [event.seat, event.kind, event.amount, event.round]),
  );
  record(
    "opponents",
    view.seats.map((_, seat) => view.opponentId(seat)),
  );
  record(
    "up",
    view.rules.game,
    view.seats.map((_, seat) => view.upCards(seat).join("")),
  );
  record(
    "threw",
    view.seats.map((_, seat) => view.shownDiscards(seat).join("")),
  );
  record(
    "declared",
    view.history.flatMap((event) => event.declaration ?? []),
  );
  record("memory", view.memory.rolls ?? []);
}

function recordTournament(event) {
  record("tournament", event.number, event.level, event.levelHandsLeft, event.levelTimeLeftMs, event.tickets);
  record("field", event.entrants, event.playersLeft, event.registrationOpen, event.onBubble);
  record("money", event.stacks, event.prizes);
  for (const stakes of [event.stakes, event.nextStakes]) {
    record("stakes", stakes.smallBlind, stakes.bigBlind, stakes.ante, stakes.bigBlindAnte);
  }
}

/** Records the turn, and returns a number below 10 that depends on the hand's earlier ones. */
function roll(what, turn) {
  recordHand(what, turn);
  appendFileSync(`${folder}/${process.pid}.turns`, `${turn}\n\n`);
  record("chips", turn.round, turn.pot, turn.stack, turn.bet, turn.rules.game);
  record("legal", turn.toCall, turn.canRaise, turn.minRaiseTo, turn.maxRaiseTo, turn.maxDiscards);
  record("discards", turn.discards.join(""));
  record("choice", turn.cardsToChoose, turn.discardTo, turn.downCards.join(""));
  record(
    "seats",
    turn.seats.map((seat) => [seat.player, seat.stack, seat.bet, seat.state]),
  );
  if (turn.tournament) recordTournament(turn.tournament);
  record("rng", turn.rng.random() * 2 ** 53, turn.rng.below(10 ** 15));
  const rolls = (turn.memory.rolls ??= []);
  rolls.push(((rolls.at(-1) ?? 0) + turn.rng.below(10)) % 10);
  if (rolls.at(-1) % 2 === 1) turn.note(`rolled ${rolls.at(-1)} ♠`);
  else if (rolls.at(-1) === 8) turn.note("♠".repeat(1000));
  return rolls.at(-1);
}

function bet(turn) {
  const rolled = roll("bet", turn);
  if (rolled === 0) return turn.fold();
  if (rolled === 1) return turn.raiseClamped(turn.rng.below(3 * turn.pot));
  if (rolled === 2 && turn.canRaise) return turn.raiseTo(turn.minRaiseTo);
  if (rolled !== 3) return turn.checkOrCall();
  const raises = turn.mix([
    [turn.raiseClamped(0), 0.75],
    [turn.raiseClamped(turn.maxRaiseTo), 0.25],
  ]);
  const mix = turn.mix([
    [turn.fold(), 0.125],
    [turn.checkOrCall(), 0.375],
    [raises, 0.5],
  ]);
  record(
    "mix",
    mix.choices.map(([action, odds]) => [action.kind, action.amount, 16 * odds]),
  );
  record("passive", 16 * mix.probability(turn.checkOrCall()));
  return mix;
}

/** Chooses the last cards that are face down, or mixes those with the first. */
function choose(what, turn) {
  const { cardsToChoose, downCards } = turn;
  const [first, last] = [downCards.slice(0, cardsToChoose), downCards.slice(-cardsToChoose)];
  if (roll(what, turn) >= 5) return last;
  return turn.mix([
    [first, 0.25],
    [last, 0.75],
  ]);
}

function recordRules(rules) {
  record("game", rules.game, rules.family, rules.betting, rules.seats, rules.stack, rules.draws);
  record("forced", rules.smallBlind, rules.bigBlind, rules.straddle, rules.ante, rules.bigBlindAnte);
  record("options", rules.minBet, rules.cap, rules.muck, rules.quadsScoop);
  record("sizes", rules.bigBet, rules.bringIn, rules.buttonBlind, rules.handsEach);
  record("file", rules.description?.file ?? rules.game);
  rules.mix.forEach(recordRules);
}

class Learner extends Bot {
  act(turn) {
    return bet(turn);
  }

  draw(turn) {
    return turn.downCards.slice(0, roll("draw", turn) % (turn.maxDiscards + 1));
  }

  discard(turn) {
    return choose("discard", turn);
  }

  turnUp(turn) {
    return choose("turn_up", turn);
  }

  declare(turn) {
    return [Declaration.HIGH, Declaration.LOW, Declaration.SWING][roll("declare", turn) % 3];
  }

  onMatchStart({ rules, buyIn, ...start }) {
    this.mostChips = buyIn?.max;
    record("start", start.format, start.hands, start.tables, start.player, start.maxBatch, start.seedHash);
    record("told", start.maxNoteBytes, [start.opponentIds[0], start.opponentIds[1]]);
    record("terms", start.decisionTimeMs, start.timeBankMs, buyIn && [buyIn.min, buyIn.max]);
    recordRules(rules);
  }

  onResult(result) {
    recordHand("result", result);
    record("payoff", result.payoff, result.tournament);
    for (const seat of result.seats) {
      record("showed", seat.player, seat.payoff, seat.shown.join(""), seat.declaration);
    }
  }

  betweenHands(seat) {
    record("ring", seat.state, seat.table, seat.stack, seat.boughtIn, seat.hands);
    if (seat.hands >= 50) {
      seat.leave();
    } else if (seat.hands >= 20 && seat.hands < 26) {
      seat.sitOut();
    } else if (seat.state === RingState.SITTING_OUT) {
      seat.payFee(true);
      seat.comeBack();
    } else if (seat.stack < this.mostChips / 2) {
      seat.addChips(this.mostChips - seat.stack);
    }
  }

  onTableMove(move) {
    record("move", move.tournament, move.table);
  }

  onFinish(finish) {
    record("finish", finish.tournament, finish.place, finish.prize, finish.ticket);
  }

  onMatchEnd(end) {
    record("end", end.hands, end.chips);
  }
}

class Plain extends Learner {
  maxTables = 1024;
}

class Batched extends Plain {
  maxBatch = 7;

  actBatch(turns) {
    if (turns[0].rules.family === "holdem") record("batch", turns.length);
    return turns.map(bet);
  }
}

class Async extends Plain {
  maxInFlight = 5;

  async act(turn) {
    const action = bet(turn);
    await setImmediate();
    return action;
  }

  async discard(turn) {
    return choose("discard", turn);
  }

  async turnUp(turn) {
    return choose("turn_up", turn);
  }
}

await run(new { learner: Learner, plain: Plain, batch: Batched, async: Async }[form]());
