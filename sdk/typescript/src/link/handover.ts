// Passes a small message to the bot's thread, and its end back, through shared memory.
//
// At one table `postMessage` and the two event loops take longer than all the rest of a decision. So each thread
// blocks for a moment in case the other is quick, and only then goes back to its event loop.

/** A longer message holds many turns, and they share the cost of `postMessage`. */
const MESSAGE_BYTES = 16 * 1024;
const WAIT_MS = 1;
/** The bot's event loop gets a turn this often, so that its timers and its own connections go on. */
const EVENT_LOOP_INTERVAL_MS = 10;

/** In `words`: twice the number of messages that have been passed in either way, plus 1 while the bot waits. */
const PASSED = 0;
/** In `words`: the length of the message in `bytes`, or 0 if there is none. */
const LENGTH = 1;
/** In `words`: one of the four values below. */
const BATCH = 2;
const WORDS = 3;

const NOT_AWAITED = 0;
const AWAITED = 1;
const DONE = 2;
const DONE_WITHOUT_TURNS = 3;

/** The memory that the two ends share. */
export interface HandoverMemory {
  words: Int32Array;
  bytes: Uint8Array;
}

export function handoverMemory(): HandoverMemory {
  return {
    words: new Int32Array(new SharedArrayBuffer(4 * WORDS)),
    bytes: new Uint8Array(new SharedArrayBuffer(MESSAGE_BYTES)),
  };
}

/** The end on the bot's thread. */
export class BotEnd {
  /** The value that PASSED has while no message is on its way. */
  #passed = 0;
  #eventLoopRanAt = 0;

  constructor(private readonly memory: HandoverMemory) {}

  /** Returns the next message if it comes at once. Otherwise it will be posted. */
  take(): Uint8Array | undefined {
    const { words, bytes } = this.memory;
    if (performance.now() - this.#eventLoopRanAt > EVENT_LOOP_INTERVAL_MS) return undefined;
    const idle = this.#passed;
    const waiting = idle + 1;
    if (Atomics.compareExchange(words, PASSED, idle, waiting) !== idle) return undefined;
    Atomics.wait(words, PASSED, waiting, WAIT_MS);
    if (Atomics.compareExchange(words, PASSED, waiting, idle) === waiting) return undefined;
    const length = Atomics.exchange(words, LENGTH, 0);
    if (length === 0) return undefined;
    this.#passed = (idle + 2) | 0;
    return bytes.slice(0, length);
  }

  /** Notes that a posted message has come. */
  countPosted(): void {
    this.#passed = (this.#passed + 2) | 0;
    this.#eventLoopRanAt = performance.now();
  }

  /** Tells the worker that the batch is done. Returns false if it waits no more, so that this must be posted. */
  finish(acknowledge: boolean): boolean {
    const { words } = this.memory;
    if (Atomics.compareExchange(words, BATCH, AWAITED, acknowledge ? DONE_WITHOUT_TURNS : DONE) !== AWAITED)
      return false;
    Atomics.notify(words, BATCH);
    return true;
  }
}

/** The end on the worker thread. */
export class WorkerEnd {
  #passed = 0;

  constructor(private readonly memory: HandoverMemory) {}

  /** Gives a batch to the bot, if it is waiting. Returns false if the batch must be posted. */
  give(batch: Uint8Array): boolean {
    const { words, bytes } = this.memory;
    const waiting = this.#passed + 1;
    const next = (this.#passed + 2) | 0;
    if (batch.length > bytes.length || Atomics.load(words, PASSED) !== waiting) return false;
    bytes.set(batch);
    Atomics.store(words, LENGTH, batch.length);
    Atomics.store(words, BATCH, AWAITED);
    if (Atomics.compareExchange(words, PASSED, waiting, next) !== waiting) {
      Atomics.store(words, LENGTH, 0);
      Atomics.store(words, BATCH, NOT_AWAITED);
      return false;
    }
    this.#passed = next;
    Atomics.notify(words, PASSED);
    return true;
  }

  /** Waits a moment for the end of the batch that was given. Returns undefined if that will be posted. */
  waitForEnd(): { acknowledge: boolean } | undefined {
    const { words } = this.memory;
    Atomics.wait(words, BATCH, AWAITED, WAIT_MS);
    const state = Atomics.exchange(words, BATCH, NOT_AWAITED);
    return state === AWAITED ? undefined : { acknowledge: state === DONE_WITHOUT_TURNS };
  }

  /** Notes that a message has been posted, and wakes a bot that waits for it here. */
  countPosted(): void {
    this.#passed = (this.#passed + 2) | 0;
    Atomics.store(this.memory.words, PASSED, this.#passed);
    Atomics.notify(this.memory.words, PASSED);
  }
}
