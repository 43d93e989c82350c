// A turn in words, complete enough to be a language model's whole prompt. Every SDK writes the same text, so a change
// here is one in `describe.rs` and `_describe.py` too.

import { DECLARATIONS } from "./action.js";
import { splitCards } from "./cards.js";
import type { Description } from "./description.js";
import { Betting, type Rules } from "./match.js";
import { positionName } from "./table.js";
import type { Tournament } from "./v1/formats_pb.js";
import { Destination, type Event, EventKind, type LegalBet, SeatState, type Turn } from "./v1/table_pb.js";

const STREETS = ["pre-flop", "flop", "turn", "river"];

/** What each family deals, and what wins in it. */
const FAMILIES = new Map([
  ["holdem", "Each player has 2 cards, and all share a board of 5. The best high hand of any 5 wins."],
  [
    "omaha",
    "Each player has 4 cards, and all share a board of 5. " +
      "The best high hand of exactly 2 own cards and 3 of the board wins.",
  ],
  ["draw", "Each player has 5 cards. The best high hand wins."],
  [
    "lowball",
    "Each player has 5 cards. The lowest hand wins; aces are low, and straights and flushes do not count.",
  ],
  [
    "deuce-to-seven",
    "Each player has 5 cards. The lowest hand wins; aces are high, and straights and flushes count.",
  ],
  [
    "kkamkkami",
    "Each player has 5 cards, and declares high, low or swing at the end. " +
      "The best high hand and the best ace-to-five low split the pot.",
  ],
  [
    "badugi",
    "Each player has 4 cards. The most cards of different ranks and suits win, and then the lowest; aces are low.",
  ],
  [
    "badugi-high",
    "Each player has 4 cards. The most cards of different ranks and suits win, and then the highest; aces are high.",
  ],
  [
    "badugi-hilo",
    "Each player has 4 cards, and declares high, low or swing at the end. " +
      "The best high badugi and the best low badugi split the pot, but A-2-3-4 or J-Q-K-A in four suits takes it all.",
  ],
]);

const STATES = new Map([
  [SeatState.ALL_IN, ", all-in"],
  [SeatState.FOLDED, ", folded"],
]);

const DESTINATIONS = new Map([
  [Destination.VIEW, "in view of all"],
  [Destination.BOARD, "onto the board"],
]);

export function describeTurn(turn: Turn, rules: Rules, hasBlinds: boolean): string {
  const parts = [game, cardsAndChips, history].flatMap((part) => part(turn, rules, hasBlinds));
  return [...parts, ...legalActions(turn)].join("\n");
}

/** Returns the referee's description, for a game that its family's name does not describe. */
function ownDescription(rules: Rules): Description | undefined {
  return FAMILIES.has(rules.family) ? undefined : rules.description;
}

function game(turn: Turn, rules: Rules, hasBlinds: boolean): string[] {
  const lines = [`Game: ${rules.game} poker, ${betting(turn, rules)}`];
  const summary = FAMILIES.get(rules.family);
  if (summary)
    lines.push(`Rules: ${summary}${rules.quadsScoop ? " Four of a kind or better takes it all." : ""}`);
  const description = ownDescription(rules);
  if (description) lines.push(`Rules: ${description.summary}`);
  else if (rules.draws.length > 0) lines.push(`Most cards to throw in each draw: ${listed(rules.draws)}`);
  lines.push(`Stakes: ${description && !hasBlinds ? stakesWithoutBlinds(turn, rules) : stakes(turn, rules)}`);
  if (turn.tournament) lines.push(tournament(turn.tournament));
  if (turn.hand) lines.push(`Hand: ${turn.hand}`);
  return lines;
}

function betting(turn: Turn, rules: Rules): string {
  if (rules.betting !== Betting.FIXED_LIMIT) return rules.betting;
  const bigBet = rules.bigBet ? atThisLevel(turn, rules, rules.bigBet) : 2n * turn.bigBlind;
  return `fixed-limit, with bets of ${turn.bigBlind} and later ${bigBet}, at most ${rules.cap} in a round`;
}

