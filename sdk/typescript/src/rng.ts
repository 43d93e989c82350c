// The random numbers of a turn, the same in every SDK.

import { inspect } from "node:util";

const WORD = 2 ** 32;

/** SplitMix64. Each number takes one word of it. The words are kept in halves, since BigInt is slow. */
export class Rng {
  #stateHigh: number;
  #stateLow: number;
  #high = 0;
  #low = 0;

  /** @internal */
  constructor(seedHigh: number, seedLow: number) {
    this.#stateHigh = seedHigh | 0;
    this.#stateLow = seedLow | 0;
  }

  /** Returns a number from 0 up to, but not including, 1. */
  random(): number {
    this.#next();
    return ((this.#high >>> 0) * 2 ** 21 + (this.#low >>> 11)) / 2 ** 53;
  }

  /** Returns a whole number from 0 up to, but not including, `n`. */
  below(n: number): number {
    if (!Number.isSafeInteger(n) || n < 1) {
      throw new RangeError(`below() needs a whole bound of 1 or more, not ${inspect(n)}`);
    }
    this.#next();
    const high = this.#high >>> 0;
    const low = this.#low >>> 0;
    // Past this bound the products no longer fit a double.
    if (n > 2 ** 21) return Number((((BigInt(high) << 32n) | BigInt(low)) * BigInt(n)) >> 64n);
    return Math.floor((high * n + Math.floor((low * n) / WORD)) / WORD);
  }

  /** Returns one of the items, each as likely as the next. */
  choice<T>(items: readonly T[]): T {
    if (items.length === 0) throw new RangeError("choice() needs a list with something in it");
    return items[this.below(items.length)];
  }

  /** Shuffles the list in place, and returns it. */
  shuffle<T>(items: T[]): T[] {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }

  #next(): void {
    const sum = (this.#stateLow >>> 0) + 0x7f4a7c15;
    this.#high = this.#stateHigh = (this.#stateHigh + 0x9e3779b9 + (sum >= WORD ? 1 : 0)) | 0;
    this.#low = this.#stateLow = sum | 0;
    this.#fold(30);
    this.#multiply(0xbf58476d, 0x1ce4e5b9);
    this.#fold(27);
    this.#multiply(0x94d049bb, 0x133111eb);
    this.#fold(31);
  }

  /** word ^= word >> bits */
  #fold(bits: number): void {
    this.#low ^= (this.#low >>> bits) | (this.#high << (32 - bits));
    this.#high ^= this.#high >>> bits;
  }

  #multiply(high: number, low: number): void {
    const product = Math.imul(this.#low, low);
    // The double is off by far less than half a WORD, so rounding finds the exact carry.
    const carry = Math.round(((this.#low >>> 0) * low - (product >>> 0)) / WORD);
    this.#high = (carry + Math.imul(this.#low, high) + Math.imul(this.#high, low)) | 0;
    this.#low = product;
  }
}
