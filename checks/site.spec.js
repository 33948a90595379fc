// The static site, with no solver but the one in the browser.

import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import puppeteer from "puppeteer-core";
import { test as base, button, expect, link, move, paste, type, verdict } from "./board.js";
import { PHONE, failedDrillToMap, provedMap } from "./maps.js";
import { ENDLESS, FINE, OUTSIDE_PAWN, SIX_MEN, forwardToMate, hintsToTheEnd, stopKeepsTheBound } from "./proofs.js";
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

test.describe("on a phone", () => {
  test.use({ ...PHONE, userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Safari/604.1" });

  test("a failed drill shows its reason and its map", ({ page, site }) => failedDrillToMap(page, site.url));

  test("an iPhone, which does not tell its memory, is asked for less than a gibibyte", async ({ page }) => {
    await page.addInitScript(() => delete Navigator.prototype.deviceMemory);
    await page.goto("./?mode=drill&ending=KPPvKP&goal=win&seed=1");
    await expect(page.locator("#trouble")).toContainText("768 MiB are allowed");
  });
});

test("maps, corresponding squares and reasons are proved", ({ page, site }) => provedMap(page, site.url));

test("the site states its own limit, and names no command", async ({ page }) => {
  for (const ending of ["KRRvKRR", "KRRPvKRR"]) {
    await page.goto(`./?mode=drill&ending=${ending}&seed=1`);
    await expect(page.locator("#trouble")).toContainText("up to 5 men");
    await expect(page.locator("#trouble")).not.toContainText(/matebase|6/);
  }
});

test.describe("with no copy for offline use", () => {
  test.use({ serviceWorkers: "block" });

  test("a slow download is shown, and a broken one is named and can be tried again", async ({ page, context }) => {
    let fail;
    await context.route("**/*.wasm", (route) => (fail = () => route.abort()));
    await page.goto("./?mode=drill&ending=KRvK&goal=win&depth=3&seed=7");
    await expect(page.locator("#working")).toContainText("Loading the solver");
    await expect.poll(() => fail).toBeTruthy();
    await fail();
    await expect(page.locator("#working")).toContainText("The solver could not be downloaded");
    await context.unrouteAll();
    await button(page, "Try again").click();
    await expect(page.locator("#task")).toContainText("Par: 3 moves");
  });
});

test("a pasted game becomes a drill", async ({ page }) => {
  await page.goto("./?mode=train");
  await page.locator("#pgn").fill('[FEN "8/k1P5/2K5/8/8/8/8/8 w - - 0 1"]\n\n1. c8=Q *');
  await button(page, "Make drills").click();
  await expect(page.locator("#sets")).toContainText("1 drill");
});

for (const fen of [FINE, OUTSIDE_PAWN]) {
  test(`only → leads to mate from ${fen}`, async ({ page, site }) => {
    await forwardToMate(page, site.url, fen);
  });
}

test("a proof that is stopped keeps its bound, and frees its worker", async ({ page, site }) => {
  await stopKeepsTheBound(page, site.url);
  await paste(page, ENDLESS);
  await button(page, "Prove it").click();
  await expect(page.locator("#solving")).toContainText(/Proving: \d+ s of at most (60|240)/);
  await paste(page, SIX_MEN);
  await expect(page.locator(".moves .best")).toHaveText(["★ Kd4"]);
});

test("a proved mistake becomes a drill, which is played to mate", async ({ page }) => {
  await page.goto("./?mode=train");
  await page.locator("#pgn").fill(`[FEN "${SIX_MEN}"]\n\n1. Kd2 Kd5 *`);
  await button(page, "Make drills").click();
  await link(page, "Start").click();
  await expect(page.locator("#task")).toContainText(/White to play and win.*1\. Kd2 went wrong/);
  await hintsToTheEnd(page);
  await expect(page.locator("#feedback")).toContainText("Passed. Checkmate");
});

test("five men say who wins first, show progress, can be stopped, and are refused where they do not fit", async ({
  page,
}) => {
  await explore(page, SLOW);
  await expect(page.locator("#solving")).toContainText(/Solving KRPvKP: \d+%/);
  await expect(verdict(page)).toHaveText("White wins");
  await button(page, "Stop").click();
  await expect(page.locator("#solving")).toContainText("was stopped");
  await expect(verdict(page)).toHaveText("White wins");

  await page.locator("#fen").fill("3k4/4r3/3K4/3B4/8/8/8/5R2 w");
  await button(page, "Go").click();
  await expect(verdict(page)).toContainText("White mates in");

  await page.goto("./?mode=drill&ending=KPPvKP&goal=win&seed=1");
  await expect(page.locator("#trouble")).toContainText(/needs \d+ MiB of memory.* in this browser\.$/);
  await expect(button(page, "Try again")).toHaveCount(0);
});

test("a table that cannot fit is not offered, and what was solved stays", async ({ page }) => {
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
  await expect(page.locator(".bars")).toBeVisible();
});

// The native tests pin those endings' fingerprints. The counts take in every position's mate, and the samples its DTZ.
test("every pinned ending has the native solver's counts and values", async ({ page, server }) => {
  const endings = readFileSync("testdata/fingerprints.txt", "utf8").match(/^\S+/gm);
  await page.goto("./?mode=records");
  const alike = async (route, query) => {
    const [found, response] = await Promise.all([
      page.evaluate(
        async ([route, query]) => (await import("./board/transport.js")).send(route, { method: "GET", query }),
        [route, query],
      ),
      page.request.get(`${server.url}board/${route}`, { params: query }),
    ]);
    expect(found, JSON.stringify(query)).toEqual(await response.json());
    return found;
  };
  for (const material of endings) {
    const sides = await alike("counts", { material });
    for (const [turn, goal] of ["white", "black"].entries()) {
      const { depths } = sides[turn];
      // Five depths, evenly spaced down from the longest, and one position of any result.
      const met = [...depths.keys()].filter((plies) => depths[plies] > 0).reverse();
      const spaced = met.filter((_, i) => i % Math.ceil(met.length / 5) === 0);
      for (const depth of [{}, ...spaced.map((depth) => ({ depth }))]) {
        await alike("position", { fen: await alike("pick", { material, goal, seed: 1, ...depth }) });
      }
    }
  }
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
    for (const [fen, selector, state] of [
      [SLOW, "#solving", /Solving KRPvKP: \d+%/],
      [SIX_MEN, "#moves", /Winning.*★ Kd4/],
    ]) {
      await page.$eval("#fen", (field, fen) => (field.value = fen), fen);
      await page.click("#go");
      await text(selector).toMatch(state);
    }
  } finally {
    await browser.close();
  }
});
