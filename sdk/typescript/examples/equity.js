// Asks the referee's engine for its equity in many hands at once, and plays by the pot odds.

import { Bot, Engine, run, SeatState } from "felt-arena";

const engine = new Engine();

function matchup(turn) {
  const others = turn.seats.filter(({ state }, seat) => seat !== turn.seat && state !== SeatState.FOLDED);
  const hands = [turn.hole, ...others.map(() => "random")];
  return { hands, board: turn.board, samples: 500, seed: turn.rng.below(2 ** 32) };
}

function choose(turn, equity) {
  turn.note(`equity ${equity.toFixed(2)}`);
  if (equity > 0.7) return turn.raiseClamped(turn.bet + turn.toCall + turn.pot);
  return equity * (turn.pot + turn.toCall) >= turn.toCall ? turn.checkOrCall() : turn.fold();
}

class Counter extends Bot {
  games = "holdem";

  async actBatch(turns) {
    const equities = await engine.equity(turns.map(matchup));
    return turns.map((turn, index) => choose(turn, equities[index].shares[0]));
  }
}

await run(new Counter());
