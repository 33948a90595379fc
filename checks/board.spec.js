// The web board, in a real browser. MATEBASE names our binary.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";

const test = base.extend({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const tables = mkdtempSync(join(tmpdir(), "matebase-"));
      const server = spawn(process.env.MATEBASE ?? "target/debug/matebase", [
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--tables",
        tables,
      ]);
      const [line] = await once(server.stdout, "data");
      await use(String(line).trim().split(" ").at(-1));
      server.kill();
      await once(server, "exit");
      rmSync(tables, { recursive: true });
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server),
  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(page);
    expect(errors).toEqual([]);
  },
});

const square = (page, name) => page.locator(`[data-square=${name}]`);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const explore = (page, fen) => page.goto(`/?fen=${encodeURIComponent(fen)}`);

async function type(page, san) {
  await page.getByLabel("Type a move").fill(san);
  await page.keyboard.press("Enter");
}

/** The page's own view of the game so far. */
async function current(page) {
  const ask = async (fen) => (await page.request.get("/board/position", { params: { fen } })).json();
  let position = await ask(
    new URL(await page.locator("#look").getAttribute("href"), page.url()).searchParams.get("fen"),
  );
  for (const san of (await page.locator("#played").textContent()).split(" ").filter((word) => /^[A-Za-z]/.test(word))) {
    position = await ask(position.moves.find((move) => move.san === san).fen);
  }
  return position;
}

async function play(page, verdict) {
  await expect(page.locator("#help")).toBeVisible();
  await expect(page.locator("#hint")).toBeEnabled();
  await type(page, (await current(page)).moves.find((move) => move.judged.verdict === verdict).san);
}

test("explore a position by click, drag, typing and keys", async ({ page }) => {
  await page.goto("/");
  const verdict = page.locator("#verdict h2");
  await expect(verdict).toHaveText("White mates in 23");
  await expect(page.locator(".moves .best")).toHaveText([/★ Kd5\+/, /★ Qe3/]);
  await page.locator(".moves .best").first().hover();
  await expect(page.locator(".arrows path")).toHaveCount(1);

  await square(page, "b6").click();
  await expect(square(page, "e3")).toHaveClass(/target/);
  await square(page, "e3").click();
  await expect(verdict).toHaveText("White mates in 22");
  await expect(page).toHaveURL(/4Q3.*\+b\+-\+-\+1\+1/);
  await square(page, "g6").dragTo(square(page, "g3"));
  await expect(square(page, "g3")).toHaveAccessibleName("g3, black rook, last");
  await type(page, "qg3");
  await expect(page.locator("#histogram")).toContainText("KQvK:");

  await page.goBack();
  await expect(square(page, "g3")).toHaveAccessibleName(/black rook/);
  await page.locator("h1").click();
  await page.keyboard.press("ArrowLeft");
  await expect(verdict).toHaveText("White mates in 22");
  await page.locator(".line button").last().click();
  await expect(verdict).toHaveText("Checkmate: White has won");
  await expect(page.locator(".check")).toHaveCount(1);

  await page.getByRole("button", { name: /^Mate in 7:/ }).click();
  await expect(verdict).toHaveText("White mates in 7");
});

test("promote by keyboard, and see a zugzwang", async ({ page }) => {
  await explore(page, "8/k1P5/2K5/8/8/8/8/8 w");
  await expect(page.locator(".moves .best")).toHaveText(/c8=R/);
  await square(page, "c7").focus();
  for (const key of ["Enter", "ArrowUp", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(square(page, "c8")).toHaveAccessibleName(/white rook/);
  await explore(page, "8/4k3/8/4K3/4P3/8/8/8 w");
  await expect(page.locator(".badge")).toHaveText("Mutual zugzwang");
});

test("edit a position", async ({ page }) => {
  await page.goto("/");
  for (const name of ["Edit", "Clear"]) await button(page, name).click();
  await expect(page.locator("#legality")).toContainText("neither side has a king");
  for (const [man, ...squares] of [
    ["black king", "a1"],
    ["white rook", "a8", "b5"],
  ]) {
    await button(page, man).click();
    for (const name of squares) await square(page, name).click();
  }
  await expect(page.locator("#legality")).toContainText("the black king is in check, but it is white's move");
  await square(page, "a8").dragTo(square(page, "h8"));
  await button(page, "Solve").click();
  await expect(page.locator("#verdict h2")).toHaveText("White mates in 1");
});

test("win a drill with a hint, and find it in the records", async ({ page }) => {
  await page.goto("/?mode=drill");
  await page.getByLabel("Ending").selectOption("KRvK");
  await page.locator("#depth").fill("3");
  await button(page, "Start").click();
  await expect(page.locator("#task")).toContainText("Par: 3 moves");
  const { fen } = await current(page);
  await page.reload();
  await button(page, "Hint").click();
  await expect(page.locator(".hinted")).toHaveCount(1);
  expect((await current(page)).fen).toBe(fen);
  for (let i = 0; i < 3; i++) await play(page, "best");
  await expect(page.locator("#feedback")).toContainText("Passed. Checkmate in 3 moves.");
  await page.getByRole("link", { name: "Records" }).click();
  await expect(page.locator("#records")).toContainText("1 of 1 passed");
});

test("fail a drill, take the move back, and hold", async ({ page }) => {
  await page.goto("/?mode=drill&ending=KPvK&goal=hold&depth=2&seed=1");
  await play(page, "blunder");
  await expect(page.locator("#feedback")).toContainText(/Failed.*loses.*Refutation/);
  await button(page, "Take back").click();
  for (let i = 0; i < 2; i++) await play(page, "best");
  await expect(page.locator("#feedback")).toContainText("Passed");
});

test("pass Victor's challenge, and fail it by a wrong count", async ({ page }) => {
  for (const wrongBy of [1, 0]) {
    await page.goto("/?mode=victor&seed=5");
    await expect(page.locator("#claim")).toBeVisible();
    const moves = Math.ceil((await current(page)).solved.dtm / 2);
    await page.locator("#claimed").fill(String(moves + wrongBy));
    await button(page, "It is a win").click();
    for (let i = 0; i < moves && !wrongBy; i++) await play(page, "best");
    await expect(page.locator("#feedback")).toContainText(wrongBy ? "Failed" : "Passed. Checkmate");
  }
});

test("build a missing table", async ({ page }) => {
  await explore(page, "8/8/8/3k4/8/b7/8/KNN5 w");
  await button(page, "Build KNNvKB").click();
  await expect(page.locator("progress")).toBeVisible();
  await expect(page.locator("#verdict h2")).toHaveText("Draw", { timeout: 50_000 });
});

test("records of version 1 are read and exported whole", async ({ page }) => {
  const records = readFileSync("testdata/records-v1.json", "utf8");
  await page.addInitScript((text) => localStorage.setItem("matebase.records.v1", text), records);
  await page.goto("/?mode=records");
  await expect(page.locator("#records")).toContainText("1 of 2 passed");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export as JSON").click()]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8"))).toEqual({ version: 1, records: JSON.parse(records) });
});

test("markup stays text, and a phone needs no scrolling aside", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await explore(page, "<img src=x onerror=alert(1)>");
  await expect(page.locator("#trouble")).toContainText("<img src=x");
  await page.goto("/?mode=drill&seed=1&ending=<b>K</b>");
  await expect(page.locator("#trouble")).toContainText("'<'");
  await expect(page.locator("img, b")).toHaveCount(0);
  await page.goto("/");
  await expect(page.locator(".bars")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
