// What the SDK says on the stream, and what it tells the author when something goes wrong.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";

import { CALLS, launch, listen, seat, turn, turns } from "./referee.js";

const ids = (replies) => replies.map((reply) => Number(reply.turnId));
/** It blocks the event loop until a byte comes on standard input. */
const BLOCK = "fs.readSync(0, Buffer.alloc(1))";
const AT_ONE_TABLE = { ARENA_MAX_TABLES: "1" };

/** Runs a test with the stream on a worker thread, and with it on the bot's own. */
function onEitherLink(name, body) {
  test(name, (t) => body(t, seat));
  test(`at one table, ${name}`, (t) => body(t, (t, bot) => seat(t, bot, AT_ONE_TABLE)));
}

for (const [body, expected, env] of [
  [
    CALLS,
    {
      protocolVersion: 1,
      token: "secret",
      games: ["*", "described"],
      maxTables: 1024,
      maxBatch: 1,
      skipResults: true,
      version: "v7",
    },
    { ARENA_VERSION: "v7" },
  ],
  [
    `${CALLS} onResult() {} games = "holdem"; version = "b"`,
    { games: ["holdem"], maxTables: 1, skipResults: false, version: "b" },
    { ARENA_VERSION: "a" },
  ],
  [
    "actBatch() {} betweenHands() {} get games() { return ['draw', 'badugi']; }",
    { games: ["draw", "badugi"], maxTables: 1024, maxBatch: 256, skipResults: false },
  ],
]) {
  test(`the hello of { ${body} }`, async (t) => {
    const { stream, ended } = await seat(t, body, env);
    assert.deepEqual(stream.hello, { ...stream.hello, ...expected });
    stream.end();
    assert.deepEqual(await ended, { status: 0, stdout: "", stderr: "" });
  });
}

test("answers go out while a plain act blocks", async (t) => {
  const { stream, child } = await seat(t, `act(turn) { if (turn.hand === 4) ${BLOCK}; return turn.fold(); }`);
  stream.start();
  stream.send("batch", { turns: turns(6) });
  assert.deepEqual(ids(await stream.replies(3)), [1, 2, 3]);
  child.stdin.write("x");
  assert.deepEqual(ids(await stream.replies(3)), [4, 5, 6]);
});

test("an async bot works on as many turns as it asked for and was granted", async (t) => {
  const { stream } = await seat(
    t,
    `
    maxInFlight = 5;
    open = 0;
    async act(turn) {
      const open = ++this.open;
      await new Promise(setImmediate);
      this.open--;
      return turn.raiseTo(open);
    }`,
  );
  for (const [granted, most] of [
    [64, 5n],
    [3, 3n],
  ]) {
    stream.start({ clock: { maxBatch: granted } });
    stream.send("batch", { turns: turns(20) });
    assert.equal((await stream.replies(20)).at(-1).action.kind.value, most);
  }
});

test("every answer arrives as it was given, in messages that the referee takes", async (t) => {
  const amounts = [0, 1, 127, 128, 2 ** 31, 2 ** 53 - 1, -5];
  const { stream } = await seat(
    t,
    `
    act(turn) {
      turn.note("é".repeat(turn.hand));
      if (turn.hand <= 7) return turn.raiseTo([${amounts}][turn.hand - 1]);
      return turn.mix(Array.from({ length: 64 }, (_, index) => [turn.raiseTo(1000 + index), index / 2016]));
    }`,
  );
  stream.start();
  stream.send("batch", { turns: turns(1200) });
  const replies = await stream.replies(1200);
  assert.deepEqual(
    ids(replies),
    turns(1200).map((turn) => turn.table),
  );
  assert.deepEqual(
    replies.slice(0, 7).map((reply) => Number(reply.action.kind.value)),
    amounts,
  );
  for (const { turnId, note, mix } of replies.slice(7)) {
    assert.equal(note, "é".repeat(Math.min(Number(turnId), 200)));
    assert.deepEqual([mix.length, mix[63].action.kind.value, mix[63].probability], [64, 1063n, 63 / 2016]);
  }
});

