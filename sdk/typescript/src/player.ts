// Asks a bot for its answers.

import { inspect } from "node:util";

import { asBet, Declaration, WrongAnswer } from "./action.js";
import type { Bot, ChoosesCards } from "./bot.js";
import { isIterable } from "./cards.js";
import type { Outbox } from "./outbox.js";
import type { HandResult } from "./result.js";
import type { Turn } from "./turn.js";

/** Calls a bot's methods, and puts its answers in the outbox. */
export class Player {
  /** The hands that the bot is working on, or was when it threw. */
  busyWith: (Turn | HandResult)[] = [];
  readonly #bot: Bot;
  readonly #outbox: Outbox;
  #hasFailed = false;

  constructor(bot: Bot, outbox: Outbox) {
    this.#bot = bot;
    this.#outbox = outbox;
  }

  async reportResult(result: HandResult): Promise<void> {
    this.busyWith = [result];
    await this.#bot.onResult?.(result);
    this.busyWith = [];
  }

  /** Answers the turns of a batch. `maxBatch` is how many the host lets the bot work on together. */
  async answer(turns: Turn[], maxBatch: number): Promise<void> {
    if (!this.#bot.actBatch) return this.#answerEach(turns, maxBatch);
    // When time runs out, the referee blames the first `maxBatch` open turns, so go by the same groups.
    for (let first = 0; first < turns.length && !this.#outbox.isLost; first += maxBatch) {
      const group = turns.slice(first, first + maxBatch);
      const bets = group.filter((turn) => turn.due === "bet");
      const others = group.filter((turn) => turn.due !== "bet");
      if (others.length > 0) await this.#answerEach(others, maxBatch);
      if (bets.length > 0) await this.#answerTogether(bets);
    }
  }

  async #answerEach(turns: Turn[], maxBatch: number): Promise<void> {
    const waiting = turns.values();
    const length = Math.min(this.#bot.maxInFlight ?? 1, maxBatch, turns.length);
    await (length === 1
      ? this.#work(waiting)
      : Promise.all(Array.from({ length }, () => this.#work(waiting))));
    this.busyWith = [];
  }

  async #work(waiting: Iterable<Turn>): Promise<void> {
    for (const turn of waiting) {
      if (this.#hasFailed || this.#outbox.isLost) return;
      this.busyWith[0] = turn;
      try {
        let answer = this.#ask(turn);
        // A plain answer is not awaited: that would cost more than all the rest.
        if (isPromise(answer)) answer = await answer;
        this.#outbox.reply(turn.id, turn.due && turn.asAction(answer), turn.noted);
      } catch (error) {
        if (!this.#hasFailed) this.busyWith = [turn];
        this.#hasFailed = true;
        throw error;
      }
    }
  }

  #ask(turn: Turn): unknown {
    const bot = this.#bot;
    if (turn.due === "bet") return bot.act?.(turn);
    if (turn.due === "draw") return bot.draw ? bot.draw(turn) : [];
    if (turn.due === "declare") return bot.declare ? bot.declare(turn) : Declaration.HIGH;
    if (turn.due === "discard" || turn.due === "turnUp")
      return chooseCards(bot as ChoosesCards, turn.due, turn);
  }

  async #answerTogether(turns: Turn[]): Promise<void> {
    this.busyWith = turns;
    const answer = await this.#bot.actBatch?.([...turns]);
    if (!isIterable(answer)) {
      throw new WrongAnswer(
        `actBatch() returned ${inspect(answer)}; return a list with an action for each turn`,
      );
    }
    const actions = [...answer];
    if (actions.length !== turns.length) {
      throw new WrongAnswer(`actBatch() returned ${actions.length} actions for ${turns.length} turns`);
    }
    turns.forEach((turn, index) => {
      this.busyWith = [turn];
      this.#outbox.reply(turn.id, asBet(actions[index]), turn.noted);
    });
    this.busyWith = [];
  }
}

function chooseCards(bot: ChoosesCards, method: keyof ChoosesCards, turn: Turn): unknown {
  return typeof bot[method] === "function" ? bot[method](turn) : turn.downCards.slice(0, turn.cardsToChoose);
}

function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}
