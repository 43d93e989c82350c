// Decides when to reconnect to a host that has promised to hold a lost bot's seat.

import { writeSync } from "node:fs";

import { status } from "@grpc/grpc-js";

const SHORTEST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
/** After the grace period a bot has forfeited one match, but may still be in time for the next. */
const MIN_RETRY_TIME_MS = 10 * 60_000;

const BROKEN_STREAM = [status.UNAVAILABLE, status.UNKNOWN, status.INTERNAL, status.CANCELLED];
/** A host that all its bots come back to at once may turn some away. */
const BUSY = [status.RESOURCE_EXHAUSTED, status.DEADLINE_EXCEEDED];

/** Spaces the attempts to reconnect by random pauses that grow longer. */
export class Reconnect {
  #welcomedAt: number | undefined;
  #lostAt: number | undefined;
  #retryTimeMs = 0;
  #ceilingMs = SHORTEST_PAUSE_MS;

  welcome(graceMs: number): void {
    this.#welcomedAt = performance.now();
    this.#lostAt = undefined;
    this.#retryTimeMs = Math.max(graceMs, MIN_RETRY_TIME_MS);
  }

  /** Returns the milliseconds to wait before the next attempt, or undefined if the bot should give up. */
  pauseAfter(code: status, problem: string): number | undefined {
    const isTemporary = BROKEN_STREAM.includes(code) || (BUSY.includes(code) && this.#lostAt !== undefined);
    if (this.#welcomedAt === undefined || !isTemporary) return undefined;
    const now = performance.now();
    if (this.#lostAt === undefined) {
      // A worker's console would wait for the bot's thread.
      writeSync(2, `${problem}; trying to come back\n`);
      this.#lostAt = now;
      // The pauses start short again only if the last stream lasted, to spare a failing host.
      if (now - this.#welcomedAt > LONGEST_PAUSE_MS) this.#ceilingMs = SHORTEST_PAUSE_MS;
    }
    if (now - this.#lostAt > this.#retryTimeMs) return undefined;
    this.#ceilingMs = Math.min(2 * this.#ceilingMs, LONGEST_PAUSE_MS);
    return SHORTEST_PAUSE_MS + Math.random() * (this.#ceilingMs - SHORTEST_PAUSE_MS);
  }
}
