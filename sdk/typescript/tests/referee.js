// Runs a bot as a process, under a referee that a test scripts.

import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { promisify } from "node:util";

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import grpc from "@grpc/grpc-js";
import { PlayRequestSchema, PlayResponseSchema } from "felt-arena/v1/referee_pb";

import { PATIENCE_MS, writeBot } from "./arena.js";

export const CALLS = "act(turn) { return turn.checkOrCall(); }";

/** A heads-up turn to bet, at a table of its own. */
export function turn(id, fields) {
  return {
    id: BigInt(id),
    hand: BigInt(id),
    table: id,
    hole: "AsKd",
    seats: [
      { stack: 9900n, bet: 100n },
      { player: 1, stack: 9700n, bet: 300n },
    ],
    history: [{ seat: 1, kind: 6, amount: 300n }],
    legal: { case: "bet", value: { toCall: 200n, minRaiseTo: 500n, maxRaiseTo: 10000n } },
    ...fields,
  };
}

export const turns = (count) => Array.from({ length: count }, (_, index) => turn(index + 1));

class Stream {
  #requests;

  constructor(call) {
    this.call = call;
    this.#requests = on(call, "data", { signal: AbortSignal.timeout(PATIENCE_MS) });
  }

  send(kind, value) {
    this.call.write(
      Buffer.from(
        toBinary(PlayResponseSchema, create(PlayResponseSchema, { message: { case: kind, value } })),
      ),
    );
  }

  start(fields) {
    this.send("matchStart", {
      rules: { game: "holdem" },
      clock: { decisionMs: 2000n, maxBatch: 64 },
      seedHash: "ab",
      ...fields,
    });
  }

  /** The Hello or the Replies that come next. */
  async next() {
    const [bytes] = (await this.#requests.next()).value;
    return fromBinary(PlayRequestSchema, bytes).message.value;
  }

  /** The next so many replies, however they are parted. */
  async replies(count) {
    const replies = [];
    while (replies.length < count) replies.push(...(await this.next()).replies);
    return replies;
  }

  end(code = grpc.status.OK, details = "") {
    if (code === grpc.status.OK) this.call.end();
    else this.call.emit("error", { code, details });
  }
}

/** It listens on loopback until the test ends. `accept` gives the next stream, with its `hello`. */
export async function listen(t, { credentials = grpc.ServerCredentials.createInsecure(), port = 0 } = {}) {
  const server = new grpc.Server({ "grpc.max_receive_message_length": 1 << 20 });
  const arrivals = new EventTarget();
  const streams = on(arrivals, "stream", { signal: AbortSignal.timeout(PATIENCE_MS) });
  const asIs = (bytes) => bytes;
  const arrive = (call) => arrivals.dispatchEvent(new CustomEvent("stream", { detail: new Stream(call) }));
  server.register("/arena.v1.Referee/Play", arrive, asIs, asIs, "bidi");
  port = await promisify(server.bindAsync).call(server, `127.0.0.1:${port}`, credentials);
  t.after(() => server.forceShutdown());
  async function accept() {
    const stream = (await streams.next()).value[0].detail;
    stream.hello = await stream.next();
    return stream;
  }
  return { port, accept, crash: () => server.forceShutdown() };
}

/** Starts a bot that has this class body. `ended` gives its status and output. */
export function launch(t, body, env) {
  const [node, script] = writeBot(body);
  const child = spawn(node, [script], { env: { ARENA_TOKEN: "secret", ...env }, timeout: PATIENCE_MS });
  t.after(() => child.kill());
  const output = { stdout: "", stderr: "" };
  for (const name in output) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  return { child, ended: once(child, "close").then(([status]) => ({ status, ...output })) };
}

/** A referee and a bot that has said hello to it. */
export async function seat(t, body, env) {
  const referee = await listen(t);
  const bot = launch(t, body, { ARENA_ADDRESS: `127.0.0.1:${referee.port}`, ...env });
  return { referee, stream: await referee.accept(), ...bot };
}
