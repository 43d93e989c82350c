import type { Card } from "felt-arena";

/** A rough guess from 0 to 1. It knows pairs and high cards, and misses straights and flushes. */
export function strength(hole: readonly Card[], board: readonly Card[]): number {
  const ranks = [...hole, ...board].map((card) => card.rank); // 2 to 14, the ace
  const mine = hole.map((card) => card.rank);
  const paired = mine.filter((rank) => ranks.indexOf(rank) !== ranks.lastIndexOf(rank));
  return paired.length ? 0.5 + Math.max(...paired) / 28 : Math.max(0, ...mine) / 28;
}
