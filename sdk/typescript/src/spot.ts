// Reads one decision from a file, for a unit test with no referee.

import { readFileSync, statSync } from "node:fs";
import { inspect } from "node:util";

import { create, fromJsonString, toBinary } from "@bufbuild/protobuf";

import { type MatchStart, readStart, type Rules } from "./match.js";
import { Turn } from "./turn.js";
import { MatchStartSchema, SpotSchema } from "./v1/referee_pb.js";
import { type Turn as TurnMessage, TurnSchema } from "./v1/table_pb.js";
import { type AnyMemory, Tables } from "./view.js";
import { Fields } from "./wire.js";

const LARGEST_BYTES = 4 * 1024 * 1024;
const REMEDY = "`arena spot` writes such files";

/** Returns the turn in a file that `arena spot` wrote, which is an `arena.v1.Spot` as JSON. Its `memory` is empty. */
export function loadSpot<Memory = AnyMemory>(path: string | URL): Turn<Memory> {
  const wrong = (problem: string): Error => new Error(`${path.toString()}: ${problem}`);
  if (statSync(path).size > LARGEST_BYTES)
    throw wrong(`it is over 4 MiB, which is too large for a spot; ${REMEDY}`);
  const text = readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  let spot;
  try {
    spot = fromJsonString(SpotSchema, text, { ignoreUnknownFields: true });
  } catch (error) {
    throw wrong(`it is not a spot (${(error as Error).message}); ${REMEDY}`);
  }
  const { matchStart, turn } = spot;
  if (!turn) throw wrong(`it has no \`turn\`; ${REMEDY}`);
  const normalise = (text: string, field: string): string => {
    const cards = text.replace(/\s/g, "");
    if (!/^([2-9TJQKA][cdhs])*$/i.test(cards)) {
      throw wrong(`\`${field}\` is ${inspect(text)}; write cards as in "AsKd"`);
    }
    return cards.replace(/../g, ([rank, suit]) => rank.toUpperCase() + suit.toLowerCase());
  };
  for (const field of ["hole", "board", "discards"] as const)
    turn[field] = normalise(turn[field], `turn.${field}`);
  turn.upCards = turn.upCards.map((cards) => normalise(cards, "turn.up_cards"));
  turn.shownDiscards = turn.shownDiscards.map((cards) => normalise(cards, "turn.shown_discards"));
  for (const { description } of matchStart?.rules ? [matchStart.rules, ...matchStart.rules.mix] : []) {
    if (description) description.deck = normalise(description.deck, "description.deck");
  }
  if (turn.seat >= turn.seats.length) {
    throw wrong(
      `\`turn.seat\` is ${turn.seat}, but \`turn.seats\` has ${turn.seats.length}; seats count from 0`,
    );
  }
  const { rules, opponentIds } = readStart(matchStart ?? create(MatchStartSchema));
  return standaloneTurn(turn, rules, opponentIds);
}

/** Returns a turn that is not part of a match. */
export function standaloneTurn<Memory>(
  message: TurnMessage,
  rules: Rules,
  opponentIds?: MatchStart["opponentIds"],
): Turn<Memory> {
  return new Turn(new Fields(toBinary(TurnSchema, message)), new Tables(rules, opponentIds));
}
