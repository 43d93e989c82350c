// A bot far from its referee: TLS, and coming back.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { test } from "node:test";
import { createServer } from "node:tls";

import grpc from "@grpc/grpc-js";
import { Engine } from "felt-arena";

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

/** Writes a self-signed certificate that is good for these names alone. */
function certify(altNames) {
  const folder = newFolder();
  const [key, certificate] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost";
  const names = ["-addext", `subjectAltName=${altNames}`];
  execFileSync("openssl", [...request.split(" "), ...names, "-keyout", key, "-out", certificate], {
    stdio: "pipe",
  });
  return { folder, key, certificate };
}

/** A referee behind a TLS proxy, which this process trusts. `serverNames` has the names that clients sent. */
async function listenBehindTls(t, host, certifiedName) {
  const { key, certificate } = certify(certifiedName);
  const referee = await listen(t);
  const serverNames = new Set();
  const options = {
    key: readFileSync(key),
    cert: readFileSync(certificate),
    ALPNProtocols: ["h2"],
    SNICallback(name, proceed) {
      serverNames.add(name);
      proceed();
    },
  };
  const forward = (socket) => pipeline(socket, connect(referee.port, "127.0.0.1"), socket, () => {});
  const proxy = createServer(options, forward).listen(0, host.replace(/[[\]]/g, ""));
  await once(proxy, "listening");
  const env = { ARENA_ADDRESS: `https://${host}:${proxy.address().port}`, ARENA_CA: certificate };
  const engine = new Engine(env.ARENA_ADDRESS);
  process.env.ARENA_CA = certificate;
  t.after(() => {
    delete process.env.ARENA_CA;
    engine.close();
    proxy.close();
  });
  return { referee, engine, env, serverNames };
}

test("TLS trusts the system's roots, or ARENA_CA, and nothing else", async (t) => {
  const { folder, key, certificate } = certify("DNS:localhost");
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

const hasIpv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === "::1");

for (const [host, name, otherNames, sent] of [
  ["127.0.0.1", "IP:127.0.0.1", "IP:127.0.0.2,IP:::1,DNS:localhost", []],
  ["[::1]", "IP:::1", "IP:::2,IP:127.0.0.1,DNS:localhost", []],
  ["localhost", "DNS:localhost", "IP:127.0.0.1,IP:::1,DNS:other.test", ["localhost"]],
]) {
  const skip = host === "[::1]" && !hasIpv6;

  test(`TLS reaches ${host}, with ${sent[0] ?? "nothing"} as the server name`, { skip }, async (t) => {
    const { referee, engine, env, serverNames } = await listenBehindTls(t, host, name);
    // The scripted referee has no engine, and says so only to a client that has reached it.
    await assert.rejects(engine.rank(["AsKsQsJsTs"]), { code: "unimplemented" });
    const { ended } = launch(t, CALLS, env);
    welcome(await referee.accept()).end();
    const outcome = await ended;
    assert.deepEqual([...serverNames], sent);
    assert.deepEqual(outcome, { status: 0, stdout: "", stderr: "" });
  });

  test(`TLS to ${host} refuses a certificate for other addresses`, { skip }, async (t) => {
    const { engine, env } = await listenBehindTls(t, host, otherNames);
    await assert.rejects(engine.rank(["AsKsQsJsTs"]), { code: "unavailable", message: /does not match/ });
    const { status, stderr } = await launch(t, CALLS, env).ended;
    assert.match(stderr, /^error: cannot trust https:.*does not match/);
    assert.equal(status, 1);
  });
}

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
