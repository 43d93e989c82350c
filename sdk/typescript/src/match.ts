// The start and end of a match, its rules, and a bot's faults.

import { create } from "@bufbuild/protobuf";

import { type Description, readDescription } from "./description.js";
import type { BuyIn } from "./ring.js";
import { byNumber } from "./table.js";
import * as referee from "./v1/referee_pb.js";
import * as table from "./v1/table_pb.js";

/** The most of a note that is kept by a referee that names no limit. */
export const DEFAULT_NOTE_BYTES = 200;

/** A betting structure. UNKNOWN is one that is newer than this SDK. */
export const Betting = {
  UNKNOWN: "unknown",
  NO_LIMIT: "no-limit",
  POT_LIMIT: "pot-limit",
  HALF_POT: "half-pot",
  FIXED_LIMIT: "fixed-limit",
} as const;
export type Betting = (typeof Betting)[keyof typeof Betting];

/** A kind of match. UNKNOWN is a format that is newer than this SDK. */
export const Format = {
  UNKNOWN: "unknown",
  LADDER: "ladder",
  RING: "ring",
  TOURNAMENT: "tournament",
} as const;
export type Format = (typeof Format)[keyof typeof Format];

/** The game and the stakes, in a tournament those of the first level. A forced bet that is absent is 0. */
export interface Rules {
  /** The game's name as in arena.yaml, such as "holdem-limit" or "kkamkkami-2". */
  readonly game: string;
  /** The family, which fixes the cards dealt and how hands rank, such as "holdem". Other games have their own name. */
  readonly family: string;
  readonly betting: Betting;
  /** The seats at a table. In ring games and tournaments some may be empty: count `turn.seats`. */
  readonly seats: number;
  /** The starting stack of a ladder's hand or of a tournament. In a ring game, the bot's default buy-in. */
  readonly stack: number;
  readonly smallBlind: number;
  readonly bigBlind: number;
  readonly straddle: number;
  readonly ante: number;
  readonly bigBlindAnte: number;
  /** The smallest bet, which in fixed-limit is the small bet. */
  readonly minBet: number;
  /** In fixed-limit, the most bets in a round. */
  readonly cap: number;
  /** The most cards that may be thrown in each draw. */
  readonly draws: readonly number[];
  readonly muck: boolean;
  readonly quadsScoop: boolean;
  /** In fixed-limit, the bet of the later rounds. */
  readonly bigBet?: number;
  /** What the worst up-card posts to open the first round. */
  readonly bringIn?: number;
  /** A live blind that the button posts, in a game with no other blinds. */
  readonly buttonBlind?: number;
  /**
   * The deck, the steps and the showdown. A mixed game has none. A ruling leaves it out for a preset that belongs to
   * a family, since the name says as much.
   */
  readonly description?: Description;
  /** The games of a mixed game, in their order. A turn's `rules` are those of its own game. */
  readonly mix?: readonly Rules[];
  /** In a mixed game, how many hands of a table each game is played for. */
  readonly handsEach?: number;
}

/** A match that begins. In duplicate play each leg is a match of its own. */
export interface MatchStart {
  readonly rules: Rules;
  /** The hands to be dealt. In a ring game it is the most, at all tables together, and in a tournament 0. */
  readonly hands: number;
  readonly tables: number;
  /** This bot's id, as in `Seat.player`. */
  readonly player: number;
  /** The time for one decision, or undefined if the clock is off. */
  readonly decisionTimeMs: number | undefined;
  readonly timeBankMs: number;
  /** The turns that the bot may think about together, as granted. */
  readonly maxBatch: number;
  /** A SHA-256 commitment to the seed, in hex. */
  readonly seedHash: string;
  readonly format: Format;
  /** The limits on buying chips, or undefined outside a ring game. */
  readonly buyIn: BuyIn | undefined;
  /**
   * Each opponent's opaque id for the whole run, by player id, and undefined for the bot itself. It is empty unless
   * the settings have `opponent_ids: true` and the bot is persistent.
   */
  readonly opponentIds?: readonly (string | undefined)[];
  /** How many bytes of a note are kept. */
  readonly maxNoteBytes?: number;
}

/** The totals of one match. */
export interface MatchEnd {
  hands: number;
  /** Each player's net chips, by player id. */
  chips: number[];
}

/** Something that the bot did wrong. If it cost a turn, the referee played the default action. */
export interface Fault {
  /** The stable name in reports, such as "timeout", or "unknown" if it is newer than this SDK. */
  code: string;
  /** A description for people to read. Its wording may change. */
  detail: string;
  /** The hand's number, or undefined if the fault concerns no hand. */
  hand: number | undefined;
}

export function readStart(start: referee.MatchStart): Required<MatchStart> {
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
    opponentIds: Object.freeze(
      start.opponentIds.map((id, player) => (id && player !== start.player ? id : undefined)),
    ),
    maxNoteBytes: start.maxNoteBytes || DEFAULT_NOTE_BYTES,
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
    bigBet: Number(rules.bigBet),
    bringIn: Number(rules.bringIn),
    buttonBlind: Number(rules.buttonBlind),
    description: rules.description && readDescription(rules.description),
    mix: Object.freeze(rules.mix.map((game) => readRules(game))),
    handsEach: rules.handsEach,
  });
}

export function readFault({ code, detail, hand }: referee.Fault): Fault {
  return {
    code: referee.FaultCode[code]?.toLowerCase() ?? "unknown",
    detail,
    hand: Number(hand) || undefined,
  };
}
