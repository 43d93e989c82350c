// Plays each scenario with the same strategy in each SDK. All must make the same hands and notes, with no faults, and
// their hooks must be told the same. Each turn must print as the same text.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { ARENA, arena, newFolder, play, ROOT } from "../typescript/tests/arena.js";
import { SCENARIOS } from "./scenarios.js";

const BOTS = {
  Python: [join(ROOT, ".venv/bin/python"), join(ROOT, "sdk/scenarios/bot.py")],
  Rust: [join(dirname(ARENA), "scenario-bot")],
  TypeScript: [process.execPath, join(ROOT, "sdk/scenarios/bot.js")],
};

/** A line of a record, without what each language writes in its own way: brackets, quotes, letter case. */
function plain(line) {
  const words =
    line
      .toLowerCase()
      .replace(/(?<=[a-z])[-_](?=[a-z])/g, "")
      .match(/[\w+-]+/g) ?? [];
  return words
    .filter((word) => word !== "some")
    .join(" ")
    .replaceAll("null", "none");
}

async function playScenario(command, { form = "plain", others = 1, settings, anyOrder }) {
  const folder = newFolder();
  // These bots lie among all the project's sources. With a version, `arena` need not search those.
  const mine = { version: "1", ...settings.mine };
  const { report, out } = await play([...command, form, folder], others, { ...settings, mine });
  // Each process leaves a record, and the text of its turns.
  const read = (name) =>
    readdirSync(folder)
      .filter((file) => name.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8"));
  const turns = read(/\.turns$/)
    .flatMap((text) => text.split("\n\n"))
    .sort();
  const lines = read(/^\d+$/)
    .map((record) => record.split("\n").map(plain).join("\n"))
    .sort()
    .join("")
    .split("\n");
  const decisions = (await arena("export", out, "--format", "jsonl")).trim().split("\n");
  const notes = decisions.map((decision) => JSON.parse(decision).note);
  return { digest: report.digest, notes, turns, lines: anyOrder ? lines.sort() : lines };
}

const digests = {};

for (const [name, scenario] of Object.entries(SCENARIOS)) {
  test(name, { timeout: 300_000 }, async () => {
    const [first, ...others] = await Promise.all(
      Object.entries(BOTS).map(async ([sdk, command]) => ({
        sdk,
        ...(await playScenario(command, scenario)),
      })),
    );
    for (const { sdk, lines, digest, notes, turns } of others) {
      const at = lines.findIndex((line, index) => line !== first.lines[index]);
      assert.equal(
        at,
        -1,
        `line ${at + 1} of the record\n${first.sdk}: ${first.lines[at]}\n${sdk}: ${lines[at]}`,
      );
      assert.equal(lines.length, first.lines.length, `the length of ${sdk}'s record`);
      assert.equal(turns.length, first.turns.length, `the number of ${sdk}'s turns`);
      turns.forEach((text, index) => assert.equal(text, first.turns[index]));
      assert.equal(digest, first.digest, `${sdk}'s digest`);
      assert.deepEqual(notes, first.notes, `${sdk}'s notes`);
    }
    const record = first.lines.join("\n");
    assert.equal(
      first.notes.includes("rolled 7 ♠"),
      /^bet/m.test(record),
      "a bot that plays has its notes stored",
    );
    const longest = first.notes.reduce((most, note) => Math.max(most, Buffer.byteLength(note ?? "")), 0);
    const limit = scenario.settings.max_note_bytes ?? 200;
    if (/^bet/m.test(record)) assert.equal(longest, limit - (limit % 3), "a long note is cut at the limit");
    for (const pattern of scenario.sees) assert.ok(pattern.test(record), `the record holds ${pattern}`);
    const texts = first.turns.join("\n");
    for (const pattern of scenario.prints ?? []) assert.ok(pattern.test(texts), `a turn prints ${pattern}`);
    digests[name] = first.digest;
    if (scenario.sameAs) assert.equal(first.digest, digests[scenario.sameAs]);
  });
}
