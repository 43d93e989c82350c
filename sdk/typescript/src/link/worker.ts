// The thread that holds the stream to the referee. See shared.ts.

import { subscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";

import { bytesKey } from "../wire.js";
import { isTls } from "./client.js";
import { WorkerEnd } from "./handover.js";
import {
  BATCH,
  CLOSED,
  type WorkerData,
  type FromWorker,
  REWINDS,
  STREAM,
  type ToWorker,
  WRITTEN,
} from "./shared.js";
import { RefereeStream } from "./stream.js";

const KEEPALIVE_MS = 30_000;

const { address, hello, signals, replies, handover: memory } = workerData as WorkerData;
const handover = new WorkerEnd(memory);
const port = parentPort as MessagePort;
const stream = new RefereeStream(address, hello, {
  onChange: (number) => Atomics.store(signals, STREAM, number),
  onWelcome: () => socket?.setKeepAlive(true, KEEPALIVE_MS),
  onResponse: receive,
  onEnd: finish,
});
let socket: Socket | undefined;

/** How much of `replies` has been taken, and the stream that it was made for. */
let taken = 0;
let repliesStream = 1;
let holdMs = 10;
let openBatches = 0;
let flushTimer: NodeJS.Timeout | undefined;

function receive(bytes: Buffer): void {
  const isBatch = bytes[0] === bytesKey(BATCH);
  if (isBatch) {
    openBatches++;
    flushTimer ??= setTimeout(flushWhileBusy, holdMs);
  }
  if (isBatch && stream.count === repliesStream && handover.give(bytes)) {
    const end = handover.waitForEnd();
    if (end) endBatch(end.acknowledge);
    return;
  }
  const response = new Uint8Array(bytes);
  port.postMessage({ stream: stream.count, response } satisfies FromWorker, [response.buffer]);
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
  if ((written > taken || evenIfEmpty) && repliesStream === stream.count) {
    stream.send(replies.subarray(taken, written));
  }
  taken = written;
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
    stream.close();
  }
});

// gRPC's own keepalive cannot be switched on once the Welcome has come. This thread opens no other sockets.
subscribe("net.client.socket", (event) => {
  socket = (event as { socket: Socket }).socket;
  if (isTls(address)) socket.setKeepAlive(true, KEEPALIVE_MS);
});

stream.open();
