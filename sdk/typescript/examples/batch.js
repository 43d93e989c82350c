// Scores many turns in one call, as a neural network on a GPU would.

import { Bot, Card, run } from "felt-arena";

const WEIGHTS = [0.5, 0.3, 0.4, -0.6];

function features(turn) {
  const [low, high] = turn.hole.toSorted(Card.compare);
  return [high.rank / 14, low.rank / 14, low.rank === high.rank ? 1 : 0, turn.toCall / turn.pot];
}

/** One linear layer. Put your network's forward pass here. */
function model(rows) {
  return rows.map((row) => row.reduce((sum, value, index) => sum + WEIGHTS[index] * value, 0));
}

function choose(turn, score) {
  if (score > 0.7) return turn.raiseClamped(turn.bet + turn.toCall + turn.pot * 0.75);
  return score > 0.2 ? turn.checkOrCall() : turn.fold();
}

class Batched extends Bot {
  games = "holdem";
  maxBatch = 128;

  actBatch(turns) {
    const scores = model(turns.map(features));
    return turns.map((turn, index) => choose(turn, scores[index]));
  }
}

await run(new Batched());
