// Run with: npm test

import assert from "node:assert";
import { test } from "node:test";

import { Card } from "felt-arena";

import { strength } from "./strength.js";

const cards = (text: string): Card[] => text.split(" ").map((card) => Card.of(card));

test("a pair beats a high card", () => {
  const board = cards("7c 9d 2s");
  assert.ok(strength(cards("7h 3h"), board) > strength(cards("As Kd"), board));
});
