// The terms of a match, its end, and the faults in between.

import { create } from "@bufbuild/protobuf";

import type { BuyIn } from "./ring.js";
import { byNumber } from "./table.js";
import * as referee from "./v1/referee_pb.js";
import * as table from "./v1/table_pb.js";

/** A betting structure. UNKNOWN is one that is newer than this SDK. */
export const Betting = {
  UNKNOWN: "unknown",
  NO_LIMIT: "no-limit",
  POT_LIMIT: "pot-limit",
  HALF_POT: "half-pot",
  FIXED_LIMIT: "fixed-limit",
} as const;
export type Betting = (typeof Betting)[keyof typeof Betting];

/** Who sits where, with what. UNKNOWN is a format that is newer than this SDK. */
export const Format = {
  UNKNOWN: "unknown",
  LADDER: "ladder",
  RING: "ring",
  TOURNAMENT: "tournament",
} as const;
export type Format = (typeof Format)[keyof typeof Format];

/** The game and the stakes, in a tournament those of the first level. A forced bet that is absent is 0. */
export interface Rules {
  /** As in arena.yaml: "holdem-limit", "kkamkkami-2". */
  readonly game: string;
  /** What fixes the cards dealt and how hands rank: "holdem", "kkamkkami". */
  readonly family: string;
  readonly betting: Betting;
  /** In ring games and tournaments some may be empty: count `turn.seats`. */
  readonly seats: number;
  /** At the start of each hand of a ladder, or of a tournament. In a ring game, the bot's usual buy-in. */
  readonly stack: number;
  readonly smallBlind: number;
  readonly bigBlind: number;
  readonly straddle: number;
  readonly ante: number;
  readonly bigBlindAnte: number;
  readonly minBet: number;
  /** In fixed-limit, the most bets in a round. */
  readonly cap: number;
  /** The most cards that may be thrown in each draw. */
  readonly draws: readonly number[];
  readonly muck: boolean;
  readonly quadsScoop: boolean;
}

/** The terms of one match. In duplicate play each leg is a match of its own. */
export interface MatchStart {
  readonly rules: Rules;
  /** In a ring game the most, at all tables together. In a tournament 0. */
  readonly hands: number;
  readonly tables: number;
  /** This bot's id, as in `Seat.player`. */
  readonly player: number;
  /** Undefined if the clock is off. */
  readonly decisionTimeMs: number | undefined;
  readonly timeBankMs: number;
  /** The turns that the bot may think about together, as granted. */
  readonly maxBatch: number;
  /** A SHA-256 commitment to the seed, in hex. */
  readonly seedHash: string;
  readonly format: Format;
  /** Undefined outside a ring game. */
  readonly buyIn: BuyIn | undefined;
}

/** The totals of one match. */
export interface MatchEnd {
  hands: number;
  /** Each player's net chips, by player id. */
  chips: number[];
}

/** Something that the bot did wrong. If it cost a turn, the referee played the default action. */
export interface Fault {
  /** Stable, as in reports: "timeout", "raise_too_small". "unknown" if it is newer than this SDK. */
  code: string;
  /** The same for people. */
  detail: string;
  /** Undefined if the fault concerns no hand. */
  hand: number | undefined;
}

export function readStart(start: referee.MatchStart): MatchStart {
  const { clock = create(referee.ClockSchema), buyIn } = start;
  return Object.freeze({
    rules: readRules(start.rules),
    hands: Number(start.hands),
    tables: start.tables,
    player: start.player,
    decisionTimeMs: Number(clock.decisionMs) || undefined,
    timeBankMs: Number(clock.timeBankMs),
    maxBatch: Math.max(clock.maxBatch, 1),
    seedHash: start.seedHash,
    format: byNumber(Format)(start.format),
    buyIn: buyIn && { min: Number(buyIn.min), max: Number(buyIn.max) },
  });
}

export function readRules(rules: table.Rules = create(table.RulesSchema)): Rules {
  return Object.freeze({
    game: rules.game,
    family: rules.family,
    betting: byNumber(Betting)(rules.betting),
    seats: rules.seats,
    stack: Number(rules.stack),
    smallBlind: Number(rules.smallBlind),
    bigBlind: Number(rules.bigBlind),
    straddle: Number(rules.straddle),
    ante: Number(rules.ante),
    bigBlindAnte: Number(rules.bigBlindAnte),
    minBet: Number(rules.minBet),
    cap: rules.cap,
    draws: Object.freeze(rules.draws),
    muck: rules.muck,
    quadsScoop: rules.quadsScoop,
  });
}

export function readFault({ code, detail, hand }: referee.Fault): Fault {
  return {
    code: referee.FaultCode[code]?.toLowerCase() ?? "unknown",
    detail,
    hand: Number(hand) || undefined,
  };
}