/** Returns an amount of the rules at this hand's level, which in a tournament may be higher. */
function atThisLevel(turn: Turn, rules: Rules, chips: number): bigint {
  return (BigInt(chips) * turn.bigBlind) / BigInt(Math.max(rules.minBet, 1));
}

/** Returns a forced bet at this hand's level. It is read from the history, as the rules may round it. */
function forcedBet(turn: Turn, rules: Rules, kind: EventKind, chips: number): bigint {
  const isPaidInFull = (event: Event): boolean => event.kind === kind && turn.seats[event.seat]?.stack > 0;
  return (turn.tournament && turn.history.find(isPaidInFull)?.amount) ?? atThisLevel(turn, rules, chips);
}

/** Describes the stakes of a game that does not post a level's blinds. Its own amounts rise with them. */
function stakesWithoutBlinds(turn: Turn, rules: Rules): string {
  const bets = [
    ["ante", EventKind.ANTE, rules.ante],
    ["bring-in", EventKind.BRING_IN, rules.bringIn ?? 0],
    ["button blind", EventKind.BLIND, rules.buttonBlind ?? 0],
  ] as const;
  const posted = bets.filter(([, , chips]) => chips > 0);
  return listed(posted.map(([name, kind, chips]) => `${name} ${forcedBet(turn, rules, kind, chips)}`));
}

function stakes(turn: Turn, rules: Rules): string {
  const level = turn.tournament?.stakes ?? rules;
  const bets = {
    "small blind": level.smallBlind,
    "big blind": level.bigBlind,
    straddle: rules.straddle,
    ante: level.ante,
    "big-blind ante": level.bigBlindAnte,
  };
  const posted = Object.entries(bets).filter(([, chips]) => chips > 0);
  return listed(posted.map(([name, chips]) => `${name} ${chips}`));
}

/** Describes the tournament, without the time that is left of a level, which differs from run to run. */
function tournament({ level, playersLeft, entrants, prizes }: Tournament): string {
  const paid = prizes.length > 0 ? `; prizes from first place down: ${listed(prizes)}` : "";
  return `Tournament: level ${level}, ${playersLeft} of ${entrants} players left${paid}`;
}

function cardsAndChips(turn: Turn, rules: Rules, hasBlinds: boolean): string[] {
  const isDescribed = ownDescription(rules) !== undefined;
  const draws = rules.draws.length;
  let round = roundName(rules, turn.round);
  if (!isDescribed && draws > 0 && turn.round > 0)
    round = `${turn.legal.case === "draw" ? "" : "after "}${round} of ${draws}`;
  const seats = turn.seats.map(({ stack, bet, state }, index) => {
    const you = index === turn.seat ? " (you)" : "";
    const cards = (label: string, texts: string[]): string =>
      texts[index] ? `, ${label} ${texts[index]}` : "";
    const open = cards("showing", turn.upCards) + cards("threw", turn.shownDiscards);
    return `  ${position(turn, index, hasBlinds)}${you}: stack ${stack}, bet ${bet}${STATES.get(state) ?? ""}${open}`;
  });
  const namesBoard = isDescribed ? turn.board !== "" : draws === 0;
  const namesDiscards = isDescribed ? turn.discards !== "" : draws > 0;
  return [
    `Round: ${round}`,
    `You are ${position(turn, turn.seat, hasBlinds)}, holding ${turn.hole || "unknown cards"}`,
    ...(namesBoard ? [`Board: ${turn.board || "none"}`] : []),
    ...(namesDiscards ? [`Your discards: ${turn.discards || "none"}`] : []),
    `Pot: ${turn.pot}, with this round's bets`,
    "Players, from the button's left:",
    ...seats,
  ];
}

