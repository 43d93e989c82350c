// The thread that holds the stream to the referee, and opens it again if it is lost. See shared.ts.

import { subscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";

import grpc from "@grpc/grpc-js";

import { bytesKey, Fields, varintLength, writeVarint } from "../wire.js";
import { asIs, connect, isTls } from "./client.js";
import {
  BATCH,
  CLOSED,
  type Errand,
  type FromCourier,
  REWINDS,
  STREAM,
  type ToCourier,
  WELCOME,
  WRITTEN,
} from "./shared.js";

const KEEPALIVE_MS = 30_000;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
const LEAST_PATIENCE_MS = 10 * 60_000;

const {
  ABORTED,
  CANCELLED,
  FAILED_PRECONDITION,
  INTERNAL,
  INVALID_ARGUMENT,
  OK,
  UNAUTHENTICATED,
  UNAVAILABLE,
} = grpc.status;
const REFUSALS = [UNAUTHENTICATED, FAILED_PRECONDITION, INVALID_ARGUMENT];
/** How a stream that breaks may end. */
const BREAKS = [UNAVAILABLE, CANCELLED, INTERNAL, grpc.status.UNKNOWN];

const { address, hello, signals, replies } = workerData as Errand;
const port = parentPort as MessagePort;

let call: grpc.ClientDuplexStream<Buffer, Buffer> | undefined;
let socket: Socket | undefined;
let streams = 0;
let hasJoined = false;
let isClosing = false;
/** For how long to try to come back. Undefined until a Welcome. */
let patienceMs: number | undefined;
let lostAt: number | undefined;
let pauseMs = FIRST_PAUSE_MS;

/** How much of `replies` has been taken, and the stream that it was made for. */
let taken = 0;
let madeFor = 1;
let holdMs = 10;
let openBatches = 0;
let rounds: NodeJS.Timeout | undefined;

function open(): void {
  const client = connect(address);
  const stream = ++streams;
  Atomics.store(signals, STREAM, stream);
  call = client.makeBidiStreamRequest("/arena.v1.Referee/Play", asIs, asIs);
  call.write(Buffer.from(hello));
  call.on("data", (response: Buffer) => receive(stream, response));
  call.on("error", () => {}); // The status says the same.
  // The status may overtake the last messages.
  const status = new Promise<grpc.StatusObject>((resolve) => call?.on("status", resolve));
  call.on("end", () => {
    void status.then((status) => {
      client.close();
      ended(status);
    });
  });
}

function receive(stream: number, bytes: Buffer): void {
  hasJoined = true;
  lostAt = undefined;
  pauseMs = FIRST_PAUSE_MS;
  for (const fields = new Fields(bytes); fields.next();) {
    if (fields.field === WELCOME) {
      const welcome = fields.message();
      patienceMs = Math.max(welcome.seek(1) ? welcome.value : 0, LEAST_PATIENCE_MS);
      socket?.setKeepAlive(true, KEEPALIVE_MS);
    } else if (fields.field === BATCH && openBatches++ === 0) {
      rounds = setTimeout(makeRound, holdMs);
    }
  }
  const response = new Uint8Array(bytes);
  port.postMessage({ stream, response } satisfies FromCourier, [response.buffer]);
}

function makeRound(): void {
  send();
  rounds = setTimeout(makeRound, holdMs);
}

function send(evenIfEmpty = false): void {
  const written = Atomics.load(signals, WRITTEN);
  const length = written - taken;
  if ((length > 0 || evenIfEmpty) && madeFor === streams && call?.writable) {
    const request = Buffer.allocUnsafe(1 + varintLength(length) + length);
    request[0] = bytesKey(2); // PlayRequest.replies
    request.set(replies.subarray(taken, written), writeVarint(request, 1, length));
    call.write(request);
  }
  taken = written;
}

function ended({ code, details }: grpc.StatusObject): void {
  call = undefined;
  Atomics.store(signals, STREAM, 0);
  if (code === OK || isClosing) return hangUp();
  if (patienceMs !== undefined && BREAKS.includes(code)) {
    lostAt ??= performance.now();
    if (performance.now() - lostAt < patienceMs) {
      setTimeout(open, pauseMs * (0.5 + Math.random() / 2));
      pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
      return;
    }
  }
  hangUp(`${describe(code)}: ${details.replace(/\.? Resolution note: $/, "")}`);
}

function describe(code: grpc.status): string {
  if (REFUSALS.includes(code)) return "the referee refused the bot";
  if (code === ABORTED) return "the referee ended the match";
  return hasJoined ? `lost the referee at ${address}` : `no referee answers at ${address} (ARENA_ADDRESS)`;
}

function hangUp(problem?: string): void {
  port.postMessage({ problem } satisfies FromCourier);
  Atomics.store(signals, CLOSED, 1);
  Atomics.notify(signals, CLOSED);
}

port.on("message", (order: ToCourier) => {
  if (order.kind === "done") {
    send(order.acknowledge);
    if (--openBatches === 0) clearTimeout(rounds);
  } else if (order.kind === "rewind") {
    send();
    madeFor = order.stream;
    Atomics.store(signals, WRITTEN, (taken = 0));
    Atomics.add(signals, REWINDS, 1);
    Atomics.notify(signals, REWINDS);
  } else if (order.kind === "hold") {
    holdMs = order.ms;
  } else {
    send();
    isClosing = true;
    if (call) call.end();
    else hangUp();
  }
});

// gRPC's own keepalive cannot be switched on once the Welcome has come. This thread opens no other sockets.
subscribe("net.client.socket", (event) => {
  socket = (event as { socket: Socket }).socket;
  if (isTls(address)) socket.setKeepAlive(true, KEEPALIVE_MS);
});

open();
