// One decision from a file, for a unit test with no referee.

import { readFileSync } from "node:fs";

import { fromJsonString, toBinary } from "@bufbuild/protobuf";

import { readRules, type Rules } from "./match.js";
import { Turn } from "./turn.js";
import { SpotSchema } from "./v1/referee_pb.js";
import { type Turn as TurnMessage, TurnSchema } from "./v1/table_pb.js";
import { type AnyMemory, Tables } from "./view.js";
import { Fields } from "./wire.js";

/** The turn in a file that `arena spot` wrote. Its `memory` is empty. */
export function loadSpot<Memory = AnyMemory>(path: string | URL): Turn<Memory> {
  const text = readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  try {
    const { matchStart, turn } = fromJsonString(SpotSchema, text, { ignoreUnknownFields: true });
    if (!turn) throw new Error("it has no `turn`");
    return loneTurn(turn, readRules(matchStart?.rules));
  } catch (cause) {
    throw new Error(
      `${String(path)} is no spot: ${(cause as Error).message}; write one with \`arena spot\``,
      { cause },
    );
  }
}

/** A turn that is part of no match. */
export function loneTurn<Memory>(message: TurnMessage, rules: Rules): Turn<Memory> {
  return new Turn(new Fields(toBinary(TurnSchema, message)), new Tables(rules));
}
