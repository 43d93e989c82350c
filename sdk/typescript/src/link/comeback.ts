// When to try a host again, once it has said that it holds a lost bot's seat.

import { writeSync } from "node:fs";

import { status } from "@grpc/grpc-js";

const SHORTEST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
/** Past its grace a bot has forfeited one match, but may still be in time for the next. */
const LEAST_PATIENCE_MS = 10 * 60_000;

const BREAKS = [status.UNAVAILABLE, status.UNKNOWN, status.INTERNAL, status.CANCELLED];
/** A host that all its bots come back to at once may turn some away. */
const BUSY = [status.RESOURCE_EXHAUSTED, status.DEADLINE_EXCEEDED];

export class Comeback {
  #welcomedAt: number | undefined;
  #lostAt: number | undefined;
  #patienceMs = 0;
  #ceilingMs = SHORTEST_PAUSE_MS;

  welcome(graceMs: number): void {
    this.#welcomedAt = performance.now();
    this.#lostAt = undefined;
    this.#patienceMs = Math.max(graceMs, LEAST_PATIENCE_MS);
  }

  /** The milliseconds to wait before the next try, or undefined if there is to be none. */
  pauseAfter(code: status, problem: string): number | undefined {
    const mayPass = BREAKS.includes(code) || (BUSY.includes(code) && this.#lostAt !== undefined);
    if (this.#welcomedAt === undefined || !mayPass) return undefined;
    const now = performance.now();
    if (this.#lostAt === undefined) {
      // A worker's console would wait for the bot's thread.
      writeSync(2, `${problem}; trying to come back\n`);
      this.#lostAt = now;
      // A host that drops the bot as soon as it has welcomed it earns no faster tries.
      if (now - this.#welcomedAt > LONGEST_PAUSE_MS) this.#ceilingMs = SHORTEST_PAUSE_MS;
    }
    if (now - this.#lostAt > this.#patienceMs) return undefined;
    this.#ceilingMs = Math.min(2 * this.#ceilingMs, LONGEST_PAUSE_MS);
    return SHORTEST_PAUSE_MS + Math.random() * (this.#ceilingMs - SHORTEST_PAUSE_MS);
  }
}
