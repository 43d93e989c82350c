// What a turn and a result have in common: one hand, seen from the bot's seat.

import { inspect } from "node:util";

import { type Card, readCards, readCardsOfSeat } from "./cards.js";
import type { MatchStart, Rules } from "./match.js";
import { describeEvent, type Event, hasPostedBlinds, positionName, readEvent } from "./table.js";
import { Fields } from "./wire.js";

/** What `memory` holds, unless the bot names a type for it. */
export type AnyMemory = Record<string, unknown>;

/** One hand at one table. Its turns and its result share this, so those that the bot keeps find their memory. */
export interface HandInPlay {
  readonly tables: Tables;
  /** Each tournament counts its hands from 1. 0 outside a tournament. */
  readonly tournament: number;
  readonly hand: number;
  memory: object | undefined;
}

/** The hands in play in one match. */
export class Tables {
  readonly #hands = new Map<number, HandInPlay>();

  constructor(
    readonly rules: Rules,
    readonly opponentIds: MatchStart["opponentIds"] = [],
  ) {}

  handAt(table: number, tournament: number, hand: number): HandInPlay {
    const known = this.#hands.get(table);
    if (known?.hand === hand && known.tournament === tournament) return known;
    const fresh = { tables: this, tournament, hand, memory: undefined };
    this.#hands.set(table, fresh);
    return fresh;
  }
}

/** The numbers of the fields that both messages have. */
export interface Layout {
  hole: number;
  board: number;
  seats: number;
  history: number;
  upCards: number;
  shownDiscards: number;
  game: number;
}

/** One hand as a seat sees it. Lists are read on first use, because most bots need few of them. */
export abstract class HandView<Memory> {
  // These are only declared, and set by the subclasses: fields that are defined here slow both of them down.

  /** The hand's number in the match, or in its tournament, from 1, as `arena replay --hand` takes it. */
  declare hand: number;
  /** Which of the bot's tables this is, from 0. It is not the table's number in the room. */
  declare table: number;
  /** The bot's index into `seats`. Seats count from the button's left. */
  declare seat: number;
  /** The seat with the button. */
  declare button: number;
  /** The smallest bet: the big blind, or without blinds the ante, unless the game has a small bet. */
  declare bigBlind: number;
  /** @internal */
  declare protected inPlay: HandInPlay;
  /** @internal */
  declare protected source: Fields;
  /** @internal */
  declare protected start: number;
  /** @internal */
  declare protected lists: { hole?: Card[]; board?: Card[]; history?: Event[] } | undefined;

  /** @internal */
  protected abstract get layout(): Layout;

  abstract get seats(): readonly { player: number }[];

  /**
   * The seat's name: SB, BB, UTG, UTG+1 and so on, LJ, HJ, CO or BTN. Heads-up it is BB or BTN. Without blinds there
   * is no SB and no BB, and the first seat is UTG.
   */
  get position(): string {
    return positionName(this.seat, this.#countSeats(), this.hasBlinds());
  }

  /** The game and the stakes. In a mixed game, they are those of this hand's game. */
  get rules(): Rules {
    const { rules } = this.inPlay.tables;
    if (!rules.mix?.length) return rules;
    const fields = this.fields();
    return rules.mix[fields.seek(this.layout.game) ? fields.value : 0] ?? rules;
  }

  /** All the bot's own cards, face up or not. */
  get hole(): Card[] {
    return ((this.lists ??= {}).hole ??= readCards(this.fields(), this.layout.hole));
  }

  /** The community cards so far. */
  get board(): Card[] {
    return ((this.lists ??= {}).board ??= readCards(this.fields(), this.layout.board));
  }

  /** All that the table has seen in this hand, oldest first, from the antes and blinds on. */
  get history(): Event[] {
    return ((this.lists ??= {}).history ??= this.fields().map(this.layout.history, readEvent));
  }

  /** What the bot keeps during a hand. It starts empty, and the hand's turns and result share it. */
  get memory(): Partial<Memory> {
    return (this.inPlay.memory ??= {});
  }

  /** Returns a seat's cards that are face up, in the order in which they came, even after a fold. */
  upCards(seat: number): Card[] {
    return readCardsOfSeat(this.fields(), this.layout.upCards, seat);
  }

  /** Returns the cards that a seat has discarded in view. */
  shownDiscards(seat: number): Card[] {
    return readCardsOfSeat(this.fields(), this.layout.shownDiscards, seat);
  }

  /**
   * Returns an opaque id for the opponent in a seat, which stays the same through the whole run. It is undefined for
   * the bot's own seat, and unless the settings have `opponent_ids: true` and the bot is persistent.
   */
  opponentId(seat: number): string | undefined {
    const player = this.seats[seat]?.player;
    return this.inPlay.tables.opponentIds?.[player];
  }

  /** Describes the hand as the referee sent it, whatever the bot has since done to its lists. */
  toString(): string {
    return this.summary();
  }

  /** @internal Returns the few lines that name this hand in an error. */
  summary(): string {
    const { hand, tournament } = this.inPlay;
    const seats = this.#countSeats();
    const cards = (field: number): string => readCards(this.fields(), field).join("") || "-";
    const hasBlinds = this.hasBlinds();
    const history = this.fields().map(this.layout.history, (event) =>
      describeEvent(readEvent(event), seats, hasBlinds),
    );
    return [
      `hand ${hand}${tournament ? ` of tournament ${tournament}` : ""}, ${this.position} (seat ${this.seat} of ${seats})`,
      `  hole:    ${cards(this.layout.hole)}`,
      `  board:   ${cards(this.layout.board)}`,
      `  history: ${history.join(", ")}`,
    ].join("\n");
  }

  /** Returns all that the referee sent, for `JSON.stringify`. */
  toJSON(): object {
    const { hand, table, seat, button, position, bigBlind, hole, board, history } = this;
    // A game without such cards has no such fields.
    const ofEachSeat = (field: "upCards" | "shownDiscards"): Card[][] | undefined =>
      this.fields().seek(this.layout[field]) ? this.seats.map((_, index) => this[field](index)) : undefined;
    const open = { upCards: ofEachSeat("upCards"), shownDiscards: ofEachSeat("shownDiscards") };
    return { hand, table, seat, button, position, bigBlind, hole, board, history, ...open };
  }

  /** @internal */
  [inspect.custom](): string {
    return this.toString();
  }

  /** @internal */
  protected fields(): Fields {
    return new Fields(this.source.bytes, this.start, this.source.end);
  }

  /** @internal */
  protected hasBlinds(): boolean {
    // A spot's file that names no forced bets is taken to have blinds.
    const { bigBlind, ante } = this.rules;
    if (bigBlind > 0 || ante === 0) return true;
    return hasPostedBlinds(this.fields().map(this.layout.history, readEvent), this.#countSeats());
  }

  #countSeats(): number {
    return this.fields().map(this.layout.seats, () => undefined).length;
  }
}
