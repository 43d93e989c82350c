// A first bot: it bets its good hands, calls small bets with fair ones, and folds the rest.
//
// felt-arena/README.md lists all that a turn holds, and the other hooks that a bot may have.

import { type Action, Bot, type Turn, run } from "felt-arena";

import { strength } from "./strength.js";

// CHANGE THIS LINE first. The bot raises with a hand at least this strong, from 0 to 1.
const RAISE_FROM = 0.6;

class Mine extends Bot {
  // Called for each decision. Many hands are in play at once, so keep notes on one in turn.memory.
  act(turn: Turn): Action {
    const mine = strength(turn.hole, turn.board);
    // Take chances from turn.rng, and the same seed plays the same match.
    if (mine >= RAISE_FROM && turn.rng.random() < 0.9) {
      // A raise names the total for this round. This one is moved to the nearest legal amount.
      return turn.raiseClamped(turn.bet + turn.toCall + turn.pot);
    }
    // The share of the final pot that a call would pay.
    const price = turn.toCall / (turn.pot + turn.toCall);
    if (mine >= price + 0.1) {
      return turn.checkOrCall();
    }
    return turn.fold(); // checks when that is free
  }
}

await run(new Mine());
