// One decision.

import { inspect } from "node:util";

import { fromBinary } from "@bufbuild/protobuf";

import {
  Action,
  asBet,
  asDeclaration,
  asDiscard,
  asDraw,
  asTurnUp,
  CHECK_OR_CALL,
  FOLD,
  FREE_FOLD,
  mix,
  wholeChips,
} from "./action.js";
import { type Card, type Cards, readCards } from "./cards.js";
import { describeTurn } from "./describe.js";
import { type Destination, readDestination } from "./description.js";
import { Rng } from "./rng.js";
import { readSeat, type Seat } from "./table.js";
import { Tournament } from "./tournament.js";
import {
  LegalBetSchema,
  LegalDiscardSchema,
  LegalDrawSchema,
  LegalTurnUpSchema,
  type Turn as TurnMessage,
  TurnSchema,
} from "./v1/table_pb.js";
import { type AnyMemory, HandView, type Layout, type Tables } from "./view.js";
import { fieldNumbers, type Fields } from "./wire.js";

const TURN = fieldNumbers(TurnSchema);
const BET = fieldNumbers(LegalBetSchema);
const DRAW = fieldNumbers(LegalDrawSchema);
const DISCARD = fieldNumbers(LegalDiscardSchema);
const TURN_UP = fieldNumbers(LegalTurnUpSchema);

/** All that the bot may know about one decision. It is the bot's own, to change and to keep. */
export class Turn<Memory = AnyMemory> extends HandView<Memory> {
  /** The betting round, from 0. Any other step belongs to the round that follows it, or else to the last. */
  round = 0;
  /** All chips put in so far, this round's bets included. */
  pot = 0;
  /** The chips that a call adds; never more than the stack. 0 means that checking is free. */
  toCall = 0;
  /** The smallest legal total to raise to, or 0. */
  minRaiseTo = 0;
  /** The largest legal total to raise to, or 0. */
  maxRaiseTo = 0;
  /** The most cards that may be thrown away, or 0 unless this is a turn to draw. */
  maxDiscards = 0;
  /** The level, the field and the prizes. Undefined outside a tournament. */
  tournament: Tournament | undefined;
  /** @internal */
  id = 0;
  /** @internal The kind of answer that the turn needs, or undefined if it is newer than this SDK. */
  due: "bet" | "draw" | "declare" | "discard" | "turnUp" | undefined;
  /** @internal */
  noted = "";
  #seats: Seat[] | undefined;
  #discards: Card[] | undefined;
  #rng: Rng | undefined;

  /** @internal */
  constructor(message: Fields, tables: Tables) {
    super();
    this.source = message;
    this.start = message.at;
    this.lists = undefined;
    this.hand = this.table = this.seat = this.button = this.bigBlind = 0;
    while (message.next()) {
      // prettier-ignore
      switch (message.field) {
        case TURN.id: this.id = message.value; break;
        case TURN.hand: this.hand = message.value; break;
        case TURN.table: this.table = message.value; break;
        case TURN.seat: this.seat = message.value; break;
        case TURN.button: this.button = message.value; break;
        case TURN.pot: this.pot = message.value; break;
        case TURN.round: this.round = message.value; break;
        case TURN.bet: this.#readBet(message.message()); break;
        case TURN.draw: this.#readDraw(message.message()); break;
        case TURN.declare: this.due = "declare"; break;
        case TURN.bigBlind: this.bigBlind = message.value; break;
        case TURN.tournament: this.tournament = new Tournament(message.message()); break;
        case TURN.discard: this.due = "discard"; break;
        case TURN.turnUp: this.due = "turnUp"; break;
      }
    }
    this.inPlay = tables.handAt(this.table, this.tournament?.number ?? 0, this.hand);
  }

  /** @internal */
  protected get layout(): Layout {
    return TURN;
  }

