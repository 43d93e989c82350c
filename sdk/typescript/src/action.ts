// What a bot answers.

import { inspect } from "node:util";

import { type Cards, cardsText, isIterable } from "./cards.js";

/** The side of the pot that a player goes for. A swing must be strictly best both ways. */
export const Declaration = { HIGH: "high", LOW: "low", SWING: "swing" } as const;
export type Declaration = (typeof Declaration)[keyof typeof Declaration];
/** The declarations, indexed by the protocol's numbers. */
export const DECLARATIONS = [undefined, ...Object.values(Declaration)];

/** What an action does. A fold where checking is free is CHECK_OR_CALL. */
export const ActionKind = {
  FOLD: "fold",
  CHECK_OR_CALL: "check_or_call",
  RAISE_TO: "raise_to",
  MIX: "mix",
  /** DISCARD, DECLARE and TURN_UP occur only among the `choices` of a mix. */
  DISCARD: "discard",
  DECLARE: "declare",
  TURN_UP: "turn_up",
} as const;
export type ActionKind = (typeof ActionKind)[keyof typeof ActionKind];

type Details = Partial<Pick<Action, "amount" | "cards" | "declaration" | "choices">>;

/**
 * An answer to a turn. Get one from `turn.checkOrCall()`, `fold()`, `raiseTo(n)` or `mix()`.
 *
 * Two that come to the same, such as a free fold and a check, are deeply equal. They are two objects all the
 * same, so that they stay two keys in the Map of a mix, and neither probability is lost.
 */
export class Action {
  readonly kind: ActionKind;
  /** The total that the action raises to, or 0 for any other kind. */
  readonly amount: number;
  /** The cards that are thrown away or turned up: "2c9d". */
  readonly cards?: string;
  readonly declaration?: Declaration;
  /** The actions of a mix, each with its probability. */
  readonly choices?: readonly (readonly [Action, number])[];

  /** @internal */
  constructor(kind: ActionKind, details?: Details) {
    this.kind = kind;
    this.amount = details?.amount ?? 0;
    this.cards = details?.cards;
    this.declaration = details?.declaration;
    this.choices = details?.choices;
  }

  /**
   * Returns the chance that `answer` is played, over all the choices that come to the same. It is an Action, the
   * chosen cards in any order, or a Declaration.
   */
  probability(answer: Action | Cards): number {
    const isDeclaration = DECLARATIONS.some((side) => side === answer);
    const wanted = answer instanceof Action ? answer : isDeclaration ? asDeclaration(answer) : asDraw(answer);
    if (wanted.choices) throw new TypeError("probability() takes one answer, not a mix");
    const same = (this.choices ?? [[this, 1] as const]).filter(
      ([action]) => effect(action) === effect(wanted),
    );
    return same.reduce((sum, [, odds]) => sum + odds, 0);
  }

  toString(): string {
    if (this.choices) return this.choices.map(([action, odds]) => `${odds} ${action.toString()}`).join(", ");
    if (this.kind === "raise_to") return `raise to ${this.amount}`;
    if (this.kind === "discard") return `discard ${this.cards || "nothing"}`;
    if (this.kind === "turn_up") return `turn up ${this.cards || "nothing"}`;
    return this.declaration ?? this.kind.replaceAll("_", " ");
  }

  /** @internal */
  [inspect.custom](): string {
    return `<Action: ${this.toString()}>`;
  }
}

/** Returns what decides whether two actions come to the same. The order of discards does not. */
function effect(action: Action): string {
  return action.cards?.match(/../g)?.sort().join("") ?? action.toString();
}

export const FOLD: Action = Object.freeze(new Action("fold"));
export const CHECK_OR_CALL: Action = Object.freeze(new Action("check_or_call"));
export const FREE_FOLD: Action = Object.freeze(new Action("check_or_call"));

/** A bot returned something that does not answer its turn. */
export class WrongAnswer extends TypeError {}

export function asBet(answer: unknown): Action {
  if (answer instanceof Action) return answer;
  throw new WrongAnswer(
    `the bot answered a betting turn with ${inspect(answer)}; return turn.checkOrCall(), turn.fold() or turn.raiseTo(n)`,
  );
}

export function asDraw(answer: unknown): Action {
  return asCards(answer, "discard", "draw", "the cards to throw away, or [] to stand pat");
}

export function asDiscard(answer: unknown): Action {
  return asCards(answer, "discard", "discard", "turn.cardsToChoose of turn.downCards");
}

export function asTurnUp(answer: unknown): Action {
  return asCards(answer, "turn_up", "turnUp", "turn.cardsToChoose of turn.downCards");
}

function asCards(answer: unknown, kind: ActionKind, method: string, wanted: string): Action {
  if (answer instanceof Action && answer.choices) return answer;
  const cards = cardsText(answer);
  if (cards !== undefined) return new Action(kind, { cards });
  throw new WrongAnswer(`${method}() returned ${inspect(answer)}; return ${wanted}`);
}

export function asDeclaration(answer: unknown): Action {
  if (answer instanceof Action && answer.choices) return answer;
  const declaration = DECLARATIONS.find((side) => side === answer);
  if (declaration) return new Action("declare", { declaration });
  throw new WrongAnswer(`declare() returned ${inspect(answer)}; return Declaration.HIGH, LOW or SWING`);
}

/** Makes a mixed strategy. The referee judges whether its probabilities make sense. */
export function mix(pairs: unknown, asAction: (answer: unknown) => Action): Action {
  const choices: [Action, number][] = [];
  for (const pair of isIterable(pairs) ? pairs : [pairs]) {
    const [answer, odds] = Array.isArray(pair) ? (pair as unknown[]) : [];
    if (typeof odds !== "number") {
      throw new TypeError(`mix() takes a list of pairs of an action and a number, not ${inspect(pair)}`);
    }
    const action = asAction(answer);
    if (!action.choices) choices.push([action, odds]);
    else for (const [inner, share] of action.choices) choices.push([inner, odds * share]);
  }
  // An empty mix would arrive as a reply with no action. This one is refused for the real cause, its sum.
  if (choices.length === 0) choices.push([CHECK_OR_CALL, 0]);
  return new Action("mix", { choices });
}

export function wholeChips(chips: number, method: string, remedy: string): number {
  if (Number.isInteger(chips) && Math.abs(chips) < 2 ** 63) return chips;
  throw new RangeError(`${method}() takes whole chips, not ${inspect(chips)}; ${remedy}`);
}
