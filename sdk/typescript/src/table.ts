// What everyone at a table sees: the seats, their names, and what the players did.

import { type Declaration, DECLARATIONS } from "./action.js";
import { EventSchema, SeatSchema } from "./v1/table_pb.js";
import { fieldNumbers, type Fields } from "./wire.js";

const SEAT = fieldNumbers(SeatSchema);
const EVENT = fieldNumbers(EventSchema);

/** Whether a player is still in the hand. UNKNOWN is a state that is newer than this SDK. */
export const SeatState = {
  UNKNOWN: "unknown",
  ACTIVE: "active",
  ALL_IN: "all_in",
  FOLDED: "folded",
} as const;
export type SeatState = (typeof SeatState)[keyof typeof SeatState];

/** One player's place in a hand. */
export interface Seat {
  /** Who sits here. The id is stable for the match. */
  player: number;
  /** The chips behind. */
  stack: number;
  /** The chips put in during this betting round. Blinds count; antes do not. */
  bet: number;
  state: SeatState;
}

/** What a player did. UNKNOWN is a kind that is newer than this SDK. */
export const EventKind = {
  UNKNOWN: "unknown",
  ANTE: "ante",
  BLIND: "blind",
  FOLD: "fold",
  CHECK: "check",
  CALL: "call",
  RAISE: "raise",
  DRAW: "draw",
  BRING_IN: "bring_in",
  DISCARD: "discard",
  TURN_UP: "turn_up",
  DECLARE: "declare",
} as const;
export type EventKind = (typeof EventKind)[keyof typeof EventKind];

/** Something that everyone at the table saw a player do. */
export interface Event {
  seat: number;
  kind: EventKind;
  /** The chips paid; for a raise, the total for the round; for a draw, a discard or a turn-up, the number of cards. */
  amount: number;
  round: number;
  /** What the player declared. A history has declarations only in a game that goes on after them. */
  declaration?: Declaration;
}

/** Looks up the protocol's numbers in an enum that is listed in their order, from UNKNOWN on. */
export function byNumber<Name>(names: Record<string, Name>): (number: number) => Name {
  const list = Object.values(names);
  return (number) => list[number] ?? list[0];
}

const seatState = byNumber(SeatState);
const eventKind = byNumber(EventKind);

export function readSeat(message: Fields): Seat {
  const seat: Seat = { player: 0, stack: 0, bet: 0, state: SeatState.UNKNOWN };
  while (message.next()) {
    if (message.field === SEAT.player) seat.player = message.value;
    else if (message.field === SEAT.stack) seat.stack = message.value;
    else if (message.field === SEAT.bet) seat.bet = message.value;
    else if (message.field === SEAT.state) seat.state = seatState(message.value);
  }
  return seat;
}

export function readEvent(message: Fields): Event {
  const event: Event = { seat: 0, kind: EventKind.UNKNOWN, amount: 0, round: 0 };
  while (message.next()) {
    if (message.field === EVENT.seat) event.seat = message.value;
    else if (message.field === EVENT.kind) event.kind = eventKind(message.value);
    else if (message.field === EVENT.amount) event.amount = message.value;
    else if (message.field === EVENT.round) event.round = message.value;
  }
  if (event.kind === EventKind.DECLARE) event.declaration = DECLARATIONS[event.amount];
  return event;
}

/** Returns whether a history has blinds other than the button's. A tournament's level may bring them to any game. */
export function hasPostedBlinds(history: readonly Event[], seats: number): boolean {
  return history.some(({ seat, kind }) => kind === EventKind.BLIND && seat + 1 < seats);
}

/** Names a seat. The first after the blinds, or with none the first of all, is UTG unless it is the button. */
export function positionName(seat: number, seats: number, hasBlinds: boolean): string {
  if (!hasBlinds) return positionName(seat + 2, seats + 2, true);
  const behind = seats - 1 - seat;
  if (behind === 0) return "BTN";
  if (seats === 2) return "BB";
  if (seat <= 2) return ["SB", "BB", "UTG"][seat];
  return behind <= 3 ? ["CO", "HJ", "LJ"][behind - 1] : `UTG+${seat - 2}`;
}

export function describeEvent(event: Event, seats: number, hasBlinds: boolean): string {
  const { seat, kind, amount, declaration } = event;
  const action = `${positionName(seat, seats, hasBlinds)} ${kind}`;
  if (kind === EventKind.FOLD || kind === EventKind.CHECK) return action;
  return kind === EventKind.RAISE ? `${action} to ${amount}` : `${action} ${declaration ?? amount}`;
}
