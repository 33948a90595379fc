// The static site, with no solver but the one in the browser.

import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import puppeteer from "puppeteer-core";
import { test as base, button, expect, link, move, type, verdict } from "./board.js";
import { serveSite } from "./site.js";

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = await serveSite();
    await use(site);
    await site.stop();
  },
  baseURL: ({ site }, use) => use(site.url),
});

const NINE_MEN = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";
const HARD = "r5k1/pp3ppp/8/8/8/8/PP3PPP/R5K1 w";
const SLOW = "8/8/3k4/1p6/4P3/4K3/8/7R w";

const explore = (page, fen) => page.goto(`./?fen=${encodeURIComponent(fen)}`);

/** The position of the drill on the page, as its own solver describes it. */
async function current(page) {
  await expect(page.locator("#help")).toBeVisible();
  await expect(page.locator("#board")).not.toHaveAttribute("aria-busy", "true");
  return page.evaluate(async () => {
    const { send } = await import("./board/transport.js");
    const query = Object.fromEntries(new URL(document.querySelector("#look").href).searchParams);
    return send("position", { method: "GET", query });
  });
}

async function mateIn(page, moves) {
  for (let i = 0; i < moves; i++) {
    await expect(page.locator("#board")).not.toHaveAttribute("aria-disabled", "true");
    await move(page, (await current(page)).moves.find((move) => move.judged.verdict === "best").san);
  }
  await expect(page.locator("#feedback")).toContainText("Passed. Checkmate");
}

test("it explores queen against rook, and goes on offline", async ({ page, site }) => {
  await page.goto("./");
  await expect(verdict(page)).toHaveText("White mates in 23");
  await expect(page.locator(".moves .best")).toContainText(["Kd5+", "Qe3"]);
  await expect(page.locator("#histogram .bars button")).toHaveCount(35);
  await type(page, "Qe3");
  await expect(verdict(page)).toHaveText("White mates in 22");
  expect(page.url()).toContain("/site/?fen=");

  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await site.stop();
  await page.context().setOffline(true);
  await page.reload();
  await expect(verdict(page)).toHaveText("White mates in 22");
  await page.getByRole("link", { name: /^Train/ }).click();
  await expect(page.locator("#textbook")).toContainText("Lucena");
});

test("a drill is won, and Victor's challenge passed", async ({ page }) => {
  await page.goto("./?mode=drill&ending=KRvK&goal=win&depth=3&seed=7");
  await mateIn(page, 3);
  await page.goto("./?mode=victor&seed=5");
  await expect(page.locator("#claim")).toBeVisible();
  const moves = Math.ceil((await current(page)).solved.dtm / 2);
  await page.locator("#claimed").fill(String(moves));
  await button(page, "It is a win").click();
  await mateIn(page, moves);
  await link(page, "Records").click();
  await expect(page.locator("#records")).toContainText("2 of 2 passed");
});

test("a pasted game becomes a drill", async ({ page }) => {
  await page.goto("./?mode=train");
  await page.locator("#pgn").fill('[FEN "8/k1P5/2K5/8/8/8/8/8 w - - 0 1"]\n\n1. c8=Q *');
  await button(page, "Make drills").click();
  await expect(page.locator("#sets")).toContainText("1 drill");
});

test("a proof is played through, and one that is stopped frees its worker", async ({ page }) => {
  await explore(page, HARD);
  await button(page, "Prove it").click();
  await expect(page.locator("#solving")).toContainText(/Proving: \d+ s of at most 60/);
  await button(page, "Stop").click();
  await expect(page.locator("#solving")).toContainText("The proof was stopped");

  await page.locator("#fen").fill(NINE_MEN);
  await button(page, "Go").click();
  await button(page, "Prove it").click();
  await expect(page.locator(".moves .best")).toHaveText("★ Kb1");
  await type(page, "Kb1");
  await expect(page.locator(".game button")).toHaveCount(1);
  await expect(verdict(page)).toHaveText("White wins");
});

test("five men show progress, can be stopped, and are refused where they do not fit", async ({ page }) => {
  await explore(page, SLOW);
  await expect(page.locator("#solving")).toContainText(/Solving KRPvKP: \d+%/);
  await button(page, "Stop").click();
  await expect(page.locator("#solving")).toContainText("was stopped");

  await page.locator("#fen").fill("3k4/4r3/3K4/3B4/8/8/8/5R2 w");
  await button(page, "Go").click();
  await expect(verdict(page)).toContainText("White mates in");

  await page.goto("./?mode=drill&ending=KPPvKP&goal=win&seed=1");
  await expect(page.locator("#trouble")).toContainText(/needs \d+ MiB of memory.*`matebase serve`/);
  await expect(button(page, "Try again")).toHaveCount(0);
});

test("a table that cannot fit is not offered, and what was solved stays", async ({ page }) => {
  test.setTimeout(180_000);
  const fen = "1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1";
  await explore(page, fen);
  await expect(page.locator("#histogram")).toContainText(/No histogram: this needs \d+ MiB/, { timeout: 150_000 });
  await expect(page.getByRole("button", { name: /^(Build|Try again)/ })).toHaveCount(0);
  await expect(page.locator("#trouble")).toBeEmpty();
  const known = await page.evaluate(async (fen) => {
    const { send } = await import("./board/transport.js");
    return send("position", { method: "GET", query: { fen, solve: "0" } });
  }, fen);
  expect(known.solved.result).toBe("win");
});

test("a table that fits is offered", async ({ page }) => {
  await explore(page, "8/8/8/3k4/8/8/8/KQQQ4 b");
  await button(page, "Build KQQQvK").click();
  await expect(page.locator(".bars")).toBeVisible({ timeout: 50_000 });
});

test("every small ending keeps its fingerprint", async ({ page }) => {
  test.setTimeout(180_000);
  const pinned = readFileSync("testdata/fingerprints.txt", "utf8").trim().split("\n");
  await page.goto("./?mode=records");
  const found = await page.evaluate(async (pinned) => {
    const { default: load, Solver } = await import("./board/solver.js");
    await load();
    const solver = new Solver(2 ** 31);
    // Progress is a worker's to tell.
    (await import("./board/watch.js")).begin(URL.createObjectURL(new Blob()));
    return pinned.map((line) => line.split(" ")[0]).map((ending) => `${ending} ${solver.fingerprint(ending)}`);
  }, pinned);
  expect(found).toEqual(pinned);
});

test("the whole download is at most a megabyte, compressed", () => {
  const files = execSync("find target/site -type f").toString().trim().split("\n");
  const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
  expect(bytes).toBeLessThanOrEqual(1_000_000);
});

// Playwright drives only its own build of Firefox.
test("Firefox solves, and stops solving", async ({ site }) => {
  const executablePath = process.env.FIREFOX ?? execSync("command -v firefox-esr").toString().trim();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  try {
    const page = await browser.newPage();
    const text = (selector) => expect.poll(() => page.$eval(selector, (element) => element.textContent));
    await page.goto(site.url);
    await text("#verdict").toContain("White mates in 23");
    for (const [fen, state] of [
      [SLOW, /Solving KRPvKP: \d+%/],
      [NINE_MEN, /Prove it/],
    ]) {
      await page.$eval("#fen", (field, fen) => (field.value = fen), fen);
      await page.click("#go");
      await text("#solving").toMatch(state);
    }
    await page.click("#solving button");
    await text("#verdict").toContain("White wins");
  } finally {
    await browser.close();
  }
});
