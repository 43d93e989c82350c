// The Engine, against the real `arena engine`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";

import { Card, Declaration, Engine } from "felt-arena";

import { ARENA } from "./arena.js";
import { listen } from "./referee.js";

const server = spawn(ARENA, ["engine"], { stdio: ["ignore", "pipe", "inherit"] });
after(() => server.kill());
const engine = new Engine(String(await once(server.stdout, "data")));

test("it ranks holdings, as text or as cards", async () => {
  const holdings = [{ hole: ["Ks", "Kd"].map(Card.of), board: "Kh9c9d" }, "As Qs 9s 4s 2s"];
  const [house, flush] = await engine.rank(holdings);
  assert.match(house.name, /full house/);
  assert.ok(house.strength > flush.strength);
  const [wheel, six] = await engine.rank(["As2d3c4h5s", "As2d3c4h6s"], { ranking: "ace-to-five" });
  assert.ok(wheel.strength > six.strength);
  assert.deepEqual(await engine.rank([]), []);
});

test("it counts equities exactly, or samples them from a seed", async () => {
  const sampled = (seed) => ({ hands: ["AsAd", "TT+, AKo:0.5"], samples: 300, seed });
  const turn = { hands: ["AsAd", "KsKd"], board: "2c7h9d3s", dead: "Kh" };
  const [exact, first, same, other] = await engine.equity([turn, sampled(1), sampled(1n), sampled(2)]);
  assert.equal(exact.deals, 43);
  assert.ok(Math.abs(exact.shares[1] - 1 / 43) < 1e-12);
  assert.deepEqual([first.deals, first], [300, same]);
  assert.notDeepEqual(first, other);
});

test("it says what is legal, or who gets what", async () => {
  const [{ turn }] = await engine.judge([
    { rules: { game: "holdem", betting: "pot-limit" }, cards: ["AsKd"], actions: [300] },
  ]);
  assert.deepEqual(
    [turn.position, turn.hole.join(""), turn.toCall, turn.maxRaiseTo],
    ["BB", "AsKd", 200, 900],
  );
  const declared = [
    "check",
    "check",
    "",
    [Card.of("Kd")],
    "check",
    "check",
    Declaration.HIGH,
    Declaration.HIGH,
  ];
  const rulings = await engine.judge([
    { rules: turn.rules, actions: [turn.raiseTo(300), turn.fold()] },
    { stacks: [700, 300], cards: ["AsAd", "KsKd"], board: "2c7h9d3s4h", actions: [300, "Call"] },
    { rules: "kkamkkami-1", cards: ["AsAd2c7h9d", "KsKd3c8hTd4h"], actions: declared },
  ]);
  assert.deepEqual(
    rulings,
    [
      [-100, 100],
      [300, -300],
      [100, -100],
    ].map((payoffs) => ({ turn: undefined, payoffs })),
  );
});

test("it picks from a mix by the seed, and gives each turn an rng of its own", async () => {
  const [{ turn }] = await engine.judge([{}]);
  const mix = turn.mix([
    [turn.fold(), 0.25],
    [turn.raiseTo(300), 0.75],
  ]);
  const rulings = await engine.judge(Array.from({ length: 400 }, (_, seed) => ({ actions: [mix], seed })));
  const raised = rulings.flatMap((ruling) => ruling.turn ?? []);
  assert.ok(raised.length > 270 && raised.length < 330 && raised.every((next) => next.toCall === 200));
  assert.equal(new Set(raised.map((next) => next.rng.random())).size, raised.length);
});

test("it starts from a turn, or from its history", async () => {
  const [{ turn }] = await engine.judge([
    { rules: "mit", cards: ["", "AsKd"], board: "Qh7c2d", actions: [6, "call", 10] },
  ]);
  const [same, fromHistory, allIn] = await engine.judge([
    { turn },
    { rules: turn.rules, cards: ["", turn.hole], board: turn.board, actions: turn.history },
    { turn, cards: ["QsJs"], board: [...turn.board, "3c", "4c"], actions: [394, "call"] },
  ]);
  assert.deepEqual(
    [`${same.turn}`, `${fromHistory.turn}`, allIn.payoffs],
    [`${turn}`, `${turn}`, [400, -400]],
  );
  await assert.rejects(engine.judge([{ turn, rules: "omaha" }]), /leave out `rules`/);
  await assert.rejects(engine.judge([turn]), /or \[{ turn }\]/);
});

