// The link of a bot that the referee has started to play at one table.
//
// Such a bot has one turn at a time, so no reply waits while it thinks, and its referee sends no pings. The stream
// can therefore stay on the bot's own thread, which nearly halves the time of a round trip.

import { type Link, StreamFailed } from "./link.js";
import { REPLIES_BYTES } from "./shared.js";
import { RefereeStream } from "./stream.js";

export class DirectLink implements Link {
  readonly replies = Buffer.alloc(REPLIES_BYTES);
  at = 0;
  problem: string | undefined;
  isLost = false;
  readonly #stream: RefereeStream;
  readonly #inbox: Uint8Array[] = [];
  #wake: (() => void) | undefined;

  constructor(address: string, hello: Uint8Array) {
    this.#stream = new RefereeStream(address, hello, {
      onResponse: (response) => {
        this.#inbox.push(response);
        this.#wake?.();
      },
      onEnd: (problem) => {
        this.problem = problem;
        this.isLost = true;
        this.#wake?.();
      },
    });
    this.#stream.open();
  }

  async next(): Promise<Uint8Array | undefined> {
    while (this.#inbox.length === 0 && !this.isLost)
      await new Promise<void>((resolve) => (this.#wake = resolve));
    const response = this.#inbox.shift();
    if (!response && this.problem !== undefined) throw new StreamFailed(this.problem);
    return response;
  }

  /** A reply ends its batch, so none is held back. */
  setHoldTime(): void {}

  release(): void {}

  rewind(): void {
    this.finish(false);
  }

  finish(acknowledge: boolean): void {
    if (this.at > 0 || acknowledge) this.#stream.send(this.replies.subarray(0, this.at));
    this.at = 0;
  }

  /** The last reply has been sent already, since the bot has had a message after it. */
  close(): void {
    this.#stream.close();
  }
}
