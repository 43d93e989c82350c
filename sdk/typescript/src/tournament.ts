// What a bot is told in a tournament.

import { StakesSchema, TournamentSchema } from "./v1/formats_pb.js";
import { fieldNumbers, Fields } from "./wire.js";

const TOURNAMENT = fieldNumbers(TournamentSchema);
const STAKES = fieldNumbers(StakesSchema);

/** The forced bets of a level. A bet that the level does not have is 0. */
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
  /** The level, from 1. */
  level = 0;
  /** The hands that the table will be dealt at this level, this one included. Undefined if it is timed. */
  levelHandsLeft: number | undefined;
  /** What is left of a timed level. Undefined if the level is counted in hands. */
  levelTimeLeftMs: number | undefined;
  /** The number of players who have entered. */
  entrants = 0;
  /** The number of players who still have chips. */
  playersLeft = 0;
  /** The number of players who win a ticket, or 0 outside a satellite. It ends when that many are left. */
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
      if (message.field === TOURNAMENT.number) this.number = message.value;
      else if (message.field === TOURNAMENT.level) this.level = message.value;
      else if (message.field === TOURNAMENT.levelHandsLeft) this.levelHandsLeft = message.value || undefined;
      else if (message.field === TOURNAMENT.levelMsLeft) this.levelTimeLeftMs = message.value || undefined;
      else if (message.field === TOURNAMENT.entrants) this.entrants = message.value;
      else if (message.field === TOURNAMENT.playersLeft) this.playersLeft = message.value;
      else if (message.field === TOURNAMENT.tickets) this.tickets = message.value;
      else if (message.field === TOURNAMENT.registrationOpen) this.registrationOpen = message.value !== 0;
    }
  }

  /** The forced bets of this level. */
  get stakes(): Stakes {
    return this.#readStakes(TOURNAMENT.stakes);
  }

  /** The forced bets of the next level. */
  get nextStakes(): Stakes {
    return this.#readStakes(TOURNAMENT.nextStakes);
  }

  /** Everyone's chips before the forced bets, by player id. 0 for a player who is not in. */
  get stacks(): number[] {
    return (this.#stacks ??= this.#fields().numbers(TOURNAMENT.stacks));
  }

  /** The prize of each paid place, first place first. They grow if more players enter. */
  get prizes(): number[] {
    return (this.#prizes ??= this.#fields().numbers(TOURNAMENT.prizes));
  }

  /** Whether the next player out is the last to win nothing, as the field stands. */
  get onBubble(): boolean {
    return this.playersLeft === this.#fields().numbers(TOURNAMENT.prizes).length + 1;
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
      if (message.field === STAKES.smallBlind) stakes.smallBlind = message.value;
      else if (message.field === STAKES.bigBlind) stakes.bigBlind = message.value;
      else if (message.field === STAKES.ante) stakes.ante = message.value;
      else if (message.field === STAKES.bigBlindAnte) stakes.bigBlindAnte = message.value;
    }
    return stakes;
  }
}

/** The bot's first table in a tournament, or a new one. */
export interface TableMove {
  /** The `Tournament.number`. */
  tournament: number;
  /** The table in the room, from 1. It is not `turn.table`. */
  table: number;
}

/** The bot's result in a tournament. */
export interface Finish {
  /** The `Tournament.number`. */
  tournament: number;
  /** The bot's place, from 1. Players who tie all have the best of the places that they share. */
  place: number;
  /** The bot's prize, in the money of the buy-in. A ticket counts at the buy-in that it pays. */
  prize: number;
  /** Whether the prize holds a ticket to a later event. */
  ticket: boolean;
}
