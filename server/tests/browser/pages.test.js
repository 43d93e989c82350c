import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";

import {
  act,
  arena,
  exported,
  firstHand,
  fitsWidth,
  folder,
  number,
  numbers,
  open,
  play,
  serve,
  settled,
  step,
} from "./harness.js";

const HOSTILE = "<script>alert(1)</script>";
const sum = (numbers) => numbers.reduce((total, more) => total + more, 0);

const ladder = play("ladder", {
  hands: 200,
  bots: ["builtin:tight", { name: HOSTILE, run: "builtin:loose" }, "builtin:call"],
});

/** Steps to the end by the keyboard, checking every step against the record. Returns the pots before they are paid. */
async function stepThrough(page, record) {
  const raises = record.actions.filter((action) => / cbr /.test(action)).map((action) => action.split(" "));
  let pots;
  assert.deepEqual(await step(page).locator(".name").allTextContents(), record.players);
  for (let left = await page.locator(".history a").count(); left > 0; left--) {
    const [stacks, bets, inPots] = await Promise.all(
      [".stack", ".bet:not(.won) > b", ".pot b"].map((part) => numbers(step(page).locator(part))),
    );
    assert.equal(sum([...stacks, ...bets, ...inPots]), sum(record.start), `the chips at ${page.url()}`);
    if (await step(page).locator(".focus .badge:is(.bet, .raise)").count()) {
      const [seat, , total] = raises.shift();
      assert.deepEqual(await numbers(step(page).locator(`.seat:nth-child(${seat.slice(1)}) > .bet b`)), [
        Number(total),
      ]);
    }
    if (!(await step(page).locator(".winner").count())) pots = inPots;
    await page.keyboard.press("ArrowRight");
  }
  assert.deepEqual([raises, await numbers(step(page).locator(".stack"))], [[], record.end]);
  return pots;
}

test("the standings are the report's, and lead to a match and its hands", async (t) => {
  const page = await open(t, (await serve(t, "view", "ladder")).address);
  await settled(page);
  const rows = page.locator(".standings tbody tr");
  assert.deepEqual(
    await rows.locator("th a").allTextContents(),
    ladder.standings.map((bot) => bot.name),
  );
  const rounded = (rate) => Number(rate.toFixed(1));
  assert.deepEqual(
    await numbers(rows.locator(".lead")),
    ladder.standings.map((bot) => rounded(bot.bb_per_100)),
  );
  const intervals = (await rows.locator(".graph small").allTextContents()).map((text) =>
    text.split(" to ").map(number),
  );
  assert.deepEqual(
    intervals,
    ladder.standings.map((bot) => bot.ci95.map(rounded)),
  );

  await page.locator('.cross a[href$="matches/1"]').first().click();
  assert.equal(await page.locator("h1").textContent(), `tight against ${HOSTILE}`);
  await settled(page);
  assert.match(await page.locator(".record").textContent(), new RegExp(ladder.matches[0].digest));
  await page
    .getByRole("link", { name: /^Hand \d/ })
    .first()
    .click();
  await page.waitForLoadState();
  assert.equal(await step(page).locator(".equity").count(), 2);
  await page.getByRole("link", { name: "Other leg" }).click();
  await page.waitForLoadState();
  const cards = (nth) => step(page).nth(nth).locator(".card").allTextContents();
  assert.deepEqual(await cards(0), await cards(1));
  await page.getByRole("navigation", { name: "Whose view" }).getByText("tight").click();
  await page.waitForLoadState();
  assert.equal(await step(page).getByRole("img", { name: "a hidden card" }).count(), 2);
});