onEitherLink(
  "long notes are cut at the referee's limit, and sent in messages that it takes",
  async (t, seat) => {
    const { stream } = await seat(t, `act(turn) { turn.note("♠".repeat(70_000)); return turn.fold(); }`);
    stream.start({ maxNoteBytes: 65_536 });
    stream.send("batch", { turns: turns(40) });
    const lengths = (await stream.replies(40)).map((reply) => reply.note.length);
    assert.deepEqual(lengths, Array(40).fill(65_536));
  },
);

onEitherLink(
  "draws and declarations have defaults, and a turn of a newer kind gets no action",
  async (t, seat) => {
    const { stream } = await seat(t, CALLS);
    stream.start();
    stream.call.write(Buffer.from([0x7a, 0])); // A newer kind of response.
    const kinds = [{ case: "draw", value: {} }, { case: "declare", value: {} }, { case: undefined }];
    stream.send("batch", { turns: kinds.map((legal, index) => turn(index + 1, { legal })) });
    assert.deepEqual(
      (await stream.replies(3)).map((reply) => reply.action?.kind),
      [{ case: "discard", value: "" }, { case: "declare", value: 1 }, undefined],
    );
  },
);

onEitherLink("requests go with the one answer to a batch, however long the bot thinks", async (t, seat) => {
  const { stream } = await seat(
    t,
    `
    betweenHands(seat) { seat.addChips(seat.hands); }
    async act(turn) { await new Promise((go) => setTimeout(go, 40)); return turn.fold(); }`,
  );
  stream.start();
  for (const [hands, count] of [
    [1n, 0],
    [2n, 1],
    [3n, 0],
  ]) {
    stream.send("batch", {
      turns: turns(count),
      notices: [{ kind: { case: "ringStatus", value: { hands } } }],
    });
    const { replies, requests } = await stream.next();
    assert.deepEqual([replies.length, requests.map((request) => request.kind.value)], [count, [hands]]);
  }
  stream.send("batch", {});
  assert.deepEqual((await stream.next()).requests, []);
});

onEitherLink("a turn that the bot keeps still has its cards and its own memory", async (t, seat) => {
  const { stream, ended } = await seat(
    t,
    `
    kept = [];
    act(turn) { this.kept.push(turn); return turn.fold(); }
    onMatchEnd() { console.log(this.kept.map((turn) => turn.hole.join("") + (turn.memory.first ??= turn.pot)).join()); }`,
  );
  stream.start();
  for (const [id, hand, hole] of [
    [1, 1n, "2c3c"],
    [2, 1n, "2c3c"],
    [3, 2n, "4d5d"],
  ]) {
    stream.send("batch", { turns: [turn(id, { table: 0, hand, hole, pot: BigInt(id) })] });
    await stream.replies(1);
  }
  stream.send("matchEnd", {});
  stream.end();
  assert.equal((await ended).stdout, "2c3c1,2c3c1,4d5d3\n");
});

