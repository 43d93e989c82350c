// The referee's own rules, over the `Engine` service.

import { inspect } from "node:util";

import {
  create,
  type DescMessage,
  type DescMethodUnary,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import type { Client } from "@grpc/grpc-js";

import { type Cards, isIterable } from "./cards.js";
import { readRules, type Rules } from "./match.js";
import {
  type Holding,
  isPlain,
  type Matchup,
  type Situation,
  writeHolding,
  writeLine,
  writeMatchup,
  writeSituation,
} from "./questions.js";
import { standaloneTurn } from "./spot.js";
import type { Turn } from "./turn.js";
import { Engine as Service } from "./v1/engine_pb.js";

/** A holding's place in a ranking. */
export interface Ranked {
  /** The rank of the holding, from 1. The greater wins, in low games too, and equals tie. It is 0 if it misses a qualifier. */
  strength: number;
  /** The hand's name as a player would say it, such as "full house, kings full of nines". */
  name: string;
  /** In a game with a split pot, the strength for the low half. */
  lowStrength?: number;
  lowName?: string;
}

/** The result of a Matchup. */
export interface Equities {
  /** Each player's mean share of the pot. */
  shares: number[];
  /** The deals that were counted or sampled. */
  deals: number;
}

/** The state of a hand after a Situation's actions. */
export interface Ruling {
  /** The next turn, as a bot would get it, or undefined once the hand is over. */
  turn: Turn | undefined;
  /** Once the hand is over, each seat's chips won less chips put in. */
  payoffs: number[];
}

/** A call that the engine refused, or never got. */
export class EngineError extends Error {
  override name = "EngineError";

  constructor(
    message: string,
    /** The gRPC status: "invalid_argument" for a wrong question, "resource_exhausted" past a limit. */
    readonly code: string,
  ) {
    super(message);
  }
}

/**
 * Ranks cards, counts equities and judges hands. Each call takes a list, and answers in its order.
 *
 * A call costs far more than a question, so ask many at once. An idle Engine does not keep the process alive.
 */
export class Engine {
  readonly #address: string;
  readonly #token: string | undefined;
  #client: Client | undefined;

  /** Uses the engine at `address`, or else at `ARENA_ADDRESS`. Only that one is sent `ARENA_TOKEN`. */
  constructor(address?: string) {
    const referee = process.env.ARENA_ADDRESS?.trim();
    this.#address = address?.trim() || (referee ?? "");
    if (!this.#address)
      throw new Error("ARENA_ADDRESS is not set; start `arena engine`, and give new Engine() its address");
    this.#token = this.#address === referee ? process.env.ARENA_TOKEN?.trim() : undefined;
  }

  /**
   * Ranks holdings by "high", "omaha", "ace-to-five", "deuce-to-seven", "badugi" or "badugi-high". With a `game`,
   * which is given as in `equity`, they are ranked by that game's own rankings instead. A holding may be just its
   * cards, unless a set number of hole cards must play, as in Omaha.
   */
  async rank(
    holdings: Iterable<Holding | Cards>,
    { ranking, game }: { ranking?: string; game?: string | Rules } = {},
  ): Promise<Ranked[]> {
    if (ranking !== undefined && game !== undefined)
      throw new RangeError("`game` has the rankings, so leave out `ranking`");
    const { ranked } = await this.#call(Service.method.rank, {
      ranking: game === undefined ? (ranking ?? "high") : `game:${gameText(game)}`,
      holdings: requireList(holdings).map(writeHolding),
    });
    return ranked.map(({ strength, name, lowStrength, lowName }) =>
      lowName ? { strength, name, lowStrength, lowName } : { strength, name },
    );
  }

  /**
   * Returns each player's share of the pot, if all stay in to the showdown. `game` is a preset's name, the text of a
   * game file, or `turn.rules`.
   */
  async equity(
    matchups: Iterable<Matchup>,
    { game = "holdem" }: { game?: string | Rules } = {},
  ): Promise<Equities[]> {
    const { equities } = await this.#call(Service.method.equity, {
      game: gameText(game),
      matchups: requireList(matchups).map(writeMatchup),
    });
    return equities.map(({ shares, deals }) => ({ shares, deals: Number(deals) }));
  }

  /** Returns what is legal after each situation's actions, or who gets what. */
  async judge(situations: Iterable<Situation>): Promise<Ruling[]> {
    const lines = requireList(situations).map(writeLine);
    // Every version of the engine has Judge, so that is used wherever it will do.
    const { rulings } = lines.every(isPlain)
      ? await this.#call(Service.method.judge, { situations: lines.map(writeSituation) })
      : await this.#call(Service.method.judgeLines, { lines });
    return rulings.map(({ turn, rules, payoffs }) => ({
      turn: turn && standaloneTurn(turn, readRules(rules)),
      payoffs: payoffs.map(Number),
    }));
  }

  /** Drops the connection. A later call makes a new one. */
  close(): void {
    this.#client?.close();
    this.#client = undefined;
  }

  async #call<In extends DescMessage, Out extends DescMessage>(
    method: DescMethodUnary<In, Out>,
    request: MessageInitShape<In>,
  ): Promise<MessageShape<Out>> {
    const bytes = Buffer.from(toBinary(method.input, create(method.input, request)));
    // A bot that asks nothing starts sooner without gRPC on this thread.
    const [{ Metadata, status }, { asIs, connect }] = await Promise.all([
      import("@grpc/grpc-js"),
      import("./link/client.js"),
    ]);
    const client = (this.#client ??= connect(this.#address));
    const metadata = new Metadata();
    if (this.#token) metadata.set("authorization", `Bearer ${this.#token}`);
    const response = await new Promise<Buffer>((resolve, reject) => {
      client.makeUnaryRequest(
        `/${Service.typeName}/${method.name}`,
        asIs,
        asIs,
        bytes,
        metadata,
        (error, response) => {
          if (!error) return resolve(response as Buffer);
          const problem = error.code === status.UNAVAILABLE ? `no engine answers at ${this.#address}: ` : "";
          reject(new EngineError(problem + error.details, status[error.code].toLowerCase()));
        },
      );
    });
    return fromBinary(method.output, response);
  }
}

function gameText(game: string | Rules): string {
  return typeof game === "string" ? game : (game.description?.file ?? game.game);
}

function requireList<Question>(questions: Iterable<Question>): Question[] {
  if (typeof questions !== "string" && isIterable(questions)) return [...questions];
  throw new TypeError(`the engine takes a list of questions; write [${inspect(questions)}]`);
}