test("a hold'em hand with side pots shows the amounts of the record", async (t) => {
  const bots = [2000, 3000, 5000, 8000].map((chips) => ({ run: "builtin:random", buy_in: chips }));
  play("ring", { format: "ring", hands: 200, buy_in: [2000, 10000], bots });
  const [hand, story] = firstHand("ring", ["--all-in"], /side pot 2/);
  const page = await open(t, `${(await serve(t, "view", "ring")).address}matches/1/hands/${hand}`);
  const paid = [];
  for (const [, chips, side] of story.matchAll(/wins ([\d,]+) from (?:the main pot|side pot (\d))/g)) {
    paid[side ?? 0] = (paid[side ?? 0] ?? 0) + number(chips);
  }
  assert.deepEqual(await stepThrough(page, exported("ring", hand)), paid);

  assert(
    await page
      .locator(".history")
      .evaluate((list) => list.scrollTop + list.clientHeight >= list.scrollHeight - 20),
  );

  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  // Playwright learns of a new address a moment after the page does.
  await page.waitForURL(/#decision-1$/);
  await page.keyboard.press(" ");
  await page.waitForURL(/#decision-3$/);
});

test("a Kkamkkami hand with a swing shows its draws, its declarations and the amounts of the record", async (t) => {
  play("swing", {
    game: { preset: "kkamkkami", seats: 3 },
    hands: 300,
    bots: Array(3).fill("builtin:random"),
  });
  const [hand, story] = firstHand("swing", ["--showdown"], /for the swing/);
  const page = await open(t, `${(await serve(t, "view", "swing")).address}matches/1/hands/${hand}`);
  await stepThrough(page, exported("swing", hand));
  const [, name, chips] = story.match(/(\S+) wins ([\d,]+) for the swing/);
  const winner = step(page).locator(".winner");
  const shown = await Promise.all(
    [".name", ".swing", ".won b"].map((part) => winner.locator(part).textContent()),
  );
  assert.deepEqual(shown, [name, "swing", chips]);
  assert.equal((await page.locator(".step .badge:is(.draws, .pat)").count()) > 0, true);
});

test("a full table of stud keeps its up-cards apart, and fits a phone", async (t) => {
  play("stud", { game: { preset: "stud", seats: 8 }, hands: 8, bots: Array(8).fill("builtin:call") });
  const { address } = await serve(t, "view", "stud");
  const page = await open(t, `${address}matches/1/hands/1/seats/0`, {
    viewport: { width: 360, height: 700 },
  });
  const count = (name) => step(page).locator(".seats").getByRole("img", { name }).count();
  assert.deepEqual([await count("face up"), await count("a hidden card")], [8, 14]);
  await page.keyboard.press("ArrowRight");
  assert.equal(await step(page).locator(".focus .badge").textContent(), "Bring-in");
  await page.keyboard.press("Home");
  await stepThrough(page, exported("stud", 1));

  // The deck is too short for eight last cards, so all share one.
  assert.equal(await step(page).locator(".board .card").count(), 1);
  assert.deepEqual([await count("face up"), await count("a hidden card")], [32, 0]);
  assert(await fitsWidth(page));
});

test("a report works from files, with no script, on a phone", async (t) => {
  arena("report", "ladder", "--out", "site");
  const options = { javaScriptEnabled: false, viewport: { width: 360, height: 700 } };
  const page = await open(t, pathToFileURL(join(folder, "site/index.html")).href, options);
  const fits = async () => assert(await fitsWidth(page));
  await fits();
  await page.locator(".standings").getByRole("link", { name: HOSTILE }).click();
  // A count does not wait for the rest of the page.
  await page.waitForLoadState();
  assert.equal(await page.locator(".starts td").count(), 2 * 169);
  await fits();
  await page
    .getByRole("link", { name: /^Hand \d/ })
    .first()
    .click();
  for (const decision of [1, 2]) {
    await step(page).getByRole("link", { name: "Step on" }).click();
    assert.equal(await step(page).getAttribute("id"), `decision-${decision}`);
  }
  await fits();
});

test("a person plays a hand against a built-in bot, and it is stored", async (t) => {
  const { address } = await serve(t, "play", "builtin:call", "--seed", "1", "--out", "person");
  const page = await open(t, address);
  const turn = page.getByRole("form", { name: "Your turn" });
  await turn.getByRole("button", { name: "Pot", exact: true }).click();
  await act(page, () => turn.getByRole("button", { name: "Raise to 300" }).click());
  for (let street = 0; street < 3; street++) {
    assert.equal(await page.getByRole("img", { name: "a hidden card" }).count(), 2);
    assert.equal(await turn.getByRole("button", { name: "Fold" }).count(), 0);
    await act(page, () => page.keyboard.press("c"));
  }
  const stacks = await numbers(page.locator(".stack"));
  await page.getByRole("button", { name: "Leave the table" }).click();
  await page.getByRole("link", { name: "Look at the hands" }).click();
  await page.getByRole("link", { name: "Hand 1", exact: true }).click();
  await page.waitForLoadState();

  const record = exported("person", 1);
  assert(record.actions.includes(`p${record.players.indexOf("human") + 1} cbr 300`));
  assert.deepEqual(stacks, record.end);
  await stepThrough(page, record);
});

test("a person draws and declares, and Ctrl-C keeps the hand", async (t) => {
  const words = ["builtin:call", "--game", "kkamkkami", "--seed", "1", "--out", "drawn"];
  const { address, child, exited } = await serve(t, "play", ...words);
  const page = await open(t, address, { javaScriptEnabled: false });
  const thrown = [];
  while (!(await page.locator(".outcome").count())) {
    await page.locator(".moves").waitFor();
    if (await page.locator(".discards").count()) {
      await page.locator(".discards label").first().click();
      thrown.push(await page.locator(".discards :checked").inputValue());
    }
    await act(page, () => page.locator('.moves :is([value="call"], [value="draw"], [value="low"])').click());
  }
  child.kill("SIGINT");
  assert.deepEqual(await exited, [0, null]);
  const story = arena("replay", "drawn", "--hand", "1");
  assert.deepEqual(
    [...story.matchAll(/human throws (\w+)/g)].map(([, card]) => card),
    thrown,
  );
  assert.match(story, /human declares low/);
});

test("a person discards, turns a card up, and stays at or completes the bring-in", async (t) => {
  const steps = [{ deal: 5 }, { discard: 2 }, { turn_up: 1 }, { bet: { opener: "low-card" } }];
  const stakes = { betting: "fixed-limit", ante: 10, bring_in: 30, small_bet: 100 };
  const game = { ...stakes, steps, showdown: { ranking: "high", hand_size: 3 } };
  writeFileSync(join(folder, "picks.yaml"), JSON.stringify(game));
  // With this seed, the bot turns up a king, and all the person's cards are lower.
  const words = ["builtin:call", "--game", "picks.yaml", "--seed", "3", "--out", "picked"];
  const { address, child, exited } = await serve(t, "play", ...words);
  const page = await open(t, address);
  const picked = () =>
    page.locator(".discards :checked").evaluateAll((boxes) => boxes.map((box) => box.value));

  const discard = page.getByRole("button", { name: "Discard 2" });
  await discard.waitFor();
  await page.keyboard.press("1");
  assert(await discard.isDisabled());
  for (const key of ["2", "3"]) await page.keyboard.press(key);
  const thrown = await picked();
  assert.equal(thrown.length, 2);
  await act(page, () => discard.click());

  for (const key of ["1", "3"]) await page.keyboard.press(key);
  const [shown] = await picked();
  await act(page, () => page.keyboard.press("d"));
  assert.equal(await page.locator(".seats .up-card").count(), 2);
  assert.deepEqual(await page.locator(".moves button").allTextContents(), [
    "Stay at 30 C",
    "Complete to 100 R",
  ]);
  await act(page, () => page.keyboard.press("r"));
  await page.locator(".outcome").waitFor();

  child.kill("SIGINT");
  await exited;
  const story = arena("replay", "picked", "--hand", "1");
  const [, ...recorded] = story.match(/human throws (\w+) (\w+)/);
  assert.deepEqual(recorded.sort(), thrown.sort());
  assert.match(story, new RegExp(`human turns up ${shown}.*human completes to 100`, "s"));
});
