// Plays a ring game: keeps a full stack, takes a break, and goes home.

import { Bot, RingState, run } from "felt-arena";

const BREAK = { from: 30, to: 40 };
const HOME_TIME = 70;

class Regular extends Bot {
  onMatchStart(start) {
    this.fullStack = start.buyIn?.max ?? 0;
  }

  act(turn) {
    return turn.toCall <= 3 * turn.bigBlind ? turn.checkOrCall() : turn.fold();
  }

  betweenHands(seat) {
    if (seat.hands >= HOME_TIME) return seat.leave();
    if (seat.hands >= BREAK.from && seat.hands < BREAK.to) return seat.sitOut();
    if (seat.state === RingState.SITTING_OUT) {
      seat.payFee(true); // Rather than wait for the big blind.
      seat.comeBack();
    }
    if (seat.stack < this.fullStack) seat.addChips(this.fullStack - seat.stack);
  }
}

await run(new Regular());