function history(turn: Turn, rules: Rules, hasBlinds: boolean): string[] {
  const lines = ["Play so far:"];
  let round: number | undefined;
  let hasBet = false;
  for (const event of turn.history) {
    if (event.round === round) {
      lines[lines.length - 1] += ", ";
    } else {
      round = event.round;
      hasBet = false;
      lines.push(`  ${roundName(rules, round)}: `);
    }
    lines[lines.length - 1] += `${position(turn, event.seat, hasBlinds)} ${eventText(event, hasBet)}`;
    hasBet ||= [EventKind.BLIND, EventKind.BRING_IN, EventKind.RAISE].includes(event.kind);
  }
  return lines;
}

function eventText({ kind, amount }: Event, hasBet: boolean): string {
  // prettier-ignore
  switch (kind) {
    case EventKind.ANTE: return `antes ${amount}`;
    case EventKind.BLIND: return `posts ${amount}`;
    case EventKind.FOLD: return "folds";
    case EventKind.CHECK: return "checks";
    case EventKind.CALL: return `calls ${amount}`;
    case EventKind.RAISE: return hasBet ? `raises to ${amount}` : `bets ${amount}`;
    case EventKind.DRAW: return amount ? `draws ${amount}` : "stands pat";
    case EventKind.BRING_IN: return `brings it in for ${amount}`;
    case EventKind.DISCARD: return `discards ${amount}`;
    case EventKind.TURN_UP: return `turns up ${amount}`;
    case EventKind.DECLARE: return `declares ${DECLARATIONS[Number(amount)] ?? "?"}`;
    default: return "acts";
  }
}

function legalActions(turn: Turn): string[] {
  const { legal } = turn;
  const offer = (actions: string[]): string[] => [
    "Legal actions:",
    ...actions.map((action) => `  ${action}`),
  ];
  switch (legal.case) {
    case "bet":
      return [`To call: ${legal.value.toCall}`, ...offer(bets(turn, legal.value))];
    case "draw":
      return offer(["stand pat", `throw up to ${legal.value.maxCards} of your cards, and draw as many`]);
    case "declare":
      return offer([
        "declare high",
        "declare low",
        "declare swing, which takes the whole pot if it wins both ways outright",
      ]);
    case "discard": {
      const destination = DESTINATIONS.get(legal.value.to) ?? "unseen";
      return offer([`discard exactly ${legal.value.cards} of ${downCards(turn)}, ${destination}`]);
    }
    case "turnUp":
      return offer([`turn up exactly ${legal.value.cards} of ${downCards(turn)}`]);
    default:
      return [];
  }
}

function downCards({ hole, upCards, seat }: Turn): string {
  const faceUp = splitCards(upCards[seat] ?? "");
  return splitCards(hole)
    .filter((card) => !faceUp.includes(card))
    .join("");
}

function bets(turn: Turn, { toCall, minRaiseTo, maxRaiseTo }: LegalBet): string[] {
  const own = turn.seats[turn.seat];
  const allIn = (isAllIn: boolean): string => (isAllIn ? " (all-in)" : "");
  const actions = toCall ? ["fold", `call ${toCall}${allIn(toCall === own.stack)}`] : ["check"];
  if (minRaiseTo > 0) {
    const verb = toCall > 0 || turn.seats.some((seat) => seat.bet > 0) ? "raise to" : "bet";
    const amount = minRaiseTo === maxRaiseTo ? maxRaiseTo : `any amount from ${minRaiseTo} to ${maxRaiseTo}`;
    actions.push(
      `${verb} ${amount}${allIn(maxRaiseTo === own.stack + own.bet)}, as your total for this round`,
    );
  }
  return actions;
}

/** Names a seat, or returns "?" for one that the table does not have, as may be in a spot's file. */
function position({ seats }: Turn, seat: number, hasBlinds: boolean): string {
  return seat < seats.length ? positionName(seat, seats.length, hasBlinds) : "?";
}

function roundName(rules: Rules, round: number): string {
  const name = ownDescription(rules)?.roundNames[round];
  if (name !== undefined) return name;
  if (rules.draws.length > 0) return round ? `draw ${round}` : "pre-draw";
  return STREETS[round] ?? `round ${round}`;
}

function listed(items: readonly (string | number | bigint)[]): string {
  return items.join(", ") || "none";
}
