// Cards, their ranks and their suits.

import { inspect } from "node:util";

import type { Fields } from "./wire.js";

/** A card's rank in high poker: a number from 2 to 14. */
export const Rank = {
  TWO: 2,
  THREE: 3,
  FOUR: 4,
  FIVE: 5,
  SIX: 6,
  SEVEN: 7,
  EIGHT: 8,
  NINE: 9,
  TEN: 10,
  JACK: 11,
  QUEEN: 12,
  KING: 13,
  ACE: 14,
} as const;
export type Rank = (typeof Rank)[keyof typeof Rank];

/** A card's suit. Suits never rank. */
export const Suit = { CLUBS: "c", DIAMONDS: "d", HEARTS: "h", SPADES: "s" } as const;
export type Suit = (typeof Suit)[keyof typeof Suit];

/** Cards as a list, or as text such as "AsKd". */
export type Cards = string | Iterable<Card | string>;

/** One of the 52 cards. There is one object for each, so `===` and `includes` work. It prints as "As". */
export class Card {
  readonly rank: Rank;
  readonly suit: Suit;
  readonly #text: string;

  /** @internal */
  constructor(rank: Rank, suit: Suit) {
    this.rank = rank;
    this.suit = suit;
    this.#text = "23456789TJQKA"[rank - 2] + suit;
    Object.freeze(this);
  }

  /** Returns the card that text such as "As" names. */
  static of(this: void, text: string): Card {
    const card = text.length === 2 && DECK.get(code(text.charCodeAt(0), text.charCodeAt(1)));
    if (card) return card;
    throw new RangeError(
      `${inspect(text)} is not a card: write a rank of 23456789TJQKA and a suit of cdhs, as in 'As'`,
    );
  }

  /** Compares two cards for `sort`. The lowest rank comes first. */
  static compare(this: void, a: Card, b: Card): number {
    return a.rank - b.rank || a.suit.charCodeAt(0) - b.suit.charCodeAt(0);
  }

  toString(): string {
    return this.#text;
  }

  toJSON(): string {
    return this.#text;
  }

  /** @internal */
  [inspect.custom](): string {
    return this.#text;
  }
}

const code = (rank: number, suit: number): number => (rank << 16) | suit;

const DECK = new Map<number, Card>();
for (const rank of Object.values(Rank)) {
  for (const suit of Object.values(Suit)) {
    const card = new Card(rank, suit);
    DECK.set(code(String(card).charCodeAt(0), suit.charCodeAt(0)), card);
  }
}

/** Returns the cards in a text field of a message from the referee. */
export function readCards(message: Fields, field: number): Card[] {
  return message.seek(field) ? readReachedCards(message) : [];
}

/** Returns one seat's cards from a field that has a text for each seat, or else is empty. */
export function readCardsOfSeat(message: Fields, field: number, seat: number): Card[] {
  for (let index = 0; message.seek(field); index++) if (index === seat) return readReachedCards(message);
  return [];
}

function readReachedCards(message: Fields): Card[] {
  const cards: Card[] = [];
  for (let at = message.from; at < message.at; at += 2) {
    cards.push(
      DECK.get(code(message.bytes[at], message.bytes[at + 1])) ??
        Card.of(Buffer.from(message.content()).toString()),
    );
  }
  return cards;
}

/**
 * Returns cards as the protocol's text, or undefined if `cards` is not a list of cards. The referee judges the
 * text.
 */
export function cardsText(cards: unknown): string | undefined {
  if (!isIterable(cards)) return undefined;
  let text = "";
  for (const card of cards) {
    if (typeof card !== "string" && !(card instanceof Card)) return undefined;
    text += card.toString();
  }
  return text.replaceAll(" ", "");
}

/** Returns the text of each card in text such as "AsKd". */
export function splitCards(text: string): string[] {
  return text.match(/../g) ?? [];
}

export function isIterable(value: unknown): value is Iterable<unknown> {
  return Symbol.iterator in Object(value);
}
