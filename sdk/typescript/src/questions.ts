// The questions that the engine answers. Cards are text, such as "AsKd", or a list such as `turn.hole`.

import { inspect } from "node:util";

import { create, type MessageInitShape } from "@bufbuild/protobuf";

import { Action, DECLARATIONS, wholeChips } from "./action.js";
import { type Cards, cardsText, isIterable } from "./cards.js";
import { Betting, type Rules } from "./match.js";
import { type Event, EventKind } from "./table.js";
import { Turn } from "./turn.js";
import {
  type HoldingSchema,
  type Line,
  LineSchema,
  type MatchupSchema,
  type SituationSchema,
} from "./v1/engine_pb.js";
import type { ReplySchema } from "./v1/referee_pb.js";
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

/** The action of turning these cards up, among the `actions` of a Situation. */
export interface TurnUp {
  turnUp: Cards;
}

/** A hand, as far as it has gone. Seats count from the button's left. */
export interface Situation {
  /**
   * A preset's name, a game file's text, `turn.rules`, or some of their fields: `{ game: "holdem", seats: 6 }`. By
   * default, "holdem".
   */
  rules?: string | Partial<Rules>;
  /** Each seat's chips before the forced bets. By default, the rules' `stack`. */
  stacks?: readonly number[];
  /** For each seat, its hole cards and then those that it gets later. Up-cards must be given. */
  cards?: readonly Cards[];
  board?: Cards;
  /**
   * The actions: "fold", "check", "call", a total to raise to, cards to throw, a TurnUp, a Declaration or an Action,
   * which may be a mixed strategy. The events of a `history` will do too, and their forced bets are passed over.
   */
  actions?: readonly (Action | Event | TurnUp | number | Cards)[];
  /**
   * A turn to start from, in place of `rules` and `stacks`. `actions` then begin with the answer to it, and `cards`
   * are those that each seat holds at that turn, followed by those that it gets later.
   */
  turn?: Turn<unknown>;
  /** Another seed gives other picks from mixes, and another `rng` to the ruling's turn. */
  seed?: number | bigint;
}

/** The engine knows these games by name. A call has a limited size, so their descriptions are not sent. */
const PRESETS_OF_FAMILIES = new Map([
  ["holdem", ["holdem", "holdem-limit", "holdem-pot-limit", "acpc-limit", "acpc-nolimit", "mit"]],
  ["kkamkkami", ["kkamkkami-1", "kkamkkami-2", "kkamkkami-3"]],
]);
for (const family of ["omaha", "draw", "lowball", "deuce-to-seven", "badugi", "badugi-high", "badugi-hilo"]) {
  PRESETS_OF_FAMILIES.set(family, [family]);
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

export function writeLine(situation: Situation): Line {
  if (
    typeof situation !== "object" ||
    situation === null ||
    Array.isArray(situation) ||
    situation instanceof Turn
  ) {
    throw new TypeError(
      `judge() takes a list such as [{ actions: [300] }] or [{ turn }], not one of ${inspect(situation)}`,
    );
  }
  const { turn, stacks = [], cards = [], board = "", actions = [], seed = 0 } = situation;
  let { rules = "holdem" } = situation;
  if (turn !== undefined) {
    if (!(turn instanceof Turn)) {
      throw new TypeError(`a situation's \`turn\` is a Turn that a bot was given, not ${inspect(turn)}`);
    }
    if (![undefined, turn.rules, turn.rules.game].includes(situation.rules as Rules | string | undefined)) {
      throw new RangeError("`turn` has the rules, so leave out `rules`");
    }
    rules = turn.rules;
  }
  // What `turnUp` returns looks like a discard, but the turn says what it answers.
  const [first, ...later] = actions;
  const answers = turn?.due === "turnUp" && isIterable(first) ? [{ turnUp: first }, ...later] : actions;
  return create(LineSchema, {
    rules: typeof rules === "string" ? { game: rules } : writeRules(rules),
    stacks: stacks.map(chips),
    cards: cards.map(text),
    board: text(board),
    actions: answers.flatMap(writeReplies),
    turn: turn?.toMessage(),
    seed: BigInt(seed),
  });
}

/** Returns whether the protocol's Situation can say all that the line does. */
export function isPlain({ turn, seed, actions }: Line): boolean {
  return !turn && !seed && actions.every((action) => action.mix.length === 0);
}

export function writeSituation(line: Line): MessageInitShape<typeof SituationSchema> {
  const { rules, stacks, cards, board, actions } = line;
  return { rules, stacks, cards, board, actions: actions.map(({ action }) => action ?? {}) };
}

function writeRules(rules: Partial<Rules>): MessageInitShape<typeof RulesSchema> {
  const betting = Object.values(Betting).indexOf(rules.betting ?? Betting.UNKNOWN);
  if (betting < 0)
    throw new RangeError(
      `${inspect(rules.betting)} is not a betting structure; use one of Betting, such as "no-limit"`,
    );
  const { game = "", family = "", description, mix = [] } = rules;
  if (mix.length > 0)
    throw new RangeError(`${inspect(game)} is a mix; give one of its games, such as turn.rules`);
  const isKnownByName = PRESETS_OF_FAMILIES.get(family)?.includes(game);
  return {
    ...rules,
    betting,
    description: description && !isKnownByName ? { file: description.file } : undefined,
    mix: [],
    stack: chips(rules.stack),
    smallBlind: chips(rules.smallBlind),
    bigBlind: chips(rules.bigBlind),
    straddle: chips(rules.straddle),
    ante: chips(rules.ante),
    bigBlindAnte: chips(rules.bigBlindAnte),
    minBet: chips(rules.minBet),
    bigBet: chips(rules.bigBet),
    bringIn: chips(rules.bringIn),
    buttonBlind: chips(rules.buttonBlind),
    draws: [...(rules.draws ?? [])],
  };
}

/** Returns what an action comes to: one reply, or none for a forced bet. */
function writeReplies(
  action: Action | Event | TurnUp | number | Cards,
): MessageInitShape<typeof ReplySchema>[] {
  if (action instanceof Action && action.choices) {
    const mix = action.choices.map(([choice, probability]) => ({
      action: { kind: writeAction(choice) },
      probability,
    }));
    return [{ mix }];
  }
  if (!isEvent(action)) return [{ action: { kind: writeAction(action) } }];
  const { kind, amount, declaration } = action;
  if (kind === EventKind.ANTE || kind === EventKind.BLIND || kind === EventKind.BRING_IN) return [];
  if (kind === EventKind.TURN_UP) {
    throw new RangeError("an event does not tell which cards were turned up; give { turnUp: cards } for it");
  }
  // A history tells how many cards were thrown, and never which.
  if (kind === EventKind.DRAW || kind === EventKind.DISCARD) return writeReplies("??".repeat(amount));
  return writeReplies(kind === EventKind.RAISE ? amount : (declaration ?? kind));
}

function isEvent(action: unknown): action is Event {
  return typeof action === "object" && action !== null && "seat" in action && "kind" in action;
}

function isTurnUp(action: unknown): action is TurnUp {
  return typeof action === "object" && action !== null && "turnUp" in action;
}

function writeAction(
  action: Action | TurnUp | number | Cards,
): MessageInitShape<typeof ActionSchema>["kind"] {
  if (isTurnUp(action)) return { case: "turnUp", value: text(action.turnUp) };
  if (action instanceof Action) {
    if (action.kind === "turn_up") return { case: "turnUp", value: action.cards ?? "" };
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
