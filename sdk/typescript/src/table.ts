// What everyone at a table sees: the seats, their names, and what the players did.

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
} as const;
export type EventKind = (typeof EventKind)[keyof typeof EventKind];

/** Something that everyone at the table saw a player do. */
export interface Event {
  seat: number;
  kind: EventKind;
  /** The chips paid; for a raise, the total for the round; for a draw, the number of cards. */
  amount: number;
  round: number;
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
  return event;
}

/** Names a seat. Whoever opens after the blinds is UTG, unless that is the button. */
export function positionName(seat: number, seats: number): string {
  const behind = seats - 1 - seat;
  if (behind === 0) return "BTN";
  if (seats === 2) return "BB";
  if (seat <= 2) return ["SB", "BB", "UTG"][seat];
  return behind <= 3 ? ["CO", "HJ", "LJ"][behind - 1] : `UTG+${seat - 2}`;
}

export function describeEvent({ seat, kind, amount }: Event, seats: number): string {
  const action = `${positionName(seat, seats)} ${kind}`;
  if (kind === EventKind.FOLD || kind === EventKind.CHECK) return action;
  return kind === EventKind.RAISE ? `${action} to ${amount}` : `${action} ${amount}`;
}
