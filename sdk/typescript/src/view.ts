// What a turn and a result have in common: one hand, seen from the bot's seat.

import { inspect } from "node:util";

import { type Card, readCards } from "./cards.js";
import type { MatchStart, Rules } from "./match.js";
import { describeEvent, type Event, positionName, readEvent } from "./table.js";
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
  /** The big blind, or the ante in a game without blinds. */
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

  /** The seat's name: SB, BB, UTG, UTG+1 and so on, LJ, HJ, CO or BTN. Heads-up it is BB or BTN. */
  get position(): string {
    return positionName(this.seat, this.#countSeats());
  }

  /** The game and the stakes. */
  get rules(): Rules {
    return this.inPlay.tables.rules;
  }

  /** The bot's own cards. */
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

  /** The bot's own notes: an object that is empty at the start of a hand, and shared by its turns and its result. */
  get memory(): Partial<Memory> {
    return (this.inPlay.memory ??= {});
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
    const history = this.fields().map(this.layout.history, (event) => describeEvent(readEvent(event), seats));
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
    return { hand, table, seat, button, position, bigBlind, hole, board, history };
  }

  /** @internal */
  [inspect.custom](): string {
    return this.toString();
  }

  /** @internal */
  protected fields(): Fields {
    return new Fields(this.source.bytes, this.start, this.source.end);
  }

  #countSeats(): number {
    return this.fields().map(this.layout.seats, () => undefined).length;
  }
}