const SHOW_ONE = "{ante: 1, steps: [deal: 2, turn_up: 1, bet], showdown: {ranking: high, hand_size: 2}}";

test("it ranks and counts in a game's own rankings", async () => {
  const [wheel, kings] = await engine.rank(["As2c3d4h5sKdKc", "KsKhQd9c9d8h2s"], { game: "stud-hilo" });
  assert.deepEqual([wheel.lowStrength > 0, kings.lowStrength], [true, 0]);
  const [{ turn }] = await engine.judge([{ rules: "short-deck" }]);
  const [flush, house] = await engine.rank(["6s7s9sJsKs", "AsAdAcKsKd"], { game: turn.rules });
  assert.ok(flush.strength > house.strength && !("lowStrength" in flush));
  const [{ deals }] = await engine.equity([{ hands: ["AsAd", "KsKd"], board: "6c7h9dTs" }], {
    game: turn.rules,
  });
  assert.equal(deals, 36 - 8);
  await assert.rejects(engine.rank([], { ranking: "badugi", game: "razz" }), /leave out `ranking`/);
});

test("it judges stud, from the deal, a turn or a history", async () => {
  const cards = ["????2c", "AsKdQh"];
  const [{ turn }] = await engine.judge([{ rules: "stud", cards, actions: ["check"] }]);
  assert.deepEqual([turn.toCall, turn.upCards(0).join(""), turn.downCards.join("")], [30, "2c", "AsKd"]);
  const { deck, steps, rankings, roundNames } = turn.rules.description;
  assert.deepEqual(
    [deck.length, steps[0].kind, steps[0].upCards, steps[1].opener, rankings[0].name, roundNames[0]],
    [52, "deal", 1, "low-card", "high", "third street"],
  );
  const [same, fromHistory, next] = await engine.judge([
    { turn },
    { rules: turn.rules, cards, actions: turn.history },
    { turn, cards: ["????2c2d", "AsKdQhJh"], actions: ["call"] },
  ]);
  assert.deepEqual([`${same.turn}`, `${fromHistory.turn}`], [`${turn}`, `${turn}`]);
  assert.deepEqual(JSON.parse(JSON.stringify(next.turn)).upCards, [
    ["2c", "2d"],
    ["Qh", "Jh"],
  ]);
});

test("it turns cards up, in a game that is given as text", async () => {
  const [{ turn }] = await engine.judge([{ rules: SHOW_ONE, cards: ["AsKd"] }]);
  const answers = [{ turnUp: "Kd" }, [Card.of("Kd")], turn.mix([["Kd", 1]])];
  for (const ruling of await engine.judge(answers.map((answer) => ({ turn, actions: [answer] })))) {
    assert.deepEqual([ruling.turn.upCards(0), ruling.turn.cardsToChoose], [[Card.of("Kd")], 1]);
    await assert.rejects(
      engine.judge([{ rules: SHOW_ONE, actions: ruling.turn.history }]),
      /which cards were turned up/,
    );
  }
});

test("a wrong call is refused with the reason", async (t) => {
  await assert.rejects(engine.rank(["AsAs2c3d4h"]), {
    name: "EngineError",
    code: "invalid_argument",
    message: /As/,
  });
  await assert.rejects(engine.equity([{ hands: ["random", "random"] }]), { code: "resource_exhausted" });
  await assert.rejects(engine.rank("AsKd"), /takes a list of questions; write \['AsKd'\]/);
  await assert.rejects(engine.equity([["AsKd", "QQ+"]]), /equity\(\) takes a list such as/);
  await assert.rejects(engine.judge([{ actions: [1.5] }]), /whole chips, not 1.5/);
  const gone = await listen(t);
  gone.crash();
  await assert.rejects(new Engine(`127.0.0.1:${gone.port}`).rank([]), {
    code: "unavailable",
    message: /^no engine answers at /,
  });
});
