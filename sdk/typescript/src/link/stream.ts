// The gRPC stream to the referee, which is opened again if a host has promised to hold the bot's seat.

import grpc from "@grpc/grpc-js";

import { bytesKey, Fields, varintLength, writeVarint } from "../wire.js";
import { asIs, connect, isTls } from "./client.js";
import { Reconnect } from "./reconnect.js";
import { WELCOME } from "./shared.js";

const { ABORTED, FAILED_PRECONDITION, INVALID_ARGUMENT, OK, RESOURCE_EXHAUSTED, UNAUTHENTICATED } =
  grpc.status;
const REFUSALS = [UNAUTHENTICATED, FAILED_PRECONDITION, INVALID_ARGUMENT, RESOURCE_EXHAUSTED];
/** The field of PlayRequest that holds Replies. */
const REPLIES = 2;

export interface StreamListener {
  /** A stream with this number, from 1, has been opened. With 0, it has ended. */
  onChange?(stream: number): void;
  onWelcome?(): void;
  /** An encoded PlayResponse has come. */
  onResponse(response: Buffer): void;
  /** There will be no more. Without a problem, the stream ended with OK or was closed from this side. */
  onEnd(problem?: string): void;
}

export class RefereeStream {
  /** How many streams have been opened. */
  count = 0;
  readonly #reconnect = new Reconnect();
  #call: grpc.ClientDuplexStream<Buffer, Buffer> | undefined;
  #hasJoined = false;
  #isClosing = false;

  /** `hello` is an encoded PlayRequest. */
  constructor(
    private readonly address: string,
    private readonly hello: Uint8Array,
    private readonly listener: StreamListener,
  ) {}

  open(): void {
    const client = connect(this.address);
    this.count++;
    this.listener.onChange?.(this.count);
    const call = client.makeBidiStreamRequest("/arena.v1.Referee/Play", asIs, asIs);
    this.#call = call;
    call.write(Buffer.from(this.hello));
    call.on("data", (response: Buffer) => this.#receive(response));
    call.on("error", () => {}); // The status says the same.
    // The status may overtake the last messages.
    const status = new Promise<grpc.StatusObject>((resolve) => call.on("status", resolve));
    call.on("end", () => {
      void status.then((status) => {
        client.close();
        this.#ended(status);
      });
    });
  }

  /** Sends the fields of a Replies message, unless the stream has ended. */
  send(replies: Uint8Array): void {
    if (!this.#call?.writable) return;
    const request = Buffer.allocUnsafe(1 + varintLength(replies.length) + replies.length);
    request[0] = bytesKey(REPLIES);
    request.set(replies, writeVarint(request, 1, replies.length));
    this.#call.write(request);
  }

  /** Ends the bot's side. The end is reported once the referee has ended its own. */
  close(): void {
    this.#isClosing = true;
    if (this.#call) this.#call.end();
    else this.listener.onEnd();
  }

  #receive(response: Buffer): void {
    this.#hasJoined = true;
    if (response[0] === bytesKey(WELCOME)) {
      const fields = new Fields(response);
      fields.next();
      const welcome = fields.message();
      this.#reconnect.welcome(welcome.seek(1) ? welcome.value : 0);
      this.listener.onWelcome?.();
    }
    this.listener.onResponse(response);
  }

  #ended({ code, details }: grpc.StatusObject): void {
    this.#call = undefined;
    this.listener.onChange?.(0);
    if (code === OK || this.#isClosing) return this.listener.onEnd();
    const problem = this.#explain(code, details.replace(/\.? Resolution note: $/, ""));
    const pauseMs = this.#reconnect.pauseAfter(code, problem);
    if (pauseMs === undefined) this.listener.onEnd(problem);
    else setTimeout(() => this.open(), pauseMs);
  }

  #explain(code: grpc.status, details: string): string {
    const { address } = this;
    if (REFUSALS.includes(code)) return `the referee refused the bot: ${details}`;
    if (code === ABORTED) return `the referee ended the match: ${details}`;
    if (this.#hasJoined) return `lost the referee at ${address}: ${details}`;
    if (isTls(address) && /cert/i.test(details)) {
      return `cannot trust ${address} (${details}); if the host gave you a PEM file, name it in ARENA_CA`;
    }
    return `no referee answers at ${address} (ARENA_ADDRESS): ${details}`;
  }
}
