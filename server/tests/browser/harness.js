// What the browser tests share: a folder to play in, the real `arena`, and a browser.
// That is Chromium, or Firefox with ARENA_BROWSER=firefox.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

import { chromium } from "playwright-core";
// Later releases of Playwright need a command that Debian's Firefox lacks.
import { firefox } from "playwright-for-firefox";

/** Only what hangs takes this long, however loaded the machine. */
const PATIENCE_MS = 240_000;

const target = resolve(import.meta.dirname, "../../..", process.env.CARGO_TARGET_DIR ?? "target");
const program = process.env.ARENA_BIN ?? join(target, "debug/arena");
export const unruly = join(target, "debug/examples/unruly");

function onPath(...names) {
  const found = process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
  assert(found, `these tests need \`${names[0]}\` on the PATH`);
  return found;
}

export const folder = mkdtempSync(join(tmpdir(), "felt-arena-"));
const browser = await (process.env.ARENA_BROWSER === "firefox"
  ? firefox.launch({ executablePath: onPath("firefox", "firefox-esr"), channel: "moz-firefox" })
  : chromium.launch({
      executablePath: onPath("chromium", "chromium-browser", "google-chrome"),
      args: ["--disable-background-networking"],
    }));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const arena = (...words) =>
  execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });

/** Starts a command that serves pages, until the test ends. */
export async function serve(test, ...words) {
  const anyPort = [words[0] === "serve" ? "--listen" : "--port", "0"];
  const child = spawn(program, [...words, ...anyPort], {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  test.after(() => child.kill() && exited);
  for await (const address of createInterface(child.stdout)) return { address, child, exited };
  throw new Error(`arena ${words.join(" ")} gave no address`);
}

/** Opens a page that fails its test if it breaks its content policy, or its script fails. */
export async function open(test, address, options = {}) {
  const page = await browser.newPage(options);
  const errors = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    // A refusal and a lost connection are for the test to judge.
    const isFault = message.type() === "error" && !message.text().startsWith("Failed to load resource");
    if (isFault) errors.push(message.text());
  });
  page.on("response", (response) => {
    if (response.url().includes("/assets/") && response.status() >= 400) errors.push(response.url());
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(address);
  return page;
}

/** Waits until a page's figures are all worked out. It gets there by itself. */
export const settled = (page) => page.locator("main:not([data-live])").waitFor();

export const number = (text) => (text === "All-in" ? 0 : Number(text.replace("−", "-").replace(/[+,]/g, "")));

export const numbers = async (locator) => (await locator.allTextContents()).map(number);
export const step = (page) => page.locator(".step:visible");
export const PHONE = { viewport: { width: 360, height: 700 } };

/** Plays a run into a folder of this name, and returns its report. */
export function play(name, settings) {
  writeFileSync(join(folder, `${name}.yaml`), JSON.stringify({ seed: 1, ...settings }));
  return JSON.parse(arena("run", `${name}.yaml`, "--out", name, "--json"));
}

/** Returns the number and the story of the first hand whose `arena replay` has these words. */
export function firstHand(run, filter, words) {
  const { hands } = JSON.parse(arena("hands", run, ...filter, "--limit", "200", "--json"));
  const found = hands.find(({ hand }) => words.test(arena("replay", run, "--hand", String(hand))));
  assert(found, `no hand has ${words}`);
  return [found.hand, arena("replay", run, "--hand", String(found.hand))];
}

/** Does something at the person's seat once it takes an answer, and waits for the next turn. */
export async function act(page, action) {
  const serial = await page.locator('.turn:not([aria-disabled]) [name="serial"]').inputValue();
  await action();
  await page.locator(`[name="serial"]:not([value="${serial}"])`).waitFor({ state: "attached" });
}

/** Returns whether a page needs no scrolling to the side. */
export const fitsWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

/** Returns whether all of an element is in view without scrolling. */
export async function isInView(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  const view = locator.page().viewportSize();
  return x >= 0 && y >= 0 && x + width <= view.width && y + height <= view.height;
}

/** Returns a hand's arrays from `arena export`. Those that the tests need are JSON but for their quotes. */
export function exported(run, hand) {
  const text = arena("export", run).split(/^\[\d+\]$/m)[hand];
  const list = (key) => {
    const [, items] = text.match(new RegExp(`^${key} = \\[(.*?),?\\s*\\]$`, "ms"));
    return JSON.parse(`[${items.replaceAll("'", '"')}]`);
  };
  return {
    players: list("players"),
    start: list("starting_stacks"),
    end: list("finishing_stacks"),
    actions: list("actions"),
  };
}
