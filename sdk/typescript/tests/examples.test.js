// The README's bots and the examples, under the real referee.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

import { EVERY_TURN, play, playAnyhow, SDK, writeBot, writeFile } from "./arena.js";

const README = readFileSync(join(SDK, "README.md"), "utf8");
const firstBlock = (language) => README.split(`\`\`\`${language}\n`)[1].split("```")[0];

const EXAMPLES = {
  "always-call.js": { settings: { game: "badugi-hilo", hands: 50 } },
  "any-game.js": { settings: { game: "horse", hands: 50 } },
  "asynchronous.js": { settings: { hands: 50 } },
  "batch.js": { settings: { hands: 300 } },
  "bubble.js": {
    others: 3,
    settings: { format: "tournament", level_hands: 2 },
    prints: /tournament 1: place \d/,
  },
  "equity.js": { settings: { hands: 100 } },
  "kkamkkami.js": { settings: { game: "kkamkkami", hands: 100 } },
  "learner.js": { settings: { hands: 100 }, prints: /after 100 hands, the best plan/ },
  "ring.js": { others: 2, settings: { format: "ring", hands: 80 } },
};

for (const file of readdirSync(join(SDK, "examples"))) {
  test(file, async () => {
    const { others = 1, settings, prints = /^$/ } = EXAMPLES[file];
    const { logs } = await play([process.execPath, join(SDK, "examples", file)], others, settings);
    assert.match(logs, prints);
    assert.ok(README.includes(`(examples/${file})`));
  });
}

test("the README's first bot plays", async () => {
  const { report } = await play([process.execPath, writeFile("bot.mjs", firstBlock("js"))], 1, {
    hands: 200,
  });
  assert.deepEqual(
    report.standings.map((bot) => bot.hands),
    [200, 200],
  );
});

/** Compiles a bot strictly, and returns its command. */
function compile(text) {
  const source = writeFile("bot.ts", text);
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const flags =
    "--strict --noImplicitOverride --module nodenext --target es2022 --lib es2022,dom --skipDefaultLibCheck";
  execFileSync(process.execPath, [tsc, ...flags.split(" "), source], {
    cwd: join(source, ".."),
    stdio: "inherit",
  });
  return [process.execPath, source.replace(/ts$/, "js")];
}

test("the README's typed bot compiles strictly and plays", async () => {
  await play(compile(firstBlock("ts")), 1, { hands: 50 });
});

test("a bot for draw games may use the name `discard` for a helper", async () => {
  const bot = compile(`
    import { Bot, type Card, run, type Turn } from "felt-arena";
    class Mine extends Bot {
      turnUp = 1;
      private discard(cards: Card[], count: number): Card[] { return cards.slice(0, count); }
      override act(turn: Turn) { return turn.checkOrCall(); }
      override draw(turn: Turn) { return this.discard(turn.hole, this.turnUp); }
    }
    await run(new Mine());`);
  await play(bot, 1, { game: "draw", hands: 20 });
});

test("a bot without the methods for it chooses its first down cards, as the built-in caller does", async () => {
  const bot = writeBot("discard = []; act(turn) { return turn.checkOrCall(); }");
  const settings = { game: EVERY_TURN, hands: 50 };
  const [ours, theirs] = await Promise.all([play(bot, 1, settings), play("builtin:call", 1, settings)]);
  assert.equal(ours.report.digest, theirs.report.digest);
});

test("an illegal answer is the referee's to judge, and the first 20 are printed", async () => {
  const { faults, logs } = await playAnyhow(writeBot("act(turn) { return turn.raiseTo(-1); }"), 1, {
    hands: 60,
  });
  assert.ok(faults > 21);
  assert.equal(logs.match(/^fault: raise_\w+ in hand \d+: /gm).length, 20);
  assert.match(logs, /further faults are not printed\n$/);
});

test("the referee takes mixes of draws and declarations", async () => {
  const bot = writeBot(`
    act(turn) { return turn.checkOrCall(); }
    draw(turn) { return turn.mix([[turn.hole.slice(0, 2), 0.5], ["", 0.5]]); }
    declare(turn) { return turn.mix([["high", 0.5], ["low", 0.5]]); }
    onResult({ seat, seats, history }) {
      console.log(seats[seat].declaration, history.find((event) => event.seat === seat && event.kind === "draw")?.amount);
    }`);
  const { logs } = await play(bot, 1, { game: "kkamkkami", hands: 100 });
  for (const picks of ["high 0", "high 2", "low 0", "low 2"]) assert.ok(logs.includes(picks), picks);
});
