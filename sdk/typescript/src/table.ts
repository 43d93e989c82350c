// What everyone at a table sees: the seats, their names, and what the players did.

import type { Fields } from "./wire.js";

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
    if (message.field === 1) seat.player = message.value;
    else if (message.field === 2) seat.stack = message.value;
    else if (message.field === 3) seat.bet = message.value;
    else if (message.field === 4) seat.state = seatState(message.value);
  }
  return seat;
}

export function readEvent(message: Fields): Event {
  const event: Event = { seat: 0, kind: EventKind.UNKNOWN, amount: 0, round: 0 };
  while (message.next()) {
    if (message.field === 1) event.seat = message.value;
    else if (message.field === 2) event.kind = eventKind(message.value);
    else if (message.field === 3) event.amount = message.value;
    else if (message.field === 4) event.round = message.value;
  }
  return event;
}

/** Whoever opens after the blinds is UTG, unless that is the button. Heads-up there are BB and BTN. */
export function positionName(seat: number, seats: number): string {
  const behind = seats - 1 - seat;
  if (behind === 0) return "BTN";
  if (seats === 2) return "BB";
  if (seat <= 2) return ["SB", "BB", "UTG"][seat];
  return behind <= 3 ? ["CO", "HJ", "LJ"][behind - 1] : `UTG+${seat - 2}`;
}

export function describeEvent({ seat, kind, amount }: Event, seats: number): string {
  const deed = `${positionName(seat, seats)} ${kind}`;
  if (kind === EventKind.FOLD || kind === EventKind.CHECK) return deed;
  return kind === EventKind.RAISE ? `${deed} to ${amount}` : `${deed} ${amount}`;
}
