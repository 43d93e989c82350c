// Waits on a slow service, such as a language model, for many turns at once.

import { setTimeout } from "node:timers/promises";

import { Bot, run } from "felt-arena";

/** Stands in for a request over the network. */
async function askModel(prompt) {
  await setTimeout(5);
  return prompt.includes("holding A") ? "raise" : "call";
}

class Asker extends Bot {
  games = "holdem";
  maxInFlight = 32;

  async act(turn) {
    const answer = await askModel(`${turn}\nAnswer fold, call or raise.`);
    turn.note(`the model said ${answer}`);
    if (answer === "raise") return turn.raiseClamped(turn.minRaiseTo);
    return answer === "call" ? turn.checkOrCall() : turn.fold();
  }
}

await run(new Asker());
