// A finished hand.

import { type Declaration, DECLARATIONS } from "./action.js";
import { type Card, readCards } from "./cards.js";
import { HandResultSchema, SeatResultSchema } from "./v1/table_pb.js";
import { type AnyMemory, HandView, type Layout, type Tables } from "./view.js";
import { fieldNumbers, Fields } from "./wire.js";

const RESULT = fieldNumbers(HandResultSchema);
const SEAT = fieldNumbers(SeatResultSchema);

/** One seat's result in a hand. */
export interface SeatResult {
  player: number;
  /** Chips won less chips put in. */
  payoff: number;
  /** The cards shown at showdown. It is empty after a fold, a muck, or a win without a showdown. */
  shown: Card[];
  declaration: Declaration | undefined;
}

/** A finished hand, as the bot's seat saw it. The bot may have had no turn in it. */
export class HandResult<Memory = AnyMemory> extends HandView<Memory> {
  /** The `Tournament.number`, or undefined outside a tournament. */
  tournament: number | undefined;
  #seats: SeatResult[] | undefined;

  /** @internal */
  constructor(message: Fields, tables: Tables) {
    super();
    this.source = message;
    this.start = message.at;
    this.hand = this.table = this.seat = this.button = this.bigBlind = 0;
    while (message.next()) {
      if (message.field === RESULT.hand) this.hand = message.value;
      else if (message.field === RESULT.table) this.table = message.value;
      else if (message.field === RESULT.seat) this.seat = message.value;
      else if (message.field === RESULT.button) this.button = message.value;
      else if (message.field === RESULT.bigBlind) this.bigBlind = message.value;
      else if (message.field === RESULT.tournament) this.tournament = message.value || undefined;
    }
    this.inPlay = tables.handAt(this.table, this.tournament ?? 0, this.hand);
  }

  /** @internal */
  protected get layout(): Layout {
    return RESULT;
  }

  /** The chips that the bot won, less those that it put in. */
  get payoff(): number {
    return this.fields().map(RESULT.seats, readSeatResult)[this.seat].payoff;
  }

  /** The result of each seat. */
  get seats(): SeatResult[] {
    return (this.#seats ??= this.fields().map(RESULT.seats, readSeatResult));
  }

  override toJSON(): object {
    const { payoff, seats, tournament } = this;
    return { ...super.toJSON(), payoff, seats, tournament };
  }
}

function readSeatResult(message: Fields): SeatResult {
  const shown = readCards(new Fields(message.bytes, message.at, message.end), SEAT.shown);
  const seat: SeatResult = { player: 0, payoff: 0, shown, declaration: undefined };
  while (message.next()) {
    if (message.field === SEAT.player) seat.player = message.value;
    else if (message.field === SEAT.payoff) seat.payoff = message.signed();
    else if (message.field === SEAT.declaration) seat.declaration = DECLARATIONS[message.value];
  }
  return seat;
}
