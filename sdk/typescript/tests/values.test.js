// Turns, cards, actions and random numbers, as an author's unit test sees them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ActionKind, Card, Declaration, loadSpot, Rank, Suit } from "felt-arena";

import { writeFile } from "./arena.js";

const BET = { toCall: 200, minRaiseTo: 500, maxRaiseTo: 10000 };

function spot(fields) {
  const turn = { hole: "AsKd", seats: [{}, {}], ...fields };
  return loadSpot(
    writeFile("spot.json", JSON.stringify({ matchStart: { rules: { game: "holdem" } }, turn })),
  );
}

/** SplitMix64, written the plain way. */
function* words(state) {
  for (;;) {
    let word = (state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n));
    word = BigInt.asUintN(64, (word ^ (word >> 30n)) * 0xbf58476d1ce4e5b9n);
    word = BigInt.asUintN(64, (word ^ (word >> 27n)) * 0x94d049bb133111ebn);
    yield word ^ (word >> 31n);
  }
}

test("the random numbers are those of SplitMix64", () => {
  assert.equal(words(1234567n).next().value, 6457827717110365317n);
  for (const seed of [0n, 1234567n, 2n ** 63n, 2n ** 64n - 1n]) {
    const { rng } = spot({ randomSeed: String(seed) });
    const expected = words(seed);
    for (let round = 0; round < 2000; round++) {
      assert.equal(rng.random(), Number(expected.next().value >> 11n) / 2 ** 53);
      for (const n of [1, 52, 2 ** 21, 2 ** 21 + 1, 2 ** 53 - 1]) {
        assert.equal(rng.below(n), Number((expected.next().value * BigInt(n)) >> 64n));
      }
    }
  }
  assert.throws(() => spot().rng.below(0), /a whole bound of 1 or more/);
});

test("choice and shuffle pick as Python's do", () => {
  const { rng } = spot({ randomSeed: "42" });
  assert.deepEqual([rng.choice([..."abcdef"]), rng.shuffle([1, 2, 3, 4, 5, 6])], ["e", [3, 4, 6, 5, 2, 1]]);
});

test("numbers of every length are read as they were written", () => {
  const numbers = words(7n);
  for (let bits = 1n; bits <= 53n; bits++) {
    const [pot, stack, amount, prize] = [0, 0, 0, 0].map(() => Number(numbers.next().value >> (64n - bits)));
    const tournament = { stacks: [0, prize, pot], prizes: [prize], playersLeft: 2 };
    const turn = spot({ pot, seat: 1, seats: [{}, { stack }], history: [{ kind: 99, amount }], tournament });
    assert.deepEqual(
      [turn.pot, turn.stack, turn.history, turn.tournament.stacks, turn.tournament.onBubble],
      [pot, stack, [{ seat: 0, kind: "unknown", amount, round: 0 }], [0, prize, pot], true],
    );
  }
});

test("cards have one object each, and sort by rank", () => {
  const { hole } = spot({ hole: "as 2D Tc" });
  assert.deepEqual([hole[0].rank, hole[0].suit, `${hole[0]}`], [Rank.ACE, Suit.SPADES, "As"]);
  assert.ok(hole.includes(Card.of("2d")));
  assert.equal(JSON.stringify(hole.sort(Card.compare)), '["2d","Tc","As"]');
  assert.throws(() => Card.of("1s"), /'1s' is not a card/);
});

test("actions are easy to assert on", () => {
  const [facing, free] = [spot({ bet: BET }), spot({ bet: {} })];
  assert.deepEqual([facing.fold().kind, facing.fold().amount], [ActionKind.FOLD, 0]);
  assert.deepEqual(free.fold(), free.checkOrCall());
  assert.deepEqual(free.raiseClamped(500), free.checkOrCall());
  assert.deepEqual(facing.raiseClamped(1), facing.raiseTo(500));
  assert.notDeepEqual(facing.raiseTo(501), facing.raiseTo(500));
  const amounts = [600.5, 601.5, 601.4, Infinity].map((chips) => facing.raiseClamped(chips).amount);
  assert.deepEqual(amounts, [600, 602, 601, 10000]);
  assert.throws(() => facing.raiseClamped(NaN), /a number of chips, not NaN/);
});

