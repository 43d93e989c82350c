// The bot's end of the stream. See shared.ts.

import { Worker } from "node:worker_threads";

import {
  CLOSED,
  type Errand,
  type FromCourier,
  REPLIES_BYTES,
  REWINDS,
  SIGNALS,
  STREAM,
  type ToCourier,
  WRITTEN,
} from "./shared.js";

const LAST_REPLIES_MS = 1000;
const REWIND_MS = 60_000;

/** The stream ended with anything but OK. */
export class StreamFailed extends Error {}

export class Link {
  /** Where the fields of Replies are written. */
  readonly replies = Buffer.from(new SharedArrayBuffer(REPLIES_BYTES));
  /** Where the next goes. */
  at = 0;
  /** Why the stream ended, as soon as that is known. */
  problem: string | undefined;
  readonly #signals = new Int32Array(new SharedArrayBuffer(4 * SIGNALS));
  readonly #courier: Worker;
  readonly #inbox: FromCourier[] = [];
  #wake: (() => void) | undefined;
  #stream = 1;

  constructor(address: string, hello: Uint8Array) {
    const workerData: Errand = { address, hello, signals: this.#signals, replies: this.replies };
    // The bot's own flags, such as a debugger's or a loader's, are not for the courier.
    this.#courier = new Worker(new URL("courier.js", import.meta.url), { workerData, execArgv: [] });
    this.#courier.on("message", (message: FromCourier) => this.#deliver(message));
    this.#courier.on("error", (error) => {
      Atomics.store(this.#signals, CLOSED, 1);
      this.#deliver({ problem: error.message });
    });
  }

  /** The referee's next message, or undefined at an OK end of the stream. Any other end throws StreamFailed. */
  async next(): Promise<Uint8Array | undefined> {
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

  /** Lets the courier take all that is written. */
  release(): void {
    Atomics.store(this.#signals, WRITTEN, this.at);
  }

  /** Waits until the courier has taken all that is released, and starts again at the front. */
  rewind(): void {
    const rewinds = Atomics.load(this.#signals, REWINDS);
    this.order({ kind: "rewind", stream: this.#stream });
    if (Atomics.wait(this.#signals, REWINDS, rewinds, REWIND_MS) === "timed-out") {
      throw new StreamFailed("the thread that talks to the referee has stopped");
    }
    this.at = 0;
  }

  order(order: ToCourier): void {
    this.#courier.postMessage(order);
  }

  /** Ends the stream after the replies that are on their way. It blocks, so that it works as the process exits. */
  close(): void {
    this.order({ kind: "close" });
    Atomics.wait(this.#signals, CLOSED, 0, LAST_REPLIES_MS);
    void this.#courier.terminate();
  }

  #deliver(message: FromCourier): void {
    if ("problem" in message) {
      this.problem = message.problem;
      // A bot that waits for a promise that nothing will settle can then exit.
      this.#courier.unref();
    }
    this.#inbox.push(message);
    this.#wake?.();
  }
}
