// The class that an author fills in.

import { inspect } from "node:util";

import type { Action, Declaration } from "./action.js";
import type { Cards } from "./cards.js";
import type { Fault, MatchEnd, MatchStart } from "./match.js";
import type { HandResult } from "./result.js";
import type { RingSeat } from "./ring.js";
import type { Finish, TableMove } from "./tournament.js";
import type { Turn } from "./turn.js";
import type { AnyMemory } from "./view.js";

const FAULTS_PRINTED = 20;
const DEFAULT_MAX_TABLES = 1024;
const EVERY_GAME = "described";

type MaybeAsync<T> = T | PromiseLike<T>;

/**
 * A poker bot. Give it an `act`, or an `actBatch`; the rest is optional. Any method may be `async`.
 *
 * A bot has many hands in play at once, so what belongs to one hand goes in `turn.memory`, not on `this`. `Memory`
 * is the type of that. A bot may also have the methods of `ChoosesCards`.
 */
export class Bot<Memory = AnyMemory> {
  // The settings are only declared, so that a subclass may give each as a field or as a getter.

  /** The games that the bot plays: a game ("holdem-limit"), a family ("holdem"), or a list. The default is all. */
  declare games?: string | readonly string[];
  /** The most hands in play at once. The default is 1024, or 1 for a bot that has an `onResult`. */
  declare maxTables?: number;
  /** The most turns in one call of `actBatch`. The default is 256, and the host may grant fewer. */
  declare maxBatch?: number;
  /** The most turns that an async bot works on at once. The default is 1, and the host may grant fewer. */
  declare maxInFlight?: number;
  /** The bot's version, in up to 40 characters. The default is the value of ARENA_VERSION. */
  declare version?: string;
  #faultsSeen = 0;

  /** Answers a betting turn. */
  act?(turn: Turn<Memory>): MaybeAsync<Action>;
  /** Answers many betting turns together, in their order. It replaces `act`. */
  actBatch?(turns: Turn<Memory>[]): MaybeAsync<Iterable<Action>>;
  /** Returns up to `turn.maxDiscards` cards to throw, or a `turn.mix`. Without this method the bot stands pat. */
  draw?(turn: Turn<Memory>): MaybeAsync<Cards | Action>;
  /** Returns the side of the pot to play for, or a `turn.mix`. Without this method the bot declares high. */
  declare?(turn: Turn<Memory>): MaybeAsync<Declaration | Action>;
  /** Called before the first turn of each match. */
  onMatchStart?(start: MatchStart): MaybeAsync<void>;
  /** Called after each hand. A bot that has this is learning: see `maxTables`. */
  onResult?(result: HandResult<Memory>): MaybeAsync<void>;
  /** Called in a ring game, before the first hand and between hands, for the bot to make requests. */
  betweenHands?(seat: RingSeat): MaybeAsync<void>;
  /** Called in a tournament, when the bot gets its first seat and whenever it is moved. */
  onTableMove?(move: TableMove): MaybeAsync<void>;
  /** Called in a tournament, once the bot's place is certain. */
  onFinish?(finish: Finish): MaybeAsync<void>;
  /** Called after the last hand of each match. */
  onMatchEnd?(end: MatchEnd): MaybeAsync<void>;

  /** Called when the bot did something wrong. By default, prints the first 20 to standard error. */
  onFault({ code, detail, hand }: Fault): MaybeAsync<void> {
    if (++this.#faultsSeen <= FAULTS_PRINTED) {
      console.error(`fault: ${code}${hand ? ` in hand ${hand}` : ""}: ${detail}`);
    } else if (this.#faultsSeen === FAULTS_PRINTED + 1) {
      console.error("fault: further faults are not printed");
    }
  }
}

/**
 * The methods for games in which players discard or turn cards up. Each returns exactly `turn.cardsToChoose` of
 * `turn.downCards`, or a `turn.mix`. Without the method, the bot chooses the first.
 *
 * `Bot` does not declare them, so that a bot for other games may use the names as it likes.
 */
export interface ChoosesCards<Memory = AnyMemory> {
  /** Returns the cards to give up, for which none are dealt. */
  discard?(turn: Turn<Memory>): MaybeAsync<Cards | Action>;
  /** Returns the cards to turn up. */
  turnUp?(turn: Turn<Memory>): MaybeAsync<Cards | Action>;
}

/** A bot's part of its Hello. */
export interface Settings {
  games: string[];
  maxTables: number;
  maxBatch: number;
  skipResults: boolean;
  version: string;
}

export function checkSettings<Memory>(bot: Bot<Memory>): Settings {
  if (!(bot instanceof Bot)) {
    throw new TypeError(
      `run() takes an instance of a Bot subclass, as in run(new Mine()), not ${inspect(bot)}`,
    );
  }
  const name = bot.constructor.name || "the bot";
  if (!bot.act && !bot.actBatch) throw new TypeError(`${name} needs a method act(turn)`);
  const wrong = (setting: keyof Bot, remedy: string): Error =>
    new TypeError(`${name}.${setting} is ${inspect(bot[setting as "games"])}; make it ${remedy}`);
  const count = (setting: "maxTables" | "maxBatch" | "maxInFlight", defaultValue: number): number => {
    const value = bot[setting] ?? defaultValue;
    if (Number.isInteger(value) && value >= 1 && value < 2 ** 32) return value;
    throw wrong(setting, "a whole number of 1 or more");
  };
  const games = [bot.games ?? "*"].flat();
  if (games.some((game) => typeof game !== "string"))
    throw wrong("games", "a game's name, or a list of them");
  const version = bot.version ?? process.env.ARENA_VERSION?.trim() ?? "";
  if (typeof version !== "string") throw wrong("version", "a string");
  const inFlight = count("maxInFlight", 1);
  return {
    // To the referee, "*" alone leaves out the games with up-cards, discards or turn-ups, and mixed games.
    games: games.includes("*") ? [...games, EVERY_GAME] : games,
    maxTables: count("maxTables", bot.onResult ? 1 : DEFAULT_MAX_TABLES),
    maxBatch: bot.actBatch ? count("maxBatch", 256) : inFlight,
    // The referee consults a playing bot between hands only if it takes results.
    skipResults: !bot.onResult && !bot.betweenHands,
    version,
  };
}
