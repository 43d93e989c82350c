// Plays any game by its up-cards. It keeps and shows its best cards, which in a low game are the lowest.

import { Bot, Card, run } from "felt-arena";

const LOW_RANKINGS = ["ace-to-five", "deuce-to-seven"];

function bestFirst(turn, cards) {
  const sorted = cards.toSorted(Card.compare);
  return LOW_RANKINGS.includes(turn.rules.description.rankings[0].name) ? sorted : sorted.reverse();
}

class AnyGame extends Bot {
  act(turn) {
    const showing = turn.seats.flatMap((_, seat) => turn.upCards(seat));
    return turn.hole.includes(bestFirst(turn, showing)[0]) ? turn.raiseClamped(turn.pot) : turn.checkOrCall();
  }

  discard(turn) {
    return bestFirst(turn, turn.downCards).slice(-turn.cardsToChoose);
  }

  turnUp(turn) {
    return bestFirst(turn, turn.downCards).slice(0, turn.cardsToChoose);
  }
}

await run(new AnyGame());
