// The thread that holds the stream to the referee, and opens it again if it is lost. See shared.ts.

import { subscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";

import grpc from "@grpc/grpc-js";

import { bytesKey, Fields, varintLength, writeVarint } from "../wire.js";
import { asIs, connect, isTls } from "./client.js";
import { WorkerEnd } from "./handover.js";
import { Reconnect } from "./reconnect.js";
import {
  BATCH,
  CLOSED,
  type WorkerData,
  type FromWorker,
  REWINDS,
  STREAM,
  type ToWorker,
  WELCOME,
  WRITTEN,
} from "./shared.js";

const KEEPALIVE_MS = 30_000;
const { ABORTED, FAILED_PRECONDITION, INVALID_ARGUMENT, OK, RESOURCE_EXHAUSTED, UNAUTHENTICATED } =
  grpc.status;
const REFUSALS = [UNAUTHENTICATED, FAILED_PRECONDITION, INVALID_ARGUMENT, RESOURCE_EXHAUSTED];

const { address, hello, signals, replies, handover: memory } = workerData as WorkerData;
const handover = new WorkerEnd(memory);
const port = parentPort as MessagePort;
const reconnect = new Reconnect();

let call: grpc.ClientDuplexStream<Buffer, Buffer> | undefined;
let socket: Socket | undefined;
let streams = 0;
let hasJoined = false;
let isClosing = false;

/** How much of `replies` has been taken, and the stream that it was made for. */
let taken = 0;
let repliesStream = 1;
let holdMs = 10;
let openBatches = 0;
let flushTimer: NodeJS.Timeout | undefined;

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
  let isBatch = false;
  for (const fields = new Fields(bytes); fields.next();) {
    if (fields.field === WELCOME) {
      const welcome = fields.message();
      reconnect.welcome(welcome.seek(1) ? welcome.value : 0);
      socket?.setKeepAlive(true, KEEPALIVE_MS);
    } else if (fields.field === BATCH) {
      isBatch = true;
      openBatches++;
      flushTimer ??= setTimeout(flushWhileBusy, holdMs);
    }
  }
  if (isBatch && stream === repliesStream && handover.give(bytes)) {
    const end = handover.waitForEnd();
    if (end) endBatch(end.acknowledge);
    return;
  }
  const response = new Uint8Array(bytes);
  port.postMessage({ stream, response } satisfies FromWorker, [response.buffer]);
  handover.countPosted();
}

function endBatch(acknowledge: boolean): void {
  send(acknowledge);
  openBatches--;
}

/**
 * Sends the held replies. The timer lapses once the bot is idle, which is cheaper than stopping it after each
 * batch.
 */
function flushWhileBusy(): void {
  send();
  flushTimer = openBatches > 0 ? setTimeout(flushWhileBusy, holdMs) : undefined;
}

function send(evenIfEmpty = false): void {
  const written = Atomics.load(signals, WRITTEN);
  const length = written - taken;
  if ((length > 0 || evenIfEmpty) && repliesStream === streams && call?.writable) {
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
  if (code === OK || isClosing) return finish();
  const problem = explain(code, details.replace(/\.? Resolution note: $/, ""));
  const pauseMs = reconnect.pauseAfter(code, problem);
  if (pauseMs === undefined) finish(problem);
  else setTimeout(open, pauseMs);
}

function explain(code: grpc.status, details: string): string {
  if (REFUSALS.includes(code)) return `the referee refused the bot: ${details}`;
  if (code === ABORTED) return `the referee ended the match: ${details}`;
  if (hasJoined) return `lost the referee at ${address}: ${details}`;
  if (isTls(address) && /cert/i.test(details)) {
    return `cannot trust ${address} (${details}); if the host gave you a PEM file, name it in ARENA_CA`;
  }
  return `no referee answers at ${address} (ARENA_ADDRESS): ${details}`;
}

function finish(problem?: string): void {
  if (Atomics.load(signals, CLOSED)) return;
  port.postMessage({ problem } satisfies FromWorker);
  Atomics.store(signals, CLOSED, 1);
  Atomics.notify(signals, CLOSED);
}

port.on("message", (command: ToWorker) => {
  if (command.kind === "done") {
    endBatch(command.acknowledge);
  } else if (command.kind === "rewind") {
    send();
    repliesStream = command.stream;
    Atomics.store(signals, WRITTEN, (taken = 0));
    Atomics.add(signals, REWINDS, 1);
    Atomics.notify(signals, REWINDS);
  } else if (command.kind === "hold") {
    holdMs = command.ms;
  } else {
    send();
    isClosing = true;
    if (call) call.end();
    else finish();
  }
});

// gRPC's own keepalive cannot be switched on once the Welcome has come. This thread opens no other sockets.
subscribe("net.client.socket", (event) => {
  socket = (event as { socket: Socket }).socket;
  if (isTls(address)) socket.setKeepAlive(true, KEEPALIVE_MS);
});

open();
