// The bot's end of the stream. See shared.ts.

import { on } from "node:events";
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
  #stream = 1;

  constructor(address: string, hello: Uint8Array) {
    const workerData: Errand = { address, hello, signals: this.#signals, replies: this.replies };
    // The bot's own flags, such as a debugger's or a loader's, are not for the courier.
    this.#courier = new Worker(new URL("courier.js", import.meta.url), { workerData, execArgv: [] });
    this.#courier.on("error", (error) => (this.problem = error.message));
    this.#courier.on("message", (message: FromCourier) => {
      if (!("problem" in message)) return;
      this.problem = message.problem;
      // A bot that waits for a promise that nothing will settle can then exit.
      this.#courier.unref();
    });
  }

  /** The referee's messages. They run out at an OK end of the stream; any other throws StreamFailed. */
  async *responses(): AsyncGenerator<Uint8Array> {
    try {
      for await (const [message] of on(this.#courier, "message") as AsyncIterable<[FromCourier]>) {
        if ("problem" in message) break;
        if (message.stream !== this.#stream) {
          this.#stream = message.stream;
          this.rewind();
        }
        yield message.response;
      }
    } catch {
      Atomics.store(this.#signals, CLOSED, 1); // The courier has died, and left its problem.
    }
    if (this.problem !== undefined) throw new StreamFailed(this.problem);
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
}
