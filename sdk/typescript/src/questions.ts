// The questions that the engine answers. Cards are text, such as "AsKd", or a list such as `turn.hole`.

import { inspect } from "node:util";

import type { MessageInitShape } from "@bufbuild/protobuf";

import { Action, DECLARATIONS, wholeChips } from "./action.js";
import { type Cards, cardsText, isIterable } from "./cards.js";
import { Betting, type Rules } from "./match.js";
import type { HoldingSchema, MatchupSchema, SituationSchema } from "./v1/engine_pb.js";
import type { ActionSchema, RulesSchema } from "./v1/table_pb.js";

/** One player's cards. */
export interface Holding {
  hole: Cards;
  board?: Cards;
}

/** Two or more players, and the cards that are known. */
export interface Matchup {
  /** Each player's cards, or range: "random", or a list such as "TT+, A2s+, KQo:0.5, 76s-54s". */
  hands: readonly Cards[];
  board?: Cards;
  dead?: Cards;
  /** How many deals to sample. Without it every deal is counted, exactly. */
  samples?: number;
  /** The same seed samples the same deals. */
  seed?: number | bigint;
}

/** A hand, as far as it has gone. Seats count from the button's left. */
export interface Situation {
  /** A game, `turn.rules`, or some of their fields: `{ game: "holdem", seats: 6 }`. By default, "holdem". */
  rules?: string | Partial<Rules>;
  /** Each seat's chips before the forced bets. By default, the rules' `stack`. */
  stacks?: readonly number[];
  /** For each seat, its hole cards and then those that it draws. What is left out is unknown. */
  cards?: readonly Cards[];
  board?: Cards;
  /** The actions: "fold", "check", "call", a total to raise to, cards to throw, a Declaration or an Action. */
  actions?: readonly (Action | number | Cards)[];
}

export function writeHolding(holding: Holding | Cards): MessageInitShape<typeof HoldingSchema> {
  return isIterable(holding)
    ? { hole: text(holding) }
    : { hole: text(holding?.hole), board: text(holding.board ?? "") };
}

export function writeMatchup(matchup: Matchup): MessageInitShape<typeof MatchupSchema> {
  if (!Array.isArray(matchup?.hands)) {
    throw new TypeError(
      `equity() takes a list such as [{ hands: ["AsKd", "QQ+"] }], not one of ${inspect(matchup)}`,
    );
  }
  const { hands, board = "", dead = "", samples, seed = 0 } = matchup;
  return { hands: hands.map(text), board: text(board), dead: text(dead), samples, seed: BigInt(seed) };
}

export function writeSituation(situation: Situation): MessageInitShape<typeof SituationSchema> {
  if (typeof situation !== "object" || situation === null || Array.isArray(situation)) {
    throw new TypeError(
      `judge() takes a list such as [{ actions: [300] }], not one of ${inspect(situation)}`,
    );
  }
  const { rules = "holdem", stacks = [], cards = [], board = "", actions = [] } = situation;
  return {
    rules: typeof rules === "string" ? { game: rules } : writeRules(rules),
    stacks: stacks.map(chips),
    cards: cards.map(text),
    board: text(board),
    actions: actions.map((action) => ({ kind: writeAction(action) })),
  };
}

function writeRules(rules: Partial<Rules>): MessageInitShape<typeof RulesSchema> {
  const betting = Object.values(Betting).indexOf(rules.betting ?? Betting.UNKNOWN);
  if (betting < 0)
    throw new RangeError(
      `${inspect(rules.betting)} is not a betting structure; use one of Betting, such as "no-limit"`,
    );
  return {
    ...rules,
    betting,
    stack: chips(rules.stack),
    smallBlind: chips(rules.smallBlind),
    bigBlind: chips(rules.bigBlind),
    straddle: chips(rules.straddle),
    ante: chips(rules.ante),
    bigBlindAnte: chips(rules.bigBlindAnte),
    minBet: chips(rules.minBet),
    draws: [...(rules.draws ?? [])],
  };
}

function writeAction(action: Action | number | Cards): MessageInitShape<typeof ActionSchema>["kind"] {
  if (action instanceof Action) {
    if (action.choices) throw new TypeError("judge() takes the actions that were played, not a mix");
    return writeAction(
      action.kind === "raise_to" ? action.amount : (action.cards ?? action.declaration ?? action.kind),
    );
  }
  if (typeof action === "number") return { case: "raiseTo", value: chips(action) };
  const cards = text(action);
  const word = cards.toLowerCase();
  if (word === "fold") return { case: "fold", value: {} };
  if (["check", "call", "check_or_call"].includes(word)) return { case: "checkOrCall", value: {} };
  const side = DECLARATIONS.findIndex((side) => side === word);
  return side < 0 ? { case: "discard", value: cards } : { case: "declare", value: side };
}

function chips(amount = 0): bigint {
  return BigInt(wholeChips(amount, "judge", "round it"));
}

function text(cards: unknown): string {
  const text = typeof cards === "string" ? cards : cardsText(cards);
  if (text !== undefined) return text;
  throw new TypeError(
    `${inspect(cards)} cannot be read as cards; give text such as "AsKd", or a list such as turn.hole`,
  );
}
