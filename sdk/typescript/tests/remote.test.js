// A bot far from its referee: TLS, and coming back.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import grpc from "@grpc/grpc-js";

import { newFolder } from "./arena.js";
import { CALLS, launch, listen, seat, turn } from "./referee.js";

const { ABORTED, RESOURCE_EXHAUSTED, UNAUTHENTICATED, UNAVAILABLE } = grpc.status;

const COUNTS = `
  onMatchStart(start) { console.log("start", start.seedHash); }
  onResult(result) { console.log("result", result.hand); }
  act(turn) { return turn.raiseTo((turn.memory.turns = (turn.memory.turns ?? 0) + 1)); }`;
const atOneTable = (id) => [turn(id, { table: 0, hand: 9n })];
const raisedTo = async (stream) => (await stream.replies(1))[0].action.kind.value;

function welcome(stream, start) {
  stream.send("welcome", { graceMs: 1000n });
  stream.start(start);
  return stream;
}

test("TLS trusts the system's roots, or ARENA_CA, and nothing else", async (t) => {
  const folder = newFolder();
  const [key, certificate] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost";
  const names = ["-addext", "subjectAltName=DNS:localhost"];
  execFileSync("openssl", [...request.split(" "), ...names, "-keyout", key, "-out", certificate], {
    stdio: "pipe",
  });
  const pair = { private_key: readFileSync(key), cert_chain: readFileSync(certificate) };
  const referee = await listen(t, { credentials: grpc.ServerCredentials.createSsl(null, [pair]) });
  const ARENA_ADDRESS = `https://localhost:${referee.port}/`;

  for (const roots of [{ ARENA_CA: certificate }, { SSL_CERT_FILE: certificate }]) {
    const { ended } = launch(t, CALLS, { ARENA_ADDRESS, ...roots });
    const stream = welcome(await referee.accept());
    stream.send("batch", { turns: [turn(1)] });
    assert.equal((await stream.replies(1))[0].turnId, 1n);
    stream.end();
    assert.deepEqual(await ended, { status: 0, stdout: "", stderr: "" });
  }
  for (const [env, message] of [
    [{}, /^error: cannot trust https:.* name it in ARENA_CA/],
    [{ ARENA_CA: key }, /^error: .*key.pem \(ARENA_CA\) holds no certificate/],
    [{ ARENA_CA: join(folder, "none.pem") }, /^error: cannot read .*none.pem \(ARENA_CA\)/],
  ]) {
    const { status, stderr } = await launch(t, CALLS, { ARENA_ADDRESS, ...env }).ended;
    assert.match(stderr, message);
    assert.equal(status, 1);
  }
});

test("a bot comes back to its match with its memory, and hears no news twice", async (t) => {
  const { referee, stream, ended } = await seat(t, COUNTS);
  const results = (hand) => [{ hand, table: 1 }];
  welcome(stream).send("batch", { number: 1n, turns: atOneTable(1), results: results(1n) });
  assert.equal(await raisedTo(stream), 1n);
  referee.crash();

  const again = await listen(t, { port: referee.port });
  const second = welcome(await again.accept(), { resumed: true });
  assert.deepEqual(second.hello, stream.hello);
  second.send("batch", { number: 1n, turns: atOneTable(1), results: results(1n) });
  assert.equal(await raisedTo(second), 2n);
  second.send("batch", { number: 2n, turns: atOneTable(2), results: results(2n) });
  assert.equal(await raisedTo(second), 3n);
  second.end(UNAVAILABLE, "restarting");
  (await again.accept()).end(RESOURCE_EXHAUSTED, "busy");

  const third = welcome(await again.accept(), { resumed: true, seedHash: "cd" });
  third.send("batch", { number: 1n, turns: atOneTable(1), results: results(3n) });
  assert.equal(await raisedTo(third), 1n);
  third.end();
  const { status, stdout, stderr } = await ended;
  assert.deepEqual([status, stdout], [0, "start ab\nresult 1\nresult 2\nstart cd\nresult 3\n"]);
  assert.match(stderr, /^(lost the referee at .*; trying to come back\n){2}$/);
});

test("a reply that was made for the old stream is dropped", async (t) => {
  const { referee, stream, child } = await seat(
    t,
    `
    calls = 0;
    act(turn) {
      if (++this.calls === 2) console.log("thinking"), fs.readSync(0, Buffer.alloc(1));
      return turn.raiseTo(this.calls);
    }`,
  );
  welcome(stream).send("batch", { number: 1n, turns: [turn(1), turn(2), turn(3)] });
  await once(child.stdout, "data");
  stream.end(UNAVAILABLE);
  const second = welcome(await referee.accept(), { resumed: true });
  second.send("batch", { number: 1n, turns: [turn(2), turn(3)] });
  child.stdin.write("x");
  const replies = (await second.replies(2)).map((reply) => [reply.turnId, reply.action.kind.value]);
  assert.deepEqual(replies, [
    [2n, 3n],
    [3n, 4n],
  ]);
});

for (const [what, begin, code, message] of [
  ["had no welcome", (stream) => stream.start(), UNAVAILABLE, /^error: lost the referee at .*: why\n$/],
  ["forfeited", welcome, ABORTED, /^error: the referee ended the match: why\n$/],
  ["is refused", () => {}, UNAUTHENTICATED, /^error: the referee refused the bot: why\n$/],
]) {
  test(`a bot that ${what} does not come back`, async (t) => {
    const { stream, ended } = await seat(t, CALLS);
    begin(stream);
    stream.end(code, "why");
    const { status, stderr } = await ended;
    assert.match(stderr, message);
    assert.equal(status, 1);
  });
}
