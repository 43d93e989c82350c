// What every SDK must play alike. The bot is `mine`, among `others` built-in bots that play at random.
//
//   form      "plain" unless given; "learner" leaves its tables unset; "batch"; "async"
//   settings  of arena.yaml; `mine` holds more keys for the bot's own entry
//   sees      patterns that the record must hold, so that a scenario shows what it is there for
//   prints    patterns that the text of its turns must hold
//   sameAs    an earlier scenario, which must give the same digest
//   anyOrder  the record's order is not compared: the SDKs may group the turns of a draw game differently

import { fileURLToPath } from "node:url";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const example = (name) => path(`../../examples/games/${name}.yaml`);

const HEADS_UP = { hands: 60 };
const KKAMKKAMI = { game: { preset: "kkamkkami-2", seats: 3, quads_scoop: true }, hands: 24 };
const EVERY_TURN = { game: { preset: path("early-declare.yaml"), seats: 3 }, hands: 42 };

export const SCENARIOS = {
  "heads-up": {
    settings: HEADS_UP,
    sees: [
      /^memory \d \d/m,
      /^payoff -/m,
      /^seats .*allin|^showed \d -10000/m,
      /^mix fold 0 2 checkorcall 0 6 raiseto/m,
      /^passive 8$/m,
    ],
    prints: [/^ {2}bet any amount from 100 to \d+ \(all-in\)/m, /flop: BB bets/],
  },
  "one table": { form: "learner", settings: HEADS_UP, sameAs: "heads-up", sees: [/^start ladder 60 1 /m] },
  batches: { form: "batch", settings: { ...HEADS_UP, tables: 20 }, sameAs: "heads-up", sees: [/^batch 7$/m] },
  duplicate: {
    settings: { game: "holdem-limit", hands: 30, duplicate: true, decision_time: "off" },
    sees: [/^terms none/m, /fixedlimit/],
    prints: [/bets of 100 and later 200, at most 4/, /^ {2}raise to 200, as/m],
  },
  "nine seats": {
    others: 8,
    settings: {
      game: { preset: "holdem-pot-limit", seats: 9, ante: 10, straddle: 200, muck: true },
      hands: 36,
    },
    sees: [/utg\+1/, /^seats .*folded/m, /^seats .*allin/m],
    prints: [/straddle 200, ante 10$/m, /UTG\+1: stack \d+, bet \d+, folded/, /, all-in$/m],
  },
  omaha: {
    others: 2,
    settings: { game: { preset: "omaha", seats: 3 }, hands: 24 },
    sees: [/potlimit/, /omaha/],
  },
  kkamkkami: {
    others: 2,
    form: "async",
    settings: KKAMKKAMI,
    sees: [/^declare/m, /^discards \w/m, /swing/],
    prints: [
      /^Round: after draw 2 of 2/m,
      /^Your discards: [2-9TJQKA]/m,
      /throw up to 3/,
      /declare swing/,
      /stands pat/,
    ],
  },
  "kkamkkami in batches": {
    others: 2,
    form: "batch",
    settings: KKAMKKAMI,
    sameAs: "kkamkkami",
    anyOrder: true,
    sees: [/^draw/m],
  },
  "badugi with high stakes": {
    settings: {
      game: { preset: "badugi-hilo", ante: 1_000_000, stack: 1_000_000_000 },
      hands: 30,
      tables: 3,
    },
    sees: [/^draw/m, /^declare/m],
  },
  "opponent ids and long notes": {
    others: 2,
    settings: { hands: 20, opponent_ids: true, max_note_bytes: 500, mine: { persistent: true } },
    sees: [/^opponents none \w{16}$/m, /^opponents \w{16} none$/m, /^told 500 (none \w{16}|\w{16} none)$/m],
  },
  // These three show the families that no other scenario has.
  lowball: { settings: { game: "lowball", hands: 20 }, sees: [], prints: [/^Rules: .*aces are low/m] },
  badugi: { settings: { game: "badugi", hands: 20 }, sees: [], prints: [/^Rules: .*then the lowest/m] },
  "badugi high": {
    settings: { game: "badugi-high", hands: 20 },
    sees: [],
    prints: [/^Rules: .*then the highest/m],
  },
  stud: {
    others: 3,
    settings: { game: { preset: "stud", seats: 4 }, hands: 32 },
    sees: [/^up stud (\w+ ){3}\w{8}$/m, /bringin 30/, /^sizes 200 30 0 0$/m, /^bet \d+ \d+ 0 3 utg /m],
    prints: [
      /^Stakes: ante 20, bring-in 30$/m,
      /^Round: seventh street$/m,
      /brings it in for 30, \w+ raises to 100/,
      /, folded, showing \w\w/,
    ],
  },
  kuhn: {
    settings: { game: "kuhn", hands: 100 },
    sees: [/^bet \d+ \d+ 0 1 utg 1$/m],
    prints: [/^Stakes: ante 1$/m, /UTG bets 1/],
  },
  "short deck": {
    others: 2,
    settings: { game: { preset: "short-deck", seats: 3 }, hands: 24 },
    sees: [/^sizes 0 0 100 0$/m],
    prints: [/^Stakes: ante 100, button blind 100$/m, /^You are UTG/m],
  },
  "discards in view": {
    settings: { game: example("cmu-2026"), hands: 60 },
    sees: [/^choice 3 view \w{10}$/m, /^threw \w{6} \w{6}$/m],
    prints: [/discard exactly 3 of \w{10}, in view of all/, /, threw \w{6}$/m, /BB discards 3/],
  },
  "discards to the board": {
    form: "async",
    settings: { game: example("mit-2026"), hands: 60 },
    sees: [/^choice 1 board \w{6}$/m],
    prints: [/discard exactly 1 of \w{6}, onto the board/, /^Board: \w{12}$/m],
  },
  "turn-ups and a declaration": {
    others: 2,
    form: "async",
    settings: { game: { preset: example("seven-card-hilo-declare"), seats: 3 }, hands: 30 },
    sees: [/^choice 1 muck/m, /^turnup/m, /^declare /m],
    prints: [/, unseen$/m, /turn up exactly 1 of \w{6}$/m, /turns up 1/],
  },
  "every kind of turn": {
    others: 2,
    settings: EVERY_TURN,
    sees: [/^declared .*swing/m, /^draw/m, /^discard /m, /^turnup/m],
    prints: [/declares low/, /bets of 20 and later 50/],
  },
  "every kind of turn in batches": {
    others: 2,
    form: "batch",
    settings: EVERY_TURN,
    sameAs: "every kind of turn",
    anyOrder: true,
    sees: [/^turnup/m],
  },
  horse: {
    others: 2,
    settings: { game: { preset: "horse", seats: 3 }, hands: 45 },
    sees: [/^up holdemlimit$/m, /^up omahahilo$/m, /^up razz \w/m, /^up studhilo \w/m, /^sizes 0 0 0 3$/m],
    prints: [/^Game: razz poker/m, /^You are SB/m, /^You are UTG/m],
  },
  "a tournament of horse": {
    others: 3,
    settings: { format: "tournament", game: { preset: "horse", seats: 4 }, level_hands: 3, repeat: 3 },
    sees: [/^up stud \w/m, /^finish/m],
    prints: [/^Stakes: ante \d+, bring-in \d+\nTournament: level [3-9]/m],
  },
  ring: {
    others: 4,
    form: "async",
    settings: {
      format: "ring",
      game: { preset: "deuce-to-seven", seats: 3 },
      buy_in: [4000, 20000],
      hands: 70,
    },
    sees: [/^ring sittingout/m, /^ring newcomer/m, /^ring playing \d \d+ 20000/m],
  },
  "waiting list": {
    others: 5,
    // With this seed the bot gets no seat.
    settings: { format: "ring", game: { seats: 3 }, tables: 1, hands: 5, seed: 6 },
    sees: [/^ring waitinglist none/m],
  },
  tournaments: {
    others: 4,
    settings: {
      format: "tournament",
      game: { seats: 3 },
      prizes: ["70%", "30%"],
      level_hands: 2,
      antes: "big-blind",
      antes_from_level: 2,
      repeat: 12,
    },
    sees: [/^move/m, /^finish \d+ 1 [1-9]/m, /^field 5 3 \w+ true/m],
    prints: [
      /^Stakes: .*big-blind ante \d+\nTournament: level 2, \d of 5 players left; prizes/m,
      /^ {2}call \d+ \(all-in\)$/m,
    ],
  },
  satellite: {
    others: 3,
    form: "learner",
    settings: {
      format: "tournament",
      game: "draw",
      level_hands: 2,
      repeat: 4,
      events: [
        {
          name: "satellite",
          buy_in: 0,
          bots: ["mine", "other-1", "other-2"],
          tickets: { to: "main", count: 2 },
        },
        { name: "main", bots: ["other-3"] },
      ],
    },
    sees: [/^finish .* true$/m],
  },
};
