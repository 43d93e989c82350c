// Learns from results whether bluffing pays against this opponent.

import { Bot, run } from "felt-arena";

class Learner extends Bot {
  games = "holdem";
  bluff = { name: "bluff", hands: 1, chips: 0 };
  giveUp = { name: "give up", hands: 1, chips: 0 };

  act(turn) {
    const cards = [...turn.hole, ...turn.board];
    const isPaired = turn.hole.some((own) => cards.some((card) => card !== own && card.rank === own.rank));
    if (turn.board.length === 0 || isPaired) return turn.checkOrCall();
    if (turn.toCall > 0 || turn.memory.plan) return turn.fold();
    const plan = turn.rng.random() < 0.1 ? turn.rng.choice([this.bluff, this.giveUp]) : this.bestPlan();
    turn.memory.plan = plan;
    turn.note(plan.name);
    return plan === this.bluff ? turn.raiseClamped(turn.pot) : turn.checkOrCall();
  }

  onResult({ memory: { plan }, payoff }) {
    if (!plan) return;
    plan.hands += 1;
    plan.chips += payoff;
  }

  onMatchEnd(end) {
    console.log(`after ${end.hands} hands, the best plan without a pair is to ${this.bestPlan().name}`);
  }

  bestPlan() {
    const { bluff, giveUp } = this;
    return bluff.chips / bluff.hands >= giveUp.chips / giveUp.hands ? bluff : giveUp;
  }
}

await run(new Learner());
