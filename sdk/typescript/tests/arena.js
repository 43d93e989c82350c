// Runs bots under the real `arena`.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const SDK = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = resolve(SDK, "../..");
export const ARENA = resolve(
  ROOT,
  process.env.ARENA_BIN ?? join(process.env.CARGO_TARGET_DIR ?? "target", "debug/arena"),
);
export const PATIENCE_MS = 60_000;
/** A game that has every kind of turn. */
export const EVERY_TURN = join(ROOT, "sdk/scenarios/early-declare.yaml");

// A project that depends on the SDK, as an author's does.
const project = mkdtempSync(join(tmpdir(), "felt-arena-"));
mkdirSync(join(project, "node_modules"));
symlinkSync(SDK, join(project, "node_modules/felt-arena"));
writeFileSync(join(project, "package.json"), '{"type": "module"}');
process.on("exit", () => rmSync(project, { recursive: true }));

export function newFolder() {
  return mkdtempSync(join(project, "test-"));
}

export function writeFile(name, text) {
  const path = join(newFolder(), name);
  writeFileSync(path, text);
  return path;
}

/** The command of a bot that has this class body. */
export function writeBot(body) {
  const source = `import fs from "node:fs"; import * as sdk from "felt-arena";\nclass Mine extends sdk.Bot {\n${body}\n}\nawait sdk.run(new Mine());\n`;
  return [process.execPath, writeFile("bot.js", source)];
}

/** What the command prints. */
export async function arena(...args) {
  assert.ok(existsSync(ARENA), `${ARENA} is missing; run \`cargo build\`, or name it in ARENA_BIN`);
  const options = { cwd: project, timeout: PATIENCE_MS, maxBuffer: Infinity };
  return (await promisify(execFile)(ARENA, args, options)).stdout;
}

/**
 * Runs a file with these settings, in which the command is `mine`, among others that play at random. The
 * setting `mine` holds more keys for its entry.
 */
export async function playAnyhow(command, others, { mine, ...settings }) {
  const bots = [
    { name: "mine", run: command, ...mine },
    { name: "other", run: "builtin:random", copies: others },
  ];
  const ladder = settings.format ? {} : { duplicate: false };
  const file = writeFile("arena.yaml", JSON.stringify({ seed: 42, bots, ...ladder, ...settings }));
  const out = join(file, "../run");
  const json = await arena("run", file, "--out", out, "--json").catch(
    (error) => error.stdout || Promise.reject(error),
  );
  const report = JSON.parse(json);
  const files = readdirSync(out, { recursive: true }).filter((name) => name.endsWith(".log"));
  const logs = files.map((name) => readFileSync(join(out, name), "utf8")).join("");
  return { report, out, logs, faults: report.standings.reduce((sum, bot) => sum + bot.faults, 0) };
}

/** The same, with no faults. */
export async function play(command, others, settings) {
  const played = await playAnyhow(command, others, settings);
  assert.equal(played.faults, 0, played.logs);
  return played;
}
