// The replayer shows what a seat saw and why a hand won, and its addresses keep the reader's place.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";

import {
  arena,
  firstHand,
  folder,
  isInView,
  open,
  PHONE,
  play,
  serve,
  settled,
  step,
  unruly,
} from "./harness.js";

const LONG = "a-bot-with-a-very-long-name-version-";
play("ladder", {
  hands: 400,
  bots: [
    { name: `${LONG}1`, run: "builtin:call" },
    { name: `${LONG}2`, run: "builtin:loose" },
  ],
});

const view = async (t, run, path, options) => open(t, (await serve(t, "view", run)).address + path, options);
const history = (page) => page.locator(".history").textContent();

test("a seat sees no declaration of another before all have declared", async (t) => {
  play("declared", {
    game: { preset: "kkamkkami", seats: 3 },
    hands: 3,
    bots: Array(3).fill("builtin:call"),
  });
  const page = await view(t, "declared", "matches/1/hands/1/seats/2");
  const counts = await page
    .locator(".step")
    .evaluateAll((steps) => steps.map((one) => one.querySelectorAll(".declared").length));
  assert.deepEqual([...new Set(counts)], [0, 3]);
});

test("a win by a kicker, a split and a failed swing are explained", async (t) => {
  play("callers", { hands: 400, bots: ["builtin:call", "builtin:call"] });
  const page = await view(t, "callers", "");
  const root = page.url();
  for (const [story, reason] of [
    [/wins .*\n.*wins /, /It ties with/],
    [/shows .*: (pair of \w+)\n.*shows .*: \1\n\nPot 200\n.*wins 200/, /The kicker decides/],
  ]) {
    await page.goto(`${root}matches/1/hands/${firstHand("callers", [], story)[0]}`);
    assert.match(await history(page), reason);
  }
  play("swing", {
    game: "kkamkkami",
    hands: 100,
    bots: [{ run: `${unruly} --declare 3`, name: "swinger" }, "builtin:call"],
  });
  const [lost] = JSON.parse(arena("hands", "swing", "--as", "swinger", "--worst", "--json")).hands;
  assert.match(await history(await view(t, "swing", `matches/1/hands/${lost.hand}`)), /Its swing fails/);
});

test("the referee's play for a crashed bot is marked, and so is the cross-table", async (t) => {
  play("crash", {
    hands: 20,
    bots: [{ run: `${unruly} --sin crash`, name: "broken" }, "builtin:call", "builtin:raise"],
  });
  const page = await view(t, "crash", "");
  await settled(page);
  assert.match(await page.locator("main").textContent(), /\* .*forfeit/);
  await page.goto(`${page.url()}matches/1/hands/1`);
  assert.match(await history(page), /the referee played this/);
});

test("the address follows two hands to the end, and other views keep the step and the seat", async (t) => {
  const page = await view(t, "ladder", "matches/1/hands/1");
  await page.keyboard.press("ArrowRight");
  await page.getByRole("navigation", { name: "Whose view" }).getByRole("link").nth(1).click();
  await page.waitForURL(/hands\/1\/seats\/0#decision-1$/);
  await page.getByRole("link", { name: /Hand.*→/ }).click();
  await page.waitForURL(/hands\/2\/seats\/\d/);

  const [short] = firstHand("ladder", [], /^(?!.*Flop)/s);
  const [long] = firstHand("ladder", ["--showdown"], /shows/);
  await page.goto(page.url().replace(/hands\/.*/, `hands/${short}/beside/${long}`));
  await page.keyboard.press("End");
  const shown = () => step(page).evaluateAll((steps) => steps.map((one) => one.id));
  const before = await shown();
  await page.reload();
  assert.deepEqual(await shown(), before);
});

test("a link on another site leads to its decision", async (t) => {
  const { address } = await serve(t, "view", "ladder");
  const page = await open(t, "about:blank");
  await page.setContent(`<a href="${address}matches/1/hands/1?decision=1">Look</a>`);
  await page.getByText("Look").click();
  await page.waitForURL(/decision/);
  assert.equal(await step(page).getAttribute("id"), "decision-1");
});

test("a wrong filter keeps the form, Enter keeps the order, and a match may be named", async (t) => {
  const page = await view(t, "ladder", "hands?worst=true");
  const cards = page.locator('[name="cards"]');
  await cards.fill("AsAs");
  await cards.press("Enter");
  assert.match(await page.getByRole("alert").textContent(), /AsAs/);
  assert.equal(await cards.inputValue(), "AsAs");
  await cards.fill("As");
  await page.locator('[name="match"]').fill(`${LONG}1,${LONG}2`);
  await cards.press("Enter");
  await page.locator(".hands tbody a").first().waitFor();
  assert.equal(new URL(page.url()).searchParams.get("worst"), "true");
});

test("on a phone, the chips, the controls and the ends of long names are in view", async (t) => {
  const page = await view(t, "ladder", "hands", PHONE);
  const chips = page.locator(".hands td.pinned").first();
  await chips.evaluate((cell) => scrollBy(0, cell.getBoundingClientRect().top - 100));
  assert(await isInView(chips));
  await page.goto(page.url().replace("hands", "matches/1/hands/1"));
  await step(page)
    .locator(".table")
    .evaluate((table) => table.scrollIntoView({ behavior: "instant" }));
  assert(await isInView(step(page).locator(".controls")));
  for (const name of await step(page).locator(".name").all()) {
    const { size, isEndShown } = await name.evaluate((element) => ({
      size: parseFloat(getComputedStyle(element).fontSize),
      isEndShown: element.scrollWidth <= element.clientWidth,
    }));
    assert(size >= 10 && isEndShown);
  }
});

test("a tournament's graph and replayer show its levels, in a report on disk", async (t) => {
  play("levels", { format: "tournament", bots: ["builtin:tight", "builtin:tight", "builtin:fold"] });
  arena("report", "levels", "--out", "levels-site");
  const page = await open(t, pathToFileURL(join(folder, "levels-site/matches/1.html")).href);
  assert((await page.locator(".chart text.level").count()) > 0);
  await page
    .getByRole("link", { name: /^Hand \d/ })
    .first()
    .click();
  await page.waitForLoadState();
  await step(page).waitFor();
  assert.match(await page.locator("main").textContent(), /level \d/i);
});

test("a run that is over is not live", async (t) => {
  const page = await view(t, "ladder", "");
  await settled(page);
  assert.equal(await page.locator(".live").count(), 0);
});
