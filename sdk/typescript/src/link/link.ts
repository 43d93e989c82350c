// The bot's end of the stream. See shared.ts.

import { Worker } from "node:worker_threads";

import { BotEnd, handoverMemory } from "./handover.js";
import {
  CLOSED,
  type WorkerData,
  type FromWorker,
  REPLIES_BYTES,
  REWINDS,
  SIGNALS,
  STREAM,
  type ToWorker,
  WRITTEN,
} from "./shared.js";

const SHUTDOWN_TIMEOUT_MS = 1000;
const REWIND_TIMEOUT_MS = 60_000;

/** The stream ended with anything but OK. */
export class StreamFailed extends Error {}

/** Receives the referee's messages from the worker thread, and hands it the bot's replies. */
export class Link {
  /** The shared memory into which the fields of Replies are written. */
  readonly replies = Buffer.from(new SharedArrayBuffer(REPLIES_BYTES));
  /** The offset in `replies` of the next byte to write. */
  at = 0;
  /** Why the stream ended, as soon as that is known. */
  problem: string | undefined;
  readonly #signals = new Int32Array(new SharedArrayBuffer(4 * SIGNALS));
  readonly #worker: Worker;
  readonly #handover: BotEnd;
  readonly #inbox: FromWorker[] = [];
  #wake: (() => void) | undefined;
  #stream = 1;

  constructor(address: string, hello: Uint8Array) {
    const handover = handoverMemory();
    this.#handover = new BotEnd(handover);
    const workerData: WorkerData = {
      address,
      hello,
      signals: this.#signals,
      replies: this.replies,
      handover,
    };
    // The bot's own flags, such as a debugger's or a loader's, are not for the worker.
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { workerData, execArgv: [] });
    this.#worker.on("message", (message: FromWorker) => this.#deliver(message));
    this.#worker.on("error", (error) => {
      Atomics.store(this.#signals, CLOSED, 1);
      this.#deliver({ problem: error.message });
    });
  }

  /**
   * Returns the referee's next message, or undefined when the stream ends with OK. Any other end throws
   * StreamFailed.
   */
  async next(): Promise<Uint8Array | undefined> {
    const batch = this.#inbox.length === 0 && this.#handover.take();
    if (batch) return batch;
    let message;
    while (!(message = this.#inbox.shift())) await new Promise<void>((resolve) => (this.#wake = resolve));
    if ("problem" in message) {
      if (message.problem === undefined) return undefined;
      throw new StreamFailed(message.problem);
    }
    if (message.stream !== this.#stream) {
      this.#stream = message.stream;
      this.rewind();
    }
    return message.response;
  }

  /** Whether the stream that brought the last message is gone, so that no reply would arrive. */
  get isLost(): boolean {
    return Atomics.load(this.#signals, STREAM) !== this.#stream;
  }

  /** Lets the worker take all that is written. */
  release(): void {
    Atomics.store(this.#signals, WRITTEN, this.at);
  }

  /** Waits until the worker has taken all that is released, and starts again at the front. */
  rewind(): void {
    const rewinds = Atomics.load(this.#signals, REWINDS);
    this.post({ kind: "rewind", stream: this.#stream });
    if (Atomics.wait(this.#signals, REWINDS, rewinds, REWIND_TIMEOUT_MS) === "timed-out") {
      throw new StreamFailed("the thread that talks to the referee has stopped");
    }
    this.at = 0;
  }

  /** Has the worker send the rest of a batch's replies, and with `acknowledge` even if there are none. */
  finish(acknowledge: boolean): void {
    if (!this.#handover.finish(acknowledge)) this.post({ kind: "done", acknowledge });
  }

  post(command: ToWorker): void {
    this.#worker.postMessage(command);
  }

  /** Ends the stream after the replies that are on their way. It blocks, so that it works as the process exits. */
  close(): void {
    this.post({ kind: "close" });
    Atomics.wait(this.#signals, CLOSED, 0, SHUTDOWN_TIMEOUT_MS);
    void this.#worker.terminate();
  }

  #deliver(message: FromWorker): void {
    if ("problem" in message) {
      this.problem = message.problem;
      // A bot that waits for a promise that nothing will settle can then exit.
      this.#worker.unref();
    } else {
      this.#handover.countPosted();
    }
    this.#inbox.push(message);
    this.#wake?.();
  }
}
