// What the browser tests share: a folder to play in, the real `arena`, and Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

import { chromium } from "playwright-core";

/** Only what hangs takes this long, however loaded the machine. */
const PATIENCE_MS = 240_000;

const target = resolve(import.meta.dirname, "../../..", process.env.CARGO_TARGET_DIR ?? "target");
const program = process.env.ARENA_BIN ?? join(target, "debug/arena");
const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);
assert(executablePath, "these tests need `chromium` on the PATH");

export const folder = mkdtempSync(join(tmpdir(), "felt-arena-"));
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const arena = (...words) =>
  execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });

/** Starts a command that serves pages, until the test ends. */
export async function serve(test, ...words) {
  const child = spawn(program, [...words, "--port", "0"], {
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
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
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
