// What a bot is told in a ring game, and what it may ask for.

import { create } from "@bufbuild/protobuf";

import { wholeChips } from "./action.js";
import { byNumber } from "./table.js";
import { type Request, RequestSchema, type RingStatus } from "./v1/formats_pb.js";

/** The limits on buying chips. */
export interface BuyIn {
  /** The least that a bot with no chips may buy. */
  min: number;
  /** The most that a bot may hold after adding chips. It may win more. */
  max: number;
}

/** Whether a bot is dealt in. A NEWCOMER has a seat and waits, and UNKNOWN is newer than this SDK. */
export const RingState = {
  UNKNOWN: "unknown",
  PLAYING: "playing",
  NEWCOMER: "newcomer",
  SITTING_OUT: "sitting_out",
  WAITING_LIST: "waiting_list",
} as const;
export type RingState = (typeof RingState)[keyof typeof RingState];

const ringState = byNumber(RingState);

/**
 * The bot's place in a ring game, between two hands.
 *
 * The referee carries out the requests in order, before the next hand, so they do not change what this object
 * says. A wrong one is a fault, and changes nothing.
 */
export class RingSeat {
  /** Whether the bot plays. */
  readonly state: RingState;
  /** The table in the room, from 1, or undefined if the bot has no seat. */
  readonly table: number | undefined;
  /** The bot's chips: 0 before its first buy-in, and when it is broke. */
  readonly stack: number;
  /** All the chips that the bot has bought. */
  readonly boughtIn: number;
  /** The hands dealt so far, at all tables. */
  readonly hands: number;
  #requests: Request[] | undefined = [];

  /** @internal */
  constructor(status: RingStatus) {
    this.state = ringState(status.state);
    this.table = status.table || undefined;
    this.stack = Number(status.stack);
    this.boughtIn = Number(status.boughtIn);
    this.hands = Number(status.hands);
  }

  /** Buys this many more chips. The stack must then be within the `BuyIn`. */
  addChips(chips: number): void {
    this.#ask(
      create(RequestSchema, {
        kind: { case: "addChips", value: BigInt(wholeChips(chips, "addChips", "round it")) },
      }),
    );
  }

  /** Keeps the seat and the chips, and is dealt no hands. Asking again changes nothing. */
  sitOut(): void {
    this.#ask(create(RequestSchema, { kind: { case: "sitOut", value: {} } }));
  }

  /** Ends sitting out. The bot is then a newcomer. */
  comeBack(): void {
    this.#ask(create(RequestSchema, { kind: { case: "comeBack", value: {} } }));
  }

  /** Cashes out for good. */
  leave(): void {
    this.#ask(create(RequestSchema, { kind: { case: "leave", value: {} } }));
  }

  /**
   * Sets whether the bot, as a newcomer, pays a dead big blind to be dealt in early. By default it does not, and
   * waits for the big blind.
   */
  payFee(pays: boolean): void {
    this.#ask(create(RequestSchema, { kind: { case: "payFee", value: Boolean(pays) } }));
  }

  /** @internal Returns the requests and closes the seat, because a later request would depend on timing. */
  takeRequests(): Request[] {
    const requests = this.#requests ?? [];
    this.#requests = undefined;
    return requests;
  }

  #ask(request: Request): void {
    if (!this.#requests)
      throw new Error("a seat takes requests only in the call of betweenHands() that was given it");
    this.#requests.push(request);
  }
}
