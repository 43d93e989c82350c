// What a game file says of a game's cards: the deck, the steps and the showdown.

import { Card, splitCards } from "./cards.js";
import { byNumber } from "./table.js";
import type * as table from "./v1/table_pb.js";

/** Where discarded cards go. UNKNOWN is a place that is newer than this SDK. */
export const Destination = { UNKNOWN: "unknown", MUCK: "muck", VIEW: "view", BOARD: "board" } as const;
export type Destination = (typeof Destination)[keyof typeof Destination];

/** What happens in a step. UNKNOWN is a kind that is newer than this SDK. */
export const StepKind = {
  UNKNOWN: "unknown",
  DEAL: "deal",
  BOARD: "board",
  BET: "bet",
  DRAW: "draw",
  DISCARD: "discard",
  TURN_UP: "turn_up",
  DECLARE: "declare",
} as const;
export type StepKind = (typeof StepKind)[keyof typeof StepKind];

/** One stage of a hand. */
export interface Step {
  readonly kind: StepKind;
  /** How many cards are dealt, discarded or turned up. In a draw it is the most. */
  readonly cards: number;
  /** In a deal, how many of the cards are face up. Those come last. */
  readonly upCards: number;
  /** In a deal, whether one card goes to the board instead when the deck has too few for all. */
  readonly sharedIfShort: boolean;
  /** In a discard, where the cards go. */
  readonly to: Destination | undefined;
  /** In a betting round, who opens, such as "usual" or "low-card". */
  readonly opener: string;
  /** In a betting round of fixed-limit, its bet, such as "usual", "small" or "big". */
  readonly size: string;
  /** In a betting round of fixed-limit, the most bets, or 0 if that is `Rules.cap`. */
  readonly cap: number;
}

/** How hands are compared for a pot, or for half of one. */
export interface Ranking {
  /** The name in a game file, such as "high" or "ace-to-five". */
  readonly name: string;
  readonly handSize: number;
  /** Exactly how many of a player's own cards play. 0 means any, with any of the board. */
  readonly holeCards: number;
  /** The worst hand that can win, such as "8". It is empty if any can. */
  readonly qualifier: string;
  /** The categories of a high ranking, best first. */
  readonly order: readonly string[];
}

/** A game's deck, steps and showdown. */
export interface Description {
  /** The rules as a game file of one line, which the engine takes in the place of a game's name. */
  readonly file: string;
  /** The rules in a few sentences. Their wording may change. */
  readonly summary: string;
  /** All the cards of the deck at a full table. */
  readonly deck: readonly Card[];
  readonly steps: readonly Step[];
  /** What wins the pot: one ranking, or the high half's and then the low half's. */
  readonly rankings: readonly Ranking[];
  /** What players call each betting round, such as "fifth street". */
  readonly roundNames: readonly string[];
}

const destination = byNumber(Destination);
const stepKind = byNumber(StepKind);

export function readDestination(number: number): Destination | undefined {
  return number ? destination(number) : undefined;
}

export function readDescription(description: table.Description): Description {
  return Object.freeze({
    file: description.file,
    summary: description.summary,
    deck: Object.freeze(splitCards(description.deck).map(Card.of)),
    steps: Object.freeze(description.steps.map(readStep)),
    rankings: Object.freeze(description.rankings.map(readRanking)),
    roundNames: Object.freeze(description.roundNames),
  });
}

function readStep({ kind, cards, upCards, sharedIfShort, to, opener, size, cap }: table.Step): Step {
  return { kind: stepKind(kind), cards, upCards, sharedIfShort, to: readDestination(to), opener, size, cap };
}

function readRanking({ name, handSize, holeCards, qualifier, order }: table.Ranking): Ranking {
  return { name, handSize, holeCards, qualifier, order };
}
