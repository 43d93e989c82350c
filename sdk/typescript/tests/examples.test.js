// The README's bots and the examples, under the real referee.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

import { play, playAnyhow, SDK, writeBot, writeFile } from "./arena.js";

const README = readFileSync(join(SDK, "README.md"), "utf8");
const firstBlock = (language) => README.split(`\`\`\`${language}\n`)[1].split("```")[0];

const EXAMPLES = {
  "always-call.js": { settings: { game: "badugi-hilo", hands: 50 } },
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

test("the README's typed bot compiles strictly and plays", async () => {
  const source = writeFile("bot.ts", firstBlock("ts"));
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const flags =
    "--strict --noImplicitOverride --module nodenext --target es2022 --lib es2022,dom --skipDefaultLibCheck";
  execFileSync(process.execPath, [tsc, ...flags.split(" "), source], {
    cwd: join(source, ".."),
    stdio: "inherit",
  });
  await play([process.execPath, source.replace(/ts$/, "js")], 1, { hands: 50 });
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
