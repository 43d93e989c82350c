// Plays Kkamkkami: draws to a low or to its pairs, and declares for what it made.

import { Bot, Declaration, Rank, run } from "felt-arena";

/** One card of each rank from the ace to the eight. */
function lowCards(hole) {
  const low = hole.filter((card) => card.rank <= Rank.EIGHT || card.rank === Rank.ACE);
  return low.filter((card) => card === low.find((other) => other.rank === card.rank));
}

function pairedCards(hole) {
  return hole.filter((card) => hole.some((other) => other !== card && other.rank === card.rank));
}

class Kkamkkami extends Bot {
  games = "kkamkkami";

  act(turn) {
    const paired = pairedCards(turn.hole).length;
    if (lowCards(turn.hole).length === 5 || paired >= 3) return turn.raiseClamped(turn.maxRaiseTo);
    const hasDrawsLeft = turn.round < turn.rules.draws.length;
    return hasDrawsLeft || paired > 0 ? turn.checkOrCall() : turn.fold();
  }

  draw(turn) {
    const [paired, low] = [pairedCards(turn.hole), lowCards(turn.hole)];
    const keep = paired.length >= low.length ? paired : low;
    return turn.hole.filter((card) => !keep.includes(card)).slice(0, turn.maxDiscards);
  }

  declare(turn) {
    return pairedCards(turn.hole).length > 0 ? Declaration.HIGH : Declaration.LOW;
  }
}

await run(new Kkamkkami());
