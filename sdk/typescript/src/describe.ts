// A turn in words, complete enough to be a language model's whole prompt. Every SDK writes the same text, so a change
// here is one in `describe.rs` and `_describe.py` too.

import { Betting, type Rules } from "./match.js";
import { positionName } from "./table.js";
import type { Tournament } from "./v1/formats_pb.js";
import { type Event, EventKind, type LegalBet, SeatState, type Turn } from "./v1/table_pb.js";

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

export function describeTurn(turn: Turn, rules: Rules): string {
  return [game(turn, rules), cardsAndChips(turn, rules), history(turn, rules), legalActions(turn)]
    .flat()
    .join("\n");
}

function game(turn: Turn, rules: Rules): string[] {
  const lines = [`Game: ${rules.game} poker, ${betting(turn, rules)}`];
  const summary = FAMILIES.get(rules.family);
  if (summary)
    lines.push(`Rules: ${summary}${rules.quadsScoop ? " Four of a kind or better takes it all." : ""}`);
  if (rules.draws.length > 0) lines.push(`Most cards to throw in each draw: ${listed(rules.draws)}`);
  lines.push(`Stakes: ${stakes(turn, rules)}`);
  if (turn.tournament) lines.push(tournament(turn.tournament));
  if (turn.hand) lines.push(`Hand: ${turn.hand}`);
  return lines;
}

function betting({ bigBlind }: Turn, rules: Rules): string {
  if (rules.betting !== Betting.FIXED_LIMIT) return rules.betting;
  return `fixed-limit, with bets of ${bigBlind} and later ${2n * bigBlind}, at most ${rules.cap} in a round`;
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

function cardsAndChips(turn: Turn, rules: Rules): string[] {
  const draws = rules.draws.length;
  let round = roundName(rules, turn.round);
  if (draws > 0 && turn.round > 0)
    round = `${turn.legal.case === "draw" ? "" : "after "}${round} of ${draws}`;
  const seats = turn.seats.map(({ stack, bet, state }, index) => {
    const you = index === turn.seat ? " (you)" : "";
    return `  ${position(turn, index)}${you}: stack ${stack}, bet ${bet}${STATES.get(state) ?? ""}`;
  });
  return [
    `Round: ${round}`,
    `You are ${position(turn, turn.seat)}, holding ${turn.hole || "unknown cards"}`,
    draws > 0 ? `Your discards: ${turn.discards || "none"}` : `Board: ${turn.board || "none"}`,
    `Pot: ${turn.pot}, with this round's bets`,
    "Players, from the button's left:",
    ...seats,
  ];
}

function history(turn: Turn, rules: Rules): string[] {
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
    lines[lines.length - 1] += `${position(turn, event.seat)} ${deed(event, hasBet)}`;
    hasBet ||= event.kind === EventKind.BLIND || event.kind === EventKind.RAISE;
  }
  return lines;
}

function deed({ kind, amount }: Event, hasBet: boolean): string {
  // prettier-ignore
  switch (kind) {
    case EventKind.ANTE: return `antes ${amount}`;
    case EventKind.BLIND: return `posts ${amount}`;
    case EventKind.FOLD: return "folds";
    case EventKind.CHECK: return "checks";
    case EventKind.CALL: return `calls ${amount}`;
    case EventKind.RAISE: return hasBet ? `raises to ${amount}` : `bets ${amount}`;
    case EventKind.DRAW: return amount ? `draws ${amount}` : "stands pat";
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
    default:
      return [];
  }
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
function position({ seats }: Turn, seat: number): string {
  return seat < seats.length ? positionName(seat, seats.length) : "?";
}

function roundName(rules: Rules, round: number): string {
  if (rules.draws.length > 0) return round ? `draw ${round}` : "pre-draw";
  return STREETS[round] ?? `round ${round}`;
}

function listed(items: readonly (string | number | bigint)[]): string {
  return items.join(", ") || "none";
}
