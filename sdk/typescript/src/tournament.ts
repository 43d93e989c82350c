// What a bot is told in a tournament.

import { Fields } from "./wire.js";

/** The forced bets of a level. 0 means none. */
export interface Stakes {
  smallBlind: number;
  bigBlind: number;
  ante: number;
  bigBlindAnte: number;
}

/** A tournament, as it stood when the hand was dealt. Its lists are read when they are first asked for. */
export class Tournament {
  /** Which tournament of the run this is, from 1, as `arena replay --match` takes it. */
  number = 0;
  /** From 1. */
  level = 0;
  /** The hands that the table will be dealt at this level, this one included. Undefined if it is timed. */
  levelHandsLeft: number | undefined;
  /** What is left of a timed level. Undefined if the level is counted in hands. */
  levelTimeLeftMs: number | undefined;
  /** The players who have entered. */
  entrants = 0;
  /** Those who still have chips. */
  playersLeft = 0;
  /** In a satellite, how many win a ticket; it ends when that many are left. Else 0. */
  tickets = 0;
  /** Whether more players may still enter. */
  registrationOpen = false;
  readonly #source: Fields;
  readonly #start: number;
  #stacks: number[] | undefined;
  #prizes: number[] | undefined;

  /** @internal */
  constructor(message: Fields) {
    this.#source = message;
    this.#start = message.at;
    while (message.next()) {
      if (message.field === 1) this.number = message.value;
      else if (message.field === 2) this.level = message.value;
      else if (message.field === 5) this.levelHandsLeft = message.value || undefined;
      else if (message.field === 6) this.levelTimeLeftMs = message.value || undefined;
      else if (message.field === 7) this.entrants = message.value;
      else if (message.field === 8) this.playersLeft = message.value;
      else if (message.field === 11) this.tickets = message.value;
      else if (message.field === 12) this.registrationOpen = message.value !== 0;
    }
  }

  /** The forced bets now. */
  get stakes(): Stakes {
    return this.#readStakes(3);
  }

  /** Those of the next level. */
  get nextStakes(): Stakes {
    return this.#readStakes(4);
  }

  /** Everyone's chips before the forced bets, by player id. 0 for a player who is not in. */
  get stacks(): number[] {
    return (this.#stacks ??= this.#fields().numbers(9));
  }

  /** The prize of each paid place, first place first. They grow if more players enter. */
  get prizes(): number[] {
    return (this.#prizes ??= this.#fields().numbers(10));
  }

  /** Whether the next player out is the last to win nothing, as the field stands. */
  get onBubble(): boolean {
    return this.playersLeft === this.#fields().numbers(10).length + 1;
  }

  toJSON(): object {
    const { stakes, nextStakes, stacks, prizes, onBubble } = this;
    return { ...this, stakes, nextStakes, stacks, prizes, onBubble };
  }

  #fields(): Fields {
    return new Fields(this.#source.bytes, this.#start, this.#source.end);
  }

  #readStakes(field: number): Stakes {
    const stakes = { smallBlind: 0, bigBlind: 0, ante: 0, bigBlindAnte: 0 };
    const fields = this.#fields();
    if (!fields.seek(field)) return stakes;
    for (const message = fields.message(); message.next();) {
      if (message.field === 1) stakes.smallBlind = message.value;
      else if (message.field === 2) stakes.bigBlind = message.value;
      else if (message.field === 3) stakes.ante = message.value;
      else if (message.field === 4) stakes.bigBlindAnte = message.value;
    }
    return stakes;
  }
}

/** The bot's first table in a tournament, or a new one. */
export interface TableMove {
  /** Its `Tournament.number`. */
  tournament: number;
  /** The table in the room, from 1. It is not `turn.table`. */
  table: number;
}

/** The end of a tournament for the bot. */
export interface Finish {
  /** Its `Tournament.number`. */
  tournament: number;
  /** From 1. Players who tie all have the best of the places that they share. */
  place: number;
  /** In the money of the buy-in. A ticket counts at the buy-in that it pays. */
  prize: number;
  /** Whether the prize holds a ticket to a later event. */
  ticket: boolean;
}
