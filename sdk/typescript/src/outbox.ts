// Encodes replies, straight into the memory from which they are sent.

import { create, toBinary } from "@bufbuild/protobuf";

import { type Action, DECLARATIONS, WrongAnswer } from "./action.js";
import type { Link } from "./link/link.js";
import { DEFAULT_NOTE_BYTES } from "./match.js";
import type { Request } from "./v1/formats_pb.js";
import { ChoiceSchema, RepliesSchema, ReplySchema } from "./v1/referee_pb.js";
import { ActionSchema } from "./v1/table_pb.js";
import { bytesKey, doubleKey, fieldNumbers, numberKey, varintLength, writeVarint } from "./wire.js";

const REPLIES = fieldNumbers(RepliesSchema);
const REPLY = fieldNumbers(ReplySchema);
const CHOICE = fieldNumbers(ChoiceSchema);
const ACTION = fieldNumbers(ActionSchema);

const LONGEST_HOLD_MS = 10;
const PROBABILITY_BYTES = 9;

/** Writes the bot's replies and requests to the link. */
export class Outbox {
  maxNoteBytes = DEFAULT_NOTE_BYTES;
  readonly #link: Link;
  #requests: Uint8Array | undefined;

  constructor(link: Link) {
    this.#link = link;
  }

  get isLost(): boolean {
    return this.#link.isLost;
  }

  setDecisionTime(ms = Infinity): void {
    this.#link.setHoldTime(Math.min(Math.max(ms / 10, 1), LONGEST_HOLD_MS));
  }

  /**
   * Holds requests for the first reply to this batch, or its acknowledgement. Sent alone, they would
   * look to the referee like the answer to a batch without turns.
   */
  request(requests: Request[]): void {
    if (requests.length > 0) this.#requests = toBinary(RepliesSchema, create(RepliesSchema, { requests }));
  }

  /** Writes a reply. Without an action, the referee plays the default. */
  reply(turnId: number, action: Action | undefined, note: string): void {
    // No character takes less than a byte, so this keeps enough. The referee makes the exact cut.
    if (note.length > this.maxNoteBytes) note = note.slice(0, this.maxNoteBytes);
    let length = 1 + varintLength(turnId) + (note ? framed(Buffer.byteLength(note)) : 0);
    if (action?.choices) for (const [choice] of action.choices) length += framed(choiceLength(choice));
    else if (action) length += framed(actionLength(action));

    const bytes = this.#link.replies;
    let at = writeHead(bytes, this.#reserve(framed(length)), REPLIES.replies, length);
    bytes[at++] = numberKey(REPLY.turnId);
    at = writeVarint(bytes, at, turnId);
    if (action?.choices) {
      for (const [choice, probability] of action.choices) {
        at = writeAction(bytes, writeHead(bytes, at, REPLY.mix, choiceLength(choice)), CHOICE.action, choice);
        bytes[at++] = doubleKey(CHOICE.probability);
        at = bytes.writeDoubleLE(probability, at);
      }
    } else if (action) {
      at = writeAction(bytes, at, REPLY.action, action);
    }
    this.#link.at = note ? writeText(bytes, at, REPLY.note, note) : at;
    this.#link.release();
  }

  /** Sends the rest of the answer to a batch. */
  finish(hadTurns: boolean): void {
    // The worker may send released requests before it learns that the batch is done. They then answer the
    // batch, and an acknowledgement would be a second answer.
    const acknowledge = !hadTurns && !this.#requests;
    if (!hadTurns && this.#requests) {
      this.#link.at = this.#reserve(0);
      this.#link.release();
    }
    this.#requests = undefined;
    this.#link.finish(acknowledge);
  }

  /** Makes room, writes any requests, and returns where the next bytes go. */
  #reserve(length: number): number {
    const link = this.#link;
    const requests = this.#requests;
    const needed = length + (requests?.length ?? 0);
    if (needed > link.replies.length) {
      throw new WrongAnswer(`the bot's answer takes ${needed} bytes, and the most is ${link.replies.length}`);
    }
    if (link.at + needed > link.replies.length) link.rewind();
    if (!requests) return link.at;
    this.#requests = undefined;
    link.replies.set(requests, link.at);
    return link.at + requests.length;
  }
}

/** Returns the encoded length of a field whose content has this length. */
const framed = (length: number): number => 1 + varintLength(length) + length;

const choiceLength = (action: Action): number => framed(actionLength(action)) + PROBABILITY_BYTES;

function actionLength({ kind, amount, cards }: Action): number {
  if (kind === "raise_to") return amount < 0 ? 11 : 1 + varintLength(amount);
  return cards === undefined ? 2 : framed(Buffer.byteLength(cards));
}

function writeHead(bytes: Buffer, at: number, field: number, length: number): number {
  bytes[at] = bytesKey(field);
  return writeVarint(bytes, at + 1, length);
}

function writeText(bytes: Buffer, at: number, field: number, text: string): number {
  at = writeHead(bytes, at, field, Buffer.byteLength(text));
  return at + bytes.write(text, at);
}

function writeAction(bytes: Buffer, at: number, field: number, action: Action): number {
  at = writeHead(bytes, at, field, actionLength(action));
  const { kind, amount, cards, declaration } = action;
  if (cards !== undefined)
    return writeText(bytes, at, kind === "turn_up" ? ACTION.turnUp : ACTION.discard, cards);
  if (kind === "raise_to") {
    bytes[at] = numberKey(ACTION.raiseTo);
    return amount < 0 ? writeNegative(bytes, at + 1, amount) : writeVarint(bytes, at + 1, amount);
  }
  if (declaration === undefined)
    return writeHead(bytes, at, kind === "fold" ? ACTION.fold : ACTION.checkOrCall, 0);
  bytes[at] = numberKey(ACTION.declare);
  return writeVarint(bytes, at + 1, DECLARATIONS.indexOf(declaration));
}

/** Writes a negative amount. It is never legal, but the fault should name what the bot said. */
function writeNegative(bytes: Buffer, at: number, value: number): number {
  let bits = BigInt.asUintN(64, BigInt(value));
  for (; bits > 0x7fn; bits >>= 7n) bytes[at++] = Number(bits & 0x7fn) | 0x80;
  return writeVarint(bytes, at, Number(bits));
}
