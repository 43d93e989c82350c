// What the bot's thread and the worker thread have in common.
//
// A plain `act` blocks its thread's event loop, so a ThreadedLink has the stream on a worker thread. The bot's
// thread writes its replies to shared memory, and the worker takes what has gathered every few milliseconds. So the
// answers already made reach the referee while the bot is still thinking, and a hang is blamed on the turn that hangs.

import type { HandoverMemory } from "./handover.js";

/** In `signals`: how much of `replies` is ready to send. */
export const WRITTEN = 0;
/** In `signals`: the number of the stream that is open, from 1, or 0 for none. */
export const STREAM = 1;
/** In `signals`: 1 once the worker has hung up for good. */
export const CLOSED = 2;
/** In `signals`: how many times the worker has rewound. */
export const REWINDS = 3;
export const SIGNALS = 4;

/** Half of the largest message that the referee takes. */
export const REPLIES_BYTES = 512 * 1024;

/** The values that the worker thread is started with. */
export interface WorkerData {
  address: string;
  /** An encoded PlayRequest. */
  hello: Uint8Array;
  signals: Int32Array;
  /** The fields of a Replies message. */
  replies: Uint8Array;
  handover: HandoverMemory;
}

export type ToWorker =
  /** Send what is held, and set WRITTEN to 0. What is written from now on is for this stream. */
  | { kind: "rewind"; stream: number }
  | { kind: "hold"; ms: number }
  /** A batch is done: send what is held. One without turns is acknowledged, even if nothing is. */
  | { kind: "done"; acknowledge: boolean }
  | { kind: "close" };

export type FromWorker =
  /** An encoded PlayResponse. */
  | { stream: number; response: Uint8Array }
  /** There will be no more. Without a problem, the referee ended the stream with OK. */
  | { problem: string | undefined };

/** The fields of PlayResponse. They are not read from the generated code, which would slow the worker's start. */
export const MATCH_START = 1;
export const BATCH = 2;
export const MATCH_END = 3;
export const WELCOME = 4;