const HAND = "hand 2, BB \\(seat 0 of 2\\)\n  hole: +AsKd\n  board: +-\n  history: BTN raise to 300";
for (const [what, body, status, report] of [
  [
    "an exception",
    "act(turn) { return turn.hand === 2 ? turn.oops() : turn.fold(); }",
    1,
    `oops is not a function\n +at Mine.act .*bot.js:3[^]*failed in ${HAND}`,
  ],
  [
    "a rejection",
    "maxInFlight = 3; async act(turn) { await null; if (turn.hand === 2) throw new Error('oops'); return turn.fold(); }",
    1,
    `Error: oops[^]*failed in ${HAND}`,
  ],
  [
    "no answer",
    "act(turn) { if (turn.hand !== 2) return turn.fold(); }",
    1,
    `^error: the bot answered a betting turn with undefined; return .*\nThe bot failed in ${HAND}`,
  ],
  [
    "a fraction of a chip",
    "act(turn) { return turn.raiseTo(turn.hand === 2 ? 0.5 : 500); }",
    1,
    `takes whole chips, not 0.5; round it[^]*${HAND}`,
  ],
  [
    "an exit",
    "act(turn) { return turn.hand === 2 ? process.exit(7) : turn.fold(); }",
    7,
    `^The bot exited in ${HAND}`,
  ],
  [
    "a short batch",
    "maxBatch = 2; actBatch(turns) { return [turns[0].fold()]; }",
    1,
    `1 actions for 2 turns\nThe bot failed in a batch of 2 turns, starting with:\n${HAND}`,
  ],
]) {
  test(`${what} is reported with its hand, after the answers before it`, async (t) => {
    const { stream, ended } = await seat(t, body);
    stream.start();
    if (body.includes("actBatch"))
      for (const some of [[turn(1)], [turn(2), turn(3)]]) stream.send("batch", { turns: some });
    else stream.send("batch", { turns: turns(3) });
    assert.equal(ids(await stream.replies(1))[0], 1);
    stream.call.on("end", () => stream.end());
    const end = await ended;
    assert.match(end.stderr, new RegExp(report));
    assert.equal(end.status, status);
  });
}

onEitherLink("a bot that waits for ever exits when the referee gives up on it", async (t, seat) => {
  const { stream, child, ended } = await seat(
    t,
    "act() { return new Promise(() => console.log('waiting')); }",
  );
  stream.start();
  stream.send("batch", { turns: [turn(2)] });
  await once(child.stdout, "data");
  stream.end(10, "too slow");
  const { status, stderr } = await ended;
  assert.match(
    stderr,
    new RegExp(`^error: the referee ended the match: too slow\nThe bot exited in ${HAND}`, "m"),
  );
  assert.equal(status, 1);
});

test("at one table, an exception is reported with its hand", async (t) => {
  const { stream, ended } = await seat(t, "act(turn) { return turn.oops(); }", AT_ONE_TABLE);
  stream.start();
  stream.send("batch", { turns: [turn(2)] });
  const { status, stderr } = await ended;
  assert.match(stderr, new RegExp(`oops is not a function[^]*failed in ${HAND}`));
  assert.equal(status, 1);
});

test("only a launched bot that has one table does without a worker thread", async (t) => {
  const countsWorkers = "onMatchStart() { console.log(process.report.getReport().workers.length); }";
  for (const [members, env, workers] of [
    ["", AT_ONE_TABLE, 0],
    ["onResult() {}", { ARENA_MAX_TABLES: "512" }, 0],
    ["", { ARENA_MAX_TABLES: "512" }, 1],
    ["onResult() {}", {}, 1],
  ]) {
    const { stream, child, ended } = await seat(t, `${CALLS} ${countsWorkers} ${members}`, env);
    stream.start();
    await once(child.stdout, "data");
    stream.end();
    assert.deepEqual(await ended, { status: 0, stdout: `${workers}\n`, stderr: "" });
  }
});

test("a bot that cannot start says why", async (t) => {
  const gone = await listen(t);
  gone.crash();
  const address = { ARENA_ADDRESS: `127.0.0.1:${gone.port}` };
  for (const [body, env, message] of [
    [CALLS, {}, /^error: ARENA_ADDRESS is not set.*\n {2}arena match "node .*bot.js" builtin:call/],
    [CALLS, address, /^error: no referee answers at 127.0.0.1:\d+ \(ARENA_ADDRESS\): /],
    [CALLS, { ...address, ...AT_ONE_TABLE }, /^error: no referee answers at /],
    ["", address, /Mine needs a method act\(turn\)/],
    [`${CALLS} maxTables = 0`, address, /Mine.maxTables is 0; make it a whole number of 1 or more/],
  ]) {
    const { status, stderr } = await launch(t, body, env).ended;
    assert.match(stderr, message);
    assert.equal(status, 1);
  }
});
