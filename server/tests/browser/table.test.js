// The table of `arena play` is safe to click, and says what happens at it.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { act, arena, folder, isInView, open, serve, unruly } from "./harness.js";

const call = (page) => act(page, () => page.keyboard.press("c"));
const leave = (page) => page.getByRole("button", { name: "Leave the table" }).click();
const handsOf = (run) => JSON.parse(arena("hands", run, "--as", "human", "--json")).hands;

async function sitDown(t, run, bot, options) {
  const { address, child, exited } = await serve(t, "play", bot, "--seed", "1", "--out", run);
  const page = await open(t, address, options);
  await page.locator(".turn:not([aria-disabled]) .moves").waitFor();
  return { page, child, exited };
}

async function callDown(page) {
  while (!(await page.locator(".outcome").count())) await call(page);
}

test("a click that comes as a turn appears does not answer it", async (t) => {
  const { page } = await sitDown(t, "double", "builtin:raise");
  const answers = [];
  page.on("request", (request) => request.method() === "POST" && answers.push(request));
  // The page itself clicks, so that a loaded machine cannot delay the second click.
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      const fold = document.querySelector('.turn:not(.answered) [value="fold"]');
      if (!fold) return;
      observer.disconnect();
      fold.click();
    });
    observer.observe(document.body, { childList: true });
  });
  await call(page);
  await call(page);
  assert.deepEqual([answers.length, await page.locator(".outcome").count()], [2, 0]);
});

test("on a small laptop the controls and the latest action are in view, and no card turns twice", async (t) => {
  const { page } = await sitDown(t, "laptop", "builtin:raise", { viewport: { width: 1366, height: 650 } });
  await call(page);
  await call(page);
  assert(await isInView(page.locator(".moves")));
  await callDown(page);
  const last = page.locator(".history li").last();
  assert.match(await last.textContent(), /wins/);
  assert(await isInView(last));
  assert.equal(await page.locator(".board .card").count(), 5);
  assert.equal(await page.locator(".board .fresh").count(), 0);
});

test("a bot that crashes is said to have crashed", async (t) => {
  const { page } = await sitDown(t, "crashed", `${unruly} --sin crash`);
  await callDown(page);
  assert.match(await page.locator(".notice").textContent(), /unruly crashed or left in hand 1/);
});

test("while a bot thinks, the table stays and says whose turn it is", async (t) => {
  const { page } = await sitDown(t, "slow", `${unruly} --sin wait --after 1 --diary slow-diary`);
  await call(page);
  await page.getByRole("button", { name: "Check" }).click();
  assert.match(await page.locator(".turn.waiting").textContent(), /Waiting for unruly/);
  assert.deepEqual([await page.locator(".seat").count(), await page.locator(".moves").count()], [2, 0]);
  writeFileSync(join(folder, "slow-diary/go"), "");
  await page.locator(".moves").waitFor();
});

test("leaving in a hand counts its loss, and says so", async (t) => {
  const { page } = await sitDown(t, "left", "builtin:raise");
  await call(page);
  await leave(page);
  await page.getByText("You left in hand 1").waitFor();
  assert.deepEqual(
    handsOf("left").map(({ hand, chips }) => [hand, chips]),
    [[1, -200]],
  );
});

test("leaving on a result adds no hand, and the list of hands is the person's", async (t) => {
  const { page } = await sitDown(t, "done", "builtin:call");
  await callDown(page);
  await leave(page);
  await page.getByRole("link", { name: "Look at the hands" }).click();
  await page.getByRole("navigation", { name: "Site" }).getByText("Hands").click();
  await page.waitForLoadState();
  await page.locator(".hands").waitFor();
  assert.equal(handsOf("done").length, 1);
  assert.match(await page.locator(".hands tbody tr").textContent(), /human/);
});