  /** Every seat that was dealt in. */
  get seats(): Seat[] {
    return (this.#seats ??= this.fields().map(TURN.seats, readSeat));
  }

  /** The bot's chips behind. */
  get stack(): number {
    return this.#ownSeat().stack;
  }

  /** The chips that the bot has put in during this round. */
  get bet(): number {
    return this.#ownSeat().bet;
  }

  /** Whether a bet or a raise is allowed. */
  get canRaise(): boolean {
    return this.minRaiseTo > 0;
  }

  /** Exactly how many cards must be chosen, or 0 unless this is a turn to discard or to turn cards up. */
  get cardsToChoose(): number {
    return this.#legalNumber(TURN.discard, DISCARD.cards) || this.#legalNumber(TURN.turnUp, TURN_UP.cards);
  }

  /** Where the chosen cards go, or undefined unless this is a turn to discard. */
  get discardTo(): Destination | undefined {
    return readDestination(this.#legalNumber(TURN.discard, DISCARD.to));
  }

  /** The bot's cards that are face down, as a new list. Only these may be thrown or turned up. */
  get downCards(): Card[] {
    const upCards = this.upCards(this.seat);
    return readCards(this.fields(), TURN.hole).filter((card) => !upCards.includes(card));
  }

  /** The cards that the bot has thrown away in this hand. */
  get discards(): Card[] {
    return (this.#discards ??= readCards(this.fields(), TURN.discards));
  }

  /** Random numbers for this turn. With them, the same seed gives the same match. */
  get rng(): Rng {
    if (this.#rng) return this.#rng;
    const fields = this.fields();
    return (this.#rng = fields.seek(TURN.randomSeed)
      ? new Rng(fields.half(1), fields.half(0))
      : new Rng(0, 0));
  }

  /** Checks if that is free, else calls. Always legal. */
  checkOrCall(): Action {
    return CHECK_OR_CALL;
  }

  /** Folds, or checks when that is free. */
  fold(): Action {
    return this.toCall ? FOLD : FREE_FOLD;
  }

  /** Bets or raises to this total for the round. An amount that is not legal is a fault. */
  raiseTo(chips: number): Action {
    return new Action("raise_to", {
      amount: wholeChips(chips, "raiseTo", "round it, or use raiseClamped()"),
    });
  }

  /** Raises to the nearest legal total, or checks or calls if no raise is allowed. */
  raiseClamped(chips: number): Action {
    if (!this.canRaise) return new Action("check_or_call");
    if (typeof chips !== "number" || Number.isNaN(chips)) {
      throw new RangeError(`raiseClamped() takes a number of chips, not ${inspect(chips)}`);
    }
    const wanted = Math.min(Math.max(chips, this.minRaiseTo), this.maxRaiseTo);
    // Halves go to the even number, as in the Python SDK, so that a bot plays the same in both.
    return this.raiseTo(wanted % 2 === 0.5 ? Math.floor(wanted) : Math.round(wanted));
  }

  /**
   * Returns a mixed strategy of up to 64 answers, each with its probability. The referee picks one.
   *
   * It is sent as it is. Unless the probabilities sum to 1 within 0.001, and every answer with a chance is legal,
   * it is a `malformed_mix` fault. A mix inside a mix is multiplied out.
   */
  mix(choices: Iterable<readonly [answer: Action | Cards, probability: number]>): Action {
    return mix(choices, (answer) => this.asAction(answer));
  }

  /**
   * Leaves a remark for the record, such as "bluff, equity 0.21". `arena replay` shows it beside the action, and
   * no opponent ever sees it. The first `MatchStart.maxNoteBytes` of the last one are kept.
   */
  note(text: string): void {
    this.noted = String(text);
  }

  /** Returns a complete description of the turn as the referee sent it, which can be a language model's prompt. */
  override toString(): string {
    return describeTurn(this.toMessage(), this.rules, this.hasBlinds());
  }

  override toJSON(): object {
    const { round, pot, stack, bet, toCall, canRaise, minRaiseTo, maxRaiseTo, maxDiscards } = this;
    const chips = { pot, stack, bet, toCall, canRaise, minRaiseTo, maxRaiseTo };
    const { discards, seats, tournament } = this;
    const choice = { cardsToChoose: this.cardsToChoose || undefined, discardTo: this.discardTo };
    return { ...super.toJSON(), round, ...chips, maxDiscards, ...choice, discards, seats, tournament };
  }

  /** @internal */
  toMessage(): TurnMessage {
    return fromBinary(TurnSchema, this.source.bytes.subarray(this.start, this.source.end));
  }

  /** @internal */
  asAction(answer: unknown): Action {
    if (this.due === "bet") return asBet(answer);
    if (this.due === "draw") return asDraw(answer);
    if (this.due === "discard") return asDiscard(answer);
    if (this.due === "turnUp") return asTurnUp(answer);
    return this.due === "declare" ? asDeclaration(answer) : asBet(answer);
  }

  #ownSeat(): Seat {
    const fields = this.fields();
    for (let seat = 0; seat <= this.seat; seat++) fields.seek(TURN.seats);
    return readSeat(fields.message());
  }

  /** Returns a number in one kind of `legal`, or 0 if the turn is of another kind. */
  #legalNumber(kind: number, field: number): number {
    const fields = this.fields();
    if (!fields.seek(kind)) return 0;
    const legal = fields.message();
    return legal.seek(field) ? legal.value : 0;
  }

  #readBet(legal: Fields): void {
    this.due = "bet";
    while (legal.next()) {
      if (legal.field === BET.toCall) this.toCall = legal.value;
      else if (legal.field === BET.minRaiseTo) this.minRaiseTo = legal.value;
      else if (legal.field === BET.maxRaiseTo) this.maxRaiseTo = legal.value;
    }
  }

  #readDraw(legal: Fields): void {
    this.due = "draw";
    if (legal.seek(DRAW.maxCards)) this.maxDiscards = legal.value;
  }
}