test("a mix loses no probability, and answers any kind of turn", () => {
  const free = spot({ bet: {} });
  const inner = free.mix(
    new Map([
      [free.fold(), 0.5],
      [free.checkOrCall(), 0.5],
    ]),
  );
  assert.equal(
    `${free.mix([
      [inner, 0.5],
      [free.raiseTo(7), 0.5],
    ])}`,
    "0.25 check or call, 0.25 check or call, 0.5 raise to 7",
  );
  const draw = spot({ draw: { maxCards: 2 } });
  assert.equal(
    `${draw.mix([
      [draw.hole, 0.75],
      [[], 0.25],
    ])}`,
    "0.75 discard AsKd, 0.25 discard nothing",
  );
  assert.equal(`${spot({ declare: {} }).mix([[Declaration.LOW, 1]])}`, "1 low");
  assert.throws(() => free.mix([free.fold(), 1]), /takes a list of pairs/);
});

test("the probabilities of a mix can be read", () => {
  const facing = spot({ bet: BET });
  const pairs = [
    [facing.fold(), 0.25],
    [facing.raiseTo(500), 0.5],
    [facing.raiseClamped(0), 0.25],
  ];
  const mix = facing.mix(pairs);
  assert.deepEqual(mix.choices, pairs);
  const actions = [facing.fold(), facing.raiseTo(500), facing.checkOrCall()];
  assert.deepEqual(
    actions.map((action) => mix.probability(action)),
    [0.25, 0.75, 0],
  );
  assert.equal(facing.fold().probability(facing.fold()), 1);
  const draw = spot({ draw: { maxCards: 2 } });
  const draws = draw.mix([
    [draw.hole, 0.75],
    [[], 0.25],
  ]);
  assert.deepEqual(
    ["KdAs", draw.hole, [], "As"].map((cards) => draws.probability(cards)),
    [0.75, 0.75, 0.25, 0],
  );
  assert.equal(
    spot({ declare: {} })
      .mix([[Declaration.LOW, 1]])
      .probability("low"),
    1,
  );
});

test("a spot may have up-cards, and cards to choose", () => {
  const turn = spot({
    hole: "AsKdQh",
    upCards: ["qh", "2C"],
    shownDiscards: ["", "3c 4c"],
    turnUp: { cards: 1 },
  });
  const cards = [turn.downCards, turn.upCards(1), turn.shownDiscards(1), turn.upCards(2)];
  assert.deepEqual(
    cards.map((each) => each.join("")),
    ["AsKd", "2c", "3c4c", ""],
  );
  const mix = turn.mix([
    ["As", 0.25],
    [["Kd"], 0.75],
  ]);
  assert.deepEqual([`${mix}`, mix.probability("Kd")], ["0.25 turn up As, 0.75 turn up Kd", 0.75]);
  assert.throws(() => turn.mix([[7, 1]]), /turnUp\(\) returned 7/);
  assert.throws(() => spot({ upCards: ["A"] }), /`turn.up_cards` is 'A'/);
});

test("a file that is not a spot is refused with the reason", () => {
  const load = (text) => () => loadSpot(writeFile("spot.json", text));
  assert.throws(load("[1"), /spot.json: it is not a spot/);
  assert.throws(load("\uFEFF{}\r\n"), /spot.json: it has no `turn`/);
  assert.throws(() => spot({ board: "AsK" }), /`turn.board` is 'AsK'/);
  assert.throws(() => spot({ seat: 2 }), /`turn.seat` is 2, but `turn.seats` has 2/);
});
