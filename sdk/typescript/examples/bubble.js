// Plays tournaments, and tightens up on the bubble.

import { Bot, Card, Rank, run } from "felt-arena";

class Survivor extends Bot {
  games = "holdem";

  act(turn) {
    if (turn.board.length > 0) return turn.checkOrCall();
    const [low, high] = turn.hole.toSorted(Card.compare).map((card) => card.rank);
    const plays = turn.tournament?.onBubble ? low >= Rank.QUEEN : low >= Rank.NINE || low === high;
    if (!plays) return turn.fold();
    const isShort = turn.stack <= 10 * turn.bigBlind;
    return turn.raiseClamped(isShort ? turn.maxRaiseTo : 3 * turn.bigBlind);
  }

  onTableMove(move) {
    console.log(`tournament ${move.tournament}: table ${move.table}`);
  }

  onFinish(finish) {
    console.log(`tournament ${finish.tournament}: place ${finish.place}, prize ${finish.prize}`);
  }
}

await run(new Survivor());
