// A host's site, behind a proxy that ends TLS and serves it under a path.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import test from "node:test";

import { arena, fitsWidth, folder, isInView, open, PHONE, serve } from "./harness.js";

const PREFIX = "/poker";
const run = (command) => execFileSync("sh", ["-c", command], { cwd: folder, stdio: "pipe" });

/** Returns the address under which a proxy serves the host at `upstream`, until the test ends. */
async function proxy(t, upstream) {
  run("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem");
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(folder, name)));
  const server = createServer({ key, cert }, (asked, answer) => {
    if (!asked.url.startsWith(`${PREFIX}/`)) return answer.writeHead(404).end();
    const { method, headers } = asked;
    const passed = request(`http://${upstream}${asked.url.slice(PREFIX.length)}`, { method, headers });
    passed.on("response", (given) => given.pipe(answer.writeHead(given.statusCode, given.headers)));
    passed.on("error", () => answer.writeHead(502).end());
    asked.pipe(passed);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `https://127.0.0.1:${server.address().port}${PREFIX}/`;
}

async function signIn(page, token) {
  await page.getByRole("link", { name: "Sign in" }).click();
  await page.getByLabel("Token").fill(token);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL((address) => !address.pathname.endsWith("sign-in"));
}

test("a host's site", async (t) => {
  const contest = {
    title: "Spring <b>term</b>",
    about: "Beat the house.",
    contact: "poker@example.org",
    behind_proxy: true,
    submissions: true,
    freeze: "2999-01-01T12:00:00Z",
    events: [
      { name: "later", format: "tournament", start: "2999-06-01T12:00:00Z" },
      { name: "missed", format: "tournament", start: "2001-01-01T12:00:00Z" },
      { name: "now", format: "tournament", registration: "1s" },
    ],
  };
  const bots = ["builtin:call", "builtin:raise", { name: "broken", run: "sh -c 'echo no luck; exit 3'" }];
  writeFileSync(join(folder, "arena.yaml"), JSON.stringify({ hands: 400, rounds: 2, bots, serve: contest }));
  const [team, owner, staff] = [["sharks"], ["helper", "--owner", "broken"], ["staff", "--host"]].map(
    (words) => arena("token", "add", ...words).trim(),
  );
  const host = await serve(t, "serve");
  const root = await proxy(t, host.address);
  const visit = (t, path, options) => open(t, root + path, { ignoreHTTPSErrors: true, ...options });

  await t.test("tells a visitor what the contest is and how to enter, on a phone", async (t) => {
    const page = await visit(t, "", { ...PHONE, timezoneId: "Asia/Seoul", locale: "en-GB" });
    const text = await page.locator("main").textContent();
    for (const words of [contest.title, contest.about, contest.contact, "21:00", `ARENA_ADDRESS=${root}`]) {
      assert(text.includes(words), `no "${words}" in ${text}`);
    }
    assert(await isInView(page.getByRole("link", { name: "Sign in" })));
    assert(await fitsWidth(page));
  });

  await t.test("lists the events to come, those called off, and the winners", async (t) => {
    const page = await visit(t, "events");
    const section = (title) => page.locator("section", { hasText: title });
    await section("Held").getByText("Won by").waitFor();
    assert.match(await section("Coming up").textContent(), /later/);
    assert.match(await section("Called off").textContent(), /missed/);
    await section("Held").getByRole("link").click();
    await page.getByText("Won by").waitFor();
  });

  await t.test("says that a bot did not start, and tells only its owner why", async (t) => {
    const page = await visit(t, "");
    await page.getByText("did not start").first().waitFor();
    assert.doesNotMatch(await page.content(), /no luck/);
    await signIn(page, owner);
    await page.getByText("no luck").first().waitFor();
  });

  await t.test("finds the cards that were shown, for anyone", async (t) => {
    const page = await visit(t, "hands?cards=As&showdown=true");
    assert((await page.locator(".hands tbody a").count()) > 0);
  });

  await t.test("returns from signing in, takes a zip, and forgets private pages", async (t) => {
    const page = await visit(t, "matches");
    await signIn(page, team);
    await page.waitForURL(`${root}matches`);
    await page.goto(`${root}team`);
    // A script in the host's folder would count as a change to the bot that is run from there.
    const script = "'run.sh', 'echo only the team reads this; exit 1'";
    run(
      `python3 -c "from zipfile import ZipFile\nwith ZipFile('bot.zip', 'w') as bot: bot.writestr(${script})"`,
    );
    await page.locator("[type=file]").setInputFiles(join(folder, "bot.zip"));
    await page.locator(".hand-in summary").getByText("refused").waitFor();
    assert.match(await page.content(), /only the team reads this/);

    await page.goto(`${root}sign-in`);
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByRole("link", { name: "Sign in" }).waitFor();
    await page.goBack();
    await page.goBack();
    assert.doesNotMatch(await page.content(), /only the team reads this/);
  });

  await t.test("gives the host the broken bots and the collusion report", async (t) => {
    const page = await visit(t, "");
    await signIn(page, staff);
    await page.getByRole("link", { name: "Host", exact: true }).click();
    await page.waitForURL(`${root}host`);
    await page.getByText("no luck").first().waitFor();
    await page.getByRole("link", { name: /collusion/i }).click();
    await page.getByText("Chips flow").waitFor();
  });

  await t.test("stops saying that it is live when the host is down", async (t) => {
    const page = await visit(t, "");
    assert.equal(await page.locator(".live").textContent(), "Live");
    host.child.kill("SIGKILL");
    await page.getByText("No connection").waitFor();
  });
});
