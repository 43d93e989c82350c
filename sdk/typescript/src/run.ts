// Plays a bot's matches, from its hello to the end of the stream, and tells its author what went wrong.

import { relative } from "node:path";

import { create, toBinary } from "@bufbuild/protobuf";

import { WrongAnswer } from "./action.js";
import { type Bot, checkSettings } from "./bot.js";
import { type Link, StreamFailed } from "./link/link.js";
import { ThreadedLink } from "./link/threaded.js";
import { Outbox } from "./outbox.js";
import { Player } from "./player.js";
import { Session } from "./session.js";
import { PlayRequestSchema } from "./v1/referee_pb.js";

const PROTOCOL_VERSION = 1;
const HANDS_SHOWN = 3;

/**
 * Plays for the referee at `ARENA_ADDRESS`, and resolves when it has no more matches for the bot.
 *
 * If the bot throws, or the referee refuses it or is lost, this prints why and exits with a status of 1.
 */
export async function run<Memory>(bot: Bot<Memory>): Promise<void> {
  const settings = checkSettings(bot);
  const address = environment("ARENA_ADDRESS");
  const value = { ...settings, protocolVersion: PROTOCOL_VERSION, token: environment("ARENA_TOKEN") };
  const hello = create(PlayRequestSchema, { message: { case: "hello", value } });
  const link = await openLink(address, toBinary(PlayRequestSchema, hello), settings.maxTables);
  const outbox = new Outbox(link);
  const player = new Player(bot, outbox);
  const session = new Session(bot, player, outbox);

  // Reports come before the stream closes, since the referee may then end this process.
  const onEarlyExit = (): void => {
    if (link.problem !== undefined) {
      console.error(`error: ${link.problem}`);
      process.exitCode = 1;
    }
    printHands("exited", player);
    link.close();
  };
  process.once("exit", onEarlyExit);
  let hasFailed = false;
  try {
    for (let response; (response = await link.next());) await session.receive(response);
  } catch (error) {
    hasFailed = true;
    console.error(
      error instanceof WrongAnswer || error instanceof StreamFailed ? `error: ${error.message}` : error,
    );
    printHands("failed", player);
  }
  process.off("exit", onEarlyExit);
  link.close();
  if (hasFailed) process.exit(1);
}

async function openLink(address: string, hello: Uint8Array, maxTables: number): Promise<Link> {
  // Only a bot that the referee has started has this variable. Any other gets NaN here, and so a ThreadedLink.
  const refereeTables = Number(process.env.ARENA_MAX_TABLES);
  if (Math.min(refereeTables, maxTables) !== 1) return new ThreadedLink(address, hello);
  // This is imported only now, so that a bot with a ThreadedLink starts without loading gRPC on its own thread.
  const { DirectLink } = await import("./link/direct.js");
  return new DirectLink(address, hello);
}

function environment(variable: string): string {
  const value = process.env[variable]?.trim();
  if (value) return value;
  const script = process.argv[1] ? relative(".", process.argv[1]) : "bot.js";
  console.error(
    `error: ${variable} is not set. The referee starts a bot, and tells it where to connect:\n` +
      `  arena match "node ${script}" builtin:call\n` +
      "To start the bot yourself, as in a debugger, use the address and token that this prints:\n" +
      "  arena match remote builtin:call",
  );
  process.exit(1);
}

function printHands(verb: string, { busyWith: hands }: Player): void {
  if (hands.length === 0) return;
  const batch = hands.length > 1 ? `a batch of ${hands.length} turns, starting with:\n` : "";
  const shown = hands.slice(0, HANDS_SHOWN).map((hand) => hand.summary());
  console.error(`The bot ${verb} in ${batch}${shown.join("\n")}`);
}
