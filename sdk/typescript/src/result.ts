// A finished hand.

import { type Declaration, DECLARATIONS } from "./action.js";
import { type Card, readCards } from "./cards.js";
import { type AnyMemory, HandView, type Layout, type Tables } from "./view.js";
import { Fields } from "./wire.js";

const LAYOUT: Layout = { hole: 5, board: 6, seats: 7, history: 8 };

/** How one seat did in a hand. */
export interface SeatResult {
  player: number;
  /** Chips won less chips put in. */
  payoff: number;
  /** Empty after a fold, a muck, or a win without a showdown. */
  shown: Card[];
  declaration: Declaration | undefined;
}

/** A finished hand, as the bot's seat saw it. The bot may have had no turn in it. */
export class HandResult<Memory = AnyMemory> extends HandView<Memory> {
  /** The `Tournament.number`. Undefined outside a tournament. */
  tournament: number | undefined;
  #seats: SeatResult[] | undefined;

  /** @internal */
  constructor(message: Fields, tables: Tables) {
    super();
    this.source = message;
    this.start = message.at;
    this.hand = this.table = this.seat = this.button = this.bigBlind = 0;
    while (message.next()) {
      if (message.field === 1) this.hand = message.value;
      else if (message.field === 2) this.table = message.value;
      else if (message.field === 3) this.seat = message.value;
      else if (message.field === 4) this.button = message.value;
      else if (message.field === 9) this.bigBlind = message.value;
      else if (message.field === 10) this.tournament = message.value || undefined;
    }
    this.inPlay = tables.handAt(this.table, this.tournament ?? 0, this.hand);
  }

  /** @internal */
  protected get layout(): Layout {
    return LAYOUT;
  }

  /** The chips that the bot won, less those that it put in. */
  get payoff(): number {
    return this.fields().map(LAYOUT.seats, readSeatResult)[this.seat].payoff;
  }

  /** How each seat did. */
  get seats(): SeatResult[] {
    return (this.#seats ??= this.fields().map(LAYOUT.seats, readSeatResult));
  }

  override toJSON(): object {
    const { payoff, seats, tournament } = this;
    return { ...super.toJSON(), payoff, seats, tournament };
  }
}

function readSeatResult(message: Fields): SeatResult {
  const shown = readCards(new Fields(message.bytes, message.at, message.end), 3);
  const seat: SeatResult = { player: 0, payoff: 0, shown, declaration: undefined };
  while (message.next()) {
    if (message.field === 1) seat.player = message.value;
    else if (message.field === 2) seat.payoff = message.signed();
    else if (message.field === 4) seat.declaration = DECLARATIONS[message.value];
  }
  return seat;
}
