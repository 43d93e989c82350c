// The link of a bot that may have several turns at once, or that the referee has not started. Its stream is on a
// worker thread, as shared.ts explains.

import { Worker } from "node:worker_threads";

import { BotEnd, handoverMemory } from "./handover.js";
import { type Link, StreamFailed } from "./link.js";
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

export class ThreadedLink implements Link {
  readonly replies = Buffer.from(new SharedArrayBuffer(REPLIES_BYTES));
  at = 0;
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

  get isLost(): boolean {
    return Atomics.load(this.#signals, STREAM) !== this.#stream;
  }

  setHoldTime(ms: number): void {
    this.#post({ kind: "hold", ms });
  }

  release(): void {
    Atomics.store(this.#signals, WRITTEN, this.at);
  }

  rewind(): void {
    const rewinds = Atomics.load(this.#signals, REWINDS);
    this.#post({ kind: "rewind", stream: this.#stream });
    if (Atomics.wait(this.#signals, REWINDS, rewinds, REWIND_TIMEOUT_MS) === "timed-out") {
      throw new StreamFailed("the thread that talks to the referee has stopped");
    }
    this.at = 0;
  }

  finish(acknowledge: boolean): void {
    if (!this.#handover.finish(acknowledge)) this.#post({ kind: "done", acknowledge });
  }

  /** It blocks until the replies that are on their way have been sent. */
  close(): void {
    this.#post({ kind: "close" });
    Atomics.wait(this.#signals, CLOSED, 0, SHUTDOWN_TIMEOUT_MS);
    void this.#worker.terminate();
  }

  #post(command: ToWorker): void {
    this.#worker.postMessage(command);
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
